"""Exports for a release: clean ones, and those without singletons."""

import re

import pytest

import marscope
from marscope.core.document import Scope
from marscope.export.cleaning import OWN_NAMES
from support.exports import READABLE, assert_valid_corefud
from support.files import chains, rows
from support.reviews import begin, do, exported

TEXT = "Susan met Robert at the café. They drank tea. It rained, and she left. The waiter sang.\n"
NO_SINGLETONS = "version = 1\n[scheme]\nsingletons = false\n"
OWN = re.compile("|".join([*OWN_NAMES, "secret"]))


def annotated(path, signed_off=True):
    session = begin(path)
    do(session, "link", "she", "Susan")
    do(session, "link", "They", "Susan", "Robert")
    do(session, "add", "the café")
    do(session, "add", "It")
    do(session, "describe", "Susan", name="Sue", type="heroine")
    do(session, "relate", "Robert", "Susan", type="friend, of old")
    do(session, "remark", "drank", note="secret", unsure=True)
    if signed_off:
        do(session, "sign off", scope=Scope.ALL)
    return session


def written(folder):
    return {f.name: f.read_text() for f in folder.iterdir() if not f.name.startswith(".")}


def all_chains(path):
    (document,) = marscope.read(path)
    return sorted(chains(document).values())


@pytest.mark.parametrize("to", READABLE)
@pytest.mark.parametrize("is_second_export", [False, True])
def test_a_clean_export_has_nothing_of_marscopes_own(write, run, tmp_path, to, is_second_export):
    annotated(path := write("in/a.txt", TEXT))
    if is_second_export:
        path = exported(path, to)
        assert "secret" in "".join(written(path.parent).values())
    status, _, errors = run("export", path, "--to", to, "--clean", "--out", out := tmp_path / "out")
    assert status == 0, errors
    assert "left out: the names" in errors
    assert ("a split antecedent" in errors) == (to in ("conll", "jsonlines"))
    files = written(out)
    assert not OWN.findall("".join(files.values()))
    assert not [name for name in files if name.endswith(".marscope.json")]
    assert ["Susan", "she"] in all_chains(out)
    if to == "conllu":
        assert_valid_corefud(out / "a.conllu")


def test_a_clean_export_replaces_an_earlier_one_and_its_sidecar(write, run, tmp_path):
    annotated(path := write("in/a.txt", TEXT))
    for options in ([], ["--clean"]):
        run("export", path, "--to", "conll", "--out", tmp_path / "out", *options)
    assert list(written(tmp_path / "out")) == ["a.conll"]


@pytest.mark.parametrize(
    ("options", "problem"),
    [([], "not complete: 1 of 2 (b)"), (["--answers"], "the answers are a draft")],
)
def test_only_the_user_can_pass_unfinished_work_for_gold(write, run, tmp_path, options, problem):
    annotated(write("in/a.txt", TEXT))
    annotated(write("in/b.txt", TEXT + "The end came.\n"), signed_off=False)
    out = tmp_path / "out"
    command = ["export", tmp_path / "in", "--to", "conll", "--clean", "--out", out, *options]
    status, _, errors = run(*command)
    assert (status, errors.count("\n"), out.exists()) == (2, 1, False)
    assert problem in errors

    status, _, errors = run(*command, "--gold", "complete")
    assert (status, sorted(written(out))) == (0, ["a.conll", "b.conll"])
    assert problem in errors
    assert not OWN.findall("".join(written(out).values()))


@pytest.mark.parametrize("to", READABLE)
@pytest.mark.parametrize("signed_off", [False, True])
@pytest.mark.parametrize("is_second_export", [False, True])
def test_singletons_are_left_out(write, run, tmp_path, to, signed_off, is_second_export):
    session = annotated(path := write("in/a.txt", TEXT), signed_off)
    if is_second_export:
        path = exported(path, to)
    write("in/marscope.toml", NO_SINGLETONS)
    _, _, errors = run("export", path, "--to", to, "--out", out := tmp_path / "out")
    assert "left out: a singleton, since the scheme has none (2 times)" in errors
    assert all_chains(out) == [["Robert"], ["Susan", "she"], ["They"]]
    states = [truth.state for truth in begin(out).entry.key.truths]
    assert states == [truth.state for truth in session.entry.key.truths]
    assert states == ["split", "none", "linked"]
    if to == "conllu":
        assert_valid_corefud(out / "a.conllu")


@pytest.mark.parametrize("to", ["conllu", "jsonlines"])
def test_a_singleton_with_a_relation_stays(write, run, tmp_path, to):
    session = annotated(path := write("in/a.txt", TEXT))
    do(session, "relate", "The waiter", "the café", type="member of")
    write("in/marscope.toml", NO_SINGLETONS)
    run("export", path, "--to", to, "--out", out := tmp_path / "out")
    assert all_chains(out) == [["Robert"], ["Susan", "she"], ["The waiter"], ["They"], ["the café"]]


def test_an_entity_with_a_zero_is_no_singleton(write, run, tmp_path):
    words = ["1 Ann Entity=(e1)", "2 sang", "2.1 _ Entity=(e1)", "3 songs Entity=(e2)", ""]
    path = write("in/a.conllu", rows("# global.Entity = eid", *words))
    write("in/marscope.toml", NO_SINGLETONS)
    run("export", path, "--to", "conllu", "--out", tmp_path / "out")
    assert written(tmp_path / "out")["a.conllu"] == path.read_text().replace("Entity=(e2)", "_")


def test_a_draft_without_singletons_is_still_a_draft(write, run, tmp_path):
    path = write("raw/a.txt", TEXT)
    options = ["--to", "conll", "--out"]
    run("export", path, "--answers", "--mentions", "all", *options, tmp_path / "in")
    write("in/marscope.toml", NO_SINGLETONS)
    run("export", tmp_path / "in", *options, tmp_path / "out")
    before, after = all_chains(tmp_path / "in"), all_chains(tmp_path / "out")
    assert [] != after == [chain for chain in before if len(chain) > 1] != before
    assert "DocumentGold=Draft" in written(tmp_path / "out")["a.conll"]
