"""Typing a line of text.

Textual's Input takes keys only once it has the focus, so fast typing after `/` would lose its first
letters, or worse, act as commands. The app hands keys to these screens itself, in order.
"""

import re
from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from marscope_tui.lines import Line, Lines


class Field(Lines):
    def __init__(self, text: str = "", label: str = "", hint: str = "") -> None:
        super().__init__()
        self.text, self.at, self.label, self.hint = text, len(text), label, hint

    def take(self, key: str, character: str | None) -> bool:
        """False for a key that edits no text."""
        before, after = self.text[: self.at], self.text[self.at :]
        edits = {
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "ctrl+u": ("", after),
            "ctrl+w": (re.sub(r"\S*\s*$", "", before, count=1), after),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            "home": ("", self.text),
            "end": (self.text, ""),
        }
        if key not in edits and not (character and character.isprintable()):
            return False
        self.set(*edits.get(key, (before + (character or ""), after)))
        return True

    def set(self, before: str, after: str = "") -> None:
        self.text, self.at = before + after, len(before)
        self.redraw()

    def lay_out(self, width: int) -> Sequence[Line]:
        before, after = self.text[: self.at], self.text[self.at :] or " "
        while before and cell_len(self.label + before) > width - 2:
            before = before[1:]
        line = [(self.label, "accent"), (before, ""), (after[0], "pronoun"), (after[1:], "")]
        return [[*line, ("" if self.text else self.hint, "muted")]]


class Typing:
    """A screen on which keys may be text."""

    field: Field

    def take(self, key: str, character: str | None) -> bool:
        if taken := self.field.take(key, character):
            self.typed()
        return taken

    def typed(self) -> None:
        """The text has changed."""


class Prompt(Typing, ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Cancel", id="close"),
        Binding("enter", "accept", "Accept", id="accept"),
    ]

    def __init__(self, title: str, text: str, done: Callable[[str], object]) -> None:
        super().__init__()
        self.field, self._done = Field(text), done
        self.field.border_title, self.field.border_subtitle = title, "⏎ accept · Esc cancel"

    def compose(self) -> ComposeResult:
        yield self.field

    def action_accept(self) -> None:
        self.dismiss()
        self._done(self.field.text.strip())
