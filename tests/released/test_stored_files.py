"""What users stored with a release opens whole. Presets and models have a file of their own."""

import gzip
import json
from pathlib import Path

import pytest

from marscope.verbs.counts import load_counts
from support.released import (
    FILES,
    assert_history,
    assert_kept,
    gold_in,
    printed,
    put_bookmark,
    put_spare,
    recorded,
)
from support.screens import until

FIRST, SECOND = recorded("fa1da18"), recorded("d0a96cc")


def history(run, *words):
    return printed(run, "history", *words, "--format", "json")


def corrected_verbs(run, path):
    roles = printed(run, "verbs", "roles", path, "--format", "jsonl")
    return {role["lemma"]: role["class"] for role in roles if role["source"] == "correction"}


# Made with fa1da18


@pytest.mark.parametrize("name", FIRST["history"])
def test_a_review_of_version_1_lists_every_edit(run, texts, name):
    assert_history(FIRST["history"][name], history(run, name))


@pytest.mark.parametrize("name", FIRST["gold"])
def test_a_review_of_version_1_gives_the_same_gold(run, texts, tmp_path, name):
    assert_kept(FIRST["gold"][name], gold_in(run, texts / name, tmp_path))


def test_a_review_of_version_1_keeps_its_verbs_and_counts(run, texts):
    assert corrected_verbs(run, "orchard.txt") == FIRST["verbs"]
    (result,) = printed(run, "evaluate", "orchard.txt", "kiln.conll", "--format", "json")
    assert_kept(FIRST["counts"], result["review"])


async def test_a_review_of_version_1_can_be_undone_and_redone(run, start, texts, monkeypatch):
    monkeypatch.setenv("MARSCOPE_ANNOTATOR", "ann")
    async with start("review", "kiln.conll") as pilot:
        await until(pilot, "1 of 3")
        await pilot.press("u", "u", "u", "ctrl+r")
    states = [row["state"] for row in history(run, "kiln.conll") if row["doc"] == "kiln"]
    assert states == ["in force", "undone", "undone"]


@pytest.mark.parametrize("name", FIRST["exports"])
def test_an_export_of_the_first_release_gives_the_same_gold(run, texts, tmp_path, name):
    assert_kept(FIRST["exports"][name], gold_in(run, texts.parent / "exports" / name, tmp_path))


def test_verb_counts_are_all_there():
    path = FILES / "verb-counts.json.gz"
    stored, counts = json.loads(gzip.decompress(path.read_bytes())), load_counts([path])
    assert counts.words == stored["words"]
    assert_kept(stored["verbs"], counts.verbs)


async def test_a_bookmark_of_the_first_release_leads_to_its_pronoun(start, texts):
    (bookmark,) = (FILES / "bookmarks").iterdir()
    put_bookmark(bookmark, texts / "orchard.txt", "ann")
    async with start("review", "orchard.txt", "--annotator", "ann") as pilot:
        await until(pilot, "▶it◀ rotted")


async def test_settings_set_the_preset_the_theme_and_the_keys(run, start, texts, monkeypatch):
    monkeypatch.setenv("MARSCOPE_SETTINGS", str(FILES / "settings.toml"))
    assert printed(run, "evaluate", "kiln.conll", "--format", "json")[0]["preset"] == "saved"
    async with start("review", "kiln.conll") as pilot:
        await until(pilot, "1 of 3")
        assert pilot.app.theme == "marscope-light"
        await pilot.press("full_stop")
        await until(pilot, "2 of 3")
        await pilot.press("ctrl+u")
    assert "undone" in [row["state"] for row in history(run, "kiln.conll") if row["doc"] == "kiln"]


# Made with d0a96cc


def test_a_review_of_version_2_lists_every_edit(run, project):
    assert_history(SECOND["history"], history(run, "corpus"))


@pytest.mark.parametrize("name", SECOND["gold"])
def test_a_review_of_version_2_gives_the_same_gold(run, project, tmp_path, name):
    """In well.txt, a late row stands after a newer edit of the last pronoun, and loses to it."""
    assert gold_in(run, Path("corpus", name), tmp_path) == SECOND["gold"][name]


def test_a_review_of_version_2_keeps_its_verbs_counts_and_sign_offs(run, project):
    assert corrected_verbs(run, "corpus") == SECOND["verbs"]
    (result,) = printed(run, "evaluate", "corpus", "--format", "json")
    assert_kept(SECOND["counts"], result["review"])
    assert_kept(SECOND["status"], printed(run, "status", "corpus", "--format", "json"))


