"""A trained learner in a file: gzipped JSON with a version, so that loading it runs no code."""

import gzip
import json
import zlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from marscope.core.errors import MarscopeError
from marscope.core.outputs import write_output
from marscope.models.learners import LEARNERS, Learner

VERSION = 1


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


class Versioned(msgspec.Struct):
    """All that a file of any version is sure to have."""

    version: int


class ClassifierFile(Versioned):
    """`learner` says which of the SCHEMAS the `model` has. `learned_from` has the digests of the
    documents that it was trained on, if they are known."""

    task: str
    learner: str
    model: object
    learned_from: str = ""


SCHEMAS: dict[str, type[StoredMemory | StoredLogistic]] = {
    "memory": StoredMemory,
    "logistic": StoredLogistic,
}


def save_learner(
    path: Path, task: str, learner: Learner, documents: Iterable[str] = ()
) -> list[str]:
    model = msgspec.convert(learner, SCHEMAS[learner.name], from_attributes=True)
    stored = ClassifierFile(VERSION, task, learner.name, model, " ".join(sorted(documents)))
    text = json.dumps(msgspec.to_builtins(stored), separators=(",", ":"))
    return write_output(path, gzip.compress(text.encode(), mtime=0))


def load_learner(path: Path, task: str) -> Learner:
    stored, model = _read(path, task)
    return LEARNERS[stored.learner](**msgspec.structs.asdict(model))


def documents_learned(path: Path, task: str) -> frozenset[str]:
    stored, _ = _read(path, task)
    return frozenset(stored.learned_from.split())


def _read(path: Path, task: str) -> tuple[ClassifierFile, StoredMemory | StoredLogistic]:
    damage = MarscopeError(f"{path}: damaged, or no “{task}” classifier; train it again")
    try:
        content = json.loads(gzip.decompress(path.read_bytes()))
        if msgspec.convert(content, Versioned).version > VERSION:
            raise MarscopeError(f"{path}: written by a newer marscope; upgrade to open it")
        stored = msgspec.convert(content, ClassifierFile)
        model = msgspec.convert(stored.model, SCHEMAS[stored.learner])
    except FileNotFoundError as error:
        raise MarscopeError(f"{path}: no such classifier file; check the path") from error
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, KeyError, RecursionError) as error:
        raise damage from error
    except OSError as error:
        raise MarscopeError(f"{path}: cannot be read: {error.strerror}") from error
    if stored.task != task or not model.is_consistent():
        raise damage
    return stored, model
