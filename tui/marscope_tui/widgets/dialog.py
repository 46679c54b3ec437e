"""A list that opens over a screen, from which one value is chosen."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from marscope.core.printable import harmless
from marscope_tui.widgets.lines import Line
from marscope_tui.widgets.menu import PAGES, UP_AND_DOWN, Options
from marscope_tui.widgets.popup import BORDER_LINES, Popup
from marscope_tui.widgets.prompt import TextInput

Value = TypeVar("Value")


class Dialog(Popup, Generic[Value]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "dismiss", "Close", id="close"),
        # The list has these too, but a text input above it may have the focus.
        *UP_AND_DOWN,
        Binding("enter", "choose", "Choose", id="choose"),
    ]
    heading_lines = 0

    def __init__(
        self, title: str, values: Sequence[Value], chosen: Callable[[Value], None]
    ) -> None:
        super().__init__()
        self.values = values
        self.chosen = chosen
        self.options = Options(self.lines)
        self.options.pinned = self.heading_lines
        self.options.border_title = Content(harmless(title))
        self.options.border_subtitle = "⏎ choose · Esc close"
        self.make_room_for(len(values))

    def make_room_for(self, rows: int) -> None:
        """The list is lower than that, and scrolls, if the screen has less room."""
        self.options.styles.max_height = rows + self.heading_lines + BORDER_LINES

    def lines(self, width: int) -> Sequence[Line]:
        """The heading, and then a line for each value."""
        raise NotImplementedError

    def parts(self) -> Iterable[Widget]:
        yield self.options

    def action_move(self, by: int) -> None:
        self.options.action_move(by)

    def on_menu_chosen(self) -> None:
        self.action_choose()

    def action_choose(self, index: int | None = None) -> None:
        if index is None:
            index = self.options.cursor
        # The second click of a double click comes when the dialog has closed.
        if self.is_active and index < len(self.values):
            self.dismiss()
            self.chosen(self.values[index])


class FilteredDialog(Dialog[Value]):
    """A list under a line of text. What is typed there chooses the values that are listed."""

    BINDINGS: ClassVar[list[BindingType]] = [*PAGES]

    def __init__(
        self, title: str, values: Sequence[Value], chosen: Callable[[Value], None], hint: str
    ) -> None:
        super().__init__(title, values, chosen)
        self.input = TextInput(hint=hint)
        self.options.can_focus = False  # Letters always go to the input.

    def matching(self, typed: str) -> Sequence[Value]:
        raise NotImplementedError

    def parts(self) -> Iterable[Widget]:
        yield self.input
        yield self.options

    def on_input_changed(self, event: TextInput.Changed) -> None:
        self.options.cursor = 0
        self.values = self.matching(event.value)
        self.options.redraw()
