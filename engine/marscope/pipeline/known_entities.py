"""What a user's rule may ask about an entity.

A rule is examined before any switch is read, so it cannot be shown the answers that it helps to
give. It is shown those of the shipped `plus`, which are worked out only if it asks.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypeVar

from marscope.core.arrays import NOTHING
from marscope.core.document import Form, Scope, Span
from marscope.language.discourse import Discourse, KnownEntity
from marscope.language.mentions import all_mentions, mention_numbers
from marscope.language.phrases import Phrase
from marscope.language.profiles import profiles
from marscope.language.shapes import is_name
from marscope.models.entity_type import likeliest_type
from marscope.rules.preset_files import load_preset
from marscope.scoring.analysis import analyse
from marscope.scoring.chains import chains_of

Value = TypeVar("Value")

# An entity is described by so many of its first mentions. A novel would take quadratic time.
MOST_TELLING = 50


def known_entity(text: Discourse, phrase: Phrase, before: Phrase) -> KnownEntity:
    numbers = text.derived(mention_numbers)
    own = numbers[phrase]
    chain = text.derived(_chains)[own]
    count = bisect_left(chain, numbers[before])
    return text.derived(_entity, chain[0], count, () if own < numbers[before] else (own,))


def _chains(text: Discourse) -> list[tuple[int, ...]]:
    """For each mention, all those of its chain."""
    preset = load_preset("plus", Scope.ALL)
    firsts = chains_of(analyse(text, preset.method), preset).entities.tolist()
    firsts = [own if first == NOTHING else first for own, first in enumerate(firsts)]
    members = defaultdict(list)
    for mention, first in enumerate(firsts):
        members[first].append(mention)
    chains = {first: tuple(mentions) for first, mentions in members.items()}
    return [chains[first] for first in firsts]


def _entity(text: Discourse, first: int, count: int, later: tuple[int, ...]) -> KnownEntity:
    """With so many mentions of the chain that begins at `first`, and the `later` ones."""
    phrases, known = text.derived(_phrases), text.derived(profiles)
    numbers = text.derived(_chains)[first][:count] + later
    mentions = tuple(phrases[number] for number in numbers)
    telling = mentions[:MOST_TELLING]
    named = min(telling, key=lambda one: (not is_name(one.head), one.form is Form.PRONOUN))
    span = Span(text.words[named.first].span.start, text.words[named.last].span.end)
    genders = (one.gender or (known[one].gender if one in known else None) for one in telling)
    return KnownEntity(
        mentions,
        text.prose.quote(span),
        _commonest(genders),
        _commonest(one.number for one in telling),
        likeliest_type(numbers[:MOST_TELLING], text),
    )


def _phrases(text: Discourse) -> list[Phrase]:
    return list(text.derived(all_mentions))


def _commonest(values: Iterable[Value | None]) -> Value | None:
    counts = Counter(value for value in values if value)
    return max(counts, key=counts.__getitem__, default=None)
