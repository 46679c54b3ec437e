"""The review screen: its view, with the actions of its keys and the documents as they arrive."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual.app import SystemCommand
from textual.binding import BindingType

from marscope.annotate.bookmark import load_bookmark, save_bookmark
from marscope.annotate.session import Session
from marscope.core.document import Document, Scope
from marscope.evaluation.corpus import Entry
from marscope.pipeline.inputs import Inputs
from marscope_tui.loading import Analysed, Failed, Progressed, Reanalysed
from marscope_tui.screens.review.actions.analysing import Analysing
from marscope_tui.screens.review.actions.chains import ChainEditing
from marscope_tui.screens.review.actions.deciding import Deciding
from marscope_tui.screens.review.actions.editing import Editing
from marscope_tui.screens.review.actions.finding import Finding
from marscope_tui.screens.review.actions.moving import Moving
from marscope_tui.screens.review.actions.scoring import Scoring
from marscope_tui.screens.review.actions.trying import Trying
from marscope_tui.screens.review.chain_work import ChainWork
from marscope_tui.screens.review.keys import REVIEW_BINDINGS
from marscope_tui.screens.review.switches import Switches
from marscope_tui.screens.review.view import ReviewView
from marscope_tui.widgets.text import TextPane

CATCH_UP_SECONDS = 1
BOOKMARK_SECONDS = 5


class ReviewScreen(ReviewView):
    BINDINGS: ClassVar[list[BindingType]] = [*REVIEW_BINDINGS]

    def __init__(self, session: Session, inputs: Inputs, document_count: int) -> None:
        super().__init__(session, inputs, document_count)
        self._saved_bookmark = load_bookmark(inputs)
        self._arrived: list[Entry] = []
        self._order: list[Document] = []

        self.moving = Moving(self)
        self.deciding = Deciding(self)
        self.chains = ChainEditing(self, self.deciding)
        self.editing = Editing(self)
        self.chain_work = ChainWork(self)
        self.analysing = Analysing(self)
        self.scoring = Scoring(self)
        self.finding = Finding(self)
        self.trying = Trying(self)

    def on_mount(self) -> None:
        if self._saved_bookmark:
            self.session.return_to(self._saved_bookmark)
        self.draw()
        self._widen_scope_if_foreign()
        self.set_interval(CATCH_UP_SECONDS, self._catch_up)
        self.set_interval(BOOKMARK_SECONDS, self.keep_place)

    def on_unmount(self) -> None:
        self.keep_place()

    def commands(self) -> Iterator[SystemCommand]:
        """The palette's entries, besides those for the keys."""
        for choice in self.choices:
            if number := choice.number:
                pick = partial(self.deciding.action_pick, number)
                yield SystemCommand(f"Make candidate {number} gold", f"Key: {number}", pick)
        yield from self.switches.commands()
        for name in (*self.presets.names, *self.presets.systems):
            yield SystemCommand(f"Use preset {name}", "", partial(self.scoring.use_preset, name))

    # Loading, and other terminals

    def on_progressed(self, event: Progressed) -> None:
        if self.work:
            self.work = f"analysing {event.done or 0:.0%}"
            self.header.show_figures(self.session, self.work)

    def on_analysed(self, event: Analysed) -> None:
        self._arrived += event.entries
        self._order = event.documents
        # A dialog knows the documents by their numbers, which those that arrive may change.
        if self.is_active:
            self._take_arrivals()

    def on_screen_resume(self) -> None:
        self._take_arrivals()

    def _take_arrivals(self) -> None:
        if not self._arrived:
            return
        self.session.add(self._arrived, self._order)
        self._arrived = []
        if not self.is_loading:
            self.work = ""
        self.draw(keep_cursor=True)
        self._widen_scope_if_foreign()

    def _widen_scope_if_foreign(self) -> None:
        """Only English has pronouns to step through."""
        has_english = any(entry.document.prose.is_english for entry in self.session.corpus.entries)
        if not has_english and not self.is_loading and self.session.scope is Scope.PRONOUNS:
            self.scoring.action_scope()

    def keep_place(self) -> None:
        if self.has_begun and self.session.bookmark != self._saved_bookmark:
            self._saved_bookmark = self.session.bookmark
            save_bookmark(self.inputs, self._saved_bookmark)

    def _catch_up(self) -> None:
        if not self.is_active:
            # An open dialog offers choices that were made for gold as it stood, so gold waits.
            self.session.log.catch_up()
            return
        self.chain_work.catch_up()
        before = self.choices
        if self.session.catch_up():
            if not self.session.hides_gold:
                self.message = "Edits made in another terminal now show here"
            self.draw(keep_cursor=self.choices == before)

    # Messages for the actions

    def on_menu_chosen(self) -> None:
        self.deciding.action_confirm()

    def on_text_pane_clicked(self, event: TextPane.Clicked) -> None:
        self.moving.go_to_offset(event.offset)

    def on_switches_changed(self, event: Switches.Changed) -> None:
        self.apply(event.settings)

    def on_trials_changed(self) -> None:
        self.presets.own = self.session.settings.own
        self.message = ""
        self.draw()

    def on_reanalysed(self, event: Reanalysed) -> None:
        self.scoring.reanalysed(event)

    def on_failed(self, event: Failed) -> None:
        self.scoring.failed(event)
