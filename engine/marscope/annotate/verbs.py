"""The verbs of a document, and the roles that they give their arguments."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from marscope.core.arrays import NOTHING
from marscope.core.document import Span
from marscope.evaluation.corpus import Entry
from marscope.language.valency import PARTICLES, Argument, ArgumentSlot
from marscope.verbs.classes import VerbClass
from marscope.verbs.lexicon import Sense, sense_of
from marscope.verbs.roles import RoleAssignment, decide


class Government(NamedTuple):
    """A verb and a word that it governs. Only a subject or an object has an `argument`."""

    verb: str
    sense: Sense
    argument: Argument | None = None

    @property
    def verdict(self) -> RoleAssignment | None:
        return decide(self.argument, self.sense) if self.argument else None

    @property
    def fits_class(self) -> bool:
        """A use with an object is in another sense than the one that made a verb intransitive."""
        if self.argument is None or self.sense.verb_class is not VerbClass.INTRANSITIVE:
            return True
        slot = self.argument.slot
        return slot.position == "subject" and slot is not ArgumentSlot.SUBJECT_WITH_OBJECT


class Verb(NamedTuple):
    lemma: str
    sense: Sense
    occurrences: list[Span]


def government(entry: Entry, phrase: int | None) -> Government | None:
    outline = entry.analysis.outline
    if phrase is None or outline.phrase_verb[phrase] == NOTHING:
        return None
    verb = int(outline.phrase_verb[phrase])
    # A conjunct or an appositive has the role of the word that it hangs from.
    word = int(outline.phrase_head[phrase])
    while outline.word_head[word] not in (verb, word):
        word = int(outline.word_head[word])
    for argument in outline.arguments_of(verb):
        if argument.head == word:
            return _government(entry, argument)
    lemma = outline.governor(phrase)
    return Government(lemma, sense_of(lemma, entry.corrections, entry.counted_verbs))


def governments_in(entry: Entry) -> Iterator[tuple[Argument, Government]]:
    """Each subject and object of each verb."""
    for argument in map(Argument.from_row, entry.analysis.outline.arguments):
        yield argument, _government(entry, argument)


def _government(entry: Entry, argument: Argument) -> Government:
    outline = entry.analysis.outline
    lemma = outline.verbs[outline.word_verb[argument.verb]]
    sense = sense_of(lemma, entry.corrections, entry.counted_verbs, PARTICLES[argument.particle])
    return Government(lemma, sense, argument)


def verbs_in(entry: Entry) -> list[Verb]:
    """The most frequent first."""
    outline = entry.analysis.outline
    verbs = [
        Verb(lemma, sense_of(lemma, entry.corrections, entry.counted_verbs), [])
        for lemma in outline.verbs
    ]
    for word in np.flatnonzero(outline.word_verb != NOTHING).tolist():
        verbs[outline.word_verb[word]].occurrences.append(outline.word_span(word))
    return sorted(verbs, key=lambda verb: -len(verb.occurrences))
