"""Two candidates side by side, term by term. The terms that do not decide may be folded."""

from collections.abc import Collection, Iterable, Sequence
from itertools import zip_longest
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.geometry import clamp
from textual.widget import Widget

from marscope.annotate.question import Question
from marscope.scoring.breakdown import Candidate
from marscope.scoring.deciding import Difference, Side, weigh
from marscope_tui.widgets.lines import Line, Lines, width_of, wrapped
from marscope_tui.widgets.popup import BORDER_LINES, Popup
from marscope_tui.wording import counted, fit, number, signed

ID_WIDTH = 8
# The borders, the padding and the scroll bar.
FRAME_WIDTH = 4
NO_SCORES = "This row has no scores, since it is no competing candidate"
SIDES_KEYS = [
    Binding("full_stop", "fold", "Show the other reasons, or fold them", id="reasons"),
    Binding("pagedown", "page(1)", "Scroll the scores down", id="page-down", priority=True),
    Binding("pageup", "page(-1)", "Scroll the scores up", id="page-up", priority=True),
]


class Contender(NamedTuple):
    name: str
    style: str = ""
    candidate: Candidate | None = None


class SideBySide(Lines):
    """The `preface` comes first, since a small screen shows only a few lines."""

    pinned = 1
    is_folded = True
    hint = ""

    def __init__(
        self, left: Contender, right: Contender, own_rules: Collection[str], preface: str = ""
    ) -> None:
        super().__init__()
        self.sides = left, right
        self.preface = preface
        terms = [side.candidate.terms if side.candidate else () for side in self.sides]
        self.grounds = weigh(terms[0], terms[1], own_rules)

    def lay_out(self, width: int) -> Sequence[Line]:
        deciding, folded = self.grounds
        shown = deciding if self.is_folded else deciding + folded
        room = width - ID_WIDTH
        left = _width_of_left(shown, room)
        widths = left, room - left
        names, totals = [(" " * ID_WIDTH, "")], [("total".ljust(ID_WIDTH), "strong")]
        for (name, style, candidate), own in zip(self.sides, widths, strict=True):
            names.append((fit(name, own - 1) + " ", f"{style} strong"))
            totals.append(
                (fit(f"{number(candidate.total):>5}" if candidate else "", own), "strong")
            )
        lines: list[Line] = [names]
        if self.preface:
            lines += wrapped([(self.preface, "muted")], width)
        if any(side.candidate for side in self.sides):
            lines.append(totals)
        for difference in shown:
            lines += _lines_of(difference, *widths)
        if folded and self.is_folded:
            lines.append([(f"{counted(len(folded), 'more term')}: press .", "muted")])
        return lines

    def fit_height(self, screen_width: int) -> None:
        self.styles.max_height = len(self.lay_out(screen_width - FRAME_WIDTH)) + BORDER_LINES

    def toggle_fold(self) -> None:
        self.is_folded = not self.is_folded
        self.fit_height(self.outer_size.width)
        self.redraw()
        self.on_resize()

    def on_resize(self) -> None:
        is_cut = len(self.lay_out(self.size.width - 1)) > self.size.height
        self.border_subtitle = "PgDn shows more" if is_cut else self.hint


def _width_of_left(differences: Sequence[Difference], room: int) -> int:
    """The side with more to say gets more of the room."""
    left = 1 + sum(len(difference.own.reason) for difference in differences)
    right = 1 + sum(len(difference.rival.reason) for difference in differences)
    return clamp(room * left // (left + right), 2 * room // 5, 3 * room // 5)


def _lines_of(difference: Difference, left: int, right: int) -> Iterable[Line]:
    id_, own, rival = difference
    sides = _scored(own, rival, left), _scored(rival, own, right)
    for row, (first, second) in enumerate(zip_longest(*sides, fillvalue=())):
        label = fit("" if row else id_, ID_WIDTH), "strong"
        yield [label, *first, (" " * (left - width_of(first)), ""), *second]


def _scored(side: Side, other: Side, width: int) -> list[Line]:
    label = f"{signed(side.score):>5} "
    style = "good" if side.score > other.score else "muted"
    return wrapped([(label, style), (side.reason, "")], width - 1, len(label))


class ReasonsDialog(Popup):
    """The highlighted row beside its rival."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "dismiss", "Close", id="close"),
        *SIDES_KEYS,
    ]

    def __init__(self, case: Question, candidate: Candidate, is_folded: bool) -> None:
        super().__init__()
        rival = case.rival_of(candidate)
        self.sides = SideBySide(
            Contender(case.name_of(candidate), "accent", candidate),
            Contender(case.name_of(rival) if rival else "no rival", "", rival),
            case.run.preset.own_ids,
        )
        self.sides.is_folded = is_folded
        self.sides.hint = "Esc close"
        self.sides.border_title = "Reasons, the most decisive first"
        self.sides.fit_height(self.app.size.width)

    def parts(self) -> Iterable[Widget]:
        yield self.sides

    def action_fold(self) -> None:
        self.sides.toggle_fold()
        self.share_height()

    def action_page(self, direction: int) -> None:
        self.sides.turn_page(direction, overlap=self.sides.pinned)
