"""The resolver's answers, with all that is needed to explain them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from marscope.core.arrays import NOTHING, Ints, look_up
from marscope.core.memo import Memo
from marscope.scoring.decisions import CandidateSets, Decisions
from marscope.scoring.preset import Preset
from marscope.scoring.tables import Tables


@dataclass(frozen=True, eq=False)
class Resolution(Memo):
    """`winners` has each anaphor's winning row, or NOTHING if none competes."""

    preset: Preset
    decisions: Decisions
    winners: Ints

    @property
    def links(self) -> Ints:
        """For each anaphor, the phrase of its winning row, or NOTHING."""
        return look_up(self.tables.row_phrase, self.winners)

    @cached_property
    def antecedents(self) -> Ints:
        """For each anaphor, the phrase at which its answer ends, or NOTHING. A chain of pronouns
        alone ends at none."""
        if self.preset.method.resolves_every_phrase:
            return self.decisions.antecedents
        return self.tables.unless_anaphors(self.decisions.antecedents)

    @cached_property
    def sets(self) -> CandidateSets:
        """The candidates that are left once the earlier answers are known."""
        sets = self.decisions.sets
        for rule in self.preset.active_entity_filters:
            rows = rule.rows_at_stake(self.tables)
            sets = sets.without(rows[rule.bars(self.decisions, rows)])
        return sets

    @property
    def tables(self) -> Tables:
        return self.decisions.tables

    def terms(self, rows: Ints, preset: Preset | None = None) -> Ints:
        """The points that each indicator adds to each of these eligible rows: indicators by rows.
        Another `preset` gives other scores for the same outcomes."""
        preset = preset or self.preset
        found = np.zeros((len(preset.method.indicators), len(rows)), np.int64)
        for line, rule in enumerate(preset.method.indicators):
            if preset.is_on(rule):
                features = rule.features(self.decisions, rows)
                found[line] = features.points(preset.own_scores(rule), preset.weight(rule))
        return found

    def part(self, tables: Tables, first: int) -> "Resolution":
        """The share of one of the joined documents, given its own tables and its first anaphor."""
        anaphors = slice(first, first + tables.anaphors)
        first_row = int(np.searchsorted(self.tables.row_anaphor, first))
        end_row = first_row + tables.rows
        first_phrase = self.tables.anaphor_phrase[anaphors] - tables.anaphor_phrase

        whole = self.decisions.sets
        start, end = np.searchsorted(whole.rows, [first_row, end_row])
        sets = CandidateSets(
            tables,
            filtered=whole.filtered[anaphors],
            eligible=whole.eligible[first_row:end_row],
            rows=whole.rows[start:end] - first_row,
        )
        antecedents = _counted_from(first_phrase, self.decisions.antecedents[anaphors])
        winners = _counted_from(first_row, self.winners[anaphors])
        return Resolution(self.preset, Decisions(sets, antecedents), winners)


def _counted_from(first: Ints | int, indices: Ints) -> Ints:
    return np.where(indices == NOTHING, NOTHING, indices - first)
