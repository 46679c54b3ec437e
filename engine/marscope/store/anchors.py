"""Find a mention or a text again after a change. Where there is any doubt, it is not found."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from marscope.core.document import Span

# In characters. An anchor keeps the shortest context that occurs only once.
CONTEXT_SIZES = (40, 80, 160, 320, 640)
SENTENCE_END = re.compile(r"[.!?]['\"’”)]*(?: |$)")
# A mended typo leaves a sentence this alike; a rewritten one does not.
ALIKE = 0.8

EXCERPTS = 16
WORDS_IN_EXCERPT = 3
# Enough characters to hold an excerpt, and a cut word on each side of it.
EXCERPT_WINDOW = 100


class Context(StrEnum):
    """Which of its surroundings a quote is looked for with, the surest first."""

    BOTH = "both"
    SENTENCE = "sentence"
    BEFORE = "before"
    AFTER = "after"


class Anchor(NamedTuple):
    """A stretch of text and its surroundings, with each run of white space as one space.

    `unique` has the contexts that told it from every other place in the text that it came from.
    """

    before: str
    quote: str
    after: str
    unique: tuple[Context, ...] = ()

    def surroundings(self, context: Context) -> tuple[str, str]:
        """What must stand before the quote, and what after it."""
        match context:
            case Context.BOTH:
                return self.before, self.after
            case Context.BEFORE:
                return self.before, ""
            case Context.AFTER:
                return "", self.after
            case Context.SENTENCE:
                before = SENTENCE_END.split(self.before)[-1]
                end = SENTENCE_END.search(self.after)
                after = self.after[: end.end()] if end else self.after
                return before, after.rstrip()


class UnwrappedText:
    """A text with each run of white space as one space, so that wrapping makes no difference."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.text = " ".join(source.split())
        self.anchor = lru_cache(maxsize=1024)(self._anchor)  # An antecedent is named many times.

    @cached_property
    def excerpts(self) -> tuple[str, ...]:
        return _excerpts_of(self.text)

    def from_source(self, span: Span) -> Span:
        in_source, here = self._stretch_starts
        return _shifted(span, in_source, here)

    def to_source(self, span: Span) -> Span:
        in_source, here = self._stretch_starts
        return _shifted(span, here, in_source)

    @cached_property
    def _stretch_starts(self) -> tuple[list[int], list[int]]:
        """Where each stretch of singly spaced words starts, in the source and here."""
        in_source = []
        here = []
        offset = 0
        for stretch in re.finditer(r"\S+(?: \S+)*", self.source):
            in_source.append(stretch.start())
            here.append(offset)
            offset += len(stretch.group()) + 1
        return in_source, here

    def _anchor(self, span: Span) -> Anchor:
        """The anchor for a span of the source, with as much context as makes each side unique."""
        start, end = self.from_source(span)
        quote = self.text[start:end]
        for size in CONTEXT_SIZES:
            before = self.text[max(start - size, 0) : start]
            if self._only_place(before, quote, "") is not None:
                break
        for size in CONTEXT_SIZES:
            after = self.text[end : end + size]
            if self._only_place("", quote, after) is not None:
                break
        anchor = Anchor(before, quote, after)
        sides = (Context.SENTENCE, Context.BEFORE, Context.AFTER)
        unique = [context for context in sides if self._find(anchor, context) is not None]
        # What is unique with less around it is so with more, and needs no search.
        if unique or self._find(anchor, Context.BOTH) is not None:
            unique.insert(0, Context.BOTH)
        return anchor._replace(unique=tuple(unique))

    def locate(self, anchor: Anchor) -> int | None:
        """Where the anchor's quote now starts."""
        starts = set()
        for context in anchor.unique:
            # A sentence that occurs again, such as "It broke.", is known only by both neighbours.
            if context is not Context.BOTH and Context.SENTENCE not in anchor.unique:
                continue
            start = self._find(anchor, context)
            if start is None or not self._fits(anchor, start):
                continue
            if context is Context.BOTH:
                return start
            starts.add(start)
        return starts.pop() if len(starts) == 1 else None

    def _fits(self, anchor: Anchor, start: int) -> bool:
        """Whether the quote stands there as whole words, in much the same sentence."""
        end = start + len(anchor.quote)
        before = self.text[max(start - len(anchor.before), 0) : start]
        after = self.text[end : end + len(anchor.after)]
        for new, old in ((before[-1:], anchor.before[-1:]), (after[:1], anchor.after[:1])):
            if new.isalnum() and new != old:
                return False
        old_sentence = "\0".join(anchor.surroundings(Context.SENTENCE))
        new_sentence = "\0".join(Anchor(before, anchor.quote, after).surroundings(Context.SENTENCE))
        if old_sentence == new_sentence:
            return True
        return SequenceMatcher(None, old_sentence, new_sentence, autojunk=False).ratio() >= ALIKE

    def _find(self, anchor: Anchor, context: Context) -> int | None:
        before, after = anchor.surroundings(context)
        return self._only_place(before, anchor.quote, after)

    def _only_place(self, before: str, quote: str, after: str) -> int | None:
        """Where the quote starts, if it stands in these surroundings exactly once."""
        starts = list(islice(self._starts_of(before + quote + after), 2))
        return starts[0] + len(before) if len(starts) == 1 else None

    def _starts_of(self, passage: str) -> Iterator[int]:
        """To read a long text for each passage would hold up a key, so it is sought only around
        its rarest word. Its first and its last word may be cut short."""
        inner = passage.split(" ")[1:-1]
        if not inner:
            first = self.text.find(passage)
            return (start for start in (first, self.text.find(passage, first + 1)) if start >= 0)
        rarest = min(inner, key=lambda word: len(self._places.get(word, ())))
        lead = passage.index(f" {rarest} ") + 1
        starts = (place - lead for place in self._places.get(rarest, ()) if place >= lead)
        return (start for start in starts if self.text.startswith(passage, start))

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        offset = 0
        for word in self.text.split(" "):
            places[word].append(offset)
            offset += len(word) + 1
        return places


def _shifted(span: Span, old_starts: list[int], new_starts: list[int]) -> Span:
    """Each edge of the span moves as far as the stretch that it lies in."""

    def shift_at(offset: int) -> int:
        stretch = max(bisect_right(old_starts, offset) - 1, 0)
        return new_starts[stretch] - old_starts[stretch]

    return Span(span.start + shift_at(span.start), span.end + shift_at(span.end - 1))


def _excerpts_of(text: str) -> tuple[str, ...]:
    """A few short runs of words, by which a text is known again after it has been changed. They are
    from evenly spaced places, so that no one passage stands for the whole."""
    excerpts = []
    for number in range(EXCERPTS):
        start = number * len(text) // EXCERPTS
        excerpts += inner_runs(text[start : start + EXCERPT_WINDOW])[:1]
    return tuple(dict.fromkeys(excerpts))


def inner_runs(passage: str) -> list[str]:
    """The runs of words in a passage whose first and last word may be cut short."""
    return list(runs(passage.split()[1:-1]))


def runs(words: list[str]) -> Iterator[str]:
    """Every run of words that could be an excerpt."""
    for start in range(len(words) - WORDS_IN_EXCERPT + 1):
        yield " ".join(words[start : start + WORDS_IN_EXCERPT])
