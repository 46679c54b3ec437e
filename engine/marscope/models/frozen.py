"""Read a document with the frozen layers, as the trained network takes it."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from marscope.core.arrays import NOTHING, Array, Ints
from marscope.language.discourse import Discourse
from marscope.language.speakers import voice_of_each_word
from marscope.models.layers import Output, run_layer
from marscope.models.roberta import Roberta
from marscope.models.windows import WINDOW, Stretch, pieces_of, stretches


class Window(NamedTuple):
    """`places` has the first piece of each word of the `stretch`, and `sentences` its sentence.
    `words` has each piece's word in the document. The start and end marks are pieces of none."""

    stretch: Stretch
    places: Tensor
    sentences: Tensor
    words: Tensor

    def masks(self, first: Tensor, last: Tensor) -> Tensor:
        """(spans, pieces): whether each piece is in the span from word `first` to word `last`."""
        return (self.words >= first[:, None]) & (self.words <= last[:, None])


class Mentions(NamedTuple):
    """Each tensor goes by mention. `first`, `last` and `head` are words of the document. Where two
    mentions have the same head word, the same words up to it, or all words the same, their `noun`,
    `opening` or `wording` is equal. `speaker` is NOTHING unless the file names one."""

    first: Tensor
    last: Tensor
    head: Tensor
    noun: Tensor
    opening: Tensor
    wording: Tensor
    sentence: Tensor
    speaker: Tensor

    def only(self, chosen: Tensor | slice) -> "Mentions":
        return Mentions(*(values[chosen] for values in self))

    def then(self, later: "Mentions") -> "Mentions":
        return Mentions(*map(torch.cat, zip(self, later, strict=True)))


class FrozenReader:
    """One document in word pieces. It needs only the words and the sentences, and no parse."""

    def __init__(self, roberta: Roberta, text: Discourse) -> None:
        self.roberta = roberta
        self.pieces = pieces_of(text, roberta.tokenizer)
        self._numbers: dict[Hashable, int] = {"": NOTHING}
        self._forms = [word.lower for word in text.words]
        self._sentences = np.array([word.sentence for word in text.words], int)
        self._speakers = self._numbered(voice.speaker for voice in voice_of_each_word(text))

    def tensor(self, values: Array | Sequence[int]) -> Tensor:
        """NumPy would take an empty list for 64-bit floats, which Apple's GPU does not have."""
        array = values if isinstance(values, np.ndarray) else np.array(values, np.int64)
        return torch.as_tensor(array, device=self.roberta.model.device)

    def windows(self, context: int = 0) -> Iterator[Window]:
        for stretch in stretches(self.pieces, self._sentences, context):
            pieces, words = self._pieces_in(stretch), slice(stretch.start, stretch.end)
            yield Window(
                stretch,
                places=self.tensor(self.pieces.first[words] - pieces.start + 1),
                sentences=self.tensor(self._sentences[words]),
                words=self.tensor(np.pad(self.pieces.word[pieces], 1, constant_values=NOTHING)),
            )

    def layers(self, window: Window, count: int) -> list[Output]:
        """The outputs of the first layers."""
        tokenizer, model = self.roberta
        ids = self.pieces.ids[self._pieces_in(window.stretch)]
        marked = self.tensor([tokenizer.bos_token_id, *ids, tokenizer.eos_token_id])
        states = model.embeddings(marked[None])[0]
        outputs = []
        for layer in model.encoder.layer[:count]:
            outputs.append(run_layer(layer, states))
            states = outputs[-1].states
        return outputs

    def mentions(self, first: Ints, last: Ints, head: Ints) -> Mentions:
        def wordings(starts: Ints, ends: Ints) -> Ints:
            spans = zip(starts.tolist(), ends.tolist(), strict=True)
            return self._numbered(tuple(self._forms[start : end + 1]) for start, end in spans)

        words = wordings(head, head), wordings(first, head), wordings(first, last)
        columns = first, last, head, *words, self._sentences[head], self._speakers[head]
        return Mentions(*map(self.tensor, columns))

    def _pieces_in(self, stretch: Stretch) -> slice:
        start, end = self.pieces.first[[stretch.start, stretch.end]]
        return slice(start, min(end, start + WINDOW))

    def _numbered(self, values: Iterable[Hashable]) -> Ints:
        numbers = self._numbers
        return np.fromiter((numbers.setdefault(value, len(numbers)) for value in values), int)
