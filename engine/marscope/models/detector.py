"""The part of the network that finds mentions, with the head, the kind and the type of each."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from marscope.language.entity_types import Types
from marscope.language.mentions import FOREIGN_KINDS
from marscope.models.encoding import WIDTH
from marscope.models.layers import DROPOUT, LARGEST

# In words.
LONGEST_SPAN = 60
# The widths of a word's vector, of what it offers as an edge or as a head, and of a mention's.
WORD, EDGE, HEAD, DESCRIPTION = 512, 160, 48, 32


class Described(NamedTuple):
    """Each tensor goes by span. `heads` has a score for each word of the window, `kinds` for each
    of the FOREIGN_KINDS and `types` for each of the Types. `vectors` are for the scorer of pairs.
    """

    heads: Tensor
    kinds: Tensor
    types: Tensor
    vectors: Tensor

    def only(self, chosen: Tensor) -> "Described":
        return Described(*(values[chosen] for values in self))


class Detector(nn.Module):
    """Gold that follows `other_guidelines` shifts the vectors of edges and of mentions, so that it
    teaches what all guidelines share and leaves the rest alone."""

    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WORD // 2))
        self.context = nn.LSTM(WORD // 2, WORD // 4, bidirectional=True)
        self.as_edges = nn.Linear(WORD, 2 * EDGE)
        self.as_first = nn.Linear(EDGE, EDGE + 1)
        self.as_last = nn.Linear(EDGE, 1)
        # Few spans are mentions, and the longer the fewer.
        self.by_length = nn.Parameter(-2 - torch.arange(1, LONGEST_SPAN + 1).log())
        self.seeking_head = nn.Linear(2 * WORD, HEAD)
        self.as_head = nn.Linear(WORD, HEAD)
        self.as_mention = nn.Linear(3 * WORD, len(FOREIGN_KINDS) + len(Types) + DESCRIPTION)
        self.other_guidelines = nn.Parameter(torch.randn(2 * EDGE + DESCRIPTION) / 2)

    def read(self, states: Tensor) -> Tensor:
        """From (words, WIDTH) to (words, WORD): each word alone, and among its neighbours."""
        alone = self.narrow(self._dropped(states.float().clamp(-LARGEST, LARGEST))).float()
        with torch.autocast(states.device.type, enabled=False):
            in_context, _ = self.context(alone)
        return self._dropped(torch.cat([functional.gelu(alone), in_context], dim=1))

    def score_spans(self, words: Tensor, sentences: Tensor, other_guidelines: bool) -> Tensor:
        """(words, LONGEST_SPAN): the log odds that a mention has this first word and so many more.
        They are minus infinity for a span that leaves its sentence."""
        edges = self.as_edges(words) + other_guidelines * self.other_guidelines[: 2 * EDGE]
        firsts, lasts = functional.gelu(edges).chunk(2, dim=1)
        asking, of_first = self.as_first(firsts).split([EDGE, 1], dim=1)
        pairs = (asking @ lasts.to(asking.dtype).T).float() / 4 + of_first + self.as_last(lasts).T
        pairs = pairs.masked_fill(sentences[:, None] != sentences, -math.inf)

        beyond_the_end = functional.pad(pairs, (0, LONGEST_SPAN), value=-math.inf)
        starts = torch.arange(len(words), device=words.device)[:, None]
        ends = starts + torch.arange(LONGEST_SPAN, device=words.device)
        return beyond_the_end.gather(1, ends) + self.by_length

    def describe(
        self, words: Tensor, first: Tensor, last: Tensor, other_guidelines: bool
    ) -> Described:
        """`first` and `last` count the words of the window."""
        edges = torch.cat([words[first], words[last]], dim=1)
        heads = (self.seeking_head(edges) @ self.as_head(words).T).float() / math.sqrt(HEAD)
        numbers = torch.arange(len(words), device=words.device)
        heads = heads.masked_fill((numbers < first[:, None]) | (numbers > last[:, None]), -math.inf)

        whole = torch.cat([edges, torch.softmax(heads, dim=1) @ words], dim=1)
        sizes = [len(FOREIGN_KINDS), len(Types), DESCRIPTION]
        kinds, types, vectors = self.as_mention(whole).float().split(sizes, dim=1)
        vectors = vectors + other_guidelines * self.other_guidelines[2 * EDGE :]
        return Described(heads, kinds, types, 2 * vectors.tanh())

    def _dropped(self, vectors: Tensor) -> Tensor:
        return functional.dropout(vectors, 2 * DROPOUT, self.training)
