"""Some errors of chains, and for the highlighted one the resolver's chain beside gold's."""

from collections.abc import Sequence
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import Screen

from marscope.annotate.session import Session
from marscope.core.printable import harmless
from marscope.evaluation.run import Run
from marscope.studies.diagnosis.chain_errors import MEANINGS, ChainSide, ComparedMention, pairing
from marscope.studies.diagnosis.listing import CorefError, extent
from marscope_tui.widgets.bars import FiguresBar, Hint, HintsBar
from marscope_tui.widgets.lines import Line, Lines, Piece
from marscope_tui.widgets.menu import UP_AND_DOWN, Menu, Options
from marscope_tui.wording import fit, in_context

HINTS = (
    Hint(1, "j/k", "case"),
    Hint(1, "←/→", "scroll the chains"),
    Hint(0, "⏎", "review it"),
    Hint(0, "Esc", "back"),
    Hint(2, "?", "help"),
)
# From this width on, there is room for each mention's context and each case's document.
WIDE = 110
DOCUMENT_WIDTH = 28
GAP = 2


class TwoChains(Lines):
    pinned = 1
    text = ""
    rows: Sequence[ComparedMention] = ()

    def show(self, run: Run, error: CorefError) -> None:
        document = run.corpus.entries[error.document].document
        self.text = document.text
        self.rows = pairing(run, error.document).side_by_side(error)
        self.border_title = Content(harmless(f"{error.type} · {document.id}"))
        self.border_subtitle = MEANINGS[error.type]
        self.redraw()

    def reveal(self) -> None:
        first = next((n for n, row in enumerate(self.rows) if row.is_at_fault), 0)
        self.scroll_to_line(first - (self.size.height - self.pinned) // 2)

    def lay_out(self, width: int) -> Sequence[Line]:
        column = (width - GAP) // (4 if width >= WIDE else 2)
        in_answer = sum(row.answer.in_chain for row in self.rows)
        in_gold = sum(row.gold.in_chain for row in self.rows)
        heads = [
            (fit(f"  ◆ answer ({in_answer})", GAP + column), "accent strong"),
            (f"★ gold ({in_gold})", "gold strong"),
        ]
        lines: list[Line] = [heads]
        for row in self.rows:
            line = [("✗ ", "bad") if row.is_at_fault else ("  ", "")]
            line += [_cell(side, row.is_at_fault, column) for side in (row.answer, row.gold)]
            if width >= WIDE:
                before, words, after = in_context(self.text, row.span, width - GAP - 2 * column)
                line += [(before, "muted"), (words, "candidate"), (after, "muted")]
            lines.append(line)
        return lines


def _cell(side: ChainSide, is_at_fault: bool, width: int) -> Piece:
    if side.in_chain:
        text, style = side.text, "strong" if is_at_fault else ""
    else:
        text, style = f"– with “{side.elsewhere}”" if side.elsewhere else "– in no chain", "muted"
    return fit(text, width - GAP) + " " * GAP, style


class ComparisonScreen(Screen[CorefError | None]):
    """It ends with the error that the user wants to review, if any."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Back to the counts", id="back"),
        *UP_AND_DOWN,
        Binding("right,l", "page(1)", "Later mentions of the chains", id="right"),
        Binding("left,h", "page(-1)", "Earlier mentions of the chains", id="left"),
        Binding("enter", "review", "Review this mention", id="choose"),
    ]

    def __init__(self, session: Session, run: Run, name: str, errors: Sequence[CorefError]) -> None:
        super().__init__()
        self.session = session
        self.errors = errors
        self._run = run
        self.header = FiguresBar()
        self.menu = Options(self._lines)
        self.menu.needs_double_click = True
        self.menu.border_title = Content(harmless(name))
        self.chains = TwoChains()
        self.footer = HintsBar()

    def compose(self) -> ComposeResult:
        yield self.header
        yield self.menu
        yield self.chains
        yield self.footer

    def on_mount(self) -> None:
        self.header.show_figures(self.session)
        self.footer.show_hints(HINTS)
        self.draw()

    def _lines(self, width: int) -> Sequence[Line]:
        lines = []
        for error in self.errors:
            document = self._run.corpus.entries[error.document].document
            name = fit(document.id, DOCUMENT_WIDTH - GAP) + " " * GAP if width >= WIDE else ""
            span = extent(error.spans)
            before, words, after = in_context(document.text, span, width - len(name))
            lines.append([(name, "muted"), (before, ""), (words, "candidate strong"), (after, "")])
        return lines

    @on(Menu.Moved)
    def draw(self) -> None:
        self.menu.border_subtitle = f"{self.menu.cursor + 1:,} of {len(self.errors):,}"
        self.chains.show(self._run, self.errors[self.menu.cursor])

    def action_move(self, by: int) -> None:
        self.menu.action_move(by)

    def action_page(self, direction: int) -> None:
        self.chains.turn_page(direction, overlap=2)

    @on(Menu.Chosen)
    def action_review(self) -> None:
        if self.is_active:
            self.dismiss(self.errors[self.menu.cursor])