async def test_a_review_of_version_2_can_be_undone_and_redone(run, start, project):
    async with start("review", "corpus/well.txt", "--annotator", "bob") as pilot:
        await until(pilot, "1 of 6")
        await pilot.press("u", "u", "ctrl+r")
    bobs = [row["state"] for row in history(run, "corpus/well.txt") if row["annotator"] == "bob"]
    assert bobs == ["in force", "in force", "undone", "undone"]


async def test_a_blind_annotator_sees_their_own_edits_alone(start, project):
    async with start("review", "corpus/well.txt", "--annotator", "bob", "--blind") as pilot:
        await until(pilot, "reviewed 3/6")


def test_a_spare_copy_gives_back_every_edit(run, project, tmp_path):
    review = project / "corpus/review.marscope"
    review.unlink()
    put_spare(project / "spare.jsonl", review)
    assert_history(SECOND["history"], history(run, "corpus", "--restore"))
    for name, gold in SECOND["gold"].items():
        assert gold_in(run, Path("corpus", name), tmp_path / name) == gold


@pytest.mark.parametrize("name", SECOND["team"])
def test_each_file_of_a_team_has_its_edits_and_its_gold(run, project, tmp_path, name):
    then, review = SECOND["team"][name], ("--review", f"team/{name}")
    assert_history(then["history"], history(run, "team", *review))
    assert gold_in(run, Path("team/mill.txt"), tmp_path, *review) == then["gold"]


def test_an_adjudication_has_settled_the_same_disagreements(run, project):
    options = ("--mentions", "all", "--format", "json")
    (result,) = printed(run, "agree", "team/ann.marscope", "team/bob.marscope", *options)
    assert_kept(SECOND["disagreements"], result["disagreements"])
    assert_kept(SECOND["team status"], printed(run, "status", "team", *options))


@pytest.mark.parametrize("gone", [[], ["bob"], ["ann", "bob"]])
def test_an_adjudication_is_final_gold_whichever_annotators_files_are_there(
    run, project, tmp_path, gone
):
    for name in gone:
        (project / f"team/{name}.marscope").unlink()
    settled = SECOND["team"]["adjudicated.marscope"]["gold"]
    assert gold_in(run, project / "team/mill.txt", tmp_path) == settled


async def test_an_adjudication_is_taken_up_again_without_a_change(run, start, project):
    review = ("--review", "team/adjudicated.marscope")
    sides = ("team/ann.marscope", "team/bob.marscope")
    async with start("agree", *sides, "--mentions", "all", "--adjudicate", *review) as pilot:
        await until(pilot, "Olaf")
    assert_history(SECOND["team"]["adjudicated.marscope"]["history"], history(run, "team", *review))


@pytest.mark.parametrize("ending", ["conllu", "conll", "jsonlines", "txt"])
@pytest.mark.parametrize("name", ["ferry", "lamp", "well"])
def test_an_export_gives_the_gold_that_it_was_made_from(run, project, tmp_path, name, ending):
    """The first is complete, the second complete for pronouns, and the third partial."""
    (path,) = project.glob(f"exports/*/{name}.{ending}")
    assert gold_in(run, path, tmp_path) == SECOND["gold"][f"{name}.txt"]


@pytest.mark.parametrize(
    ("scope", "opened", "place"),
    [("pronouns", "corpus", "upset ▶him◀"), ("all", "corpus/ferry.txt", "▶the girl◀")],
)
async def test_a_bookmark_leads_to_its_mention(start, project, scope, opened, place):
    put_bookmark(project / f"bookmarks/{scope}.json", project / opened, "ann")
    async with start("review", opened, "--mentions", scope, "--annotator", "ann") as pilot:
        await until(pilot, place)


async def test_settings_set_the_rules_and_the_annotator(run, start, project, monkeypatch):
    monkeypatch.setenv("MARSCOPE_SETTINGS", str(project / "settings.toml"))
    (result,) = printed(run, "evaluate", "corpus", "--format", "json")
    assert result["preset"] == "recent"
    assert_kept(SECOND["rules"], result["rules"])
    async with start("review", "corpus/well.txt") as pilot:
        await until(pilot, "1 of 6")
        await pilot.press("full_stop", "full_stop", "x", "ctrl+u")
        await until(pilot, "of 11")
    assert history(run, "corpus/well.txt")[-1]["annotator"] == "bob"
