"""For annotating.py: the fewest keys that it can find to mark some words."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from copy import copy
from itertools import count

from marscope.annotate.marker import Marker
from marscope.core.document import Span
from marscope.evaluation.corpus import CorpusEntry

Keys = list[str]
MOVES: dict[str, Callable[[Marker], None]] = {
    "left": lambda marker: marker.step(-1),
    "right": lambda marker: marker.step(1),
    "up": lambda marker: marker.step_phrase(-1),
    "down": lambda marker: marker.step_phrase(1),
    "K": lambda marker: marker.step_sentence(-1),
    "J": lambda marker: marker.step_sentence(1),
    "+": Marker.enclose,
    "-": Marker.narrow,
}
MOST_TYPED = 16


def marking(entry: CorpusEntry, start: Span, goal: Span, anaphor: Span | None = None) -> Keys:
    """It tries all short runs of moves, from the start and from what a search finds, and then
    moves the edges word by word. A search goes back from the `anaphor`, if there is one."""
    marker = Marker(entry, start)
    by_length: dict[int, list[tuple[Keys, Span]]] = defaultdict(list)
    for keys, span in (([], marker.span), *_searches(entry, marker, goal, anaphor)):
        by_length[len(keys)].append((keys, span))
    best: Keys | None = None
    seen = set()
    for length in count():
        if best is not None and len(best) <= length:
            break
        for keys, span in by_length[length]:
            if span in seen:
                continue
            seen.add(span)
            edges = _edges(entry, span, goal)
            if edges is not None and (best is None or length + len(edges) < len(best)):
                best = keys + edges
            for key, move in MOVES.items():
                if [*keys[-1:], key] != ["+", "-"]:  # That would only take the + back.
                    marker.go_to(span)
                    move(marker)
                    by_length[length + 1].append(([*keys, key], marker.span))
    assert best is not None
    return best


def beginnings(text: str, word: Span) -> list[str]:
    """What one could type to find a word, the shortest first."""
    typed = (text[word.start : word.start + size].lower() for size in range(1, MOST_TYPED))
    return [each for each in typed if each.isascii() and each.replace(" ", "").isalnum()]


def _edges(entry: CorpusEntry, span: Span, goal: Span) -> Keys | None:
    syntax = entry.analysis.syntax
    words, wanted = syntax.words_in(span), syntax.words_in(goal)
    if syntax.word_sentence[words[0]] != syntax.word_sentence[wanted[0]]:
        return None
    left, right = words[0] - wanted[0], wanted[-1] - words[-1]
    return list("[" * left + "]" * right + "{" * -left + "}" * -right)


def _searches(
    entry: CorpusEntry, marker: Marker, goal: Span, anaphor: Span | None
) -> Iterator[tuple[Keys, Span]]:
    syntax = entry.analysis.syntax
    for word in map(syntax.word_span, syntax.words_in(goal)):
        for typed in beginnings(entry.document.text, word):
            moved = copy(marker)
            if anaphor:
                moved.find(typed, anaphor.start, -1)
            else:
                moved.find_nearest(typed, marker.span.start)
            if moved.span.start == word.start:
                yield ["/", *typed, "enter"], moved.span
                break
