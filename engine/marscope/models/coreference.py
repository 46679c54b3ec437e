"""The trained network: two adapted layers of RoBERTa, and a scorer of pairs of mentions."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from marscope.language.mentions import ANAPHORIC_KINDS
from marscope.models.encoding import FLOOR, FULL, HEADS, REACH, WIDTH
from marscope.models.layers import DROPOUT, Adapter, attention, run_layer

# The adapted layers follow this many frozen ones.
FROZEN = 8
ADAPTED = 2
KIND_WIDTH = 32
VECTOR = 2 * WIDTH + KIND_WIDTH
# An anaphor and a candidate are compared by this many dot products, each of this width.
PRODUCTS, PRODUCT_WIDTH = 8, 32
HIDDEN = 48
# Distances fall into bands, which begin at these values.
MENTIONS_APART = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192)
SENTENCES_APART = (1, 2, 3, 4, 6, 10, 20)
# A few of RoBERTa's dimensions are far larger than the rest, and would drown them.
LARGEST = 2.0


class Mentions(NamedTuple):
    """Each tensor goes by mention. `noun` and `wording` are equal where those of two mentions are,
    and `first` and `last` are words."""

    kind: Tensor
    noun: Tensor
    wording: Tensor
    sentence: Tensor
    first: Tensor
    last: Tensor


class Frozen(NamedTuple):
    """What the frozen layers make of one window, which training need work out only once.

    `states` is (pieces, WIDTH). `numbers` are the mentions in the window, `places` their heads'
    pieces, and `heads` and `phrases` their masks. `levels` is the frozen attention, as bytes,
    (mentions, mentions, FROZEN * HEADS)."""

    states: Tensor
    numbers: Tensor
    places: Tensor
    heads: Tensor
    phrases: Tensor
    levels: Tensor


class Scored(NamedTuple):
    """`scores` is (anaphors, 1 + candidates), with "a new entity" first. The `candidates` are the
    numbers of mentions; one that is out of an anaphor's reach scores minus infinity."""

    candidates: Tensor
    scores: Tensor


