"""Floors on GUM dev, a little under the figures in docs/results.md."""

import numpy as np
import pytest

import marscope
from marscope.core.document import Scope
from marscope.corpus.final import load_gold
from marscope.evaluation.run import Run
from marscope.language.mentions import Kind
from marscope.models.encoding import has_extra
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset
from marscope.studies.training.mentions import right_answers


@pytest.fixture
def dev(corpora):
    return corpora / "gum/dev"


def test_plus(dev):
    found = marscope.evaluate(dev, preset="plus", mentions="all", review=False)
    assert found.SR >= 71
    assert found.RE >= 68.5
    assert found.chains.CoNLL >= 65.5


@pytest.mark.skipif(not has_extra(), reason="needs marscope[neural]")
def test_neural_on_three_documents(dev):
    """All thirty take a minute. On these, neural has SR 89.9, RE 88.7 and CoNLL F1 77.7, and plus
    78.7, 77.3 and 69.5. The floors leave room for a processor that rounds differently."""
    names = "fiction_lunre", "interview_gaming", "whow_overalls"
    files = [dev / f"GUM_{name}.conllu" for name in names]
    found = marscope.evaluate(*files, preset="neural", mentions="all", review=False)
    assert found.SR >= 88
    assert found.RE >= 87
    assert found.chains.CoNLL >= 76


@pytest.mark.skipif(not has_extra(), reason="needs marscope[neural]")
def test_neural_on_french_that_it_has_never_seen(corpora, write):
    """These six articles have an exact CoNLL F1 of about 54."""
    articles = (corpora / "other-languages/french/democrat-dev.jsonlines").read_text("utf-8")
    some = write("some.jsonlines", "\n".join(articles.splitlines()[8:14]))
    assert marscope.evaluate(some, preset="neural", review=False).chains.CoNLL >= 52


def test_confidence_is_calibrated_on_unseen_text(dev):
    plus = load_preset("plus")
    run = Run.of(load_gold(Inputs([dev], edits=False), plus.method)[0], plus)
    for third in np.array_split(np.argsort(run.confidences), 3):
        assert abs(run.confidences[third].mean() - run.verdicts.correct[third].mean()) < 0.12


def test_nine_in_ten_of_the_surest_answers_are_right_for_every_kind_of_mention(dev):
    """With -s, this prints the figures."""
    plus = load_preset("plus", Scope.ALL)
    run = Run.of(load_gold(Inputs([dev], edits=False, mentions=Scope.ALL), plus.method)[0], plus)
    surest = {Kind.THIRD_PERSON: run.verdicts.correct[run.confidences >= 0.9].tolist()}
    for number, entry in enumerate(run.corpus.entries):
        chains = run.resolved(number)
        is_right = right_answers(chains, entry.key)
        for kind in set(Kind) - {Kind.THIRD_PERSON}:
            is_sure = chains.in_scope & (chains.confidences >= 0.9)
            is_sure &= entry.analysis.syntax.is_of(kind)
            surest.setdefault(kind, []).extend(is_right[is_sure])
    for kind, right in surest.items():
        print(f"{kind}: {sum(right)} of {len(right)}")
        assert sum(right) >= 0.9 * len(right)
    assert sum(map(len, surest.values())) > 1800
