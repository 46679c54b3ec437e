"""The classifier, trained on the lexicon, for the verbs that the lexicon lacks."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from marscope.core.document import Document
from marscope.core.progress import Progress
from marscope.language.model import find_model
from marscope.verbs.classes import FEWEST_USES
from marscope.verbs.classifier import FEATURES, Classifier
from marscope.verbs.dataset import ALL_COUNTS, Dataset
from marscope.verbs.learners import Regression
from marscope.verbs.lexicon import Sense, Shares, Source, listed_classes, shipped_lexicon
from marscope.verbs.streaming import count_documents

# Fewer than the paper's method asks for, since a rare verb's roles are shown only where sure.
FEWEST_TO_GUESS = 5


class Guesser:
    """One learner gives the class, and another the role of a subject without an object."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._listed = listed_classes()
        self.classifier = Classifier(dataset, self._listed, FEWEST_TO_GUESS)
        known = [verb for verb in self._listed if dataset.uses(verb) >= FEWEST_USES]
        roles = [
            "agent" if shipped_lexicon()[verb].shares.lone > 0.5 else "theme" for verb in known
        ]
        self._agency = Regression(dataset.rows(known, FEATURES), np.array(roles))

    def unlisted(self, verbs: Iterable[str], source: Source) -> dict[str, Sense]:
        """Those of the verbs that no list has, and that are not too rare."""
        found = {}
        for verb in sorted(set(verbs) - self._listed.keys()):
            verb_class, probability, _ = self.classifier.classify(verb)
            if verb_class:
                found[verb] = Sense(verb_class, source, probability, Shares(self._lone_share(verb)))
        return found

    def _lone_share(self, verb: str) -> float:
        """With few uses it stays near the share of an unknown verb."""
        chances = self._agency.probabilities(self.dataset.rows([verb], FEATURES))[0]
        guess = float(chances[self._agency.classes.index("agent")])
        uses = self.dataset.uses(verb)
        return (uses * guess + FEWEST_TO_GUESS * Shares().lone) / (uses + FEWEST_TO_GUESS)


@cache
def shipped_guesser() -> Guesser:
    return Guesser(Dataset(ALL_COUNTS))


def learn_from(
    documents: Sequence[Document], model: str, progress: Progress
) -> tuple[Guesser, dict[str, Sense]]:
    """Add the documents to the shipped counts, and classify their verbs that have no class."""
    counts = count_documents(documents, find_model(model, progress), progress)
    progress("Classifying", None)
    dataset = Dataset(ALL_COUNTS)
    dataset.counts.add(counts)
    guesser = Guesser(dataset)
    return guesser, guesser.unlisted(counts.verbs.keys() - shipped_lexicon().keys(), Source.CORPUS)
