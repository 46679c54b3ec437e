"""Fit the scores of the rules for all mentions to gold chains."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from marscope.core.arrays import NOTHING, Bools, Ints, look_up
from marscope.core.document import Entity
from marscope.core.errors import MarscopeError
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.key import Key
from marscope.language.mentions import Kind
from marscope.language.syntax import Syntax
from marscope.rules.mentions.traits import code
from marscope.scoring.chains import Linker
from marscope.scoring.preset import Preset
from marscope.scoring.tables import Tables
from marscope.studies.training.softmax import Examples, fit_scores

ITERATIONS = 120
# Several candidates of one chain share its probability, but only the best of them competes with
# "a new entity". This makes up for that. It was chosen by cross-validation on GUM train.
NEW_ENTITY_MARGIN = 1.0


def fit_mentions(entries: Sequence[CorpusEntry], start: Preset) -> Preset:
    """Only documents with whole chains teach: elsewhere an unlinked mention may be anything."""
    entries = [entry for entry in entries if entry.key.is_complete]
    if not entries or start.for_mentions is None:
        raise MarscopeError(
            "no document has whole chains in gold, so all mentions cannot be fitted"
        )
    stage = Linker([entry.analysis for entry in entries]).others
    tables, decisions = stage.tables, stage.resolve(start.for_mentions).decisions
    entities = gold_entities((entry.key, entry.analysis.syntax) for entry in entries)

    # The pronoun resolver has the third-person pronouns whose entity was mentioned before.
    _, first_mentions = np.unique(entities, return_index=True)
    is_left_out = (tables.anaphor_kind == code(Kind.THIRD_PERSON)) & (entities != NOTHING)
    is_left_out[first_mentions] = False
    rows = decisions.sets.rows[~is_left_out[decisions.sets.row_anaphor]]
    margins = np.where(tables.row_phrase == NOTHING, NEW_ENTITY_MARGIN, 0.0)
    right = _right_rows(tables, entities).astype(float)
    examples = Examples(decisions, rows, right[rows], np.ones(tables.anaphors), margins[rows])
    fitted = fit_scores(start.for_mentions, examples, ITERATIONS)
    seen = {entry.document.short_digest for entry in entries}
    return replace(
        start, rescored=fitted.rescored, weights=fitted.weights, tuned_on=start.tuned_on | seen
    )


def gold_entities(documents: Iterable[tuple[Key, Syntax]]) -> Ints:
    """A number for the gold entity of each phrase of the outlines, or NOTHING."""
    numbers: dict[Entity, int] = {}
    found = []
    for key, syntax in documents:
        for mention in syntax.mentions:
            entity = key.gold.entity_of(mention) or key.gold.entity_of(key.matching(mention))
            found.append(numbers.setdefault(entity, len(numbers)) if entity else NOTHING)
    return np.array(found, int)


def _right_rows(tables: Tables, entities: Ints) -> Bools:
    """An earlier mention of the anaphor's entity; failing that a later one; failing that "new"."""
    own = entities[tables.row_anaphor]
    in_chain = (own != NOTHING) & (own == look_up(entities, tables.row_phrase))
    points_back = in_chain & (tables.row_phrase < tables.row_anaphor)
    has_earlier = np.bincount(tables.row_anaphor, points_back) > 0
    linked = points_back | (in_chain & ~has_earlier[tables.row_anaphor])
    is_linked = np.bincount(tables.row_anaphor, linked) > 0
    return np.asarray(linked | ((tables.row_phrase == NOTHING) & ~is_linked[tables.row_anaphor]))
