"""Every kind of file that the first release wrote opens whole."""

import dataclasses
import gzip
import json
import shutil
from pathlib import Path

import pytest

import marscope
from marscope.core.folders import data_folder
from marscope.models.storage import load_learner
from marscope.pipeline.inputs import Inputs
from marscope.review import recording
from marscope.review.bookmark import load_bookmark
from marscope.rules.preset_files import preset
from marscope.verbs.counts import load_counts
from marscope_tui.app import Marscope
from marscope_tui.preferences import load_preferences
from support.released import FILES, answers_by, assert_kept, gold_in, preset_in, recorded
from support.reviews import begin
from support.screens import until

PRESETS = FILES / "presets"


def unzipped(path):
    return json.loads(gzip.decompress(path.read_bytes()))


@pytest.mark.parametrize("name", recorded("review")["history"])
def test_a_review_lists_every_edit(run, texts, name):
    status, output, _ = run("history", name, "--format", "json")
    assert status == 0
    assert_kept(recorded("review")["history"][name], json.loads(output))


@pytest.mark.parametrize("name", recorded("review")["gold"])
def test_a_review_gives_the_same_gold_and_verbs(texts, name):
    entry = begin(texts / name).entry
    assert_kept(recorded("review")["gold"][name], gold_in(entry))
    assert entry.corrections == recorded("review")["verbs"]


def test_a_review_tells_confirmed_from_changed_and_suggested(texts):
    result = marscope.evaluate("orchard.txt", "kiln.conll")
    assert_kept(recorded("review")["counts"], result.to_json()["review"])


def test_a_review_takes_new_edits_after_the_old(run, texts, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ann")
    session = begin(texts / "kiln.conll")
    for _ in range(3):
        recording.undo(session)
    recording.redo(session)
    rows = json.loads(run("history", "kiln.conll", "--format", "json")[1])
    states = [row["state"] for row in rows if row["doc"] == "kiln"]
    assert states == ["in force", "undone", "undone"]


@pytest.mark.parametrize("name", recorded("exports"))
def test_an_export_gives_the_same_gold(tmp_path, name):
    exports = shutil.copytree(FILES / "exports", tmp_path / "exports")
    assert_kept(recorded("exports")[name], gold_in(begin(exports / name).entry))


@pytest.mark.parametrize("name", recorded("presets"))
def test_a_preset_has_every_score_and_switch(name):
    assert_kept(recorded("presets")[name], preset_in(preset(PRESETS / name)))


@pytest.mark.parametrize("name", recorded("answers"))
def test_a_preset_gives_the_same_totals(name):
    """Two of them name a trained it classifier. Neural totals vary with the processor."""
    found = answers_by(PRESETS / name, FILES / "texts/orchard.txt")
    assert_kept(recorded("answers")[name], found)


@pytest.mark.parametrize("name", ["tuned.toml", "fitted-plus.toml"])
def test_a_preset_knows_the_documents_that_it_was_fitted_to(texts, name):
    assert marscope.evaluate("orchard.txt", preset=PRESETS / name).upper_bound
    assert not marscope.evaluate("kiln.conll", preset=PRESETS / name).upper_bound


@pytest.mark.parametrize("learner", ["memory", "logistic", "neural"])
def test_an_it_classifier_has_all_its_numbers(learner):
    path = PRESETS / f"it-{learner}.json.gz"
    assert_kept(unzipped(path)["model"], dataclasses.asdict(load_learner(path, "it")))


def test_verb_counts_are_all_there():
    path = FILES / "verb-counts.json.gz"
    stored, counts = unzipped(path), load_counts([path])
    assert counts.words == stored["words"]
    assert_kept(stored["verbs"], counts.verbs)


def test_a_bookmark_is_found_and_leads_to_its_pronoun(texts):
    shutil.copytree(FILES / "bookmarks", data_folder() / "bookmarks")
    # A bookmark's name comes from the paths that were opened, and from the annotator.
    bookmark = load_bookmark(Inputs([Path("/texts/orchard.txt")], annotator="ann"))
    session = begin(texts / "orchard.txt")
    session.return_to(bookmark)
    assert session.pronoun == 6


async def test_a_settings_file_sets_the_preset_the_theme_and_the_keys(run, texts, monkeypatch):
    monkeypatch.setenv("MARSCOPE_SETTINGS", str(FILES / "settings.toml"))
    assert json.loads(run("evaluate", "kiln.conll", "--format", "json")[1])["preset"] == "saved"
    preferences = load_preferences()
    assert preferences.annotator == "ann"
    app = Marscope(
        Inputs([texts / "kiln.conll"], annotator="ann"), preset(), preferences=preferences
    )
    async with app.run_test(size=(120, 40)) as pilot:
        await until(pilot, "1 of 3")
        assert app.theme == "marscope-light"
        await pilot.press("full_stop")
        await until(pilot, "2 of 3")
        await pilot.press("ctrl+u")
        await until(pilot, "Undone")
