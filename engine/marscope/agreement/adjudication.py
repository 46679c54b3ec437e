"""Turn what the sides say into the edits of one review, from which the settled gold is exported."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from marscope.agreement import pronouns
from marscope.agreement.disputes import Dispute
from marscope.agreement.mentions import ComparedMention, ComparedMentions, current
from marscope.agreement.pronouns import ComparedPronoun, in_gold
from marscope.agreement.sides import Comparison
from marscope.agreement.units import Units
from marscope.core.clusters import Match
from marscope.core.document import Remark, Scope
from marscope.core.edits import WHOLE_DOCUMENT, Action, Edit
from marscope.core.gold import Reading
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
    def items(self) -> list[ComparedPronoun]:
        return pronouns.items(self.comparison)

    @cached_property
    def mentions(self) -> ComparedMentions:
        return ComparedMentions(Units(self.comparison, self.match))

    @cached_property
    def disputes(self) -> Sequence[Dispute]:
        if self.scope is Scope.ALL:
            return [compared for compared in self.mentions.all if compared.is_disputed]
        return [item for item in self.items if item.is_disputed]

    @property
    def has_common_ground(self) -> bool:
        if self.scope is Scope.ALL:
            return any(len(unit.marked) > 1 for unit in self.mentions.units.all)
        return any(len(item.given) > 1 for item in self.items)

    def open_disputes(self, key: Key) -> list[Dispute]:
        return [dispute for dispute in self.disputes if not dispute.is_settled(key)]

    def carry_over(self, log: Log, reading: Reading | None = None) -> None:
        """Save what needs no judge: what the sides agree on, and what only one has said."""
        entry = self.comparison.entry
        key = Key(entry.document.annotation, entry.analysis, reading)
        key.replay(log.edits(entry.document))
        before = len(key.gold.history)
        steps = self._agreed_chains(key) if self.scope is Scope.ALL else self._agreed_pronouns(key)
        for edits in steps:
            _apply(key, edits)
        _apply(key, self._sign_off_if_done(key))
        if edits := key.gold.history[before:]:
            log.add(entry.document, *edits)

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
            homes = {trial.gold.entity_of(in_gold(trial, m)) for m in asking.question or ()}
            if len(homes) == 1 and None not in homes:
                side = next(n for n, said in enumerate(asking.statements) if said and said.places)
                _apply(trial, asking.adopting(trial, side))
        return [*trial.gold.history[len(key.gold.history) :], *self._sign_off_if_done(trial)]

    # Each of these yields edits that are applied to the key before it goes on.

    def _agreed_pronouns(self, key: Key) -> Iterator[list[Edit]]:
        if not key.gold.history:
            for pair in pronouns.merges(self.comparison):
                one, other = (in_gold(key, mention) for mention in pair)
                home = key.gold.entity_of(one)
                if home is None or home is not key.gold.entity_of(other):
                    yield [Edit(Action.MERGE, one, (other,))]
        first = self.comparison.present[0]
        for item in self.items:
            is_in_source = item.opinions[0] and not first.is_review
            if not item.is_disputed and not is_in_source and not item.is_settled(key):
                yield item.adopting(key, _fullest(item))

    def _agreed_chains(self, key: Key) -> Iterator[list[Edit]]:
        for compared in self.mentions.all:
            if not compared.is_disputed and not compared.is_settled(key):
                yield _agreed_edits(compared, key)
        described = {e.mention.spans for e in key.gold.history if e.action is Action.DESCRIBE}
        for entity, chain in self.mentions.units.chains.items():
            mention = current(next((unit for unit in chain if unit.is_common), chain[0]), key)
            own = key.gold.entity_of(mention)
            if own and mention.spans not in described:
                old = key.gold.description(own)
                name = old.name or entity.name
                type_ = old.type or entity.type
                if (name, type_) != old:
                    yield [Edit(Action.DESCRIBE, mention, name=name, type=type_)]


def _apply(key: Key, edits: Sequence[Edit]) -> None:
    if edits:
        key.replay([*key.gold.history, *edits])


def _fullest(item: ComparedPronoun) -> int:
    """Of sides that agree, the one with a link, or else with a class, or else with a note."""
    said = {side: opinion for side, opinion in enumerate(item.opinions) if opinion}
    return max(
        said, key=lambda n: (bool(said[n].linked), bool(said[n].category), bool(said[n].note))
    )


def _agreed_edits(compared: ComparedMention, key: Key) -> list[Edit]:
    """There are none if the document's own gold says it already."""
    said = compared.unit.marked
    sides = compared.placing or [side for side, marked in said.items() if not marked.entity]
    if not sides:
        return []
    side = max(sides, key=lambda n: (bool(said[n].remark.category), bool(said[n].remark.note)))
    if _is_in_source(compared, key, side):
        return []
    return compared.adopting(key, side)


def _is_in_source(compared: ComparedMention, key: Key, side: int) -> bool:
    marked, gold = compared.unit.marked[side], key.gold
    known = gold.remarks.get(marked.mention.heads[0], Remark())
    if (marked.remark.note, marked.remark.category) != (known.note, known.category):
        return False
    if marked.entity is None:
        return key.is_complete and not gold.entity_of(current(compared.unit, key))
    own = gold.entity_of(marked.mention)
    if own is None or marked.mention.spans not in gold.source.entity_at:
        return False
    homes = {gold.entity_of(current(unit, key)) for unit in compared.targets(side, key)}
    if compared.shared_antecedent:
        return homes == {own}
    return gold.mentions(own)[0].spans == marked.mention.spans and homes == set(gold.members(own))
