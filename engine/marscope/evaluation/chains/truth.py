"""What gold says of a document's whole chains, with the edits applied."""

from collections.abc import Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from marscope.core.arrays import Bools, Floats
from marscope.core.clusters import Clusters, Convention
from marscope.core.document import Document, Entity, Mention, Scope, StatedGold
from marscope.core.pronouns import PRONOUNS
from marscope.evaluation.chains.heads import HeadedSpan, Placer
from marscope.evaluation.chains.matching import (
    GoldChains,
    Matcher,
    Response,
    renumbered,
    without_singletons,
)
from marscope.evaluation.chains.metrics import count
from marscope.evaluation.key import Key, State


class ChainTruth:
    """Gold's chains as they stood. They never change, so threads may score against them.

    Partial gold has `non_mentions`. There, a resolver's mention counts in no figure unless it
    stands for one of those or for a mention of the entities."""

    def __init__(
        self,
        entities: Sequence[Entity],
        placer: Placer,
        convention: Convention,
        non_mentions: Sequence[Mention] | None = None,
    ) -> None:
        self.entities = entities
        self.is_complete = non_mentions is None
        self._non_mentions = non_mentions or ()
        self.placer = placer
        self.convention = convention
        self._counts: WeakKeyDictionary[Clusters, Floats] = WeakKeyDictionary()
        # For the last list of mentions, which a switch does not change.
        self._last: tuple[Sequence[Mention], Matcher] | None = None

    def counts(self, clusters: Clusters) -> Floats:
        if clusters not in self._counts:
            self._counts[clusters] = count(self.chains.entity, self.response(clusters))
        return self._counts[clusters]

    def response(self, clusters: Clusters) -> Response:
        return self.matcher(clusters.mentions).match(clusters.entity, self.convention)

    def matcher(self, mentions: Sequence[Mention]) -> Matcher:
        last = self._last
        if last is None or last[0] is not mentions:
            places = [self.placer.place(mention) for mention in mentions]
            last = mentions, Matcher(self.chains.places, places, self._is_known(places))
            self._last = last
        return last[1]

    def _is_known(self, places: Sequence[HeadedSpan]) -> Bools:
        everything = np.ones(len(places), bool)
        if self.is_complete:
            return everything
        mentions = [mention for entity in self.entities for mention in entity.mentions]
        known = map(self.placer.place, [*mentions, *self._non_mentions])
        return Matcher(list(dict.fromkeys(known)), places, everything).has_partner()

    @cached_property
    def chains(self) -> GoldChains:
        """A span that gold has in two chains stays in the first."""
        clusters = Clusters.of(self.entities)
        places = [self.placer.place(mention) for mention in clusters.mentions]
        first: dict[object, int] = {}
        for number, place in enumerate(places):
            first.setdefault(place.identity, number)
        kept = np.array(list(first.values()), int)
        if not self.convention.singletons:
            kept = without_singletons(kept, clusters.entity)
        return GoldChains([places[number] for number in kept], renumbered(clusters.entity[kept]))


def chain_truth(
    document: Document, key: Key, placer: Placer, convention: Convention
) -> ChainTruth | None:
    """None if gold has no whole chains."""
    annotation, gold = document.annotation, key.gold
    if annotation.question:
        return None
    entities = [*gold.entities(), *annotation.zeros]
    has_unknown = any(remark.gold is StatedGold.UNKNOWN for remark in gold.remarks.values())
    if entities and key.is_complete and (gold.is_signed_off(Scope.ALL) or not has_unknown):
        return ChainTruth(entities, placer, convention)
    if not any(links_more_than_pronouns(entity, document) for entity in entities):
        return None
    known = [Mention(spans) for spans in gold.decisions]
    known += [Mention((word,)) for word, remark in gold.remarks.items() if remark.is_no_mention]
    for pronoun, truth in zip(key.pronouns, key.truths, strict=True):
        if truth.state is not State.UNKNOWN:
            known.append(pronoun)
    non_mentions = [mention for mention in known if not gold.entity_of(mention)]
    return ChainTruth(entities, placer, convention, non_mentions)


def links_more_than_pronouns(entity: Entity, document: Document) -> bool:
    texts = (document.prose.quote(*mention.spans).lower() for mention in entity.mentions)
    return sum(text not in PRONOUNS for text in texts) > 1
