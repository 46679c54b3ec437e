"""A sign-off covers the text that was signed, and no other."""

import json

import pytest

import marscope
from marscope.core.document import Mention, Scope, Span
from support.reviews import begin, do, exported, mark

SIGNED = "Nora bought a lamp. She was glad. It rained.\n"
ADDED = "Tom found a key. He kept it.\n"


def signed(write, scope=Scope.PRONOUNS):
    session = begin(write("a.txt", SIGNED))
    mark(session, 0, "Nora")
    do(session, "sign off", scope=scope)
    return session.entry.document.path


def states(path):
    return [truth.state.value for truth in begin(path).entry.key.truths]


@pytest.mark.parametrize("scope", Scope)
@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (SIGNED + ADDED, ["linked", "none", "unknown", "unknown"]),
        (ADDED + SIGNED, ["unknown", "unknown", "linked", "none"]),
        (SIGNED + "It rained.", ["linked", "none", "unknown"]),
        (SIGNED.replace("rained", "broke"), ["linked", "unknown"]),
        ("Its title\n\n" + SIGNED, ["unknown", "linked", "none"]),
        (SIGNED.replace("It ", "It\r\n  "), ["linked", "none"]),
    ],
    ids=["after", "before", "repeated", "changed", "title", "wrapped"],
)
def test_new_and_changed_sentences_are_undecided(write, scope, text, wanted):
    path = signed(write, scope)
    write("a.txt", text)
    assert states(path) == wanted
    assert begin(path).entry.key.gold.is_signed_off(scope) == ("unknown" not in wanted)


def test_only_signed_phrases_are_known_to_be_no_mentions(write):
    path = signed(write, Scope.ALL)
    write("a.txt", SIGNED + ADDED)
    entry = begin(path).entry

    def is_known(words):
        start = entry.document.text.index(words)
        return entry.key.is_known(entry.key.placed(Mention((Span(start, start + len(words)),))))

    assert (is_known("a lamp"), is_known("a key")) == (True, False)


@pytest.mark.parametrize("to", ["conllu", "conll", "brat", "jsonlines"])
def test_status_and_exports_say_so_until_it_is_signed_again(write, run, to):
    path = signed(write)
    write("a.txt", SIGNED + ADDED)
    (row,) = json.loads(run("status", path, "--format", "json")[1])
    assert (row["signed_off"], row["changed_since"]) == ("pronouns", True)
    scores = marscope.evaluate(exported(path, to))
    assert (scores.A, scores.N, scores.unknown, scores.gold) == (1, 1, 2, "partial")

    do(begin(path), "sign off", scope=Scope.PRONOUNS)
    assert states(path) == ["linked", "none", "none", "none"]
    assert not json.loads(run("status", path, "--format", "json")[1])[0]["changed_since"]


def test_a_sign_off_without_its_sentences_is_found_only_at_the_beginning(write, monkeypatch):
    monkeypatch.setattr("marscope.store.records.signed_sentences", lambda text: ())
    path = signed(write)
    write("a.txt", SIGNED + ADDED)
    assert states(path) == ["linked", "none", "unknown", "unknown"]
    write("a.txt", ADDED + SIGNED)
    assert states(path) == ["unknown", "unknown", "linked", "unknown"]


@pytest.mark.parametrize(
    "text",
    [
        SIGNED.replace("Nora", "Eve"),
        SIGNED.replace("Nora bought a lamp. ", ""),
        SIGNED + "\n" + SIGNED,
    ],
    ids=["antecedent changed", "antecedent deleted", "text doubled"],
)
def test_a_pronoun_whose_edit_no_longer_applies_is_undecided(write, text):
    path = signed(write)
    write("a.txt", text)
    assert states(path)[:2] == ["unknown", "none"]
    assert begin(path).entry.key.gold.has_changed_since_sign_off(Scope.PRONOUNS)
