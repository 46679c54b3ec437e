"""The shortcuts of the stage for all mentions change no answer, and its spans always nest."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marscope.core.document import Scope
from marscope.language.boundaries import ends, starts
from marscope.language.mentions import all_mentions
from marscope.models.spans import Status, Weights, choose_spans
from marscope.pipeline.analysing import Pipeline
from marscope.rules.preset_files import load_preset
from marscope.scoring.analysis import analyse
from marscope.scoring.breakdown import break_down
from marscope.scoring.chains import Linker

PLUS = load_preset("plus", Scope.ALL)
RULES = PLUS.method.mentions.rules


@pytest.fixture(scope="module")
def texts(sample_entries):
    return [Pipeline().discourse(entry.document) for entry in sample_entries[:2]]


@pytest.fixture(scope="module")
def linker(texts):
    return Linker([analyse(text, PLUS.method) for text in texts])


@settings(max_examples=6)
@given(off=st.sets(st.sampled_from(RULES), max_size=4), weight=st.sampled_from([1, 5, -3]))
def test_each_answer_is_the_best_row_given_the_answers_before_it(linker, off, weight):
    """A breakdown scores every row with every rule, and drops none early."""
    preset = PLUS.weighted(PLUS.method.rule("ENTITY"), weight).switched([rule.id for rule in off])
    pronouns = linker.pronouns.resolve(preset)
    for document in range(2):
        others = linker.chains(pronouns, document).others
        for anaphor, link in enumerate(others.links.tolist()):
            ranked = break_down(others, anaphor).ranked
            (chosen,) = [one for one in ranked if one.phrase == link]
            assert not chosen.objections
            assert chosen.total == max(one.total for one in ranked)
            assert chosen.total == pytest.approx(sum(term.score for term in chosen.terms), abs=0.02)


@pytest.mark.parametrize("seed", range(4))
def test_whatever_the_weights_no_two_mentions_cross_or_have_the_same_words(texts, seed):
    text = texts[seed % 2]
    phrases = list(text.derived(all_mentions))
    edges = [edge for one in phrases for edge in (*starts(one, text), *ends(one, text))]
    facts = sorted({fact for edge in edges for fact in edge.facts})
    table = np.random.default_rng(seed).normal(size=(len(facts), len(Status)))
    chosen = choose_spans(text, Weights(facts, table))
    spans = list(zip(chosen.first.tolist(), chosen.last.tolist(), strict=True))
    assert spans != [(phrase.first, phrase.last) for phrase in phrases]
    for phrase, (first, last) in zip(phrases, spans, strict=True):
        assert first <= phrase.head.index <= last
    for (first, last), (start, end) in combinations(sorted(spans), 2):
        assert (first, last) != (start, end)
        assert not first < start <= last < end
