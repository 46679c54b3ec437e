"""From the trained network's scores to the chance that two mentions are of one entity."""

import numpy as np
import torch

from marscope.models.coreference import MentionMemory, Network
from marscope.models.encoding import REACH, Bytes, Links, to_bytes
from marscope.models.frozen import FrozenReader
from marscope.models.layers import Output
from marscope.models.windows import LEFT, PieceWindow, Singles


class NeuralLinker:
    """Is shown the windows of one document in order. They may overlap, or leave gaps."""

    def __init__(self, network: Network, reader: FrozenReader) -> None:
        self._layers = reader.roberta.model.encoder.layer
        weights = reader.roberta.model.embeddings.LayerNorm.weight
        self._network = network.to(weights.device, weights.dtype).requires_grad_(False)
        self._reader = reader
        self._memory = MentionMemory(len(reader.phrases), weights)
        # By mention: the probability of "a new entity", then of each mention before it, going back.
        self._choices = np.zeros((len(reader.phrases), 1 + REACH), np.float32)

    def read(self, window: PieceWindow, outputs: list[Output]) -> None:
        """`outputs` are those of the frozen layers."""
        frozen = self._reader.frozen(window, outputs)
        # Near the start of a window a mention lacks context, which the window before gave it.
        was_read = self._memory.is_read[frozen.numbers]
        own = (~was_read | (frozen.places > LEFT)).nonzero()[:, 0]
        scored = self._network(self._layers, frozen, self._reader.mentions, self._memory, own)

        anaphors = frozen.numbers[own].cpu().numpy()
        probabilities = torch.softmax(scored.scores, dim=1).cpu().numpy()
        apart = anaphors[:, None] - scored.candidates.cpu().numpy()
        rows, columns = np.nonzero((apart >= 1) & (apart <= REACH))
        self._choices[anaphors] = 0
        self._choices[anaphors, 0] = probabilities[:, 0]
        self._choices[anaphors[rows], apart[rows, columns]] = probabilities[rows, 1 + columns]

    def links(self) -> Links:
        return Links(same_entity(self._choices), self._memory.is_read.cpu().numpy())


def same_entity(choices: Singles) -> Bytes:
    """A mention is of one entity with an earlier one if it chooses that one, or any other that is
    of one entity with it (Le and Titov 2017). The result has the shape of the `choices`."""
    size = choices.shape[1]
    # The chances among the latest mentions. Each has the row and column of its number modulo size.
    latest = np.zeros((size, size), np.float32)
    chances = np.zeros(choices.shape, np.uint8)
    for number, own in enumerate(choices):
        slot, *earlier = slots = (number - np.arange(size)) % size
        by_slot = np.zeros(size, np.float32)
        by_slot[earlier] = own[1:]
        found = by_slot @ latest
        found[slot] = own[0]
        chances[number] = to_bytes(found[slots])
        found[slot] = 1
        latest[slot] = latest[:, slot] = found
    return chances
