"""Where a person is neither "he" nor "she": "they" for someone named, and "it" in a contract."""

from marscope.core.pronouns import FAMILY_OF, Family, Number
from marscope.language.discourse import Discourse, Window
from marscope.language.phrases import Phrase
from marscope.language.profiles import (
    GROUPS,
    PEOPLE,
    SemanticClass,
    parties,
    profiles,
    shows_gender,
)
from marscope.language.shapes import Binding, binding_of, descriptions_of, is_name

# Where "they" would find others to stand for.
IN_SIGHT = Window(sentences=3, paragraph_breaks=100)
NAMED = (SemanticClass.PERSON, SemanticClass.ACTOR)


def lone_people(text: Discourse) -> dict[Phrase, list[Phrase]]:
    """For each "they", the names of the one person in sight, unless that person has a gender or
    there is a group or a plural. Other pronouns have none."""
    return {
        pronoun: _lone_person(pronoun, text) if FAMILY_OF[pronoun.head.lower] is Family.THEY else []
        for pronoun in text.pronouns
    }


def _lone_person(pronoun: Phrase, text: Discourse) -> list[Phrase]:
    known, near = text.derived(profiles), text.candidates(pronoun, IN_SIGHT)
    names = [p for p in near if is_name(p.head) and known[p].semantic_class in NAMED]
    if len({name.noun for name in names}) != 1 or any(shows_gender(p.head) for p in names):
        return []
    described = {word for name in names for word in descriptions_of(name.head)}
    for phrase in near:
        profile = known[phrase]
        if phrase.is_pronoun:
            is_rival = bool(profile.fits - {Family.IT, Family.THEY})
        elif Family.THEY in profile.fits:
            is_recent = pronoun.sentence - phrase.sentence <= 1
            is_rival = is_recent or profile.semantic_class in PEOPLE | GROUPS
        else:
            is_other = phrase not in names and phrase.head not in described
            is_rival = is_other and profile.semantic_class in PEOPLE | GROUPS
        if is_rival:
            return []
    return [name for name in names if binding_of(pronoun, name) is not Binding.COARGUMENT]


def is_party(pronoun: Phrase, candidate: Phrase, text: Discourse) -> bool:
    """Whether an "it" that does or has something may be this party to a contract."""
    if candidate.noun not in text.derived(parties) or candidate.number is Number.PLURAL:
        return False
    does = pronoun.head.dep == "nsubj" and pronoun.head.head.lemma != "be"
    acts = does or pronoun.is_possessive or pronoun.is_reflexive
    return acts and FAMILY_OF[pronoun.head.lower] is Family.IT
