"""The link that the resolver, or another system, proposes for each phrase of one document."""

import numpy as np

from marscope.core.arrays import NOTHING, Ints
from marscope.evaluation.corpus import CorpusEntry
from marscope.language.entity_types import in_chains_of
from marscope.language.mentions import Kind
from marscope.scoring.chains import Chains


class Proposals:
    """`links` has the phrase that each was resolved to, or NOTHING, and `is_mention` is False for a
    doubtful word, or one in a chain of a type that the scheme lacks. If a `system` is named, the
    links are its."""

    def __init__(self, chains: Chains, entry: CorpusEntry, system: str | None) -> None:
        syntax = entry.analysis.syntax
        self.is_mention = in_chains_of(entry.proposed_types, syntax.phrase_types, chains.entities)
        # A third-person pronoun is always asked about, and must not bring such a chain back.
        is_cut_off = syntax.is_of(Kind.THIRD_PERSON) & ~self.is_mention
        own_links = np.where(is_cut_off, NOTHING, chains.links)
        self.links = _links_of(system, entry) if system else own_links


def _links_of(system: str, entry: CorpusEntry) -> Ints:
    """Each phrase is linked to the one before it in the system's chain. A mention of the system's
    stands for the phrase with its words, or else for the one with its head."""
    mentions = entry.analysis.syntax.mentions
    with_words = {mention.spans: phrase for phrase, mention in enumerate(mentions)}
    with_head = {(m.heads[0], m.form): phrase for phrase, m in enumerate(mentions)}
    clusters = entry.system_clusters[system]
    entity_of: dict[int, int] = {}
    for mention, entity in zip(clusters.mentions, clusters.entity.tolist(), strict=True):
        placed = entry.key.placed(mention)
        alike = (with_head.get((head, placed.form)) for head in placed.heads)
        phrase = with_words.get(mention.spans, next((p for p in alike if p is not None), None))
        if phrase is not None and entity != NOTHING and not mention.zero:
            entity_of.setdefault(phrase, entity)

    links = np.full(len(mentions), NOTHING)
    last: dict[int, int] = {}
    for phrase, entity in sorted(entity_of.items()):
        links[phrase] = last.get(entity, NOTHING)
        last[entity] = phrase
    return links
