"""What the commands and functions do when no option is given."""

import json

import pytest

import marscope
from marscope.core.samples import SAMPLES

FERRY = SAMPLES / "river-ferry.conllu"


@pytest.mark.parametrize(("mentions", "preset"), [("pronouns", "mars"), ("all", "plus")])
def test_the_paper_is_studied_for_pronouns_and_plus_for_all_mentions(run, mentions, preset):
    options = "--mentions", mentions, "--format", "json"
    assert json.loads(run("evaluate", FERRY, *options)[1])["preset"] == preset
    assert marscope.evaluate(FERRY, mentions=mentions).preset == preset
    baseline, _ = json.loads(run("compare", FERRY, "--preset", "recent", *options)[1])
    assert baseline["name"] == preset


@pytest.mark.parametrize("command", ["resolve", "rewrite"])
def test_commands_use_the_answers_of_plus(run, command):
    given = run(command, FERRY)
    assert given == run(command, FERRY, "--preset", "plus")
    assert given != run(command, FERRY, "--preset", "mars")


def test_a_draft_has_the_answers_of_plus(run, tmp_path):
    def draft(name, *options):
        run("export", FERRY, "--answers", "--to", "conll", "--out", tmp_path / name, *options)
        return (tmp_path / name / "river-ferry.conll").read_text()

    assert draft("a") == draft("b", "--preset", "plus") != draft("c", "--preset", "mars")


@pytest.mark.parametrize("name", ["resolve", "resolve_text", "resolve_texts", "rewrite_text"])
def test_functions_use_the_answers_of_plus(name):
    text = marscope.read(FERRY)[0].text
    given = {"resolve": FERRY, "resolve_texts": [text]}.get(name, text)
    function = getattr(marscope, name)
    assert function(given) == function(given, preset="plus") != function(given, preset="mars")


def test_rewriting_leaves_an_answer_that_is_more_likely_wrong_than_right(run):
    text = marscope.read(FERRY)[0].text
    rewritten = marscope.rewrite_text(text)
    assert rewritten == marscope.rewrite_text(text, min_confidence=0.5)
    assert rewritten != marscope.rewrite_text(text, min_confidence=0)
    assert run("rewrite", FERRY)[1] != run("rewrite", FERRY, "--min-confidence", "0")[1]
    assert "my wife" not in marscope.rewrite_text(
        "My wife ordered a laptop. Can you send it again?"
    )


@pytest.mark.parametrize(
    "words",
    [
        "evaluate x --preset plus --preset mars",
        "history x --review a --review=b",
        "train scores x --out a --out b",
        "x --annotator ann --annotator bob",
    ],
)
def test_an_option_that_takes_one_value_cannot_be_given_twice(run, words):
    status, _, errors = run(*words.split())
    assert (status, "is given 2 times" in errors) == (2, True)


def test_a_flag_and_a_list_may_be_given_twice(run):
    assert run("evaluate", FERRY, *"--no-review --no-review --off RD --off OBL".split())[0] == 0


@pytest.mark.parametrize("is_needed", [False, True])
def test_compare_gives_a_rule_to_no_preset_whose_label_does_not_say_so(run, write, is_needed):
    rules = write(
        "far.py",
        "from marscope import Finding, indicator\n\n"
        '@indicator("FAR", "far away", no=0, yes=9)\n'
        "def far(pronoun, candidate, text):\n"
        '    return Finding("yes", "far") if pronoun.first - candidate.first > 12 else None\n',
    )
    needs = '[rules]\nFAR = "far.py"\n' if is_needed else ""
    mine = write("mine.toml", f'version = 3\nbase = "mars"\n{needs}')
    words = "--preset", "mars", "--preset", mine, "--rules", rules, "--format", "json"
    status, output, errors = run("compare", FERRY, *words)
    assert status == 0, errors
    first, second = json.loads(output)
    plain = marscope.evaluate(FERRY).correct_A
    labels = ("mars", "mine") if is_needed else ("mars + FAR", "mine + FAR")
    assert (first["name"], second["name"]) == labels
    assert (first["correct_A"] == plain, second["correct_A"] == plain) == (is_needed, False)
