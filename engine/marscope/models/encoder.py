"""Run RoBERTa over a document: frozen for its attention, and adapted for its links."""

import numpy as np
import torch

from marscope.core.arrays import Ints
from marscope.core.progress import Reached
from marscope.language.discourse import Discourse
from marscope.models.coreference import FROZEN, MentionMemory, Network
from marscope.models.encoding import (
    DIRECTED_HEADS,
    LAYERS,
    REACH,
    WIDTH,
    Bytes,
    Encoding,
    Links,
    allows_int8,
    key_of,
    to_bytes,
)
from marscope.models.frozen import FrozenReader
from marscope.models.layers import Output, attention
from marscope.models.quantised import quantise
from marscope.models.roberta import load_roberta
from marscope.models.windows import (
    LEFT,
    PieceWindow,
    Singles,
    around_pronouns,
    end_to_end,
    head_masks,
)

VECTOR_LAYER = 8


class Encoder:
    def __init__(self, name: str) -> None:
        self.roberta = load_roberta(name)
        if allows_int8():
            quantise(self.roberta.model)

    def encode(self, text: Discourse, network: Network | None, reached: Reached) -> Encoding:
        """Reads only the windows that hold pronouns. Without a `network` there are no links."""
        reader = FrozenReader(self.roberta, text)
        linker = NeuralLinker(network, reader) if network else None
        pieces = reader.pieces
        head_pieces = pieces.first[[phrase.head.index for phrase in text.phrases]]
        keys: list[Ints] = [np.zeros(0, np.int64)]
        levels: list[Bytes] = [np.zeros((0, DIRECTED_HEADS), np.uint8)]
        vectors = np.zeros((len(text.pronouns), WIDTH), np.float16)
        for window in around_pronouns(text, pieces):
            start, end, pronouns = window
            reached(text.pronouns[pronouns[0]].head.span.start)
            outputs = reader.layers(window, LAYERS - 1)
            if linker:
                linker.read(window, outputs)

            # A pronoun is a phrase too, and is paired with the window's phrases before it.
            own_phrases = np.array([text.numbers[text.pronouns[n]] for n in pronouns])
            phrases = np.arange(np.searchsorted(head_pieces, start), own_phrases[-1])
            places = head_pieces[own_phrases] - start + 1  # The start mark comes first.
            heads = head_masks([text.phrases[n] for n in phrases], pieces.word[start:end])
            vectors[pronouns] = outputs[VECTOR_LAYER - 1].states[places].float().cpu().numpy()
            weights = self._attention(outputs, places, heads)
            for pronoun, own_phrase, own_weights in zip(
                pronouns, own_phrases, weights, strict=True
            ):
                earlier = phrases < own_phrase
                keys.append(key_of(pronoun, phrases[earlier]))
                levels.append(to_bytes(own_weights[earlier]))
        links = linker.links() if linker else None
        return Encoding(np.concatenate(keys), np.concatenate(levels), vectors, links)

    def link_all(self, text: Discourse, network: Network, reached: Reached) -> Links:
        """Reads the whole text, for the mentions that are far from any pronoun."""
        reader = FrozenReader(self.roberta, text)
        linker = NeuralLinker(network, reader)
        for window in end_to_end(text, reader.pieces):
            if reader.numbers_in(window):
                reached(text.words[reader.pieces.word[window.start]].span.start)
                linker.read(window, reader.layers(window, FROZEN))
        return linker.links()

    def _attention(self, outputs: list[Output], pronouns: Ints, heads: Singles) -> Singles:
        """(pronouns, phrases, DIRECTED_HEADS), for the pronouns at these pieces. `heads` is as
        `head_masks` gives it."""
        # Of the last layer only the attention is read, so the model need not run it.
        last, states = self.roberta.model.encoder.layer[-1].attention.self, outputs[-1].states
        outputs = [*outputs, Output(states, last.query(states), last.key(states))]

        # Attention is worked out only from the pieces of the pronouns and of the phrases' heads.
        sources = np.union1d(pronouns, np.flatnonzero(heads.any(axis=0)))
        pronoun_rows = np.searchsorted(sources, pronouns)
        masks = torch.from_numpy(heads).to(states.device)
        to_phrases, from_phrases = [], []  # For each layer: (HEADS, pronouns, phrases).
        for _, queries, keys in outputs:
            weights = attention(queries[sources], keys)
            to_phrases.append(weights[:, pronoun_rows] @ masks.T)
            from_phrases.append((masks[:, sources] @ weights[:, :, pronouns]).mT)
        return np.asarray(torch.cat(to_phrases + from_phrases).permute(1, 2, 0).cpu())


class NeuralLinker:
    """From the trained network's scores to the chance that two mentions are of one entity. It is
    shown the windows of one document in order. They may overlap, or leave gaps."""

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
