"""Fit the scores of the rules for all mentions to gold chains."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from marscope.core.arrays import NOTHING, Array, Bools, Floats, Ints, look_up
from marscope.core.document import Entity
from marscope.core.errors import MarscopeError
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.key import Key
from marscope.evaluation.run import Run
from marscope.language.mentions import Kind
from marscope.language.syntax import Syntax
from marscope.rules.mentions.traits import code
from marscope.rules.presets import MENTIONS
from marscope.scoring.chains import Chains, Linker, links_by_phrase
from marscope.scoring.confidence import softmax
from marscope.scoring.preset import MentionCalibration, Preset
from marscope.scoring.resolution import Resolution
from marscope.scoring.tables import Tables
from marscope.studies.training.softmax import Examples, fit_scores

FIRST_ROUND, ITERATIONS = 40, 120
CALIBRATION_PENALTY = 5.0
HOPELESS = 1e-4
# In fitting, a right row must win by a margin. That for a missed link is the largest, since the
# candidates of one chain share its probability and only the best of them competes with "a new
# entity". They were chosen by cross-validation on GUM train.
MISSED_LINK, WRONG_LINK, FALSE_LINK = 2.7, 2.0, 1.3


def fit_mentions(
    entries: Sequence[CorpusEntry], start: Preset, hold: float = 1, teaches: Bools | bool = True
) -> Preset:
    """Only documents with whole chains teach: elsewhere an unlinked mention may be anything.
    `teaches` goes by their phrases, and may leave out some as anaphors."""
    entries = [entry for entry in entries if entry.key.is_complete]
    if not entries or start.for_mentions is None:
        raise MarscopeError(
            "no document has whole chains in gold, so all mentions cannot be fitted"
        )
    linker = Linker([entry.analysis for entry in entries])
    given = links_by_phrase(linker.pronouns.resolve(start))
    entities = gold_entities((entry.key, entry.analysis.syntax) for entry in entries)
    # As for pronouns, the first round gives the answers that the entities' profiles are read from.
    preset = start.for_mentions
    readers = [rule.id for rule in preset.active_indicators if rule.reads_answers]
    first = preset.switched(off=readers)
    examples = _examples(linker.others.resolve(first, given), entities, teaches)
    first = fit_scores(first, examples, FIRST_ROUND, hold)
    examples = _examples(linker.others.resolve(first, given), entities, teaches, HOPELESS)
    fitted = fit_scores(preset, examples, ITERATIONS, hold)
    seen = {entry.document.short_digest for entry in entries}
    return replace(
        start, rescored=fitted.rescored, weights=fitted.weights, tuned_on=start.tuned_on | seen
    )


def _examples(
    resolution: Resolution, entities: Ints, teaches: Bools | bool, hopeless: float = 0
) -> Examples:
    """Wrong rows with a share below `hopeless` are left out."""
    tables, rows = resolution.tables, resolution.sets.rows
    # The pronoun resolver has the third-person pronouns whose entity was mentioned before.
    _, first_mentions = np.unique(entities, return_index=True)
    is_left_out = (tables.anaphor_kind == code(Kind.THIRD_PERSON)) & (entities != NOTHING)
    is_left_out[first_mentions] = False
    right, is_new = _right_rows(tables, entities), tables.row_phrase == NOTHING
    matters = right[rows] | is_new[rows] | (softmax(resolution, temperature=1) >= hopeless)
    rows = rows[matters & (teaches & ~is_left_out)[resolution.sets.row_anaphor]]
    begins_entity = np.bincount(tables.row_anaphor, right & is_new)[tables.row_anaphor] > 0
    margins = np.select([right, is_new, begins_entity], [0, MISSED_LINK, FALSE_LINK], WRONG_LINK)
    shares = np.ones(tables.anaphors)
    return Examples(resolution.decisions, rows, right[rows].astype(float), shares, margins[rows])


def calibrate_mentions(runs: Sequence[Run]) -> MentionCalibration:
    """From documents that the runs' scores have not seen. An answer is right only if its words are
    a mention in gold."""
    documents = [
        (run.resolved(number), entry.key)
        for run in runs
        for number, entry in enumerate(run.corpus.entries)
        if entry.key.is_complete
    ]
    asked = [c.in_scope & ~c.analysis.syntax.is_of(Kind.THIRD_PERSON) for c, _ in documents]

    def of_all(arrays: Iterable[Array]) -> Array:
        return np.concatenate([array[own] for array, own in zip(arrays, asked, strict=True)])

    signs = np.where(of_all(right_answers(*document) for document in documents), 1, -1)
    is_linked = of_all(chains.links != NOTHING for chains, _ in documents)
    kinds = of_all(chains.analysis.stages[1].anaphor_kind for chains, _ in documents)
    odds = of_all(chains.log_odds for chains, _ in documents)
    # Mentions by slope and shifts, and then the same for each kind.
    shared = np.column_stack([odds, is_linked, ~is_linked])
    of_kind = np.eye(len(MENTIONS.kinds))[kinds][:, :, None] * shared[:, None, :]
    table = np.hstack([shared, of_kind.reshape(len(kinds), -1)])

    def loss(weights: Floats) -> tuple[float, Floats]:
        margins = signs * (odds + table @ weights)
        cost = np.logaddexp(0, -margins).sum() + CALIBRATION_PENALTY * weights @ weights / 2
        return float(cost), CALIBRATION_PENALTY * weights - table.T @ (signs * expit(-margins))

    best = minimize(loss, np.zeros(table.shape[1]), jac=True, method="L-BFGS-B").x.reshape(-1, 3)
    by_kind = (best[1:] + best[0] + [1, 0, 0]).round(3)
    return MentionCalibration(*map(tuple, by_kind.T.tolist()))


def right_answers(chains: Chains, key: Key) -> Bools:
    """For each phrase, whether it is linked within its gold entity, or rightly begins that."""
    entities = gold_entities([(key, chains.analysis.syntax)])
    begins = np.zeros(len(entities), bool)
    begins[np.unique(entities, return_index=True)[1]] = True
    is_right = np.where(chains.links == NOTHING, begins, entities[chains.links] == entities)
    return np.asarray(is_right & (entities != NOTHING))


def gold_entities(documents: Iterable[tuple[Key, Syntax]]) -> Ints:
    """A number for the gold entity of each phrase of the documents, or NOTHING."""
    numbers: dict[Entity, int] = {}
    found = []
    for key, syntax in documents:
        entities = [NOTHING] * len(syntax.mentions)
        for mention, phrase in key.phrases_of_gold().items():
            if entity := key.gold.entity_of(mention):
                entities[phrase] = numbers.setdefault(entity, len(numbers))
        found += entities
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
