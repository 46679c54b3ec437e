"""Phases 4 and 5 of MARS over whole tables: add up the scores and choose the winners."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from marscope.arrays import NOTHING, Bools, Ints
from marscope.mars.contest import Contest, Field, apply_filters
from marscope.mars.rules import Indicator
from marscope.mars.settings import Settings
from marscope.mars.tables import Tables

# Scores are added as whole numbers of this unit, so that a tie is a tie in any order of adding.
UNIT = 10_000


@dataclass(frozen=True, eq=False)
class Resolution:
    """For each pronoun, the winning row and the noun phrase that it ends at, or NOTHING."""

    settings: Settings
    contest: Contest
    winners: Ints

    @property
    def antecedents(self) -> Ints:
        return self.contest.antecedents

    def part(self, tables: Tables, first: int) -> "Resolution":
        """The share of one of the joined documents, given its own tables and its first pronoun."""
        whole = self.contest.field
        pronouns = slice(first, first + tables.pronouns)
        row = int(np.searchsorted(whole.tables.row_pronoun, first))
        end = row + len(tables.row_pronoun)
        phrase = whole.tables.pronoun_phrase[pronouns] - tables.pronoun_phrase
        rows = whole.rows[slice(*np.searchsorted(whole.rows, [row, end]))] - row
        field = Field(tables, whole.screened[pronouns], whole.eligible[row:end], rows)
        unresolved = self.winners[pronouns] == NOTHING
        return Resolution(
            self.settings,
            Contest(field, np.where(unresolved, NOTHING, self.antecedents[pronouns] - phrase)),
            np.where(unresolved, NOTHING, self.winners[pronouns] - row),
        )


def resolve(tables: Tables, settings: Settings) -> Resolution:
    return choose(select(tables, settings), settings)


def select(tables: Tables, settings: Settings) -> Field:
    method = settings.method
    return _recent_fields(
        tables,
        tuple(i for i, rule in enumerate(method.pronoun_filters) if settings.is_on(rule)),
        tuple(i for i, rule in enumerate(method.candidate_filters) if settings.is_on(rule)),
    )


# Most switches leave the filters as they were.
_recent_fields = lru_cache(maxsize=4)(apply_filters)


def points(settings: Settings, indicator: Indicator) -> Ints:
    return np.array([round(score * UNIT) for score in settings.scores(indicator)], np.int64)


def choose(field: Field, settings: Settings) -> Resolution:
    """Give the answers that a reading from left to right would give.

    Some indicators read earlier answers. They never read later ones, so each pass settles at
    least the first pronoun that was wrong, and a pass that changes nothing is the exact result.
    """
    tables, method, rows = field.tables, settings.method, field.rows
    winners = np.full(tables.pronouns, NOTHING)
    contest = Contest(field, winners.copy())
    if not len(rows):
        return Resolution(settings, contest, winners)

    base = np.zeros(len(rows), np.int64)
    for outcomes, fixed in zip(field.outcomes, method.fixed, strict=True):
        if settings.is_on(fixed):
            base += points(settings, fixed).take(outcomes)
    moving = []
    for live in filter(settings.is_on, method.live):
        if live.reads_answers:
            moving.append((live.count, points(settings, live)))
        else:
            base += points(settings, live)[live.count(contest, rows)]

    # Most candidates are too far behind for the moving scores to matter.
    swing = sum(int(np.ptp(scores)) for _, scores in moving)
    close = base + swing >= _best(base, tables.row_pronoun[rows])
    rows, base = rows[close], base[close]
    _elect(winners, tables, rows, base)
    contested = np.bincount(tables.row_pronoun[rows])[tables.row_pronoun[rows]] > 1
    rows, base = rows[contested], base[contested]

    contest = Contest(field, _follow(winners, tables))
    while moving and len(rows):
        totals = base + sum(scores[count(contest, rows)] for count, scores in moving)
        _elect(winners, tables, rows, totals)
        before, contest = contest, Contest(field, _follow(winners, tables))
        changed = np.flatnonzero(contest.antecedents != before.antecedents)
        behind = _after_any(changed, tables)[tables.row_pronoun[rows]]
        rows, base = rows[behind], base[behind]
    return Resolution(settings, contest, winners)


def _best(totals: Ints, pronouns: Ints) -> Ints:
    """For each row, the highest total among its pronoun's rows."""
    starts = np.flatnonzero(np.diff(pronouns, prepend=NOTHING))
    return np.repeat(np.maximum.reduceat(totals, starts), np.diff(starts, append=len(totals)))


def _elect(winners: Ints, tables: Tables, rows: Ints, totals: Ints) -> None:
    """The highest total wins, and of several the last, which is the most recent."""
    tied = rows[totals == _best(totals, tables.row_pronoun[rows])]
    pronouns = tables.row_pronoun[tied]
    last = np.diff(pronouns, append=NOTHING) != 0
    winners[pronouns[last]] = tied[last]


def _follow(winners: Ints, tables: Tables) -> Ints:
    """Cross the stepping stones, doubling the stride each time."""
    phrases = np.where(winners == NOTHING, NOTHING, tables.row_phrase[winners])
    crossing = np.flatnonzero(winners != NOTHING)
    while len(crossing := crossing[tables.phrase_pronoun[phrases[crossing]] != NOTHING]):
        phrases[crossing] = phrases[tables.phrase_pronoun[phrases[crossing]]]
    return phrases


def _after_any(changed: Ints, tables: Tables) -> Bools:
    """Whether each pronoun follows one of the changed ones in its own document."""
    document = tables.noun_document[tables.phrase_noun[tables.pronoun_phrase]]
    first = np.full(document[-1] + 1, tables.pronouns)
    np.minimum.at(first, document[changed], changed)
    return np.arange(tables.pronouns) > first[document]
