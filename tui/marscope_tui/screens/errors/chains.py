"""The errors of whole chains. A row leads to its cases, with the answer beside gold."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from textual.message import Message

from marscope.annotate.session import Session
from marscope.core.document import Mention
from marscope.studies.diagnosis import chain_errors
from marscope.studies.diagnosis.chain_cases import ChainCase, case_of, first_place
from marscope.studies.diagnosis.chain_errors import ChainError
from marscope.studies.diagnosis.listing import BETWEEN_MENTIONS
from marscope_tui.background import cancellable, in_thread
from marscope_tui.screens.errors.comparison import ComparisonScreen
from marscope_tui.screens.errors.counts import Case, CountsScreen, has_both
from marscope_tui.screens.errors.rows import Row, rows_of_chains
from marscope_tui.widgets.bars import Hint
from marscope_tui.wording import with_minus_signs


class ChainErrorsScreen(CountsScreen[ChainError]):
    TABS = chain_errors.FIELDS
    FIELDS = ChainCase._fields

    @dataclass
    class Gained(Message):
        """The gain of one of these rows is known."""

        rows: list[Row[ChainError]]
        number: int
        points: float

    def __init__(self, session: Session) -> None:
        self._run = session.sliced_run
        hints = [Hint(0, "⏎", "cases")]
        if has_both(session):
            hints.append(Hint(0, "c", "pronouns"))
        super().__init__(session, "Errors of whole chains", hints)

    def count_errors(self) -> list[Row[ChainError]]:
        return rows_of_chains(self.tab, self._run)

    def figure_titles(self) -> tuple[str, str]:
        return "share", "gain"

    def case(self, error: ChainError) -> Case:
        found = case_of(self._run, error)
        answer, gold = map(BETWEEN_MENTIONS.join, (found.answer, found.gold))
        return Case(found.before, found.mentions[0], found.after, answer, gold)

    def listed(self) -> Sequence[ChainCase]:
        return [case_of(self._run, error) for error in chain_errors.chain_errors(self._run)]

    def on_mount(self) -> None:
        self.menu.border_subtitle = "The gain is what CoNLL would rise by if they were mended"
        self._work_out_gains()

    def action_tab(self, by: int) -> None:
        super().action_tab(by)
        self._work_out_gains()

    def _work_out_gains(self) -> None:
        """Each takes the scoring of a whole corpus, so the counts are shown first."""

        def work(rows: list[Row[ChainError]]) -> None:
            progress = cancellable()
            for number, row in enumerate(rows):
                points = chain_errors.gain(self._run, row.errors, progress)
                self.post_message(self.Gained(rows, number, points))

        in_thread(self, partial(work, self.rows), "gains")

    def on_chain_errors_screen_gained(self, event: Gained) -> None:
        if event.rows is self.rows:
            row = self.rows[event.number]
            figures = row.figures[0], with_minus_signs(f"{event.points:+z.1f}")
            self.rows[event.number] = row._replace(figures=figures)
            self.menu.redraw()

    def open_row(self, row: Row[ChainError]) -> None:
        if row.errors:
            screen = ComparisonScreen(self.session, self._run, row.name, row.errors)
            self.app.push_screen(screen, self._review)

    def _review(self, error: ChainError | None) -> None:
        if error:
            self.session.open_mention(error.document, Mention(first_place(self._run, error).spans))
            self.app.pop_screen()
