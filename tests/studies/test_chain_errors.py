"""The errors of whole chains, and the tables that count errors and flips by groups."""

import json
import random
from collections import Counter

import pytest

import marscope
from marscope.core.clusters import Convention, Match
from marscope.core.document import Scope
from marscope.corpus.final import load_gold
from marscope.evaluation.run import Run
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset
from marscope.studies.diagnosis.chain_errors import ChainListing
from support.chains import STORY, jsonlines, letters
from support.screens import review, shown, until

GOLD = "abcd efg hi"
ANSWER = "abefg cdx yz"


@pytest.fixture
def files(write, tmp_path, monkeypatch):
    """The arguments for a system against gold."""
    monkeypatch.chdir(tmp_path)

    def files(gold, system):
        write("g.jsonlines", gold)
        write("s.jsonlines", system)
        return "g.jsonlines", "--system", "s.jsonlines"

    return files


def lines(run, *words):
    status, output, errors = run("errors", *words, "--format", "jsonl")
    assert status == 0, errors
    return [json.loads(line) for line in output.splitlines()]


def test_each_error_names_its_mentions_and_both_chains(run, files):
    found = lines(run, *files(letters("abcdj efg hi"), letters(ANSWER)), "--mentions", "all")
    assert [
        (case["error"], *("".join(case[name]) for name in ("mentions", "answer", "gold")))
        for case in found
    ] == [
        ("conflated entities", "ab", "abefg", "abcdj"),
        ("divided entity", "cd", "cdx", "abcdj"),
        ("missing entity", "hi", "", "hi"),
        ("missing mention", "j", "abefg", "abcdj"),
        ("extra mention", "x", "cdx", "abcdj"),
        ("extra entity", "yz", "yz", ""),
    ]


@pytest.mark.parametrize(
    ("error", "mended"),
    [
        ("conflated entities", "ab efg cdx yz"),
        ("divided entity", "abcdefg yz"),
        ("extra mention", "abefg cd yz"),
        ("extra entity", "abefg cdx"),
        ("missing entity", "abefg cdx yz hi"),
    ],
)
def test_a_gain_is_what_the_mended_chains_score(run, files, write, error, mended):
    counts = lines(run, *files(letters(GOLD), letters(ANSWER)), "--mentions=all", "--by=error")
    write("m.jsonlines", letters(mended))
    before, after = (
        marscope.evaluate("g.jsonlines", system=name, mentions="all").chains.CoNLL
        for name in ("s.jsonlines", "m.jsonlines")
    )
    (row,) = (row for row in counts if row["error"] == error)
    assert row["CoNLL gain"] == pytest.approx(after - before)


@pytest.mark.parametrize(("match", "points"), [("head", 0), ("exact", 75)])
def test_a_span_error_costs_only_if_mentions_must_match_exactly(run, files, match, points):
    gold = jsonlines("[1 The lamp on the table] fell . [1 It] broke .")
    system = jsonlines("[1 The lamp] on the table fell . [1 It] broke .")
    counts = lines(run, *files(gold, system), "--mentions=all", "--by=error", "--match", match)
    assert [row["errors"] for row in counts] == [1, 0, 0, 0, 0, 0, 0]
    assert counts[0]["CoNLL gain"] == pytest.approx(points)


@pytest.mark.parametrize("singletons", [False, True])
def test_mending_every_error_gives_gold(write, singletons):
    draw = random.Random(0)

    def some_chains(name):
        chains = ["yz", "", "", "", "", "", ""]
        for letter in draw.sample("abcdefghijklmnop", 11):
            chains[draw.randrange(len(chains))] += letter
        return letters(" ".join(chains), name)

    gold, system = (
        write(file, "\n".join(some_chains(f"d{n}") for n in range(20)))
        for file in ("g.jsonlines", "s.jsonlines")
    )
    convention = Convention(Match.HEAD, singletons)
    inputs = Inputs([gold], systems=[system], mentions=Scope.ALL, convention=convention)
    run = Run.of(load_gold(inputs, load_preset().method)[0], load_preset(), inputs.first_system)
    assert run.conll < 70
    listing = ChainListing(run)
    assert run.conll + listing.gain(listing.errors) == pytest.approx(100)


def test_errors_are_counted_by_two_fields(run, files):
    system = jsonlines(
        STORY.replace("[1 she]", "[2 she]").replace("[3 The shopkeeper]", "The shopkeeper")
    )
    arguments = files(jsonlines(STORY), system)
    *counts, total = lines(run, *arguments, "--mentions=all", "--by=kind,error")
    assert {
        (row["kind of mention"], error)
        for row in counts
        for error, count in row.items()
        if count == 1 and error != "all"
    } == {
        ("pronoun", "conflated entities"),
        ("pronoun", "divided entity"),
        ("noun", "missing mention"),
    }
    assert total["all"] == 3

    wrong = Counter((e["cause"], e["pronoun_text"]) for e in lines(run, *arguments))
    *counts, total = lines(run, *arguments, "--by=cause,form")
    assert total["all"] == wrong.total() > 0
    assert all(row["she"] == wrong[row["cause"], "she"] for row in counts)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--by=kind", "add --mentions all"),
        ("--by=form,form", "two that differ"),
        ("--by=form,kind --mentions=all", "mixes pronouns and chains"),
        ("--where=form:it --by=error --mentions=all", "only by doc and genre"),
    ],
)
def test_what_cannot_be_counted_is_refused(run, files, options, message):
    status, _, errors = run("errors", *files(*[jsonlines(STORY)] * 2), *options.split())
    assert status == 2
    assert message in errors


