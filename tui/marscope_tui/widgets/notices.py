"""Notifications that may quote the user's text, which must not act as markup or as escapes."""

from rich.cells import cell_len
from textual.content import Content
from textual.dom import DOMNode
from textual.widget import Widget

from marscope.core.printable import harmless

SECONDS = 10
WARNING_SECONDS = 8
# What a border needs beside its title.
BORDER_ROOM = 6


def notify_lines(node: DOMNode, *lines: str) -> None:
    node.app.notify("\n".join(map(harmless, lines)), markup=False, timeout=SECONDS)


def notify_warning(node: DOMNode, warning: str) -> None:
    node.app.notify(harmless(warning), severity="warning", markup=False, timeout=WARNING_SECONDS)


def notify_error(node: DOMNode, error: Exception | str) -> None:
    node.app.notify(harmless(str(error)), severity="error", markup=False, timeout=SECONDS)


def say_under(pane: Widget, message: str) -> None:
    """In the pane's lower border, where it hides nothing. One that would be cut is a notice."""
    fits = cell_len(message) <= pane.outer_size.width - BORDER_ROOM or not pane.outer_size.width
    subtitle = Content.styled(harmless(message), "bold") if fits and message else Content("")
    if subtitle.markup != (pane.border_subtitle or ""):  # Setting it repaints the whole pane.
        pane.border_subtitle = subtitle
    if not fits:
        notify_lines(pane, message)
