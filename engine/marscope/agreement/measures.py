"""How far annotators agree: Cohen's kappa for pronouns, and F1, CoNLL and alpha for chains."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import permutations, product
from typing import NamedTuple, TypeVar

import numpy as np

from marscope.agreement.sides import AnnotatorGold
from marscope.agreement.units import Unit, Units
from marscope.core.clusters import Clusters, Convention
from marscope.core.document import Entity, Form, Mention, Scope
from marscope.evaluation.chains.metrics import ChainScores
from marscope.evaluation.chains.truth import ChainTruth
from marscope.evaluation.key import State

Value = TypeVar("Value")
# Two sides, by their numbers.
Pair = tuple[int, int]
# Words, by their numbers in the first side's text.
Heads = frozenset[int]

# Pronouns


class Agreement(NamedTuple):
    """`observed` is in percent. Kappa is undefined where chance alone gives full agreement."""

    pronouns: int
    observed: float | None
    kappa: float | None


class AntecedentLabel(NamedTuple):
    """`heads` are those of the noun phrases of a pronoun's entity. `merged_heads` adds those of the
    entities that any other side has merged with them."""

    heads: Heads
    merged_heads: Heads

    def matches(self, other: "AntecedentLabel") -> bool:
        return bool(self.merged_heads & other.heads and other.merged_heads & self.heads)


def on_class(documents: Sequence[Units], pair: Pair) -> Agreement:
    """The paper's classes count only where both have given one."""
    labels: list[tuple[object, object]] = []
    for units in documents:
        for unit in units.pronouns:
            a, b = map(unit.judgements.get, pair)
            if a and b:
                categories = a.remark.category, b.remark.category
                labels.append(categories if all(categories) else (a.state, b.state))
    return _kappa([labels], operator.eq)


def on_antecedent(documents: Sequence[Units], pair: Pair) -> Agreement:
    """Among the pronouns that both link to one entity. Chance is the agreement between A's choice
    for one pronoun and B's for any of its document, since no entity is in two."""
    labels = []
    for units in documents:
        of_a, of_b = (_antecedent_labels(units, side) for side in pair)
        labels.append([(label, of_b[unit]) for unit, label in of_a.items() if unit in of_b])
    return _kappa(labels, AntecedentLabel.matches)


def _antecedent_labels(units: Units, side: int) -> dict[Unit, AntecedentLabel]:
    """For each pronoun that the side links to one entity."""
    golds, words_in = units.comparison.present, units.comparison.entry.analysis.syntax.words_in
    if side not in golds:
        return {}

    def heads_of(gold: AnnotatorGold, mentions: Iterable[Mention]) -> Heads:
        return frozenset(words_in(*(head for m in mentions for head in gold.carried(m).heads)))

    own = golds[side]
    chains = [
        heads_of(gold, filter(gold.key.is_nominal, entity.mentions))
        for gold in ([] if own.is_complete_for(Scope.ALL) else golds.values())
        for entity in gold.entities.values()
    ]

    @cache
    def label(entity: Entity, state: State) -> AntecedentLabel:
        """What a pronoun without an antecedent is linked to may be a clause."""
        placed = map(own.key.placed, entity.mentions)
        others = [mention for mention in placed if mention.form is not Form.PRONOUN]
        heads = heads_of(
            own, filter(own.key.is_nominal, others) if state is State.LINKED else others
        )
        return AntecedentLabel(heads, heads.union(*(chain for chain in chains if chain & heads)))

    judgements = ((unit, unit.judgements.get(side)) for unit in units.pronouns)
    return {
        unit: label(said.entity, said.state)
        for unit, said in judgements
        if said and said.entity and said.state is not State.SPLIT
    }


def _kappa(
    groups: Sequence[Sequence[tuple[Value, Value]]], match: Callable[[Value, Value], bool]
) -> Agreement:
    """Chance is the mean number of matches if B's labels were shuffled within each group."""
    total = agreed = 0
    by_chance = 0.0
    for pairs in filter(None, groups):
        total += len(pairs)
        agreed += sum(match(a, b) for a, b in pairs)
        of_a, of_b = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
        matches = sum(of_a[a] * of_b[b] for a, b in product(of_a, of_b) if match(a, b))
        by_chance += matches / len(pairs)
    observed = 100 * agreed / total if total else None
    kappa = (agreed - by_chance) / (total - by_chance) if total > by_chance else None
    return Agreement(total, observed, kappa)


# Whole chains

# What an annotator says of a unit: the units of its chain, or none if it is no mention.
ChainLabel = frozenset[Unit]


class MentionOverlap(NamedTuple):
    """How many mentions each of two sides has, and how many they share by head, and exactly."""

    first: int
    second: int
    shared: int
    exact: int

    def f1(self, shared: int) -> float | None:
        total = self.first + self.second
        return 200 * shared / total if total else None


