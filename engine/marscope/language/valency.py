"""The subject and objects of each verb, with what decides their thematic roles."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from marscope.core.arrays import Ints
from marscope.language.agreement import is_personal_name
from marscope.language.arguments import RELATIVES, SUBJECTS, is_main_verb, subject_of
from marscope.language.lexicon import noun_senses
from marscope.language.tree import Word

# The first stands for none.
PARTICLES = (
    "",
    *"about along apart around away back by down in off on out over through up".split(),
)
PEOPLE = frozenset(
    """i me we us you he him she her who whom whoever one people myself ourselves yourself himself
    herself someone somebody anyone anybody everyone everybody nobody""".split()
)
# These stand for people about as often as for things.
EITHER = frozenset("they them themselves those some many few all both each other others".split())
# In "it seems that she left", "it" is no argument.
TAKE_EMPTY_IT = frozenset("be seem appear happen turn".split())


class ArgumentSlot(IntEnum):
    """Where an argument stands, and for a subject what else its verb has."""

    LONE_SUBJECT = 0
    SUBJECT_WITH_OBJECT = 1
    SUBJECT_WITH_CLAUSE = 2
    SUBJECT_WITH_PREDICATE = 3
    OBJECT = 4
    PASSIVE_SUBJECT = 5
    INDIRECT_OBJECT = 6
    PASSIVE_SUBJECT_WITH_OBJECT = 7

    @property
    def position(self) -> str:
        if self in (ArgumentSlot.PASSIVE_SUBJECT, ArgumentSlot.PASSIVE_SUBJECT_WITH_OBJECT):
            return "passive subject"
        if self in (ArgumentSlot.OBJECT, ArgumentSlot.INDIRECT_OBJECT):
            return "object"
        return "subject"


class Animacy(IntEnum):
    """Names, groups and "they" are UNCLEAR."""

    INANIMATE = -1
    UNCLEAR = 0
    ANIMATE = 1


class Argument(NamedTuple):
    """`verb` and `head` are words, and `particle` is a place in PARTICLES."""

    verb: int
    head: int
    slot: ArgumentSlot
    animacy: Animacy
    particle: int

    @classmethod
    def from_row(cls, row: Ints) -> "Argument":
        verb, head, slot, animacy, particle = row.tolist()
        return cls(verb, head, ArgumentSlot(slot), Animacy(animacy), particle)


def arguments_in(words: list[Word]) -> Iterator[Argument]:
    """In the order of their verbs."""
    for verb in filter(is_main_verb, words):
        particle = verb.child("prt")
        place = PARTICLES.index(particle.lower) if particle and particle.lower in PARTICLES else 0
        for head, slot in _slots(verb):
            yield Argument(verb.index, head.index, slot, animacy_of(head), place)


def _slots(verb: Word) -> Iterator[tuple[Word, ArgumentSlot]]:
    if verb.child("expl") and (existing := verb.child("attr", "nsubj")):
        # What follows "there is" is the real subject.
        yield existing, ArgumentSlot.LONE_SUBJECT
        return
    subject = verb.child(*SUBJECTS) or subject_of(verb)
    if subject and not (_is_empty_it(subject, verb) or _is_modal(verb)):
        yield subject, _subject_slot(verb, subject)
    for child in verb.children:
        if child.dep == "dobj":
            yield child, ArgumentSlot.OBJECT
        elif child.dep == "dative" and not child.child("pobj"):
            yield child, ArgumentSlot.INDIRECT_OBJECT


def _is_modal(verb: Word) -> bool:
    """In "has to leave", "is going to leave" and "used to leave", only "leave" gives a role."""
    lower = verb.child("xcomp")
    if lower is None or lower.tag != "VB" or verb.child("dobj", "nsubjpass"):
        return False
    return verb.lemma == "have" or verb.lower in ("going", "gon", "used")


def _is_empty_it(subject: Word, verb: Word) -> bool:
    if subject.lower != "it" or verb.lemma not in TAKE_EMPTY_IT:
        return False
    return bool(verb.child("ccomp") or (verb.lemma == "be" and verb.child("xcomp")))


def _subject_slot(verb: Word, subject: Word) -> ArgumentSlot:
    if _is_passive(verb):
        if verb.child("dobj"):
            return ArgumentSlot.PASSIVE_SUBJECT_WITH_OBJECT
        return ArgumentSlot.PASSIVE_SUBJECT
    if verb.child("dobj") or _has_gap(verb, subject):
        return ArgumentSlot.SUBJECT_WITH_OBJECT
    if verb.child("acomp", "attr", "oprd"):
        return ArgumentSlot.SUBJECT_WITH_PREDICATE
    if verb.child("ccomp", "xcomp"):
        return ArgumentSlot.SUBJECT_WITH_CLAUSE
    return ArgumentSlot.LONE_SUBJECT


def _is_passive(verb: Word) -> bool:
    """In "it was washed and dried", the second verb has no auxiliary of its own."""
    while verb.dep == "conj" and verb.tag == "VBN" and not verb.child("aux", "auxpass", *SUBJECTS):
        verb = verb.head
    return verb.child("auxpass", "nsubjpass") is not None


def _has_gap(verb: Word, subject: Word) -> bool:
    """In "the door she opened" the noun is the object, but not in "the room where she slept"."""
    if verb.dep != "relcl" or subject.lower in RELATIVES or subject.head is not verb:
        return False
    noun = noun_senses(verb.head.lemma)
    if verb.head.lemma in ("way", "time", "reason", "place") or (noun and noun.beginner == "time"):
        return False
    for child in verb.children:
        is_stranded = child.dep == "prep" and not child.child("pobj", "pcomp")
        is_fronted = child.dep == "prep" and child.index < subject.index
        if is_stranded or is_fronted or child.tag == "WRB" or child.dep in ("ccomp", "xcomp"):
            return False
    return True


def animacy_of(head: Word) -> Animacy:
    """From the word alone, since its verb is what is to be judged."""
    if head.lower in ("which", "that") and head.head.dep == "relcl":
        head = head.head.head
    if head.lower in PEOPLE or is_personal_name(head):
        return Animacy.ANIMATE
    if head.lower in EITHER or head.pos in ("PROPN", "NUM"):
        return Animacy.UNCLEAR
    if head.pos != "NOUN":
        return Animacy.INANIMATE
    senses = noun_senses(head.lemma)
    if senses is None or senses.beginner == "group":
        return Animacy.UNCLEAR
    return Animacy.ANIMATE if senses.beginner in ("person", "animal") else Animacy.INANIMATE
