"""Which phrases the pronoun resolver takes for anaphors, and for their candidates."""

from marscope.core.arrays import NOTHING
from marscope.core.pronouns import FAMILY_OF, Family
from marscope.language.discourse import Discourse, Window
from marscope.language.mentions import mention_numbers
from marscope.language.phrases import Phrase
from marscope.language.profiles import profiles
from marscope.scoring.pairs import Anaphor

# Fitted presets keep scores apart for these.
KINDS = ("he/she", "it", "they")
KIND_OF = {Family.HE: 0, Family.SHE: 0, Family.ZE: 0, Family.IT: 1, Family.THEY: 2}
# Beyond the window: the most candidates that are taken, and how far back they are sought.
MOST_LIKELY = 14
PHRASES_SEARCHED = 400


def in_the_window(text: Discourse, window: Window) -> list[Anaphor]:
    """MARS's search: each pronoun, with the phrases of its heading and its window."""
    numbers = text.derived(mention_numbers)
    anaphors = []
    for pronoun in text.pronouns:
        candidates = [numbers[phrase] for phrase in text.candidates(pronoun, window)]
        anaphors.append(Anaphor(numbers[pronoun], 0, candidates))
    return anaphors


def with_no_antecedent(text: Discourse, window: Window) -> list[Anaphor]:
    """Adds the likely candidates from further back, and tells the kinds of pronoun apart. Every
    pronoun also gets the candidate "no antecedent". That is the first, so it loses ties."""
    numbers = text.derived(mention_numbers)
    anaphors = []
    for pronoun in text.pronouns:
        near = text.candidates(pronoun, window)
        found = {*near, *_likely_candidates(pronoun, near, text, window)}
        candidates = [NOTHING, *(numbers[p] for p in sorted(found, key=text.numbers.__getitem__))]
        kind = KIND_OF[FAMILY_OF[pronoun.head.lower]]
        anaphors.append(Anaphor(numbers[pronoun], kind, candidates))
    return anaphors


def _likely_candidates(
    pronoun: Phrase, near: list[Phrase], text: Discourse, window: Window
) -> list[Phrase]:
    """Of each noun that has no agreeing phrase near, the latest phrase that agrees."""
    known, family = text.derived(profiles), FAMILY_OF[pronoun.head.lower]
    seen = {_noun(phrase) for phrase in near if family in known[phrase].fits}
    found: list[Phrase] = []
    end = text.numbers[pronoun]
    for phrase in reversed(text.phrases[max(end - PHRASES_SEARCHED, 0) : end]):
        if len(found) == MOST_LIKELY or pronoun.sentence - phrase.sentence > window.likely:
            break
        agrees = family in known[phrase].fits and phrase.head is not pronoun.head
        if agrees and _noun(phrase) not in seen:
            seen.add(_noun(phrase))
            found.append(phrase)
    return found


def _noun(phrase: Phrase) -> str:
    """All pronouns count as one."""
    return "" if phrase.is_pronoun else phrase.noun
