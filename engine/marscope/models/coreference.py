"""The trained network: adapted layers of the encoder, a detector of mentions, a scorer of pairs."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from marscope.language.mentions import ENGLISH_KINDS
from marscope.models.detector import DESCRIPTION, Detector
from marscope.models.encoding import FLOOR, HEADS, REACH, WIDTH, Design
from marscope.models.frozen import Mentions, Window
from marscope.models.layers import DROPOUT, LARGEST, Adapter, Output, run_layer

VECTOR = 2 * WIDTH + DESCRIPTION
# An anaphor and a candidate are compared by this many dot products, each of this width.
PRODUCTS, PRODUCT_WIDTH = 8, 32
HIDDEN = 48
# Distances fall into bands, which begin at these values.
MENTIONS_APART = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192)
SENTENCES_APART = (1, 2, 3, 4, 6, 10, 20)
# Speakers are unknown, differ or are one, and with each the wording differs or is the same.
VOICES = 6


class Known(NamedTuple):
    """Mentions in their order, with a vector for each."""

    mentions: Mentions
    vectors: Tensor

    def then(self, later: "Known") -> "Known":
        return Known(self.mentions.then(later.mentions), torch.cat([self.vectors, later.vectors]))

    def within_reach(self) -> "Known":
        """What the next window needs of them."""
        return Known(self.mentions.only(slice(-REACH, None)), self.vectors[-REACH:].detach())


class Network(nn.Module):
    """Without a detector it is given the parser's mentions, and has a vector for each kind."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design = design
        self.adapters = nn.ModuleList(Adapter(design.rank) for _ in range(design.adapted))
        self.detector = Detector() if design.detects else None
        self.kinds = None if design.detects else nn.Embedding(len(ENGLISH_KINDS), DESCRIPTION)
        self.as_anaphor = nn.Linear(VECTOR, PRODUCTS * PRODUCT_WIDTH + HIDDEN)
        self.as_candidate = nn.Linear(VECTOR, PRODUCTS * PRODUCT_WIDTH + HIDDEN)
        self.as_new = nn.Sequential(nn.Linear(VECTOR, 128), nn.GELU(), nn.Linear(128, 1))
        # Each of these adds its evidence to a pair's hidden layer.
        self.by_products = nn.Linear(PRODUCTS + 2, HIDDEN)
        self.by_attention = nn.Linear(design.attended * HEADS, 2 * HIDDEN)
        self.by_distance = nn.Embedding(len(MENTIONS_APART) + 1, HIDDEN)
        self.by_sentences = nn.Embedding(len(SENTENCES_APART) + 1, HIDDEN)
        self.by_match = nn.Embedding(2**3, HIDDEN)
        self.by_voice = nn.Embedding(VOICES, HIDDEN)
        self.score = nn.Linear(HIDDEN, 1)
        for table in (self.by_distance, self.by_sentences, self.by_match):
            nn.init.normal_(table.weight, std=0.2)
        nn.init.zeros_(self.by_voice.weight)

    def adapted(self, layers: Sequence[Any], states: Tensor) -> list[Output]:
        """The outputs of the adapted `layers` of the encoder, from the frozen ones' `states`."""
        outputs = []
        for layer, adapter in zip(layers[self.design.frozen :], self.adapters, strict=False):
            outputs.append(run_layer(layer, states, adapter))
            states = outputs[-1].states
        return outputs

    def vectors(self, heads: Tensor, phrases: Tensor, states: Tensor, described: Tensor) -> Tensor:
        """Of the mentions, from their `heads`' vectors and the frozen `states` of their pieces,
        which are marked in `phrases`."""
        shares = phrases / phrases.sum(dim=1, keepdim=True).clamp(min=1)
        both = torch.cat([heads.float(), (shares.to(states.dtype) @ states).float()], dim=1)
        return torch.cat([both.clamp(-LARGEST, LARGEST), described], dim=1)

    def score_pairs(
        self, window: Window, outputs: Sequence[Output], known: Known, anaphors: Tensor
    ) -> Tensor:
        """(anaphors, 1 + known), with "a new entity" first. The `anaphors` index the `known`
        mentions. A candidate that is later, or out of reach, scores minus infinity."""
        mentions, vectors = known
        apart = anaphors[:, None] - torch.arange(len(vectors), device=anaphors.device)
        evidence, product = self._compare(vectors[anaphors], vectors)
        evidence = evidence + self._relate(anaphors, mentions, apart)
        evidence = evidence + self._attend(window, outputs, mentions.head, anaphors)

        pairs = product.float() + self.score(functional.relu(evidence))[..., 0].float()
        pairs = pairs.masked_fill((apart < 1) | (apart > REACH), -math.inf)
        new = self.as_new(self._dropped(vectors[anaphors])).float()
        return torch.cat([new, pairs], dim=1)

    def _attend(
        self, window: Window, outputs: Sequence[Output], heads: Tensor, anaphors: Tensor
    ) -> Tensor:
        """Each pair's evidence from the attention between its heads, if both are in the window."""
        earlier = int((heads < window.stretch.start).sum())
        heads, anaphors = heads[earlier:], anaphors - earlier
        places = window.places[heads - window.stretch.start]
        layers = outputs[-self.design.attended :]
        weights = torch.cat([layer.attention.index_select(1, places) for layer in layers])
        # (mentions, mentions, heads of attention), as a logarithm from 0 to 1.
        shares = (weights @ window.masks(heads, heads).T.to(weights.dtype)).permute(1, 2, 0)
        levels = torch.log1p(shares / FLOOR) / math.log1p(1 / FLOOR)
        to_candidate, from_candidate = self.by_attention(levels).chunk(2, dim=-1)
        attended = to_candidate[anaphors] + from_candidate.transpose(0, 1)[anaphors]
        return functional.pad(attended, (0, 0, earlier, 0))

    def _compare(self, anaphors: Tensor, candidates: Tensor) -> tuple[Tensor, Tensor]:
        """From the vectors: each pair's evidence, and the sum of its dot products."""
        sizes = [PRODUCTS * PRODUCT_WIDTH, HIDDEN]
        asking, of_anaphor = self.as_anaphor(self._dropped(anaphors)).split(sizes, dim=1)
        offering, of_candidate = self.as_candidate(self._dropped(candidates)).split(sizes, dim=1)
        shape = PRODUCTS, PRODUCT_WIDTH
        products = torch.einsum(
            "apw,cpw->acp", asking.unflatten(1, shape), offering.unflatten(1, shape)
        ) / math.sqrt(PRODUCT_WIDTH)
        cosines = torch.einsum("apw,cpw->acp", _directions(anaphors), _directions(candidates))
        # Cosines are all near 1, and their distances from it are small.
        compared = self.by_products(torch.cat([products, 5 * (cosines - 0.7)], dim=-1))
        return compared + of_anaphor[:, None] + of_candidate, products.sum(dim=-1)

    def _relate(self, anaphors: Tensor, mentions: Mentions, apart: Tensor) -> Tensor:
        """Each pair's evidence from its distance, its words and its speakers."""

        def difference(values: Tensor) -> Tensor:
            return values[anaphors][:, None] - values

        def same(values: Tensor) -> Tensor:
            return difference(values) == 0

        def band(distances: Tensor, starts: Sequence[int]) -> Tensor:
            return torch.bucketize(distances, distances.new_tensor(starts), right=True)

        nested = difference(mentions.first) * difference(mentions.last) <= 0
        speakers = (mentions.speaker[anaphors, None] >= 0) * (1 + same(mentions.speaker))
        places = {
            self.by_distance: band(apart, MENTIONS_APART),
            self.by_sentences: band(difference(mentions.sentence), SENTENCES_APART),
            self.by_match: same(mentions.noun) + 2 * same(mentions.opening) + 4 * nested,
            self.by_voice: 2 * speakers + same(mentions.wording),
        }
        # One product of matrices is much quicker to train than four tables of so many pairs.
        weights = torch.cat([table.weight for table in places])
        rows = weights.new_zeros(*apart.shape, len(weights))
        first_row = 0
        for table, place in places.items():
            rows.scatter_(2, place[..., None] + first_row, 1)
            first_row += table.num_embeddings
        return rows @ weights

    def _dropped(self, vectors: Tensor) -> Tensor:
        return functional.dropout(vectors, 2 * DROPOUT, self.training)


def _directions(vectors: Tensor) -> Tensor:
    """(mentions, 2, WIDTH): the head's vector and the whole phrase's, each of length 1."""
    return functional.normalize(vectors[:, : 2 * WIDTH].unflatten(1, (2, WIDTH)), dim=-1)
