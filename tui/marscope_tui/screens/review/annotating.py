"""The review as an annotator needs it, without the means to study the resolver."""

from typing import ClassVar

from textual.binding import BindingType

from marscope.annotate.session import Session
from marscope.pipeline.inputs import Inputs
from marscope_tui.screens.review.keys import IDS_BY_TASK
from marscope_tui.screens.review.learning import Learning
from marscope_tui.screens.review.screen import CATCH_UP_SECONDS, ReviewScreen

FOR_STUDY = {
    *IDS_BY_TASK["Change the resolver"].split(),
    *IDS_BY_TASK["Find and explain errors"].split(),
    "layout",
} - {"query", "suspects"}


class AnnotatingScreen(ReviewScreen, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        binding for binding in ReviewScreen.KEYS if binding.id not in FOR_STUDY
    ]

    def __init__(self, session: Session, inputs: Inputs, document_count: int) -> None:
        session.hides_figures = True
        if not session.is_by_entity:
            session.toggle_layout()
        super().__init__(session, inputs, document_count)
        self.learning = Learning(self, self.state)

    def on_mount(self) -> None:
        self.set_interval(CATCH_UP_SECONDS, self.learning.catch_up)

    def draw(self, keep_cursor: bool = False) -> None:
        if self.learning.take_over():
            self.header.presets.first = self.header.presets.chosen = self.session.preset
            keep_cursor = False
        super().draw(keep_cursor)
