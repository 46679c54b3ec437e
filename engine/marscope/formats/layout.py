"""Make a document's text where the file has only passages or words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from marscope.core.document import Annotation, Block, Layout, Prose, Span, Spans, Voice

BLANK_LINE = "\n\n"
# The Penn Treebank's brackets, and the stops of OntoNotes' speech.
ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "/.": ".",
    "/?": "?",
}
NO_SPACE_BEFORE = re.compile(r"[.,;:!?%)\]}”’]+|['’](s|m|d|re|ve|ll)|n['’]t", re.IGNORECASE)
NO_SPACE_AFTER = frozenset("([{“‘$")
STOPS = re.compile(r"[.!?]+")


class TextPassage(NamedTuple):
    """The words of one block."""

    words: str
    layout: Layout = Layout.PARAGRAPH
    bullet: str = ""


def passage(words: str, is_heading: bool, bullet: str) -> TextPassage:
    if is_heading:
        return TextPassage(words, Layout.HEADING)
    return TextPassage(words, Layout.ITEM if bullet else Layout.PARAGRAPH, bullet)


class TextBuilder:
    """A text that grows at its end, and says where each addition stands."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0

    def add(self, separator: str, words: str) -> Span:
        """The text never begins with a separator."""
        if not self._pieces:
            separator = ""
        start = self._length + len(separator)
        self._pieces.append(separator + words)
        self._length = start + len(words)
        return Span(start, self._length)

    def __str__(self) -> str:
        return "".join(self._pieces)


def from_passages(passages: Iterable[TextPassage]) -> Prose:
    text = TextBuilder()
    blocks = [
        Block(text.add(BLANK_LINE, words), layout, bullet) for words, layout, bullet in passages
    ]
    return Prose(str(text), tuple(blocks))


def from_words(
    sentences: Iterable[Sequence[str]],
    unspaced: Collection[int] = (),
    paragraph_starts: Collection[int] = (),
) -> Prose:
    """Words are numbered through the document. `unspaced` are those with no space before them;
    if there are none, punctuation decides."""
    text = TextBuilder()
    paragraphs: list[list[Span]] = []
    laid_out = []
    number = 0
    previous = ""
    for sentence in sentences:
        spans = []
        for token in sentence:
            word = ESCAPES.get(token, token)
            if number == 0 or number in paragraph_starts:
                paragraphs.append([])
                separator = BLANK_LINE
            elif unspaced:
                separator = "" if number in unspaced else " "
            elif NO_SPACE_BEFORE.fullmatch(word) or previous in NO_SPACE_AFTER:
                separator = ""
            else:
                separator = " "
            spans.append(text.add(separator, word))
            paragraphs[-1].append(spans[-1])
            number += 1
            previous = word
        if spans:
            laid_out.append(tuple(spans))
    blocks = tuple(Block(Span(words[0].start, words[-1].end)) for words in paragraphs)
    return Prose(str(text), blocks, tuple(laid_out))


def with_voices(prose: Prose, voices: Iterable[Voice]) -> Prose:
    """`voices` has one for each sentence. A dash or an underscore names nobody."""

    def name(written: str) -> str:
        return "" if written in ("-", "_") else written

    named = tuple(Voice(name(speaker), name(addressee)) for speaker, addressee in voices)
    if len(named) == len(prose.sentences) and any(voice.speaker for voice in named):
        return replace(prose, voices=named)
    return prose


def at_stops(words: Sequence[str]) -> list[list[str]]:
    """Sentences, for a file that marks none. Closing quotes stay with the stop before them, and
    a blank line is a sentence by itself."""
    sentences: list[list[str]] = []
    has_ended = False
    is_quoting = False
    after_blank_line = False
    for word in words:
        is_stop = bool(STOPS.fullmatch(word))
        is_blank_line = word.isspace() and word.count("\n") > 1
        is_closing = word in ("”", "’", ")", "''") or (word == '"' and is_quoting)
        is_trailing = is_stop or is_closing or word.isspace()
        if not sentences or is_blank_line or after_blank_line or (has_ended and not is_trailing):
            sentences.append([])
            has_ended = False
        sentences[-1].append(word)
        has_ended = has_ended or is_stop
        after_blank_line = is_blank_line
        if word == '"':
            is_quoting = not is_quoting
    return sentences


def cut_at_mentions(
    sentences: Iterable[Sequence[Span]], text: str, annotation: Annotation
) -> tuple[Spans, ...]:
    """With a word such as "It's" cut in two where a mention starts or ends inside it."""
    edges = sorted({edge for spans in annotation.entity_at for span in spans for edge in span})

    def pieces(word: Span) -> Iterator[Span]:
        inside = edges[bisect_right(edges, word.start) : bisect_left(edges, word.end)]
        for start, end in pairwise([word.start, *inside, word.end]):
            if piece := trimmed(text, Span(start, end)):
                yield piece

    return tuple(
        tuple(piece for word in sentence for piece in pieces(word)) for sentence in sentences
    )


def trimmed(text: str, span: Span) -> Span | None:
    """The span without the white space at its edges, if it has anything else."""
    words = text[span.start : span.end]
    if not words.strip():
        return None
    start = span.start + len(words) - len(words.lstrip())
    return Span(start, start + len(words.strip()))
