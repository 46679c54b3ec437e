"""The errors of pronouns. A row leads back to the review, kept to its pronouns."""

from collections.abc import Sequence

from marscope.annotate.session import Session, Slice
from marscope.core.arrays import Bools
from marscope.core.document import Document
from marscope.evaluation.run import Run
from marscope.studies.diagnosis import listing
from marscope.studies.diagnosis.query import Query
from marscope.studies.diagnosis.tables import BREAKDOWNS
from marscope_tui.screens.errors.counts import Case, CountsScreen, has_both
from marscope_tui.screens.errors.rows import Row, rows_by, rows_by_cause
from marscope_tui.widgets.bars import Hint


class ErrorsScreen(CountsScreen[int]):
    TABS = {"cause": "cause", **BREAKDOWNS}  # noqa: RUF012
    FIELDS = listing.Error._fields

    def __init__(self, session: Session) -> None:
        hints = [Hint(0, "⏎", "review these")]
        if has_both(session):
            hints.append(Hint(0, "c", "chains"))
        super().__init__(session, "Errors", hints)

    def count_errors(self) -> list[Row[int]]:
        if self.tab == "cause":
            return rows_by_cause(self.session.run, self.session.in_slice)
        return rows_by(self.tab, self.session.run, self.session.in_slice)

    def figure_titles(self) -> tuple[str, str]:
        return ("SR gain", "RE gain") if self.tab == "cause" else ("pronouns", "SR")

    def case(self, error: int) -> Case:
        found = listing.error_at(self.session.run, error)
        return Case(found.before, found.pronoun_text, found.after, found.answer, found.gold)

    def listed(self) -> Sequence[listing.Error]:
        return listing.errors(self.session.run, self.session.in_slice)

    def open_row(self, row: Row[int]) -> None:
        """Go back to the review, kept to this row's pronouns within the present slice."""
        query = Query(row.query)
        among = self.session.in_slice
        outer = self.session.slice

        def select(run: Run) -> Bools:
            chosen = query.select(run)
            chosen[: len(among)] &= among
            return chosen

        def has_document(document: Document) -> bool:
            is_in_outer = not outer or not outer.has_document or outer.has_document(document)
            return is_in_outer and query.holds_of(document)

        label = f"{outer.label} {row.query}" if outer else row.query
        self.session.narrow(Slice(label, select, has_document=has_document))
        if row.errors:
            self.session.go_to(row.errors[0])
        self.app.pop_screen()
