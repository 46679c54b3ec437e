"""Check the review's gold, whatever its scope and its preset, and make the edits that follow."""

from dataclasses import dataclass, replace
from functools import partial

from textual.message import Message

from marscope.annotate import recording
from marscope.core.document import Document, Scope
from marscope.core.edits import Edit
from marscope.core.errors import MarscopeError
from marscope.corpus.loading import analyse_entries
from marscope.evaluation.corpus import CorpusEntry
from marscope.rules.preset_files import load_preset
from marscope.rules.presets import PRESET_FOR_USE
from marscope.studies.checking.checker import findings_in, standing
from marscope.studies.checking.findings import Finding
from marscope_tui.background import cancellable, in_thread
from marscope_tui.screens.review.dialogs.findings import FindingActions, FindingsDialog
from marscope_tui.screens.review.pane import Pane
from marscope_tui.screens.review.text import ReviewText
from marscope_tui.widgets.notices import notify_error

# A document's findings, with the entry that they were found in.
Checked = dict[Document, tuple[CorpusEntry, list[Finding]]]


class Checking:
    """It has entries of its own, with all mentions in scope. A shipped preset analyses them, since
    one that has learned from this gold would have learned its slips too."""

    @dataclass
    class Finished(Message, bubble=False):
        checking: "Checking"

    def __init__(self, pane: Pane) -> None:
        self._pane = pane
        self._session = session = pane.session
        self._inputs = replace(pane.state.inputs, mentions=Scope.ALL, systems=())
        name = "neural" if session.preset.method.is_neural else PRESET_FOR_USE
        self._preset = load_preset(name, Scope.ALL)
        self._checked: Checked = {}

    def start(self) -> None:
        """In a thread. The pane is told when that has finished."""
        entries = (entry for entry in self._session.corpus.entries if entry.key.gold.all_entities)
        edits = {entry.document: list(entry.key.gold.history) for entry in entries}
        in_thread(self._pane, partial(self._check, edits), "checking")

    def _check(self, edits: dict[Document, list[Edit]]) -> None:
        def report(task: str, done: float | None) -> None:
            self._pane.say(f"Checking gold: {done or 0:.0%}")

        entries = analyse_entries(
            self._inputs, list(edits), self._preset.method, cancellable(report)
        )
        try:
            for entry in entries:
                self._check_again(entry, edits[entry.document])
        except MarscopeError as error:
            notify_error(self._pane, error)
        else:
            self._pane.post_message(self.Finished(self))

    def _check_again(self, entry: CorpusEntry, edits: list[Edit]) -> None:
        entry.key.replay(edits)
        self._checked[entry.document] = entry, findings_in(entry, self._preset, self._inputs.scheme)

    def standing(self) -> list[Finding]:
        """With gold as it now is."""
        session = self._session
        for own in session.corpus.entries:
            entry, _ = self._checked.get(own.document, (None, None))
            if entry and entry.key.gold.history != own.key.gold.history:
                self._check_again(entry, own.key.gold.history)
        found = (finding for _, findings in self._checked.values() for finding in findings)
        return standing(found, session.team.logs if session.team else [session.log])

    def dialog(self, findings: list[Finding]) -> FindingsDialog:
        actions = FindingActions(
            self.standing,
            self._show,
            lambda finding: self._record(finding, finding.mend.edit),
            lambda finding: self._record(finding, finding.dismissal),
            partial(recording.undo, self._session),
        )
        return FindingsDialog(findings, actions)

    def _record(self, finding: Finding, edit: Edit) -> str:
        self._open(finding)
        return recording.record(self._session, edit)

    def _open(self, finding: Finding) -> None:
        documents = [entry.document for entry in self._session.corpus.entries]
        self._session.open_mention(documents.index(finding.entry.document), finding.mention)

    def _show(self, finding: Finding) -> None:
        self._open(finding)
        is_in_scope = self._session.has_in_scope(finding.mention)
        self._pane.done("" if is_in_scope else "To edit a mention that is no pronoun, press M")
        if not is_in_scope:
            text = self._pane.screen.query_one(ReviewText)
            self._pane.screen.call_later(text.show_found, finding.mention.extent)