class MentionMemory:
    """The vectors of the mentions that earlier windows of a document have read."""

    def __init__(self, mentions: int, like: Tensor) -> None:
        self.vectors = like.new_zeros(mentions, VECTOR)
        self.is_read = torch.zeros(mentions, dtype=torch.bool, device=like.device)

    def within_reach_of(self, first: int) -> Tensor:
        start = max(first - REACH, 0)
        return start + self.is_read[start:first].nonzero()[:, 0]

    def keep(self, numbers: Tensor, vectors: Tensor) -> None:
        self.vectors[numbers] = vectors.detach()
        self.is_read[numbers] = True


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.adapters = nn.ModuleList(Adapter() for _ in range(ADAPTED))
        self.kinds = nn.Embedding(len(ANAPHORIC_KINDS), KIND_WIDTH)
        self.as_anaphor = nn.Linear(VECTOR, PRODUCTS * PRODUCT_WIDTH + HIDDEN)
        self.as_candidate = nn.Linear(VECTOR, PRODUCTS * PRODUCT_WIDTH + HIDDEN)
        self.as_new = nn.Sequential(nn.Linear(VECTOR, 128), nn.GELU(), nn.Linear(128, 1))
        # Each of these adds its evidence to a pair's hidden layer.
        self.by_products = nn.Linear(PRODUCTS + 2, HIDDEN)
        self.by_attention = nn.Linear((FROZEN + ADAPTED) * HEADS, 2 * HIDDEN)
        self.by_distance = nn.Embedding(len(MENTIONS_APART) + 1, HIDDEN)
        self.by_sentences = nn.Embedding(len(SENTENCES_APART) + 1, HIDDEN)
        self.by_match = nn.Embedding(2**3, HIDDEN)
        self.score = nn.Linear(HIDDEN, 1)
        for table in (self.kinds, self.by_distance, self.by_sentences, self.by_match):
            nn.init.normal_(table.weight, std=0.2)

    def forward(
        self,
        layers: Sequence[Any],
        window: Frozen,
        mentions: Mentions,
        memory: MentionMemory,
        own: Tensor,
    ) -> Scored:
        """Score the window's `own` anaphors, which index its mentions, and remember all those.
        `layers` are RoBERTa's."""
        vectors, levels = self._read(layers, window, mentions)
        earlier = memory.within_reach_of(int(window.numbers[0]))
        candidates = torch.cat([earlier, window.numbers])
        candidate_vectors = torch.cat([memory.vectors[earlier], vectors])
        memory.keep(window.numbers, vectors)

        anaphors, anaphor_vectors = window.numbers[own], vectors[own]
        evidence, product = self._compare(anaphor_vectors, candidate_vectors)
        evidence = evidence + self._relate(anaphors, candidates, mentions)
        # Only the mentions of one window attend to each other.
        to_candidate, from_candidate = self.by_attention(levels).chunk(2, dim=-1)
        attended = to_candidate[own] + from_candidate.transpose(0, 1)[own]
        evidence = evidence + functional.pad(attended, (0, 0, len(earlier), 0))

        pairs = product + self.score(functional.relu(evidence))[..., 0]
        apart = anaphors[:, None] - candidates
        pairs = pairs.float().masked_fill((apart < 1) | (apart > REACH), -math.inf)
        new = self.as_new(self._dropped(anaphor_vectors)).float()
        return Scored(candidates, torch.cat([new, pairs], dim=1))

    def _read(
        self, layers: Sequence[Any], window: Frozen, mentions: Mentions
    ) -> tuple[Tensor, Tensor]:
        """Each mention's vector, and the attention between the mentions in all the layers."""
        first, second = self.adapters
        lower = run_layer(layers[FROZEN], window.states, first)
        upper = run_layer(layers[FROZEN + 1], lower.states, second, at=window.places)
        weights = torch.cat(
            [
                attention(lower.queries[window.places], lower.keys),
                attention(upper.queries, upper.keys),
            ]
        )
        adapted = levels_of(weights, window.heads)
        levels = torch.cat([window.levels / FULL, adapted], dim=-1).to(window.states.dtype)

        shares = window.phrases / window.phrases.sum(dim=1, keepdim=True).clamp(min=1)
        whole_phrases = shares.to(window.states.dtype) @ window.states
        states = torch.cat([upper.states, whole_phrases], dim=1).clamp(-LARGEST, LARGEST)
        return torch.cat([states, self.kinds(mentions.kind[window.numbers])], dim=1), levels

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

    def _relate(self, anaphors: Tensor, candidates: Tensor, mentions: Mentions) -> Tensor:
        """Each pair's evidence from its distance and its words."""

        def difference(values: Tensor) -> Tensor:
            return values[anaphors][:, None] - values[candidates]

        def band(distances: Tensor, starts: Sequence[int]) -> Tensor:
            return torch.bucketize(distances, distances.new_tensor(starts), right=True)

        same_noun, same_wording = difference(mentions.noun) == 0, difference(mentions.wording) == 0
        nested = difference(mentions.first) * difference(mentions.last) <= 0
        distance = band(anaphors[:, None] - candidates, MENTIONS_APART)
        sentences = band(difference(mentions.sentence), SENTENCES_APART)
        match = same_noun + 2 * same_wording + 4 * nested
        # One product of matrices is much quicker to train than three tables of so many pairs.
        tables = (self.by_distance, self.by_sentences, self.by_match)
        rows = [
            functional.one_hot(values, table.num_embeddings)
            for values, table in zip((distance, sentences, match), tables, strict=True)
        ]
        weights = torch.cat([table.weight for table in tables])
        return torch.cat(rows, dim=-1).to(weights.dtype) @ weights

    def _dropped(self, vectors: Tensor) -> Tensor:
        return functional.dropout(vectors, 2 * DROPOUT, self.training)


def levels_of(weights: Tensor, heads: Tensor) -> Tensor:
    """(mentions, mentions, heads): each one's attention to each one's head, as a logarithm from 0
    to 1. `weights` is (heads, mentions, pieces)."""
    shares = (weights @ heads.T.float()).permute(1, 2, 0).clamp(max=1)
    return torch.log1p(shares / FLOOR) / math.log1p(1 / FLOOR)


def _directions(vectors: Tensor) -> Tensor:
    """(mentions, 2, WIDTH): the head's vector and the whole phrase's, each of length 1."""
    return functional.normalize(vectors[:, : 2 * WIDTH].unflatten(1, (2, WIDTH)), dim=-1)
