"""The two filters that rest on classifiers. A preset says which classifier each uses."""

import hashlib
from functools import cache, lru_cache
from pathlib import Path

from marscope.core.folders import DATA
from marscope.core.pronouns import Gender
from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase
from marscope.models import animacy, it
from marscope.models.learners import LEARNERS, Learner
from marscope.models.storage import load_learner
from marscope.scoring.rules import AnaphorFilter, Anaphoricity, CandidateFilter

DEFAULT_IT = "logistic"
SHIPPED_IT = (*LEARNERS, it.NEURAL)


def it_filter(source: str = DEFAULT_IT) -> AnaphorFilter:
    """`source` is the name of a shipped learner, or the path of a trained file."""
    if source in SHIPPED_IT:
        return _it_filter(source, "", source == it.NEURAL)
    reads_vectors = it.reads_vectors(load_learner(Path(source), it.TASK))
    digest = hashlib.sha256(Path(source).read_bytes()).hexdigest()
    return _it_filter(source, digest, reads_vectors)


@lru_cache
def _it_filter(source: str, digest: str, reads_vectors: bool) -> AnaphorFilter:
    """Presets with the same classifier get the same rule, and so the same method."""

    def classify(pronoun: Phrase, text: Discourse) -> Anaphoricity | None:
        return anaphoricity(_learner(source, digest), pronoun, text)

    about = (
        "An “it” that the classifier takes to stand for no noun phrase (“it rains”, “it is easy "
        "to…”) gets no antecedent."
    )
    return AnaphorFilter(
        "it",
        "non-nominal it",
        about,
        classify,
        source=source,
        digest=digest,
        needs_language_model=reads_vectors,
    )


def anaphoricity(learner: Learner, pronoun: Phrase, text: Discourse) -> Anaphoricity | None:
    if pronoun.head.lower != "it":
        return None
    label, confidence, evidence = it.classify(learner, pronoun, text)
    because = "; ".join(evidence)
    if label == it.NOMINAL:
        return Anaphoricity(True, confidence, f"nominal {confidence:.0%} ({because})")
    reason = f"not nominal {confidence:.0%}, likely {label} ({because})"
    return Anaphoricity(False, 1 - confidence, reason)


@lru_cache(maxsize=4)
def _learner(source: str, digest: str) -> Learner:
    """The `digest` tells a file that was trained again from its earlier self."""
    return learner_of(source)


def learner_of(source: str) -> Learner:
    return load_learner(classifier_file(source), it.TASK)


def classifier_file(source: str) -> Path:
    return DATA / f"it-{source}.json.gz" if source in SHIPPED_IT else Path(source)


@cache
def animacy_filter(source: str) -> CandidateFilter:
    method = animacy.METHODS[source]

    def veto(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
        if pronoun.gender is None:
            return None
        found = text.derived(method).get(candidate)
        needs_animate = pronoun.gender is not Gender.NEUTER
        if found and found.is_animate != needs_animate:
            return f"{'animate' if found.is_animate else 'inanimate'}: {found.reason}"
        return None

    about = "“He” and “she” need an animate candidate, and “it” an inanimate one."
    return CandidateFilter("animacy", "animacy agreement", about, veto, source=source)
