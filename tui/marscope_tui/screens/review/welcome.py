"""Three lines for the first run, which go with the first step."""

from contextlib import suppress
from pathlib import Path

from textual.widgets import Static

from marscope.core.document import Scope
from marscope.core.folders import data_folder, write_atomically

# Each fills three lines of a small screen.
FOR_PRONOUNS = (
    "What does the ▶pronoun◀ stand for? [$text-accent]◆[/] is the program's answer, and "
    "[$text-warning]★[/] is the right one, called gold. SR and RE say how many answers in 100 are "
    "right. n goes on, and a digit makes its row gold. Edits are saved at once. ? has more."
)
FOR_ALL_MENTIONS = (
    "What does the ▶mention◀ refer to? Press ⏎ for the highlighted row, a number for another, or x "
    r"for something new. ‹Proposed› mentions become \[decided], and those with the same letter "
    "are one thing. ;a links to ᵃ. ? has more."
)


def _marker() -> Path:
    """This file exists once the user has been welcomed."""
    return data_folder() / "welcomed"


class Welcome(Static):
    def __init__(self, scope: Scope) -> None:
        super().__init__(FOR_ALL_MENTIONS if scope is Scope.ALL else FOR_PRONOUNS)
        self.display = not _marker().exists()

    def dismiss(self) -> None:
        if self.display:
            self.display = False
            with suppress(OSError):
                write_atomically(_marker(), b"")
