"""What an export should say of a document, whatever its format."""

from collections import Counter, defaultdict
from dataclasses import replace

from marscope.core.arrays import NOTHING
from marscope.core.document import (
    NONREFERENTIAL,
    Annotation,
    Entity,
    Form,
    Mention,
)
from marscope.core.edits import Action
from marscope.evaluation.corpus import Entry
from marscope.export.limits import edited_within_limits, within_limits
from marscope.export.remarking import remarks_for, with_heads_inside
from marscope.scoring.chains import chains_of
from marscope.scoring.settings import Settings


def gold_draft(entry: Entry, to: str, left_out: Counter[str]) -> Annotation:
    """Gold with its edits, and with a remark wherever the chains alone would be misread."""
    entities = _entities(entry, to, left_out)
    return Annotation(entities, remarks=remarks_for(entry, entities, to))


def _entities(entry: Entry, to: str, left_out: Counter[str]) -> tuple[Entity, ...]:
    """The entities as they now stand, with a head for each mention."""
    entities = []
    for entity in entry.key.gold.entities():
        mentions = (with_heads_inside(entry.key.placed(mention)) for mention in entity.mentions)
        entities.append(replace(entity, mentions=tuple(mentions)))
    if entry.document.format != to:
        # Another format would take these for mentions that refer. A remark says it instead.
        referring = [entity for entity in entities if entity.type != NONREFERENTIAL]
        entities = _with_types_that_fit(within_limits(referring, to, left_out), entry, to, left_out)
    else:
        entities = edited_within_limits(entities, entry.document.annotation, to, left_out)
    ids = {entity.id for entity in entities}
    return tuple(_with_members_among(ids, entity) for entity in entities)


def _with_types_that_fit(
    entities: list[Entity], entry: Entry, to: str, left_out: Counter[str]
) -> list[Entity]:
    """A file's own types are no reason for a sidecar. Those that an annotator gave are."""
    was_described = any(edit.action is Action.DESCRIBE for edit in entry.key.gold.history)
    if to in ("conllu", "brat") or was_described or any(entity.name for entity in entities):
        return entities
    if any(entity.type for entity in entities):
        left_out["the types of entities"] = 1
    return [replace(entity, type="") for entity in entities]


def _with_members_among(ids: set[str], group: Entity) -> Entity:
    """A split antecedent needs two members or more."""
    members = tuple(dict.fromkeys(member for member in group.parts if member in ids))
    return replace(group, parts=members if len(members) > 1 else ())


def answers_draft(entry: Entry, settings: Settings) -> Annotation:
    """With pronouns alone in scope, a chain for each noun phrase that one is resolved to. With all
    mentions, those that are alone in their chain are included."""
    chains, mentions = chains_of(entry.analysis, settings), entry.analysis.outline.mentions
    members: dict[int, list[Mention]] = defaultdict(list)
    for phrase, entity in enumerate(chains.entities.tolist()):
        # Pronouns that only lead to each other are unresolved, unless whole chains are wanted.
        if entity != NOTHING and (chains.others or mentions[entity].form is not Form.PRONOUN):
            members[entity].append(mentions[phrase])
    return Annotation(tuple(Entity(f"answer {n}", tuple(chain)) for n, chain in members.items()))
