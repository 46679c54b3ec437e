"""The best one-to-one pairing, which both the matching of mentions and CEAFe need."""

import numpy as np

from marscope.core.arrays import Bools, Floats, Ints

# The solver is given whole numbers, since rounding errors can keep it from ending.
SCALE = 1e8


def best_pairs(left: Ints, right: Ints, weights: Floats) -> Bools:
    """Of distinct pairs with weights from 0 to 1, those that use no item twice and weigh most."""
    chosen, open_ = np.zeros(len(weights), bool), np.arange(len(weights))
    # A pair that outweighs all its rivals together is in every best pairing. Such pairs are nearly
    # all, and the solver takes long to start.
    while len(open_):
        own, lefts, rights = weights[open_], left[open_], right[open_]
        rivals = np.bincount(lefts, own)[lefts] + np.bincount(rights, own)[rights] - 2 * own
        wins = own > rivals + 1 / SCALE
        if not wins.any():
            chosen[open_] = _solve(lefts, rights, own)
            break
        chosen[open_[wins]] = True
        taken = np.bincount(lefts, wins)[lefts] + np.bincount(rights, wins)[rights]
        open_ = open_[taken == 0]
    return chosen


def _solve(left: Ints, right: Ints, weights: Floats) -> Bools:
    """The table is sparse, so a novel takes memory in proportion to its length."""
    # SciPy takes a third of a second to import, and only whole chains need it.
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows = np.unique(left, return_inverse=True)[1]
    columns = np.unique(right, return_inverse=True)[1]
    height = rows.max() + 1
    width = columns.max() + 1
    # Every row must be paired, so each has a spare column of its own that weighs nothing.
    each_row = np.arange(height)
    all_rows = np.concatenate([rows, each_row]).astype(np.int32)
    all_columns = np.concatenate([columns, width + each_row]).astype(np.int32)
    all_weights = np.concatenate([weights, np.zeros(height)])
    # A cost of 0 would mean that there is no pair.
    costs = np.round(SCALE * (2 - all_weights))
    table = csr_array((costs, (all_rows, all_columns)), shape=(height, width + height))
    _, column_of_row = min_weight_full_bipartite_matching(table)
    return np.asarray(column_of_row[rows] == columns)
