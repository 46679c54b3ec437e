"""Observed agreement and Cohen's kappa, for the class of a pronoun and for its antecedent."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from statistics import fmean
from typing import NamedTuple, TypeVar

from marscope.agreement.pronouns import ComparedPronoun, Opinion, classes, name_the_same

Label = TypeVar("Label")
# Two sides, by their numbers.
Pair = tuple[int, int]


class Agreement(NamedTuple):
    """`observed` is in percent. Kappa is undefined where chance alone gives full agreement."""

    pronouns: int
    observed: float | None
    kappa: float | None


def on_class(items: Sequence[ComparedPronoun], pair: Pair) -> Agreement:
    labels = [classes(a, b) for _, a, b in _decided_by(items, pair)]
    agreed = sum(a == b for a, b in labels)
    return _kappa(len(labels), agreed, _agreed_by_chance(labels, operator.eq))


def on_antecedent(items: Sequence[ComparedPronoun], pair: Pair) -> Agreement:
    """Among the pronouns that both link to one entity. Chance is the agreement between A's choice
    for one pronoun and B's for any of its document, since no entity is in two."""
    documents: dict[object, list[tuple[Opinion, Opinion]]] = defaultdict(list)
    for item, a, b in _decided_by(items, pair):
        if a.names_one_entity and b.names_one_entity:
            documents[item.entry].append((_entity_alone(a), _entity_alone(b)))
    links = [link for in_document in documents.values() for link in in_document]
    agreed = sum(name_the_same(a, b) for a, b in links)
    by_chance = sum(_agreed_by_chance(found, name_the_same) for found in documents.values())
    return _kappa(len(links), agreed, by_chance)


def mean_of(agreements: Sequence[Agreement]) -> Agreement:
    """Over the pairs of annotators, which for kappa is Light's figure."""
    return Agreement(
        max(agreement.pronouns for agreement in agreements),
        mean_of_defined([agreement.observed for agreement in agreements]),
        mean_of_defined([agreement.kappa for agreement in agreements]),
    )


def mean_of_defined(values: Sequence[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def _decided_by(
    items: Sequence[ComparedPronoun], pair: Pair
) -> Iterator[tuple[ComparedPronoun, Opinion, Opinion]]:
    for item in items:
        a, b = (item.opinions[side] for side in pair)
        if a and b:
            yield item, a, b


def _entity_alone(opinion: Opinion) -> Opinion:
    """So that all the choices of one entity are one label."""
    return opinion._replace(linked=(), note="", unsure=False)


def _agreed_by_chance(
    pairs: Sequence[tuple[Label, Label]], match: Callable[[Label, Label], bool]
) -> float:
    """How many pairs would match, on average, if B's labels were shuffled."""
    if not pairs:
        return 0
    counts_of_a = Counter(a for a, _ in pairs)
    counts_of_b = Counter(b for _, b in pairs)
    matches = sum(
        counts_of_a[a] * counts_of_b[b] for a, b in product(counts_of_a, counts_of_b) if match(a, b)
    )
    return matches / len(pairs)


def _kappa(total: int, agreed: int, by_chance: float) -> Agreement:
    observed = 100 * agreed / total if total else None
    kappa = (agreed - by_chance) / (total - by_chance) if total > by_chance else None
    return Agreement(total, observed, kappa)
