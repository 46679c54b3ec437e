"""Which instances of "it" are nominal anaphora (section 2.2.2 of the paper)."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from marscope.core.arrays import Floats
from marscope.language.discourse import Discourse
from marscope.language.it_features import describe
from marscope.language.phrases import Phrase
from marscope.models.encoding import FULL, encoding_of
from marscope.models.learners import Learner, Logistic

TASK = "it"
# The logistic learner, given the language model's vector and attention too.
NEURAL = "neural"
NOMINAL = "nominal anaphoric"
# Cross-validated accuracy is level from here to 0.55, and the lowest value loses fewest anaphors.
THRESHOLD = 0.35
EVIDENCE = 3


class ItClassification(NamedTuple):
    """`confidence` is in the choice that matters: nominal or not."""

    label: str
    confidence: float
    evidence: list[str]


def features(it: Phrase, text: Discourse) -> dict[str, str]:
    return describe(it.head, text.words, text.place_in_paragraph(it))


def vector_of(it: Phrase, text: Discourse) -> Floats | None:
    """As a table of one row, if the language model has read the text: its vector, and the most
    attention that each head finds between it and a noun phrase."""
    encoding = text.derived(encoding_of)
    if encoding is None:
        return None
    number = bisect_left(text.pronouns, it.head.index, key=lambda pronoun: pronoun.head.index)
    phrases, attention = encoding.seen_with(number)
    nominal = np.array([not text.phrases[phrase].is_pronoun for phrase in phrases], bool)
    strongest = attention[nominal].max(axis=0, initial=0) / FULL
    return np.concatenate([encoding.vectors[number], strongest])[None]


def reads_vectors(learner: Learner) -> bool:
    return isinstance(learner, Logistic) and bool(learner.dense)


def decide(learner: Learner, probabilities: Sequence[float]) -> tuple[str, float]:
    """The other classes outvote the nominal one together, and then the likeliest is named."""
    shares = dict(zip(learner.classes, probabilities, strict=True))
    nominal = shares.pop(NOMINAL, 0)
    if nominal >= THRESHOLD:
        return NOMINAL, nominal
    return max(shares, key=shares.__getitem__), 1 - nominal


def classify(learner: Learner, it: Phrase, text: Discourse) -> ItClassification:
    described = features(it, text)
    row = tuple(described.values())
    label, confidence = decide(learner, learner.predict([row], vector_of(it, text))[0].tolist())
    for_nominal = learner.evidence(row, NOMINAL)
    support = for_nominal if label == NOMINAL else -for_nominal
    strongest = [n for n in np.argsort(-support, kind="stable")[:EVIDENCE] if support[n] > 0]
    evidence = [f"{list(described)[n]}: {row[n]}" for n in strongest]
    if reads_vectors(learner):
        evidence.append("with RoBERTa's vector and attention")
    return ItClassification(label, confidence, evidence)
