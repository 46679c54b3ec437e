"""The named settings."""

from marscope.errors import MarscopeError
from marscope.mars import filters, indicators
from marscope.mars.settings import Method, Settings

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
    ),
    pronoun_filters=(filters.non_nominal_it,),
    candidate_filters=(
        filters.number_agreement,
        filters.gender_agreement,
        filters.syntactic_constraints,
    ),
)

PRESETS = {settings.name: settings for settings in (Settings("mars", MARS),)}
DEFAULT_PRESET = "mars"


def preset(name: str = DEFAULT_PRESET) -> Settings:
    if settings := PRESETS.get(name.lower()):
        return settings
    raise MarscopeError(f"no preset is called “{name}”; choose from {', '.join(PRESETS)}")
