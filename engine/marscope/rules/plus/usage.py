"""What the rest of the text shows of a noun: which pronouns follow it."""

from collections import Counter, defaultdict

from marscope.core.pronouns import FAMILY_OF, Family
from marscope.language.arguments import Role
from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase
from marscope.language.profiles import profiles
from marscope.language.quoting import noun_as_written
from marscope.scoring.facets import Against, For, compound, id_of, quoting_facet
from marscope.scoring.indicators import Finding

# In words: how soon after a subject a pronoun is taken to follow it.
SOON = 40
# A noun, and whether this is the woman of two who share it.
Entity = tuple[str, bool]
FOLLOWERS = {
    "own_once": For("as a subject, its noun is followed by this pronoun once more"),
    "own_often": For("as a subject, its noun is often followed by this pronoun"),
    "mixed": "as a subject, its noun is mostly followed by other pronouns",
    "other_once": Against("as a subject, its noun is followed once by another pronoun"),
    "other_often": Against("as a subject, its noun is followed only by other pronouns"),
}


@quoting_facet(FOLLOWERS)
def _followers(pronoun: Phrase, candidate: Phrase, text: Discourse) -> Finding | None:
    entity = _entity(candidate, text)
    counts = text.derived(_families_after).get(entity)
    if not counts:
        return None
    family = FAMILY_OF[pronoun.head.lower]
    own = counts[family]
    others = counts.total() - own
    if text.derived(_noun_before).get(pronoun) == entity:
        own -= 1  # The pronoun is no evidence for itself.
    if own > others or own > 2:
        outcome = "own_often" if own > 1 else "own_once"
        return Finding(outcome, _followed(candidate, family, own, "also followed"))
    if own == others:
        return None
    outcome = "other_often" if others > 1 else "other_once"
    other = max(sorted(counts.keys() - {family}), key=counts.__getitem__)
    return Finding("mixed" if own else outcome, _followed(candidate, other, counts[other]))


def _followed(phrase: Phrase, family: Family, times: int, verb: str = "followed") -> str:
    noun, often = noun_as_written(phrase), {1: "once", 2: "twice"}.get(times, f"{times} times")
    return f"as a subject, “{noun}” is {verb} {often} by a form of “{id_of(family)}”"


def _entity(phrase: Phrase, text: Discourse) -> Entity:
    return phrase.noun, text.derived(profiles)[phrase].is_namesake


def _noun_before(text: Discourse) -> dict[Phrase, Entity]:
    """For the first subject or possessive pronoun after each subject, that subject's noun."""
    found = {}
    subject = None
    for phrase in text.phrases:
        if not phrase.is_pronoun:
            if phrase.role is Role.SUBJECT:
                subject = phrase
        elif subject and (phrase.role is Role.SUBJECT or phrase.is_possessive):
            if phrase.head.index - subject.head.index < SOON:
                found[phrase] = _entity(subject, text)
            subject = None
    return found


def _families_after(text: Discourse) -> dict[Entity, Counter[Family]]:
    found: dict[Entity, Counter[Family]] = defaultdict(Counter)
    for pronoun, noun in text.derived(_noun_before).items():
        found[noun][FAMILY_OF[pronoun.head.lower]] += 1
    return found


usage = compound(
    "NEXT",
    "pronouns that follow",
    "A name that is followed by “she” elsewhere in the text is likely a woman's.",
    _followers,
)
