"""A chain keeps its letter."""

from marscope.annotate import recording
from marscope.annotate.letters import lasting_letter
from marscope.core.document import Scope
from support.reviews import begin, do

TEXT = "Ann met Bob and Eve. The cook smiled. The boy ran. The girl sang. The singer left."


def letters(session):
    overview = session.overview
    return {r.letter: overview.name(r) for r in map(overview.of_entity, overview.chains())}


def test_a_letter_outlasts_edits_merges_undo_and_a_restart(write):
    session = begin(path := write("a.txt", TEXT), mentions=Scope.ALL)
    do(session, "link", "The girl", "Eve")
    do(session, "link", "The boy", "Bob")
    do(session, "link", "The cook", "Ann")
    do(session, "link", "The singer", "Ann")
    before = {"a": "Eve", "b": "Bob", "c": "Ann"}
    assert letters(session) == before
    do(session, "merge", "Ann", "Eve")
    assert letters(session) == {"a": "Ann", "b": "Bob"}
    assert session.overview.with_letter("c") is None
    recording.undo(session)
    assert letters(session) == before
    recording.redo(session)
    do(session, "split", "The girl", "The singer")
    do(session, "remove", "Ann")
    after = {"a": "Eve", "b": "Bob", "d": "The girl"}
    assert letters(session) == after == letters(begin(path, mentions=Scope.ALL))


def test_a_lone_mention_that_takes_in_a_chain_takes_its_letter(write):
    session = begin(write("a.txt", TEXT), mentions=Scope.ALL)
    do(session, "add", "Eve")
    do(session, "link", "The singer", "The girl")
    do(session, "link", "The girl", "Eve")
    do(session, "link", "The boy", "Bob")
    assert letters(session) == {"a": "Eve", "b": "Bob"}


def test_no_letter_is_the_beginning_of_another():
    found = [lasting_letter(number) for number in range(1, 2000)]
    assert found[:2] + found[23:26] == ["a", "b", "z", "Aa", "Ab"]
    assert len(set(found)) == len(found)
    assert all(letter[-1].islower() and letter[:-1] == letter[:-1].upper() for letter in found)
