"""Analysed documents with their keys, laid end to end so that they are scored in one pass."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from marscope.arrays import NOTHING
from marscope.document import Document
from marscope.evaluation.key import Key, State, Truth
from marscope.evaluation.measures import Verdicts
from marscope.mars.analysis import Analysis
from marscope.mars.resolver import Resolution
from marscope.mars.tables import join


@dataclass(frozen=True, eq=False)
class Entry:
    document: Document
    analysis: Analysis
    key: Key


class Corpus:
    """Pronouns are numbered through all the documents, of which there is at least one."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = list(entries)
        self.tables = join([entry.analysis.tables for entry in entries])
        self._starts = [0, *accumulate(entry.analysis.tables.pronouns for entry in entries)]
        # The extra element makes the head of NOTHING be NOTHING.
        heads = [entry.analysis.outline.phrase_head for entry in entries]
        self.phrase_head = np.concatenate([*heads, [NOTHING]])

    @property
    def truths(self) -> list[Truth]:
        return [truth for entry in self.entries for truth in entry.key.truths]

    @property
    def reading(self) -> str:
        readings = {entry.key.reading for entry in self.entries}
        return readings.pop().value if len(readings) == 1 else "mixed"

    def pronouns_of(self, document: int) -> slice:
        return slice(self._starts[document], self._starts[document + 1])

    def locate(self, pronoun: int) -> tuple[int, int]:
        """A pronoun's document, and its number there."""
        document = bisect_right(self._starts, pronoun) - 1
        return document, pronoun - self._starts[document]

    def part(self, resolution: Resolution, document: int) -> Resolution:
        return resolution.part(self.entries[document].analysis.tables, self._starts[document])

    def judge(self, resolution: Resolution) -> Verdicts:
        truths, heads = self.truths, self.phrase_head[resolution.antecedents]
        known = np.array([truth.state is not State.UNKNOWN for truth in truths], bool)
        anaphoric = np.array([bool(truth.heads) for truth in truths], bool)
        hits = [head in truth.heads for head, truth in zip(heads.tolist(), truths, strict=True)]
        return Verdicts(known, anaphoric, np.where(anaphoric, hits, known & (heads == NOTHING)) > 0)
