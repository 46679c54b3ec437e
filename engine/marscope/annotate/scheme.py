"""What an annotator chooses from: the values of types, attributes and relations, and the entities
to relate a mention to."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from marscope.annotate.edits import Listed, entities_for
from marscope.annotate.overview import Overview
from marscope.core.document import BRIDGING, NONREFERENTIAL, Mention, Relation, Scope
from marscope.core.edits import Action
from marscope.core.gold import Gold
from marscope.core.project import Scheme
from marscope.evaluation.corpus import Corpus


class Values(NamedTuple):
    """The scheme's own list `is_closed`. Otherwise these are in use, the commonest first."""

    listed: Sequence[str]
    is_closed: bool


class Vocabulary:
    def __init__(self, scheme: Scheme, corpus: Corpus) -> None:
        self._scheme = scheme
        self._golds = [entry.key.gold for entry in corpus.entries]

    def types(self) -> Values:
        types = (entity.type for gold in self._golds for entity in gold.entities())
        return _values(self._scheme.types, (type_ for type_ in types if type_ != NONREFERENTIAL))

    def relations(self) -> Values:
        labels = [relation.label for gold in self._golds for relation in gold.relations()]
        return _values(self._scheme.relations, [*labels, BRIDGING])

    def attribute_names(self) -> Values:
        return _values(self._scheme.attributes, (name for name, _ in self._attributes()))

    def attribute_values(self, name: str) -> Values:
        in_use = (value for other, value in self._attributes() if other == name)
        return _values(self._scheme.attributes.get(name, ()), in_use)

    def _attributes(self) -> Iterator[tuple[str, str]]:
        for gold in self._golds:
            edited = (edit.mention for edit in gold.history if edit.action is Action.ATTRIBUTE)
            for spans in {*gold.source.attributes, *(mention.spans for mention in edited)}:
                yield from gold.attributes(Mention(spans)).items()


def _values(in_scheme: Iterable[str], in_use: Iterable[str]) -> Values:
    if listed := list(filter(None, in_scheme)):
        return Values(listed, is_closed=True)
    counts = Counter(filter(None, in_use))
    return Values(sorted(counts, key=lambda value: (-counts[value], value)), is_closed=False)


def relations_from(gold: Gold, mention: Mention) -> list[Relation]:
    """Those whose anaphor is in the mention's entity."""
    entity = gold.entity_of(mention)
    return [relation for relation in gold.relations() if gold.entity_of(relation.mention) is entity]


def entities_to_relate(overview: Overview, mention: Mention, scope: Scope) -> list[Listed]:
    """Those that the mention is related to, and then the others, the last mentioned first."""
    related = {}
    for relation in relations_from(overview.key.gold, mention):
        referent = overview.referent(relation.antecedent)
        name, antecedent = overview.name(referent), overview.key.placed(relation.antecedent)
        related[referent.identity] = Listed(referent, name, antecedent, name.lower())

    def distance(listed: Listed) -> tuple[bool, int]:
        after = listed.nearest.extent.start - mention.extent.start
        return after > 0, abs(after)

    passed_over = {overview.referent(mention).identity, *related}
    listed = entities_for(overview, mention, scope)
    others = (each for each in listed if each.referent.identity not in passed_over)
    return [*related.values(), *sorted(others, key=distance)]
