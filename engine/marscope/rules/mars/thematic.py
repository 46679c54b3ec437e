"""Thematic parallelism, the one indicator that reads the classes of verbs. A user may correct
those, so its column can be made again from an analysis alone."""

import numpy as np

from marscope.core.arrays import NOTHING, Ints, look_up
from marscope.language.arguments import Position
from marscope.language.syntax import Syntax
from marscope.scoring.analysis import Analysis
from marscope.scoring.indicators import FixedIndicator
from marscope.scoring.pairs import Pairs
from marscope.scoring.tables import Column, Reasons, Tables
from marscope.scoring.terms import Outcome
from marscope.verbs.classes import Corrections, Theta, classification_of, role_given


class ThematicParallelism(FixedIndicator):
    def examine(self, pairs: Pairs) -> Column:
        return _column(pairs.syntax, pairs.tables, {})


thematic_parallelism = ThematicParallelism(
    "THEME",
    "thematic parallelism",
    "A candidate with the pronoun's thematic role is more likely: what is melted in “melt the "
    "butter” is what melts in “it melts”. The roles come from the paper's classes.",
    (Outcome("no", "no", 0), Outcome("yes", "yes", 1)),
)


def corrected(analysis: Analysis, corrections: Corrections) -> Analysis:
    """The analysis with the roles that follow from a user's classes of verbs."""
    columns = dict(analysis.tables.columns)
    if thematic_parallelism.id in columns:
        columns[thematic_parallelism.id] = _column(analysis.syntax, analysis.tables, corrections)
    return analysis.with_columns(columns)


def _column(syntax: Syntax, tables: Tables, corrections: Corrections) -> Column:
    roles = _roles(syntax, corrections)
    anaphor_role = roles[tables.anaphor_phrase[tables.row_anaphor]]
    candidate_role = look_up(roles, tables.row_phrase, missing=Theta.NONE)
    alike = (candidate_role == anaphor_role) & (anaphor_role != Theta.NONE)

    reasons = Reasons(list(map(_reason, Theta)), np.where(alike, anaphor_role, Theta.NONE))
    return Column({"outcome": alike.astype(np.int16)}, reasons)


def _reason(role: Theta) -> str:
    if role is Theta.NONE:
        return ""
    return f"each of the two is its verb's {role}, by the paper's classes of verbs"


def _roles(syntax: Syntax, corrections: Corrections) -> Ints:
    """Each phrase's thematic role."""
    classes = [classification_of(verb, corrections).verb_class for verb in syntax.verbs]
    given = [[role_given(verb_class, position) for position in Position] for verb_class in classes]
    by_verb_and_position = np.array(given, np.int8).reshape(len(classes), len(Position))

    governed = np.flatnonzero(syntax.phrase_verb != NOTHING)
    verbs = syntax.word_verb[syntax.phrase_verb[governed]]
    roles = np.full(len(syntax.phrase_verb), Theta.NONE, np.int8)
    roles[governed] = by_verb_and_position[verbs, syntax.phrase_position[governed]]
    return roles
