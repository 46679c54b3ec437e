"""The entities of one document as an annotator sees them: gold's, with the proposals attached."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from marscope.annotate.letters import lasting_letter, passing_letter
from marscope.annotate.precedents import Precedents
from marscope.core.arrays import NOTHING, Ints, ends_of
from marscope.core.document import Entity, Form, Mention, Spans
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.proposals import Proposals
from marscope.language.phrases import DEMONSTRATIVES

# An entity is called by the best of its first mentions.
MENTIONS_FOR_A_NAME = 20


class Referent(NamedTuple):
    """An `entity` of gold, or with None one that is only proposed. `first` is its first mention,
    and `size` includes the mentions that are proposed for it. A chain in gold has a `number`, and
    its `letter` follows from that. A proposed chain has only a letter, and a lone mention none."""

    entity: Entity | None
    first: Mention
    size: int
    number: int | None = None
    letter: str = ""

    @property
    def identity(self) -> Entity | Spans:
        return self.entity or self.first.spans


class Overview:
    """Call `follow` before reading it. An unknown mention counts with the entity that its
    proposal leads to, so one decision carries over to all that were resolved through it.
    `overruled` has the phrases that a precedent links to another phrase than the resolver does."""

    def __init__(self, entry: CorpusEntry) -> None:
        self.markables = entry.markables
        self.key = entry.key
        self.quote = entry.document.prose.quote
        self._gold = entry.key.gold
        self._state: object = None
        self._changes_seen = len(self._gold.changes)
        self._revisions_seen = len(self.markables.revised)
        # Each referent has a label: the phrase that its proposals lead to, or for gold's entities
        # a number beyond the phrases.
        self._count = len(self.markables.phrases)
        self._entity_labels: dict[Entity, int] = {}
        self._labelled: list[Entity] = []
        self._own_labels = np.array([self._own_label(p) for p in range(self._count)], int)
        self._labels = self._own_labels
        self.overruled: dict[int, int] = {}
        self._proposed_sizes = np.zeros(0, int)
        self._referents: dict[Entity | int, Referent] = {}
        self._names: dict[Entity, str] = {}
        self._chains = set(filter(self._gold.is_chain, self._gold.all_entities))
        # The proposed chains by their first mentions, numbered as they come into view.
        self._passing: dict[Spans, int] = {}

    def follow(self, proposals: Proposals | None, blind: bool, precedents: Precedents) -> None:
        """Catch up with the markables. A `blind` review shows no proposed links."""
        state = len(self._gold.changes), len(self.markables), proposals, blind
        if state == self._state:
            return
        self._state = state
        for phrase in self.markables.revised[self._revisions_seen :]:
            self._own_labels[phrase] = self._own_label(phrase)
        self._revisions_seen = len(self.markables.revised)
        for change in self._gold.changes[self._changes_seen :]:
            for entity in change.entities:
                self._names.pop(entity, None)
                if self._gold.is_chain(entity):
                    self._chains.add(entity)
                else:
                    self._chains.discard(entity)
        self._changes_seen = len(self._gold.changes)

        self._labels, self.overruled = self._own_labels, {}
        if proposals and not blind:
            links = np.where(self.markables.is_unknown, proposals.links, NOTHING)
            self._labels = self._own_labels[ends_of(links)]
            self._overrule(links, precedents.linked_names())
        self._proposed_sizes = np.bincount(self._labels[self.markables.is_markable])
        self._referents.clear()

    def _overrule(self, links: Ints, linked_names: Mapping[int, int]) -> None:
        """Only where the resolver would put the name into another entity."""
        for name, linked in linked_names.items():
            if self.markables.is_unknown[name] and self._labels[name] != self._labels[linked]:
                links[name] = self.overruled[name] = linked
        if self.overruled:
            self._labels = self._own_labels[ends_of(links)]

    # Entities

    @property
    def chain_count(self) -> int:
        return len(self._chains)

    def chains(self) -> list[Entity]:
        """Gold's entities that have several mentions or a name, the largest first."""

        def rank(entity: Entity) -> tuple[int, Spans]:
            mentions = self._gold.mentions(entity)
            return -len(mentions), mentions[0].spans

        return sorted(self._chains, key=rank)

    def referent(self, mention: Mention) -> Referent:
        if entity := self._gold.entity_of(mention):
            return self.of_entity(entity)
        phrase = self.markables.phrase_of(mention)
        return Referent(None, mention, 1) if phrase is None else self.of_phrase(phrase)

    def of_phrase(self, phrase: int) -> Referent:
        label = int(self._labels[phrase])
        if label >= self._count:
            return self.of_entity(self._labelled[label - self._count])
        if label not in self._referents:
            first = self.markables.phrases[label]
            size = max(self._proposed_size(label), 1)
            self._referents[label] = self._lettered(None, first, size)
        return self._referents[label]

    def of_entity(self, entity: Entity) -> Referent:
        if entity not in self._referents:
            mentions = self._gold.mentions(entity)
            first = self.key.placed(mentions[0])
            size = len(mentions) + self._proposed_size(self._label_of(entity))
            self._referents[entity] = self._lettered(entity, first, size)
        return self._referents[entity]

    def with_letter(self, letter: str) -> Referent | None:
        """Among gold's chains."""
        for entity, number in self._gold.numbers.items():
            if lasting_letter(number) == letter and self._gold.mentions(entity):
                return self.of_entity(entity)
        return None

    def name(self, referent: Referent) -> str:
        entity = referent.entity
        if entity is None:
            return self._name_among(self._proposed_for(referent) or [referent.first])
        if entity not in self._names:
            given = self._gold.description(entity).name
            self._names[entity] = given or self._name_among(self._gold.mentions(entity))
        return self._names[entity]

    def mentions(self, referent: Referent) -> list[Mention]:
        """Gold's and the proposed, in the order of the text."""
        own = self._gold.mentions(referent.entity) if referent.entity else ()
        found = [*own, *self._proposed_for(referent)]
        return sorted(found, key=lambda mention: mention.spans) or [referent.first]

    def nearest(self, referent: Referent, mention: Mention) -> Mention | None:
        """Its last mention before another, or else its first one after."""
        found = _around(self._gold.mentions(referent.entity), mention) if referent.entity else []
        found += _around(self._proposed_for(referent), mention)
        first = referent.first
        if not found and first.spans != mention.spans and not self._gold.is_removed(first):
            return first
        return _nearest_of(found, mention)

    def way_to_join(self, referent: Referent, mention: Mention) -> Mention | None:
        """What an edit names, to link a mention to the entity. A noun phrase of gold is best,
        since it is the least likely to move."""
        if referent.entity is None:
            return self.nearest(referent, mention)
        found = self.key.nearest(referent.entity, mention.spans[0])
        if found is None:
            neighbours = _around(self._gold.mentions(referent.entity), mention)
            found = _nearest_of(neighbours, mention)
        return self.markables.current(self.key.placed(found)) if found else None

    def recent(self, mention: Mention) -> Iterator[tuple[Referent, Mention]]:
        """The entities mentioned before a mention, each with its last mention, the latest first."""
        seen = set()
        for earlier in self.markables.walk(mention.spans, -1):
            referent = self.referent(earlier)
            if referent.identity not in seen:
                seen.add(referent.identity)
                yield referent, earlier

    def way_through(self, phrase: int, mention: Mention) -> Mention | None:
        """What to link a mention to, so that it joins the entity of a phrase."""
        referent, candidate = self.of_phrase(phrase), self.markables.phrases[phrase]
        if referent.entity or self._gold.is_removed(candidate):
            return self.way_to_join(referent, mention)
        return candidate

    # Labels, letters and names

    def _own_label(self, phrase: int) -> int:
        mention = self.markables.in_gold[phrase]
        entity = self._gold.entity_of(mention) if mention else None
        return self._label_of(entity) if entity else phrase

    def _label_of(self, entity: Entity) -> int:
        if entity not in self._entity_labels:
            self._entity_labels[entity] = self._count + len(self._labelled)
            self._labelled.append(entity)
        return self._entity_labels[entity]

    def _proposed_size(self, label: int) -> int:
        return int(self._proposed_sizes[label]) if label < len(self._proposed_sizes) else 0

    def _proposed_for(self, referent: Referent) -> list[Mention]:
        entity = referent.entity
        label = self._label_of(entity) if entity else self.markables.phrase_of(referent.first)
        if label is None or not self._proposed_size(label):
            return []
        phrases = np.flatnonzero((self._labels == label) & self.markables.is_markable)
        return [self.markables.phrases[phrase] for phrase in phrases.tolist()]

    def _lettered(self, entity: Entity | None, first: Mention, size: int) -> Referent:
        if entity and (number := self._gold.numbers.get(entity)):
            return Referent(entity, first, size, number, lasting_letter(number))
        if size == 1:
            return Referent(entity, first, size)
        passing = self._passing.setdefault(first.spans, len(self._passing) + 1)
        return Referent(entity, first, size, letter=passing_letter(passing))

    def _name_among(self, mentions: Sequence[Mention]) -> str:
        placed = [self.key.placed(mention) for mention in mentions[:MENTIONS_FOR_A_NAME]]
        return name_among(placed, self.quote)


def name_among(mentions: Sequence[Mention], quote: Callable[..., str]) -> str:
    """The first proper name, or else the first noun phrase or clause."""

    def rank(mention: Mention) -> tuple[bool, bool]:
        head = quote(*mention.heads)
        is_pronoun = mention.form is Form.PRONOUN or head.lower() in DEMONSTRATIVES
        is_name = mention.form is Form.NOUN_PHRASE and head[:1].isupper()
        return is_pronoun, not is_name

    return quote(*min(mentions[:MENTIONS_FOR_A_NAME], key=rank).spans)


def _around(mentions: Sequence[Mention], mention: Mention) -> list[Mention]:
    """Of mentions in the order of the text, those next to another."""
    at = bisect_left(mentions, mention.spans, key=lambda other: other.spans)
    return [other for other in mentions[max(at - 1, 0) : at + 2] if other.spans != mention.spans]


def _nearest_of(others: Sequence[Mention], mention: Mention) -> Mention | None:
    if earlier := [other for other in others if other.spans < mention.spans]:
        return max(earlier, key=lambda other: other.spans)
    return min(others, key=lambda other: other.spans, default=None)
