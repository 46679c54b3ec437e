"""The project's own guidelines for annotators."""

from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Markdown, Static

from marscope.annotate.guidelines import is_markdown, read_guidelines
from marscope.core.printable import harmless
from marscope_tui.widgets.popup import Popup


class GuidelinesPage(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "scroll_down", "Down", id="down"),
        Binding("k,up", "scroll_up", "Up", id="up"),
        Binding("pagedown,space", "page_down", "Page down", id="page-down"),
    ]


class GuidelinesDialog(Popup):
    """The file is read at each opening, since a team revises it as the work goes on."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "dismiss", "Close", id="close"),
        Binding("G", "dismiss", "Close", id="guidelines"),
    ]

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        lines = read_guidelines(path).expandtabs(4).split("\n")
        self.text = "\n".join(map(harmless, lines))

    def compose(self) -> ComposeResult:
        with GuidelinesPage() as page:
            page.border_title = Content(harmless(self.path.name))
            page.border_subtitle = "j/k scroll · Esc close"
            if is_markdown(self.path):
                yield Markdown(self.text, open_links=False)
            else:
                yield Static(Content(self.text))
