"""Work on whole chains that follows an edit, but would hold up the next key."""

from collections.abc import Callable
from contextlib import suppress

from textual.dom import DOMNode

from marscope.core.errors import MarscopeError
from marscope.corpus.merges import find_chains, needs_chains
from marscope.evaluation.corpus import CorpusEntry
from marscope_tui.background import cancellable, in_thread
from marscope_tui.screens.review.pane import ReviewState

GROUP = "chains"


class ChainWork:
    def __init__(self, screen: DOMNode, state: ReviewState, redraw: Callable[[], None]) -> None:
        self._screen = screen
        self._state = state
        self._session = state.session
        self._redraw = redraw
        self._sought: set[object] = set()
        self._found: list[CorpusEntry] = []
        self._last_revision = 0
        self._scored_revision: int | None = None

    def catch_up(self) -> None:
        """Call it every second or so. The work waits for a pause in the edits."""
        workers = self._screen.workers
        if self._state.work or any(w.group == GROUP and not w.is_finished for w in workers):
            return
        if self._found:
            self._session.follow_chains(self._found)
            self._found = []
            self._redraw()
        revision = sum(len(entry.key.gold.changes) for entry in self._session.corpus.entries)
        has_paused, self._last_revision = revision == self._last_revision, revision
        if has_paused and self._session.has_unscored_chains:
            self._score_chains(revision)
        elif has_paused:
            self._find_chains()

    def _score_chains(self, revision: int) -> None:
        """It counts in a thread, and the next call shows the counts."""
        run = self._session.run
        if revision == self._scored_revision:
            self._session.score_chains()
            self._redraw()
        else:
            document, entry = self._session.document, self._session.entry
            snapshot = entry.key.snapshot()

            def count() -> None:
                if truth := entry.chain_truth(snapshot):
                    truth.counts(run.clusters(document))

            self._scored_revision = revision
            in_thread(self._screen, count, GROUP)

    def _find_chains(self) -> None:
        """They show which answers may be another mention of the right entity."""
        entries = filter(needs_chains, self._session.corpus.entries)
        wanted = [entry for entry in entries if entry.key not in self._sought]
        self._sought.update(entry.key for entry in wanted)

        def find() -> None:
            with suppress(MarscopeError):  # The documents were analysed once, so this is rare.
                find_chains(self._state.inputs, wanted, cancellable())
                self._found = wanted

        if wanted:
            in_thread(self._screen, find, GROUP)
