"""Nouns that stand for someone who was just named: "Ida Berg won. The painter was moved."

The training texts have too few of these for the fitted scores to link them.
"""

from itertools import groupby, pairwise

from marscope.core.document import Form
from marscope.language.arguments import Role
from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase, conjuncts_of
from marscope.language.profiles import PEOPLE, SemanticClass, profiles
from marscope.language.shapes import Shape, descriptions_of, shape_of

# What a person is known for. "The doctor" and "the driver" are not here, since a scene may bring
# those along without introducing them.
CALLINGS = frozenset(
    """actor actress architect artist astronaut astronomer athlete author billionaire biologist
    boxer businessman businesswoman cellist champion chemist comedian composer cyclist dancer
    diplomat economist engineer entrepreneur explorer filmmaker footballer golfer guitarist
    historian inventor journalist linguist mathematician midfielder musician naturalist novelist
    painter performer philosopher physicist pianist playwright poet politician rapper researcher
    scholar scientist sculptor singer songwriter sprinter star statesman striker swimmer violinist
    writer""".split()
)


def epithets(text: Discourse) -> dict[Phrase, Phrase]:
    """The name for each subject such as "the painter", where no painter has come up before and
    the last sentence was about one named person."""
    sentences = [list(group) for _, group in groupby(text.nominals, lambda noun: noun.sentence)]
    first_with = {noun.noun: noun for noun in reversed(text.nominals)}
    found = {}
    for before, nouns in pairwise(sentences):
        for noun in nouns:
            is_new = first_with[noun.noun] is noun and noun.sentence == before[0].sentence + 1
            if is_new and _is_calling(noun) and (name := _only_person_in(before, text)):
                found[noun] = name
    return found


def _is_calling(noun: Phrase) -> bool:
    is_plain = noun.last == noun.head.index and not noun.head.child("appos", "conj")
    is_definite = shape_of(noun) is Shape.DEFINITE and noun.head.tag == "NN"
    return noun.noun in CALLINGS and noun.role is Role.SUBJECT and is_plain and is_definite


def _only_person_in(nouns: list[Phrase], text: Discourse) -> Phrase | None:
    profile_of = text.derived(profiles)
    people = [noun for noun in nouns if profile_of[noun].semantic_class in PEOPLE]
    names = (noun for noun in people if profile_of[noun].semantic_class is SemanticClass.PERSON)
    name = next(names, None)
    if name is None or name.role is not Role.SUBJECT or name.form is not Form.NOUN_PHRASE:
        return None
    own = {name.head, *descriptions_of(name.head)}
    own.update(*(conjuncts_of(word) for word in own - {name.head}))
    return name if all(person.head in own for person in people) else None
