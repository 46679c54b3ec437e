"""Leave out the mentions that a format cannot hold, so that its own tools accept the export."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from marscope.core.document import Annotation, Entity, Mention, Spans

DISCONTINUOUS = "all but one part of a discontinuous mention"
REPEATED = "a mention with the same words as another"
CROSSING = "a mention that crosses another of its chain"
WORDLESS = "a mention without a word"


def within_limits(entities: list[Entity], to: str, left_out: Counter[str]) -> list[Entity]:
    """The entities as the format can hold them. What they lose is counted in `left_out`."""
    if to == "html":
        return entities
    if to != "brat":
        # The parse gives a head to every mention that has a word.
        entities = _keeping(entities, lambda _, mention: bool(mention.heads), WORDLESS, left_out)
    if to in ("brat", "conllu"):
        # brat would join the two chains, and CorefUD forbids it.
        owner = {mention.spans: entity.id for entity in entities for mention in entity.mentions}
        entities = _keeping(
            entities, lambda entity, mention: owner[mention.spans] == entity.id, REPEATED, left_out
        )
    else:
        taken = {mention.spans for entity in entities for mention in entity.mentions}
        entities = [_continuous(entity, taken, left_out) for entity in entities]
    if to in ("conll", "conllu"):
        entities = [_uncrossed(entity, left_out) for entity in entities]
    return [entity for entity in entities if entity.mentions]


def edited_within_limits(
    entities: list[Entity], source: Annotation, to: str, left_out: Counter[str]
) -> list[Entity]:
    """In a file's own format, only a chain that has gained a mention can break a limit."""
    if to not in ("conll", "conllu"):
        return entities

    def has_gained(entity: Entity) -> bool:
        homes = (source.entity_at.get(mention.spans) for mention in entity.mentions)
        return any(home is None or home.id != entity.id for home in homes)

    return [_uncrossed(e, left_out) if has_gained(e) else e for e in entities]


def _keeping(
    entities: list[Entity],
    fits: Callable[[Entity, Mention], bool],
    loss: str,
    left_out: Counter[str],
) -> list[Entity]:
    kept = []
    for entity in entities:
        mentions = tuple(mention for mention in entity.mentions if fits(entity, mention))
        if len(mentions) < len(entity.mentions):
            left_out[loss] += len(entity.mentions) - len(mentions)
        kept.append(replace(entity, mentions=mentions))
    return kept


def _continuous(entity: Entity, taken: set[Spans], left_out: Counter[str]) -> Entity:
    """A discontinuous mention shrinks to the part with its head, unless that is `taken`."""
    mentions = []
    for mention in entity.mentions:
        if len(mention.spans) == 1:
            mentions.append(mention)
            continue
        part = next(span for span in mention.spans if mention.heads[0].start < span.end)
        if (part,) in taken:
            left_out[REPEATED] += 1
        else:
            left_out[DISCONTINUOUS] += 1
            taken.add((part,))
            mentions.append(replace(mention, spans=(part,)))
    return replace(entity, mentions=tuple(sorted(mentions, key=lambda mention: mention.spans)))


def _uncrossed(entity: Entity, left_out: Counter[str]) -> Entity:
    """Brackets with one label can only nest. Of two mentions that cross, the first stays."""
    kept: list[Mention] = []
    still_open: list[Spans] = []
    for mention in sorted(entity.mentions, key=lambda mention: mention.spans):
        still_open = [spans for spans in still_open if spans[-1].end > mention.spans[0].start]
        if all(_nest(spans, mention.spans) for spans in still_open):
            kept.append(mention)
            still_open.append(mention.spans)
        else:
            left_out[CROSSING] += 1
    return replace(entity, mentions=tuple(kept))


def _nest(first: Spans, second: Spans) -> bool:
    """Whether brackets can tell apart two mentions of one chain whose extents overlap."""
    if len(first) == len(second) > 1:
        # Their parts would have the same labels, such as e1[1/2].
        return False
    share_text = any(a.start < b.end and b.start < a.end for a in first for b in second)
    return not share_text or _contains(first, second) or _contains(second, first)


def _contains(outer: Spans, inner: Spans) -> bool:
    return all(any(a.start <= b.start and b.end <= a.end for a in outer) for b in inner)
