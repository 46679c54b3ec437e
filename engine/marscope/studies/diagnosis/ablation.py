"""What flipping each switch would do."""

from typing import NamedTuple

import numpy as np

from marscope.core.arrays import Bools, Ints
from marscope.core.clusters import Clusters
from marscope.core.progress import Progress, silent
from marscope.evaluation.chains.metrics import ChainScores
from marscope.evaluation.measures import Verdicts
from marscope.evaluation.run import Run
from marscope.evaluation.significance import Difference, Estimate, chain_difference, difference
from marscope.scoring.resolution import Resolution
from marscope.scoring.rules import Rule


class Flip(NamedTuple):
    """If whole chains are scored, `chains` has their scores and `conll` the change in CoNLL F1."""

    rule: Rule
    verdicts: Verdicts
    difference: Difference
    chains: ChainScores | None = None
    conll: Estimate | None = None


class Answers(NamedTuple):
    heads: Ints
    clusters: dict[int, Clusters]


def ablate(run: Run, among: Bools, progress: Progress = silent) -> list[Flip]:
    rules = run.preset.method.rules
    flips = []
    # An edit or a new slice changes the verdicts, but not the answers.
    answers = run.resolution.derived(_answers_if_flipped)
    for done, rule in enumerate(rules):
        progress(f"Flipping {rule.id}", done / len(rules))
        if rule not in answers:
            answers[rule] = _answers(run, rule)
        verdicts = run.judged(answers[rule].heads)
        flip = Flip(rule, verdicts, difference(run.verdicts, verdicts, run.documents, among))
        chains = run.scored(answers[rule].clusters)
        if chains and run.chains:
            flip = flip._replace(chains=chains, conll=chain_difference(run.chains, chains))
        flips.append(flip)
    return flips


def _answers(run: Run, flipped: Rule) -> Answers:
    corpus = run.corpus
    resolution = corpus.resolve(run.preset.flipped(flipped))
    clusters = {}
    for document, before in run.all_clusters.items():
        after = corpus.clusters(resolution, document)
        # Chains that a flip leaves alone are not scored again.
        clusters[document] = before if np.array_equal(before.entity, after.entity) else after
    return Answers(corpus.heads(resolution), clusters)


def _answers_if_flipped(resolution: Resolution) -> dict[Rule, Answers]:
    """Filled a rule at a time, so that work which is cancelled is not lost."""
    return {}
