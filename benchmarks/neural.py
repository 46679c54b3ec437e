"""The speed of the preset neural: python benchmarks/neural.py CORPORA [CHECKOUT]

CORPORA holds gum/dev and other-languages/french. CHECKOUT is a copy of another version of this
repository, whose time for the pronouns alone is then a second baseline.
"""

import json
import os
import sys
import tempfile
import warnings
from collections.abc import Callable
from copy import deepcopy
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch

import marscope
from marscope.models.encoder import CONTEXT
from marscope.models.encoding import ENGLISH, LAYERS
from marscope.models.frozen import FrozenReader
from marscope.models.quantised import quantise
from marscope.models.roberta import Roberta, load_roberta
from marscope.pipeline.analysing import Pipeline
from scale import RESOLVE, child, cold
from speed import milliseconds

WORDS = 10_000


def resolving(dev: Path, checkout: Path | None) -> None:
    def seconds(*options: str) -> float:
        with cold():
            return child(*RESOLVE, dev, *options)[0]

    plus = seconds("--preset", "plus", "--mentions", "all")
    ours = seconds("--preset", "neural", "--mentions", "all")
    print(f"All mentions of GUM dev, cold: {ours:.0f} s, {ours / plus:.1f} × plus")
    if checkout:
        os.environ["PYTHONPATH"] = os.pathsep.join(str(checkout / p) for p in ("engine", "tui"))
        theirs = seconds("--preset", "neural")
        del os.environ["PYTHONPATH"]
        print(f"  {ours / theirs:.2f} × the {theirs:.0f} s of the checkout for pronouns alone")


def adapting(french: Path, scratch: Path) -> None:
    """It learns from the first parts of the one short story, and is measured on the other texts."""
    lines = french.read_text("utf-8").splitlines(keepends=True)
    story = [line for line in lines if "fifi" in json.loads(line)["doc_key"]]
    totals = accumulate(sum(map(len, json.loads(line)["sentences"])) for line in story)
    taught, others = scratch / "taught.jsonlines", scratch / "others.jsonlines"
    taught.write_text("".join(story[: sum(total <= WORDS for total in totals)]), "utf-8")
    others.write_text("".join(line for line in lines if line not in story), "utf-8")
    preset = scratch / "adapted.toml"
    preset.write_text('version = 5\nbase = "neural"\nadapters = "adapted.safetensors"', "utf-8")

    with cold():
        reading, _ = child(*RESOLVE, taught, "--preset", "neural")
    command = "-m", "marscope_tui", "train", "encoder", taught
    training, memory = child(*command, "--out", preset.with_suffix(".safetensors"))
    print(f"Adapting to {WORDS:,} words of French: {training:.0f} s and {memory:.0f} MB,")
    print(f"  {training / reading:.1f} × resolving them")
    for name in ("neural", preset):
        chains = marscope.evaluate(others, preset=name, mentions="all", match="exact").chains
        assert chains
        print(f"  exact CoNLL F1 on the other texts, {Path(name).stem}: {chains.CoNLL:.1f}")


def by_pytorch(model: Any) -> None:
    with warnings.catch_warnings(action="ignore"):  # PyTorch means to move this to torchao.
        torch.ao.quantization.quantize_dynamic(model.encoder, inplace=True)


def rounding(dev: Path) -> None:
    """As on a processor without bfloat16. The error is that of the last layer's states."""
    tokenizer, model = load_roberta(ENGLISH)
    texts = [Pipeline().discourse(document) for document in marscope.read(dev)[::10]]

    def run(rounded: Callable[[Any], None]) -> tuple[float, torch.Tensor]:
        roberta = Roberta(tokenizer, deepcopy(model).float())
        rounded(roberta.model)
        readers = [FrozenReader(roberta, text) for text in texts]
        windows = [(reader, window) for reader in readers for window in reader.windows(CONTEXT)]
        states: list[torch.Tensor] = []
        work = (reader.layers(window, LAYERS - 1)[-1].states for reader, window in windows)
        return milliseconds(lambda: states.extend(work)), torch.cat(states)

    baseline, exact = run(lambda _: None)
    print("The frozen layers in 8-bit integers. Baseline: 32-bit floats")
    for name, rounded in (("ours", quantise), ("PyTorch's", by_pytorch)):
        taken, states = run(rounded)
        error = (states - exact).norm() / exact.norm()
        print(f"  {name:10}{taken / baseline:5.2f} × baseline, with an error of {error:.1%}")


if __name__ == "__main__":
    corpora, *checkouts = map(Path, sys.argv[1:])
    resolving(corpora / "gum/dev", next(iter(checkouts), None))
    with tempfile.TemporaryDirectory() as folder:
        adapting(corpora / "other-languages/french/democrat-dev.jsonlines", Path(folder))
    rounding(corpora / "gum/dev")
