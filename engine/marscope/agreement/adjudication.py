"""Turn what the sides say into the edits of one review, from which the settled gold is exported."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from marscope.agreement.disputes import Dispute, compare, first_common, in_gold
from marscope.agreement.sides import Comparison
from marscope.agreement.units import Units
from marscope.core.clusters import Match
from marscope.core.document import Entity, Remark, Scope
from marscope.core.edits import WHOLE_DOCUMENT, Action, Edit
from marscope.core.gold import Completeness
from marscope.evaluation.key import Key
from marscope.store.log import Log

SETTLED_FILE = "adjudicated.marscope"
# What is carried over has the names of all the sides for its annotator.
SIDES_JOINED_BY = " + "


@dataclass(frozen=True, eq=False)
class Adjudication:
    """One document before the judge, in one scope."""

    comparison: Comparison
    scope: Scope
    match: Match = Match.HEAD

    @cached_property
    def units(self) -> Units:
        return Units(self.comparison, self.match)

    @cached_property
    def _compared(self) -> list[Dispute]:
        return compare(self.units, self.scope)

    @cached_property
    def disputes(self) -> list[Dispute]:
        return [dispute for dispute in self._compared if not dispute.is_agreed]

    @property
    def has_common_ground(self) -> bool:
        return any(len(unit.judgements) > 1 for unit in self.units.in_scope(self.scope))

    def open_disputes(self, key: Key) -> list[Dispute]:
        return [dispute for dispute in self.disputes if not dispute.is_settled(key)]

    def carry_over(self, log: Log, completeness: Completeness | None = None) -> None:
        """Save what the sides agree on, and what only one has said."""
        entry = self.comparison.entry
        key = Key(entry.document.annotation, entry.analysis, completeness)
        key.replay(log.edits(entry.document))
        before = len(key.gold.history)
        self.apply_agreed(key)
        if edits := key.gold.history[before:]:
            log.add(entry.document, *edits)

    def apply_agreed(self, key: Key) -> None:
        """Put in the key all that needs no judge. What it has decided already stays."""
        if self.scope is Scope.PRONOUNS and not key.gold.history:
            self._merge_noun_phrases(key)
        for agreed in self._compared:
            if agreed.is_agreed and not agreed.is_settled(key):
                _apply(key, self._agreed_edits(key, agreed))
        if self.scope is Scope.ALL:
            self._describe_entities(key)
        _apply(key, self._sign_off_if_done(key))

    def _sign_off_if_done(self, key: Key, settling: Sequence[Dispute] = ()) -> list[Edit]:
        """Once nothing is open, the document is as complete as all the sides have said."""
        is_done = all(dispute in settling for dispute in self.open_disputes(key))
        is_complete = self.comparison.is_complete_for(self.scope)
        if is_done and is_complete and not key.gold.is_signed_off(self.scope):
            return [Edit(Action.SIGN_OFF, WHOLE_DOCUMENT, scope=self.scope)]
        return []

    def edits_for_side(self, key: Key, dispute: Dispute, side: int) -> list[Edit]:
        return [*dispute.adopting(key, side), *self._sign_off_if_done(key, [dispute])]

    def edits_for_merge(self, key: Key, dispute: Dispute) -> list[Edit]:
        """Answer a dispute's open question with yes, which settles all that asked the same."""
        assert dispute.question, "the dispute has a question"
        trial = Key(key.gold.source, self.comparison.entry.analysis)
        trial.replay(key.gold.history)
        one, other = (in_gold(trial, mention) for mention in dispute.question)
        _apply(trial, [Edit(Action.MERGE, one, (other,))])
        for asking in dict.fromkeys([dispute, *self.open_disputes(trial)]):
            if _are_one(trial.gold.entity_of(in_gold(trial, m)) for m in asking.question or ()):
                side = next(n for n, said in enumerate(asking.statements) if said and said.places)
                _apply(trial, asking.adopting(trial, side))
        return [*trial.gold.history[len(key.gold.history) :], *self._sign_off_if_done(trial)]

    def _agreed_edits(self, key: Key, agreed: Dispute) -> list[Edit]:
        """There are none if the document's own gold says it already."""
        said = agreed.unit.judgements
        sides = agreed.placing or [side for side in said if not said[side].entity]
        if not sides:
            return []
        side = max(sides, key=lambda n: (bool(said[n].remark.category), bool(said[n].remark.note)))
        if self.scope is Scope.ALL:
            is_in_source = _is_in_source(key, agreed, side)
        else:
            is_in_source = 0 in said and not self.comparison.present[0].is_review
        return [] if is_in_source else agreed.adopting(key, side)

    def _merge_noun_phrases(self, key: Key) -> None:
        """Those out of scope are one entity if a side says so, and no other keeps them apart."""
        golds = self.comparison.present.values()
        for gold in golds:
            for entity in gold.entities.values():
                for pair in pairwise(filter(gold.key.is_nominal, entity.mentions)):
                    in_file = [gold.key.gold.source.entity_at.get(m.spans) for m in pair]
                    if gold.is_review and _are_one(in_file):
                        continue  # The file says that, and not the review.
                    first, second = map(gold.carried, pair)
                    heads = first.heads[0], second.heads[0]
                    if any(other.keeps_apart(*heads) for other in golds if other is not gold):
                        continue
                    first, second = in_gold(key, first), in_gold(key, second)
                    if not _are_one(map(key.gold.entity_of, (first, second))):
                        _apply(key, [Edit(Action.MERGE, first, (second,))])

    def _describe_entities(self, key: Key) -> None:
        described = {e.mention.spans for e in key.gold.history if e.action is Action.DESCRIBE}
        for entity, chain in self.units.chains.items():
            mention = first_common(chain).mention_in(key)
            own = key.gold.entity_of(mention)
            if own and mention.spans not in described:
                old = key.gold.description(own)
                name = old.name or entity.name
                type_ = old.type or entity.type
                if (name, type_) != old:
                    _apply(key, [Edit(Action.DESCRIBE, mention, name=name, type=type_)])


def _apply(key: Key, edits: Sequence[Edit]) -> None:
    if edits:
        key.replay([*key.gold.history, *edits])


def _are_one(entities: Iterable[Entity | None]) -> bool:
    distinct = set(entities)
    return len(distinct) == 1 and None not in distinct


def _is_in_source(key: Key, agreed: Dispute, side: int) -> bool:
    judgement, gold = agreed.unit.judgements[side], key.gold
    mention, remark = judgement.mention, judgement.remark
    known = gold.remarks.get(mention.heads[0], Remark())
    if (remark.note, remark.category) != (known.note, known.category):
        return False
    if judgement.entity is None:
        return key.is_complete and not gold.entity_of(agreed.mention_in(key))
    own = gold.entity_of(mention)
    if own is None or mention.spans not in gold.source.entity_at:
        return False
    homes = set(map(gold.entity_of, agreed.targets(key, side)))
    if agreed.shared_antecedent:
        return homes == {own}
    return gold.mentions(own)[0].spans == mention.spans and homes == set(gold.members(own))
