"""Whether a noun phrase is animate, by both methods of section 2.2.4 of the paper."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from marscope.core.folders import DATA
from marscope.core.pronouns import Gender
from marscope.language.agreement import is_personal_name
from marscope.language.arguments import Role, takes_who
from marscope.language.discourse import Discourse
from marscope.language.lexicon import Senses, noun_senses, verb_senses
from marscope.language.phrases import Phrase
from marscope.models.learners import Learner, Row
from marscope.models.storage import load_learner

TASK = "animacy"
LEARNER_FILE = DATA / "animacy-memory.json.gz"
ANIMATE, INANIMATE = "animate", "inanimate"
PEOPLE = frozenset("someone somebody anyone anybody everyone everybody nobody".split())


class AnimacyJudgement(NamedTuple):
    is_animate: bool
    reason: str


# A method leaves out the phrases of which it knows nothing.
Method = Callable[[Discourse], dict[Phrase, AnimacyJudgement]]


def by_rules(text: Discourse) -> dict[Phrase, AnimacyJudgement]:
    """From the shares of the noun's and its verb's senses under animate unique beginners."""
    judged = ((phrase, _evident(phrase) or _by_senses(phrase)) for phrase in text.nominals)
    return {phrase: animacy for phrase, animacy in judged if animacy}


def _by_senses(phrase: Phrase) -> AnimacyJudgement | None:
    noun, verb = _senses(phrase)
    if noun is None:
        return AnimacyJudgement(True, "followed by “who”") if takes_who(phrase.head) else None
    reason = f"{noun.animate} of the {noun.total} senses of “{_lemma(phrase)}” are animate"
    noun_share, verb_share = noun.animate / noun.total, verb.animate / verb.total if verb else 0
    if noun_share > 0.71 or noun_share < 0.08:
        return AnimacyJudgement(noun_share > 0.71, reason)
    if takes_who(phrase.head):
        return AnimacyJudgement(True, "followed by “who”")
    if phrase.verb and (min(noun_share, verb_share) > 0.5 or verb_share > 0.9):
        return AnimacyJudgement(
            True, f"subject of “{phrase.verb.lower}”, as animate things usually are"
        )
    return AnimacyJudgement(False, reason)


def by_learning(text: Discourse) -> dict[Phrase, AnimacyJudgement]:
    """From the most similar nouns of the training set."""
    found = {phrase: animacy for phrase in text.nominals if (animacy := _evident(phrase))}
    rows = {phrase: row for phrase, row in features(text) if phrase not in found}
    if distinct := sorted(set(rows.values())):
        learner = _learner()
        shares = learner.predict(distinct)[:, learner.classes.index(ANIMATE)].tolist()
        share_of = dict(zip(distinct, shares, strict=True))
        for phrase, row in rows.items():
            reason = f"{share_of[row]:.0%} of the nouns most like “{_lemma(phrase)}” are animate"
            found[phrase] = AnimacyJudgement(share_of[row] > 0.5, reason)
    return found


METHODS: dict[str, Method] = {"rules": by_rules, "learned": by_learning}


def features(text: Discourse) -> Iterator[tuple[Phrase, Row]]:
    """The lemma, the animate and inanimate senses of noun and verb, and the text's share of
    animate pronouns, for each phrase whose noun is in WordNet."""
    singular = [pronoun.gender for pronoun in text.pronouns if pronoun.gender]
    animate = sum(gender is not Gender.NEUTER for gender in singular) / max(len(singular), 1)
    for phrase in text.nominals:
        noun, verb = _senses(phrase)
        if noun:
            yield phrase, (_lemma(phrase), *_split(noun), *_split(verb), str(round(2 * animate)))


def _evident(phrase: Phrase) -> AnimacyJudgement | None:
    if phrase.head.lower in PEOPLE or is_personal_name(phrase.head):
        return AnimacyJudgement(True, "a word or a name for a person")
    return AnimacyJudgement(False, "a word for a thing") if phrase.gender is Gender.NEUTER else None


def _lemma(phrase: Phrase) -> str:
    return phrase.noun.partition(" and ")[0]


def _senses(phrase: Phrase) -> tuple[Senses | None, Senses | None]:
    """Only a subject's verb says anything of it."""
    verb = phrase.verb if phrase.role is Role.SUBJECT else None
    return noun_senses(_lemma(phrase)), verb_senses(verb.lemma) if verb else None


def _split(senses: Senses | None) -> tuple[str, str]:
    counts = (senses.learned_animate, senses.total - senses.learned_animate) if senses else (0, 0)
    return str(min(counts[0], 4)), str(min(counts[1], 4))


@cache
def _learner() -> Learner:
    return load_learner(LEARNER_FILE, TASK)
