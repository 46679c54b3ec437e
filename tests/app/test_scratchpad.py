"""Typing a text, setting a variant beside it, and reloading a document that has changed."""

import json

from textual import events

from marscope.core.folders import cache_folder
from marscope.pipeline.inputs import Inputs
from marscope.rules.own.files import EXAMPLES
from marscope.rules.preset_files import load_preset
from marscope_tui.app import Marscope
from support.rules import TABLE_RULE
from support.screens import LAMP, review, shown, until

AMAZED = "Ann amazed Susan because she worked hard."
ADMIRED = AMAZED.replace("amazed", "admired")


async def test_it_starts_with_the_passage_and_has_switches_of_its_own(write):
    async with review(write("lamp.txt", LAMP)) as pilot:
        await pilot.press("ctrl+t")
        await until(pilot, "It → The lamp")
        assert "Susan" not in shown(pilot)
        await pilot.press("ctrl+s", "space")
        assert "preset mars*" in shown(pilot)
        await pilot.press("escape", "end", *" q?")
        await pilot.press("escape", "n", "ctrl+t")
        await until(pilot, "It was green. q?")
        assert pilot.app.review.session.preset_label == "mars"


async def test_a_minimal_pair_marks_the_terms_that_differ():
    app = Marscope(Inputs([], rules=[EXAMPLES["causality"]]), load_preset())
    cached = set(cache_folder().glob("analyses/*"))
    async with app.run_test(size=(80, 24)) as pilot:
        await until(pilot, "watching CAUSE")
        app.post_message(events.Paste(AMAZED + "\x1b"))
        await until(pilot, "she → Ann")
        assert "\x1b" not in shown(pilot)
        await pilot.press("ctrl+t")
        app.screen.variants[1].editor.text = ADMIRED
        await until(pilot, "she → Susan")
        assert shown(pilot).count("≠CAUSE") == 2
        assert "≠OBL" not in shown(pilot)
        (line,) = [line for line in shown(pilot).splitlines() if "CAUSE +3 Ann" in line]
        assert "CAUSE −1 Ann" in line
    assert set(cache_folder().glob("analyses/*")) == cached


async def test_it_follows_the_rules_and_keeps_the_last_good_ones(write):
    file = write("mine.py", TABLE_RULE)
    async with review(write("lamp.txt", LAMP), rules=[file]) as pilot:
        await until(pilot, "MINE changes")
        await pilot.press("ctrl+t")
        await until(pilot, "It → a table")
        write("mine.py", TABLE_RULE + "    1 / 0")
        await until(pilot, "ZeroDivisionError")
        await until(pilot, "It → a table")
        write("mine.py", TABLE_RULE.replace("table", "chair"))
        await until(pilot, "It → The lamp")
        await pilot.press("escape")
        await until(pilot, "MINE fires on no candidate")


def test_try_explains_a_text_and_its_variant(run):
    status, output, _ = run("try", AMAZED, ADMIRED, "--rules", "causality")
    assert status == 0
    assert "text, word 4: she → Ann" in output
    assert "variant, word 4: she → Susan" in output
    assert "she CAUSE Ann +3 Ann −1" in " ".join(output.split())
    plural = AMAZED.replace("Susan", "the cooks")
    assert "number Susan 0 the cooks: ruled out" in " ".join(run("try", AMAZED, plural)[1].split())
    assert "No term differs" in run("try", AMAZED, AMAZED.replace("hard", "well"))[1]
    assert json.loads(run("try", AMAZED, "--format", "jsonl")[1])["candidates"]
    assert run("try", "Ann", "met", "her")[0] == run("try", " ")[0] == 2


async def test_a_changed_document_is_reloaded_with_its_edits_and_its_place(write):
    file = write("lamp.txt", LAMP)
    async with review(file) as pilot:
        await pilot.press("2", "n")
        write("lamp.txt", b"")
        await until(pilot, "lamp.txt has changed on disk")
        await pilot.press("ctrl+l")
        await until(pilot, "Not reloaded")
        write("lamp.txt", "Tom woke, and he rose. " + LAMP)
        await pilot.press("ctrl+l")
        await until(pilot, lambda: pilot.app.successor)
    async with pilot.app.successor.run_test() as pilot:
        await until(pilot, "▶she◀")
        session = pilot.app.review.session
        session.open(0, 1)
        assert (session.question.text, session.question.gold_text) == ("It", "a table")
