"""Fit the project's preset again after each sign-off, and go on with it at the next document."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from textual.dom import DOMNode

from marscope.core.document import Scope
from marscope.core.edits import Edit
from marscope.core.errors import MarscopeError
from marscope.core.workers import in_another_process
from marscope.corpus.loading import analyse_entries, with_edits
from marscope.evaluation.corpus import Corpus, CorpusEntry
from marscope.evaluation.run import Run
from marscope.pipeline.inputs import Inputs
from marscope.scoring.preset import Preset
from marscope.studies.learning.project import Learned, Learner, project_for
from marscope_tui.background import cancellable, in_thread, stop_if_cancelled
from marscope_tui.screens.review.pane import ReviewState
from marscope_tui.widgets.notices import notify_lines, notify_warning
from marscope_tui.wording import counted

GROUP = "learning"


class Learning:
    """The run that is `ready` has the new proposals. It waits until the annotator goes to another
    document, so that no key confirms a proposal that has only just changed."""

    def __init__(self, screen: DOMNode, state: ReviewState) -> None:
        self._screen = screen
        self._state = state
        self._session = state.session
        self._document = state.session.entry.document
        self._sign_offs: int | None = None
        self.ready: Run | None = None

    @property
    def is_busy(self) -> bool:
        return any(w.group == GROUP and not w.is_finished for w in self._screen.workers)

    def catch_up(self) -> None:
        """Call it every second or so."""
        session, entries = self._session, self._session.corpus.entries
        if not self._state.inputs.learns or self._state.work or session.blind or self.is_busy:
            return
        sign_offs = sum(len(entry.key.gold.sign_offs(Scope.PRONOUNS)) for entry in entries)
        if sign_offs != self._sign_offs:
            self._sign_offs = sign_offs
            edits = [(entry, list(entry.key.gold.history)) for entry in entries]
            inputs = replace(self._state.inputs, mentions=session.scope)
            latest = self.ready.preset if self.ready else session.preset
            in_thread(self._screen, partial(self._learn, inputs, latest, edits), GROUP)

    def take_over(self) -> bool:
        """Call it before each drawing. True if the session has another preset."""
        session, ready = self._session, self.ready
        has_moved = session.entry.document is not self._document
        self._document = session.entry.document
        if not (has_moved and ready) or session.blind or self._state.work:
            return False
        self.ready = None
        if ready.scope is not session.scope:
            self._sign_offs = None  # It is prepared again, for this scope.
            return False
        session.take_over(ready)
        return True

    def _learn(
        self, inputs: Inputs, latest: Preset, edits: Sequence[tuple[CorpusEntry, list[Edit]]]
    ) -> None:
        """In a thread, which only loads what another process has worked out."""
        try:
            learner = Learner(project_for(inputs.paths), inputs)
            learned = in_another_process(Learner.learn_and_analyse, learner, stop_if_cancelled)
            preset = learner.preset(learned, inputs.mentions)
            if learner.are_alike(preset, latest):
                return
            documents = [entry.document for entry, _ in edits]
            entries = analyse_entries(inputs, documents, preset.method, cancellable())
            edited = [
                with_edits(entry, own, old.corrections)
                for entry, (old, own) in zip(entries, edits, strict=True)
            ]
        except (MarscopeError, OSError) as error:
            notify_warning(self._screen, f"Nothing new was learned: {error}")
            return
        run = Run.of(Corpus(edited), preset)
        # The first edit would wait for these counts. While a thread works out `run.chains`,
        # Python 3.11 locks that property of every run.
        run.scored({document: run.clusters(document) for document in run.chain_truths})
        self.ready = run
        notify_lines(self._screen, *_news(learned))


def _news(learned: Learned) -> list[str]:
    match learned.right:
        case [without, before]:
            figures = f"In the latest, learning took the right proposals from {without:.0f}% to "
            figures += f"{before:.0f}%."
        case [without]:
            figures = f"Without learning, {without:.0f}% of the proposals there were right."
        case _:
            figures = ""
    return [
        f"marscope has learned from {counted(learned.documents, 'document')}. {figures}".rstrip(),
        "New proposals begin with the next document, or at once if you press Ctrl+L.",
    ]
