"""Agreement on whole chains: on the mentions, by CoNLL F1, and by Krippendorff's alpha."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from marscope.agreement.kappa import Pair
from marscope.agreement.units import Unit, Units
from marscope.core.clusters import Clusters, Convention
from marscope.core.document import Entity, Mention
from marscope.evaluation.chains.decided import Decided
from marscope.evaluation.chains.key import ChainTruth
from marscope.evaluation.chains.metrics import ChainScores

# What an annotator says of a unit: the units of its chain, or none if it is no mention.
Label = frozenset[Unit]


class OnMentions(NamedTuple):
    """How many mentions each of two sides has, and how many they share by head, and exactly."""

    first: int
    second: int
    shared: int
    exact: int

    @property
    def F1(self) -> float | None:  # noqa: N802
        return self._f1(self.shared)

    @property
    def exact_F1(self) -> float | None:  # noqa: N802
        return self._f1(self.exact)

    def _f1(self, shared: int) -> float | None:
        total = self.first + self.second
        return 200 * shared / total if total else None


def on_mentions(documents: Sequence[Units], pair: Pair) -> OnMentions:
    first = second = shared = exact = 0
    for units in documents:
        for unit in _known_to(units, pair):
            a, b = (unit.marked[side] for side in pair)
            first += bool(a.entity)
            second += bool(b.entity)
            if a.entity and b.entity:
                shared += 1
                exact += a.mention.spans == b.mention.spans
    return OnMentions(first, second, shared, exact)


def conll(documents: Sequence[Units], pair: Pair, convention: Convention) -> ChainScores | None:
    """With the first side as the key. F1 is the same either way round."""
    counts = []
    for units in documents:
        known = _known_to(units, pair)
        key, response = (_entities(known, side) for side in pair)
        if key or response:
            truth = ChainTruth(Decided(key), units.placer, convention)
            counts.append(truth.counts(Clusters.of(response)))
    return ChainScores(np.arange(len(counts)), np.array(counts)) if counts else None


def _known_to(units: Units, sides: Sequence[int]) -> list[Unit]:
    """The units of which all these sides have spoken, and which one of them takes for a mention."""
    return [
        unit
        for unit in units.all
        if all(side in unit.marked for side in sides) and any(map(unit.entity, sides))
    ]


def _entities(units: Sequence[Unit], side: int) -> list[Entity]:
    mentions: dict[str, list[Mention]] = defaultdict(list)
    for unit in units:
        if entity := unit.entity(side):
            mentions[entity.id].append(unit.marked[side].mention)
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

    distances: dict[tuple[Label, Label], float] = {}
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


def _labels(units: Units) -> list[list[Label]]:
    """For each unit of which all the document's annotators have spoken, the label of each."""
    sides = sorted({side for unit in units.all for side in unit.marked})
    known = _known_to(units, sides) if len(sides) > 1 else []
    chains: dict[Entity | None, set[Unit]] = defaultdict(set)
    for unit in known:
        for entity in filter(None, map(unit.entity, sides)):
            chains[entity].add(unit)
    label_of = {entity: frozenset(chain) for entity, chain in chains.items()}
    return [[label_of.get(unit.entity(side), frozenset()) for side in sides] for unit in known]
