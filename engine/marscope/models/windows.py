"""A document as RoBERTa reads it: in word pieces, and a window at a time."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marscope.core.arrays import Ints
from marscope.language.agreement import name_of
from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase

# In word pieces: a window, and the least context on each side of a pronoun in it.
WINDOW = 384
LEFT = 150
RIGHT = 30

Singles = NDArray[np.float32]


class Pieces(NamedTuple):
    """A text in word pieces. `word` has each piece's word, and `first` each word's first piece."""

    ids: list[int]
    word: Ints
    first: Ints


class PieceWindow(NamedTuple):
    """The pieces from `start` up to `end`, and the pronouns that are read in them."""

    start: int
    end: int
    pronouns: Sequence[int] = ()


def pieces_of(text: Discourse, tokenizer: Any) -> Pieces:
    plain, word_starts = _plainly_spaced(text)
    found = tokenizer(
        plain,
        add_special_tokens=False,
        return_offsets_mapping=True,
        split_special_tokens=True,
        verbose=False,
    )
    piece_ends = np.array([end for _, end in found["offset_mapping"]], int)
    return Pieces(
        ids=found["input_ids"],
        word=np.searchsorted(word_starts, piece_ends) - 1,
        first=np.searchsorted(piece_ends, word_starts, "right"),
    )


def around_pronouns(text: Discourse, pieces: Pieces) -> Iterator[PieceWindow]:
    """Each window begins a little before the first pronoun that no earlier one has served."""
    places = pieces.first[[pronoun.head.index for pronoun in text.pronouns]]
    total = len(pieces.ids)
    served = 0
    while served < len(places):
        start = max(min(int(places[served]) - LEFT, total - WINDOW), 0)
        end = min(start + WINDOW, total)
        stop = len(places) if end == total else int(np.searchsorted(places, end - RIGHT))
        yield PieceWindow(start, end, range(served, stop))
        served = stop


def end_to_end(text: Discourse, pieces: Pieces) -> Iterator[PieceWindow]:
    """All the text, once. A window ends with a sentence, unless one is too long for it."""
    total = len(pieces.ids)
    sentences = np.array([word.sentence for word in text.words])
    sentence_ends = np.append(pieces.first[np.flatnonzero(np.diff(sentences)) + 1], total)
    start = 0
    while start < total:
        fitting = sentence_ends[(sentence_ends > start) & (sentence_ends <= start + WINDOW)]
        end = int(fitting[-1]) if len(fitting) else start + WINDOW
        yield PieceWindow(start, end)
        start = end


def head_masks(phrases: Sequence[Phrase], words_of_pieces: Ints) -> Singles:
    """(phrases, pieces with the two marks): 1 at the pieces of each phrase's head or name."""
    masks = np.zeros((len(phrases), len(words_of_pieces) + 2), np.float32)
    for row, phrase in enumerate(phrases):
        words = np.array([word.index for word in name_of(phrase.head)])
        masks[row, 1:-1] = (words_of_pieces[:, None] == words).any(axis=1)
    return masks


def phrase_masks(phrases: Sequence[Phrase], words_of_pieces: Ints) -> Singles:
    """The same, with 1 at all the pieces of each phrase."""
    masks = np.zeros((len(phrases), len(words_of_pieces) + 2), np.float32)
    for row, phrase in enumerate(phrases):
        masks[row, 1:-1] = (words_of_pieces >= phrase.first) & (words_of_pieces <= phrase.last)
    return masks


def _plainly_spaced(text: Discourse) -> tuple[str, list[int]]:
    """The words with plain spacing, so that wrapping makes no difference, and where each starts."""
    paragraph_starts = {block.span.start for block in text.prose.blocks}
    parts, starts = [], []
    length = 0
    for word in text.words:
        follows_space = word.index > 0 and word.span.start > text.words[word.index - 1].span.end
        if not follows_space:
            separator = ""
        elif word.span.start in paragraph_starts:
            separator = "\n"
        else:
            separator = " "
        parts.append(separator + word.form)
        starts.append(length + len(separator))
        length += len(parts[-1])
    return "".join(parts), starts
