"""Where quoted speech begins and ends. Apostrophes, scare quotes and titles are not speech."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from marscope.language.arguments import SUBJECTS
from marscope.language.discourse import Discourse
from marscope.language.lexicon import verb_senses
from marscope.language.phrases import OTHER_PERSONS
from marscope.language.tree import Word

# The tokeniser leaves some marks on their words, so they are sought in the text itself.
MARK = re.compile(r"""``|''|["“”«»]|(?<!\w)['‘’`]|['’](?!\w)""")
SINGLE, OPENING, CLOSING = ("'", "‘", "’", "`"), ("“", "«", "``", "‘", "`"), ("”", "»", "''", "’")
ELISION = re.compile(
    r"(?:\d\ds?|t|tis|twas|twere|twill|twould|em|cause|cos|til|bout|n|s|d|m|ll|re|ve)\b", re.I
)
PAUSES = ".,;:!?…—–-"
# Besides WordNet's verbs of communication.
SAYING = frozenset(
    """add agree begin conclude continue cry echo exclaim gasp go groan growl interject laugh muse
    observe pursue put recall reflect rejoin repeat resume return sigh snap sob think urge venture
    whisper wonder""".split()
)


@dataclass(eq=False)
class Quotation:
    """Its `words` include the marks. If it `runs_on`, the paragraph before left it open."""

    words: list[Word]
    runs_on: bool = False

    @property
    def last_word(self) -> Word:
        """The last before the closing mark."""
        return next((w for w in reversed(self.words) if not MARK.fullmatch(w.form)), self.words[-1])


class Opened(NamedTuple):
    """A quotation that is not closed yet. `might_end` is after a mark that may be an apostrophe."""

    start: int
    is_single: bool
    might_end: int | None = None


def quotations(text: Discourse) -> list[Quotation]:
    """In the order of their beginnings. One may lie inside another, but in one paragraph only."""
    found = []
    was_left_open = False
    for _, group in groupby(text.words, text.paragraph_of):
        paragraph = list(group)
        runs_on, was_left_open = was_left_open, False
        for start, end, is_closed in sorted(_stretches(paragraph, text)):
            first = bisect_left(paragraph, start + 1, key=lambda word: word.span.end)
            stop = bisect_left(paragraph, end, key=lambda word: word.span.start)
            if first < stop and _is_speech(quotation := Quotation(paragraph[first:stop]), text):
                quotation.runs_on = runs_on and first == 0
                was_left_open |= not is_closed and stop == len(paragraph)
                found.append(quotation)
    return found


def quoted_words(text: Discourse) -> list[bool]:
    """Whether each word is in quoted speech."""
    quoted = [False] * len(text.words)
    for quotation in text.derived(quotations):
        for word in quotation.words:
            quoted[word.index] = True
    return quoted


def _stretches(paragraph: list[Word], text: Discourse) -> Iterator[tuple[int, int, bool]]:
    """The offsets of what stands in quotation marks, and whether a mark closes it."""
    opened: list[Opened] = []

    def give_up(depth: int, end: int) -> Iterator[tuple[int, int, bool]]:
        while len(opened) > depth:
            start, is_single, might_end = opened.pop()
            if might_end:
                yield start, might_end, True
            elif not is_single or text.prose.text[start + 1 : end].lstrip()[:1].isupper():
                yield start, end, False

    written, end = text.derived(_with_english_marks), paragraph[-1].span.end
    for mark in MARK.finditer(written, paragraph[0].span.start, end):
        is_single = mark[0] in SINGLE
        if is_single and ELISION.match(written, mark.end()):
            continue
        depth = next((n for n, one in enumerate(opened) if one.is_single == is_single), None)
        before = written[max(mark.start() - 2, 0) : mark.start()].rstrip()[-1:]
        if _opens(mark, before, depth is not None, text):
            if depth is not None:
                yield from give_up(depth, mark.start())
            opened.append(Opened(mark.start(), is_single))
        elif depth is not None and is_single and before.isalnum():
            # As in "the boys' coats". It ends the quotation only if no surer mark does.
            opened[depth] = opened[depth]._replace(might_end=opened[depth].might_end or mark.end())
        elif depth is not None:
            yield from give_up(depth + 1, mark.start())
            yield opened.pop().start, mark.end(), True
    yield from give_up(0, end)


def _with_english_marks(text: Discourse) -> str:
    """In German and other languages, „ opens a quotation and “ closes it."""
    written = text.prose.text
    return written.translate(str.maketrans("„“", "“”")) if "„" in written else written


def _opens(mark: re.Match[str], before: str, is_inside: bool, text: Discourse) -> bool:
    """A straight mark leans towards its quotation. `before` is the character that it follows."""
    if mark[0] in OPENING + CLOSING:
        return mark[0] in OPENING
    left = mark.string[mark.start() - 1 : mark.start()]
    right = mark.string[mark.end() : mark.end() + 1]
    if left.strip() and left not in "([—–-\"'“‘":
        return not is_inside and left in ",:" and right.isalpha()
    if left.strip() or right.strip():
        return right.isalnum() or (not is_inside and bool(right.strip()))
    # Text that came tokenised has a space on both sides.
    words = text.words
    at = bisect_left(words, mark.start(), key=lambda word: word.span.start)
    begins = at == 0 or words[at - 1].sentence != words[at].sentence
    ends = at + 1 == len(words) or words[at + 1].sentence != words[at].sentence
    if begins != ends:
        return begins and (not is_inside or words[at + 1].form[0].isupper())
    return not is_inside and not (mark[0] in SINGLE and before == "s")


def _is_speech(quotation: Quotation, text: Discourse) -> bool:
    first, last = quotation.words[0], quotation.words[-1]
    inside = [word for word in quotation.words if any(map(str.isalnum, word.form))]
    before, after = _neighbour(first, -1, text), _neighbour(last, 1, text)
    is_introduced = before is None or before.form[-1] in PAUSES + "\"'”’" or is_saying(before)
    ends_in_pause = quotation.last_word.form.rstrip("\"'”’")[-1:] in PAUSES
    if _is_title(inside):
        return ends_in_pause and (before is None or before.form[-1] in ".!?:\"'”’")
    if is_introduced and (ends_in_pause or (after is None and len(inside) > 1)):
        return True
    if is_introduced and inside and inside[0].form[0].isupper() and after and after.form in PAUSES:
        return True
    # Part of a sentence is speech if it has a clause of its own, or an "I" or a "you".
    return any(
        (word.dep in SUBJECTS and first.index < word.head.index < last.index)
        or (word.lower in OTHER_PERSONS and word.pos == "PRON")
        for word in inside
    )


def _is_title(words: list[Word]) -> bool:
    """Two words or more, and all have capitals but the likes of "of" and "the"."""
    major = [w for w in words if w.pos not in ("ADP", "DET", "CCONJ", "PART") and w.form.isalpha()]
    has_capitals = all(word.form.istitle() for word in major)
    return has_capitals and any(word is not words[0] and word.form != "I" for word in major)


def _neighbour(word: Word, step: int, text: Discourse) -> Word | None:
    index = word.index + step
    if 0 <= index < len(text.words):
        other = text.words[index]
        return other if text.paragraph_of(other) == text.paragraph_of(word) else None
    return None


def is_saying(word: Word) -> bool:
    senses = verb_senses(word.lemma)
    is_listed = word.lemma in SAYING or bool(senses and senses.beginner == "communication")
    return word.pos == "VERB" and is_listed
