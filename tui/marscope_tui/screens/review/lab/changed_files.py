"""The line that offers to reload documents whose files have changed."""

from marscope.annotate.session import Session
from marscope.formats.changes import FileWatch
from marscope_tui.widgets.bars import Hint, HintsBar, Item
from marscope_tui.wording import counted, shorten

LOOK_SECONDS = 1


class ChangedFiles(HintsBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.display = False
        self._session = session
        self._watch = FileWatch(())
        self._watched = 0

    def on_mount(self) -> None:
        self.set_interval(LOOK_SECONDS, self._look)

    def _look(self) -> None:
        entries = self._session.corpus.entries
        if len(entries) != self._watched:
            self._watch = FileWatch(entry.document for entry in entries)
            self._watched = len(entries)
        self._watch.look(self._session.entry.document)
        self.display = bool(self._watch.changed)
        if not self._watch.changed:
            return
        first, *others = sorted(self._watch.changed)
        name = shorten(first.name, 28)
        files = f"{name} and {counted(len(others), 'other')} have" if others else f"{name} has"
        notice = Item(0, [(f"↻ {files} changed on disk", "gold")])
        kept = Item(1, [("your edits are kept", "muted")])
        self.show([notice, *self.items_for([Hint(0, "^l", "reload")]), kept])
