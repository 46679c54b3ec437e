"""Moving through the documents."""

from collections.abc import Callable

from marscope.annotate import moving
from marscope.annotate.session import Session
from marscope.core.document import Scope
from marscope_tui.screens.review.actions.base import Actions
from marscope_tui.screens.review.dialogs.documents import DocumentsDialog


class Moving(Actions):
    def action_step(self, direction: int) -> None:
        self._step(moving.step, direction, self.screen.unit)

    def action_step_to_unreviewed(self, direction: int) -> None:
        self._step(moving.step_to_unreviewed, direction, f"unreviewed {self.screen.unit}")

    def action_step_to_error(self, direction: int) -> None:
        if self.screen.may_show_errors():
            self._step(moving.step_to_error, direction, "error")

    def action_step_to_changed(self, direction: int) -> None:
        if self.screen.may_show_answers():
            self._step(moving.step_to_changed, direction, "fixed or broken pronoun")

    def _step(self, step: Callable[[Session, int], bool], direction: int, sought: str) -> None:
        if self.session.slice:
            sought += " of the slice"
        if step(self.session, direction):
            self.screen.done()
        elif direction < 0:
            self.screen.done(f"No {sought} before this")
        elif self.screen.work:
            self.screen.done(f"No {sought} after this yet: still analysing")
        else:
            self.screen.done(f"No {sought} after this")

    def action_step_to_doubt(self) -> None:
        has_moved = moving.step_to_doubt(self.session)
        self.screen.done("" if has_moved else f"No unreviewed {self.screen.unit} is left")

    def action_page(self, direction: int) -> None:
        self.screen.text.turn_page(direction, overlap=1)

    def action_documents(self) -> None:
        screen = self.screen
        screen.open_dialog(
            DocumentsDialog(
                self.session, screen.inputs, screen.document_count, self._go_to_document
            )
        )

    def _go_to_document(self, document: int) -> None:
        self.session.open_document(document)
        self.screen.done()

    def go_to_offset(self, offset: int) -> None:
        if self.session.scope is Scope.ALL or self.session.pronoun_at(offset) is not None:
            self.session.open_near(self.session.document, offset)
            self.screen.done()

    def action_layout(self) -> None:
        self.session.toggle_layout()
        self.screen.set_focus(self.screen.table)
        self.screen.done()

    def action_entity_pane(self) -> None:
        if self.screen.at_entities:
            self.screen.set_focus(self.screen.table)
            return
        if not self.session.is_by_entity:
            self.session.toggle_layout()
        self.screen.set_focus(self.screen.table)
        self.screen.entities.add_class("-open")
        self.screen.done()
        self.screen.set_focus(self.screen.entities)
