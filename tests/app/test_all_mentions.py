import json
import re

import pytest

from marscope.annotate import moving
from marscope.core.document import Scope
from support.screens import header, review, shown, until


async def test_the_scope_changes_and_keeps_the_switches_and_the_place(samples):
    async with review(samples / "label-printer.conllu") as pilot:
        session = pilot.app.review.session
        await pilot.press("n", "n", "t", "space", "escape")
        place, off, scores = session.question.number, session.preset.off, session.scores()
        await pilot.press("M")
        await until(pilot, "All mentions are in scope")
        assert (session.question.number, session.preset.off, session.scores()) == (
            place,
            off,
            scores,
        )
        await pilot.press("L")
        assert re.search(r"For other mentions.*\n.*■ WORDS", shown(pilot))
        await pilot.press("M")
        await until(pilot, "Only pronouns are in scope")
        assert (session.question.number, session.preset.off, session.scores()) == (
            place,
            off,
            scores,
        )
        assert "WORDS" not in shown(pilot)
        await pilot.press("R")
        assert "preset mars " in header(pilot)


async def test_another_preset_keeps_the_scope_and_the_cursor_skips_headings(samples):
    async with review(samples / "label-printer.conllu", mentions=Scope.ALL) as pilot:
        screen = pilot.app.review
        await pilot.press("p")
        await until(pilot, "Preset plus")
        method = screen.session.preset.method
        await pilot.press("t", "k")
        assert screen.switches.rule is method.mentions.rules[0]
        await pilot.press(*["j"] * len(method.mentions.rules))
        assert screen.switches.rule is method.indicators[0]
        await pilot.press("k")
        assert screen.switches.rule is method.mentions.rules[-1]
        await pilot.press("question_mark", "left", "end")
        await until(pilot, "One sort of thing.")


async def test_each_scope_has_its_default_preset_until_one_is_chosen(samples):
    async with review(samples / "label-printer.conllu") as pilot:
        await pilot.press("M")
        await until(pilot, "All mentions are in scope, with preset plus")
        await pilot.press("M")
        await until(pilot, "Only pronouns are in scope, with preset mars")
    async with review(samples / "label-printer.conllu", names_preset=True) as pilot:
        await pilot.press("M")
        await until(pilot, "All mentions are in scope")
        assert "preset mars " in header(pilot)


@pytest.mark.parametrize("layout", [(), ("L",)], ids=["entities", "scores"])
async def test_the_answer_on_show_is_that_of_the_system(write, layout):
    words = "Ann saw a lamp and a door . The lamp fell . She left .".split()

    def file(name, clusters):
        return write(name, json.dumps({"doc_key": "a", "sentences": [words], "clusters": clusters}))

    gold = file("gold.jsonlines", [[[2, 3], [8, 9]], [[0, 0], [12, 12]]])
    theirs = file("theirs.jsonlines", [[[0, 0], [8, 9]], [[2, 3], [12, 12]]])
    async with review(gold, mentions=Scope.ALL, systems=[theirs]) as pilot:
        await pilot.press(*layout)
        answers = {}
        for _ in range(3):
            await pilot.press("n")
            case = pilot.app.review.session.question
            answers[case.text] = next(row for row in case.choices if row.is_answer).text
            assert case.shown_confidence is None
        assert answers == {"a lamp": "a new entity", "The lamp": "Ann", "She": "a lamp"}


@pytest.mark.parametrize("scope", Scope)
async def test_an_answer_has_one_confidence_in_both_layouts(samples, scope):
    async with review(samples / "label-printer.conllu", mentions=scope) as pilot:
        session = pilot.app.review.session
        for _ in range(20):
            if not session.is_by_entity:
                session.toggle_layout()
            shares = [row.share for row in session.question.choices if row.is_answer]
            assert sum(row.share or 0 for row in session.question.choices) <= 1.0001
            session.toggle_layout()
            assert shares == [session.question.confidence]
            moving.step(session, 1)
