"""Why not the gold: the answer beside the best right candidate, and what would mend it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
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
from marscope.studies.diagnosis.causes import MEANINGS, Cause, Diagnosis
from marscope.studies.diagnosis.mends import Mend, mends
from marscope_tui.background import cancellable, in_thread
from marscope_tui.screens.review.dialogs.sides import SIDES_KEYS, Contender, SideBySide
from marscope_tui.widgets.dialog import Dialog
from marscope_tui.widgets.glossary import CAUSES
from marscope_tui.widgets.lines import Line
from marscope_tui.wording import classifiers_verdict, number, with_minus_signs

MENDS_SHOWN = 4


def _side_by_side(case: Question, diagnosis: Diagnosis, right: Choice | None) -> SideBySide:
    chosen = next((choice for choice in case.choices if choice.is_answer), None)
    answer = chosen.candidate if chosen else None
    gold = right.candidate if right else None
    cause = diagnosis.cause
    sentences = [] if cause is Cause.OUTSCORED else [CAUSES[cause]]  # The totals show that.
    if cause is Cause.INHERITED:
        sentences.append("In the review, press i to go to that first error.")
    if cause is Cause.SPURIOUS and not case.run.system:
        sentences.append(_what_would_stop_it(case, answer, gold))
    for rule, reason in gold.objections if gold else ():
        sentences.append(f"The filter “{rule.id}” says: {reason}." if rule else f"{reason}.")
    if not answer or not gold or gold.objections:
        answer = gold = None  # There are no scores to compare.
    return SideBySide(
        Contender(f"◆ {_name(chosen) if chosen else case.answer_text}", "accent", answer),
        Contender(f"★ {_name(right) if right else case.gold_text}", "gold", gold),
        case.run.preset.own_ids,
        " ".join(sentences),
    )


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


class WhyDialog(Dialog[Mend]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "dismiss", "Close", id="why"),
        *SIDES_KEYS,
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
        self.sides = _side_by_side(case, diagnosis, self._gold_choice(case, diagnosis))
        cause = MEANINGS[diagnosis.cause].capitalize()
        self.sides.border_title = Content(f"Why not the gold? {cause}")
        self.sides.fit_height(self.app.size.width)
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

    def action_fold(self) -> None:
        self.sides.toggle_fold()
        self.share_height()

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
