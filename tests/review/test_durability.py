"""Edits outlive crashes, other terminals, full disks, changed texts and releases."""

import json
import signal
import sqlite3
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import marscope
from marscope.annotate import recording
from marscope.core.document import Span
from marscope.store.anchors import UnwrappedText
from marscope.store.log import Log
from support.reviews import antecedents, begin, mark

TEXT = (
    "The lamp stood on a table by the window. It was green.\n\n"
    "Susan bought a kettle in the market last week. It leaked on the first day.\n"
)
WRITER = """
import itertools, sys, marscope
from marscope.core.document import Mention, Span
from marscope.core.edits import Action, Edit
from marscope.store.log import Log
(document,) = marscope.read(sys.argv[1])
log, it = Log([document], annotator=sys.argv[2]), Mention((Span(41, 43),), (Span(41, 43),))
for n in range(int(sys.argv[3])):
    log.add(document, Edit(Action.REMARK, it, note=f"{sys.argv[2]}{n}"))
    print(n, flush=True)
"""


def writer(*arguments):
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, *map(str, arguments)], stdout=subprocess.PIPE
    )


def notes(path):
    (document,) = marscope.read(path)
    return [edit.note for edit in Log([document]).edits(document)]


@pytest.fixture
def reviewed(write):
    session = begin(path := write("a.txt", TEXT))
    mark(session, 0, "The lamp")
    mark(session, 1, "a kettle")
    return path


def test_every_edit_that_was_reported_survives_sigkill(write):
    with writer(path := write("a.txt", TEXT), "a", 10**6) as process:
        for _ in range(20):
            process.stdout.readline()
        process.send_signal(signal.SIGKILL)
        reported = 20 + len(process.stdout.readlines())
    assert notes(path)[:reported] == [f"a{n}" for n in range(reported)]


def test_two_programs_that_write_at_once_lose_nothing(write):
    with writer(path := write("a.txt", TEXT), "a", 40) as one, writer(path, "b", 40) as two:
        assert (one.wait(), two.wait()) == (0, 0)
    assert sorted(notes(path)) == sorted(f"{who}{n}" for who in "ab" for n in range(40))


def test_another_terminals_edit_arrives_and_is_not_undone_from_here(write):
    here, there = begin(path := write("a.txt", TEXT)), begin(path)
    mark(there, 0, "a table")
    assert (here.catch_up(), here.catch_up()) == (True, False)
    assert recording.undo(here) == "Nothing to undo"
    assert (antecedents(here), here.scores().P) == (["a table", ""], 1)


def test_a_full_disk_shows_at_once_and_changes_nothing(reviewed, monkeypatch):
    session, connect = begin(reviewed), sqlite3.connect

    def on_a_full_disk(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 1")
        return db

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", on_a_full_disk)
        with pytest.raises(marscope.MarscopeError, match=r"Not saved.*disk is full"):
            recording.record(session, *[session.question.denial()] * 50)
    assert antecedents(session) == antecedents(begin(reviewed)) == ["The lamp", "a kettle"]


def test_a_review_file_that_is_deleted_under_a_session_is_made_whole_again(reviewed):
    session = begin(reviewed)
    reviewed.with_name("review.marscope").unlink()
    mark(session, 0, "a table")
    assert antecedents(begin(reviewed)) == ["a table", "a kettle"]


@pytest.mark.parametrize(
    ("changed", "wanted"),
    [
        ("A title\n\n" + TEXT, ["The lamp", "a kettle"]),
        (TEXT.replace(" a ", "\na  "), ["The lamp", "a kettle"]),
        (TEXT.replace("window", "windows"), ["The lamp", "a kettle"]),
        ("\n\n".join(TEXT.strip().split("\n\n")[::-1]), ["a kettle", "The lamp"]),
        (TEXT.replace("a kettle", "a teapot"), ["The lamp", ""]),
        (TEXT.replace("It was green.", "Nobody ever moved it."), ["", "a kettle"]),
    ],
    ids=["title", "wrapping", "typo", "reordered", "antecedent gone", "pronoun gone"],
)
def test_edits_follow_their_words_and_the_rest_are_listed_and_kept(reviewed, run, changed, wanted):
    reviewed.write_text(changed)
    assert antecedents(begin(reviewed)) == wanted
    assert ("kept in review.marscope but not applied" in run("evaluate", reviewed)[2]) == (
        "" in wanted
    )
    states = [row["state"] for row in json.loads(run("history", reviewed, "--format", "json")[1])]
    assert states.count("text changed") == wanted.count("")
    reviewed.write_text(TEXT)
    assert antecedents(begin(reviewed)) == ["The lamp", "a kettle"]


SENTENCES = [f"The {noun} fell. It broke." for noun in "cup jar vase pot lid pan".split()]


@given(st.integers(0, 5), st.lists(st.sampled_from(SENTENCES), max_size=8, unique=True))
def test_among_like_sentences_an_edit_never_lands_on_another(which, kept):
    old, new = " ".join(SENTENCES), " ".join(kept)
    at = old.index(SENTENCES[which]) + SENTENCES[which].index("It")
    found = UnwrappedText(new).locate(UnwrappedText(old).anchor(Span(at, at + 2)))
    assert found is None or new[: found + len("It broke.")].endswith(SENTENCES[which])
