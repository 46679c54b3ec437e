"""Resolve one corpus under many sets of scores at once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from marscope.core.arrays import Ints
from marscope.evaluation.corpus import Corpus
from marscope.scoring.resolver import Rescorer, resolve
from marscope.scoring.settings import Settings

# A batch is full once it reaches either. Larger ones are no quicker, and take more memory.
MOST_COPIES, MOST_ROWS = 12, 50_000


class Batches:
    """On a small corpus, most of the resolver's time goes on calling NumPy and not on the rows.

    So copies of the corpus are laid end to end, and resolved in one pass. Scores go by the kind of
    anaphor, so each copy has kinds of its own.
    """

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self._size = min(MOST_COPIES, MOST_ROWS // (corpus.tables.rows + 1) + 1)
        self._copies = Corpus(corpus.entries * self._size)
        tables, kinds = self._copies.tables, settings.method.kinds
        copy = np.arange(self._size).repeat(corpus.tables.anaphors)
        own_kinds = tables.anaphor_kind + copy * len(kinds)
        self._method = replace(settings.method, kinds=kinds * self._size)
        first = resolve(replace(tables, anaphor_kind=own_kinds), self._together([settings]))
        self._rescorer = Rescorer(first)

    def heads(self, trials: Sequence[Settings]) -> Iterator[Ints]:
        """As `Corpus.heads`, under each of these settings. They differ only in their scores."""
        for first in range(0, len(trials), self._size):
            batch = trials[first : first + self._size]
            heads = self._copies.heads(self._rescorer.resolve(self._together(batch)))
            yield from heads.reshape(self._size, -1)[: len(batch)]

    def _together(self, batch: Sequence[Settings]) -> Settings:
        """Any copies that are left over repeat the first."""
        full = [*batch, *[batch[0]] * (self._size - len(batch))]
        scores = {
            rule.id: tuple(chain.from_iterable(trial.own_scores(rule) for trial in full))
            for rule in batch[0].active_indicators
        }
        return replace(batch[0], method=self._method, rescored=scores)
