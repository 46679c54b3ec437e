"""From gold to a file of adapters."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from marscope.core.errors import MarscopeError
from marscope.core.progress import Progress
from marscope.evaluation.corpus import CorpusEntry
from marscope.models import adapters
from marscope.models.coreference import Network
from marscope.models.encoding import encoder_name
from marscope.models.roberta import load_roberta
from marscope.pipeline.analysing import Pipeline
from marscope.studies.training.encoder.examples import Example, example_of
from marscope.studies.training.encoder.learning import Accuracy, Learner

# One in so many of the user's own documents is held out, and of the further ones. The network
# comes to know its own documents by heart, so only the others can show how far to trust it.
OWN_HELD_OUT, ALSO_HELD_OUT = 5, 10


class Plan(NamedTuple):
    """`also` follow other guidelines. `start` is the adapters to go on from, if any."""

    own: Sequence[CorpusEntry]
    also: Sequence[CorpusEntry]
    passes: int
    start: str | None


def train(
    plan: Plan,
    out: Path,
    pipeline: Pipeline,
    progress: Progress,
    report: Callable[[int, Accuracy], None],
) -> list[str]:
    """After each pass, `report` is given the accuracy on the documents that are held out."""
    own, held_out = _divided(plan.own, OWN_HELD_OUT)
    also, _ = _divided(plan.also, ALSO_HELD_OUT)
    torch.manual_seed(0)
    network = adapters.load_network(plan.start) if plan.start else Network()
    progress("Loading the language model; the first time, 500 MB to fetch", None)
    roberta = load_roberta(encoder_name())
    roberta.model.float()

    folder = out.with_name(f"{out.name}.unfinished")
    windows = folder / _digest(pipeline.parser_name, encoder_name())

    def examples_of(entries: Sequence[CorpusEntry], is_own: bool) -> list[Example]:
        examples = []
        for number, entry in enumerate(entries):
            progress(f"Reading {entry.document.id}", number / len(entries))
            text = pipeline.discourse(entry.document)
            if text.phrases:
                examples.append(example_of(entry, text, roberta, windows, is_own))
        return [example for example in examples if example.files]

    taught = examples_of(own, is_own=True) + examples_of(also, is_own=False)
    if not taught:
        raise MarscopeError("no mention has an antecedent in gold, so there is nothing to learn")
    unseen = examples_of(held_out, is_own=True)

    gold = [example.entities.tolist() for example in taught]
    checkpoint = folder / _digest(gold, plan.passes, plan.start)
    learner = Learner(network.to(roberta.model.device), roberta.model.encoder.layer, checkpoint)
    for number in learner.learn(taught, plan.passes, progress):
        report(number, learner.accuracy(unseen))

    documents = {entry.document.short_digest for entry in (*own, *also)}
    if plan.start:
        documents |= adapters.learned_from(plan.start)
    notices = adapters.save_network(out, network, documents)
    shutil.rmtree(folder)
    return notices


def _divided(
    entries: Sequence[CorpusEntry], one_in: int
) -> tuple[list[CorpusEntry], list[CorpusEntry]]:
    """Those to learn from, and those held out."""
    held_out = list(entries[one_in - 1 :: one_in])
    return [entry for number, entry in enumerate(entries, 1) if number % one_in], held_out


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
