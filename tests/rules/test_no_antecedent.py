"""The candidate "no antecedent", and constraints that hold of an entity."""

import json

import pytest

import marscope
from marscope.core.arrays import NOTHING
from marscope.language.arguments import subject_of
from marscope.rules.preset_files import load_preset
from support.parses import RULES, Run, discourse, sees
from support.screens import review, shown, until

PLUS = load_preset("plus").switched(["it"])


@pytest.mark.parametrize(
    "source",
    [
        sees("John", "him"),
        sees("Mary", "cup") + sees("Susan", "him", "finds=find"),
        sees("window", "her"),
    ],
    ids=["bound", "another gender", "a thing"],
)
def test_no_antecedent_wins_where_nothing_fits(source):
    run = Run(source, PLUS)
    assert (run.answer, run.why.ranked[0].phrase) == (None, NOTHING)
    assert "no candidate can be" in run.reason("NONE")


def test_a_chain_of_pronouns_alone_has_no_antecedent():
    run = Run(sees("he", "cup") + sees("he", "ant"), PLUS)
    assert run.answers == [None, None]


@pytest.mark.parametrize(("preset", "rule"), [(RULES, "syntax"), (PLUS, "disjoint")])
def test_two_arguments_of_a_verb_are_two_entities(preset, rule):
    source = sees("uncle", "parrot") + sees("uncle", "cup") + sees("he", "him")
    run = Run(source, preset.switched(on=["animacy"]))
    assert run.answers == ["the uncle", "the parrot"]
    assert run.ruled_out["the uncle"] == rule


def test_with_its_one_entity_barred_a_pronoun_is_unresolved():
    run = Run(sees("Bob", "cups") + sees("he", "him"))
    assert run.answers == ["Bob", None]
    assert Run(sees("Bob", "cups") + sees("he", "him"), RULES.switched(["syntax"])).answer == "Bob"


@pytest.mark.parametrize(
    ("source", "subject"),
    [
        ("Al/NNP/nsubj/3 may/MD/aux/3 go/VB/ROOT/0 ,/,/punct/3 do/VB/aux/6 pay/VB/conj/3", None),
        ("Al/NNP/nsubj/2 goes/VBZ/ROOT/0 so/CC/cc/2 pay/VB/conj/2", None),
        ("Al/NNP/nsubj/3 may/MD/aux/3 go/VB/ROOT/0 and/CC/cc/3 pay/VB/conj/3", "Al"),
        ("we/PRP/nsubj/2 go/VBP/ROOT/0 and/CC/cc/2 do/VBP/aux/5 pay/VB/conj/2", "we"),
    ],
)
def test_a_coordinated_imperative_has_no_subject_before_it(source, subject):
    found = subject_of(discourse(source).words[-1])
    assert (found and found.form) == subject


def test_no_score_goes_against_its_reason():
    for rule in PLUS.method.indicators:
        signs = [outcome.sign for outcome in rule.outcomes] * len(PLUS.method.kinds)
        assert all(
            sign * score >= 0 for sign, score in zip(signs, PLUS.own_scores(rule), strict=True)
        )


def test_a_pronoun_is_no_echo_of_itself():
    run = Run(
        sees("ant", "bee", "finds=find") + sees("it", "Bob", "likes=like") + sees("it", "Al"), PLUS
    )
    assert not run.scores("ECHO")


def test_the_reasons_for_leaving_a_pronoun_unresolved_are_given():
    (answer,) = marscope.resolve_text(
        "We shut the gate. It was hailing.", preset="plus", explain=True
    )
    assert (answer.antecedent, answer.candidates[0].text) == (None, "no antecedent")
    assert any("weather" in reason.reason for reason in answer.filtered)


@pytest.fixture
def non_anaphors(write):
    """Gold gives neither "It" an antecedent."""
    sentences = ["Al says he saw rain .", "The lamp fell .", "It broke .", "It was snowing ."]
    document = {"sentences": [line.split() for line in sentences], "clusters": [[[0, 0], [2, 2]]]}
    return write("a.jsonlines", json.dumps(document))


def test_it_has_figures_of_its_own(non_anaphors, run):
    assert (
        "For “it” alone: P 2, SR –, RE 50.0."
        in run("evaluate", non_anaphors, "--preset", "plus")[1]
    )


async def test_the_review_says_what_would_leave_a_pronoun_unresolved(non_anaphors):
    async with review(non_anaphors, size=(80, 24)) as pilot:
        await pilot.press("n", "y")
        await until(pilot, "sure that it stands for a noun phrase")
        await pilot.press("escape", "p")
        await until(pilot, "preset plus")
        await pilot.press("y")
        await until(pilot, "would win if")
        await pilot.press("escape", "n")
        assert "★◆ no antecedent" in shown(pilot)
        await pilot.press("enter")
        assert pilot.app.review.session.entry.key.truths[2].edit
