"""The line that watches the user's rule files, tells of their mistakes, and opens the editor."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from textual.message import Message

from marscope.core.errors import MarscopeError
from marscope.core.outputs import write_output
from marscope.rules.own.files import EXAMPLES, STARTER, rules_in
from marscope.rules.own.interrupting import interrupt_rules
from marscope.rules.own.mistakes import RuleError
from marscope.scoring.rules import OwnRule
from marscope_tui.background import CancelledError, in_thread
from marscope_tui.editor import edit
from marscope_tui.paths import new_file
from marscope_tui.widgets.bars import Hint, HintsBar, Item
from marscope_tui.widgets.lines import Line, wrapped
from marscope_tui.widgets.notices import notify_error
from marscope_tui.widgets.prompt import Prompt
from marscope_tui.wording import shorten

POLL_SECONDS = 0.1
MOST_LINES = 5
EDIT = Hint(1, "^e", "edit")

# When a file was saved and what it holds, or None if it cannot be read.
Version = tuple[int, bytes] | None


class RuleFiles(HintsBar):
    """Hidden while there are no `paths`. Screens share that list, so all see a file that one adds.

    Whoever takes the rules that are `Loaded` answers with `report` or `complain`.
    """

    @dataclass
    class Loaded(Message):
        own: list[OwnRule]

    @dataclass
    class Read(Message, bubble=False):
        versions: list[Version]
        own: list[OwnRule]
        error: MarscopeError | None = None

    def __init__(self, paths: list[Path]) -> None:
        super().__init__()
        self.paths = paths
        self.display = bool(paths)
        self.mistake: MarscopeError | None = None
        self._hints: Sequence[Hint] = ()
        self._versions: list[Version] = []
        self._glimpsed: list[Version] = []
        self._has_existed: set[Path] = set()

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, self._look)

    @property
    def is_ready(self) -> bool:
        """Whether new rules can be taken now."""
        return self.screen.is_active

    # Watching

    def _look(self) -> None:
        if not self.paths or not self.is_ready:
            return
        versions, earlier = [_version(path) for path in self.paths], self._glimpsed
        self._glimpsed = versions
        # Editors save by emptying the file or by moving it aside, so that may not last.
        is_settled = versions == earlier or all(version and version[1] for version in versions)
        if versions != self._versions and is_settled:
            self._versions = versions
            self._has_existed.update(path for path in self.paths if path.exists())
            self.workers.cancel_node(self)
            interrupt_rules(CancelledError)
            files = [path for path in self.paths if path in self._has_existed]
            in_thread(self, partial(self._read, files, versions))

    def _read(self, files: list[Path], versions: list[Version]) -> None:
        try:
            own = [own for path in files for own in rules_in(path)]
        except MarscopeError as error:
            self.post_message(self.Read(versions, [], error))
        else:
            self.post_message(self.Read(versions, own))

    def on_rule_files_read(self, event: Read) -> None:
        if event.versions is not self._versions:
            return
        if event.error:
            self.complain(event.error)
        else:
            self.post_message(self.Loaded(event.own))

    def read_again(self) -> None:
        self._versions = []

    # Drawing

    def report(self, items: Sequence[Item], hints: Sequence[Hint] = ()) -> None:
        self.mistake = None
        self.display = bool(self.paths)
        self.styles.height = 1
        names = shorten(" ".join(path.name for path in self.paths), 24)
        self.show([Item(2, [(names, "accent")]), *items, *self.items_for([*hints, EDIT])])

    def report_watching(self, own: Sequence[OwnRule]) -> None:
        if own:
            ids = shorten(", ".join(one.id for one in own), 40)
            line = [("watching ", "muted"), (ids, "")]
        elif any(path.exists() for path in self.paths):
            line = [("no rule is declared yet", "muted")]
        else:
            line = [("does not exist yet", "muted")]
        self.report([Item(0, line)])

    def complain(self, error: MarscopeError, hints: Sequence[Hint] = ()) -> None:
        self.mistake = error
        self._hints = [EDIT, *hints]
        self.display = True
        self.items = ()
        self._fit()
        self.redraw()

    def on_resize(self) -> None:
        if self.mistake:
            self._fit()

    def _fit(self) -> None:
        self.styles.height = len(self.lay_out(self.screen.size.width - 1))

    def lay_out(self, width: int) -> Sequence[Line]:
        if not self.mistake:
            return super().lay_out(width)
        message = str(self.mistake)
        for path in self.paths:
            message = message.replace(str(path), path.name)
        lines = wrapped([(" ✗ ", "bad strong"), (message, "bad")], width, indent=3)
        last = [("   The last good version stays in force.", "muted")]
        for hint in self.items_for(self._hints):
            last += [("  ", ""), *hint.line]
        return [*lines[: MOST_LINES - 1], last]

    # Editing

    def edit(self, wanted: OwnRule | None = None) -> None:
        """Open the editor at the mistake if there is one, or else at this rule."""
        place = self.mistake if isinstance(self.mistake, RuleError) else wanted
        if place and Path(place.file) in self.paths:
            path, line = Path(place.file), place.line
        else:
            path, line = next(iter(self.paths), STARTER), 0
        if path == STARTER or path in EXAMPLES.values():
            title = "Start a file of rules" if path == STARTER else "Edit a copy of the example"
            self.app.push_screen(Prompt(title, _unused_name(path), partial(self._copy, path)))
        else:
            self._open(path, line, STARTER)

    def _copy(self, model: Path, name: str) -> None:
        """Only a new file is taken, so that no code runs that came with a corpus."""
        try:
            path = new_file(name, ".py")
        except MarscopeError as error:
            notify_error(self, f"{error}; for a file that exists, start marscope with --rules")
            return
        self._open(path, 0, model)

    def _open(self, path: Path, line: int, model: Path) -> None:
        try:
            if not path.exists():
                write_output(path, model.read_bytes())
            if path not in self.paths:
                self.paths[:] = [*(other for other in self.paths if other != model), path]
            edit(self.app, path, line)
        except MarscopeError as error:
            notify_error(self, error)


def _version(path: Path) -> Version:
    """The time alone would miss a second save in the same tick of the clock."""
    try:
        return path.stat().st_mtime_ns, path.read_bytes()
    except OSError:
        return None


def _unused_name(model: Path) -> str:
    stem = "my-rules" if model == STARTER else f"my-{model.stem}"
    names = (f"{stem}-{number}.py" if number > 1 else f"{stem}.py" for number in count(1))
    return next(name for name in names if not Path(name).exists())
