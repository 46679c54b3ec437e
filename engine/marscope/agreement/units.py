"""The mentions that any annotator has spoken of, matched across the annotators."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from marscope.agreement.sides import AnnotatorGold, Comparison
from marscope.core.arrays import NOTHING
from marscope.core.clusters import Match
from marscope.core.document import NONREFERENTIAL, Entity, Form, Mention, Remark, Scope, Spans
from marscope.evaluation.chains.heads import HeadedSpan
from marscope.evaluation.key import Key, State


class Judgement(NamedTuple):
    """What one side says of a unit. With no `entity`, it is no mention. A mention that was only
    picked as an antecedent `is_open`: the side has not said whether it continues a chain.

    With pronouns in scope, it has the pronoun's `state` and what the side has it `linked` to, and
    an `entity` only if there is such a link."""

    mention: Mention
    entity: Entity | None = None
    is_open: bool = False
    remark: Remark = Remark()
    state: State | None = None
    linked: tuple[Mention, ...] = ()


@dataclass(eq=False)
class Unit:
    """The same words for all sides, or words with the same head. `judgements` go by the side's
    number, and `in_source` is the mention in the gold of the document's own file."""

    place: HeadedSpan
    judgements: dict[int, Judgement] = field(default_factory=dict)
    in_source: Mention | None = None

    @property
    def mentions(self) -> list[Mention]:
        """Its forms, those of the sides that take it for a mention first."""
        by_sides = sorted(self.judgements.values(), key=lambda judgement: judgement.entity is None)
        return [*(judgement.mention for judgement in by_sides), *filter(None, [self.in_source])]

    @property
    def is_common(self) -> bool:
        """Whether all who have spoken of it take it for a mention."""
        return bool(self.judgements) and all(
            judgement.entity for judgement in self.judgements.values()
        )

    @property
    def is_pronoun(self) -> bool:
        return self.mentions[0].form is Form.PRONOUN

    def entity(self, side: int) -> Entity | None:
        return self.judgements[side].entity if side in self.judgements else None

    def mention_in(self, key: Key) -> Mention:
        """With the words that the settled gold has for it, if any."""
        return next(filter(key.gold.entity_of, self.mentions), self.mentions[0])


