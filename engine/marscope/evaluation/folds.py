"""Folds for cross-validation."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

Unit = TypeVar("Unit")


def held_out(units: Sequence[Unit], folds: int) -> Iterator[tuple[list[Unit], list[Unit]]]:
    """What to learn from and what to test on. Units are dealt in turn, which spreads the genres
    of a sorted corpus over the folds."""
    folds = min(folds, len(units))
    for fold in range(folds):
        yield [unit for n, unit in enumerate(units) if n % folds != fold], list(units[fold::folds])
