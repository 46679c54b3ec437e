"""The scoring layer serves any kind of anaphor, and knows no rule."""

import re
from pathlib import Path

import numpy as np
import pytest

import marscope.scoring
from marscope import MarscopeError
from marscope.core.arrays import NOTHING, look_up
from marscope.language.discourse import Window
from marscope.rules.presets import MARS, UNFITTED
from marscope.scoring.analysis import analyse
from marscope.scoring.breakdown import break_down
from marscope.scoring.declaring import indicator
from marscope.scoring.indicators import Finding
from marscope.scoring.pairs import Anaphor, pairs_of
from marscope.scoring.preset import Method, Preset
from marscope.scoring.registry import Registry
from marscope.scoring.resolver import resolve
from marscope.scoring.tables import join
from support.parses import discourse, sees


def every_phrase(text, window):
    numbers = range(len(text.phrases))
    return [Anaphor(n, 0, [NOTHING, *range(n)]) for n in numbers]


@indicator("SAME", "same noun", no=0, other=-1, same=1)
def same_noun(anaphor, candidate, text):
    return Finding("same" if anaphor.noun == candidate.noun else "other", candidate.noun)


def test_any_phrase_can_be_an_anaphor_and_no_antecedent_can_win():
    method = Method("nouns", every_phrase, Registry((same_noun,)), resolves_every_phrase=True)
    preset = Preset("nouns", method)
    text = discourse(sees("ant", "bee") + sees("cat", "ant") + sees("ant", "cat"))
    tables = analyse(text, preset.method).tables
    resolution = resolve(tables, preset)
    assert resolution.antecedents.tolist() == [NOTHING, NOTHING, NOTHING, 0, 0, 2]
    best = break_down(resolution, 2).ranked[0]
    assert (best.phrase, best.chosen) == (NOTHING, True)
    twice = resolve(join([tables, tables]), preset)
    assert twice.antecedents[6:].tolist() == [NOTHING, NOTHING, NOTHING, 6, 6, 8]
    assert twice.part(tables, 6).winners.tolist() == resolution.winners.tolist()


def test_nothing_is_never_taken_for_the_last_element():
    assert look_up(np.array([7, 8]), np.array([1, NOTHING]), missing=0).tolist() == [8, 0]
    assert look_up(np.array([], int), np.array([NOTHING])).tolist() == [NOTHING]


def test_the_parameters_of_a_question_say_what_it_is_asked_about():
    pairs = pairs_of(discourse(sees("ant", "bee") + sees("cat", "dog")), every_phrase, Window())
    asked = []

    def by_row(question):
        replies, row_reply = pairs.ask(question)
        return [replies[number] for number in row_reply[:6]]

    def of_both(pronoun, candidate, text):
        return pronoun.noun + candidate.noun

    def of_one(candidate, text):
        asked.append(candidate.noun)
        return candidate.noun

    def of_none(pronoun, candidates, text):
        return len(candidates)

    assert by_row(of_both) == [None, None, "beeant", None, "catant", "catbee"]
    assert by_row(of_one) == [None, None, "ant", None, "ant", "bee"]
    assert by_row(of_none) == [0, 1, None, 2, None, None]
    assert asked == ["ant", "bee", "cat"]


def test_two_rules_cannot_share_an_id():
    clash = indicator("obl", "mine", no=0, yes=1)(same_noun.judge)
    with pytest.raises(MarscopeError, match="two rules have the id “obl”"):
        MARS.registry.adding(clash)


def test_the_scoring_layer_names_no_indicator():
    ids = {rule.id for preset in UNFITTED.values() for rule in preset.method.indicators}
    files = Path(marscope.scoring.__file__).parent.glob("*.py")
    words = {word for file in files for word in re.findall(r"\w+", file.read_text("utf-8"))}
    assert "Indicator" in words
    assert ids & words == {"it"}  # It is a word of English too.