def on_mentions(documents: Sequence[Units], pair: Pair) -> MentionOverlap:
    first = second = shared = exact = 0
    for units in documents:
        for unit in _known_to(units, pair):
            a, b = (unit.judgements[side] for side in pair)
            first += bool(a.entity)
            second += bool(b.entity)
            if a.entity and b.entity:
                shared += 1
                exact += a.mention.spans == b.mention.spans
    return MentionOverlap(first, second, shared, exact)


def conll(documents: Sequence[Units], pair: Pair, convention: Convention) -> ChainScores | None:
    """With the first side as the key. F1 is the same either way round."""
    counts = []
    for units in documents:
        known = _known_to(units, pair)
        key, response = (_entities(known, side) for side in pair)
        if key or response:
            truth = ChainTruth(key, units.placer, convention)
            counts.append(truth.counts(Clusters.of(response)))
    return ChainScores(np.arange(len(counts)), np.array(counts)) if counts else None


def _known_to(units: Units, sides: Sequence[int]) -> list[Unit]:
    """The units of which all these sides have spoken, and which one of them takes for a mention."""
    return [
        unit
        for unit in units.all
        if all(side in unit.judgements for side in sides) and any(map(unit.entity, sides))
    ]


def _entities(units: Sequence[Unit], side: int) -> list[Entity]:
    mentions: dict[str, list[Mention]] = defaultdict(list)
    for unit in units:
        if entity := unit.entity(side):
            mentions[entity.id].append(unit.judgements[side].mention)
    return [Entity(id_, tuple(found)) for id_, found in mentions.items()]


def masi_distance(first: frozenset[object], second: frozenset[object]) -> float:
    """Passonneau's: the Jaccard index counts for 2/3 if one set holds the other, or else 1/3."""
    if first == second:
        return 0
    monotonicity = 2 / 3 if first <= second or second <= first else 1 / 3
    return 1 - monotonicity * len(first & second) / len(first | second)


def alpha(documents: Sequence[Units]) -> tuple[int, float | None]:
    """The number of units, and alpha, which is undefined if all have one label."""
    labelled = [labels for units in documents for labels in _labels(units)]
    counts = Counter(label for labels in labelled for label in labels)
    total = counts.total()
    if len(counts) < 2:
        return len(labelled), None

    distances: dict[tuple[ChainLabel, ChainLabel], float] = {}
    observed = 0.0
    for labels in labelled:
        for pair in permutations(labels, 2):
            if pair not in distances:
                distances[pair] = masi_distance(*pair)
            observed += distances[pair] / (len(labels) - 1)

    # Different labels are at distance 1 unless they share a unit, and then they met above.
    expected: float = total**2 - sum(count**2 for count in counts.values())
    for (first, second), distance in distances.items():
        if first != second:
            expected -= counts[first] * counts[second] * (1 - distance)
    return len(labelled), 1 - observed * (total - 1) / expected


def _labels(units: Units) -> list[list[ChainLabel]]:
    """For each unit of which all the document's annotators have spoken, the label of each."""
    sides = sorted({side for unit in units.all for side in unit.judgements})
    known = _known_to(units, sides) if len(sides) > 1 else []
    chains: dict[Entity | None, set[Unit]] = defaultdict(set)
    for unit in known:
        for entity in filter(None, map(unit.entity, sides)):
            chains[entity].add(unit)
    label_of = {entity: frozenset(chain) for entity, chain in chains.items()}
    return [[label_of.get(unit.entity(side), frozenset()) for side in sides] for unit in known]


# Types and relations


def on_types(documents: Sequence[Units], pair: Pair) -> Agreement:
    """Among the mentions that both have in an entity with a type."""
    types = []
    for units in documents:
        for unit in units.all:
            a, b = map(unit.entity, pair)
            if a and b and a.type and b.type:
                types.append((a.type, b.type))
    return _kappa([types], operator.eq)


def on_relations(documents: Sequence[Units], pair: Pair) -> float | None:
    """F1 in percent. Two match if they have one label, and each entity shares a mention."""
    matched = total = 0
    for units in documents:
        if all(side in units.comparison.present for side in pair):
            of_a, of_b = (_relations_of(units, side) for side in pair)
            total += len(of_a) + len(of_b)
            for own, others in ((of_a, of_b), (of_b, of_a)):
                matched += sum(
                    any(label == its and first & a and second & b for a, b, its in others)
                    for first, second, label in own
                )
    return 100 * matched / total if total else None


def _relations_of(units: Units, side: int) -> list[tuple[set[Unit], set[Unit], str]]:
    gold = units.comparison.present[side]

    def chain(mention: Mention) -> set[Unit]:
        entity = gold.key.gold.entity_of(mention)
        return set(units.chains.get(gold.entities[entity.id], ())) if entity else set()

    return [(chain(r.mention), chain(r.antecedent), r.label) for r in gold.key.gold.relations()]
