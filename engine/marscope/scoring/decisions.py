"""What the resolver has decided so far: which candidates compete, and the earlier answers."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from marscope.core.arrays import NOTHING, Bools, Ints, look_up
from marscope.core.memo import Memo
from marscope.scoring.tables import Tables


@dataclass(frozen=True, eq=False)
class CandidateSets(Memo):
    """The sets of competing candidates. They depend on the filters, never on the scores.

    A row is `eligible` if its candidate may win. It is among the competing `rows` if its anaphor
    is also not `filtered` out.
    """

    tables: Tables
    filtered: Bools
    eligible: Bools
    rows: Ints

    @cached_property
    def row_anaphor(self) -> Ints:
        """The anaphor of each competing row."""
        return self.tables.row_anaphor[self.rows]

    @cached_property
    def without_candidates(self) -> Bools:
        """For each anaphor, whether no row competes for it."""
        return ~np.bincount(self.row_anaphor, minlength=self.tables.anaphors).astype(bool)

    def without(self, rows: Ints) -> "CandidateSets":
        eligible = self.eligible.copy()
        eligible[rows] = False
        return replace(self, eligible=eligible, rows=self.rows[eligible[self.rows]])


def candidate_sets(tables: Tables, filtered: Bools, vetoed: Bools) -> CandidateSets:
    """`filtered` goes by anaphor and `vetoed` by row. An earlier anaphor is a candidate only if
    it has a candidate of its own."""
    wanted = ~vetoed & ~filtered[tables.row_anaphor]
    is_anaphor = tables.candidate_anaphor != NOTHING

    resolvable = np.zeros(tables.anaphors, bool)
    resolvable[tables.row_anaphor[wanted & ~is_anaphor]] = True
    # What remains are anaphors whose only candidates are anaphors. Those come earlier, so one pass
    # in the order of the text settles them.
    waiting = np.flatnonzero(wanted & ~resolvable[tables.row_anaphor])
    for row in waiting.tolist():
        resolvable[tables.row_anaphor[row]] |= resolvable[tables.candidate_anaphor[row]]

    usable = look_up(resolvable, tables.candidate_anaphor, missing=True)
    return CandidateSets(tables, filtered, ~vetoed & usable, np.flatnonzero(wanted & usable))


@dataclass(frozen=True, eq=False)
class Decisions(Memo):
    """The candidate sets with the answers so far. `antecedents` has, for each anaphor, the phrase
    at which its answer ends, or NOTHING."""

    sets: CandidateSets
    antecedents: Ints

    @property
    def tables(self) -> Tables:
        return self.sets.tables

    @cached_property
    def firsts(self) -> Ints:
        """Where every phrase is an anaphor: the first mention of each one's entity."""
        own = np.arange(len(self.antecedents))
        return np.where(self.antecedents == NOTHING, own, self.antecedents)

    def ends(self, rows: Ints) -> Ints:
        """The phrase that each row's candidate is or, if it is an anaphor, leads to."""
        return self.followed(self.tables.row_phrase[rows])

    def nouns(self, rows: Ints) -> Ints:
        """The noun of the noun phrase at which each row ends, or NOTHING if there is none."""
        return self._phrase_noun[self.tables.row_phrase[rows]]

    def followed(self, phrases: Ints) -> Ints:
        """As `ends`, for any phrases."""
        return self._phrase_end[phrases]

    # These two go by phrase, and end with a null element, which is the one that NOTHING indexes.

    @cached_property
    def _phrase_end(self) -> Ints:
        ends = np.arange(len(self.tables.phrase_noun) + 1)
        ends[self.tables.anaphor_phrase] = self._anaphor_end
        ends[NOTHING] = NOTHING
        return ends

    @cached_property
    def _phrase_noun(self) -> Ints:
        nouns = np.append(self.tables.phrase_noun, NOTHING)
        nouns[self.tables.anaphor_phrase] = NOTHING  # A chain of anaphors alone has no noun.
        nouns[self.tables.anaphor_phrase] = nouns[self._anaphor_end]
        return nouns

    @cached_property
    def _anaphor_end(self) -> Ints:
        """An anaphor for which "no antecedent" won begins a chain of its own."""
        begins_chain = (self.antecedents == NOTHING) & ~self.sets.without_candidates
        return np.where(begins_chain, self.tables.anaphor_phrase, self.antecedents)
