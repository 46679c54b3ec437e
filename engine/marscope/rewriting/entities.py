"""The entities of a text, each with its name, its type and its mentions, for programs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from marscope.core.arrays import NOTHING
from marscope.core.document import Form, Span
from marscope.language.discourse import Discourse
from marscope.language.mentions import PERSONS, Kind, all_mentions
from marscope.language.phrases import Phrase
from marscope.language.shapes import is_name
from marscope.models.entity_type import likeliest_type
from marscope.pipeline.answers import confidence_of, kind_of, phrases_in_scope
from marscope.pipeline.batches import Resolved
from marscope.rewriting.names import Namer
from marscope.rewriting.referents import MIN_CONFIDENCE, Referents, best_named, referents_in


@dataclass(frozen=True)
class EntityMention:
    """`confidence` is the probability that it was linked rightly, or rightly left as new."""

    text: str
    span: Span
    kind: str
    confidence: float


@dataclass(frozen=True)
class Entity:
    """`name` is what a later sentence would call it, and `mentions` are in the text's order."""

    name: str
    type: str
    mentions: tuple[EntityMention, ...]


def entities_in(resolved: Resolved) -> list[Entity]:
    """In the order of their first mentions. The chains must be those of all mentions."""
    document, text, chains = resolved
    if chains is None:
        return []
    members = defaultdict(list)
    for number in phrases_in_scope(chains):
        if chains.entities[number] != NOTHING:
            members[chains.entities[number]].append(number)
    phrases = list(text.derived(all_mentions))
    referents = referents_in(text, chains, MIN_CONFIDENCE) if text.prose.is_english else None

    def mention(number: int) -> EntityMention:
        span = chains.analysis.syntax.phrase_span(number)
        words = document.prose.quote(span)
        return EntityMention(words, span, kind_of(number, chains), confidence_of(number, chains))

    def entity(numbers: list[int]) -> Entity:
        mentions = tuple(map(mention, numbers))
        chain = [phrases[number] for number in numbers]
        name = _name_of(chain, text, referents) if referents else _foreign_name(chain, mentions)
        type_ = chains.learned_type(numbers) or likeliest_type(numbers, text)
        return Entity(name or mentions[0].text, type_, mentions)

    return list(map(entity, members.values()))


def _foreign_name(chain: Sequence[Phrase], mentions: Sequence[EntityMention]) -> str:
    """The commonest wording of its names, or else of its noun phrases."""
    counts = Counter(mention.text for mention in mentions)
    ranks = [
        (is_name(phrase.head), not phrase.is_pronoun, counts[mention.text])
        for phrase, mention in zip(chain, mentions, strict=True)
    ]
    return mentions[ranks.index(max(ranks))].text


def _name_of(chain: Sequence[Phrase], text: Discourse, referents: Referents) -> str | None:
    """A wrong link may have brought in any phrase, so the commonest wording has the say."""
    counts = Counter(phrase.noun for phrase in chain)
    commonest_first = sorted(chain, key=lambda phrase: -counts[phrase.noun])
    nouns = [phrase for phrase in commonest_first if phrase.form.is_nominal]
    commonest = commonest_first[0]
    person = PERSONS.get(commonest.head.lower) if commonest.is_pronoun else None
    if person and not any(is_name(noun.head) for noun in nouns):
        return "I" if person is Kind.I else person.name.lower()
    if nouns and nouns[0].form is Form.NOUN_PHRASE:
        nouns.insert(0, best_named(nouns[0], nouns, text))
    names = (Namer(text, referents, noun.head).for_phrase(noun) for noun in nouns)
    return next((name.words for name in names if name), None)
