"""An answer that may name another mention of the picked entity is neither right nor wrong."""

import pytest

import marscope
from marscope.annotate import recording
from marscope.core.document import Scope
from support.reviews import begin, do, exported, mark

TEXT = "Nora bought a lamp and a rug. The lamp was green. It stood by the door.\n"


@pytest.fixture
def session(write):
    session = begin(write("a.txt", TEXT))
    assert session.question.answer_text == "The lamp"
    return session


def counts(session):
    """The right answers, all that are judged, and the unmerged, on screen and in `evaluate`."""
    result = marscope.evaluate(session.entry.document.path)
    assert (session.scores().correct_A, session.scores().A) == (result.correct_A, result.A)
    return result.correct_A, result.A, result.review.unmerged


def test_it_counts_once_the_two_are_merged(session):
    mark(session, 0, "a lamp")
    assert counts(session) == (0, 0, 1)
    recording.record(session, session.merge_to_offer())
    assert counts(session) == (1, 1, 0)


@pytest.mark.parametrize("denial", ["add", "sign off"])
def test_it_is_wrong_once_the_two_are_said_to_differ(session, denial):
    mark(session, 0, "a lamp")
    if denial == "add":
        do(session, "add", "The lamp")
    else:
        do(session, "sign off", scope=Scope.ALL)
    assert counts(session) == (0, 1, 0)
    recording.undo(session)
    assert counts(session) == (0, 0, 1)


def test_to_sign_off_the_pronouns_says_nothing_of_nouns(session):
    mark(session, 0, "a lamp")
    do(session, "sign off", scope=Scope.PRONOUNS)
    assert counts(session) == (0, 0, 1)


def test_an_answer_that_is_nothing_like_the_pick_is_wrong(session):
    mark(session, 0, "a rug")
    assert counts(session) == (0, 1, 0)


@pytest.mark.parametrize("to", ["conllu", "conll", "brat", "jsonlines"])
def test_an_export_gives_the_same_figures(session, to):
    mark(session, 0, "a lamp")
    result = marscope.evaluate(exported(session.entry.document.path, to))
    assert (result.A, result.review.unmerged) == (0, 1)
