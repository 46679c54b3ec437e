"""The edits that say what needs no judge: what the sides agree on, and what only one has said."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from marscope.agreement.disputes import Dispute, in_gold
from marscope.agreement.sides import Comparison
from marscope.agreement.units import Unit, Units
from marscope.core.document import Entity, Mention, Remark, Scope, Span
from marscope.core.edits import Action, Edit
from marscope.evaluation.key import Key


def apply_agreed(
    key: Key, units: Units, compared: Sequence[Dispute], scope: Scope, unknown: Collection[Unit]
) -> None:
    """The `unknown` units are left for a judge, and the mentions that follow one go with it."""
    if scope is Scope.PRONOUNS:
        _merge_noun_phrases(key, units.comparison)
    for dispute in compared:
        if dispute.unit in unknown:
            key.apply(Edit(Action.DISPUTE, dispute.mention_in(key)))
    for dispute in compared:
        if dispute.unit not in unknown:
            _apply_one(key, dispute, scope, unknown)
    _keep_described_picks(key, compared, unknown)
    key.apply(*_remarks(key, units.comparison))


def are_one(entities: Iterable[Entity | None]) -> bool:
    distinct = set(entities)
    return len(distinct) == 1 and None not in distinct


def _apply_one(key: Key, agreed: Dispute, scope: Scope, unknown: Collection[Unit]) -> None:
    """It takes no edit if the document's own gold says it already."""
    said, golds = agreed.unit.judgements, agreed.units.comparison.present
    sides = agreed.placing or [side for side in said if not said[side].entity]
    if not sides:
        return
    side = max(sides, key=lambda n: bool(said[n].remark.category))
    if scope is Scope.ALL:
        is_in_source = _is_in_source(key, agreed, side, unknown)
    else:
        is_in_source = any(golds[n].is_source for n in said)
    if is_in_source:
        return
    (edit,) = agreed.adopting(key, side, unknown)
    old = agreed.mention_in(key)
    if key.gold.entity_of(old) and old.spans != edit.mention.spans:
        key.apply(Edit(Action.RESIZE, old, (edit.mention,)))
    own = [golds[n].key.gold.decisions.get(said[n].mention.spans) for n in sides]
    key.apply(replace(edit, suggested=all(each and each.suggested for each in own)))


def _keep_described_picks(key: Key, compared: Sequence[Dispute], unknown: Collection[Unit]) -> None:
    """A mention that nobody has decided is in gold if someone has typed, resized or related it."""
    undecided = [
        d for d in compared if d.unit.is_common and not d.placing and d.unit not in unknown
    ]
    if not undecided:
        return
    named = {
        gold.carried(mention).spans
        for gold in undecided[0].units.comparison.present.values()
        for edit in gold.key.gold.history
        if edit.action in (Action.DESCRIBE, Action.RESIZE, Action.RELATE)
        for mention in (edit.mention, *edit.antecedents)
    }
    for dispute in undecided:
        mention = dispute.mention_in(key)
        if mention.spans in named:
            entity = key.gold.entity_of(mention)
            name, type_ = key.gold.description(entity) if entity else ("", "")
            key.apply(Edit(Action.DESCRIBE, mention, name=name, type=type_))


def _is_in_source(key: Key, agreed: Dispute, side: int, unknown: Collection[Unit]) -> bool:
    judgement, gold = agreed.unit.judgements[side], key.gold
    mention = judgement.mention
    if judgement.remark.category != gold.remarks.get(mention.heads[0], Remark()).category:
        return False
    if judgement.entity is None:
        mention = agreed.mention_in(key)
        return bool(gold.source.entities) and key.is_known(mention) and not gold.entity_of(mention)
    own = gold.entity_of(mention)
    if own is None or mention.spans not in gold.source.entity_at:
        return False
    homes = set(map(gold.entity_of, agreed.targets(key, side, unknown)))
    if agreed.shared_antecedent:
        return homes == {own}
    return gold.mentions(own)[0].spans == mention.spans and homes == set(gold.members(own))


def _merge_noun_phrases(key: Key, comparison: Comparison) -> None:
    """Those out of scope are one entity if a side says so, and no other keeps them apart."""
    golds = comparison.present.values()
    for gold in golds:
        for entity in gold.entities.values():
            for pair in pairwise(filter(gold.key.is_nominal, entity.mentions)):
                in_file = [gold.key.gold.source.entity_at.get(m.spans) for m in pair]
                if gold.is_review and are_one(in_file):
                    continue  # The file says that, and not the review.
                first, second = map(gold.carried, pair)
                heads = first.heads[0], second.heads[0]
                if any(other.keeps_apart(*heads) for other in golds if other is not gold):
                    continue
                first, second = in_gold(key, first), in_gold(key, second)
                if not are_one(map(key.gold.entity_of, (first, second))):
                    key.apply(Edit(Action.MERGE, first, (second,)))


def _remarks(key: Key, comparison: Comparison) -> Iterable[Edit]:
    """Every side's notes and flags stay."""
    remarks: dict[Span, list[Remark]] = defaultdict(list)
    for gold in comparison.present.values():
        for word, remark in gold.key.gold.remarks.items():
            known = key.gold.source.remarks.get(gold.align(word), Remark())
            if (remark.note, remark.unsure) != (known.note, known.unsure):
                remarks[gold.align(word)].append(remark)
    for word, said in remarks.items():
        note = " · ".join(dict.fromkeys(remark.note for remark in said if remark.note))
        unsure = any(remark.unsure for remark in said)
        mention = key.placed(Mention((word,), (word,)))
        yield Edit(Action.REMARK, replace(mention, heads=(word,)), note=note, unsure=unsure)
