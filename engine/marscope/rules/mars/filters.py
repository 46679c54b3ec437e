"""Agreement and syntax (sections 2.2.3 and 2.3 of the paper). Each returns its reason."""

from marscope.language.arguments import binders, coarguments
from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase
from marscope.language.shapes import contains
from marscope.scoring.declaring import candidate_filter
from marscope.scoring.entity_filters import DisjointFilter


@candidate_filter("number", "number agreement")
def number_agreement(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    """A candidate agrees in number. Collectives (“team”) and nouns like “data” are exempt."""
    if candidate.number and candidate.number is not pronoun.number:
        return f"{candidate.number}, but “{pronoun.head.form}” is {pronoun.number}"
    return None


@candidate_filter("gender", "gender agreement")
def gender_agreement(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    """A pronoun, or a name that begins with a known first name or title, agrees in gender."""
    if pronoun.gender and candidate.gender and candidate.gender is not pronoun.gender:
        return f"{candidate.gender}, but “{pronoun.head.form}” is {pronoun.gender}"
    return None


def known_coargument(pronoun: Phrase, text: Discourse) -> Phrase | None:
    """The argument of its verb that a plain pronoun cannot be one with. An indefinite one, as in
    "a dog bit it", is new, so no earlier phrase is a mention of it."""
    if pronoun.is_reflexive or pronoun.is_possessive:
        return None
    for phrase in filter(None, map(text.phrase_headed_by, coarguments(pronoun.head))):
        is_unresolved = phrase.is_pronoun and phrase.head.index > pronoun.head.index
        if phrase.is_definite and not is_unresolved:
            return phrase
    return None


SAME_ENTITY = "another argument of the pronoun's verb stands for “{noun}”"


def _breaks_syntax(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    if pronoun.is_reflexive:
        allowed = binders(pronoun.head)
        if allowed and candidate.head not in allowed:
            return f"“{pronoun.head.form}” needs an argument of its own verb"
        return None
    if candidate.sentence != pronoun.sentence:
        return None
    if contains(candidate, pronoun):
        return "contains the pronoun"
    if pronoun.verb and not pronoun.is_possessive and candidate.head in coarguments(pronoun.head):
        return f"another argument of “{pronoun.verb.form}”"
    return None


syntactic_constraints = DisjointFilter(
    "syntax",
    "syntax",
    "A pronoun does not refer to a phrase that contains it, nor to what another argument of its "
    "verb refers to, unless it is possessive. A reflexive must refer to such an argument.",
    _breaks_syntax,
    known_coargument,
    SAME_ENTITY,
)
