"""The list of findings, which g opens."""

import pytest

import marscope
from marscope.core.document import Scope
from support.chains import jsonlines
from support.screens import press, review, shown, until

SLIPS = (
    "[1 Anna Berg] met [2 Tom Hall] . [2 He] bought [3 a ladder] , and [2 he] painted [3 it] . "
    "[2 Anna Berg] climbed [4 the ladder] . [1 She] laughed , and [1 she] thanked [2 Tom Hall] ."
)


@pytest.fixture
def slips(write, tmp_path):
    write("a.jsonlines", jsonlines("[1 Ida] said that [1 she] won .", "first"))
    write("b.jsonlines", jsonlines(SLIPS, "second"))
    return tmp_path


@pytest.mark.parametrize("scope", Scope)
async def test_findings_are_mended_dismissed_and_brought_back(slips, scope, run):
    async with review(slips, size=(80, 24), mentions=scope) as pilot:
        await press(pilot, "g")
        await until(pilot, "2 findings")
        assert "This name is also in the entity “Anna Berg”" in shown(pilot)
        await press(pilot, "equals_sign")
        await until(pilot, "1 finding,")
        assert "Merge its entity with “a ladder”" in shown(pilot)
        await press(pilot, "x")
        await until(pilot, "No finding is left")
        await press(pilot, "equals_sign", "x", "enter", "u")
        await until(pilot, "1 finding,")
        await press(pilot, "enter")
        await until(pilot, "second · 2/2")
    assert [line.split()[2] for line in run("check", slips)[1].splitlines()] == ["mention", "the"]
    assert marscope.evaluate(slips, preset="plus").SR == 100


async def test_it_says_why_there_is_no_list(write):
    async with review(write("raw/a.txt", "Ida said that she won.")) as pilot:
        await press(pilot, "g")
        await until(pilot, "That needs gold")
        await press(pilot, "enter", "g")
        await until(pilot, "Nothing in gold looks wrong")


async def test_a_blind_review_gets_no_findings(slips):
    async with review(slips) as pilot:
        await press(pilot, "b", "enter", "g")
        await until(pilot, "That would give the answers away")
