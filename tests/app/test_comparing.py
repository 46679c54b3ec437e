"""Several systems on one case, tags, and where a system fails most."""

import json

import pytest

from support.chains import jsonlines
from support.screens import header, press, shown, until

GOLD = "[1 Ann] met [2 Mary] at [3 the pier] . [1 She] smiled , and [1 she] left [3 it] ."
THEIRS = "[1 Ann] met [2 Mary] at [3 the pier] . [2 She] smiled , and [2 she] left [3 it] ."


@pytest.fixture
def files(write):
    gold = write("d.jsonlines", jsonlines(GOLD))
    return gold, "--system", f"A[b]={write('out/a.jsonlines', jsonlines(THEIRS))}"


def row_of(pilot, words):
    return next(line for line in shown(pilot).split("╭")[-1].splitlines() if words in line)


@pytest.mark.parametrize("scope", ["pronouns", "all"])
async def test_each_answer_stands_under_its_own_name(start, files, scope):
    words = "--system", f"True={files[0]}", "--mentions", scope
    async with start("review", *files, *words) as pilot:
        await until(pilot, "system A[b]")
        await press(pilot, "slash", *"differ", "enter")
        await until(pilot, "slice 2 differ")
        heading = row_of(pilot, "A[b] True")
        assert row_of(pilot, "✗ " + " " * 8 + "Mary").index("✗") == heading.index("A[b]")
        assert row_of(pilot, "✓").index("✓") == heading.index("True")
        assert "(◆A[b])" in shown(pilot)
        assert "(◆True)" in shown(pilot)


async def test_nothing_of_the_resolver_shows_beside_a_system(start, files):
    async with start("review", *files) as pilot:
        await until(pilot, "◆ A[b] Mary")
        await press(pilot, "n", "n")
        panel = shown(pilot).split("╭")[-1]
        assert not any(words in panel for words in ("total", "nominal", "ruled out"))
        assert "Switches of mars" in shown(pilot)
        await press(pilot, "p")
        await until(pilot, "total")
        assert "A[b] mars" in shown(pilot)
        assert "(◆A[b]" in shown(pilot)


async def test_two_presets_are_compared(start, files):
    async with start("review", files[0], "--preset", "recent", "--preset", "plus") as pilot:
        await until(pilot, "recent plus candidate")
        assert "preset recent" in header(pilot)
        assert "pier(◆recent)" in shown(pilot)


async def test_a_tag_selects_and_counts_like_a_phenomenon(start, files, run):
    async with start("review", *files) as pilot:
        await until(pilot, "system A[b]")
        await press(pilot, "number_sign", *"my kind", "enter", "n", "number_sign", "enter")
        await press(pilot, "slash", *"tag:my-kind", "enter")
        await until(pilot, "slice 2 tag:my-kind")
        await press(pilot, "number_sign", "enter")
    rows = json.loads(run("evaluate", *files, "--by", "tag", "--format", "json")[1])["groups"]
    assert [(row["group"], row["mentions"], row["right"]) for row in rows] == [
        ("my-kind", 1, 0),
        ("all", 3, 33.33),
    ]


async def test_the_analysis_opens_on_where_it_fails_most(start, files):
    async with start("review", *files) as pilot:
        await until(pilot, "system A[b]")
        await press(pilot, "a")
        await until(pilot, "▸several-agree")
        await press(pilot, "enter")
        await until(pilot, "slice 2 phenomenon:several-agree")


async def test_a_phenomenon_that_fails_leaves_the_review_open(start, files, write):
    source = "from marscope import phenomenon\nodd = phenomenon('odd')(lambda mention: 1 / 0)"
    async with start("review", files[0], "--rules", write("own.py", source)) as pilot:
        await until(pilot, "preset mars")
        await press(pilot, "a", "slash", *"phenomenon:odd", "enter")
        await until(pilot, "ZeroDivisionError")
