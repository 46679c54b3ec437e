"""Floors on GUM dev, a little under the figures in docs/results.md."""

import numpy as np
import pytest

import marscope
from marscope.corpus.final import load_gold
from marscope.evaluation.run import Run
from marscope.models.encoding import has_extra
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset


@pytest.fixture
def dev(corpora):
    return corpora / "gum/dev"


def test_plus(dev):
    found = marscope.evaluate(dev, preset="plus", mentions="all", review=False)
    assert found.SR >= 71
    assert found.RE >= 68.5
    assert found.chains.CoNLL >= 63.5


@pytest.mark.skipif(not has_extra(), reason="needs marscope[neural]")
def test_neural_on_three_documents(dev):
    """All thirty take a minute. On these, neural has SR 92.1, RE 90.7 and CoNLL F1 76.8, and plus
    76.4, 75.3 and 66.7. The floors leave room for a processor that rounds differently."""
    names = "fiction_lunre", "interview_gaming", "whow_overalls"
    files = [dev / f"GUM_{name}.conllu" for name in names]
    found = marscope.evaluate(*files, preset="neural", mentions="all", review=False)
    assert found.SR >= 88
    assert found.RE >= 87
    assert found.chains.CoNLL >= 75


def test_confidence_is_calibrated_on_unseen_text(dev):
    plus = load_preset("plus")
    run = Run.of(load_gold(Inputs([dev], edits=False), plus.method)[0], plus)
    for third in np.array_split(np.argsort(run.confidences), 3):
        assert abs(run.confidences[third].mean() - run.verdicts.correct[third].mean()) < 0.12
