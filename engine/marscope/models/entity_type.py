"""The one likeliest type of an entity, by a logistic regression on each of its mentions.

`language/entity_types.py` answers another question: which types a mention cannot have.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from marscope.core.arrays import NOTHING, Floats
from marscope.core.folders import DATA
from marscope.core.pronouns import FAMILY_OF, Family
from marscope.language.agreement import first_names, name_of
from marscope.language.discourse import Discourse
from marscope.language.entity_types import NAMED, NO_SIGN, Types, possible_types
from marscope.language.firms import SUFFIXES
from marscope.language.lexicon import noun_senses, verb_senses
from marscope.language.mentions import Kind, all_mentions, detection_numbers, governing_words
from marscope.language.phrases import Phrase
from marscope.language.profiles import Names
from marscope.language.shapes import descriptions_of, has_article, is_common_noun, is_name
from marscope.language.tree import Word
from marscope.models.learners import Learner, Row
from marscope.models.storage import load_learner

LEARNER_FILE = DATA / "entity-types.json.gz"
TASK = "entity type"
# Too few of the training texts are about business for these to be learned.
FIRMS = frozenset(
    """adidas adobe airbnb airbus alibaba amazon apple audi
    barclays bmw boeing chevron cisco disney ebay exxon facebook fedex google honda huawei ibm ikea
    intel lego lufthansa meta microsoft nestle nestlé netflix nike nintendo nissan nokia nvidia
    openai oracle paypal pepsi pfizer reuters samsung shell siemens sony spacex spotify starbucks
    tesla toyota twitter uber unilever verizon volkswagen volvo walmart yahoo youtube""".split()
)


def likeliest_type(mentions: Sequence[int], text: Discourse) -> str:
    """Of the entity with the mentions of these numbers."""
    phrases = text.derived(_phrases)
    if not text.prose.is_english:
        return type_names()[int(text.derived(type_shares)[list(mentions)].sum(axis=0).argmax())]
    if any(_is_firm(phrases[number], text) for number in mentions):
        return "organization"
    # "It", "they" and "this" say little, and must not outvote the one noun of a long chain.
    telling = [number for number in mentions if text.derived(possible_types)[number] != NO_SIGN]
    votes = text.derived(type_shares)[telling or list(mentions)].sum(axis=0)
    families = {FAMILY_OF.get(phrases[number].head.lower) for number in mentions}
    classes = type_names()
    if families - {None, Family.THEY} == {Family.IT}:
        votes[classes.index("person")] = 0
    return classes[int(votes.argmax())]


def features(text: Discourse) -> list[Row]:
    """For each of all the mentions."""
    names = Names(text)
    mentions = text.derived(all_mentions).items()
    return [
        _features(phrase, kind, names.semantic_class(phrase).name, str(int(types)))
        for (phrase, kind), types in zip(mentions, text.derived(possible_types), strict=True)
    ]


def _features(phrase: Phrase, kind: Kind, semantic_class: str, possible: str) -> Row:
    head = phrase.head
    sort = "name" if is_name(head) else head.pos
    opener = name_of(head)[0]
    description = next(filter(is_common_noun, descriptions_of(head)), None)
    verb = verb_senses(phrase.verb.lemma) if phrase.verb else None
    return (
        head.lemma,
        f"{sort} {_beginner(head)}",
        f"{sort} {head.lower[-3:]}",
        f"{sort} {_outline(head)}",
        kind.name,
        semantic_class,
        possible,
        opener.lower if opener is not head else "",
        f"{sort} {opener is head} {opener.lower in first_names()} {_beginner(opener)}",
        f"{sort} {_beginner(description) if description else ''}",
        f"{sort} {phrase.preposition.lower if phrase.preposition else head.dep}",
        f"{phrase.role.name} {verb.beginner if verb else ''}",
        f"{head.dep} {governing_words(phrase)}",
    )


def _is_firm(phrase: Phrase, text: Discourse) -> bool:
    head = phrase.head
    if not is_name(head) or has_article(head):
        return False  # "the Amazon"
    after = text.words[head.index + 1 : head.index + 2]
    has_suffix = any(word.lower.rstrip(".") in SUFFIXES for word in (head, *after))
    return has_suffix or (head.lower in FIRMS and len(name_of(head)) == 1)


def _phrases(text: Discourse) -> list[Phrase]:
    return list(text.derived(all_mentions))


def _beginner(noun: Word) -> str:
    senses = noun_senses(noun.lemma) or noun_senses(noun.lemma.removesuffix("s"))
    return senses.beginner if senses else "unknown"


def _outline(word: Word) -> str:
    if word.form.isdecimal():
        return f"{len(word.form)} digits"
    return f"{word.tag} {'capitals' if word.form.isupper() else word.form.isalpha()}"


def type_names() -> list[str]:
    return _learner().classes


def type_shares(text: Discourse) -> Floats:
    """By mention and type. The trained network has the say on the mentions that it has found."""
    rows = features(text)
    shares = _learner().predict(rows) if rows else np.zeros((0, len(type_names())))
    if text.detections:
        numbers = text.derived(detection_numbers)
        types = [list(Types).index(NAMED[name]) for name in type_names()]
        shares[numbers != NOTHING] = text.detections.types[numbers[numbers != NOTHING]][:, types]
    return shares


@cache
def _learner() -> Learner:
    return load_learner(LEARNER_FILE, TASK)
