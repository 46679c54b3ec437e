"""From the trained network's scores to mentions, and the chance that two are of one entity."""

import numpy as np
import torch
from numpy.typing import NDArray

from marscope.core.arrays import Array
from marscope.language.detections import Detections
from marscope.language.discourse import Discourse
from marscope.language.mentions import all_mentions, place_of
from marscope.models.coreference import Network
from marscope.models.encoding import REACH, Bytes, to_bytes
from marscope.models.finder import Finder, Given
from marscope.models.frozen import FrozenReader, Window
from marscope.models.layers import Output

# The network is too sure of what it says of a new text, so its scores for spans and for links are
# divided by these. They were chosen on the documents of GUM train that it had not seen.
SPAN_TEMPERATURE, LINK_TEMPERATURE = 2.5, 2.0

Singles = NDArray[np.float32]


class NeuralLinker:
    """It is shown the windows of one document in order."""

    def __init__(self, network: Network, reader: FrozenReader, text: Discourse) -> None:
        self._network = network.to(reader.roberta.model.device)
        self._reader, self._text = reader, text
        self._finder = Finder(network, reader)
        self._given = Given.of(text)
        self._found: list[tuple[Array, ...]] = []
        # By mention: the probability of "a new entity", then of each mention before it, going back.
        self._choices = [np.zeros((0, 1 + REACH), np.float32)]

    def read(self, window: Window, outputs: list[Output]) -> None:
        """`outputs` are those of the frozen layers, if they have been run."""
        frozen = self._network.design.frozen
        outputs = outputs[:frozen] or self._reader.layers(window, frozen)
        self._finder.read(window, outputs[-1].states, outputs)
        own = self._detect() if self._network.detector else self._take_parsed(window)
        if own:
            self._link(own)
        self._finder.leave()

    def results(self) -> tuple[Bytes, Detections | None]:
        columns = [np.concatenate(column) for column in zip(*self._found, strict=True)]
        return same_entity(np.concatenate(self._choices)), Detections(*columns) if columns else None

    def _detect(self) -> int:
        """Returns the number of mentions, as `_take_parsed` does."""
        spans, heads, odds, described, _ = self._finder.detect(self._given)
        chances = 1 / (1 + np.exp(-odds / SPAN_TEMPERATURE))
        kinds = described.kinds.argmax(dim=1).cpu().numpy()
        types = torch.softmax(described.types, dim=1).cpu().numpy()
        self._found.append((spans[:, 0], spans[:, 1], heads, chances, kinds, types))
        return len(spans)

    def _take_parsed(self, window: Window) -> int:
        table = self._text.derived(_parsed)
        own = table[slice(*np.searchsorted(table[:, 2], window.stretch[1:]))]
        self._finder.take(own[:, :2], own[:, 2], own[:, 3])
        return len(own)

    def _link(self, own: int) -> None:
        """For so many of the latest mentions."""
        assert self._finder.known
        known = len(self._finder.known.vectors)
        anaphors = np.arange(known - own, known)
        scores = self._finder.link(self._reader.tensor(anaphors))
        probabilities = torch.softmax(scores / LINK_TEMPERATURE, dim=1).cpu().numpy()
        apart = anaphors[:, None] - np.arange(known)
        rows, columns = np.nonzero((apart >= 1) & (apart <= REACH))
        choices = np.zeros((own, 1 + REACH), np.float32)
        choices[:, 0] = probabilities[:, 0]
        choices[rows, apart[rows, columns]] = probabilities[rows, 1 + columns]
        self._choices.append(choices)


def _parsed(text: Discourse) -> Array:
    """For each mention of the parse: its first word, its last, its head, and its kind."""
    mentions = text.derived(all_mentions).items()
    rows = [(one.first, one.last, one.head.index, place_of(kind)) for one, kind in mentions]
    return np.array(rows, int).reshape(-1, 4)


def same_entity(choices: Singles) -> Bytes:
    """A mention is of one entity with an earlier one if it chooses that one, or any other that is
    of one entity with it (Le and Titov 2017). The result has the shape of the `choices`."""
    size = choices.shape[1]
    # The chances among the latest mentions. Each has the row and column of its number modulo size.
    latest = np.zeros((size, size), np.float32)
    chances = np.zeros(choices.shape, np.uint8)
    for number, own in enumerate(choices):
        slots = (number - np.arange(size)) % size
        slot, by_slot = slots[0], np.zeros(size, np.float32)
        by_slot[slots[1:]] = own[1:]
        found = by_slot @ latest
        found[slot] = own[0]
        chances[number] = to_bytes(found[slots])
        found[slot] = 1
        latest[slot] = latest[:, slot] = found
    return chances
