"""The built-in settings."""

import hashlib

from marscope.mars import filters, indicators, variants
from marscope.mars.classified import DEFAULT_ANIMACY, animacy_filter, it_filter
from marscope.mars.discourse import Discourse, Window
from marscope.mars.rules import PRECEDENCES, TieBreak
from marscope.mars.settings import Method, Settings
from marscope.syntax.phrases import Phrase

AGREEMENT = (filters.number_agreement, filters.gender_agreement)

MARS = Method(
    indicators=(
        indicators.obliqueness,
        indicators.indefiniteness,
        indicators.indicating_verbs,
        indicators.lexical_reiteration,
        indicators.section_heading,
        indicators.collocation_match,
        indicators.prepositional_noun_phrase,
        indicators.immediate_reference,
        indicators.sequential_instructions,
        indicators.referential_distance,
        indicators.term_preference,
        indicators.boost_pronoun,
        indicators.syntactic_parallelism,
        indicators.frequent_candidates,
        variants.generalised_collocation,
        variants.thematic_parallelism,
    ),
    pronoun_filters=(it_filter(),),
    candidate_filters=(*AGREEMENT, filters.syntactic_constraints, animacy_filter(DEFAULT_ANIMACY)),
)

ORIGINAL = Method(
    indicators=(
        variants.first_noun_phrase,
        indicators.indefiniteness,
        indicators.indicating_verbs,
        variants.explicit_reiteration,
        indicators.section_heading,
        variants.local_collocation,
        indicators.prepositional_noun_phrase,
        indicators.immediate_reference,
        indicators.sequential_instructions,
        variants.clause_distance,
        variants.significant_term,
    ),
    pronoun_filters=MARS.pronoun_filters,
    candidate_filters=MARS.candidate_filters,
    window=Window(sentences=2, pronouns=False),
    ties=variants.TIES_OF_1998,
)


def _lot(pronoun: Phrase, candidate: Phrase, text: Discourse) -> int:
    """Drawn from the words' places, so that every run draws the same."""
    places = f"{len(text.words)} {pronoun.first} {candidate.first} {candidate.last}"
    return int.from_bytes(hashlib.sha256(places.encode()).digest()) % PRECEDENCES


RECENT = Method((), MARS.pronoun_filters, MARS.candidate_filters)
RANDOM = Method((), MARS.pronoun_filters, MARS.candidate_filters, ties=TieBreak("by lot", _lot))

PRESETS = {
    name: Settings(name, method, frozenset(off), base=name)
    for name, method, off in (
        ("mars", MARS, ("GCM", "THEME", "animacy")),
        ("original", ORIGINAL, ("it", "syntax", "animacy")),
        ("recent", RECENT, ("syntax", "animacy")),
        ("random", RANDOM, ("syntax", "animacy")),
    )
}
DEFAULT_PRESET = "mars"
