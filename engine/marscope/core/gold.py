"""Gold is a file's own annotation with the edits applied over it. It knows nothing of any parse."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from marscope.core.document import (
    NONREFERENTIAL,
    Annotation,
    Entity,
    Form,
    Mention,
    Remark,
    Scope,
    Span,
    Spans,
)
from marscope.core.edits import Action, Edit
from marscope.core.journal import Journal


class Completeness(StrEnum):
    """What a pronoun with no annotation means: no antecedent, or that nobody has said."""

    COMPLETE = "complete"
    PARTIAL = "partial"


class Description(NamedTuple):
    name: str
    type: str


@dataclass
class Touched:
    """What one edit may have changed. `decided` has the heads of the mentions that it decided."""

    mentions: list[Mention] = field(default_factory=list)
    entities: set[Entity] = field(default_factory=set)
    decided: list[Span] = field(default_factory=list)


class Gold:
    """A partition of mentions into entities.

    An `Entity` stands for itself throughout, so ask `mentions`, `members` and `description` for
    what it now holds. `decisions` has the last decision about each mention, and `edits` that about
    each pronoun, by its word. `changes` grows by one whenever an edit is applied or taken back,
    so that what is derived from gold can catch up. An entity gets one of the `numbers` when it
    first is a chain, and keeps it. The file's own chains come first, in the order of their size.

    An antecedent that was no mention is made one, as a *pick*. It goes when nothing uses it, and
    until it is decided itself, the mentions that were linked to it follow it.
    """

    def __init__(self, source: Annotation, edits: Iterable[Edit] = ()) -> None:
        self.source = source
        self.history: list[Edit] = []
        self.changes: list[Touched] = []
        self.decisions: dict[Spans, Edit] = {}
        self.edits: dict[Span, Edit] = {}
        self.remarks = dict(source.remarks)
        self._entity_at = dict(source.entity_at)
        # The mentions of each entity that an edit or a lookup has reached.
        self._held: dict[Entity, dict[Spans, Mention]] = {}
        self._entities = {entity.id: entity for entity in source.entities}
        self._merged_into: dict[str, str] = {}
        self._descriptions: dict[Entity, Description] = {}
        self._picks: dict[Entity, Mention] = {}
        self._groups_with: dict[Entity, tuple[Entity, ...]] = {}
        self._named_at: dict[Span, tuple[Mention, ...]] = {}
        self._sign_offs: dict[Scope, tuple[Edit, ...]] = {}
        self._in_order: dict[Entity, list[Mention]] = {}
        chains = (entity for entity in source.entities if len(entity.mentions) > 1 or entity.name)
        largest_first = sorted(chains, key=lambda entity: -len(entity.mentions))
        self.numbers = {entity: number for number, entity in enumerate(largest_first, 1)}
        self._journal = Journal()
        self._touched_by_edit: list[Touched] = []
        for edit in edits:
            self.apply(edit)

    def snapshot(self) -> "Gold":
        """A copy to read, which later edits leave alone."""
        frozen = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, dict | list):
                setattr(frozen, name, value.copy())
        frozen._held = {entity: held.copy() for entity, held in self._held.items()}
        return frozen

    # Reading

    def entity_of(self, mention: Mention) -> Entity | None:
        return self._entity_at.get(mention.spans)

    def mention_at(self, spans: Spans) -> Mention | None:
        entity = self._entity_at.get(spans)
        return self._held_by(entity)[spans] if entity else None

    def mentions(self, entity: Entity) -> Sequence[Mention]:
        """The entity's mentions as they now stand, in the order of the text."""
        if entity not in self._in_order:
            held = self._held[entity].values() if entity in self._held else entity.mentions
            self._in_order[entity] = sorted(held, key=lambda mention: mention.spans)
        return self._in_order[entity]

    def members(self, group: Entity) -> list[Entity]:
        """The entities that a split antecedent brings together."""
        found = (self._survivor(part) for part in group.parts if part in self._entities)
        return [member for member in dict.fromkeys(found) if member is not group]

    def description(self, entity: Entity) -> Description:
        return self._descriptions.get(entity, Description(entity.name, entity.type))

    @property
    def all_entities(self) -> tuple[Entity, ...]:
        """The source's and the new, also those that edits have left empty."""
        return tuple(self._entities.values())

    def entities(self) -> list[Entity]:
        """The entities as they now stand, each complete in itself."""
        standing = []
        for entity in self._entities.values():
            if mentions := self.mentions(entity):
                name, type_ = self.description(entity)
                parts = tuple(member.id for member in self.members(entity))
                standing.append(Entity(entity.id, tuple(mentions), parts, type_, name))
        return standing

    def is_chain(self, entity: Entity) -> bool:
        """Whether it has several mentions, or one and a name."""
        size = len(self._held.get(entity, entity.mentions))
        return size > 1 or (size == 1 and bool(self.description(entity).name))

    def named_at(self, head: Span) -> Sequence[Mention]:
        """The mentions with this head that edits have named. They may be gone since."""
        return self._named_at.get(head, ())

    def undecided_pick(self, entity: Entity) -> Mention | None:
        """The pick that the entity was made for, if nobody has said where that belongs."""
        pick = self._picks.get(entity)
        return None if pick is None or pick.spans in self.decisions else pick

    def is_removed(self, mention: Mention) -> bool:
        decision = self.decisions.get(mention.spans)
        return decision is not None and decision.action is Action.REMOVE

    def sign_offs(self, scope: Scope) -> Sequence[Edit]:
        """To sign off all mentions is to sign off the pronouns too."""
        return self._sign_offs.get(scope, ())

    def is_signed_off(self, scope: Scope, span: Span | None = None) -> bool:
        """Of these words, or else of the whole text as it now is."""
        return any(
            edit.covers(span) if span else not edit.unsigned for edit in self.sign_offs(scope)
        )

    def has_changed_since_sign_off(self, scope: Scope) -> bool:
        """Whether gold has, or the text."""
        if not self.is_signed_off(scope):
            return bool(self.sign_offs(scope))
        last = self.sign_offs(scope)[-1]
        since = takewhile(lambda edit: edit is not last, reversed(self.history))
        return any(edit.action is not Action.SIGN_OFF for edit in since)

    # Editing

    def replay(self, edits: Sequence[Edit]) -> None:
        """Put these edits in force, in place of all before."""
        shared = min(len(edits), len(self.history))
        if list(edits[:shared]) != self.history[:shared]:
            shared = next(n for n, edit in enumerate(edits) if edit != self.history[n])
        while len(self.history) > shared:
            self._take_back()
        for edit in edits[shared:]:
            self.apply(edit)

    def apply(self, edit: Edit) -> None:
        self.history.append(edit)
        self._journal.begin_step()
        self._touched_by_edit.append(Touched())
        self.changes.append(self._touched)
        if edit.action is Action.SIGN_OFF:
            for scope in {edit.scope or Scope.ALL, Scope.PRONOUNS}:
                self._journal.put(self._sign_offs, scope, (*self.sign_offs(scope), edit))
            return

        for mention in (edit.mention, *edit.antecedents):
            self._note_named(mention)
        match edit.action:
            case Action.MERGE:
                self._merge(self._entity_for(edit.mention), self._entity_for(edit.antecedents[0]))
            case Action.RESIZE:
                self._resize(edit.mention, edit.antecedents[0])
            case Action.DESCRIBE:
                entity = self._entity_for(edit.mention)
                self._journal.put(self._descriptions, entity, Description(edit.name, edit.type))
            case Action.REMARK:
                remark = self.remarks.get(edit.head, Remark())
                remark = remark._replace(note=edit.note, unsure=edit.unsure)
                self._journal.put(self.remarks, edit.head, remark)
            case _:
                self._decide(edit)
        unnumbered = (entity for entity in self._touched.entities if entity not in self.numbers)
        for entity in sorted(filter(self.is_chain, unnumbered), key=lambda entity: entity.id):
            self._journal.put(self.numbers, entity, len(self.numbers) + 1)

    def _take_back(self) -> None:
        self.history.pop()
        self._journal.take_back_step()
        touched = self._touched_by_edit.pop()
        self.changes.append(touched)
        for entity in touched.entities:
            self._in_order.pop(entity, None)

    def _decide(self, edit: Edit) -> None:
        mention = edit.mention
        old = self.entity_of(mention)
        if edit.action is Action.SPLIT:
            self._split(edit)
        elif edit.action in (Action.UNLINK, Action.REMOVE):
            self._move(mention, None)
        elif edit.antecedents:
            self._link(mention, edit.antecedents)
        elif edit.action is Action.ADD and old is None:
            self._move(mention, self._new_entity(mention))
        elif old and self._is_pick(mention):
            self._journal.drop(self._picks, old)
        self._record_decision(mention, edit)
        if old:
            self._drop_unused_picks(old)

    def _record_decision(self, mention: Mention, edit: Edit) -> None:
        self._journal.put(self.decisions, mention.spans, edit)
        self._touched.decided.append(mention.heads[0])
        if mention.form is Form.PRONOUN:
            word = mention.heads[0]
            remark = self.remarks.get(word, Remark())._replace(gold=None, category=edit.category)
            self._journal.put(self.remarks, word, remark)
            self._journal.put(self.edits, word, edit)

    def _link(self, mention: Mention, antecedents: Sequence[Mention]) -> None:
        members = [self._entity_for(antecedent) for antecedent in antecedents]
        if len(members) == 1:
            target = members[0]
        else:
            target = self._new_entity(mention, tuple(member.id for member in members))
            for member in members:
                groups = (*self._groups_with.get(member, ()), target)
                self._journal.put(self._groups_with, member, groups)
        old = self.entity_of(mention)
        if old and self._is_pick(mention) and self.undecided_pick(old):
            self._journal.drop(self._picks, old)
            self._absorb(old, target)
        else:
            self._move(mention, target)

    def _split(self, edit: Edit) -> None:
        leaving = [edit.mention, *edit.antecedents]
        if edit.later and (old := self.entity_of(edit.mention)):
            leaving += [m for m in self.mentions(old) if m.spans > edit.mention.spans]
        entity = self._new_entity(edit.mention)
        for mention in leaving:
            self._move(mention, entity)
        for mention in edit.antecedents:
            self._record_decision(mention, edit)

    def _merge(self, first: Entity, second: Entity) -> None:
        def priority(entity: Entity) -> tuple[bool, bool, bool, int]:
            """The file's own entity stays, so that an export changes as few lines as it can."""
            is_in_source = bool(entity.mentions)
            refers = entity.type != NONREFERENTIAL
            return bool(entity.parts), refers, is_in_source, len(self._held_by(entity))

        if first is not second:
            absorbed, survivor = sorted((first, second), key=priority)
            self._journal.drop(self._picks, first)
            self._journal.drop(self._picks, second)
            self._absorb(absorbed, survivor)

    def _absorb(self, absorbed: Entity, survivor: Entity) -> None:
        if absorbed is survivor:
            return
        for mention in self.mentions(absorbed):
            self._move(mention, survivor)
        self._journal.put(self._merged_into, absorbed.id, survivor.id)
        # The older number survives. The other stays taken, so that no later chain gets it.
        numbers = sorted(self.numbers[e] for e in (survivor, absorbed) if e in self.numbers)
        self._journal.drop(self.numbers, absorbed)
        for entity, number in zip((survivor, absorbed), numbers, strict=False):
            self._journal.put(self.numbers, entity, number)
        if groups := self._groups_with.get(absorbed):
            groups += self._groups_with.get(survivor, ())
            self._journal.put(self._groups_with, survivor, groups)
        kept, other = self.description(survivor), self.description(absorbed)
        other_type = "" if other.type == NONREFERENTIAL else other.type
        both = Description(kept.name or other.name, kept.type or other_type)
        if both != kept:
            self._journal.put(self._descriptions, survivor, both)

    def _resize(self, old: Mention, new: Mention) -> None:
        entity = self._entity_for(old)
        if old.spans == new.spans:
            return
        was_pick = self._is_pick(old)
        self._move(old, None)
        self._move(new, entity)
        if was_pick:
            self._journal.put(self._picks, entity, new)
        if decision := self.decisions.get(old.spans):
            self._journal.put(self.decisions, new.spans, decision)
        else:
            self._journal.drop(self.decisions, new.spans)
        self._journal.put(self.decisions, old.spans, Edit(Action.REMOVE, old))
        old_head, new_head = old.heads[0], new.heads[0]
        if old_head != new_head and old_head in self.remarks:
            self._journal.put(self.remarks, new_head, self.remarks[old_head])
            self._journal.drop(self.remarks, old_head)

    def _drop_unused_picks(self, left: Entity) -> None:
        """After a mention has left an entity, which may have been the last of a group."""
        for entity in (left, *self.members(left)):
            pick = self._picks.get(entity)
            if pick is None or len(self._held_by(entity)) > 1 or entity in self._descriptions:
                continue
            if not any(self._held_by(group) for group in self._groups_with.get(entity, ())):
                self._move(pick, None)

    # The steps that all edits are made of

    @property
    def _touched(self) -> Touched:
        return self._touched_by_edit[-1]

    def _note_named(self, mention: Mention) -> None:
        named = self._named_at.get(mention.heads[0], ())
        if mention not in named:
            self._journal.put(self._named_at, mention.heads[0], (*named, mention))
        self._touched.mentions.append(mention)
        if entity := self.entity_of(mention):
            self._touched.entities.add(entity)

    def _entity_for(self, mention: Mention) -> Entity:
        entity = self.entity_of(mention)
        if entity is None:
            entity = self._new_entity(mention)
            self._move(mention, entity)
            self._journal.put(self._picks, entity, mention)
            if self.is_removed(mention):
                self._journal.drop(self.decisions, mention.spans)
        return entity

    def _new_entity(self, first: Mention, parts: tuple[str, ...] = ()) -> Entity:
        number = len(self._entities) - len(self.source.entities) + 1
        entity = Entity(f"new {number} at {first.spans[0].start}", (), parts)
        self._journal.put(self._entities, entity.id, entity)
        return entity

    def _move(self, mention: Mention, entity: Entity | None) -> None:
        spans = mention.spans
        if old := self._entity_at.get(spans):
            if self._is_pick(mention):
                self._journal.drop(self._picks, old)
            for holder in (old, *self._also_in.get(spans, ())):
                self._journal.drop(self._held_by(holder), spans)
                self._touch(holder)
            self._journal.drop(self._entity_at, spans)
        if entity:
            self._journal.put(self._held_by(entity), spans, mention)
            self._journal.put(self._entity_at, spans, entity)
            self._touch(entity)
        self._touched.mentions.append(mention)

    def _touch(self, entity: Entity) -> None:
        self._touched.entities.add(entity)
        self._in_order.pop(entity, None)

    def _held_by(self, entity: Entity) -> dict[Spans, Mention]:
        if entity not in self._held:
            self._held[entity] = {mention.spans: mention for mention in entity.mentions}
        return self._held[entity]

    def _is_pick(self, mention: Mention) -> bool:
        entity = self.entity_of(mention)
        return entity in self._picks and self._picks[entity].spans == mention.spans

    def _survivor(self, id_: str) -> Entity:
        while id_ in self._merged_into:
            id_ = self._merged_into[id_]
        return self._entities[id_]

    @cached_property
    def _also_in(self) -> dict[Spans, list[Entity]]:
        """A file may give one span to several entities. An edit of it takes it from them all."""
        others: dict[Spans, list[Entity]] = {}
        for entity in self.source.entities:
            for mention in entity.mentions:
                if self.source.entity_at[mention.spans] is not entity:
                    others.setdefault(mention.spans, []).append(entity)
        return others
