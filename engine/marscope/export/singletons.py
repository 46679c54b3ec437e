"""Leave out the entities that have one mention, for a project whose scheme has none."""

from collections.abc import Iterable

from marscope.core.document import NONREFERENTIAL, Annotation, Entity


def without_singletons(draft: Annotation, zeros: Iterable[Entity]) -> tuple[Entity, ...]:
    """An entity stays if another is tied to it, or if it has one of the `zeros` as well. The mark
    that a pronoun refers to nothing is no entity, and stays too."""
    tied = {zero.id for zero in zeros}
    for group in draft.entities:
        if group.parts:
            tied.update((group.id, *group.parts))
    return tuple(
        entity
        for entity in draft.entities
        if len(entity.mentions) > 1 or entity.id in tied or entity.type == NONREFERENTIAL
    )