def test_the_ways_in_which_a_system_leaves_a_pronoun_unresolved(run, files):
    gold = "[1 Ann] slept . [1 She] woke . [1 She] ate . [1 She] hummed as [1 she] left ."
    system = "Ann slept . She woke . [1 She] ate . [2 She] hummed as [2 she] left ."
    found = lines(run, *files(jsonlines(gold), jsonlines(system)))
    assert {error["cause"] for error in found} == {"unresolved"}
    assert [e["by"] for e in found] == ["no mention", "singleton", "pronouns only", "pronouns only"]


@pytest.mark.parametrize("command", ["evaluate", "errors", "errors --by=error,doc"])
@pytest.mark.parametrize(
    ("format_", "sign"), [("latex", r"a\_b"), ("markdown", r"a\_b"), ("csv", "a_b")]
)
def test_tables_come_in_every_format(run, files, command, format_, sign):
    arguments = files(jsonlines(STORY, "a_b"), jsonlines(STORY.replace("[1 she]", "she"), "a_b"))
    status, output, _ = run(*command.split(), *arguments, "--mentions=all", "--format", format_)
    assert status == 0
    assert sign in output
    assert (r"\toprule" in output, "|---|" in output) == (format_ == "latex", format_ == "markdown")


def test_ablate_by_document_gives_what_each_document_gives_alone(run, write):
    other = "[1 The kiln] cracked near a shed . [1 It] was old . [1 The kiln] went ."
    gold = write("g.jsonlines", jsonlines(STORY, "story") + "\n" + jsonlines(other, "kiln"))
    words = "ablate", gold, "--mentions=all", "--by=doc", "--format"
    flips = {flip["id"]: flip["groups"] for flip in json.loads(run(*words, "json")[1])}
    for rule in ("OBL", "WORDS"):
        alone = marscope.evaluate(gold, mentions="all", off=[rule], where="doc:kiln")
        assert flips[rule]["kiln"]["SR"] == alone.SR
        assert flips[rule]["kiln"]["chains"]["CoNLL"] == round(alone.chains.CoNLL, 2)
    change = flips["WORDS"]["kiln"]["chains"]["CoNLL_change"]["value"]
    assert f"chain-ablation-doc,WORDS off,kiln,{change:+.1f}" in run(*words, "csv")[1]


def test_systems_and_presets_go_by_the_names_that_they_are_given(run, files, write):
    files(*[jsonlines(STORY)] * 2)
    write("lr=0.1.jsonlines", jsonlines(STORY))
    words = ["compare", "g.jsonlines", "--preset=Ours=mars", "--system=Lee (2017)=s.jsonlines"]
    output = run(*words, "--system=lr=0.1.jsonlines", "--format=json")[1]
    assert [row["name"] for row in json.loads(output)] == ["Ours", "Lee (2017)", "lr=0.1.jsonlines"]
    assert "two systems are called" in run(*words, "--system=Lee (2017)=g.jsonlines")[2]


async def test_the_screen_leads_to_the_answer_beside_gold(write):
    gold = write("g.jsonlines", jsonlines(STORY))
    system = write("s.jsonlines", jsonlines(STORY.replace("[1 her]", "[3 her]")))
    async with review(gold, systems=[system], mentions=Scope.ALL, size=(80, 24)) as pilot:
        await pilot.press("a", *["right"] * 3)
        await until(pilot, "50%    +")
        await pilot.press("c")
        await until(pilot, "linked to another entity")
        await pilot.press("c")
        await until(pilot, "conflated entities")
        await pilot.press("j", "enter")
        await until(pilot, "◆ answer (4)")
        rows = [" ".join(line.strip("│ ").split()) for line in shown(pilot).splitlines()]
        assert {"– with “Ann” Ann", "Mr. Lee – with “Mr. Lee”", "✗ her her"} <= set(rows)
        await pilot.press("enter")
        await until(pilot, "her ·")
        session = pilot.app.review.session
        assert session.entry.document.prose.quote(*session.mention.spans) == "her"


async def test_the_screen_saves_the_listing_that_it_shows(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gold = write("g.jsonlines", jsonlines(STORY))
    system = write("s.jsonlines", jsonlines(STORY.replace("[1 her]", "[3 her]")))
    saved = tmp_path / "errors.csv"
    async with review(gold, systems=[system], mentions=Scope.ALL) as pilot:
        await pilot.press("a", *["right"] * 4, "s", "enter")
        await until(pilot, "Wrote 2 errors")
        assert saved.read_text("utf-8-sig").startswith("doc,word,error,kind,mentions,")
        saved.unlink()
        await pilot.press("c")
        await until(pilot, "linked to another entity")
        assert "CoNLL would rise" not in shown(pilot)
        await pilot.press("s", "enter")
        await until(pilot, "Wrote 1 error ")
        assert saved.read_text("utf-8-sig").startswith("doc,pronoun,pronoun_text,cause,by,")
