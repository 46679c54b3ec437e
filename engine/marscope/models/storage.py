"""A trained learner in a file: gzipped JSON with a version, so that loading it runs no code."""

import gzip
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from marscope.core.errors import MarscopeError, naming
from marscope.core.outputs import write_output
from marscope.core.schema import StoredFormat, Versioned
from marscope.models.learners import LEARNERS, Learner


class StoredMemory(msgspec.Struct):
    """`values` and `weights` have an item for each feature. An instance has an index into each
    feature's values, and its `counts` have a number for each class."""

    classes: list[str]
    values: list[list[str]]
    instances: list[list[int]]
    counts: list[list[int]]
    weights: list[float]
    neighbours: int

    def is_consistent(self) -> bool:
        return (
            0 < self.neighbours <= len(self.instances) == len(self.counts)
            and len(self.weights) == len(self.values)
            and all(len(row) == len(self.values) for row in self.instances)
            and all(len(row) == len(self.classes) for row in self.counts)
        )


class StoredLogistic(msgspec.Struct):
    """`weights` go by feature, value and class, and `dense` by dimension and class."""

    classes: list[str]
    bias: list[float]
    weights: list[dict[str, list[float]]]
    dense: list[list[float]] = []

    def is_consistent(self) -> bool:
        of_values = [row for feature in self.weights for row in feature.values()]
        return all(len(row) == len(self.classes) for row in (self.bias, *of_values, *self.dense))


class ClassifierFile(Versioned):
    """`learner` says which of the SCHEMAS the `model` has. `learned_from` has the digests of the
    documents that it was trained on, if they are known."""

    task: str
    learner: str
    model: object
    learned_from: str = ""


FORMAT = StoredFormat(ClassifierFile, version=1)
SCHEMAS: dict[str, type[StoredMemory | StoredLogistic]] = {
    "memory": StoredMemory,
    "logistic": StoredLogistic,
}


def save_learner(
    path: Path, task: str, learner: Learner, documents: Iterable[str] = ()
) -> list[str]:
    model = msgspec.convert(learner, SCHEMAS[learner.name], from_attributes=True)
    stored = ClassifierFile(FORMAT.version, task, learner.name, model, " ".join(sorted(documents)))
    text = json.dumps(msgspec.to_builtins(stored), separators=(",", ":"))
    return write_output(path, gzip.compress(text.encode(), mtime=0))


def load_learner(path: Path, task: str) -> Learner:
    stored, model = _read(path, task)
    return LEARNERS[stored.learner](**msgspec.structs.asdict(model))


def documents_learned(path: Path, task: str) -> frozenset[str]:
    stored, _ = _read(path, task)
    return frozenset(stored.learned_from.split())


def _read(path: Path, task: str) -> tuple[ClassifierFile, StoredMemory | StoredLogistic]:
    damaged = f"damaged, or no “{task}” classifier; train it again"
    with naming(path):
        if not path.exists():
            raise MarscopeError("no such classifier file; check the path")
        stored = FORMAT.load_json(path.read_bytes(), damaged, zipped=True)
        with suppress(ValueError, KeyError):
            model = msgspec.convert(stored.model, SCHEMAS[stored.learner])
            if stored.task == task and model.is_consistent():
                return stored, model
        raise MarscopeError(damaged)
