"""The mentions that any annotator has spoken of, matched across the annotators."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from marscope.agreement.sides import Comparison, Version
from marscope.core.arrays import NOTHING
from marscope.core.clusters import Match
from marscope.core.document import NONREFERENTIAL, Entity, Mention, Remark, Spans
from marscope.evaluation.chains.heads import Place, Placer
from marscope.evaluation.key import State


class Marked(NamedTuple):
    """One side's word on a unit. With no `entity`, it is no mention. A mention that was only
    picked as an antecedent `is_open`: the side has not said whether it continues a chain."""

    mention: Mention
    entity: Entity | None = None
    is_open: bool = False
    remark: Remark = Remark()


@dataclass(eq=False)
class Unit:
    """The same words for all sides, or words with the same head. `marked` has each side's word, by
    the side's number, and `in_source` is the mention in the gold of the document's own file."""

    place: Place
    marked: dict[int, Marked] = field(default_factory=dict)
    in_source: Mention | None = None

    @property
    def mentions(self) -> list[Mention]:
        """Its forms, those of the sides that take it for a mention first."""
        by_sides = sorted(self.marked.values(), key=lambda marked: marked.entity is None)
        return [*(marked.mention for marked in by_sides), *filter(None, [self.in_source])]

    @property
    def is_common(self) -> bool:
        """Whether all who have spoken of it take it for a mention."""
        return bool(self.marked) and all(marked.entity for marked in self.marked.values())

    def entity(self, side: int) -> Entity | None:
        return self.marked[side].entity if side in self.marked else None


class Units:
    """`all` are in the order of the text. `chains` has the units of each entity of each side."""

    def __init__(self, comparison: Comparison, match: Match = Match.HEAD) -> None:
        self.comparison = comparison
        entry = comparison.entry
        self.placer = Placer(entry.document, entry.analysis.outline)
        self._match = match
        self._at: dict[Spans, Unit] = {}
        self._headed_by: dict[int, list[Unit]] = defaultdict(list)
        self._found: list[Unit] = []

        versions = {side: v for side, v in enumerate(comparison.versions) if v}
        for side, version in versions.items():
            self._add_side(side, list(_mentions_of(version)))
        self._add_source()
        for side, version in versions.items():
            self._add_denials(side, version)
        for side, version in versions.items():
            if version.key.is_complete:
                for unit in self._found:
                    unit.marked.setdefault(side, Marked(unit.mentions[0]))

        spoken_of = (unit for unit in self._found if unit.marked)
        self.all = sorted(spoken_of, key=lambda unit: unit.place.spans)
        self.chains: dict[Entity, list[Unit]] = defaultdict(list)
        for unit in self.all:
            for marked in unit.marked.values():
                if marked.entity:
                    self.chains[marked.entity].append(unit)

    def _add_side(self, side: int, found: list[Marked]) -> None:
        taken: set[Unit] = set()
        for marked in sorted(found, key=lambda marked: not self._is_listed(marked.mention)):
            if unit := self._unit_for(marked.mention, taken):
                unit.marked[side] = marked

    def _add_source(self) -> None:
        entry = self.comparison.entry
        entities = (e for e in entry.document.annotation.entities if e.type != NONREFERENTIAL)
        mentions = [entry.key.placed(mention) for e in entities for mention in e.mentions]
        taken: set[Unit] = set()
        for mention in sorted(mentions, key=lambda mention: not self._is_listed(mention)):
            if unit := self._unit_for(mention, taken):
                unit.in_source = mention

    def _add_denials(self, side: int, version: Version) -> None:
        """The old words of a mention that was resized are denied too, which says nothing new."""
        for marked in _non_mentions_of(version):
            place = self.placer.place(marked.mention)
            same_head = self._headed_by.get(place.head, ())
            if place.spans in self._at or not any(side in unit.marked for unit in same_head):
                unit = self._unit_for(marked.mention, set())
                if unit:
                    unit.marked.setdefault(side, marked)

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


def _overlap(first: Place, second: Place) -> float:
    return len({*first.words} & {*second.words}) / len({*first.words, *second.words})


def _mentions_of(version: Version) -> Iterator[Marked]:
    gold = version.key.gold
    open_picks = {pick.spans for e in gold.all_entities if (pick := gold.undecided_pick(e))}
    is_complete = version.key.is_complete
    for entity in gold.entities():
        if entity.type != NONREFERENTIAL:
            for mention in entity.mentions:
                is_open = mention.spans in open_picks and not is_complete
                yield Marked(version.carried(mention), entity, is_open, _remark(version, mention))


def _non_mentions_of(version: Version) -> Iterator[Marked]:
    key, gold = version.key, version.key.gold
    denied = [edit.mention for edit in gold.decisions.values()]
    denied += [Mention((word,)) for word, remark in gold.remarks.items() if remark.is_no_mention]
    for pronoun, truth in zip(key.pronouns, key.truths, strict=True):
        if truth.state is not State.UNKNOWN:
            denied.append(pronoun)
    for mention in denied:
        entity = gold.entity_of(mention)
        if entity is None or entity.type == NONREFERENTIAL:
            yield Marked(version.carried(mention), remark=_remark(version, mention))


def _remark(version: Version, mention: Mention) -> Remark:
    heads = version.key.placed(mention).heads
    return version.key.gold.remarks.get(heads[0], Remark()) if heads else Remark()
