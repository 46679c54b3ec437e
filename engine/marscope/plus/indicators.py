"""The indicators that `plus` adds to MARS's and that depend on the text alone.

Each sums a few facets. A facet returns its outcome in words, which is also its reason; the scores
are fitted, apart for "he" and "she", for "it" and for "they".
"""

from bisect import bisect_right
from collections import Counter
from itertools import pairwise, product

from marscope.document import Form
from marscope.lexicon import verb_senses
from marscope.mars.discourse import Discourse
from marscope.mars.rules import candidate_filter, compound, facet, trait
from marscope.plus.profiles import PEOPLE, Nature, profiles
from marscope.pronouns import Family, Number, family_of
from marscope.syntax.agreement import EITHER_NUMBER
from marscope.syntax.arguments import Role
from marscope.syntax.phrases import Phrase
from marscope.syntax.shapes import (
    Attachment,
    Binding,
    Shape,
    attachment_of,
    binding_of,
    is_common_noun,
    is_complement,
    is_name,
    shape_of,
)


class Bands:
    """Names for the ranges of a count, each given by its lowest value."""

    def __init__(self, pattern: str, *lows: int) -> None:
        self._lows = lows
        spans = [f"{a}–{b - 1}" if b > a + 1 else str(a) for a, b in pairwise(lows)]
        self.names = tuple(pattern.format(span) for span in (*spans, f"{lows[-1]} or more"))

    def __call__(self, count: int) -> str | None:
        return self.names[bisect_right(self._lows, count) - 1] if count >= self._lows[0] else None


# Agreement


@trait(
    "singular",
    "plural",
    "a plural name",
    "a collective",
    "of either number",
    "one person",
    "one group",
)
def _number(candidate: Phrase, text: Discourse) -> str | None:
    if candidate.is_pronoun:
        return None
    if candidate.number is Number.PLURAL:
        plural_name = is_name(candidate.head) and candidate.form is Form.NOUN_PHRASE
        return "a plural name" if plural_name else "plural"
    if candidate.head.lower in EITHER_NUMBER:
        noun = is_common_noun(candidate.head) or is_name(candidate.head)
        return "a collective" if noun else "of either number"
    nature = text.derived(profiles)[candidate].nature
    if nature in (Nature.HUMAN, Nature.OFTEN_HUMAN):
        return "one person"
    return "one group" if nature in (Nature.GROUP, Nature.INSTITUTION) else "singular"


FORMS = [f"a form of “{family.name.lower()}”" for family in Family]


