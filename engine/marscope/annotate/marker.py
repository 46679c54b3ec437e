"""Choose any span of a text by keys: a word, a phrase or a search hit at a time."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import NamedTuple

from marscope.core.arrays import NOTHING
from marscope.core.document import Span
from marscope.core.edits import Edit
from marscope.evaluation.corpus import CorpusEntry


class Marking(NamedTuple):
    """What spans are marked for. `edit_for` takes them, and whether they are meant as a clause.
    It raises a MarscopeError if they will not do."""

    title: str
    start: Span
    edit_for: Callable[[list[Span], bool], Edit]
    is_antecedent: bool = False


class Words(NamedTuple):
    """A run of words, by the numbers of its first and its last."""

    first: int
    last: int

    @property
    def length(self) -> int:
        return self.last - self.first + 1

    def contains(self, other: "Words") -> bool:
        return self.first <= other.first and other.last <= self.last


class Marker:
    """`kept` are the other parts of a split antecedent. A `direction` is 1 or -1."""

    def __init__(self, entry: CorpusEntry, start: Span) -> None:
        self._prose = entry.document.prose
        self._syntax = entry.analysis.syntax
        # Another language has no parse, but all the phrases that the network found, however unsure.
        phrases = self._syntax.noun_phrases if self._prose.is_english else slice(None)
        firsts = self._syntax.phrase_first[phrases].tolist()
        lasts = self._syntax.phrase_last[phrases].tolist()
        self._phrases = sorted(set(map(Words, firsts, lasts)))
        self._marked = Words(0, 0)
        self._before_enclosing: list[Words] = []
        self.kept: list[Span] = []
        self.go_to(start)

    @property
    def span(self) -> Span:
        first = self._syntax.word_span(self._marked.first)
        last = self._syntax.word_span(self._marked.last)
        return Span(first.start, last.end)

    @property
    def spans(self) -> list[Span]:
        return sorted({*self.kept, self.span})

    def go_to(self, span: Span) -> None:
        if words := self._syntax.words_in(span):
            last = min(words[-1], self._limits(words[0]).last)
            self._mark(Words(words[0], last))

    def step(self, direction: int) -> None:
        word = self._marked.last + 1 if direction > 0 else self._marked.first - 1
        if 0 <= word < len(self._syntax.word_start):
            self._mark(Words(word, word))

    def step_phrase(self, direction: int) -> None:
        if direction > 0:
            index = bisect_right(self._phrases, self._marked)
        else:
            index = bisect_left(self._phrases, self._marked) - 1
        if 0 <= index < len(self._phrases):
            self._mark(self._phrases[index])

    def step_sentence(self, direction: int) -> None:
        sentence_of_word = self._syntax.word_sentence
        sentence = sentence_of_word[self._marked.first] + direction
        word = int(sentence_of_word.searchsorted(sentence))
        if word < len(sentence_of_word):
            self._mark(Words(word, word))

    def stretch(self, left: int, right: int) -> None:
        """Move each edge outwards by so many words. A negative number moves it inwards."""
        stretched = Words(self._marked.first - left, self._marked.last + right)
        if stretched.length > 0 and self._limits(self._marked.first).contains(stretched):
            self._mark(stretched)

    def enclose(self) -> None:
        """Grow to the smallest noun phrase around, or from a verb to its clause, and at last to
        the sentence."""
        marked = self._marked
        units = [*self._phrases, self._sentence(marked.first)]
        if marked.length == 1 and self._syntax.word_verb[marked.first] != NOTHING:
            units.append(self._clause(marked.first))
        around = [words for words in units if words.contains(marked) and words != marked]
        if around:
            self._before_enclosing.append(marked)
            self._marked = min(around, key=lambda words: words.length)

    def narrow(self) -> None:
        """Take back `enclose`, or else shrink to the largest phrase inside."""
        if self._before_enclosing:
            self._marked = self._before_enclosing.pop()
            return
        marked = self._marked
        inside = [words for words in self._phrases if marked.contains(words) and words != marked]
        if inside:
            self._marked = max(inside, key=lambda words: words.length)

    def find(self, words: str, origin: int, direction: int) -> bool:
        """Go to the nearest place that begins with these words, before or after an offset. At
        one end of the text, the search goes on from the other."""
        hits = self._search(words)
        if not hits:
            return False
        starts = [hit.start for hit in hits]
        index = bisect_right(starts, origin) if direction > 0 else bisect_left(starts, origin) - 1
        self.go_to(hits[index % len(hits)])
        return True

    def find_nearest(self, words: str, origin: int) -> bool:
        hits = self._search(words)
        if hits:
            self.go_to(min(hits, key=lambda hit: abs(hit.start - origin)))
        return bool(hits)

    def keep(self) -> None:
        """Keep the span as one part, or let go of it if it is one."""
        if self.span in self.kept:
            self.kept = [span for span in self.kept if span != self.span]
        else:
            self.kept = self.spans

    def _search(self, words: str) -> list[Span]:
        spans = occurrences(words, self._prose.text)
        return [span for span in spans if self._syntax.words_in(span)]

    def _mark(self, words: Words) -> None:
        self._marked = words
        self._before_enclosing = []

    def _sentence(self, word: int) -> Words:
        return self._words_in(self._syntax.sentence_span(word))

    def _clause(self, verb: int) -> Words:
        """The verb and all that hangs from it, without the punctuation at either end."""
        sentence = self._sentence(verb)
        inside = {verb}
        for _ in range(sentence.length):
            words = range(sentence.first, sentence.last + 1)
            inside.update([word for word in words if self._syntax.word_head[word] in inside])
        quote, span = self._prose.quote, self._syntax.word_span
        unpunctuated = [word for word in inside if word == verb or quote(span(word))[:1].isalnum()]
        return Words(min(unpunctuated), max(unpunctuated))

    def _limits(self, word: int) -> Words:
        """A file's own sentence, which no mention may cross. The parser's may be wrong, so in raw
        text it is the paragraph."""
        if self._prose.sentences:
            return self._sentence(word)
        start = self._syntax.word_span(word).start
        return self._words_in(self._prose.block_at(start).span)

    def _words_in(self, span: Span) -> Words:
        words = self._syntax.words_in(span)
        return Words(words[0], words[-1])


def occurrences(words: str, text: str) -> list[Span]:
    """Wherever a word begins with these words, whatever their case and the spaces between them."""
    if not words.strip():
        return []
    pattern = r"(?<!\w)" + r"\s+".join(map(_either_apostrophe, words.split()))
    return [Span(*match.span()) for match in re.finditer(pattern, text, re.IGNORECASE)]


def _either_apostrophe(word: str) -> str:
    return re.sub("['’]", "['’]", re.escape(word))
