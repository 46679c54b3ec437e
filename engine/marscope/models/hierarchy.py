"""Spread labelled counts over a hierarchy such as WordNet's, by the chi-squared test."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

SIGNIFICANCE = 0.05


class AnimacyCounts(NamedTuple):
    animate: float
    inanimate: float


def classify_nodes(
    parents: Mapping[str, Sequence[str]], seen: Mapping[str, AnimacyCounts]
) -> dict[str, bool | None]:
    """Whether each node is animate. An unseen node inherits; None is for a mixed one."""
    children = defaultdict(list)
    for node, above in parents.items():
        for parent in above:
            children[parent].append(node)

    @cache
    def cells(node: str) -> list[AnimacyCounts]:
        """The node's own counts and the totals of its hyponyms, where there are any."""
        below = (
            AnimacyCounts(*map(sum, zip(*found, strict=True)))
            for c in children[node]
            if (found := cells(c))
        )
        return [*below, *([seen[node]] if node in seen else [])]

    @cache
    def class_of(node: str) -> bool | None:
        if found := cells(node):
            animate = sum(cell.animate for cell in found) > sum(cell.inanimate for cell in found)
            return animate if _holds(animate, found) else None
        return next((known for known in map(class_of, parents[node]) if known is not None), None)

    return {node: class_of(node) for node in parents}


def _holds(animate: bool, cells: list[AnimacyCounts]) -> bool:
    """Observed is each cell's count in the class, and expected is its whole count."""
    from scipy.stats import chi2

    statistic = sum((c.inanimate if animate else c.animate) ** 2 / sum(c) for c in cells)
    return not statistic or bool(statistic < chi2.isf(SIGNIFICANCE, max(len(cells) - 1, 1)))
