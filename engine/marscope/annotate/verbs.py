"""The verbs of a document, and the roles that they give their arguments."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from marscope.core.arrays import NOTHING
from marscope.core.document import Span
from marscope.evaluation.corpus import CorpusEntry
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


def government(entry: CorpusEntry, phrase: int | None) -> Government | None:
    syntax = entry.analysis.syntax
    if phrase is None or syntax.phrase_verb[phrase] == NOTHING:
        return None
    verb = int(syntax.phrase_verb[phrase])
    # A conjunct or an appositive has the role of the word that it hangs from.
    word = int(syntax.phrase_head[phrase])
    while syntax.word_head[word] not in (verb, word):
        word = int(syntax.word_head[word])
    for argument in syntax.arguments_of(verb):
        if argument.head == word:
            return _government(entry, argument)
    lemma = syntax.governor(phrase)
    return Government(lemma, sense_of(lemma, entry.corrections, entry.counted_verbs))


def governments_in(entry: CorpusEntry) -> Iterator[tuple[Argument, Government]]:
    """Each subject and object of each verb."""
    for argument in map(Argument.from_row, entry.analysis.syntax.arguments):
        yield argument, _government(entry, argument)


def _government(entry: CorpusEntry, argument: Argument) -> Government:
    syntax = entry.analysis.syntax
    lemma = syntax.verbs[syntax.word_verb[argument.verb]]
    sense = sense_of(lemma, entry.corrections, entry.counted_verbs, PARTICLES[argument.particle])
    return Government(lemma, sense, argument)


def verbs_in(entry: CorpusEntry) -> list[Verb]:
    """The most frequent first."""
    syntax = entry.analysis.syntax
    verbs = [
        Verb(lemma, sense_of(lemma, entry.corrections, entry.counted_verbs), [])
        for lemma in syntax.verbs
    ]
    for word in np.flatnonzero(syntax.word_verb != NOTHING).tolist():
        verbs[syntax.word_verb[word]].occurrences.append(syntax.word_span(word))
    return sorted(verbs, key=lambda verb: -len(verb.occurrences))