class Units:
    """`all` are in the order of the text. `chains` has the units of each entity of each side.

    With `spoken_only`, a side that has left the file's gold alone yields to one that has not."""

    def __init__(
        self, comparison: Comparison, match: Match = Match.HEAD, spoken_only: bool = False
    ) -> None:
        self.comparison = comparison
        entry = comparison.entry
        self.placer = entry.placer
        self._match = match
        self._at: dict[Spans, Unit] = {}
        self._headed_by: dict[int, list[Unit]] = defaultdict(list)
        self._found: list[Unit] = []

        golds = comparison.present
        for side, gold in golds.items():
            self._add_side(side, list(_mentions_of(gold)))
        self._add_source()
        for side, gold in golds.items():
            self._add_denials(side, gold)
        for side, gold in golds.items():
            if gold.key.is_complete:
                for unit in self._found:
                    unit.judgements.setdefault(side, Judgement(unit.mentions[0]))
        if spoken_only and entry.document.annotation.entities:
            for unit in self._found:
                self._yield_to_those_who_spoke(unit)

        spoken_of = (unit for unit in self._found if unit.judgements)
        self.all = sorted(spoken_of, key=lambda unit: unit.place.spans)
        self.chains: dict[Entity, list[Unit]] = defaultdict(list)
        for unit in self.all:
            for judgement in unit.judgements.values():
                if judgement.entity:
                    self.chains[judgement.entity].append(unit)

    def in_scope(self, scope: Scope) -> list[Unit]:
        return self.all if scope is Scope.ALL else self.pronouns

    @cached_property
    def pronouns(self) -> list[Unit]:
        """The third-person pronouns that any side has decided, each with the words that the
        document's own file gives it. Of a review, only those with an edit count until it is signed
        off: the rest are the source's, and would agree by themselves. These units are in no chain,
        so one pronoun is never another's antecedent."""
        entry = self.comparison.entry
        source = Key(entry.document.annotation, entry.analysis)
        units = [Unit(self.placer.place(mention)) for mention in source.pronouns]
        for side, gold in self.comparison.present.items():
            key = gold.key
            counts_all = not gold.is_review or gold.is_complete_for(Scope.PRONOUNS)
            for own, truth in enumerate(key.truths):
                number = source.pronoun_number(gold.align(key.pronouns[own].heads[0]))
                is_decided = truth.state is not State.UNKNOWN and (truth.edit or counts_all)
                if number is not None and is_decided:
                    linked = tuple(map(gold.carried, key.linked_to(own)))
                    units[number].judgements[side] = Judgement(
                        source.pronouns[number],
                        gold.entities[truth.entity.id] if truth.entity and linked else None,
                        remark=Remark(None, truth.category, truth.note, truth.unsure),
                        state=truth.state,
                        linked=linked,
                    )
        return [unit for unit in units if unit.judgements]

    def at(self, mention: Mention) -> Unit | None:
        return self._at.get(self.placer.place(mention).spans)

    def earlier(self, unit: Unit, entity: Entity) -> Iterator[Unit]:
        """The units before this one in a side's chain, the nearest first."""
        chain = self.chains.get(entity, [])
        end = bisect_left(chain, unit.place.spans, key=lambda other: other.place.spans)
        return (chain[number] for number in reversed(range(end)))

    def members(self, side: int, group: Entity) -> list[list[Unit]]:
        """The chains that a split antecedent brings together."""
        entities = self.comparison.present[side].entities
        chains = (self.chains.get(entities[part]) for part in group.parts if part in entities)
        return list(filter(None, chains))

    def _add_side(self, side: int, found: list[Judgement]) -> None:
        taken: set[Unit] = set()
        for judgement in sorted(
            found, key=lambda judgement: not self._is_listed(judgement.mention)
        ):
            if unit := self._unit_for(judgement.mention, taken):
                unit.judgements[side] = judgement

    def _add_source(self) -> None:
        entry = self.comparison.entry
        entities = (e for e in entry.document.annotation.entities if e.type != NONREFERENTIAL)
        mentions = [entry.key.placed(mention) for e in entities for mention in e.mentions]
        taken: set[Unit] = set()
        for mention in sorted(mentions, key=lambda mention: not self._is_listed(mention)):
            if unit := self._unit_for(mention, taken):
                unit.in_source = mention

    def _add_denials(self, side: int, gold: AnnotatorGold) -> None:
        """The old words of a mention that was resized are denied too, which says nothing new."""
        for judgement in _non_mentions_of(gold):
            place = self.placer.place(judgement.mention)
            same_head = self._headed_by.get(place.head, ())
            if place.spans in self._at or not any(side in unit.judgements for unit in same_head):
                unit = self._unit_for(judgement.mention, set())
                if unit:
                    unit.judgements.setdefault(side, judgement)

    def _yield_to_those_who_spoke(self, unit: Unit) -> None:
        """The others keep the mention in their chains, but do not say where it belongs."""
        golds, said = self.comparison.present, unit.judgements
        silent = [side for side in said if not golds[side].has_spoken_of(said[side].mention)]
        spoken = [judgement for side, judgement in said.items() if side not in silent]
        model = next((judgement for judgement in spoken if judgement.entity), None)
        for side in silent if spoken else ():
            if model and said[side].entity:
                said[side] = Judgement(model.mention, said[side].entity, is_open=True)
            else:
                del said[side]

    def _is_listed(self, mention: Mention) -> bool:
        return self.placer.place(mention).spans in self._at

    def _unit_for(self, mention: Mention, taken: set[Unit]) -> Unit | None:
        """None for a mention without words, or one that its side has twice."""
        place = self.placer.place(mention)
        if not place.words or not mention.heads:
            return None
        unit = self._at.get(place.spans)
        if unit in taken:
            if unit and unit.place.spans == place.spans:
                return None
            unit = None
        if unit is None and self._match is Match.HEAD and place.head != NOTHING:
            free = [other for other in self._headed_by[place.head] if other not in taken]
            unit = max(free, key=lambda other: _overlap(other.place, place), default=None)
        if unit is None:
            unit = Unit(place)
            self._found.append(unit)
            if place.head != NOTHING:
                self._headed_by[place.head].append(unit)
        self._at[place.spans] = unit
        taken.add(unit)
        return unit


def _overlap(first: HeadedSpan, second: HeadedSpan) -> float:
    return len({*first.words} & {*second.words}) / len({*first.words, *second.words})


def _mentions_of(side: AnnotatorGold) -> Iterator[Judgement]:
    gold = side.key.gold
    open_picks = {pick.spans for e in gold.all_entities if (pick := gold.undecided_pick(e))}
    for entity in side.entities.values():
        if entity.type != NONREFERENTIAL:
            for mention in entity.mentions:
                is_open = mention.spans in open_picks and not side.key.is_complete
                yield Judgement(side.carried(mention), entity, is_open, _remark(side.key, mention))


def _non_mentions_of(side: AnnotatorGold) -> Iterator[Judgement]:
    key, gold = side.key, side.key.gold
    denied = [edit.mention for edit in gold.decisions.values()]
    denied += [Mention((word,)) for word, remark in gold.remarks.items() if remark.is_no_mention]
    for pronoun, truth in zip(key.pronouns, key.truths, strict=True):
        if truth.state is not State.UNKNOWN:
            denied.append(pronoun)
    for mention in denied:
        entity = gold.entity_of(mention)
        if entity is None or entity.type == NONREFERENTIAL:
            yield Judgement(side.carried(mention), remark=_remark(key, mention))


def _remark(key: Key, mention: Mention) -> Remark:
    heads = key.placed(mention).heads
    return key.gold.remarks.get(heads[0], Remark()) if heads else Remark()
