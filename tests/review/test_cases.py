"""Errors, slices and suspects go by the mention, in either scope."""

import pytest

from marscope.annotate import chain_edits, moving, recording
from marscope.annotate.session import Slice
from marscope.core.document import Scope, Span
from marscope.studies.diagnosis.query import Query
from support.chains import jsonlines
from support.reviews import begin, do

# Gold has slipped: it takes the second "Anna Berg" for Tom, and "He" for the ladder.
SLIPS = (
    "[1 Anna Berg] met [2 Tom Hall] . [2 Tom Hall] bought [3 a ladder] . [3 He] smiled . "
    "[2 Anna Berg] climbed [3 the ladder] . [3 It] broke ."
)
RAW = "Anna Berg met Tom Hall. Tom Hall bought a ladder. He smiled. Anna Berg left."


def narrow(session, text):
    query = Query(text)
    return session.narrow(Slice(text, query.holds, has_document=query.has_document))


def visited(session, step):
    found = []
    while step(session, 1):
        found.append(session.question.text)
    return found


def sliced(session, text):
    session.narrow(None)
    session.open_document(0)
    return [session.question.text, *visited(session, moving.step)] if narrow(session, text) else []


@pytest.fixture
def slips(write):
    return write("slips.jsonlines", jsonlines(SLIPS))


def test_errors_are_those_of_all_the_mentions_in_scope(slips):
    assert sliced(begin(slips), "wrong") == ["He"]
    session = begin(slips, mentions=Scope.ALL)
    assert visited(session, moving.step_to_error) == ["He", "Anna Berg"]
    assert sliced(session, "wrong") == ["He", "Anna Berg"]


def test_a_name_in_the_wrong_chain_is_suspect(slips):
    assert sliced(begin(slips, mentions=Scope.ALL), "suspect kind:name") == ["Anna Berg"]


@pytest.mark.parametrize(
    ("query", "mentions"),
    [
        ("form:ladder", ["a ladder", "the ladder"]),
        ("kind:noun gold:linked correct", ["the ladder"]),
        ("role:object -kind:name", ["a ladder", "the ladder"]),
        ("kind:name dist:0", ["Tom Hall", "Anna Berg"]),
        ("kind:name gold:none", ["Anna Berg", "Tom Hall"]),
    ],
)
def test_a_slice_has_any_mention_that_matches(slips, query, mentions):
    assert sliced(begin(slips, mentions=Scope.ALL), query) == mentions


def test_the_figures_of_a_slice_are_those_of_its_pronouns(slips):
    session = begin(slips, mentions=Scope.ALL)
    narrow(session, "form:it,ladder")
    assert (session.scores().P, session.scores().SR) == (1, 100)


def test_a_slice_keeps_a_mention_that_is_flagged_resized_or_decided(write):
    session = begin(write("a.txt", RAW), mentions=Scope.ALL)
    do(session, "remark", "a ladder", unsure=True)
    assert narrow(session, "unsure unreviewed")
    do(session, "resize", "a ladder", "ladder")
    do(session, "add", "ladder")
    session.open_document(0)
    assert visited(session, moving.step) == ["ladder"]


def test_an_answer_is_not_judged_until_gold_says_where_it_belongs(write):
    session = begin(write("a.txt", RAW), mentions=Scope.ALL)
    assert sliced(session, "wrong") == sliced(session, "correct") == []
    second = session.entry.document.text.rindex("Tom")
    session.open_near(0, second)
    other = next(row for row in session.question.choices if row.text == "Anna Berg")
    recording.record(session, session.question.edit_for(other))
    assert sliced(session, "wrong") == []  # The first "Tom Hall" may be Anna too.
    do(session, "add", "Tom Hall")
    assert sliced(session, "wrong") == ["Tom Hall"]


@pytest.mark.parametrize("scope", Scope)
def test_the_first_pronoun_of_a_chain_keeps_it_when_it_is_denied_an_antecedent(write, scope):
    path = write("a.jsonlines", jsonlines("[1 They] came . [1 They] saw [2 Tom] and left ."))
    session = begin(path, mentions=scope)
    recording.record(session, session.question.denial())
    assert len(session.question.chain) == 1


@pytest.mark.parametrize("scope", Scope)
def test_nothing_is_undecided_once_all_is_accepted(write, scope):
    session, whole = begin(write("a.txt", RAW), mentions=scope), Span(0, len(RAW))
    assert len(chain_edits.undecided(session, whole)) == (6 if scope is Scope.ALL else 1)
    recording.record(session, *chain_edits.accepting(session, whole))
    assert chain_edits.undecided(session, whole) == []
    assert sliced(session, "wrong") == []


def test_chains_are_scored_against_all_gold_again_after_a_blind_review(slips):
    session = begin(slips, mentions=Scope.ALL)
    before = session.run.conll
    session.toggle_blind()
    do(session, "remark", "a ladder", note="check")
    session.toggle_blind()
    assert session.run.conll == before > 0
