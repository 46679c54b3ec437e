"""Whether the phrase is of the kind that the pronoun's verb selects."""

from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase
from marscope.language.tree import Word
from marscope.language.valency import Animacy, Argument, animacy_of, arguments_in
from marscope.scoring.facets import Against, For, compound, facet
from marscope.verbs.lexicon import preference_of

WANTS_BEING = "the pronoun's verb mostly takes a person or an animal there"
WANTS_THING = "the pronoun's verb mostly takes a thing there"
FITS = {
    "animate_animate": For(f"{WANTS_BEING}, and this seems to be one"),
    "animate_unclear": f"{WANTS_BEING}, and this may or may not be one",
    "animate_inanimate": Against(f"{WANTS_BEING}, but this seems to be a thing"),
    "inanimate_animate": Against(f"{WANTS_THING}, but this seems to be a person or an animal"),
    "inanimate_unclear": f"{WANTS_THING}, and this may or may not be one",
    "inanimate_inanimate": For(f"{WANTS_THING}, and this seems to be one"),
}


def own_arguments(text: Discourse) -> dict[Word, Argument]:
    """Each word as an argument of the verb that it depends on."""
    pairs = ((text.words[argument.head], argument) for argument in arguments_in(text.words))
    return {word: argument for word, argument in pairs if word.head.index == argument.verb}


def _preferences(text: Discourse) -> dict[Phrase, Animacy]:
    arguments = text.derived(own_arguments)
    return {
        pronoun: preference_of(pronoun.head.head.lemma, arguments[pronoun.head].slot)
        for pronoun in text.pronouns
        if pronoun.head in arguments
    }


def _animacies(text: Discourse) -> dict[Phrase, Animacy]:
    return {phrase: animacy_of(phrase.head) for phrase in text.phrases}


@facet(FITS)
def _fit(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    wanted = text.derived(_preferences).get(pronoun, Animacy.UNCLEAR)
    if wanted is Animacy.UNCLEAR:
        return None
    return f"{wanted.name}_{text.derived(_animacies)[candidate].name}".lower()


selection = compound(
    "SEL",
    "the verb's preference",
    "Some verbs mostly take people as their subjects or objects, and others mostly take things.",
    _fit,
)
