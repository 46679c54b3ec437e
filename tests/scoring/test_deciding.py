"""A person reads the three reasons that decide. Each says its thing once, in the text's words."""

import json
import re

import pytest

import marscope
from marscope.core.samples import SAMPLES
from marscope.pipeline.answers import Reason
from marscope.scoring.deciding import weigh
from support.rules import TABLE_RULE

KILN = "Mr. Tolland fired the kiln. The kiln cooled slowly, and he waited. When it cooled, he left."


def terms(**scores):
    return [Reason(id_, score, f"for {id_}") for id_, score in scores.items()]


def ids(differences):
    return [difference.id for difference in differences]


def test_the_greatest_differences_decide_and_not_the_greatest_terms():
    grounds = weigh(terms(A=9, B=1, C=2, D=0.5, E=0), terms(A=9, B=-1, C=1, F=-3, G=0.1), ())
    assert ids(grounds.deciding) == ["F", "B", "C"]
    assert grounds.deciding[0].rival == (-3, "for F")
    assert (ids(grounds.folded), ids(grounds.own_folded)) == (["D", "G", "A"], ["D", "A"])


def test_of_equal_differences_those_for_the_better_row_decide():
    better, worse = terms(A=1, B=1, C=1, D=1), terms(A=2)
    assert ids(weigh(better, worse, ()).deciding) == ["B", "C", "D"]
    assert ids(weigh(worse, better, ()).deciding) == ["B", "C", "D"]


def test_without_a_rival_the_greatest_terms_decide_and_a_users_is_never_folded():
    own = terms(A=1, B=-4, C=2, D=3, MINE=0.1)
    assert ids(weigh(own, (), ["MINE"]).deciding) == ["B", "D", "C", "MINE"]


@pytest.mark.parametrize("mentions", ["pronouns", "all"])
def test_the_leaders_rival_gives_another_answer(mentions):
    answers = marscope.resolve_text(KILN, explain=True, mentions=mentions)
    leader, *others = candidates = answers[-1].candidates
    assert {leader.text, others[0].text} == {"he", "Mr. Tolland"}
    assert candidates[leader.rival].text not in ("he", "Mr. Tolland")
    assert {other.rival for other in others if other.total is not None} == {0}


def test_the_command_folds_and_the_data_does_not(run, write):
    given = "resolve", write("kiln.txt", KILN), "--explain"
    first = json.loads(run(*given, "--format", "jsonl")[1].splitlines()[0])["candidates"][0]
    scoring = [reason["id"] for reason in first["reasons"] if reason["score"]]
    lines = run(*given)[1].splitlines()
    assert "Mr. Tolland   (rival: " in lines[1]
    folded = set(scoring) - {line.split()[0] for line in lines[2:5]}
    assert f"{len(folded)} more, " in lines[5]
    unfolded = run("resolve", given[1], "--all-reasons")[1].splitlines()
    assert unfolded[:5] == lines[:5]
    assert set(scoring) <= {line.split()[0] for line in unfolded[2 : len(scoring) + 5]}
    assert " more, " not in run("try", KILN, "--all-reasons")[1]


def test_a_users_reason_is_printed_however_little_it_weighs(run, write):
    rules = write("mine.py", TABLE_RULE.replace("=9", "=0.01").replace('"table"', '"kiln"'))
    assert "MINE   +0.01" in run("try", KILN, "--preset", "plus", "--rules", rules)[1]


def reasons_of(answer, words):
    candidate = next(one for one in answer.candidates if one.text == words)
    return {reason.id: reason.reason for reason in candidate.reasons}


def test_reasons_quote_the_text():
    _, it, he = marscope.resolve_text(KILN, explain=True)
    echo = "“kiln” is also the subject of “cooled” in sentence 2"
    assert reasons_of(it, "The kiln")["ECHO"] == reasons_of(it, "the kiln")["ECHO"] == echo
    assert reasons_of(he, "he")["LEAD"].startswith("leads to “Mr. Tolland”")


def test_a_count_of_one_surname_is_said_of_neither_bearer():
    text = "Mr. Tolland met Mrs. Tolland. She smiled."
    (she,) = marscope.resolve_text(text, explain=True)
    assert reasons_of(she, "Mrs. Tolland")["REI"].startswith("“Tolland” is mentioned twice")
    assert reasons_of(she, "Mr. Tolland")["AGR"].count("gender") == 1
    *_, last = marscope.resolve_text(text + " Then she left.", explain=True)
    assert reasons_of(last, "She")["LEAD"].startswith("leads to “Mrs. Tolland”")


@pytest.mark.parametrize("preset", ["plus", "mars", "original"])
def test_no_reason_repeats_itself_or_quotes_what_the_text_lacks(preset):
    (document,) = marscope.read(SAMPLES / "river-ferry.conllu")
    # Labels name these as words of the grammar, or as examples.
    grammar = "the this a no be do of he she it they I we you lot part someone odd".split()
    answers = marscope.resolve(document.path, preset=preset, explain=True, on=["animacy"])
    candidates = [candidate for answer in answers for candidate in answer.candidates]
    for candidate in candidates:
        said = [part for one in candidate.reasons for part in one.reason.split("; ")]
        assert len(said) == len(set(said))
    reasons = {one.reason for c in candidates for one in c.reasons if one.id != "USE"}
    quoted = {words for reason in reasons for words in re.findall("“(.*?)”", reason)}
    words = {word for words in quoted for word in words.split()} - {"…", "and", *grammar}
    assert len(words) > 20
    assert {word for word in words if word not in document.text} == set()
    assert not any("[" in reason for reason in reasons)
