"""Saved edits outlive whatever other programs do to the review file."""

import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing, contextmanager
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from marscope import MarscopeError
from marscope.core.folders import data_folder
from marscope.store import database, safekeeping
from support.reviews import note, notes_in, opened

TEXT = "The lamp stood on a table by the window. It was green.\n"
ALL = {"a.txt": ["one", "two", "three"]}


class Review:
    """Three notes in an open review, and a copy of its file from after the first."""

    def __init__(self, path):
        self.path = path
        self.file = path.with_name("review.marscope")
        self.log, (self.document,) = opened(path)
        self.add("one")
        self.older = self.file.read_bytes()
        self.add("two")
        self.add("three")

    def add(self, text):
        note(self.log, self.document, "It", text)

    def execute(self, script):
        with closing(sqlite3.connect(self.file)) as db:
            db.executescript(script)

    @contextmanager
    def locked(self, how="BEGIN EXCLUSIVE"):
        with closing(sqlite3.connect(self.file, isolation_level=None)) as other:
            other.execute(how)
            other.execute("SELECT * FROM log").fetchall()
            yield


@pytest.fixture
def review(write):
    return Review(write("texts/a.txt", TEXT))


@pytest.fixture
def waits(monkeypatch):
    """How many seconds each connection would have waited for a lock. None does wait."""
    connect, asked = sqlite3.connect, []

    def impatient(database, timeout=0, **options):
        asked.append(timeout)
        return connect(database, timeout=0, **options)

    monkeypatch.setattr(sqlite3, "connect", impatient)
    return asked


MISHAPS = {
    "deleted": (lambda r: r.file.unlink(), 3),
    "emptied": (lambda r: r.file.write_bytes(b""), 3),
    "older": (lambda r: r.file.write_bytes(r.older), 2),
    "rubbish": (lambda r: r.file.write_bytes(b"<<<<<<< HEAD\n" * 50), 3),
    "cut short": (lambda r: r.file.write_bytes(r.older[:5000]), 3),
}


@pytest.mark.parametrize("moment", ["catch_up", "close"])
@pytest.mark.parametrize("mishap", MISHAPS)
def test_what_a_file_loses_during_a_review_is_written_back_and_told(review, mishap, moment):
    happen, lost = MISHAPS[mishap]
    happen(review)
    getattr(review.log, moment)()
    assert f"wrote {lost} edits back" in review.log.take_notices()[-1]
    assert notes_in(review.path) == (ALL, "")
    review.log.catch_up()
    assert review.log.take_notices() == []


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_save_writes_back_too(review, mishap):
    MISHAPS[mishap][0](review)
    review.add("four")
    assert "back to it" in review.log.take_notices()[-1]
    assert notes_in(review.path) == ({"a.txt": ["one", "two", "three", "four"]}, "")


def test_an_undo_is_written_back_and_can_still_be_redone(review):
    before = review.file.read_bytes()
    review.log.undo()
    review.file.write_bytes(before)
    review.log.catch_up()
    assert notes_in(review.path)[0] == {"a.txt": ["one", "two"]}
    review.log.redo()
    assert notes_in(review.path)[0] == ALL


def test_a_damaged_replacement_is_kept_under_another_name(review):
    review.file.write_bytes(b"rubbish" * 50)
    review.log.catch_up()
    (aside,) = review.path.parent.glob("review.marscope.damaged-*")
    assert aside.read_bytes() == b"rubbish" * 50
    assert aside.name in review.log.take_notices()[0]


def test_edits_that_are_written_back_do_not_override_newer_ones(review, write):
    theirs = write("theirs/a.txt", TEXT)
    their_file = write("theirs/review.marscope", review.older)
    log, (document,) = opened(theirs, annotator="colleague")
    note(log, document, "It", "newest")
    shutil.copy(their_file, review.file)
    review.log.catch_up()
    wanted = ["one", "two", "three", "newest"]
    assert [edit.note for edit in review.log.edits(review.document)] == wanted
    assert notes_in(review.path) == ({"a.txt": wanted}, "")
    assert str(review.log.undo()) == "It: note “three”"