@facet("the same pronoun", *FORMS, "of the same gender", "of the other gender", "has a gender")
def _gender(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    own = family_of(pronoun.head.lower)
    if candidate.is_pronoun:
        other = family_of(candidate.head.lower)
        return "the same pronoun" if other is own else FORMS[other]
    if not (gender := text.derived(profiles)[candidate].gender):
        return None
    if own in (Family.IT, Family.THEY):
        return "has a gender"
    return "of the same gender" if gender is pronoun.gender else "of the other gender"


@facet("does not agree")
def _clash(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    fits = text.derived(profiles)[candidate].fits
    return None if family_of(pronoun.head.lower) in fits else "does not agree"


@candidate_filter("single", "one person or time")
def single_referent(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    """“They” is not one named man or woman, nor one day. With nothing else in sight, it is more
    likely split between two."""
    if pronoun.gender or candidate.number is not Number.SINGULAR or candidate.is_pronoun:
        return None
    nature, gender, *_ = text.derived(profiles)[candidate]
    if (gender and nature is Nature.PERSON) or (nature is Nature.TIME and is_name(candidate.head)):
        return f"one {'person' if gender else 'time'}, but “{pronoun.head.lower}” is plural"
    return None


soft_agreement = compound(
    "AGR",
    "soft agreement",
    "Number and gender count without ruling out, so “they” may be a committee or one customer. "
    "Gender comes from names, titles, nouns such as “aunt”, and other mentions of the name.",
    _number,
    _gender,
    _clash,
)

# Animacy


@trait(*(nature for nature in Nature if nature is not Nature.PRONOUN))
def _nature(candidate: Phrase, text: Discourse) -> str | None:
    return None if candidate.is_pronoun else text.derived(profiles)[candidate].nature


USES = "says or thinks something", "does something", "is something", "has something", "is acted on"
FITS = {
    (human, use): f"{'a person' if human else 'a thing'}, and the pronoun {use}"
    for human, use in product((True, False), USES)
}


@facet(*FITS.values())
def _selection(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    if pronoun.gender or candidate.is_pronoun:
        return None
    nature = text.derived(profiles)[candidate].nature
    return FITS[nature in PEOPLE or nature is Nature.GROUP, text.derived(_uses)[pronoun]]


def _uses(text: Discourse) -> dict[Phrase, str]:
    def use(pronoun: Phrase) -> str:
        if pronoun.is_possessive or pronoun.role is not Role.SUBJECT or not pronoun.verb:
            return USES[3] if pronoun.is_possessive else USES[4]
        senses = verb_senses(pronoun.verb.lemma)
        if senses and senses.beginner in ("communication", "cognition", "emotion", "perception"):
            return USES[0]
        return USES[2] if pronoun.verb.lemma == "be" else USES[1]

    return {pronoun: use(pronoun) for pronoun in text.pronouns}


semantic_class = compound(
    "ANIM",
    "semantic class",
    "Whether the phrase is a person, a group, a place or a thing, by WordNet and by how the text "
    "uses the name; for “they”, also whether that suits what is said of the pronoun.",
    _nature,
    _selection,
)

# Form


@trait(*Shape)
def _shape(candidate: Phrase, text: Discourse) -> str:
    return shape_of(candidate)


LIGHT_NOUNS = {
    noun: f"the light word “{noun}”"
    for noun in """time way thing lot people one this that those these all some something anything
    nothing everything day year part example kind fact point problem reason idea number other
    person""".split()
}


@trait(*LIGHT_NOUNS.values())
def _light_noun(candidate: Phrase, text: Discourse) -> str | None:
    return LIGHT_NOUNS.get(candidate.noun)


form = compound(
    "FORM",
    "form of the phrase",
    "Names, bare plurals, demonstratives and light words such as “time” differ in how often a "
    "pronoun takes them up.",
    _shape,
    _light_noun,
)


@trait(*Attachment)
def _attachment(candidate: Phrase, text: Discourse) -> str | None:
    return attachment_of(candidate)


PREPOSITIONS = {w: f"after “{w}”" for w in "of in to with for on at about by from as like".split()}


@trait(*PREPOSITIONS.values())
def _preposition(candidate: Phrase, text: Discourse) -> str | None:
    return PREPOSITIONS.get(candidate.preposition.lower) if candidate.preposition else None


embedding = compound(
    "NEST",
    "embedding",
    "A conjunct, an appositive or a phrase inside another is less prominent than the whole.",
    _attachment,
    _preposition,
)

# Distance

WORDS = Bands("words back: {}", 1, 2, 3, 4, 6, 8, 12, 16, 23, 32, 46, 64, 128, 256)
SENTENCES = Bands("sentences back: {}", 0, 1, 2, 3, 4, 5, 9)
STONES = Bands("a pronoun, sentences back: {}", 0, 1, 2, 3, 5)
PARAGRAPHS = Bands("paragraphs back: {}", 1, 2)
RIVALS = Bands("agreeing phrases in between: {}", 0, 1, 2, 3, 4, 6, 10)
STONE_RIVALS = Bands("agreeing phrases since that pronoun: {}", 0, 1, 2, 4)


@facet(WORDS.names)
def _words_back(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    return WORDS(pronoun.head.index - candidate.head.index)


@facet(SENTENCES.names, STONES.names)
def _sentences_back(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    return (STONES if candidate.is_pronoun else SENTENCES)(pronoun.sentence - candidate.sentence)


@facet(PARAGRAPHS.names)
def _paragraphs_back(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    return PARAGRAPHS(text.paragraph(pronoun) - text.paragraph(candidate))


@facet(RIVALS.names, STONE_RIVALS.names)
def _rivals(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    known, family = text.derived(profiles), family_of(pronoun.head.lower)
    bands = STONE_RIVALS if candidate.is_pronoun else RIVALS
    return bands(known[pronoun].before[family] - known[candidate].before[family] - 1)


fine_distance = compound(
    "DIST",
    "finer distance",
    "Distance in words, sentences and paragraphs, and in phrases that agree as well as this one.",
    _words_back,
    _sentences_back,
    _paragraphs_back,
    _rivals,
)

# Syntax


CASES = "a possessive", "a subject", "an object"
BINDINGS = {(binding, case): f"{binding}, for {case}" for binding, case in product(Binding, CASES)}


def _case(pronoun: Phrase) -> str:
    return CASES[0 if pronoun.is_possessive else 1 if pronoun.role is Role.SUBJECT else 2]


@facet(*BINDINGS.values())
def _binding(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    found = binding_of(pronoun, candidate)
    return found and BINDINGS[found, _case(pronoun)]


binding = compound(
    "BIND",
    "binding",
    "Where the phrase stands in the pronoun's sentence: a possessive favours its clause's subject, "
    "and a plain pronoun shuns the other arguments of its verb.",
    _binding,
)

TRANSITIONS = {
    (role, case, near): f"{role} {'here' if near else 'earlier'}, for {case}"
    for role, case, near in product(Role, CASES, (True, False))
}


@facet(*TRANSITIONS.values())
def _transition(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str:
    return TRANSITIONS[candidate.role, _case(pronoun), candidate.sentence == pronoun.sentence]


transition = compound(
    "ROLE",
    "pair of roles",
    "The candidate's role together with the pronoun's, within a sentence and across sentences.",
    _transition,
)

# Words

REPEATS = "has the same role with the same verb", "has another role with the same verb"
POSSESSES, RECURS, PREDICATED = (
    "possesses the same noun",
    "its noun follows the pronoun",
    "the pronoun is said to be one",
)
LOOK_AHEAD = 12


@facet(*REPEATS, POSSESSES)
def _same_governor(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    own, other = pronoun.verb, candidate.verb
    if own and other and own is not other and own.lemma == other.lemma != "be":
        return REPEATS[candidate.role is not pronoun.role]
    owners = pronoun.role is candidate.role is Role.POSSESSOR
    return POSSESSES if owners and pronoun.head.head.lemma == candidate.head.head.lemma else None


@facet(RECURS, PREDICATED)
def _recurrence(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    return None if candidate.is_pronoun else text.derived(_words_ahead)[pronoun].get(candidate.noun)


def _words_ahead(text: Discourse) -> dict[Phrase, dict[str, str]]:
    return {
        pronoun: {
            word.lemma: PREDICATED if is_complement(word) else RECURS
            for word in text.words[pronoun.head.index + 1 : pronoun.head.index + LOOK_AHEAD]
            if word.sentence == pronoun.sentence
        }
        for pronoun in text.pronouns
    }


echo = compound(
    "ECHO",
    "repeated words",
    "A repeated verb tends to keep its arguments. A noun that is used just after the pronoun is "
    "seldom what the pronoun stands for.",
    _same_governor,
    _recurrence,
)

MENTIONS = Bands("times in the text: {}", 1, 2, 4, 8)
SUBJECTS = Bands("times a subject elsewhere: {}", 1, 2, 4)


@trait(MENTIONS.names)
def _mentions(candidate: Phrase, text: Discourse) -> str | None:
    return None if candidate.is_pronoun else MENTIONS(text.derived(_counts)[candidate.noun, False])


@trait(SUBJECTS.names)
def _subjects(candidate: Phrase, text: Discourse) -> str | None:
    return SUBJECTS(text.derived(_counts)[candidate.noun, True] - (candidate.role is Role.SUBJECT))


def _counts(text: Discourse) -> Counter[tuple[str, bool]]:
    """Of each noun: all its phrases, and those that are subjects."""
    subjects = ((phrase.noun, True) for phrase in text.nominals if phrase.role is Role.SUBJECT)
    return Counter([*((phrase.noun, False) for phrase in text.nominals), *subjects])


topicality = compound(
    "FREQ",
    "topicality",
    "How often the text names it, and has it as a subject.",
    _mentions,
    _subjects,
)

VOICES = {
    (True, True): "both are in quoted speech",
    (True, False): "only the pronoun is in quoted speech",
    (False, True): "in quoted speech, but the pronoun is not",
}


@facet(*VOICES.values())
def _voice(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    quoted = text.derived(_quoted)
    return VOICES.get((quoted[pronoun.head.index], quoted[candidate.head.index]))


def _quoted(text: Discourse) -> list[bool]:
    """A quotation left open ends with its paragraph."""
    found, inside = [], False
    openers = {block.span.start for block in text.prose.blocks}
    for word in text.words:
        inside &= word.span.start not in openers
        inside = {"“": True, "``": True, "”": False, "''": False, '"': not inside}.get(
            word.form, inside
        )
        found.append(inside)
    return found


quotation = compound("QUOTE", "quotation", "Reference seldom crosses quotation marks.", _voice)

FIXED = (
    soft_agreement,
    semantic_class,
    form,
    embedding,
    fine_distance,
    binding,
    transition,
    echo,
    topicality,
    quotation,
)
