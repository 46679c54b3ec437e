"""Fit the weights that choose each mention's words, and say whether they are a mention at all."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from marscope.core.arrays import Floats
from marscope.core.document import Annotation, Form, Mention
from marscope.language.boundaries import Facts, ends, mention_facts, starts
from marscope.language.discourse import Discourse
from marscope.language.mentions import all_mentions
from marscope.language.phrases import Phrase
from marscope.language.syntax import syntax_of
from marscope.models.spans import Status, Weights

# Both were chosen by cross-validation on GUM train.
PENALTY = 4.0
FEWEST_TIMES = 4
ITERATIONS = 100
# Smaller weights change next to nothing, and are most of the file.
LEAST_WEIGHT = 0.05


class Choice(NamedTuple):
    """The facts of each option, and the place of the one that gold takes. The choice of a status
    or a type has one list of facts, which count differently for each. The options may have `totals`
    to start from."""

    options: list[Facts]
    right: int
    totals: Iterable[float] = ()


def choices_in(text: Discourse, gold: Annotation) -> Iterator[Choice]:
    in_gold = counterparts(text, gold)
    for phrase, facts in zip(text.derived(all_mentions), mention_facts(text), strict=True):
        first, last, status = in_gold.get(phrase, (None, None, Status.NO_MENTION))
        yield Choice([facts], status)
        for edges, right in (starts(phrase, text), first), (ends(phrase, text), last):
            words = [edge.word for edge in edges]
            if len(words) > 1 and right in words:
                yield Choice([edge.facts for edge in edges], words.index(right))


def counterparts(text: Discourse, gold: Annotation) -> dict[Phrase, tuple[int, int, Status]]:
    """For each phrase that gold has with its very words or its head, gold's first and last word."""
    syntax, phrases = text.derived(syntax_of), text.derived(all_mentions)
    with_edges = {(phrase.first, phrase.last): phrase for phrase in phrases}
    with_head = {(p.head.index, p.form is Form.COORDINATION): p for p in phrases}
    found = {}
    for spans, entity in gold.entity_at.items():
        if not (words := syntax.words_in(*spans)):
            continue
        first = Status.FIRST if len(entity.mentions) > 1 else Status.SINGLETON
        status = first if spans == entity.mentions[0].spans else Status.LATER
        (head, *_), form = syntax.heads_and_form(Mention(spans))
        if phrase := with_edges.get((words[0], words[-1])):
            found[phrase] = words[0], words[-1], status
        elif phrase := with_head.get((head, form is Form.COORDINATION)):
            found.setdefault(phrase, (words[0], words[-1], status))
    return found


def fit_spans(choices: Iterable[Choice]) -> Weights:
    choices = list(choices)
    of_edges, for_edges = fit_facts([one for one in choices if len(one.options) > 1])
    of_status = [one for one in choices if len(one.options) == 1]
    others, for_statuses = fit_facts(of_status, len(Status))
    padded = np.pad(for_edges, ((0, 0), (0, len(Status) - 1)))
    return Weights([*of_edges, *others], np.vstack([padded, for_statuses]))


def fit_facts(
    choices: list[Choice], columns: int = 1, fewest_times: int = FEWEST_TIMES
) -> tuple[list[str], Floats]:
    """Facts and their weights, by a softmax over each choice's options with an L2 penalty."""
    options = [facts for choice in choices for facts in choice.options]
    times = Counter(chain.from_iterable(options))
    facts = sorted(fact for fact, count in times.items() if count >= fewest_times)
    if not facts:
        return [], np.zeros((0, columns))
    numbers = {fact: number for number, fact in enumerate(facts)}
    rows = [[numbers[fact] for fact in own if fact in numbers] for own in options]
    places = np.fromiter(chain.from_iterable(rows), np.int32)
    row_starts = np.cumsum([0, *map(len, rows)])
    # Options by facts.
    table = csr_matrix((np.ones(len(places)), places, row_starts), (len(rows), len(facts)))
    sizes = columns * np.array([len(choice.options) for choice in choices])
    firsts = sizes.cumsum() - sizes
    right = firsts + [choice.right for choice in choices]
    given = np.array([total for choice in choices for total in choice.totals] or 0)

    def loss(weights: Floats) -> tuple[float, Floats]:
        totals = given + (table @ weights.reshape(-1, columns)).ravel()
        odds = np.exp(totals - np.maximum.reduceat(totals, firsts).repeat(sizes))
        shares = odds / np.add.reduceat(odds, firsts).repeat(sizes)
        cost = PENALTY * weights @ weights / 2 - np.log(shares[right]).sum()
        shares[right] -= 1
        return float(cost), (table.T @ shares.reshape(-1, columns)).ravel() + PENALTY * weights

    start = np.zeros(len(facts) * columns)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS})
    weights = best.x.reshape(-1, columns).round(2) + 0  # Adding 0 turns −0 into 0.
    matters = np.abs(weights).max(axis=1) >= LEAST_WEIGHT
    return list(compress(facts, matters)), weights[matters]
