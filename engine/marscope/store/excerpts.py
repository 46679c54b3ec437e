"""A few short runs of words from a text, by which it is known again after it has been changed."""

from collections.abc import Iterator

EXCERPTS = 16
WORDS_IN_EXCERPT = 3
# Enough characters to hold an excerpt, and a cut word on each side of it.
WINDOW = 100


def excerpts_of(text: str) -> tuple[str, ...]:
    """Excerpts from evenly spaced places, so that no one passage stands for the whole."""
    excerpts = []
    for number in range(EXCERPTS):
        start = number * len(text) // EXCERPTS
        excerpts += inner_runs(text[start : start + WINDOW])[:1]
    return tuple(dict.fromkeys(excerpts))


def inner_runs(passage: str) -> list[str]:
    """The runs of words in a passage whose first and last word may be cut short."""
    return list(runs(passage.split()[1:-1]))


def runs(words: list[str]) -> Iterator[str]:
    """Every run of words that could be an excerpt."""
    for start in range(len(words) - WORDS_IN_EXCERPT + 1):
        yield " ".join(words[start : start + WORDS_IN_EXCERPT])
