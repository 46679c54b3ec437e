"""What work in a thread needs. Textual cannot stop a thread, so the work must ask."""

import time
from collections.abc import Callable

from textual.worker import get_current_worker

from marscope.progress import Progress

# News from a thread comes no faster than the eye can follow.
INTERVAL = 0.25


class CancelledError(Exception):
    pass


def stop_if_cancelled() -> None:
    if get_current_worker().is_cancelled:
        raise CancelledError


def paced(tell: Callable[[str, float | None], object]) -> Progress:
    """Progress that notices cancellation at once, and is told only now and then."""
    last = time.monotonic()

    def progress(task: str, done: float | None) -> None:
        nonlocal last
        stop_if_cancelled()
        if time.monotonic() - last >= INTERVAL:
            last = time.monotonic()
            tell(task, done)

    return progress
