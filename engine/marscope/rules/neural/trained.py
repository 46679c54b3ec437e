"""The trained term: how likely the adapted language model finds each candidate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from marscope.core.arrays import NOTHING, Floats, Ints
from marscope.models.adapters import SHIPPED
from marscope.models.encoding import FLOOR, FULL, Links, encoding_of, from_bytes, links_of, to_bytes
from marscope.scoring.decisions import Decisions
from marscope.scoring.pairs import Pairs
from marscope.scoring.preset import Method
from marscope.scoring.rules import PRECEDENCES
from marscope.scoring.tables import Column
from marscope.scoring.terms import PRECISION, Features, Indicator, Outcome, ScoreList

SAME, NEW, UNSEEN = range(3)
OUTCOMES = (
    Outcome("same", "log chance of the same entity", sign=1),
    Outcome("new", "log chance of no antecedent", sign=1),
    Outcome("unseen", "too far away to see"),
)
# A candidate with this chance scores 0, so a likelier one gains and a less likely one loses.
NEUTRAL = to_bytes(np.array(0.1)).item()
NATS_A_LEVEL = np.log1p(1 / FLOOR) / FULL


@dataclass(frozen=True, eq=False)
class Trained(Indicator):
    """Its column has each row's `outcome`, and the `level` of its chance. An outcome's score is
    multiplied by the logarithm of that chance. `source` names the adapters."""

    reads_all_mentions: bool = field(default=False, kw_only=True)

    is_searched = False

    def examine(self, pairs: Pairs) -> Column:
        tables = pairs.tables
        anaphors = tables.anaphor_phrase[tables.row_anaphor]
        is_new = tables.row_phrase == NOTHING
        candidates = np.where(is_new, anaphors, tables.row_phrase)
        levels, is_seen = self._links(pairs).levels(anaphors, candidates)
        outcomes = np.where(is_seen, np.where(is_new, NEW, SAME), UNSEEN)
        return Column({"outcome": outcomes.astype(np.int16), "level": levels})

    def _links(self, pairs: Pairs) -> Links:
        if self.reads_all_mentions:
            links = pairs.text.derived(links_of)
        else:
            encoding = pairs.text.derived(encoding_of)
            links = encoding.links if encoding else None
        assert links, "the pipeline runs the language model for the rules that need it"
        return links

    def features(self, decisions: Decisions, rows: Ints) -> Features:
        column = decisions.tables.columns[self.id]
        outcomes, levels = column["outcome"][rows], column["level"][rows].astype(int)
        amounts = np.where(outcomes == UNSEEN, 1, (levels - NEUTRAL) * NATS_A_LEVEL)
        return Amounts(decisions.tables.row_kind[rows] * len(OUTCOMES) + outcomes, amounts)

    def reasons(self, decisions: Decisions, rows: Ints) -> list[str]:
        column = decisions.tables.columns[self.id]
        return list(map(_reason, column["outcome"][rows].tolist(), column["level"][rows].tolist()))

    def related_outcomes(self) -> Iterator[Sequence[int]]:
        yield from ([SAME, NEW], [NEW], [UNSEEN])


@dataclass(frozen=True, eq=False)
class Amounts(Features):
    """Each row gets one of the scores, at its one of the `places`, times its amount."""

    places: Ints
    amounts: Floats

    def points(self, scores: ScoreList, weight: float) -> Ints:
        found = np.array(scores)[self.places] * self.amounts * (weight * PRECISION)
        return np.asarray(found.round().astype(np.int64) * PRECEDENCES)

    def matrix(self, scores: int) -> Any:
        from scipy.sparse import csr_matrix  # Slow to import, and only fitting needs it.

        row_starts = np.arange(len(self.places) + 1)
        shape = len(self.places), scores
        return csr_matrix((self.amounts.astype(np.float32), self.places, row_starts), shape)


def _reason(outcome: int, level: int) -> str:
    if outcome == UNSEEN:
        return "too far away for the trained model to compare"
    chance = from_bytes(np.array(level)).item()
    amount = f"{min(chance, 0.99):.0%}" if chance >= 0.01 else "under 1%"
    claim = "no earlier mention fits" if outcome == NEW else "it is the same entity"
    verdict = "likely enough" if level > NEUTRAL else "unlikely"
    return f"{verdict}: the trained model gives {amount} that {claim}"


ABOUT = (
    "RoBERTa, with adapters that were trained on coreference, gives each candidate a chance of "
    "being the same entity. A chance above one in ten raises the total, and one below lowers it."
)


def trained_in(stage: Method) -> Trained | None:
    return next((rule for rule in stage.indicators if isinstance(rule, Trained)), None)


@cache
def for_pronouns(adapters: str = SHIPPED) -> Trained:
    return Trained(
        "LM", "trained model", ABOUT, OUTCOMES, source=adapters, needs_language_model=True
    )


@cache
def for_mentions(adapters: str) -> Trained:
    return Trained(
        "LMALL",
        "trained model",
        ABOUT,
        OUTCOMES,
        source=adapters,
        needs_language_model=True,
        reads_all_mentions=True,
    )
