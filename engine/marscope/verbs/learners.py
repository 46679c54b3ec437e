"""A decision tree, a rule set drawn from it, and logistic regression. Each can give its grounds.

`rows` always has the shape (verbs, features), and `labels` has the class of each row.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from marscope.core.arrays import Bools, Floats

Labels = NDArray[np.str_]
# C4.5's confidence level for its pessimistic estimate of error.
CONFIDENCE = 0.25


class Condition(NamedTuple):
    feature: int
    above: bool
    threshold: float

    def holds(self, rows: Floats) -> Bools:
        return np.asarray((rows[:, self.feature] > self.threshold) == self.above)


class DecisionRule(NamedTuple):
    conditions: tuple[Condition, ...]
    label: str

    def covers(self, rows: Floats) -> Bools:
        covered = np.ones(len(rows), bool)
        for condition in self.conditions:
            covered &= condition.holds(rows)
        return covered


class Tree:
    """Splits by information gain, as C5.0 does, and is pruned by cost and complexity."""

    def __init__(self, rows: Floats, labels: Labels, seed: int = 0) -> None:
        self._model = DecisionTreeClassifier(
            criterion="entropy",
            min_samples_leaf=3,
            ccp_alpha=3 / len(rows),
            random_state=seed,
        ).fit(rows, labels)

    def predict(self, rows: Floats) -> Labels:
        return np.asarray(self._model.predict(rows))

    def paths(self, node: int = 0, so_far: tuple[Condition, ...] = ()) -> Iterator[DecisionRule]:
        """A rule for each leaf under the node, which the conditions `so_far` lead to."""
        tree = self._model.tree_
        is_leaf = tree.children_left[node] < 0
        if is_leaf:
            yield DecisionRule(so_far, str(self._model.classes_[tree.value[node].argmax()]))
            return
        feature, threshold = int(tree.feature[node]), float(tree.threshold[node])
        at_most = Condition(feature, above=False, threshold=threshold)
        above = Condition(feature, above=True, threshold=threshold)
        yield from self.paths(tree.children_left[node], (*so_far, at_most))
        yield from self.paths(tree.children_right[node], (*so_far, above))

    def path(self, row: Floats) -> DecisionRule:
        return next(rule for rule in self.paths() if rule.covers(row[None])[0])


class Rules:
    """As in C4.5: each path of the tree loses the conditions that do not lower its estimated
    error. The surest rule that applies decides, and failing any, the default."""

    def __init__(self, rows: Floats, labels: Labels, seed: int = 0) -> None:
        self._rows = rows
        self._labels = labels
        simplified = dict.fromkeys(map(self._simplify, Tree(rows, labels, seed).paths()))
        self.rules = sorted(simplified, key=self._error)
        is_covered = np.any([rule.covers(rows) for rule in self.rules], axis=0)
        left_over = labels if is_covered.all() else labels[~is_covered]
        [(commonest, _)] = Counter(left_over).most_common(1)
        self.default = str(commonest)

    def predict(self, rows: Floats) -> Labels:
        covered = [rule.covers(rows) for rule in self.rules]
        return np.select(covered, [rule.label for rule in self.rules], self.default)

    def _simplify(self, rule: DecisionRule) -> DecisionRule:
        while len(rule.conditions) > 1:
            conditions = rule.conditions
            shorter = (conditions[:n] + conditions[n + 1 :] for n in range(len(conditions)))
            best = min((DecisionRule(kept, rule.label) for kept in shorter), key=self._error)
            if self._error(best) > self._error(rule):
                break
            rule = best
        return rule

    def _error(self, rule: DecisionRule) -> float:
        """The upper confidence limit of the rule's error rate."""
        covered = self._labels[rule.covers(self._rows)]
        right = int((covered == rule.label).sum())
        wrong = len(covered) - right
        return float(betaincinv(wrong + 1, right, 1 - CONFIDENCE)) if right else 1


class Regression:
    """Features are shares, many of them small, so their roots are taken before standardising."""

    def __init__(self, rows: Floats, labels: Labels, seed: int = 0) -> None:
        roots = np.sqrt(rows)
        self._mean = roots.mean(axis=0)
        spread = roots.std(axis=0)
        self._spread = np.where(spread > 0, spread, 1)
        self._model = LogisticRegression(C=0.1, max_iter=1000).fit(self._scaled(rows), labels)
        self.classes: Sequence[str] = self._model.classes_.tolist()

    def predict(self, rows: Floats) -> Labels:
        return np.asarray(self._model.predict(self._scaled(rows)))

    def probabilities(self, rows: Floats) -> Floats:
        return np.asarray(self._model.predict_proba(self._scaled(rows)))

    def support(self, row: Floats, label: str) -> Floats:
        """How far each feature pushes the row towards the class."""
        weights = self._model.coef_
        if len(weights) == 1:
            # With two classes, scikit-learn keeps the weights of the second only.
            weights = np.vstack([-weights, weights])
        return np.asarray(self._scaled(row) * weights[self.classes.index(label)])

    def _scaled(self, rows: Floats) -> Floats:
        return np.asarray((np.sqrt(rows) - self._mean) / self._spread)


LEARNERS: dict[str, type[Tree | Rules | Regression]] = {
    "tree": Tree,
    "rules": Rules,
    "logistic": Regression,
}
