"""Read a document with the frozen layers, as the trained network takes it."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
import torch
from torch import Tensor

from marscope.core.arrays import Array
from marscope.language.discourse import Discourse
from marscope.language.mentions import all_mentions, place_of
from marscope.models.coreference import FROZEN, Frozen, Mentions, levels_of
from marscope.models.encoding import FULL
from marscope.models.layers import Output, attention, run_layer
from marscope.models.roberta import Roberta
from marscope.models.windows import PieceWindow, head_masks, phrase_masks, pieces_of


class FrozenReader:
    """One document in word pieces, with all its mentions."""

    def __init__(self, roberta: Roberta, text: Discourse) -> None:
        self.roberta = roberta
        self.pieces = pieces_of(text, roberta.tokenizer)
        kinds = text.derived(all_mentions)
        self.phrases = phrases = list(kinds)
        self._places = self.pieces.first[[phrase.head.index for phrase in phrases]]
        wordings = (
            tuple(word.lower for word in text.words[phrase.first : phrase.head.index + 1])
            for phrase in phrases
        )
        self.mentions = Mentions(
            kind=self.tensor([place_of(kind) for kind in kinds.values()]),
            noun=self.tensor(_numbered(phrase.noun.lower() for phrase in phrases)),
            wording=self.tensor(_numbered(wordings)),
            sentence=self.tensor([phrase.sentence for phrase in phrases]),
            first=self.tensor([phrase.first for phrase in phrases]),
            last=self.tensor([phrase.last for phrase in phrases]),
        )

    def tensor(self, values: Array | Sequence[int] | list[list[int]]) -> Tensor:
        """NumPy would take an empty list for 64-bit floats, which Apple's GPU does not have."""
        array = values if isinstance(values, np.ndarray) else np.array(values, np.int64)
        return torch.as_tensor(array, device=self.roberta.model.device)

    def numbers_in(self, window: PieceWindow) -> range:
        """The mentions whose heads are in the window."""
        return range(*np.searchsorted(self._places, [window.start, window.end]))

    def layers(self, window: PieceWindow, count: int) -> list[Output]:
        """The outputs of the first layers. The pieces stand between a start and an end mark."""
        tokenizer, model = self.roberta
        ids = self.pieces.ids[window.start : window.end]
        marked = [tokenizer.bos_token_id, *ids, tokenizer.eos_token_id]
        states = model.embeddings(self.tensor([marked]))[0]
        outputs = []
        for layer in model.encoder.layer[:count]:
            outputs.append(run_layer(layer, states))
            states = outputs[-1].states
        return outputs

    def frozen(self, window: PieceWindow, outputs: list[Output]) -> Frozen:
        """For a window that has mentions."""
        numbers = self.numbers_in(window)
        phrases = self.phrases[numbers.start : numbers.stop]
        words = self.pieces.word[window.start : window.end]
        places = self.tensor(self._places[numbers] - window.start + 1)
        heads = self.tensor(head_masks(phrases, words)).bool()
        levels = [
            levels_of(attention(output.queries[places], output.keys), heads)
            for output in outputs[:FROZEN]
        ]
        return Frozen(
            states=outputs[FROZEN - 1].states,
            numbers=self.tensor(numbers),
            places=places,
            heads=heads,
            phrases=self.tensor(phrase_masks(phrases, words)).bool(),
            levels=(torch.cat(levels, dim=-1) * FULL).round().byte(),
        )


def _numbered(values: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(value, len(numbers)) for value in values]
