"""A document as the language model reads it: in word pieces, and a window at a time."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from marscope.core.arrays import Ints
from marscope.core.pronouns import NEOPRONOUNS
from marscope.language.discourse import Discourse
from marscope.language.tree import Word

# In word pieces. With its start and end marks, a window is as long as the model allows.
WINDOW = 510
# In letters. The rest of a longer word is not read, so that any word fits into a window.
LONGEST_WORD = 40


class Pieces(NamedTuple):
    """A text in word pieces. `word` has each piece's word. `first` has each word's first piece,
    and then the number of pieces."""

    ids: Ints
    word: Ints
    first: Ints


class Stretch(NamedTuple):
    """The words of a window, from `start` up to `end`. Those before `own` are only context."""

    start: int
    own: int
    end: int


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
        ids=np.array(found["input_ids"], int),
        word=np.searchsorted(word_starts, piece_ends) - 1,
        first=np.append(np.searchsorted(piece_ends, word_starts, "right"), len(piece_ends)),
    )


def stretches(pieces: Pieces, sentence_of_word: Ints, context: int) -> Iterator[Stretch]:
    """Each word is its own in one, after so many pieces of `context`. A window ends with a
    sentence, unless one is too long for it."""
    words = len(sentence_of_word)
    sentence_ends = np.append(np.flatnonzero(np.diff(sentence_of_word)) + 1, words)
    own = 0
    while own < words:
        start = min(int(np.searchsorted(pieces.first, pieces.first[own] - context)), own)
        end = int(np.searchsorted(pieces.first, pieces.first[start] + WINDOW, "right")) - 1
        fitting = sentence_ends[(sentence_ends > own) & (sentence_ends <= end)]
        end = int(fitting[-1]) if len(fitting) else max(end, own + 1)
        yield Stretch(start, own, end)
        own = end


def _readable(word: Word) -> str:
    """Like the parser, the encoder knows no neopronoun, and is given a stand-in."""
    if word.pos == "PRON" and word.lower in NEOPRONOUNS:
        stand_in = NEOPRONOUNS[word.lower]
        return stand_in.title() if word.form.istitle() else stand_in
    return word.form[:LONGEST_WORD]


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
        parts.append(separator + _readable(word))
        starts.append(length + len(separator))
        length += len(parts[-1])
    return "".join(parts), starts
