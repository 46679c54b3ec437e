"""What the two screens of errors share: a bar for each row, and the highlighted row's cases."""

import math
from collections.abc import Mapping, Sequence
from typing import ClassVar, Generic, NamedTuple

from rich.cells import cell_len
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.screen import Screen

from marscope.annotate.session import Session
from marscope.core.errors import MarscopeError
from marscope.core.outputs import write_output
from marscope.studies.diagnosis import listing
from marscope_tui.paths import new_file
from marscope_tui.screens.errors.rows import Error, Row
from marscope_tui.widgets.bars import FiguresBar, Hint, HintsBar, InfoBar, Item
from marscope_tui.widgets.lines import Line, Lines, bar
from marscope_tui.widgets.menu import UP_AND_DOWN, Menu, Options
from marscope_tui.widgets.notices import notify_error, notify_lines
from marscope_tui.widgets.prompt import Prompt
from marscope_tui.wording import counted, first_words, fit, last_words, shorten

WRITERS = {".csv": listing.as_csv, ".jsonl": listing.as_json_lines}
NAME_WIDTH = 34
FIGURES_WIDTH = 27
CASES_SHOWN = 40


class Case(NamedTuple):
    before: str
    words: str
    after: str
    answer: str | None
    gold: str | None


class Cases(Lines):
    cases: Sequence[Case] = ()

    def show(self, first_cases: Sequence[Case], count: int) -> None:
        self.cases = first_cases
        self.border_title = counted(count, "case")
        self.scroll_to_line(0)
        self.redraw()

    def lay_out(self, width: int) -> Sequence[Line]:
        lines: list[Line] = []
        for before, words, after, answer, gold in self.cases:
            words = shorten(words, width // 3)
            before = last_words(before, 2 * (width - cell_len(words)) // 3)
            after = first_words(after, width - cell_len(before + words))
            answer = shorten(answer or "none", width // 2 - 6)
            gold = shorten(gold or "none", width // 2 - 6)
            lines.append([(before, ""), (words, "pronoun"), (after, "")])
            lines.append([("  ◆ ", "accent"), (answer, "muted"), ("  ★ ", "gold"), (gold, "muted")])
        return lines


class CountsScreen(Screen[None], Generic[Error]):
    """`TABS` has what the errors can be counted by, and `FIELDS` the columns of a saved list."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,a", "app.pop_screen", "Back to the review", id="back"),
        Binding("right,l,tab", "tab(1)", "Count by the next thing", id="right"),
        Binding("left,h,shift+tab", "tab(-1)", "Count by the one before", id="left"),
        *UP_AND_DOWN,
        Binding("enter", "choose", "Go to the cases of this row", id="choose"),
        Binding("s", "save", "Save the errors as CSV or JSON lines", id="save"),
        Binding("c", "other", "The errors of whole chains, or of pronouns", id="other-errors"),
    ]
    TABS: ClassVar[Mapping[str, str]]
    FIELDS: ClassVar[Sequence[str]]

    class OtherWanted(Message):
        """The user wants the errors of pronouns in place of those of chains, or the reverse."""

    def __init__(self, session: Session, title: str, hints: Sequence[Hint]) -> None:
        super().__init__()
        self.session = session
        self.tab = next(iter(self.TABS))
        self.rows = self.count_errors()
        self.header = FiguresBar()
        self.tabs = InfoBar()
        self.menu = Options(self._lines)
        self.menu.pinned = 1
        self.menu.needs_double_click = True
        self.menu.border_title = title
        self.cases = Cases()
        self.footer = HintsBar()
        self._hints = [
            Hint(1, "j/k", "row"),
            Hint(0, "←/→", "count by"),
            *hints,
            Hint(2, "s", "save the list"),
            Hint(0, "Esc", "back"),
            Hint(1, "?", "help"),
        ]

    def count_errors(self) -> list[Row[Error]]:
        raise NotImplementedError

    def figure_titles(self) -> tuple[str, str]:
        raise NotImplementedError

    def case(self, error: Error) -> Case:
        raise NotImplementedError

    def listed(self) -> Sequence[Sequence[object]]:
        raise NotImplementedError

    def open_row(self, row: Row[Error]) -> None:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self.header
        yield self.tabs
        yield self.menu
        yield self.cases
        yield self.footer

    def on_mount(self) -> None:
        self.header.show_figures(self.session)
        self.footer.show_hints(self._hints)
        self.draw()

    def _lines(self, width: int) -> Sequence[Line]:
        heads = _cells(self.TABS[self.tab], "errors", *self.figure_titles())
        lines: list[Line] = [[(heads, "muted")]]
        if not self.rows:
            return [*lines, [("No errors here. Esc goes back.", "good")]]
        most_errors = max(len(row.errors) for row in self.rows) or 1
        bar_width = width - NAME_WIDTH - FIGURES_WIDTH
        for row in self.rows:
            cells = _cells(row.name, str(len(row.errors)), *row.figures) + "  "
            drawn = bar(math.ceil(2 * len(row.errors) * bar_width / most_errors))
            if row.is_part:
                lines.append([(cells + drawn, "muted")])
            else:
                lines.append([(cells, ""), (drawn, "accent")])
        return lines

    @on(Menu.Moved)
    def draw(self) -> None:
        self.tabs.show(
            [
                Item(0, [(title, "pronoun" if tab == self.tab else "muted")])
                for tab, title in self.TABS.items()
            ]
        )
        errors = self.rows[self.menu.cursor].errors if self.rows else []
        self.cases.border_subtitle = self.rows[self.menu.cursor].about if self.rows else ""
        self.cases.show([self.case(error) for error in errors[:CASES_SHOWN]], len(errors))

    def action_move(self, by: int) -> None:
        self.menu.action_move(by)

    def action_tab(self, by: int) -> None:
        tabs = list(self.TABS)
        self.tab = tabs[(tabs.index(self.tab) + by) % len(tabs)]
        self.rows = self.count_errors()
        self.menu.cursor = 0
        self.menu.redraw()
        self.draw()

    @on(Menu.Chosen)
    def action_choose(self) -> None:
        if self.rows and self.is_active:
            self.open_row(self.rows[self.menu.cursor])

    def action_other(self) -> None:
        if has_both(self.session):
            self.post_message(self.OtherWanted())
        else:
            self.footer.show_hints(
                self._hints, "That needs gold both for pronouns and for whole chains."
            )

    def action_save(self) -> None:
        self.app.push_screen(Prompt("Save the errors, as .csv or .jsonl", "errors.csv", self._save))

    def _save(self, name: str) -> None:
        errors = self.listed()
        try:
            path = new_file(name, *WRITERS)
            write_output(path, WRITERS[path.suffix.lower()](errors, self.FIELDS).encode())
            notify_lines(self, f"Wrote {counted(len(errors), 'error')} to {path}")
        except MarscopeError as error:
            notify_error(self, error)


def has_both(session: Session) -> bool:
    return bool(session.scores().P and session.sliced_run.chains)


def _cells(name: str, errors: str, first_figure: str, second_figure: str) -> str:
    return f"{fit(name, NAME_WIDTH)}{errors:>7}{first_figure:>9}{second_figure:>9}"
