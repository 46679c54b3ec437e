"""Marking, lists, notes, blind review and export, through the app."""

import pytest

import marscope
from support.reviews import antecedents, begin, mark
from support.screens import header, review, shown, type_ahead, until

STORY = (
    "Susan bought a lamp with a green shade.\n\n"
    + "Rain fell on the roof.\n\n" * 5
    + "Robert came home. She smiled. It glowed, and they sat by it. She slept.\n"
)


@pytest.mark.parametrize(
    ("keys", "wanted"),
    [
        (["slash", *"lam", "enter"], "a lamp"),
        (["slash", *"lam", "enter", "e"], "lamp"),
        (["slash", *"shade", "enter", "plus"], "a green shade"),
        (["slash", *"roof", "enter", "plus", "plus"], "Rain fell on the roof."),
        (
            ["slash", *"shade", "enter", "plus", "plus", "minus", "left_curly_bracket"],
            "green shade",
        ),
        (["slash", *"a l", "enter", "right_square_bracket", "right_curly_bracket"], "a lamp"),
        ([*"K" * 6, "j", "l", "l", "l"], "green"),
        (["slash", *"sus", "enter", "space", "slash", *"rob", "enter"], "Susan + Robert"),
    ],
)
async def test_any_span_can_be_marked_however_fast_the_keys(write, keys, wanted):
    async with review(path := write("a.txt", STORY), size=(80, 24)) as pilot:
        type_ahead(pilot, "m", *keys, "enter")
        await until(pilot, "reviewed 1/5")
    assert antecedents(begin(path))[0] == wanted


async def test_marking_can_be_cancelled_and_refuses_the_pronoun_itself(write):
    async with review(write("a.txt", STORY)) as pilot:
        await pilot.press("m", "slash", *"zz")
        assert "No word begins with “zz”" in shown(pilot)
        await pilot.press("escape", "slash", *"she smi", "enter", "right_curly_bracket", "enter")
        assert "That is the pronoun itself" in shown(pilot)
        await pilot.press("escape")
        assert "reviewed 0/5" in header(pilot)


async def test_an_entity_is_picked_and_the_rest_of_a_chain_moves_in_one_step(write):
    session = begin(path := write("a.txt", STORY))
    for pronoun, words in ((0, "Susan"), (2, "Robert"), (1, "a lamp"), (3, "a lamp")):
        mark(session, pronoun, words)
    async with review(path) as pilot:
        await pilot.press("w", "l", *"sus", "enter")
        assert antecedents(pilot.app.review.session)[4] == "Susan"
        await pilot.press("N", "c")
        assert "Chain of 3 mentions" in shown(pilot)
        await pilot.press("k", "M", *"rob", "enter")
        assert antecedents(pilot.app.review.session) == ["Susan", *["Robert"] * 3, "Susan"]
        await pilot.press("u", "h")
        assert "It → Robert, and 1 more" in shown(pilot)
        assert "undone" in shown(pilot)
    assert antecedents(begin(path)) == ["Susan", "a lamp", "Robert", "a lamp", "Susan"]


async def test_a_note_and_a_flag_decide_nothing_and_outlast_a_decision(write, run):
    async with review(path := write("a.txt", STORY), annotator="kim") as pilot:
        type_ahead(pilot, "o", *"[b]q? x1", "enter", "exclamation_mark")
        await until(pilot, "? no gold · ⚑ unsure")
        await pilot.press("x", "N")
        assert "Note: [b]q? x1" in shown(pilot)
        assert "⚑ unsure" in shown(pilot)
    assert run("history", path)[1].count(" kim ") == 3


async def test_a_blind_review_never_shows_the_answer(write):
    async with review(path := write("a.txt", "The lamp stood on a table. It was green.")) as pilot:
        await pilot.press("b")
        assert "1    a table" in shown(pilot)
        assert not any(
            sign in shown(pilot) for sign in ("total", "◆ The", "nominal 9", "subject of")
        )
        await pilot.press("2")
        assert not any(sign in shown(pilot) for sign in ("total", "system", "correct", "SR"))
    assert marscope.evaluate(path).review.suggested == 0


async def test_the_app_exports_and_sees_another_terminals_edits(write, tmp_path):
    async with review(path := write("in/a.txt", STORY)) as pilot:
        mark(begin(path), 0, "Susan")
        await until(pilot, "★ gold Susan")
        await pilot.press("s", "j", "enter", "enter")
        await until(pilot, "Wrote 2 files")
    assert antecedents(begin(tmp_path / "in/a-conll/a.conll"))[0] == "Susan"
