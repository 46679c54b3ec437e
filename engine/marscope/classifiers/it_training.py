"""Train the "it" classifier on gold, and choose between its learners by cross-validation."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from marscope.classifiers.it import NOMINAL, decide, features
from marscope.classifiers.learners import LEARNERS, Learner, Row
from marscope.errors import MarscopeError
from marscope.evaluation.corpus import Entry
from marscope.evaluation.folds import held_out
from marscope.evaluation.labels import it_class
from marscope.mars.discourse import Discourse
from marscope.progress import Progress

FOLDS = 10
FEWEST = 10


class Instance(NamedTuple):
    row: Row
    label: str


@dataclass(frozen=True)
class Training:
    """`accuracies` are cross-validated, in percent, for telling nominal from not."""

    learner: Learner
    labels: Counter[str]
    accuracies: dict[str, float]


def instances(entry: Entry, text: Discourse) -> list[Instance]:
    labelled = ((it, it_class(entry, number)) for number, it in enumerate(text.pronouns))
    return [
        Instance(tuple(features(it, text).values()), label)
        for it, label in labelled
        if it.head.lower == "it" and label
    ]


def train(documents: Sequence[list[Instance]], learner: str | None, progress: Progress) -> Training:
    """Fit the named learner, or else the one that cross-validates better."""
    everything = [instance for document in documents for instance in document]
    labels = Counter(label for _, label in everything)
    if min(labels[NOMINAL], labels.total() - labels[NOMINAL]) < FEWEST:
        raise MarscopeError(
            f"too little gold: {labels[NOMINAL]} instances of “it” with an antecedent and "
            f"{labels.total() - labels[NOMINAL]} without; training needs {FEWEST} of each"
        )
    accuracies = {}
    for name in [learner] if learner else LEARNERS:
        hits = list(_cross_validate(name, documents, progress))
        accuracies[name] = 100 * sum(hits) / len(hits)
    best = max(accuracies, key=accuracies.__getitem__)
    return Training(_fit(best, everything), labels, accuracies)


def _fit(learner: str, found: list[Instance]) -> Learner:
    return LEARNERS[learner].fit([row for row, _ in found], [label for _, label in found])


def _cross_validate(
    learner: str, documents: Sequence[list[Instance]], progress: Progress
) -> Iterator[bool]:
    """Folds keep documents whole, since their instances resemble each other. With only a few
    documents, they are of single instances."""
    units = [document for document in documents if document]
    if len(units) < FOLDS:
        units = [[instance] for document in units for instance in document]
    for number, (seen, unseen) in enumerate(held_out(units, FOLDS)):
        progress(f"Cross-validating the {learner} learner", number / FOLDS)
        taught, tested = (
            [instance for unit in part for instance in unit] for part in (seen, unseen)
        )
        if len({label for _, label in taught}) < 2:
            guesses = [taught[0].label] * len(tested)
        else:
            model = _fit(learner, taught)
            guesses = [decide(model, p)[0] for p in model.predict([r for r, _ in tested]).tolist()]
        for guess, (_, label) in zip(guesses, tested, strict=True):
            yield (guess == NOMINAL) == (label == NOMINAL)
