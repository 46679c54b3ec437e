"""Fit the scores to gold: those for pronouns here, and with them any for the other mentions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from marscope.core.arrays import NOTHING, Bools, Floats, Ints, look_up
from marscope.core.document import Coverage, Scope
from marscope.core.gold import Completeness
from marscope.evaluation.corpus import Corpus, CorpusEntry
from marscope.evaluation.key import State
from marscope.scoring.confidence import softmax
from marscope.scoring.preset import Calibration, Preset
from marscope.studies.training.mentions import fit_mentions
from marscope.studies.training.softmax import ITERATIONS, Examples, fit_scores

# What a pronoun counts for, if it is from further documents of another kind.
ALSO = 0.5
# Iterations for the round that only has to give the earlier answers.
FIRST_ROUND = 40
# What an earlier pronoun of the right chain is worth as a candidate, if its own answer is wrong.
WRONGLY_RESOLVED = 0.4
# Most rows get less of a share than this in the first round. They teach nothing, and cost time.
HOPELESS = 1e-4
# Several candidates of one chain share its probability, but only the best of them competes with
# "no antecedent". This makes up for that. It was chosen by cross-validation on GUM train.
NO_ANTECEDENT_MARGIN = 1.25


def fit(own: Corpus, start: Preset, also: Sequence[CorpusEntry] = (), hold: float = 1) -> Preset:
    """Scores are drawn towards those of `start`, so a little gold changes them a little."""
    corpus = Corpus([*own.entries, *also]) if also else own
    has_mentions = start.method.scope is Scope.ALL
    # In another language than English, pronouns are among the other mentions.
    has_pronouns = own.tables.anaphors or not has_mentions
    fitted = fit_pronouns(own, corpus, start, hold) if has_pronouns else start
    if has_mentions:
        fitted = fit_mentions(own.entries, fitted, hold)
    seen = frozenset(entry.document.short_digest for entry in corpus.entries)
    return replace(fitted, off=start.off, tuned_on=start.tuned_on | seen)


def fit_pronouns(own: Corpus, corpus: Corpus, start: Preset, hold: float) -> Preset:
    """The `corpus` begins with the `own` documents.

    Some indicators read earlier answers. The first round goes without those, and gives the answers
    that the second reads, so that their scores allow for the resolver's own errors.
    """
    shares = np.where(np.arange(corpus.tables.anaphors) < own.tables.anaphors, 1, ALSO)
    # Whole chains are to follow gold's guidelines, and so to leave alone the pronouns that it does.
    is_whole = np.zeros(len(corpus.entries), bool)
    if start.method.scope is Scope.ALL:
        is_whole[: len(own.entries)] = [e.key.coverage is Coverage.SELECTIVE for e in own.entries]
    unfiltered = start.switched(off=[rule.id for rule in start.method.anaphor_filters])
    readers = [rule.id for rule in start.method.indicators if rule.reads_answers]

    without_readers = unfiltered.switched(off=readers)
    examples = _examples(corpus, without_readers, shares, is_whole, worth=1)
    fitted = fit_scores(without_readers, examples, FIRST_ROUND if readers else ITERATIONS, hold)
    if readers:
        examples = _examples(corpus, fitted, shares, is_whole, WRONGLY_RESOLVED, HOPELESS)
        fitted = fit_scores(unfiltered, examples, ITERATIONS, hold)
    return replace(fitted, calibration=Calibration())


def _examples(
    corpus: Corpus,
    preset: Preset,
    shares: Floats,
    is_whole: Bools,
    worth: float,
    hopeless: float = 0,
) -> Examples:
    """A right candidate is any phrase of the pronoun's gold chain. One that is a pronoun with a
    wrong answer under the preset has only this `worth`. Where the chain has no earlier noun
    phrase, "no antecedent" is right too. Wrong rows with a share below `hopeless` are left out.
    In a document that `is_whole`, a pronoun without gold has no antecedent."""
    resolution = corpus.resolve(preset)
    rows, verdicts = resolution.sets.rows, corpus.judge(resolution)
    in_chain = _in_chain(corpus, rows)
    leads_astray = look_up(verdicts.wrong, corpus.tables.candidate_anaphor[rows], missing=False)
    right = np.where(in_chain, np.where(leads_astray, worth, 1.0), 0)
    is_none = corpus.tables.row_phrase[rows] == NOTHING
    is_decided = verdicts.known | is_whole[corpus.tables.anaphor_document]
    has_none = (is_decided & ~verdicts.anaphoric)[resolution.sets.row_anaphor]
    right[is_none & has_none] = 1
    usable = in_chain | ~_doubtful(corpus, rows, in_chain, is_whole)
    usable &= in_chain | is_none | (softmax(resolution, temperature=1) >= hopeless)
    margins = np.where(is_none, NO_ANTECEDENT_MARGIN, 0.0)
    return Examples(resolution.decisions, rows[usable], right[usable], shares, margins[usable])


def _doubtful(corpus: Corpus, rows: Ints, in_chain: Bools, is_whole: Bools) -> Bools:
    """Where gold is partial, a pronoun without any or another phrase with the antecedent's noun may
    well be of the chain, and must not be learned as wrong."""
    tables = corpus.tables
    is_partial = np.array(
        [entry.key.completeness is Completeness.PARTIAL for entry in corpus.entries]
    )
    is_partial &= ~is_whole
    is_unknown = np.array([truth.state is State.UNKNOWN for truth in corpus.truths])
    anaphors, earlier = tables.row_anaphor[rows], tables.candidate_anaphor[rows]
    anaphor_and_noun = anaphors * len(tables.nouns) + tables.row_noun[rows]
    has_right_noun = np.isin(anaphor_and_noun, anaphor_and_noun[in_chain])
    may_be_right = np.where(earlier == NOTHING, has_right_noun, look_up(is_unknown, earlier, False))
    may_be_right &= tables.row_phrase[rows] != NOTHING
    return np.asarray(may_be_right & is_partial[tables.anaphor_document[anaphors]])


def _in_chain(corpus: Corpus, rows: Ints) -> Bools:
    tables, truths = corpus.tables, corpus.truths
    found = []
    for anaphor, earlier, head in zip(
        tables.row_anaphor[rows].tolist(),
        tables.candidate_anaphor[rows].tolist(),
        corpus.heads_of(tables.row_phrase[rows]).tolist(),
        strict=True,
    ):
        truth = truths[anaphor]
        if earlier == NOTHING:
            found.append(head in truth.heads)
        else:
            found.append(truth.entity is not None and truths[earlier].entity is truth.entity)
    return np.array(found, bool)
