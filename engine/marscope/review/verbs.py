"""The verbs of a document under review, and the roles that they give their arguments."""

from typing import NamedTuple

import numpy as np

from marscope.arrays import NOTHING
from marscope.document import Span
from marscope.evaluation.corpus import Entry
from marscope.verbs.classes import Ruling, Theta, ruling_on


class Government(NamedTuple):
    verb: str
    ruling: Ruling
    theta: Theta


class Verb(NamedTuple):
    lemma: str
    ruling: Ruling
    occurrences: list[Span]


def government(entry: Entry, phrase: int) -> Government | None:
    if not (verb := entry.analysis.governor(phrase)):
        return None
    theta = Theta(entry.analysis.tables.phrase_theta[phrase])
    return Government(verb, ruling_on(verb, entry.corrections), theta)


def verbs_in(entry: Entry) -> list[Verb]:
    """The most frequent first."""
    outline = entry.analysis.outline
    verbs = [Verb(lemma, ruling_on(lemma, entry.corrections), []) for lemma in entry.analysis.verbs]
    for word in np.flatnonzero(outline.word_verb != NOTHING).tolist():
        verbs[outline.word_verb[word]].occurrences.append(outline.word_span(word))
    return sorted(verbs, key=lambda verb: -len(verb.occurrences))
