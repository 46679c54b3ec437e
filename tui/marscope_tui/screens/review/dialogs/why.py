"""Why not the gold: the answer beside the best right candidate, and what would mend it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import clamp
from textual.message import Message
from textual.widget import Widget

from marscope.annotate.choices import Choice
from marscope.annotate.question import Question
from marscope.core.arrays import NOTHING
from marscope.models.it import THRESHOLD
from marscope.scoring.breakdown import Candidate
from marscope.scoring.preset import Preset
from marscope.scoring.terms import Indicator
from marscope.studies.diagnosis.causes import MEANINGS, Cause, Diagnosis
from marscope.studies.diagnosis.mends import Mend, mends
from marscope_tui.background import cancellable, in_thread
from marscope_tui.widgets.dialog import Dialog
from marscope_tui.widgets.glossary import CAUSES
from marscope_tui.widgets.lines import Line, Lines, width_of, wrapped
from marscope_tui.widgets.popup import BORDER_LINES
from marscope_tui.wording import classifiers_verdict, fit, number, signed, with_minus_signs

ID_WIDTH = 8
# The borders, the padding and the scroll bar.
FRAME_WIDTH = 4
MENDS_SHOWN = 4


class SideBySide(Lines):
    pinned = 1

    def __init__(self, case: Question, diagnosis: Diagnosis, gold: Choice | None) -> None:
        super().__init__()
        self.case = case
        self.diagnosis = diagnosis
        self.gold = gold
        self.answer = next((choice for choice in case.choices if choice.is_answer), None)

    def lay_out(self, width: int) -> Sequence[Line]:
        """What matters most comes first, since a small screen shows only a few lines."""
        answer = self.answer.candidate if self.answer else None
        gold = self.gold.candidate if self.gold else None
        answer_name = _name(self.answer) if self.answer else self.case.answer_text
        gold_name = _name(self.gold) if self.gold else self.case.gold_text
        room = width - ID_WIDTH
        left = _width_for_answer(answer, gold, room) if answer and gold else room // 2
        right = room - left
        names = [
            (" " * ID_WIDTH, ""),
            (fit(f"◆ {answer_name}", left - 1) + " ", "accent strong"),
            (fit(f"★ {gold_name}", right), "gold strong"),
        ]
        lines: list[Line] = [names]
        cause = self.diagnosis.cause
        sentences = [] if cause is Cause.OUTSCORED else [CAUSES[cause]]  # The totals show that.
        if cause is Cause.INHERITED:
            sentences.append("In the review, press i to go to that first error.")
        if cause is Cause.RESOLVED and not self.case.run.system:
            sentences.append(_what_would_stop_it(self.case, answer, gold))
        for rule, reason in gold.objections if gold else ():
            sentences.append(f"The filter “{rule.id}” says: {reason}." if rule else f"{reason}.")
        if sentences:
            lines += wrapped([(" ".join(sentences), "muted")], width)
        if answer and gold and not gold.objections:
            lines += _differences(answer, gold, left, right)
        return lines

    def on_resize(self) -> None:
        is_cut = len(self.lay_out(self.size.width - 1)) > self.size.height
        self.border_subtitle = "PgDn shows more" if is_cut else ""


def _what_would_stop_it(case: Question, answer: Candidate | None, none: Candidate | None) -> str:
    """For a pronoun that should have been left unresolved."""
    if answer and none:
        lead = number(round(answer.total - none.total + 0.01, 2))
        return f"“No antecedent” would win if it scored {lead} more."
    if case.breakdown.clearances:
        verdict = classifiers_verdict(case.breakdown.clearances[0].reason)
        return f"{verdict} It stops an “it” only below {THRESHOLD:.0%}."
    return (
        "This preset gives no answer only if filters stop the pronoun or all its candidates. In "
        "the preset plus, “no antecedent” is a candidate too."
    )


def _name(choice: Choice) -> str:
    return f"{choice.text} → {choice.leads_to}" if choice.leads_to else choice.text


def _differing(answer: Candidate, gold: Candidate) -> list[Indicator]:
    """First those that favour the answer most."""
    indicators = dict.fromkeys(term.indicator for term in [*answer.terms, *gold.terms])
    differing = [rule for rule in indicators if answer.score(rule) != gold.score(rule)]
    return sorted(differing, key=lambda rule: gold.score(rule) - answer.score(rule))


def _width_for_answer(answer: Candidate, gold: Candidate, room: int) -> int:
    """The side with more to say gets more of the room."""
    differing = _differing(answer, gold)
    left, right = (
        1 + sum(len(term.reason) for term in side.terms if term.indicator in differing)
        for side in (answer, gold)
    )
    return clamp(room * left // (left + right), 2 * room // 5, 3 * room // 5)


def _differences(answer: Candidate, gold: Candidate, left: int, right: int) -> list[Line]:
    totals = f"{number(answer.total):>5}".ljust(left) + f"{number(gold.total):>5}"
    lines: list[Line] = [[("total".ljust(ID_WIDTH) + totals, "strong")]]
    for rule in _differing(answer, gold):
        sides = _scored(rule, answer, gold, left), _scored(rule, gold, answer, right)
        for row, (first, second) in enumerate(zip_longest(*sides, fillvalue=())):
            label = fit("" if row else rule.id, ID_WIDTH), "strong"
            lines.append([label, *first, (" " * (left - width_of(first)), ""), *second])
    return lines


def _scored(indicator: Indicator, candidate: Candidate, rival: Candidate, width: int) -> list[Line]:
    score = candidate.score(indicator)
    reasons = {term.indicator: term.reason for term in candidate.terms}
    label = f"{signed(score):>5} "
    style = "good" if score > rival.score(indicator) else "muted"
    return wrapped([(label, style), (reasons.get(indicator, ""), "")], width - 1, len(label))


class WhyDialog(Dialog[Mend]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "dismiss", "Close", id="why"),
        Binding("pagedown", "page(1)", "Scroll the scores down", id="page-down", priority=True),
        Binding("pageup", "page(-1)", "Scroll the scores up", id="page-up", priority=True),
    ]

    @dataclass
    class Found(Message):
        mends: list[Mend]

    def __init__(
        self, case: Question, diagnosis: Diagnosis, apply: Callable[[Preset], None]
    ) -> None:
        super().__init__("What would mend it", [], lambda mend: apply(mend.preset))
        assert case.number is not None
        self.run = case.run
        self.number = case.number
        if self.run.system:
            self._placeholder = "Switches and weights cannot change the answers of another system."
        else:
            self._placeholder = "Trying each switch and weight…"
        self.sides = SideBySide(case, diagnosis, self._gold_choice(case, diagnosis))
        cause = MEANINGS[diagnosis.cause].capitalize()
        self.sides.border_title = Content(f"Why not the gold? {cause}")
        lines = self.sides.lay_out(self.app.size.width - FRAME_WIDTH)
        self.sides.styles.max_height = len(lines) + BORDER_LINES
        self.make_room_for(MENDS_SHOWN)
        self.options.border_subtitle = "Esc close"

    def _gold_choice(self, case: Question, diagnosis: Diagnosis) -> Choice | None:
        if diagnosis.gold_row == NOTHING or case.phrase is None:
            return None
        # The tables number phrases through the corpus, and the case within its document.
        tables = self.run.corpus.tables
        phrase = tables.row_phrase[diagnosis.gold_row]
        if phrase != NOTHING:
            phrase += case.phrase - tables.anaphor_phrase[self.number]
        return next(
            choice
            for choice in case.choices
            if choice.candidate and choice.candidate.phrase == phrase
        )

    def parts(self) -> Iterable[Widget]:
        yield self.sides
        yield self.options

    def on_mount(self) -> None:
        if not self.run.system:
            in_thread(self, self._search)

    def action_page(self, direction: int) -> None:
        self.sides.turn_page(direction, overlap=self.sides.pinned)

    def _search(self) -> None:
        self.post_message(self.Found(mends(self.run, self.number, cancellable())))

    def on_why_dialog_found(self, event: Found) -> None:
        self.values = event.mends
        self.make_room_for(clamp(len(event.mends), 1, MENDS_SHOWN))
        self.share_height()
        self._placeholder = "No change of one switch or one weight would put it right."
        if event.mends:
            self.options.border_subtitle = "⏎ apply · Esc close"
        self.options.redraw()

    def lines(self, width: int) -> Sequence[Line]:
        if not self.values:
            return [[(self._placeholder, "muted")]]
        return [_row(mend) for mend in self.values]


def _row(mend: Mend) -> Line:
    text, _, change = mend
    return [
        (f"{with_minus_signs(text):21} ", "strong"),
        (f"fixes {change.fixed:<5}", "good"),
        (f"breaks {change.broken:<5}", "bad"),
        (with_minus_signs(f"SR {change.success:+z.1f}  RE {change.etiquette:+z.1f}"), "muted"),
    ]
