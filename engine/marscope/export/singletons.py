"""Leave out the entities that have one mention, for a project whose scheme has none."""

from collections import Counter
from dataclasses import replace

from marscope.core.document import NONREFERENTIAL, Annotation, Coverage, Entity
from marscope.evaluation.corpus import CorpusEntry
from marscope.export.remarking import remarks_for


def without_singletons(
    draft: Annotation, entry: CorpusEntry, to: str, left_out: Counter[str]
) -> Annotation:
    kept = but_singletons(draft, entry, to)
    if len(kept) == len(draft.entities):
        return draft
    left_out["a singleton, since the scheme has none"] += len(draft.entities) - len(kept)
    mentions = {mention.spans for entity in kept for mention in entity.mentions}
    attributes = {spans: found for spans, found in draft.attributes.items() if spans in mentions}
    # A pronoun of gold that loses its entity may need a remark in its place.
    remarks = draft.remarks if draft.coverage is Coverage.DRAFT else remarks_for(entry, kept, to)
    return replace(draft, entities=kept, attributes=attributes, remarks=remarks)


def but_singletons(draft: Annotation, entry: CorpusEntry, to: str = "conllu") -> tuple[Entity, ...]:
    """The mark that a pronoun refers to nothing is no entity, and stays."""
    tied = _tied(draft, entry, to)
    return tuple(
        entity
        for entity in draft.entities
        if len(entity.mentions) > 1 or entity.id in tied or entity.type == NONREFERENTIAL
    )


def _tied(draft: Annotation, entry: CorpusEntry, to: str) -> set[str]:
    """The ids of the entities that have a split antecedent, are part of one, have a relation, or
    have a zero that is written too. Gold's relations count even if the format cannot hold them, so
    that all formats have the same entities."""
    gold = entry.key.gold
    tied = {id_ for group in draft.entities if group.parts for id_ in (group.id, *group.parts)}
    for relation in gold.relations():
        ends = map(gold.entity_of, (relation.mention, relation.antecedent))
        tied.update(entity.id for entity in ends if entity)
    if entry.document.format == to:
        tied.update(zero.id for zero in gold.source.zeros)
    return tied
