"""What is typed or pasted into a prompt."""

import pytest
from textual import events

from support.reviews import begin
from support.screens import LAMP, header, review, shown, type_ahead, until


def paste(pilot, text):
    pilot.app.post_message(events.Paste(text))


async def test_a_pasted_note_is_kept_whole_and_shown_harmlessly(write):
    async with review(path := write("a.txt", LAMP), size=(80, 24)) as pilot:
        type_ahead(pilot, "o")
        paste(pilot, "co\u00adrefers\u200b with\r\nthe \x1b[2Jlamp" + " indeed" * 20)
        type_ahead(pilot, "\u200c", "!", "enter", "o")
        await until(pilot, "Note on")
        await until(pilot, "indeed\u200c!")
        await pilot.press("home")
        await until(pilot, "with the �[2Jlamp")
    wanted = "co\u00adrefers\u200b with the \x1b[2Jlamp" + " indeed" * 20 + "\u200c!"
    assert begin(path).question.truth.note == wanted


async def test_keys_typed_ahead_edit_the_text_in_order_and_then_review_again(write):
    async with review(path := write("a.txt", LAMP)) as pilot:
        type_ahead(pilot, "o", *"xq1", "backspace", "left", "u", "enter", "n", "o", "x", "escape")
        type_ahead(pilot, "n")
        await until(pilot, "3 of 4")
        assert "reviewed 0/4" in header(pilot)
    assert [truth.note for truth in begin(path).run.truths] == ["xuq", "", "", ""]


async def test_a_tilde_is_the_home_folder_or_else_part_of_a_name(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    async with review(write("in/a.txt", LAMP), size=(80, 24)) as pilot:
        await pilot.press("x")
        for keys, typed in (
            (["S"], "~/mine.toml"),
            (["S"], "~no-such-user.toml"),
            (["s", "enter"], "~no-such-user"),
            (["a", "s"], "~no-such-user.csv"),
        ):
            type_ahead(pilot, *keys, "ctrl+u")
            paste(pilot, typed)
            type_ahead(pilot, "enter")
        await until(pilot, "Wrote 1 error")
        await pilot.app.workers.wait_for_complete()
    for name in ("home/mine.toml", "~no-such-user.toml", "~no-such-user.csv"):
        assert (tmp_path / name).is_file()
    assert (tmp_path / "~no-such-user/a.conllu").is_file()


@pytest.mark.parametrize("keys", [["S"], ["s", "enter"]], ids=["preset", "export"])
async def test_an_impossible_path_gets_a_message(write, tmp_path, monkeypatch, keys):
    monkeypatch.chdir(tmp_path)
    async with review(write("in/a.txt", LAMP)) as pilot:
        await pilot.press("x")
        for typed, message in (("a\0.toml", "null"), ("a" * 300 + ".toml", "long")):
            type_ahead(pilot, *keys, "ctrl+u")
            paste(pilot, typed)
            type_ahead(pilot, "enter")
            await until(pilot, message)
        assert "Wrote" not in shown(pilot)
