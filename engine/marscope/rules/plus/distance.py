"""How far back the phrase is."""

from bisect import bisect_left, bisect_right

from marscope.core.pronouns import FAMILY_OF, Family
from marscope.language.arguments import Role
from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase
from marscope.language.profiles import profiles
from marscope.scoring.facets import Bands, compound, facet

WORDS = Bands("words", "{} word{s} back", 1, 2, 3, 4, 6, 8, 12, 16, 23, 32, 46, 64, 128, 256)
# RD says how many sentences back.
SENTENCES = Bands(
    "sentences", "[{} sentence{s} back]", 0, 1, 2, 3, 4, 5, 9, zero="[in this sentence]"
)
SENTENCES_TO_PRONOUN = Bands(
    "pronoun_sentences",
    "[a pronoun {} sentence{s} back]",
    *(0, 1, 2, 3, 5),
    zero="[a pronoun in this sentence]",
)
PARAGRAPHS = Bands("paragraphs", "{} paragraph{s} back", 1, 2)
RIVALS = Bands("rivals", "{} agreeing phrase{s} in between", 0, 1, 2, 3, 4, 6, 10)
RIVALS_OF_PRONOUN = Bands("pronoun_rivals", "{} agreeing phrase{s} in between", 0, 1, 2, 4)


@facet(WORDS)
def _words_back(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    return WORDS.of(pronoun.head.index - candidate.head.index)


@facet(SENTENCES, SENTENCES_TO_PRONOUN)
def _sentences_back(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    bands = SENTENCES_TO_PRONOUN if candidate.is_pronoun else SENTENCES
    return bands.of(pronoun.sentence - candidate.sentence)


@facet(PARAGRAPHS)
def _paragraphs_back(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    return PARAGRAPHS.of(text.paragraph(pronoun) - text.paragraph(candidate))


@facet(RIVALS, RIVALS_OF_PRONOUN)
def _rivals(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    known, family = text.derived(profiles), FAMILY_OF[pronoun.head.lower]
    bands = RIVALS_OF_PRONOUN if candidate.is_pronoun else RIVALS
    return bands.of(known[pronoun].before[family] - known[candidate].before[family] - 1)


SUBJECTS_AFTER_SUBJECT, SUBJECTS_AFTER_PRONOUN, SUBJECTS_AFTER_OTHER = (
    Bands(name, "{} agreeing subject{s} since", 0, 1, 2, 3, zero="[no agreeing subject since]")
    for name in ("subject_subjects", "pronoun_subjects", "subjects")
)


@facet(SUBJECTS_AFTER_SUBJECT, SUBJECTS_AFTER_PRONOUN, SUBJECTS_AFTER_OTHER)
def _subjects_since(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    """A new subject that agrees may have changed the topic."""
    heads = text.derived(_agreeing_subjects)[FAMILY_OF[pronoun.head.lower]]
    since = bisect_left(heads, pronoun.head.index) - bisect_right(heads, candidate.head.index)
    of_noun = SUBJECTS_AFTER_SUBJECT if candidate.role is Role.SUBJECT else SUBJECTS_AFTER_OTHER
    return (SUBJECTS_AFTER_PRONOUN if candidate.is_pronoun else of_noun).of(since)


def _agreeing_subjects(text: Discourse) -> dict[Family, list[int]]:
    """For each family of pronoun, the heads of the subjects that fit it and are no pronouns."""
    known = text.derived(profiles)
    subjects = [phrase for phrase in text.nominals if phrase.role is Role.SUBJECT]
    return {
        family: [phrase.head.index for phrase in subjects if family in known[phrase].fits]
        for family in Family
    }


fine_distance = compound(
    "DIST",
    "finer distance",
    "Distance in words, sentences and paragraphs, and in phrases that agree as well as this one.",
    _words_back,
    _sentences_back,
    _paragraphs_back,
    _rivals,
    _subjects_since,
)
