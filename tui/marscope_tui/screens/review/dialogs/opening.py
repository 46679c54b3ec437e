"""Choose another file or folder to review, by typing its path or walking the folders."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType

from marscope.core.errors import MarscopeError
from marscope.formats.finding import HIDDEN
from marscope.formats.recognising import ENDINGS
from marscope_tui.paths import typed_path
from marscope_tui.widgets.dialog import FilteredDialog
from marscope_tui.widgets.lines import Line

MOST_LISTED = 500
ROWS = 20


class ListedPath(NamedTuple):
    """`completion` is what Tab makes of the typed path."""

    path: Path
    label: str
    completion: str


class OpenDialog(FilteredDialog[ListedPath]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "complete", "Complete the path", id="complete", priority=True)
    ]

    def __init__(self, folder: Path, chosen: Callable[[Path], None]) -> None:
        super().__init__("Open", [], lambda listed: chosen(listed.path), "a file or a folder")
        self.input.value = f"{folder}{os.sep}"
        self.options.border_subtitle = "⏎ open · Tab complete · Esc close"
        self.make_room_for(ROWS)

    def matching(self, typed: str) -> list[ListedPath]:
        typed_folder, beginning = os.path.split(typed)
        try:
            folder = typed_path(typed_folder)
            paths = sorted(path for path in folder.iterdir() if _is_offered(path, beginning))
        except (OSError, MarscopeError):
            return []
        listed = []
        if not beginning:
            above = os.path.join(folder.resolve().parent, "")  # noqa: PTH118 (for the final slash)
            listed = [
                ListedPath(folder, "every document in this folder", typed),
                ListedPath(Path(above), f"..{os.sep}", above),
            ]
        for path in paths[:MOST_LISTED]:
            label = path.name + os.sep if path.is_dir() else path.name
            listed.append(ListedPath(path, label, typed.removesuffix(beginning) + label))
        return listed

    def lines(self, width: int) -> Sequence[Line]:
        if not self.values:
            return [[("No document or folder begins so.", "muted")]]
        return [[(listed.label, "strong" if _is_folder(listed) else "")] for listed in self.values]

    def action_complete(self) -> None:
        if self.values:
            self.input.value = self.values[self.options.cursor].completion
            self.input.action_end()

    def action_choose(self, index: int | None = None) -> None:
        """Enter goes into a folder, whose first row then opens it."""
        if self.values and _is_folder(self.values[self.options.cursor]):
            self.action_complete()
        else:
            super().action_choose(index)


def _is_offered(path: Path, beginning: str) -> bool:
    if path.name == beginning:
        return True
    if path.name.startswith(HIDDEN) or not path.name.lower().startswith(beginning.lower()):
        return False
    return path.suffix.lower() in ENDINGS or path.is_dir()


def _is_folder(listed: ListedPath) -> bool:
    return listed.label.endswith(os.sep)
