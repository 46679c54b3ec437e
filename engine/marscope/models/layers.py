"""Run RoBERTa a layer at a time. The library's own pass would neither show the attention cheaply,
nor let the adapted layers branch off from the frozen ones."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from marscope.models.encoding import HEADS, WIDTH

DROPOUT = 0.1
# A few of RoBERTa's dimensions are far larger than the rest, and would drown them.
LARGEST = 2.0
# Each matrix of a layer, with the sizes of its input and its output.
MATRICES = {
    "query": (WIDTH, WIDTH),
    "key": (WIDTH, WIDTH),
    "value": (WIDTH, WIDTH),
    "mix": (WIDTH, WIDTH),
    "widen": (WIDTH, 4 * WIDTH),
    "narrow": (4 * WIDTH, WIDTH),
}


class Adapter(nn.ModuleDict):
    """A change of low rank to each matrix of one layer (Hu et al. 2022). It starts as none."""

    def __init__(self, rank: int) -> None:
        super().__init__()
        for name, (inputs, outputs) in MATRICES.items():
            down, up = nn.Linear(inputs, rank, bias=False), nn.Linear(rank, outputs, bias=False)
            nn.init.zeros_(up.weight)
            self[name] = nn.Sequential(down, up)


class Output(NamedTuple):
    """A layer's new `states`, by piece, and its `attention`, which is (HEADS, pieces, pieces)."""

    states: Tensor
    attention: Tensor


def run_layer(layer: Any, states: Tensor, adapter: nn.Module | None = None) -> Output:
    """`states` is (pieces, WIDTH)."""

    def apply(name: str, matrix: nn.Linear, inputs: Tensor) -> Tensor:
        outputs: Tensor = matrix(inputs)
        return outputs if adapter is None else outputs + adapter.get_submodule(name)(inputs)

    def dropped(outputs: Tensor) -> Tensor:
        return functional.dropout(outputs, DROPOUT, adapter is not None and adapter.training)

    queries = apply("query", layer.attention.self.query, states)
    keys = apply("key", layer.attention.self.key, states)
    values = apply("value", layer.attention.self.value, states)
    weights = attention(queries, keys)
    attended = (weights @ _by_head(values)).transpose(0, 1).flatten(1)

    mixed = apply("mix", layer.attention.output.dense, attended)
    own = layer.attention.output.LayerNorm(states + dropped(mixed))
    wide = functional.gelu(apply("widen", layer.intermediate.dense, own))
    own = layer.output.LayerNorm(own + dropped(apply("narrow", layer.output.dense, wide)))
    return Output(own, weights)


def attention(queries: Tensor, keys: Tensor) -> Tensor:
    """In bfloat16 on a processor, this is twice as quick as PyTorch's own fused attention."""
    scaled = _by_head(queries / (WIDTH // HEADS) ** 0.5)
    return torch.softmax(scaled @ _by_head(keys).mT.contiguous(), dim=-1)


def _by_head(vectors: Tensor) -> Tensor:
    return vectors.view(len(vectors), HEADS, WIDTH // HEADS).transpose(0, 1).contiguous()
