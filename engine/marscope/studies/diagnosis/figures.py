"""Draw results for a paper. Shapes and numbers say all that colour does, so they print in grey."""

import io
import re
import warnings
from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from marscope.core.errors import MarscopeError
from marscope.core.outputs import write_output
from marscope.core.printable import harmless
from marscope.core.table import Table
from marscope.evaluation.significance import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("svg", "pdf", "png")
# Okabe and Ito's colours, which the colour-blind can tell apart.
COLOURS = ("#000000", "#E69F00", "#0072B2", "#009E73", "#D55E00", "#CC79A7", "#56B4E9")
MARKERS = "os^DvPX"
STYLE: dict[Any, Any] = {
    "font.size": 8,
    "text.parse_math": False,  # A dollar in a user's name is a dollar.
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.fonttype": "none",
    "svg.hashsalt": "marscope",
    "axes.spines.top": False,
    "axes.spines.right": False,
}
# In inches.
PLOT_WIDTH, ROW_HEIGHT, SERIES_HEIGHT, CELL_WIDTH = 2.6, 0.11, 0.075, 0.42
LONGEST_LABEL = 44
MOST_ROWS = 150


class Plot(NamedTuple):
    """A dot with its interval for each row of each series. `changes` stand around a line at 0."""

    axis: str
    rows: Sequence[str]
    series: Mapping[str, Sequence[Estimate]]
    changes: bool = False


class Grid(NamedTuple):
    """A table of figures, each in a cell that is shaded by its size."""

    axis: str
    table: Table
    changes: bool = False


def check_name(path: Path | None) -> None:
    if path and path.suffix.lower()[1:] not in FORMATS:
        raise MarscopeError(f"{path}: a figure's name must end in .svg, .pdf or .png")


def save_figure(drawing: Plot | Grid, path: Path, caption: str = "") -> list[str]:
    """Returns what the user must be told."""
    import matplotlib  # Slow to import.
    from matplotlib.figure import Figure

    rows = len(drawing.rows if isinstance(drawing, Plot) else drawing.table.rows)
    if not 0 < rows <= MOST_ROWS:
        raise MarscopeError(f"a figure takes 1 to {MOST_ROWS} rows, and this table has {rows:,}")
    format_, content = path.suffix.lower()[1:], io.BytesIO()
    with matplotlib.rc_context(STYLE), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        axes = Figure().add_axes((0, 0, 1, 1))
        size = _dots(axes, drawing) if isinstance(drawing, Plot) else _grid(axes, drawing)
        axes.set_xlabel("\n".join(filter(None, [drawing.axis, caption, _key(drawing)])))
        figure = axes.get_figure(root=True)
        assert figure
        figure.set_size_inches(*size)
        figure.savefig(content, format=format_, dpi=300, bbox_inches="tight")
    notices = write_output(path, content.getvalue())
    if format_ != "svg" and any("Glyph" in str(one.message) for one in caught):
        notices.append(f"{path}: the font lacks some letters; write .svg instead")
    return notices


def _key(drawing: Plot | Grid) -> str:
    if isinstance(drawing, Grid):
        return ""
    estimates = (one for series in drawing.series.values() for one in series)
    is_hollow = any(one.value is not None and one.low is None for one in estimates)
    return "(hollow: too few documents for an interval)" if is_hollow else ""


def _dots(axes: "Axes", plot: Plot) -> tuple[float, float]:
    """Returns the size that it needs, as `_grid` does."""
    count, rows = len(plot.series), np.arange(len(plot.rows))
    looks = zip(plot.series.items(), cycle(COLOURS), cycle(MARKERS))
    handles = []
    for number, ((_, estimates), colour, marker) in enumerate(looks):
        value, low, high, _ = np.array(estimates, float).T
        places = rows + 0.7 * (number - (count - 1) / 2) / count
        axes.hlines(places, low, high, colour, linewidth=0.9)
        look: dict[str, Any] = {"color": colour, "markersize": 3.5, "clip_on": False}
        has_interval = ~np.isnan(low)
        handles += axes.plot(value[has_interval], places[has_interval], marker, **look)
        axes.plot(value[~has_interval], places[~has_interval], marker, mfc="white", **look)
    for row in rows[::2]:
        axes.axhspan(row - 0.5, row + 0.5, color="0.95", zorder=0, linewidth=0)
    if plot.changes:
        axes.axvline(0, color="0.4", linewidth=0.6, zorder=1)
    else:
        axes.set_xlim(0, min(axes.get_xlim()[1], 100))
    axes.grid(axis="x", color="0.85", linewidth=0.4)
    axes.set_axisbelow(True)
    _name_rows(axes, plot.rows)
    if count > 1:
        names = list(map(_label, plot.series))
        place: dict[str, Any] = {
            "loc": "lower center",
            "bbox_to_anchor": (0.5, 1),
            "ncols": min(count, 3),
        }
        axes.legend(handles, names, frameon=False, handletextpad=0.2, **place)
    return PLOT_WIDTH, len(rows) * (ROW_HEIGHT + count * SERIES_HEIGHT)


def _grid(axes: "Axes", grid: Grid) -> tuple[float, float]:
    (_, *heads), *rows = grid.table.cells()
    values = np.array([[_number(cell) for cell in row[1:]] for row in rows])
    # A tiny group may have an extreme figure, beside which all others would look pale.
    most = max(float(np.percentile(np.abs(values), 98)), 1)
    shades, lowest = ("RdBu", -most) if grid.changes else ("Blues", 0)
    axes.imshow(values, shades, vmin=lowest, vmax=most, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        colour = "white" if abs(value) > 0.6 * most else "black"
        cell = rows[row][column + 1].replace("-", "−")
        axes.text(column, row, cell, color=colour, size=7, ha="center", va="center")
    axes.set_xticks(range(len(heads)), map(_label, heads), rotation=45, ha="left")
    axes.tick_params(axis="x", top=False, bottom=False, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    _name_rows(axes, [row[0] for row in rows])
    return len(heads) * CELL_WIDTH, len(rows) * (ROW_HEIGHT + SERIES_HEIGHT)


def _number(cell: str) -> float:
    found = re.match(r"[-+]?\d+(\.\d+)?", cell)
    return float(found[0]) if found else 0


def _name_rows(axes: "Axes", names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), map(_label, names))
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def _label(name: str) -> str:
    return harmless(name if len(name) <= LONGEST_LABEL else f"{name[: LONGEST_LABEL - 1]}…")
