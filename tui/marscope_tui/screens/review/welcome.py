"""Three lines for the first run, which go with the first step."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from marscope.core.document import Scope
from marscope.core.folders import data_folder, write_atomically
from marscope_tui.widgets.lines import Line, Lines, wrapped

# Each fills three lines of a small screen.
FOR_PRONOUNS: Line = (
    ("What does the ▶pronoun◀ stand for? The table lists the candidates. ", ""),
    ("◆", "accent"),
    (" is the program's answer, and ", ""),
    ("★", "gold"),
    (" is the right one, called gold. Press n to go on, or a row's number to make it gold. ", ""),
    ("Edits are saved at once. ? explains the rest.", ""),
)
FOR_ALL_MENTIONS: Line = (
    ("What does the ▶mention◀ refer to? Press ⏎ for the highlighted row, a number for ", ""),
    ("another, or x for something new. ‹Proposed› mentions become [decided], ", ""),
    ("and those with the same number refer to one thing. ? explains the rest.", ""),
)


def _marker() -> Path:
    """This file exists once the user has been welcomed."""
    return data_folder() / "welcomed"


class Welcome(Lines):
    def __init__(self, scope: Scope) -> None:
        super().__init__()
        self.scope = scope
        self.display = not _marker().exists()

    def dismiss(self) -> None:
        if self.display:
            self.display = False
            with suppress(OSError):
                write_atomically(_marker(), b"")

    def lay_out(self, width: int) -> Sequence[Line]:
        return wrapped(FOR_ALL_MENTIONS if self.scope is Scope.ALL else FOR_PRONOUNS, width)
