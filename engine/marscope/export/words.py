"""The words and sentences of a document that goes to another format."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby

from marscope.core.document import Annotation, Span, Spans
from marscope.evaluation.corpus import Entry
from marscope.formats.layout import cut_at_mentions
from marscope.language.outline import Outline


def tokenised(entry: Entry, draft: Annotation) -> tuple[Spans, ...]:
    """Sentences of words, such that every mention is whole words of one sentence."""
    sentences = entry.document.prose.sentences or _parsed_sentences(entry.analysis.outline)
    joined = _joined(sentences, draft.entity_at)
    return cut_at_mentions(joined, entry.document.text, draft)


def _parsed_sentences(outline: Outline) -> list[Spans]:
    words = range(len(outline.word_start))
    sentences = groupby(words, key=lambda word: outline.word_sentence[word])
    return [tuple(map(outline.word_span, sentence)) for _, sentence in sentences]


def _joined(sentences: Sequence[Spans], mentions: Iterable[Spans]) -> list[list[Span]]:
    """A sentence that begins inside a mention becomes part of the one before it."""
    starts = [sentence[0].start for sentence in sentences]
    begin_inside: set[int] = set()
    for spans in mentions:
        first = bisect_right(starts, spans[0].start)
        end = bisect_left(starts, spans[-1].end)
        begin_inside.update(range(first, end))

    joined: list[list[Span]] = []
    for number, sentence in enumerate(sentences):
        if joined and number in begin_inside:
            joined[-1] += sentence
        else:
            joined.append(list(sentence))
    return joined
