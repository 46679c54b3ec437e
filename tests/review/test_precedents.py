"""Lessons that need no fitting: removed phrases, and names that were linked by hand."""

from marscope.annotate import recording
from marscope.core.document import Scope
from marscope.evaluation.case import cases
from support.reviews import begin, do

LAST = "Ann came in the end. Tom left in the end. Ann liked the end."
NAMES = "Margaret Hale sang. Daisy smiled. Tom nodded. Daisy Reed left. Tom followed Daisy."


def proposed(session, document=0):
    return [case.text for case in cases(session.run, document)]


def test_a_removed_phrase_is_not_proposed_again_after_the_same_word(write):
    session = begin(write("a.txt", LAST), mentions=Scope.ALL)
    assert proposed(session).count("the end") == 3
    do(session, "remove", "the end")
    assert proposed(session) == ["Ann", "Tom", "Ann", "the end"]
    recording.undo(session)
    assert proposed(session).count("the end") == 3


def test_that_holds_in_other_documents_and_after_a_restart(write, tmp_path):
    write("a.txt", LAST)
    write("b.txt", "Ida won in the end.")
    do(begin(tmp_path, mentions=Scope.ALL), "remove", "the end")
    session = begin(tmp_path, mentions=Scope.ALL)
    session.open_document(1)
    assert proposed(session, 1) == ["Ida"]


def test_to_add_such_a_phrase_brings_the_others_back(write):
    session = begin(write("a.txt", LAST), mentions=Scope.ALL)
    do(session, "remove", "the end")
    do(session, "add", "the end")
    assert proposed(session).count("the end") == 3


def test_new_boundaries_withhold_nothing(write):
    session = begin(write("a.txt", LAST), mentions=Scope.ALL)
    do(session, "resize", "the end", "end")
    assert proposed(session).count("the end") == 2


def test_a_link_between_two_names_carries_to_their_later_mentions(write):
    session = begin(write("a.txt", NAMES), mentions=Scope.ALL)

    def last_answer():
        session.open_near(0, NAMES.rindex("Daisy"))
        return session.question.answer_text

    assert last_answer() != "Margaret Hale"
    do(session, "link", "Daisy", "Margaret Hale")
    assert last_answer() == "Margaret Hale"
    recording.record(session, session.question.acceptance())
    assert len(session.question.chain) == 2
