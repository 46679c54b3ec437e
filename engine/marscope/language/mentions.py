"""Every mention of a document: its noun phrases, the pronouns of all persons, nouns that modify
other nouns, and "here" and "there"."""

from enum import StrEnum

from marscope.core.document import Form
from marscope.core.pronouns import Number
from marscope.language.agreement import name_of
from marscope.language.arguments import Role, preposition_of, role_of, subject_of, verb_of
from marscope.language.discourse import Discourse
from marscope.language.phrases import DEMONSTRATIVES, Phrase, conjuncts_of
from marscope.language.shapes import Shape, is_common_noun, is_name, shape_of
from marscope.language.tree import Word


class Kind(StrEnum):
    """Each kind of mention finds its antecedent in its own way."""

    I = "“I”"  # noqa: E741
    WE = "“we”"
    YOU = "“you”"
    THIRD_PERSON = "a third-person pronoun"
    DEMONSTRATIVE = "a lone demonstrative"
    NAME = "a name"
    DEFINITE = "a noun with “the”"
    POINTED = "a noun with a demonstrative"
    POSSESSED = "a noun with a possessor"
    INDEFINITE = "a noun with “a” or a quantifier"
    BARE_SINGULAR = "a bare singular"
    BARE_PLURAL = "a bare plural"
    MODIFIER = "a noun that modifies another"
    NAME_MODIFIER = "a name that modifies a noun"
    COORDINATION = "a coordination"
    ADVERB = "“here” or “there”"
    OTHER = "a phrase with no noun"


KINDS = list(Kind)
# These are taken for mentions only if they are in a chain with another.
DOUBTFUL = (Kind.THIRD_PERSON, Kind.MODIFIER, Kind.ADVERB)

PERSONS = {
    **dict.fromkeys("i me my mine myself".split(), Kind.I),
    **dict.fromkeys("we us 's ’s our ours ourselves".split(), Kind.WE),
    **dict.fromkeys("you ya your yours yourself yourselves".split(), Kind.YOU),
}
KIND_OF_SHAPE = {
    Shape.COORDINATION: Kind.COORDINATION,
    Shape.NAME: Kind.NAME,
    Shape.DEMONSTRATIVE: Kind.DEMONSTRATIVE,
    Shape.POSSESSED: Kind.POSSESSED,
    Shape.BARE_SINGULAR: Kind.BARE_SINGULAR,
    Shape.BARE_PLURAL: Kind.BARE_PLURAL,
    Shape.DEFINITE: Kind.DEFINITE,
    Shape.POINTED: Kind.POINTED,
    Shape.INDEFINITE: Kind.INDEFINITE,
    Shape.NEGATED: Kind.INDEFINITE,
    Shape.QUANTIFIED: Kind.INDEFINITE,
}
LONGEST_NAME = 8
NOUN_MODIFIERS = ("compound", "nmod")


def all_mentions(text: Discourse) -> dict[Phrase, Kind]:
    """In the order of their heads. No two have the same words."""
    found = {(phrase.first, phrase.last): (phrase, _kind_of(phrase)) for phrase in text.phrases}
    for word in text.words:
        if further := _further_mention(word):
            found.setdefault((further[0].first, further[0].last), further)
    return dict(sorted(found.values(), key=lambda pair: (pair[0].head.index, pair[0].last)))


def mention_numbers(text: Discourse) -> dict[Phrase, int]:
    """Every table and every answer gives a mention by this number."""
    mentions = text.derived(all_mentions)
    numbers = {(phrase.first, phrase.last): number for number, phrase in enumerate(mentions)}
    return {phrase: numbers[phrase.first, phrase.last] for phrase in (*mentions, *text.phrases)}


def _kind_of(phrase: Phrase) -> Kind:
    if phrase.is_pronoun:
        return Kind.THIRD_PERSON
    if phrase.head.lower in DEMONSTRATIVES and phrase.first < phrase.last:
        return Kind.OTHER  # As in "those who stayed".
    return KIND_OF_SHAPE.get(shape_of(phrase), Kind.OTHER)


def _further_mention(word: Word) -> tuple[Phrase, Kind] | None:
    """The mention that the word heads, if it is not among the noun phrases."""
    if word.lower in PERSONS and word.pos == "PRON":
        kind = PERSONS[word.lower]
        number = {Kind.I: Number.SINGULAR, Kind.WE: Number.PLURAL}.get(kind)
        return _phrase(word, word.index, Form.PRONOUN, kind.name.lower(), number), kind
    if word.lower in ("here", "there") and word.pos == "ADV":
        return _phrase(word, word.index, Form.OTHER, word.lower, None), Kind.ADVERB
    if word.dep in NOUN_MODIFIERS and (is_common_noun(word) or is_name(word)):
        if is_name(word) and is_name(word.head):
            return None  # A part of a name.
        kind = Kind.NAME_MODIFIER if is_name(word) else Kind.MODIFIER
        first = word.edges[0]
        return _phrase(word, first, Form.NOUN_PHRASE, word.lemma, None), kind
    return None


def _phrase(head: Word, first: int, form: Form, noun: str, number: Number | None) -> Phrase:
    place = role_of(head), verb_of(head), preposition_of(head)
    return Phrase(head, first, head.index, form, noun, number, None, *place, is_definite=True)


def modifiers_of(head: Word) -> list[str]:
    """The lemmas that narrow down what a noun means: "red" and "ship" in "the ship's red sail"."""
    found = []
    for child in head.children:
        if child.dep in ("amod", "nummod", *NOUN_MODIFIERS):
            found += [word.lemma for word in name_of(child)]
        elif child.dep == "prep" and (noun := child.child("pobj")):
            found.append(noun.lemma)
    return found


def possessor_of(head: Word) -> str:
    possessor = head.child("poss")
    return possessor.lemma if possessor else ""


def in_apposition_to(phrase: Phrase) -> Word | None:
    head = phrase.head
    return head.head if head.dep == "appos" else None


def governing_words(phrase: Phrase) -> str:
    """The word that the phrase hangs from, and if that is a preposition, the one above too."""
    above = phrase.head.head
    return f"{above.head.lemma} {above.lemma}" if phrase.preposition else above.lemma


def predicated_of(phrase: Phrase) -> Word | None:
    """What is said to be the phrase: for "a cook", "Ann" in "Ann is a cook"."""
    verb = phrase.verb
    if verb is None:
        return None
    if phrase.role is Role.COMPLEMENT or (phrase.preposition and phrase.preposition.lower == "as"):
        return verb.child("dobj", "nsubjpass") or subject_of(verb)
    return None


def is_negated(phrase: Phrase) -> bool:
    return bool(phrase.verb and phrase.verb.child("neg"))


def is_address(phrase: Phrase) -> bool:
    """Whether it may be a form of address, as "Ann" is in "Come in, Ann"."""
    head = phrase.head
    is_loose = head.dep in ("npadvmod", "intj", "dep", "appos") or head.head is head
    return is_loose and not head.child("det", "nummod") and not conjuncts_of(head)


def initials_of(phrase: Phrase, words: list[Word]) -> str:
    """In lower case: "un" for "the United Nations"."""
    inside = words[phrase.first : min(phrase.last + 1, phrase.head.index + LONGEST_NAME)]
    initials = [word.lower[0] for word in inside if word.form[0].isupper() and word.dep != "det"]
    return "".join(initials) if len(initials) > 1 else ""
