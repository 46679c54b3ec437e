"""An export destroys nothing, leaks nothing, and is never read back as more than it is."""

import os
import shutil

import pytest

import marscope
from marscope.annotate import edits, recording
from support.exports import READABLE
from support.reviews import begin, exported, mark
from support.screens import review, shown, until

TEXT = "Nora bought a lamp. She liked it. It rained.\n"
ANN = "T1\tMention 0 4\tNora\nT2\tMention 20 23\tShe\n*\tCoref T1 T2\n"


@pytest.fixture
def raw(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write("raw/a.txt", TEXT)


def test_a_file_that_marscope_did_not_write_is_kept(raw, write, run):
    ann = write("gold/a.ann", ANN)
    status, _, errors = run("export", "raw", "--to", "brat", "--out", "gold")
    assert (status, "the old file is kept as a.ann.bak" in errors) == (0, True)
    assert ann.with_name("a.ann.bak").read_text() == ANN


def test_an_export_is_replaced_without_a_copy_until_somebody_changes_it(raw, run, tmp_path):
    def copies(source="raw", *options):
        run("export", source, "--to", "brat", "--out", "gold", *options)
        return len(list(tmp_path.glob("gold/a.ann*.bak")))

    assert copies() == 0
    mark(begin(raw), 0, "Nora")
    assert copies() == 0
    assert copies("raw", "--answers") == 1
    assert copies(shutil.copytree("raw", "other")) == 2
    (tmp_path / "gold/a.ann").write_text(ANN + "\n")
    assert copies("other") == 3


@pytest.mark.parametrize(
    "command",
    [
        "tune samples --folds 0 --out old.toml",
        "train scores samples --folds 0 --out old.toml",
        "train it samples --out old.gz",
        "report samples --tables 1 --html old.html",
    ],
)
def test_every_command_keeps_what_it_replaces(raw, samples, write, run, command):
    old = write(command.split()[-1], "my own work")
    status, _, errors = run(*command.split())
    assert (status, f"kept as {old.name}.bak" in errors) == (0, True), errors
    assert old.with_name(f"{old.name}.bak").read_text() == "my own work"


@pytest.mark.skipif(os.name == "nt", reason="there files take their folder's permissions")
def test_a_private_file_and_its_copy_stay_private(raw, write, run):
    ann = write("gold/a.ann", ANN)
    ann.chmod(0o600)
    run("export", "raw", "--to", "brat", "--out", "gold")
    assert {path.stat().st_mode & 0o777 for path in ann.parent.glob("a.ann*")} == {0o600}
    assert ann.with_suffix(".txt").stat().st_mode == raw.stat().st_mode


@pytest.mark.parametrize("to", READABLE)
def test_an_export_inside_the_corpus_is_not_read_along_with_it(raw, run, tmp_path, to):
    for _ in range(2):
        assert run("export", "raw", "--to", to, "--out", "raw/release")[0] == 0
    moved = (tmp_path / "raw").rename(tmp_path / "moved")
    run("export", moved / "release", "--to", "jsonlines", "--out", moved / "again")
    (moved / "a.txt").rename(moved / "b.txt")
    assert [document.path.parent.name for document in marscope.read(moved)] == ["moved"]
    assert len(marscope.read(moved / "release")) == 1
    annotation = next(f for f in moved.glob("release/a.*") if f.suffix != ".txt")
    annotation.write_text(annotation.read_text() + "\n")
    assert "an export that was changed since" in run("status", moved)[2]
    (moved / "b.txt").unlink()
    assert [document.path.parent.name for document in marscope.read(moved)] == ["release"]


@pytest.mark.parametrize("to", READABLE)
def test_a_draft_is_no_gold_until_the_user_says_so(raw, run, to):
    run("export", "raw", "--to", to, "--out", "draft", "--answers")
    status, _, errors = run("evaluate", "draft")
    assert (status, "a resolver's draft" in errors) == (2, True)
    assert marscope.evaluate("draft", preset="plus", gold="complete").SR == 100

    mark(begin(raw), 0, "Nora")
    assert marscope.evaluate("raw", system="draft").correct_A == 1
    run("export", "draft", "--gold", "complete", "--to", to, "--out", "corrected")
    assert marscope.evaluate("corrected", preset="plus").SR == 100


@pytest.mark.parametrize("to", READABLE)
def test_a_review_of_a_draft_exports_only_what_was_decided(raw, run, tmp_path, to):
    run("export", "raw", "--to", to, "--out", "draft", "--answers")
    path = marscope.read("draft")[0].path.resolve()
    mark(begin(path), 0, "Nora")
    scores = marscope.evaluate(exported(path, to))
    assert (scores.A, scores.N, scores.unknown) == (1, 0, 2)


@pytest.mark.parametrize("to", ["conll", "jsonlines"])
def test_a_partial_export_stays_partial_without_its_sidecar(write, to):
    session = begin(write("a.txt", TEXT + "He sat, and he ate."))
    mark(session, 0, "Nora")
    key = session.entry.key
    recording.record(session, edits.joining(key, key.pronouns[4], key.pronouns[3]))
    path = exported(session.entry.document.path, to)
    with_sidecar = marscope.evaluate(path)
    path.with_name(f"{path.name}.marscope.json").unlink()
    without = marscope.evaluate(path)
    assert (without.A, without.N, without.unknown) == (1, 0, with_sidecar.unknown)
    assert "sidecar" in without.review.warnings[0]


@pytest.mark.parametrize("row", range(4))
async def test_a_blind_review_exports_only_the_annotators_own_edits(raw, write, tmp_path, row):
    write("raw/a.ann", ANN)
    mark(begin(raw, annotator="bob"), 1, "a lamp")
    async with review(raw, annotator="ann") as pilot:
        await pilot.press("b", "n", "n", "x", "s")
        assert "your own edits alone" in shown(pilot)
        assert "answers" not in shown(pilot)
        await pilot.press(*["j"] * row, "enter", "enter")
        await until(pilot, "Wrote")
    (folder,) = tmp_path.glob("raw/a-*")
    scores = marscope.evaluate(folder)
    assert (scores.A, scores.N, scores.unknown) == (0, 1, 2)


@pytest.mark.parametrize("command", ["rewrite", "resolve", "export --to conll --out out"])
def test_an_empty_text_does_not_stop_a_folder(raw, write, run, command):
    write("raw/empty.txt", "\n")
    assert run(*command.split(), "raw")[0] == 0
    assert run(*command.split(), "raw/empty.txt")[0] == 2
