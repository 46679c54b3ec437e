"""What the sides say of types, attributes and relations, once their chains have been joined."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from marscope.agreement.disputes import Statement
from marscope.agreement.sides import AnnotatorGold
from marscope.agreement.units import Units
from marscope.core.document import Entity, Mention, Relation, Scope
from marscope.core.edits import Action, Edit
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.key import Key

LABELLING = (Action.DESCRIBE, Action.ATTRIBUTE, Action.RELATE)


@dataclass(frozen=True, eq=False)
class Label:
    """One type, attribute or relation. `edit` would give it a value in final gold, and `values`
    are those of the sides that speak of it. An empty one denies it."""

    edit: Edit
    units: Units
    values: dict[int, str] = field(default_factory=dict)
    question = None

    @property
    def entry(self) -> CorpusEntry:
        return self.units.comparison.entry

    @property
    def mention(self) -> Mention:
        return self.edit.mention

    @property
    def is_agreed(self) -> bool:
        return len(set(self.values.values())) < 2

    @property
    def statements(self) -> list[Statement | None]:
        sides = range(len(self.units.comparison.golds))
        return [self._statement(self.values[n]) if n in self.values else None for n in sides]

    def _statement(self, value: str) -> Statement:
        if self.edit.action is Action.RELATE:
            (other,) = self.edit.antecedents
            words = f"{value or 'no relation'} → {self.entry.document.prose.quote(*other.spans)}"
            return Statement(words, (other.extent,))
        name = self.edit.name if self.edit.action is Action.ATTRIBUTE else "type"
        return Statement(f"{name}: {value}" if value else f"no {name}")

    def adopting(self, key: Key, side: int) -> list[Edit]:
        return [replace(self.edit, type=self.values[side])]


def subject_of(edit: Edit, key: Key) -> object:
    """What two edits share if they give the same label its value."""
    if edit.action is Action.ATTRIBUTE:
        return edit.action, edit.mention.spans, edit.name
    return edit.action, *map(key.gold.entity_of, (edit.mention, *edit.antecedents))


class Labels:
    """The `key` has final gold's chains. Among pronouns alone, files of gold have no say."""

    def __init__(self, units: Units, key: Key, scope: Scope) -> None:
        self._units = units
        self._key = key
        present = units.comparison.present.items()
        self._golds = {n: gold for n, gold in present if gold.is_review or scope is Scope.ALL}
        self.by_subject: dict[object, Label] = {}
        for side, gold in self._golds.items():
            self._add_types(side, gold)
            self._add_attributes(side, gold)
            self._add_relations(side, gold)
        for side, gold in self._golds.items():
            self._add_denials(side, gold)

    def edits(self) -> Iterator[Edit]:
        """What is agreed gets its value, and what is disputed has none."""
        for label in self.by_subject.values():
            value = next(iter(label.values.values()), label.edit.type) if label.is_agreed else ""
            edit = replace(label.edit, type=value)
            entity = self._key.gold.entity_of(edit.mention)
            described = entity and self._key.gold.description(entity)
            if edit.action is not Action.DESCRIBE or described != (edit.name, value):
                yield edit

    def _label(self, edit: Edit) -> Label:
        return self.by_subject.setdefault(subject_of(edit, self._key), Label(edit, self._units))

    def _add_types(self, side: int, gold: AnnotatorGold) -> None:
        """A side gives an entity the type that it has for most of its mentions. An entity gets
        the first name that any side has given it, and half of a chain gets none."""
        types: dict[Entity, Counter[str]] = defaultdict(Counter)
        for entity in gold.entities.values():
            in_file = gold.key.gold.source.entity_at.get(entity.mentions[0].spans)
            name, type_ = (in_file.name, in_file.type) if in_file else ("", "")
            is_stated = gold.is_complete_for(Scope.ALL)
            gives_type = entity.type != type_ or (is_stated and bool(type_))
            gives_name = entity.name != name or (is_stated and bool(name))
            homes = self._homes(entity) if gives_type or gives_name else []
            for home, mentions in homes if gives_type else ():
                types[home][entity.type] += mentions
            if gives_name and homes:
                label = self._description(homes[0][0])
                if label.edit.name == self._key.gold.description(homes[0][0]).name:
                    named = replace(label, edit=replace(label.edit, name=entity.name))
                    self.by_subject[subject_of(label.edit, self._key)] = named
        for home, counts in types.items():
            self._description(home).values[side] = counts.most_common(1)[0][0]

    def _description(self, entity: Entity) -> Label:
        name, type_ = self._key.gold.description(entity)
        first = self._key.placed(self._key.gold.mentions(entity)[0])
        return self._label(Edit(Action.DESCRIBE, first, name=name, type=type_))

    def _add_attributes(self, side: int, gold: AnnotatorGold) -> None:
        """Only those that an edit has set, since a file's own are mostly about its parse."""
        for mention, values in gold.key.gold.edited_attributes():
            if final := self._final(gold, mention):
                for name, value in values.items():
                    self._label(Edit(Action.ATTRIBUTE, final, name=name)).values[side] = value

    def _add_relations(self, side: int, gold: AnnotatorGold) -> None:
        own = gold.key.gold
        inherited = set() if gold.is_complete_for(Scope.ALL) else _spans_of(own.source.relations)
        standing = own.relations()
        kept = _spans_of(standing)
        gone = [r for r in own.source.relations if kept.isdisjoint(_spans_of([r]))]
        removed = [relation._replace(label="") for relation in gone if gold.is_review]
        for relation in (*removed, *standing):
            ends = [self._final(gold, mention) for mention in relation[:2]]
            if ends[0] and ends[1] and _spans_of([relation]).isdisjoint(inherited):
                self._label(Edit(Action.RELATE, ends[0], (ends[1],))).values[side] = relation.label

    def _add_denials(self, side: int, gold: AnnotatorGold) -> None:
        """To sign off is to say that there is no further relation."""
        if gold.is_complete_for(Scope.ALL) and (gold.is_review or gold.key.gold.relations()):
            for label in self.by_subject.values():
                if label.edit.action is Action.RELATE:
                    label.values.setdefault(side, "")

    def _final(self, gold: AnnotatorGold, mention: Mention) -> Mention | None:
        """Final gold's mention for one of a side's, unless it is disputed or has none."""
        unit = self._units.at(gold.carried(mention))
        found = unit.mention_in(self._key) if unit else None
        return found if found and self._key.gold.entity_of(found) else None

    def _homes(self, entity: Entity) -> list[tuple[Entity, int]]:
        """Final gold's entities that have its mentions, with how many. The most come first."""
        units = self._units.chains.get(entity, ())
        homes = Counter(self._key.gold.entity_of(unit.mention_in(self._key)) for unit in units)
        return [(home, count) for home, count in homes.most_common() if home]


def _spans_of(relations: Iterable[Relation]) -> set[object]:
    return {(r.mention.spans, r.antecedent.spans, r.label) for r in relations}
