"""Data to standard output, progress and remarks to standard error."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.cells import cell_len
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn
from rich.progress import Progress as ProgressDisplay

from marscope.progress import Progress
from marscope_tui.wording import harmless, shorten

LOG_SECONDS = 20


def remark(*messages: str) -> None:
    for message in messages:
        print(f"marscope: {harmless(message)}", file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On a terminal, a bar that goes when the work is done. Elsewhere, a line now and then."""
    if not sys.stderr.isatty():
        yield _logger()
        return
    columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    with ProgressDisplay(
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        bar = display.add_task("", total=1)
        yield lambda task, done: display.update(
            bar, description=shorten(harmless(task), 50), completed=done or 0
        )


def _logger() -> Progress:
    last = time.monotonic()

    def log(task: str, done: float | None) -> None:
        nonlocal last
        if time.monotonic() - last >= LOG_SECONDS:
            last = time.monotonic()
            remark(task if done is None else f"{task} ({done:.0%})")

    return log


def print_table(rows: Sequence[Sequence[object]], align: str) -> None:
    """`align` has < or > for each column. Rows are never wrapped, so that grep and sort work."""
    cells = [[harmless(str(value)) for value in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        padded = (c + g if a == "<" else g + c for c, g, a in zip(row, gaps, align, strict=True))
        print("  ".join(padded).rstrip())
