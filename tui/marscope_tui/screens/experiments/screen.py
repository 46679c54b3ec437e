"""The experiments screen: a list of the tables and the search, and the chosen one beside it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widgets import ContentSwitcher

from marscope.annotate.session import Session
from marscope.core.errors import MarscopeError
from marscope.core.progress import silent
from marscope.core.table import Table
from marscope.evaluation.corpus import Corpus
from marscope.pipeline.inputs import Inputs
from marscope.scoring.preset import Preset
from marscope.studies.experiments.lab import Grouping, Lab
from marscope.studies.experiments.paper import EXPERIMENTS, SEARCHING
from marscope_tui.background import cancellable, in_thread
from marscope_tui.screens.experiments.results import ResultsPane
from marscope_tui.screens.experiments.tuning import TuningPane
from marscope_tui.widgets.bars import FiguresBar, Hint, HintsBar
from marscope_tui.widgets.lines import Line
from marscope_tui.widgets.menu import Menu, Options

SEARCH = "genetic search"
ITEMS = [*EXPERIMENTS, SEARCH]
# The ids are for the command line, and say too little here.
NAMES = {
    "corpus": "the texts",
    "success": "success rates",
    "cross": "cross-evaluation",
    "tuned-importance": "tuned importance",
    "measures": "further measures",
    "power": "decision power",
}
COMMON_HINTS = Hint(0, "j/k", "choose"), Hint(0, "Esc", "back"), Hint(1, "?", "help")
TABLE_HINTS = (
    Hint(0, "←/→", "columns"),
    Hint(1, "PgDn", "rows"),
    Hint(0, "g", "group by"),
    Hint(0, "s", "tune"),
    *COMMON_HINTS,
)
SEARCH_HINTS = (
    Hint(0, "s", "start"),
    Hint(0, "c", "cancel"),
    Hint(0, "a", "apply"),
    Hint(0, "u", "undo"),
    *COMMON_HINTS,
)


@dataclass(eq=False)
class Results:
    """The tables for one state of the preset and gold. The thread fills it in."""

    state: object
    by: Grouping | None
    tables: dict[str, Table]
    status: str = "Starting"
    is_running: bool = True
    lab: Lab | None = None


class AbandonedError(Exception):
    """The user has moved on from the table that was being made."""


class ExperimentsScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,r", "app.pop_screen", "Back to the review", id="back"),
        Binding("right,l", "shift(1)", "Show later columns", id="right"),
        Binding("left,h", "shift(-1)", "Show earlier columns", id="left"),
        Binding("pagedown", "page(1)", "Scroll the table down", id="page-down", priority=True),
        Binding("pageup", "page(-1)", "Scroll the table up", id="page-up", priority=True),
        Binding("g", "regroup", "Group by document, genre or folder", id="group"),
        Binding("s", "start_search", "Start the genetic search", id="search"),
        Binding("c", "cancel_search", "Cancel the search", id="cancel"),
        Binding("a", "apply_tuned", "Apply the tuned scores", id="apply"),
        Binding("u", "undo_tuned", "Take the tuned scores back", id="undo"),
    ]

    class Advanced(Message):
        """The thread has news."""

    def __init__(self, inputs: Inputs, session: Session) -> None:
        super().__init__()
        self.inputs = inputs
        self.session = session
        self.results = Results(None, None, {}, is_running=False)
        self._by: Grouping | None = None
        self.header = FiguresBar()
        self.footer = HintsBar()
        self.menu = Options(self._lines)
        self.menu.border_title = "Experiments"
        self.table_pane = ResultsPane("results")
        self.tuning = TuningPane(session)
        self.panes = ContentSwitcher(self.table_pane, self.tuning, initial="results")

    def compose(self) -> ComposeResult:
        yield self.header
        yield Horizontal(self.menu, self.panes)
        yield self.footer

    @property
    def item(self) -> str:
        return ITEMS[self.menu.cursor]

    def on_screen_resume(self) -> None:
        self.draw()
        self.tuning.draw()

    def on_experiments_screen_advanced(self) -> None:
        if self.is_current:
            self.draw()

    @on(Menu.Moved)
    def draw(self) -> None:
        searching = self.item == SEARCH
        if not searching:
            self._compute()
        table = self.results.tables.get(self.item)
        self.header.show_figures(self.session)
        self.footer.show_hints(SEARCH_HINTS if searching else TABLE_HINTS)
        self.panes.current = "search" if searching else "results"
        name = NAMES.get(self.item, self.item).capitalize()
        self.panes.border_title = Content(table.title if table else name)
        self.table_pane.show(table, self.results.status)
        self.menu.redraw()

    def _lines(self, width: int) -> Sequence[Line]:
        lines: list[Line] = []
        for number, id_ in enumerate(EXPERIMENTS, 1):
            style = "" if id_ in self.results.tables else "muted"
            lines.append([(f"{number:>2} ", "accent"), (NAMES.get(id_, id_), style)])
        return [*lines, [(f"   {SEARCH}", "")]]

    def _compute(self) -> None:
        """Start again if the preset or gold have changed, so that no table is ever stale."""
        session = self.session
        state = session.preset, session.corpus.truths, self._by
        if state != self.results.state:
            self.results = Results(state, self._by, {})
        elif self.results.is_running or self.item in self.results.tables:
            return
        self.results.is_running = True
        work = partial(self._work, self.results, session.corpus.snapshot(), session.preset)
        in_thread(self, work, "table")

    def _work(self, results: Results, corpus: Corpus, preset: Preset) -> None:
        making = self.item

        def report(task: str, done: float | None = None) -> None:
            results.status = task if done is None else f"{task} ({done:.0%})"
            self.post_message(self.Advanced())
            if making in SEARCHING and making != self.item:
                raise AbandonedError

        try:
            results.lab = results.lab or Lab(self.inputs, corpus, preset, results.by, 0, silent)
            results.lab.progress = cancellable(report)
            results.by = results.lab.by
            while making := self._next_table(results):
                with suppress(AbandonedError):
                    results.tables = {**results.tables, making: EXPERIMENTS[making](results.lab)}
                self.post_message(self.Advanced())
            results.is_running = False
            report("Starting")
        except MarscopeError as error:
            making = ""
            report(str(error))  # It stays "running", so that it is not tried again and again.

    def _next_table(self, results: Results) -> str:
        """The table in view, and then the quick ones. A search runs only while it is looked at."""
        quick = [name for name in EXPERIMENTS if name not in SEARCHING]
        for name in (self.item, *quick):
            if name in EXPERIMENTS and name not in results.tables:
                return name
        return ""

    def on_menu_chosen(self) -> None:
        if self.item == SEARCH and not self.tuning.search:
            self.action_start_search()

    def action_shift(self, by: int) -> None:
        self.table_pane.shift(by)

    def action_page(self, direction: int) -> None:
        self.table_pane.turn_page(direction, overlap=3)

    def action_regroup(self) -> None:
        order = list(Grouping)
        self._by = order[(order.index(self.results.by or order[0]) + 1) % len(order)]
        self.draw()

    def action_start_search(self) -> None:
        self.tuning.start()
        self._go_to_search()

    def action_cancel_search(self) -> None:
        self.tuning.cancel()
        self._go_to_search()

    def action_apply_tuned(self) -> None:
        self.tuning.apply()
        self._go_to_search()

    def action_undo_tuned(self) -> None:
        self.tuning.undo()
        self._go_to_search()

    def _go_to_search(self) -> None:
        self.menu.action_move(ITEMS.index(SEARCH) - self.menu.cursor)
