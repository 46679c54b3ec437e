"""What an export should say of a document, whatever its format."""

from collections import Counter, defaultdict
from dataclasses import replace

from marscope.core.arrays import NOTHING
from marscope.core.document import (
    NONREFERENTIAL,
    Annotation,
    Entity,
    Mention,
)
from marscope.core.edits import Action
from marscope.evaluation.corpus import Entry
from marscope.export.limits import edited_within_limits, within_limits
from marscope.export.remarking import remarks_for, with_heads_inside
from marscope.pipeline.chains import ChainResolver
from marscope.scoring.analysis import Analysis
from marscope.scoring.resolver import resolve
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
    """With pronouns alone in scope, a chain for each noun phrase that one is resolved to."""
    if entry.analysis.mentions:
        return _whole_chains(entry.analysis, settings)
    outline, tables = entry.analysis.outline, entry.analysis.tables
    chains: dict[int, list[Mention]] = {}
    for pronoun, phrase in enumerate(resolve(tables, settings).antecedents.tolist()):
        if phrase != NOTHING:
            chain = chains.setdefault(phrase, [outline.mention(phrase)])
            chain.append(outline.mention(int(tables.anaphor_phrase[pronoun])))
    entities = (Entity(f"answer {phrase}", tuple(chain)) for phrase, chain in chains.items())
    return Annotation(tuple(entities))


def _whole_chains(analysis: Analysis, settings: Settings) -> Annotation:
    """Mentions that are alone in their chain are included."""
    resolver = ChainResolver([analysis])
    outline = resolver.analyses[0].outline
    chains: dict[int, list[Mention]] = defaultdict(list)
    entities = resolver.chains(resolve(analysis.tables, settings)).entities
    for mention, entity in enumerate(entities.tolist()):
        if entity != NOTHING:
            chains[entity].append(outline.mention(mention))
    return Annotation(tuple(Entity(f"answer {n}", tuple(chain)) for n, chain in chains.items()))
