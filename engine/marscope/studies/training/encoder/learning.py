"""The passes over the examples, with a checkpoint from which an interrupted run goes on."""

import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file, save

from marscope.core.folders import write_atomically
from marscope.core.progress import Progress
from marscope.models.coreference import Network
from marscope.models.finder import Finder
from marscope.studies.training.encoder.examples import Example
from marscope.studies.training.encoder.losses import Judged, judge

# Learning rates, by the beginning of the weights' names. The scorer's small tables come last.
RATES = {"adapters": 6e-4, "detector": 1e-3, "as_": 4e-4, "": 3e-3}
# The share of the run over which the rates rise. They then fall evenly to 0.
WARM_UP = 0.03
# A step is taken once so many word pieces have been read.
PIECES_A_STEP = 420
# A document's windows are taken in order, with about so many of other documents between them.
INTERVAL = 4
# How many times the user's own gold the further gold may be, and still be in every pass.
MOST_FURTHER = 3
CHECKPOINT_SECONDS = 120


class Accuracy(NamedTuple):
    """The F1 of the spans that the network finds, and the percentage of gold's links for which its
    own first choice is right. Each is None if there is no such gold."""

    spans: float | None
    links: float | None


class Learner:
    """Its rates are multiplied by its `pace`."""

    def __init__(self, network: Network, checkpoint: Path, pace: float) -> None:
        self.network = network
        self._checkpoint = checkpoint
        self._pace = pace
        self._optimiser = torch.optim.AdamW(_groups(network), fused=True)
        self._done = self._resume() if checkpoint.exists() else 0

    def learn(self, examples: Sequence[Example], passes: int, progress: Progress) -> Iterator[int]:
        """Yields the number of each pass when it is over."""
        orders = [_order(examples, number) for number in range(passes)]
        total, before = sum(map(len, orders)), 0
        saved, pieces = time.monotonic(), 0
        for number, order in enumerate(orders, 1):
            left, before = order[max(self._done - before, 0) :], before + len(order)
            if not left:
                continue
            self.network.train()
            for judged, read in self._judged(left):
                progress(f"Training, pass {number} of {passes}", self._done / total)
                if judged.loss.requires_grad:
                    judged.loss.backward()
                self._done, pieces = self._done + 1, pieces + read
                if pieces >= PIECES_A_STEP or self._done == before:
                    self._step((self._done - 0.5) / total)
                    pieces = 0
                if time.monotonic() - saved > CHECKPOINT_SECONDS:
                    self._save()
                    saved = time.monotonic()
            self._save()
            yield number

    def accuracy(self, examples: Sequence[Example]) -> Accuracy:
        self.network.eval()
        order = [(example, n) for example in examples for n in range(len(example.windows))]
        with torch.no_grad():
            counts = [judged[1:] for judged, _ in self._judged(order)]
        links, right_links, spans, right_spans = map(sum, zip((0, 0, 0, 0), *counts, strict=True))
        return Accuracy(
            100 * right_spans / spans if spans else None,
            100 * right_links / links if links else None,
        )

    def _judged(self, order: Sequence[tuple[Example, int]]) -> Iterator[tuple[Judged, int]]:
        """Each window, with its number of pieces."""
        finders: dict[Example, Finder] = {}
        for example, number in order:
            finder = finders.pop(example, None) or Finder(self.network, example.reader)
            if number + 1 < len(example.windows):
                finders[example] = finder
            window, file = example.windows[number]
            with example.reader.roberta.precision():
                judged = judge(finder, example, window, file)
            yield judged, len(window.words)

    def _step(self, share_done: float) -> None:
        factor = min(share_done / WARM_UP, (1 - share_done) / (1 - WARM_UP))
        for group, rate in zip(self._optimiser.param_groups, RATES.values(), strict=True):
            group["lr"] = rate * factor * self._pace
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self._optimiser.step()
        self._optimiser.zero_grad()

    def _save(self) -> None:
        tensors = {"done": torch.tensor(self._done), **self.network.state_dict()}
        for number, state in self._optimiser.state_dict()["state"].items():
            tensors |= {f"{number}/{name}": tensor for name, tensor in state.items()}
        write_atomically(self._checkpoint, save({k: v.cpu().clone() for k, v in tensors.items()}))

    def _resume(self) -> int:
        """Returns how many windows had been learned."""
        tensors = load_file(self._checkpoint)
        self.network.load_state_dict({name: tensors[name] for name in self.network.state_dict()})
        optimiser = self._optimiser.state_dict()
        for key, tensor in tensors.items():
            number, _, name = key.partition("/")
            if name:
                optimiser["state"].setdefault(int(number), {})[name] = tensor
        self._optimiser.load_state_dict(optimiser)
        return int(tensors["done"])


def _groups(network: Network) -> list[dict[str, Any]]:
    groups: dict[str, list[torch.Tensor]] = {start: [] for start in RATES}
    for name, weights in network.named_parameters():
        groups[next(start for start in RATES if name.startswith(start))].append(weights)
    return [{"params": group} for group in groups.values()]


def _order(examples: Sequence[Example], number: int) -> list[tuple[Example, int]]:
    """The windows of one pass. Where further gold would drown the user's own, each of its
    documents is in every other pass."""
    words = Counter[bool]()
    for example in examples:
        words[example.is_own] += len(example.reader.pieces.first)
    every = 2 if words[False] > MOST_FURTHER * words[True] else 1
    chosen = [e for place, e in enumerate(examples) if e.is_own or (place + number) % every == 0]
    total, lots = sum(len(example.windows) for example in chosen), random.Random(number)
    timed = []
    for example in chosen:
        interval = min(INTERVAL, total / len(example.windows))
        start = lots.uniform(0, total - interval * (len(example.windows) - 1))
        timed += [(start + interval * n, example, n) for n in range(len(example.windows))]
    return [(example, n) for _, example, n in sorted(timed, key=lambda one: one[0])]