def test_a_file_that_cannot_be_mended_is_told_once_and_again_at_the_end(review, run):
    review.execute("PRAGMA user_version = 99")
    newer = review.file.read_bytes()
    told = []
    for watch in (review.log.catch_up, review.log.catch_up, review.log.close):
        watch()
        told.append(["spare copy" in notice for notice in review.log.take_notices()])
    assert (told, review.file.read_bytes()) == ([[True], [], [True]], newer)
    review.file.unlink()
    assert run("history", review.path, "--restore")[0] == 0
    assert notes_in(review.path) == (ALL, "")


def test_an_older_copy_is_reported_by_commands_and_mended_by_the_next_review(review):
    review.file.write_bytes(review.older)
    notes, warnings = notes_in(review.path)
    assert (notes, "lacks 2 edits" in warnings) == ({"a.txt": ["one"]}, True)
    assert review.file.read_bytes() == review.older
    log, _ = opened(review.path)
    assert "wrote 2 edits back" in log.take_notices()[0]
    assert notes_in(review.path) == (ALL, "")
    assert str(log.undo()) == "It: note “three”"


def test_a_file_deleted_between_reviews_is_reported_and_restored_on_request(review, run):
    review.file.unlink()
    status, _, errors = run("history", review.path)
    assert (status, "lacks 3 edits" in errors, "no edits yet" in errors) == (0, True, False)
    log, (document,) = opened(review.path)
    assert not review.file.exists()
    note(log, document, "It", "afresh")
    opened(review.path)
    assert notes_in(review.path)[0] == {"a.txt": ["afresh"]}
    assert "wrote 3 edits back" in run("history", review.path, "--restore")[2]
    assert notes_in(review.path) == ({"a.txt": ["one", "two", "three", "afresh"]}, "")
    assert "Nothing to restore" in run("history", review.path, "--restore")[2]


def test_a_file_damaged_between_reviews_is_refused_until_it_is_restored(review, run):
    review.file.write_bytes(b"rubbish" * 50)
    status, _, errors = run("history", review.path)
    assert (status, "--restore" in errors, errors.count("\n")) == (2, True, 1)
    assert run("history", review.path, "--restore")[0] == 0
    assert notes_in(review.path) == (ALL, "")


def test_a_spare_copy_says_nothing_of_other_texts_in_the_same_folder(review, write):
    shutil.rmtree(review.path.parent)
    assert notes_in(write("texts/b.txt", "Something else. It differs.")) == ({}, "")


def test_a_cut_line_in_the_spare_copy_spoils_no_other(review, run):
    (spare,) = (data_folder() / "spares").iterdir()
    with spare.open("ab") as file:
        file.write(b'\n["edit","ab\xc3')
    review.add("four")
    review.file.unlink()
    run("history", review.path, "--restore")
    assert notes_in(review.path)[0] == {"a.txt": ["one", "two", "three", "four"]}


def test_an_edit_is_saved_though_no_spare_copy_can_be(write, monkeypatch):
    monkeypatch.setenv("MARSCOPE_DATA", str(write("a file", "")))
    assert notes_in(Review(write("a.txt", TEXT)).path) == (ALL, "")


@pytest.mark.parametrize("lock", ["BEGIN", "BEGIN IMMEDIATE", "BEGIN EXCLUSIVE"])
def test_only_a_save_waits_for_a_lock(review, waits, lock):
    with review.locked(lock):
        review.log.catch_up()
        review.log.close()
        assert (max(waits), review.log.take_notices()) == (0, [])
        with pytest.raises(MarscopeError, match=r"Not saved.*locked\)\. Close the other program"):
            review.add("four")
        assert max(waits) == database.PATIENCE
    assert notes_in(review.path) == (ALL, "")


def test_a_command_reads_a_locked_file_and_says_so(review, waits, run):
    with review.locked():
        status, output, errors = run("history", review.path, "--format", "json")
    assert (status, len(json.loads(output)), max(waits)) == (0, 3, safekeeping.MOMENT)
    assert ("locked" in errors, errors.count("\n")) == (True, 1)


