"""From the detector's scores of all the spans in a window to the mentions that get links."""

import numpy as np

from marscope.core.arrays import Bools, Floats, Ints

# In log odds. A span below the first is left out, and one below the second is doubtful.
LEAST, DOUBTFUL = -2.0, 0.0
# What a span is given in place of its odds if it must be chosen, or is to be if there is room.
CERTAIN, AT_LAST = np.inf, -np.inf


def likely_spans(odds: Floats) -> Ints:
    """(spans, 2): first and last words. `odds` goes by first word and by further words. An
    untrained detector may like any number, so there are at most as many as words."""
    first, further = np.nonzero(odds > LEAST)
    best = np.argsort(-odds[first, further], kind="stable")[: len(odds)]
    return np.column_stack([first, first + further])[best]


def fitting_together(spans: Ints, heads: Ints, odds: Floats) -> Ints:
    """The numbers of the spans to keep, in the order of their heads. The likelier go first. A span
    may not cross one that is kept, nor be the same mention with other boundaries."""
    first, last = spans.T
    begins_inside = (first[:, None] < first) & (first <= last[:, None]) & (last[:, None] < last)
    is_same = (first[:, None] == first) & (last[:, None] == last)
    is_variant = (heads[:, None] == heads) & ~_may_be_conjoined(spans, heads, odds)
    rules_out = is_same | ((begins_inside | begins_inside.T | is_variant) & (odds != CERTAIN))

    is_free = np.ones(len(spans), bool)
    kept = []
    for span in np.argsort(-odds, kind="stable").tolist():
        if is_free[span]:
            kept.append(span)
            is_free &= ~rules_out[span]
    return np.array(sorted(kept, key=lambda span: (heads[span], last[span], -first[span])), int)


def _may_be_conjoined(spans: Ints, heads: Ints, odds: Floats) -> Bools:
    """For each span that is kept and each later one with its head: whether they may be "Ann" and
    "Ann and Bob". Then a likely mention has its head between their ends."""
    first, last = spans.T
    heads_so_far = np.searchsorted(np.sort(heads[odds > DOUBTFUL]), last, "right")
    has_conjunct = heads_so_far[:, None] != heads_so_far
    is_wanted = (odds == AT_LAST) & (first < last)
    return np.asarray(is_wanted | (has_conjunct & (odds[:, None] != CERTAIN) & (odds > DOUBTFUL)))
