"""The passes over the examples, with a checkpoint from which an interrupted run goes on."""

import math
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from marscope.core.folders import write_atomically
from marscope.core.progress import Progress
from marscope.language.mentions import Kind
from marscope.models.coreference import MentionMemory, Network, Scored
from marscope.studies.training.encoder.examples import Example

# Learning rates: of the adapters, of the scorer's large matrices, and of its small tables.
ADAPTERS, LARGE, SMALL = 5e-4, 4e-4, 3e-3
LARGE_PARTS = ("as_anaphor", "as_candidate", "as_new")
# The share of the run over which the rates rise. They then fall evenly to 0.
WARM_UP = 0.03
# A step is taken once so many word pieces have been read.
PIECES_A_STEP = 700
CHECKPOINT_SECONDS = 120
THIRD_PERSON = list(Kind).index(Kind.THIRD_PERSON)


class Accuracy(NamedTuple):
    """The percentages for which the network's own first choice is right, if there are any."""

    pronouns: float | None
    others: float | None


class Judged(NamedTuple):
    """One window's `anaphors`, with their `scores` and which of those are `right`."""

    anaphors: Tensor
    scores: Tensor
    right: Tensor
    pieces: int


class Learner:
    def __init__(self, network: Network, layers: Sequence[Any], checkpoint: Path) -> None:
        self.network = network
        self._layers = layers
        self._checkpoint = checkpoint
        self._optimiser = torch.optim.AdamW(_groups(network), fused=True)
        self._done = self._resume() if checkpoint.exists() else 0

    def learn(self, examples: Sequence[Example], passes: int, progress: Progress) -> Iterator[int]:
        """Yields the number of each pass when it is over."""
        saved, pieces = time.monotonic(), 0
        for number in range(self._done // len(examples), passes):
            self.network.train()
            shuffled = random.Random(number).sample(examples, len(examples))
            for example in shuffled[self._done % len(examples) :]:
                share = self._done / (passes * len(examples))
                progress(f"Training, pass {number + 1} of {passes}", share)
                for judged in self._judged(example):
                    _loss(judged, example).backward()
                    pieces += judged.pieces
                    if pieces >= PIECES_A_STEP:
                        self._step(share + 0.5 / (passes * len(examples)))
                        pieces = 0
                self._done += 1
                if time.monotonic() - saved > CHECKPOINT_SECONDS:
                    self._save()
                    saved = time.monotonic()
            self._save()
            yield number + 1

    def accuracy(self, examples: Sequence[Example]) -> Accuracy:
        self.network.eval()
        verdicts: dict[bool, list[bool]] = {True: [], False: []}
        for example in examples:
            with torch.no_grad():
                windows = list(self._judged(example))
            for anaphors, scores, right, _ in windows:
                is_right = right.gather(1, scores.argmax(dim=1, keepdim=True))[:, 0]
                is_pronoun = example.mentions.kind[anaphors] == THIRD_PERSON
                verdicts[True] += is_right[is_pronoun].tolist()
                verdicts[False] += is_right[~is_pronoun].tolist()
        return Accuracy(*(100 * sum(own) / len(own) if own else None for own in verdicts.values()))

    def _judged(self, example: Example) -> Iterator[Judged]:
        memory = MentionMemory(len(example.entities), example.weights)
        for window in example.windows():
            own = example.weights[window.numbers].nonzero()[:, 0]
            scored = self.network(self._layers, window, example.mentions, memory, own)
            anaphors = window.numbers[own]
            scores, right = _against_gold(scored, anaphors, example)
            can_win = right.any(dim=1)
            if can_win.any():
                yield Judged(anaphors[can_win], scores[can_win], right[can_win], len(window.states))

    def _step(self, share_done: float) -> None:
        factor = min(share_done / WARM_UP, (1 - share_done) / (1 - WARM_UP))
        for group, rate in zip(self._optimiser.param_groups, (ADAPTERS, LARGE, SMALL), strict=True):
            group["lr"] = rate * factor
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self._optimiser.step()
        self._optimiser.zero_grad()

    def _save(self) -> None:
        tensors = {"done": torch.tensor(self._done), **self.network.state_dict()}
        for number, state in self._optimiser.state_dict()["state"].items():
            tensors |= {f"{number}/{name}": tensor for name, tensor in state.items()}
        write_atomically(self._checkpoint, save(tensors))

    def _resume(self) -> int:
        """Returns how many examples had been learned."""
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
    """The weights of the adapters, of the large matrices and of the rest."""
    adapters, large, small = [], [], []
    for name, weights in network.named_parameters():
        if name.startswith("adapters"):
            adapters.append(weights)
        elif name.startswith(LARGE_PARTS):
            large.append(weights)
        else:
            small.append(weights)
    return [{"params": group} for group in (adapters, large, small)]


def _against_gold(scored: Scored, anaphors: Tensor, example: Example) -> tuple[Tensor, Tensor]:
    """The scores of the choices on which gold has a view, and which of those are right."""
    entities, mentions = example.entities[scored.candidates], example.mentions
    in_chain = (entities == example.entities[anaphors, None]) & (entities >= 0)
    right = torch.cat([example.is_new[anaphors, None], in_chain], dim=1)

    unknown = torch.zeros_like(in_chain)
    if example.is_partial:
        # A pronoun without gold, or another phrase with the antecedent's noun, may be right too.
        nouns = mentions.noun[scored.candidates]
        has_right_noun = in_chain.float() @ (nouns[:, None] == nouns).float() > 0
        is_pronoun = mentions.kind[scored.candidates] == THIRD_PERSON
        unknown = (entities < 0) & (is_pronoun | has_right_noun)
    left_out = torch.cat([~example.may_be_new[anaphors, None], unknown], dim=1)
    scores = scored.scores.masked_fill(left_out, -math.inf)
    return scores, right & scores.isfinite()


def _loss(judged: Judged, example: Example) -> Tensor:
    """Any mention of the right chain will do, so their probabilities are added."""
    of_right = judged.scores.masked_fill(~judged.right, -math.inf).logsumexp(dim=1)
    losses = judged.scores.logsumexp(dim=1) - of_right
    return losses @ example.weights[judged.anaphors] / 100
