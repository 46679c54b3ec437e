"""What gold says of a document's whole chains, with the edits applied."""

from collections.abc import Sequence
from typing import NamedTuple

from marscope.core.document import Document, Entity, Mention, Said, Scope
from marscope.core.pronouns import PRONOUNS
from marscope.evaluation.key import Key, State


class Decided(NamedTuple):
    """Unless gold `is_complete`, a resolver's mention is unknown, and counts in no figure, if it
    stands for none of the entities' mentions and none of the `non_mentions`."""

    entities: Sequence[Entity]
    non_mentions: Sequence[Mention] = ()
    is_complete: bool = True


def decided(document: Document, key: Key) -> Decided | None:
    """None if gold has no whole chains."""
    annotation, gold = document.annotation, key.gold
    if annotation.question:
        return None
    entities = [*gold.entities(), *annotation.zeros]
    has_unknown = any(remark.gold is Said.UNKNOWN for remark in gold.remarks.values())
    if entities and key.is_complete and (gold.is_signed_off(Scope.ALL) or not has_unknown):
        return Decided(entities)
    if not any(links_more_than_pronouns(entity, document) for entity in entities):
        return None
    known = [Mention(spans) for spans in gold.decisions]
    known += [Mention((word,)) for word, remark in gold.remarks.items() if remark.is_no_mention]
    for pronoun, truth in zip(key.pronouns, key.truths, strict=True):
        if truth.state is not State.UNKNOWN:
            known.append(pronoun)
    non_mentions = [mention for mention in known if not gold.entity_of(mention)]
    return Decided(entities, non_mentions, is_complete=False)


def links_more_than_pronouns(entity: Entity, document: Document) -> bool:
    texts = (document.prose.quote(*mention.spans).lower() for mention in entity.mentions)
    return sum(text not in PRONOUNS for text in texts) > 1
