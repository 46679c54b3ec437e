"""Two learners over symbolic features. Both are plain data, and can name their evidence.

Their fields are the keys of a classifier's file, and must stay as they are.

scikit-learn is imported where it is used, since a start from the cache must not wait for it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from marscope.core.arrays import Floats, Ints

Row = tuple[str, ...]
# A vector has hundreds of dimensions, so each is held back more than a symbolic feature is.
VECTOR_SCALE = 0.15


@dataclass(frozen=True, eq=False)
class Memory:
    """Nearest neighbours under overlap distance, each feature weighted by its gain ratio, as in
    TiMBL. An instance is a row of indices into `values`; `counts` are its classes."""

    name: ClassVar[str] = "memory"

    classes: list[str]
    values: list[list[str]]
    instances: list[list[int]]
    counts: list[list[int]]
    weights: list[float]
    neighbours: int

    @classmethod
    def fit(cls, rows: Sequence[Row], labels: Sequence[str], neighbours: int = 30) -> Self:
        classes, columns = sorted(set(labels)), list(zip(*rows, strict=True))
        values = [sorted(set(column)) for column in columns]
        codes = [{value: code for code, value in enumerate(known)} for known in values]
        seen, distinct = Counter(zip(rows, labels, strict=True)), sorted(set(rows))
        return cls(
            classes,
            values,
            [[code[value] for code, value in zip(codes, row, strict=True)] for row in distinct],
            [[seen[row, label] for label in classes] for row in distinct],
            [round(gain_ratio(column, labels), 5) for column in columns],
            min(neighbours, len(distinct)),
        )

    def is_consistent(self) -> bool:
        return (
            0 < self.neighbours <= len(self.instances) == len(self.counts)
            and len(self.weights) == len(self.values)
            and all(len(row) == len(self.values) for row in self.instances)
            and all(len(row) == len(self.classes) for row in self.counts)
        )

    def predict(self, rows: Sequence[Row], vectors: Floats | None = None) -> Floats:
        """Each class's share of the votes; a nearer neighbour's vote counts for more."""
        distances, nearest = self._index.kneighbors(self._encode(rows))
        votes = (self._counts[nearest] / (distances[..., None] + 0.01) ** 2).sum(axis=1)
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))

    def evidence(self, row: Row, label: str) -> Floats:
        """For each feature: its weight, times how much more its value goes with the class than
        chance would have it."""
        counts, column = self._counts, self.classes.index(label)
        alike = (self._instances == self._encode([row])).T.astype(float)
        prior = counts[:, column].sum() / counts.sum()
        share = (alike @ counts[:, column] + prior) / (alike @ counts.sum(axis=1) + 1)
        return np.asarray((share - prior) * self.weights)

    def _encode(self, rows: Sequence[Row]) -> Ints:
        return np.array([[c.get(v, -1) for c, v in zip(self._codes, r, strict=True)] for r in rows])

    @cached_property
    def _codes(self) -> list[dict[str, int]]:
        return [{value: code for code, value in enumerate(known)} for known in self.values]

    @cached_property
    def _instances(self) -> Ints:
        return np.array(self.instances)

    @cached_property
    def _counts(self) -> Ints:
        return np.array(self.counts)

    @cached_property
    def _index(self) -> Any:
        from sklearn.neighbors import NearestNeighbors

        # A feature that tells nothing has no weight, but the weights may not all be 0.
        overlap = {"metric": "hamming", "metric_params": {"w": np.array(self.weights) + 1e-9}}
        search = NearestNeighbors(n_neighbors=self.neighbours, algorithm="brute", **overlap)
        return search.fit(self._instances)


def gain_ratio(values: Sequence[str], labels: Sequence[str]) -> float:
    """The information that a feature gives about the class, divided by its own entropy."""
    own, joint = _entropy(Counter(values)), _entropy(Counter(zip(values, labels, strict=True)))
    return max(own + _entropy(Counter(labels)) - joint, 0) / own if own else 0


def _entropy(counts: Counter[Any]) -> float:
    shares = np.array(list(counts.values())) / counts.total()
    return float(-(shares * np.log2(shares)).sum())


@dataclass(frozen=True, eq=False)
class Logistic:
    """Multinomial logistic regression. `weights` go by feature, value and class. If it was fitted
    with a vector for each instance too, `dense` has their weights, by dimension and class."""

    name: ClassVar[str] = "logistic"

    classes: list[str]
    bias: list[float]
    weights: list[dict[str, list[float]]]
    dense: list[list[float]] = field(default_factory=list)

    @classmethod
    def fit(
        cls,
        rows: Sequence[Row],
        labels: Sequence[str],
        strength: float = 0.1,
        vectors: Floats | None = None,
    ) -> Self:
        from scipy.sparse import hstack
        from sklearn.linear_model import LogisticRegression
        from sklearn.preprocessing import OneHotEncoder

        # A value seen once cannot be told from noise.
        counts = (Counter(column) for column in zip(*rows, strict=True))
        values = [sorted(v for v, n in seen.items() if n > 1) or [""] for seen in counts]
        table = OneHotEncoder(categories=values, handle_unknown="ignore").fit_transform(rows)
        vectors = np.zeros((len(rows), 0)) if vectors is None else vectors
        means, scales = vectors.mean(axis=0), VECTOR_SCALE / (vectors.std(axis=0) + 1e-6)
        table = hstack([table, (vectors - means) * scales]).tocsr()
        model = LogisticRegression(C=strength, max_iter=1000).fit(table, labels)
        fitted = np.column_stack([model.coef_, model.intercept_])
        if len(fitted) == 1:  # Two classes get one row, for the second against the first.
            fitted = np.vstack([-fitted / 2, fitted / 2])
        dense = fitted[:, fitted.shape[1] - 1 - len(scales) : -1].T * scales[:, None]
        columns = iter(fitted.round(4).T.tolist())
        weights = [{value: next(columns) for value in known} for known in values]
        bias = (fitted[:, -1] - means @ dense).round(4).tolist()
        return cls(model.classes_.tolist(), bias, weights, dense.round(5).tolist())

    def is_consistent(self) -> bool:
        of_values = [row for feature in self.weights for row in feature.values()]
        return all(len(row) == len(self.classes) for row in (self.bias, *of_values, *self.dense))

    def predict(self, rows: Sequence[Row], vectors: Floats | None = None) -> Floats:
        scores = np.array([self._terms(row).sum(axis=0) + self.bias for row in rows])
        if self.dense and vectors is not None:
            scores += vectors @ self._dense
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def evidence(self, row: Row, label: str) -> Floats:
        """How far each feature pushes towards the class."""
        return self._terms(row)[:, self.classes.index(label)]

    @cached_property
    def _dense(self) -> Floats:
        return np.array(self.dense)

    def _terms(self, row: Row) -> Floats:
        unseen = [0.0] * len(self.classes)
        return np.array([known.get(v, unseen) for known, v in zip(self.weights, row, strict=True)])


Learner = Memory | Logistic
LEARNERS: dict[str, type[Learner]] = {learner.name: learner for learner in (Memory, Logistic)}
