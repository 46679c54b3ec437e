"""Edits follow their document wherever it goes, and go to no other."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from marscope.verbs.classes import Correction, VerbClass
from support.reviews import begin, mark, note, notes_in, opened

OPENING = (
    "The lamp stood on a table by the window. It was green, and nobody ever moved the thing.\n"
)
TEXT = OPENING + (
    "\nSusan bought a kettle in the market last week. She carried the parcel home through the "
    "rain, filled the kettle at the tap, and waited for the water to boil. A puddle spread slowly "
    "over the stove while her brother read the paper in the next room.\n"
)
CHANGED = TEXT.replace("brother", "cousin")
OTHER = "Bob keeps bees behind the barn. They swarm each June, and he follows with a ladder.\n"
NOTES = ["first", "second"]


def annotate(path, notes=NOTES, **options):
    log, (document,) = opened(path, **options)
    for pronoun, text in zip(["It", "She"], notes, strict=False):
        note(log, document, pronoun, text)
    return path


@pytest.fixture
def old(write):
    return annotate(write("texts/a.txt", TEXT))


def history(run, *words):
    status, output, errors = run("history", *words, "--format", "json")
    assert status == 0, errors
    return [(row["doc"], row["state"]) for row in json.loads(output)]


@pytest.mark.parametrize("text", [TEXT, CHANGED], ids=["same", "changed"])
@pytest.mark.parametrize("is_name_taken", [False, True])
@pytest.mark.parametrize("name", ["texts/b.txt", "texts/done/2024/b.txt", "sibling/b.txt"])
def test_edits_follow_a_document_that_is_renamed_or_moved(
    old, write, tmp_path, name, is_name_taken, text
):
    new = write(name, text)
    old.unlink()
    if is_name_taken:
        old.write_text(OTHER)
    notes, warnings = notes_in(tmp_path)
    assert notes == {"b.txt": NOTES}
    assert "takes over 2 edits" in warnings
    if name.startswith("texts"):
        assert notes_in(new)[0] == {"b.txt": NOTES}


def test_two_files_that_swap_names_keep_their_own_edits(old, write):
    log, (document,) = opened(other := write("texts/b.txt", OTHER))
    note(log, document, "They", "bees")
    old.write_text(OTHER)
    other.write_text(TEXT)
    assert notes_in(old.parent)[0] == {"a.txt": ["bees"], "b.txt": NOTES}


def test_edits_saved_without_excerpts_are_found_by_the_words_around_them(old, write):
    with closing(sqlite3.connect(old.with_name("review.marscope"))) as db:
        db.executescript(
            "DROP TRIGGER no_update; UPDATE log SET edit = json_remove(edit, '$.excerpts')"
        )
    old.unlink()
    write("texts/b.txt", CHANGED)
    write("texts/c.txt", OTHER)
    assert notes_in(old.parent)[0] == {"b.txt": NOTES}


@pytest.mark.parametrize("original", [TEXT, CHANGED], ids=["same", "changed"])
@pytest.mark.parametrize("name", ["texts/b.txt", "texts/backup/a.txt"])
def test_a_copy_gets_no_edits_while_the_original_is_there(old, write, name, original):
    copy = write(name, TEXT)
    old.write_text(original)
    assert notes_in(copy) == ({}, "")
    log, documents = opened(old.parent)
    assert [document.path for document in documents if log.edits(document)] == [old]


def test_a_text_that_only_quotes_the_edited_passage_gets_no_edits(write):
    annotate(old := write("a.txt", TEXT), ["first"]).unlink()
    write("b.txt", OPENING + "\n" + OTHER)
    notes, warnings = notes_in(old.parent)
    assert (notes, "no document that was opened matches 1 edit" in warnings) == ({}, True)


@pytest.mark.parametrize("name", ["bob/a.txt", "alice/b.txt"])
def test_a_copy_that_someone_else_was_annotating_gets_no_edits(write, tmp_path, name):
    bobs = annotate(write(name, TEXT), ["bob"], annotator="bob")
    annotate(write("alice/a.txt", TEXT), annotator="alice").unlink()
    notes, warnings = notes_in(tmp_path)
    assert (notes, "matches 2 edits made in a.txt" in warnings) == ({bobs.name: ["bob"]}, True)


def test_a_file_that_is_renamed_and_renamed_back_keeps_all_its_edits(old):
    annotate(old.rename(old.with_name("b.txt")), ["third"]).rename(old)
    assert notes_in(old) == ({"a.txt": [*NOTES, "third"]}, "")


def test_a_copied_folder_has_its_own_edits_once(old, tmp_path):
    shutil.copytree(old.parent, tmp_path / "copy")
    log, documents = opened(tmp_path)
    log.undo()
    assert sorted(len(log.edits(document)) for document in documents) == [1, 2]


def test_a_review_file_that_is_copied_along_doubles_nothing(old, write):
    new = write("texts/done/a.txt", TEXT)
    shutil.copy(old.with_name("review.marscope"), new.parent)
    old.unlink()
    assert notes_in(old.parent) == ({"a.txt": NOTES}, "")


def test_a_moved_document_keeps_its_verbs_its_undo_and_the_order_of_its_edits(old, write):
    log, (document,) = opened(old)
    log.correct(document, Correction("boil", VerbClass.UNERGATIVE))
    old.unlink()
    new = annotate(write("texts/done/a.txt", TEXT), ["third"])
    log, (document,) = opened(new)
    assert log.corrections(document) == {"boil": VerbClass.UNERGATIVE}
    assert notes_in(new)[0] == {"a.txt": [*NOTES, "third"]}
    for _ in range(3):
        log.undo()
    assert notes_in(new)[0] == {"a.txt": ["first"]}


def test_a_named_review_file_follows_its_documents_too(write, tmp_path):
    review = tmp_path / "mine.marscope"
    annotate(write("texts/a.txt", TEXT), review=review).unlink()
    assert notes_in(write("other/b.txt", CHANGED), review=review)[0] == {"b.txt": NOTES}


def test_a_damaged_review_file_in_a_folder_above_stops_nothing(old, write):
    write("review.marscope", "rubbish" * 50)
    notes, warnings = notes_in(old)
    assert (notes, warnings.startswith("Not searched for edits")) == ({"a.txt": NOTES}, True)


def test_edits_without_a_document_are_reported_by_every_command(old, write, run, tmp_path):
    old.unlink()
    mark(begin(write("texts/b.txt", OTHER)), 0, "bees")
    export = ("export", "--to", "conllu", "--out", tmp_path / "out")
    for command in (("history",), ("evaluate",), export):
        status, _, errors = run(*command, old.parent)
        assert (status, "matches 2 edits made in a.txt" in errors) == (0, True)
    assert history(run, old.parent) == [("a", "no document")] * 2 + [("b", "in force")]


def test_between_two_copies_the_user_chooses(old, write, run):
    old.unlink()
    write("texts/b.txt", TEXT)
    chosen = write("texts/c.txt", TEXT)
    assert notes_in(old.parent)[0] == {}
    status, _, errors = run("history", old.parent, "--attach", "a.txt")
    assert (status, "name only one" in errors) == (2, True)
    rows = history(run, chosen, "--attach", "a.txt")
    assert sorted(rows) == [("a", "undone")] * 2 + [("c", "in force")] * 2
    assert notes_in(old.parent) == ({"c.txt": NOTES}, "")


def test_attached_edits_keep_their_turn_and_those_without_words_are_kept(old, write, run):
    old.unlink()
    new = annotate(write("elsewhere/b.txt", OPENING + "\n" + OTHER), ["newer"])
    states = [state for _, state in history(run, new, "--attach", old)]
    assert states == ["superseded", "text changed", "in force"]
    assert notes_in(new)[0] == {"b.txt": ["first", "newer"]}
    assert "no document" not in notes_in(new.parent, old.parent.parent)[1]


def test_edits_can_be_attached_from_a_name_that_another_text_has_taken(old, write, run):
    old.write_text(OTHER)
    new = write("elsewhere/b.txt", TEXT)
    history(run, new, "--attach", old)
    assert notes_in(new, old) == ({"b.txt": NOTES}, "")


def test_edits_are_not_attached_from_a_document_that_has_them_or_to_a_stranger(old, write, run):
    status, _, errors = run("history", write("texts/b.txt", TEXT), "--attach", old)
    assert (status, "no edit that was made in it is waiting" in errors) == (2, True)
    old.unlink()
    status, _, errors = run("history", write("texts/c.txt", OTHER), "--attach", old)
    assert (status, "in none of these documents" in errors) == (2, True)


def test_discarded_edits_stay_in_the_history_and_are_no_longer_reported(old, write, run):
    old.unlink()
    other = write("texts/b.txt", OTHER)
    assert history(run, other, "--discard", "a.txt") == [("a", "undone")] * 2
    assert notes_in(other) == ({}, "")


def test_a_copy_never_takes_the_edits_of_a_moved_file_in_silence(old, write):
    copy = write("texts/copy.txt", TEXT)
    moved = write("texts/done/b.txt", TEXT)
    old.unlink()
    notes, warnings = notes_in(old.parent)
    assert notes == {}
    assert "no document that was opened matches 2 edits made in a.txt" in warnings
    for path in (copy, moved):
        notes, warnings = notes_in(path)
        assert notes == {path.name: NOTES}
        assert f"{path}: by its text, it takes over 2 edits" in warnings


def test_to_edit_a_renamed_file_ends_the_notice(old):
    new = annotate(old.rename(old.with_name("b.txt")), ["newer"])
    assert notes_in(new) == ({"b.txt": [*NOTES, "newer"]}, "")


def test_status_tells_of_edits_that_are_guessed_or_have_no_document(old, run):
    new = old.rename(old.with_name("b.txt"))
    assert "takes over 2 edits" in run("status", new)[2]
    new.write_text(OTHER)
    assert "no document that was opened matches" in run("status", new)[2]
