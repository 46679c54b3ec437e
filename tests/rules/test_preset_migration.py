"""What an earlier preset file scores for the outcomes and the rules that it does not know."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from marscope.rules.preset_files import load_preset

FITTED = Path(__file__).parent.parent / "released/files/presets/fitted-plus.toml"
PLUS = load_preset("plus")


def scores_of(preset, id_, outcome):
    rule = preset.method.rule(id_)
    ids = [one.id for one in rule.outcomes]
    return preset.own_scores(rule)[ids.index(outcome) :: len(ids)]


@pytest.mark.parametrize(
    ("id_", "outcome"), [("AGR", "contradiction"), ("NEST", "joined"), ("FREQ", "paragraph")]
)
def test_a_fitted_indicator_gains_nothing_from_its_later_outcomes(id_, outcome):
    assert any(scores_of(PLUS, id_, outcome))
    assert scores_of(load_preset(FITTED), id_, outcome) == (0, 0, 0)


def test_an_outcome_that_was_split_gives_its_score_to_both_parts():
    old = load_preset(FITTED)
    higher = scores_of(old, "BIND", "higher_subject_for_subject")
    assert any(higher)
    assert scores_of(old, "BIND", "joined_subject_for_subject") == higher


def test_later_indicators_score_as_in_the_base():
    later = PLUS.rescored.keys() - tomllib.loads(FITTED.read_text("utf-8"))["scores"].keys()
    assert "NONE" in later
    assert all(load_preset(FITTED).rescored[id_] == PLUS.rescored[id_] for id_ in later)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("base", ["plus", "neural"])
def test_a_file_that_changes_a_little_changes_todays_preset(write, version, base):
    body = f'base = "{base}"\noff = ["QUOTE"]\n[scores.AGR]\nnone = 1\nclash = -6'
    old = load_preset(write("old.toml", f"version = {version}\n{body}"))
    assert replace(old, name="new") == load_preset(write("new.toml", f"version = 3\n{body}"))


def test_a_file_without_a_base_is_based_on_mars(write):
    assert load_preset(write("a.toml", "version = 3")).base == "mars"


def trained_scores(write, body):
    """Of the outcome "same": for he/she, for "I", and for a pronoun of another language."""
    preset = load_preset(write("a.toml", f'version = 3\nbase = "neural"\n{body}'), "all")
    rule = preset.method.rule("LM")
    scores = preset.scores(rule)[:: len(rule.outcomes)]
    return [scores[0], scores[3], scores[20]]


@pytest.mark.parametrize(
    ("body", "factors"),
    [
        ("", [1, 1, 1]),
        ('off = ["lmall"]', [1, 0, 1]),
        ('off = ["LM, LMALL"]', [0, 0, 0]),
        ("[weights]\nLMALL = 2", [1, 2, 1]),
        ("[weights]\nLM = 2\nLMALL = 0.5", [2, 0.5, 2]),
    ],
)
def test_the_switch_and_the_weight_of_lmall_pass_into_lm(write, body, factors):
    today = scores_of(load_preset("neural"), "LM", "same")
    wanted = [today[kind] * factor for kind, factor in zip((0, 3, 20), factors, strict=True)]
    assert trained_scores(write, body) == pytest.approx(wanted)


def test_one_score_of_lm_or_lmall_holds_for_its_own_kinds(write):
    scores = trained_scores(write, "[scores.LM]\nsame = 7\n[scores.LMALL]\nsame = 9")
    assert scores == [7, 9, scores_of(load_preset("neural"), "LM", "same")[20]]
