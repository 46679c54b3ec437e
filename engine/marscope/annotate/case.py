"""One pronoun as a reviewer meets it: its answer, its gold, and the edit that each choice makes."""

from functools import cached_property

from marscope.annotate.choices import Choice, ChoiceBuilder, gold_text
from marscope.annotate.verbs import Government, government
from marscope.core.document import Category, Mention, Remark
from marscope.core.edits import Action, Edit
from marscope.core.errors import MarscopeError
from marscope.evaluation.key import State
from marscope.evaluation.run import Run
from marscope.scoring.breakdown import NO_ANTECEDENT, Breakdown, Candidate, break_down
from marscope.scoring.confidence import confidences

NO_BREAKDOWN = Breakdown([], [], (), ())


class Case:
    """In a `blind` review, the system's answer is `hidden`."""

    def __init__(self, run: Run, place: int, blind: bool) -> None:
        document, self._pronoun = run.corpus.locate(place)
        self._run = run
        self._place = place
        self._entry = run.corpus.entries[document]
        self._resolution = run.part(document)
        self.mention = self._entry.key.pronouns[self._pronoun]

        self.span = self.mention.heads[0]
        self.text = self._entry.document.prose.quote(self.span)
        self.phrase = int(self._entry.analysis.tables.anaphor_phrase[self._pronoun])
        self.truth = self._entry.key.truths[self._pronoun]
        self.gold_text = gold_text(self._entry, self._pronoun)

        self.remark = self._entry.key.gold.remarks.get(self.span, Remark())
        self.is_decided = self.truth.edit is not None

        self.preset = run.settings.name
        self.indicators = run.settings.method.indicators
        self.system = run.system
        self.answer = run.answer(place)
        self.correct = bool(run.verdicts.correct[place])
        self.hidden = blind

    # What there is to show

    @property
    def breakdown(self) -> Breakdown:
        if self.hidden:
            return NO_BREAKDOWN
        return self._full_breakdown

    @cached_property
    def _full_breakdown(self) -> Breakdown:
        return break_down(self._resolution, self._pronoun)

    @cached_property
    def choices(self) -> list[Choice]:
        builder = ChoiceBuilder(self._run, self._place, self._full_breakdown)
        return builder.without_scores() if self.hidden else builder.with_scores()

    @property
    def start(self) -> int:
        """The row to highlight first. It is gold where there is any, so that Enter never replaces
        gold with the system's answer."""
        ranks = [(choice.is_gold, choice.is_answer) for choice in self.choices]
        return ranks.index(max(ranks))

    @cached_property
    def confidence(self) -> float | None:
        """The probability that the resolver's answer is right, if that is the one on show."""
        if self.hidden or self.system:
            return None
        return float(confidences(self._resolution)[self._pronoun])

    @property
    def answer_text(self) -> str:
        if self.hidden:
            return "hidden"
        if self.answer is None:
            return NO_ANTECEDENT
        return self._entry.document.prose.quote(*self.answer.spans)

    @property
    def chain(self) -> list[Mention]:
        """The other mentions that gold puts with the pronoun."""
        entity = self.truth.entity
        if entity is None:
            return []
        gold = self._entry.key.gold
        mentions = list(gold.mentions(entity))
        if entity.parts:
            for member in gold.members(entity):
                mentions += gold.mentions(member)
        return [mention for mention in mentions if mention.spans != self.mention.spans]

    def government(self, candidate: Candidate | None = None) -> Government | None:
        """The verb that governs a candidate, or with none the pronoun."""
        return government(self._entry, candidate.phrase if candidate else self.phrase)

    # Edits

    def edit_for(self, choice: Choice) -> Edit:
        if choice.candidate and not choice.mention and not choice.means_no_antecedent:
            raise MarscopeError(f"“{choice.text}” has no antecedent yet: give it one first.")
        antecedents = (choice.mention,) if choice.mention else ()
        suggested = choice.is_answer and not choice.in_gold
        if choice.is_gold:
            return Edit(Action.CONFIRM, self.mention, antecedents, self.remark.category, suggested)
        action = Action.LINK if antecedents else Action.UNLINK
        return Edit(action, self.mention, antecedents, suggested=suggested)

    def denial(self, category: Category | None = None) -> Edit:
        """The edit that takes the pronoun out of its entity."""
        suggested = not self.answer and not self.hidden
        if self.truth.state is State.NONE and not self.chain:
            category = category or self.remark.category
            return Edit(Action.CONFIRM, self.mention, category=category, suggested=suggested)
        return Edit(Action.UNLINK, self.mention, category=category, suggested=suggested)
