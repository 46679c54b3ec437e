"""The review as an annotator needs it, without the means to study the resolver."""

from typing import ClassVar

from textual.binding import BindingType

from marscope.annotate.session import Session
from marscope.pipeline.inputs import Inputs
from marscope_tui.screens.review.keys import IDS_BY_TASK
from marscope_tui.screens.review.screen import ReviewScreen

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
