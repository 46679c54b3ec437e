"""Rows for a clause and for a split antecedent."""

import json

import pytest

from marscope.annotate import chain_edits, moving, recording
from marscope.core.document import Scope, Span
from support.reviews import begin, do, exported

RACE = "Nora lost the race. It surprised everyone."
PHONE = "Leila phoned Marcus. They talked for an hour."


def at(write, text, words, scope=Scope.ALL):
    session = begin(write("a.txt", text), mentions=scope)
    session.open_near(0, text.rindex(words))
    return session


def offers(session):
    return [row for row in session.question.choices if row.parts]


@pytest.mark.parametrize(
    ("text", "anaphor", "first"),
    [
        ("Omar wants to sell the farm. I doubt it.", "it", "Omar wants to sell the farm."),
        (PHONE, "They", "Leila + Marcus"),
        ("Leila phoned Marcus about the plumber. Their roof leaked.", "Their", "Leila + Marcus"),
        ("Marcus met a nurse. Marcus smiled. They left.", "They", "a nurse + Marcus"),
        ("Leila phoned Marcus. She was late. They argued.", "They", "Leila + Marcus"),
        ("I met Leila at the gate. We walked home.", "We", "I + Leila"),
    ],
)
def test_the_likeliest_comes_first(write, text, anaphor, first):
    row = offers(at(write, text, anaphor))[0]
    assert sorted(row.text.split(" + ")) == sorted(first.split(" + "))
    assert row.number


@pytest.mark.parametrize(
    ("text", "anaphor", "clause"),
    [
        ("The ferry sank. That worried the town.", "That", "The ferry sank."),
        ("But we missed the train, and this cost us a day.", "this", "we missed the train"),
        pytest.param(
            "Ida said that the roof is leaking. This is serious.",
            "This",
            "the roof is leaking",
            marks=pytest.mark.xfail(reason="the whole sentence comes first", strict=True),
        ),
        ("If you skip a meal, this can make you tired.", "this", "you skip a meal"),
        ("The pump failed. Oh. That was bad.", "That", "The pump failed."),
    ],
)
def test_the_resolver_ranks_the_clause_first_for_a_demonstrative(write, text, anaphor, clause):
    rows = at(write, text, anaphor).question.choices
    assert [row.text for row in rows if row.number == 1] == [clause]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Nora bought a lamp. She polished it.", "it"),
        ("Nora lost the race. It is raining.", "It"),
        ("Nora lost the race. This race was long.", "This"),
        ("Nora thinks that this is odd.", "this"),
        ("Leila phoned Marcus about the workers. They left.", "They"),
        ("Leila phoned Marcus. He found the keys and hid them.", "them"),
        ("Leila and Marcus came. They talked.", "They"),
        ("Leila is a nurse. They like her.", "They"),
        ("Leila phoned Marcus. We left.", "We"),
    ],
)
def test_nothing_is_offered_where_it_is_unlikely(write, text, words):
    assert not offers(at(write, text, words))


@pytest.mark.parametrize("is_blind", [False, True])
@pytest.mark.parametrize("other_layout", [False, True])
@pytest.mark.parametrize("scope", Scope)
@pytest.mark.parametrize(
    ("text", "anaphor", "marked"),
    [(RACE, "It", ["Nora lost the race."]), (PHONE, "They", ["Leila", "Marcus"])],
    ids=["clause", "pair"],
)
def test_a_row_makes_the_edit_of_marking(
    write, text, anaphor, marked, scope, other_layout, is_blind
):
    session = at(write, text, anaphor, scope)
    if other_layout:
        session.toggle_layout()
    if is_blind:
        session.toggle_blind()
    case, (row,) = session.question, offers(session)
    assert not case.choices[case.start].parts
    numbers = [row.number for row in case.choices if row.number]
    assert numbers == list(range(1, len(numbers) + 1))

    spans = [Span(start := text.index(words), start + len(words)) for words in marked]
    edit = chain_edits.picking(session, row)
    assert edit == chain_edits.linking_to_spans(session, case.mention, spans, len(spans) == 1)

    recording.record(session, edit)
    assert not offers(session)
    assert session.question.choices[session.question.start].is_gold
    assert " + ".join(marked) in session.question.gold_text
    recording.undo(session)
    assert not session.entry.key.gold.entities()
    assert offers(session) == [row]


def test_a_clause_that_was_removed_is_not_offered_again(write):
    session = at(write, "The ferry sank. That worried the town.", "That")
    do(session, "remove", "The ferry sank.")
    assert "The ferry sank." not in [row.text for row in session.question.choices]


def test_a_clause_from_a_row_needs_no_decision_and_is_exported(write):
    session = at(write, RACE, "It")
    recording.record(session, chain_edits.picking(session, offers(session)[0]))
    session.open_document(0)
    left = [session.question.text]
    while moving.step_to_unreviewed(session, 1):
        left.append(session.question.text)
    assert left == ["Nora", "the race", "everyone"]
    written = json.loads(exported(session.entry.document.path, "jsonlines").read_text())
    assert written["clusters"] == [[[0, 4], [5, 5]]]