def test_writing_back_is_tried_again_when_a_lock_has_gone(review, waits):
    review.file.write_bytes(review.older)
    with review.locked("BEGIN"):
        review.log.catch_up()
    assert (max(waits), "may lack saved edits" in review.log.take_notices()[0]) == (0, True)
    review.log.catch_up()
    assert notes_in(review.path) == (ALL, "")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_and_notes_that_are_not_utf_8_are_saved(write, run):
    path = write(os.fsdecode(b"d\xe9j\xe0/caf\xe9.txt"), TEXT)
    annotator = os.fsdecode(b"Zo\xeb")
    log, (document,) = opened(path, annotator=annotator)
    note(log, document, "It", "half \ud83d")
    copy = shutil.copy(path, path.with_name("copy.txt"))
    assert notes_in(path.parent) == ({path.name: ["half \\ud83d"]}, "")
    assert notes_in(copy) == ({}, "")
    assert run("history", path)[0] == 0
    path.write_text("A title\n\n" + TEXT)
    assert opened(path, annotator=annotator)[0].undo()


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\a b\r"), "file:////server/share/a%20b/r"),
        (PureWindowsPath(r"C:\texts\r"), "file:///C:/texts/r"),
        (PurePosixPath("/texts/100%?#/r"), "file:///texts/100%25%3F%23/r"),
    ],
)
def test_sqlite_is_never_given_a_host(path, uri):
    assert database.sqlite_uri(path) == uri


def test_resolve_warns_of_a_lost_review_only_if_it_reads_one(write, run):
    path = write("a.txt", "The lamp fell. It broke.")
    log, (document,) = opened(path)
    note(log, document, "It", "mine")
    log.close()
    path.with_name("review.marscope").unlink()
    assert "lacks 1 edit" in run("resolve", path, "--on", "THEME")[2]
    assert run("resolve", path, "--off", "THEME")[2] == ""


@pytest.fixture
def renamed(write):
    """A review whose folder has been renamed since."""
    review = Review(write("before/a.txt", TEXT))
    folder = review.path.parent.rename(review.path.parent.with_name("after"))
    review.path, review.file = folder / "a.txt", folder / "review.marscope"
    return review


@pytest.mark.parametrize("accident", ["deleted", "damaged", "older", "deleted, text changed"])
def test_the_spare_copy_is_found_after_the_folder_is_renamed(renamed, run, accident):
    renamed.file.unlink()
    if accident in ("damaged", "older"):
        renamed.file.write_bytes(renamed.older if accident == "older" else b"not a database" * 99)
    if "text" in accident:
        renamed.path.write_text(TEXT + "So was the door.")
    status, output, errors = run("history", renamed.path)
    assert "--restore" in errors
    status, output, errors = run("history", renamed.path, "--restore")
    assert (status, "three" in output, "back to it" in errors) == (0, True, True)
    assert notes_in(renamed.path) == (ALL, "")
    assert len(list(data_folder().glob("spares/*"))) == 1


def test_a_spare_copy_without_a_label_is_found_only_on_request(renamed, run):
    (spare,) = data_folder().glob("spares/*")
    lines = spare.read_bytes().splitlines()
    spare.write_bytes(b"\n".join(line for line in lines if not line.startswith(b"{")))
    renamed.file.unlink()
    assert notes_in(renamed.path) == ({}, "")
    run("history", renamed.path, "--restore")
    assert notes_in(renamed.path) == (ALL, "")


@pytest.mark.parametrize("is_review_deleted", [False, True])
def test_a_copy_of_a_text_is_not_given_the_spare_copy_of_its_original(
    review, write, run, is_review_deleted
):
    if is_review_deleted:
        review.file.unlink()
    copy = write("elsewhere/a.txt", TEXT)
    assert "Nothing to restore" in run("history", copy, "--restore")[2]
    assert notes_in(copy) == ({}, "")


def test_another_review_file_is_not_given_the_spare_copy(renamed, run):
    other = renamed.file.with_name("bob.marscope")
    assert "Nothing to restore" in run("history", renamed.path, "--restore", "--review", other)[2]
