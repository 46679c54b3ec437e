"""Any mention as an annotator meets it: the entities that it could join, and the edit for each."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from marscope.annotate.case import NO_BREAKDOWN, Case
from marscope.annotate.choices import Choice
from marscope.annotate.entities.overview import Overview
from marscope.annotate.entities.proposals import Explanation
from marscope.annotate.rows import by_entity, numbered, with_shares
from marscope.core.arrays import NOTHING
from marscope.core.document import Category, Mention, Remark
from marscope.core.edits import Action, Edit
from marscope.core.errors import MarscopeError
from marscope.evaluation.run import Run
from marscope.scoring.breakdown import NO_ANTECEDENT, Breakdown, Candidate
from marscope.scoring.terms import Indicator

NEW_ENTITY = "a new entity"
# Of a mention's candidates, the best so many are listed.
CANDIDATES = 40


class MentionCase:
    """The screen draws it as it draws a pronoun's `Case`. Its rows are the entities if
    `is_by_entity`, and else the resolver's candidates with their terms."""

    def __init__(
        self, overview: Overview, mention: Mention, preset: str, blind: bool, is_by_entity: bool
    ) -> None:
        self._overview = overview
        self._key = overview.key
        self._gold = overview.key.gold
        self._phrase = overview.stops.phrase_of(mention)
        self._pronoun = overview.key.pronoun_in(mention)
        self._is_by_entity = is_by_entity

        self.mention = mention
        self.span = mention.extent
        self.text = overview.quote(*mention.spans)
        self.preset = preset
        self.system = overview.proposals.system if overview.proposals else None
        self.remark = self._gold.remarks.get(mention.heads[0], Remark())
        self.entity = self._gold.entity_of(mention)
        self.is_open = overview.stops.is_open(mention)
        self.is_removed = overview.stops.is_removed(mention)
        self.is_decided = mention.spans in self._gold.decisions
        self.hidden = blind
        self._has_answer = bool(overview.proposals) and self._phrase is not None and not self.hidden

    # What there is to show

    @cached_property
    def _explanation(self) -> Explanation:
        proposals = self._overview.proposals
        if proposals is None or self._phrase is None or self.hidden:
            return Explanation(NO_BREAKDOWN, ())
        return proposals.explain(self._phrase, with_terms=not self._is_by_entity)

    @property
    def breakdown(self) -> Breakdown:
        return self._explanation.breakdown

    @property
    def indicators(self) -> Sequence[Indicator]:
        return self._explanation.indicators

    @property
    def confidence(self) -> float | None:
        proposals = self._overview.proposals
        if proposals is None or self._phrase is None or self.hidden or self.system:
            return None
        return float(proposals.chains.confidences[self._phrase])

    @property
    def chain(self) -> list[Mention]:
        """The other mentions that gold puts with this one."""
        mentions = self._gold.mentions(self.entity) if self.entity else ()
        return [mention for mention in mentions if mention.spans != self.mention.spans]

    @property
    def answer_text(self) -> str:
        if self.hidden:
            return "hidden"
        return next((choice.text for choice in self.choices if choice.is_answer), "none")

    @property
    def gold_text(self) -> str:
        if self.is_open:
            return ""
        if self.entity and self._continues_a_chain:
            return self._overview.name(self._overview.of_entity(self.entity))
        return self._text_for_none

    @property
    def start(self) -> int:
        """The row to highlight first: gold, or else the proposal, or else no entity."""
        ranks = [(row.is_gold, row.is_answer, row.mention is None) for row in self.choices]
        return ranks.index(max(ranks))

    @cached_property
    def choices(self) -> list[Choice]:
        ranked = self.breakdown.ranked[:CANDIDATES]
        candidates = ranked if self._is_by_entity else [*ranked, *self.breakdown.ruled_out]
        rows = [row for row in map(self._row_for, candidates) if row]
        if not self.system:
            rows = with_shares(rows, self._explanation.temperature)
        elif self._proposal and not any(row.is_answer for row in rows):
            rows.insert(0, self._row_for_system(self._proposal))
        no_entity = next((row for row in rows if not row.mention), None)
        if no_entity is None:
            no_entity = self._row_for_none(None)
            if no_entity.is_answer:
                # A filter says so, and the candidates' shares count for nothing.
                rows = [replace(row, share=None) for row in rows]
            comes_first = no_entity.is_answer or no_entity.is_gold
            rows.insert(0 if comes_first else len(ranked), no_entity)
        if self.entity and self._continues_a_chain and not any(row.is_gold for row in rows):
            rows.insert(0, self._row_for_gold())
        if self._is_by_entity or not ranked:
            linking = [row for row in rows if row.mention]
            return by_entity(linking, no_entity, self._overview, self.mention, self.confidence)
        return numbered(rows)

    def _row_for(self, candidate: Candidate) -> Choice | None:
        """None for a candidate that was removed, if nothing else is in its chain."""
        if candidate.phrase == NOTHING:
            return self._row_for_none(candidate)
        overview = self._overview
        target = overview.way_through(candidate.phrase, self.mention)
        if target is None:
            return None
        phrase = overview.stops.phrases[candidate.phrase]
        referent = overview.of_phrase(candidate.phrase)
        text = overview.quote(*phrase.spans)
        name = text if self._is_by_entity else overview.name(referent)
        return Choice(
            text,
            phrase.spans,
            phrase.heads[0],
            candidate=candidate,
            mention=target,
            leads_to="" if name == text else name,
            referent=referent,
            is_gold=self._continues_a_chain and referent.entity is self.entity,
            is_answer=candidate.chosen and self._proposal is not None,
        )

    def _row_for_none(self, candidate: Candidate | None) -> Choice:
        return Choice(
            self._text_for_none,
            candidate=candidate,
            is_gold=not (self.is_open or self.is_removed or self._continues_a_chain),
            is_answer=self._has_answer and self._proposal is None,
        )

    def _row_for_system(self, answer: Mention) -> Choice:
        referent = self._overview.referent(answer)
        return Choice(
            self._overview.quote(*answer.spans),
            answer.spans,
            mention=answer,
            remark=f"The answer in {self.system}.",
            referent=referent,
            is_gold=self._continues_a_chain and referent.entity is self.entity,
            is_answer=True,
        )

    def _row_for_gold(self) -> Choice:
        assert self.entity
        referent = self._overview.of_entity(self.entity)
        target = self._overview.way_to_join(referent, self.mention)
        return Choice(
            self._overview.name(referent),
            target.spans if target else (),
            mention=target,
            remark="No mention of gold's entity is a candidate.",
            referent=referent,
            is_gold=True,
        )

    @cached_property
    def _proposal(self) -> Mention | None:
        return self._overview.proposal_for(self.mention) if self._has_answer else None

    @cached_property
    def _continues_a_chain(self) -> bool:
        """Whether gold links it to an earlier mention, or as a cataphor to a later one."""
        if self.entity is None or self.is_open:
            return False
        if self._gold.mentions(self.entity)[0].spans != self.mention.spans:
            return True
        if self._pronoun is None or self.entity.parts:
            return False
        return bool(self._key.linked_to(self._pronoun))

    @cached_property
    def _text_for_none(self) -> str:
        if self.entity and self.entity.parts and not self._continues_a_chain:
            members = filter(self._gold.mentions, self._gold.members(self.entity))
            return " + ".join(self._overview.name(self._overview.of_entity(e)) for e in members)
        if self._pronoun is None:
            return NEW_ENTITY
        if self.remark.category:
            return f"{NO_ANTECEDENT} ({self.remark.category})"
        return NO_ANTECEDENT

    # Edits

    def edit_for(self, choice: Choice) -> Edit:
        category = self.remark.category if choice.is_gold else None
        if choice.mention:
            action = Action.CONFIRM if choice.is_gold else Action.LINK
            return Edit(action, self.mention, (choice.mention,), category, choice.is_answer)
        if choice.is_gold and self.entity:
            return Edit(Action.CONFIRM, self.mention, (), category, choice.is_answer)
        return self.denial(category)

    def denial(self, category: Category | None = None) -> Edit:
        """The edit that starts a new entity. The first mention of a chain keeps that chain."""
        if category and self._pronoun is None:
            raise MarscopeError("Only third-person pronouns have a class.")
        leaves = self._continues_a_chain or bool(self.entity and self.entity.parts)
        if self._pronoun is None:
            action = Action.SPLIT if leaves else Action.ADD
        else:
            action = Action.CONFIRM if self.entity and not leaves else Action.UNLINK
        suggested = self._has_answer and self._proposal is None
        return Edit(action, self.mention, category=category, suggested=suggested)

    def acceptance(self) -> Edit:
        """The edit that takes the proposal."""
        if self._proposal is None:
            return self.denial()
        return Edit(Action.LINK, self.mention, (self._proposal,), suggested=True)


class PronounByEntity(Case):
    """A pronoun in the annotator's layout, with pronouns alone in scope."""

    def __init__(self, run: Run, place: int, blind: bool, overview: Overview) -> None:
        super().__init__(run, place, blind)
        self._overview = overview
        self._temperature, _, _ = run.settings.calibration

    @cached_property
    def choices(self) -> list[Choice]:
        rows = super().choices
        if not self.system and not self.breakdown.objections:
            rows = with_shares(rows, self._temperature)
        others = [row for row in rows if not row.mention]
        no_entity = Choice(
            next((row.text for row in others if row.is_gold), NO_ANTECEDENT),
            share=sum(row.share or 0 for row in others) or None,
            is_gold=any(row.is_gold for row in others),
            is_answer=any(row.is_answer for row in others),
        )
        linking = [row for row in rows if row.mention]
        return by_entity(linking, no_entity, self._overview, self.mention, self.confidence)


AnyCase = Case | MentionCase
