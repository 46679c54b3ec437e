"""How likely each answer is to be right."""

import numpy as np

from marscope.core.arrays import NOTHING, Floats, look_up
from marscope.scoring.resolution import Resolution
from marscope.scoring.terms import UNIT

# No answer is given less of a chance than this, of being right or of being wrong.
LEAST_CHANCE = 0.003


def confidences(resolution: Resolution) -> Floats:
    return resolution.derived(calibrated)


def calibrated(resolution: Resolution) -> Floats:
    temperature, slope, shift = resolution.preset.calibration
    return np.asarray(1 / (1 + np.exp(-slope * log_odds(resolution, temperature) - shift)))


def log_odds(resolution: Resolution, temperature: float) -> Floats:
    """For each anaphor, before calibration."""
    tables = resolution.tables
    anaphoric = np.ones(tables.anaphors)
    for rule in resolution.preset.method.anaphor_filters:
        anaphoric *= tables.columns[rule.id]["probability"]
    if_answered = anaphoric * _certainties(resolution, temperature)
    if_unanswered = np.where(resolution.sets.filtered, 1 - anaphoric, 0.5)
    return as_log_odds(np.where(resolution.winners == NOTHING, if_unanswered, if_answered))


def as_log_odds(chance: Floats) -> Floats:
    chance = chance.clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    return np.asarray(np.log(chance / (1 - chance)))


def _certainties(resolution: Resolution, temperature: float) -> list[float]:
    """The answer gets the shares of all candidates that end at its noun, or like it at none. One
    that is an anaphor passes on only as much as it is certain itself."""
    tables, rows, anaphors = resolution.tables, resolution.sets.rows, resolution.sets.row_anaphor
    answer_noun = look_up(tables.phrase_noun, resolution.antecedents)
    supports = resolution.decisions.nouns(rows) == answer_noun[anaphors]
    shares = np.where(supports, softmax(resolution, temperature), 0)

    earlier = tables.candidate_anaphor[rows]
    direct = np.where(earlier == NOTHING, shares, 0)
    certainties: list[float] = np.bincount(anaphors, direct, tables.anaphors).tolist()
    indirect = np.flatnonzero((earlier != NOTHING) & (shares > 0))
    for anaphor, through, share in zip(
        anaphors[indirect].tolist(),
        earlier[indirect].tolist(),
        shares[indirect].tolist(),
        strict=True,
    ):
        certainties[anaphor] += share * certainties[through]
    return certainties


def softmax(resolution: Resolution, temperature: float) -> Floats:
    """Each competing row's share of its anaphor."""
    anaphors, count = resolution.sets.row_anaphor, resolution.tables.anaphors
    totals = resolution.terms(resolution.sets.rows).sum(axis=0) / (UNIT * temperature)
    best = np.full(count, -np.inf)
    np.maximum.at(best, anaphors, totals)
    odds = np.exp(totals - best[anaphors])
    return np.asarray(odds / np.bincount(anaphors, odds, count)[anaphors])
