"""Which words a mention has, and whether it is one at all."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from marscope.core.arrays import NOTHING, Ints
from marscope.core.document import Span
from marscope.language.discourse import Discourse
from marscope.language.mentions import DOUBTFUL, Kind
from marscope.language.phrases import Phrase
from marscope.models.lessons import Lessons
from marscope.models.spans import Status, chosen_spans
from marscope.rules.mentions.questions import Conditions, array_facet, in_bands
from marscope.rules.mentions.traits import Traits
from marscope.scoring.facets import Bands, FacetedIndicator, compound
from marscope.scoring.pairs import Pairs
from marscope.scoring.tables import Column, Reasons

PERCENTS = (1, 3, 6, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95)
LATER = Bands("later", "{} in 100 such phrases go on with a chain", *PERCENTS)
CHAINED = Bands("chained", "{} in 100 such phrases are in a chain", *PERCENTS)


@array_facet(LATER)
def _goes_on(anaphor: Traits) -> Conditions:
    return in_bands(LATER, anaphor.percents[:, Status.LATER])


@array_facet(CHAINED)
def _is_chained(anaphor: Traits, candidate: Traits) -> Conditions:
    return in_bands(CHAINED, candidate.percents[:, Status.FIRST :].sum(axis=1))


givenness = compound(
    "GIVEN",
    "words of a chain",
    "Learned from gold: how often a phrase with this head, these first words and these neighbours "
    "is in a chain. “People” and “time” recur without meaning the same.",
    _goes_on,
    _is_chained,
)

DOUBTS = Bands("doubt", "{} in 100 such phrases are no mention", 10, 30, 50, 70)


@array_facet(DOUBTS, any_language=True)
def _doubt(anaphor: Traits) -> Conditions:
    return in_bands(DOUBTS, anaphor.percents[:, Status.NO_MENTION])


def _edges(text: Discourse, lessons: Lessons | None) -> Ints:
    """Phrases by their first and last word."""
    if lessons and not text.given:
        return np.array(lessons.edges(text), np.int32).reshape(-1, 2)
    return np.column_stack(text.derived(chosen_spans)[:2])


def _reasons(lessons: Lessons | None, pairs: Pairs) -> Reasons:
    """The row "a new entity" has the anaphor's, and any other row its candidate's."""
    text, tables = pairs.text, pairs.tables
    doubts = text.derived(Traits).percents[:, Status.NO_MENTION].tolist()
    firsts, lasts = text.derived(_edges, lessons).T.tolist()
    found = zip(pairs.phrases, firsts, lasts, doubts, strict=True)
    texts, numbers = Reasons.of(_reason(*each, text) for each in found)
    phrases = np.where(tables.row_phrase == NOTHING, tables.row_anaphor, tables.row_phrase)
    return Reasons(texts, numbers[phrases])


@dataclass(frozen=True, eq=False)
class Spans(FacetedIndicator):
    """Its column also has each phrase's words, their `chance` of being a mention, and whether it
    `needs a chain` to be one whatever that chance. Any `lessons` change the first two, and add
    the chances of the project's `types`."""

    lessons: Lessons | None

    def examine(self, pairs: Pairs) -> Column:
        text, heads, column = pairs.text, pairs.syntax.phrase_head, super().examine(pairs)
        first, last = text.derived(_edges, self.lessons).T
        # The trained network can tell which modifiers and adverbs are mentions by themselves.
        doubtful = (Kind.THIRD_PERSON, Kind.CLAUSE) if text.detections else DOUBTFUL
        arrays = {
            "needs a chain": pairs.syntax.is_of(*(() if text.given else doubtful)),
            "words before": heads - first,
            "words after": last - heads,
            "chance": text.derived(chosen_spans).chance_of_mention,
        }
        if self.lessons:
            arrays["types"] = self.lessons.type_chances(text)
        if self.lessons and not text.given:
            arrays["chance"] = self.lessons.chances(text)
        return Column({**column.arrays, **arrays}, column.reasons)


def _reason(phrase: Phrase, first: int, last: int, doubt: int, text: Discourse) -> str:
    said = []
    if (first, last) != (phrase.first, phrase.last):
        said.append(_difference(phrase, first, last, text))
    if doubt >= DOUBTS.lows[0]:
        said.append(f"{doubt} in 100 such phrases are no mention")
    return "; ".join(said)


def _difference(phrase: Phrase, first: int, last: int, text: Discourse) -> str:
    said = []
    for verb, start, end in (
        ("takes in", first, phrase.first - 1),
        ("leaves out", phrase.first, first - 1),
        ("takes in", phrase.last + 1, last),
        ("leaves out", last + 1, phrase.last),
    ):
        if start <= end:
            span = Span(text.words[start].span.start, text.words[end].span.end)
            said.append(f"{verb} “{text.prose.quote(span)}”")
    return f"unlike the parser's phrase, it {' and '.join(said)}"


@cache
def spans_with(lessons: Lessons | None) -> FacetedIndicator:
    return compound(
        "SPAN",
        "words of the mention",
        "Weights that were learned from gold, or the network of neural, choose where each mention "
        "begins and ends, and say how likely its words are to be a mention. An unlikely one is "
        "proposed only if it joins a chain. With the switch off, every noun phrase is proposed, "
        "and the boundaries stay.",
        _doubt._replace(reasons=partial(_reasons, lessons)),
        kind=partial(Spans, lessons=lessons, digest=lessons.digest if lessons else ""),
    )


span = spans_with(None)
