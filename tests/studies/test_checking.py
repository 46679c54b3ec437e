"""Findings about gold, and their mends."""

import json
import random

import pytest

from marscope.annotate import recording
from marscope.core.document import Scope
from marscope.core.project import Scheme
from marscope.studies.checking.checker import findings_in, standing
from marscope.studies.checking.findings import Kind
from support.chains import STORY, jsonlines
from support.reviews import begin, do, final_gold

SOUND = (
    "[1 Anna Berg] met [2 Tom Hall] . [2 He] bought [3 a ladder] , and [2 he] painted [3 it] . "
    "[1 Anna Berg] climbed [3 the ladder] . [1 She] laughed , and [1 she] thanked [2 Tom Hall] ."
)


@pytest.fixture
def checked(write):
    def checked(marked):
        return begin(write("d.jsonlines", jsonlines(marked)), mentions=Scope.ALL)

    return checked


def findings(session, scheme=Scheme()):  # noqa: B008
    return standing(findings_in(session.entry, session.preset, scheme), [session.log])


def chains(session):
    entities = session.entry.key.gold.entities()
    return sorted(sorted(mention.spans for mention in entity.mentions) for entity in entities)


def test_sound_gold_has_no_finding(checked):
    assert findings(checked(SOUND)) == []


@pytest.mark.parametrize(
    ("right", "wrong", "text", "kind"),
    [
        (". [1 Anna Berg]", ". [2 Anna Berg]", "Anna Berg", Kind.ONE_NAME),
        ("[1 she] thanked", "[2 she] thanked", "she", Kind.GENDER),
        ("[3 it]", "[1 it]", "it", Kind.WRONG_ENTITY),
        ("[3 the ladder]", "[4 the ladder]", "the ladder", Kind.CUT),
        ("thanked [2 Tom", "thanked [4 Tom", "Tom Hall", Kind.ONE_NAME),
        ("[3 ", "[2 ", "a ladder", Kind.FUSED),
        ("[3 the ladder]", "[3 the [3 ladder]]", "ladder", Kind.SAME_HEAD),
        ("thanked [2 Tom Hall]", "thanked Tom Hall", "Tom Hall", Kind.MISSING),
    ],
)
def test_the_first_finding_is_the_slip_and_its_mend_restores_gold(
    checked, right, wrong, text, kind
):
    sound = chains(checked(SOUND))
    session = checked(SOUND.replace(right, wrong))
    first, *_ = findings(session)
    assert (first.text, first.kind) == (text, kind)
    recording.record(session, first.mend.edit)
    assert chains(session) == sound
    assert findings(session) == []


def test_the_pronoun_after_a_misplaced_name_is_not_blamed(checked):
    session = checked(SOUND.replace(". [1 Anna Berg]", ". [2 Anna Berg]"))
    assert [finding.text for finding in findings(session)] == ["Anna Berg"]


@pytest.mark.parametrize(
    ("marked", "text", "kind"),
    [
        ("[1 Clara Renner] sang . [1 Sonja Renner] left .", "Sonja Renner", Kind.TWO_NAMES),
        ("[1 Mr. Hale] sang . [1 Mrs. Hale] left .", "Mrs. Hale", Kind.TWO_NAMES),
        ("[1 The dogs] barked at [2 a cat] . [1 It] ran .", "It", Kind.NUMBER),
    ],
)
def test_clashes(checked, marked, text, kind):
    assert (text, kind) in [(finding.text, finding.kind) for finding in findings(checked(marked))]


def test_one_person_may_be_they(checked):
    found = findings(checked("[1 The user] logs in , and [1 they] see [2 a menu] ."))
    assert Kind.NUMBER not in [finding.kind for finding in found]


@pytest.mark.parametrize(
    ("places", "mend"),
    [
        (("[2 the end]", "[2 the end]", "the end"), "Add"),
        (("the end", "the end", "[2 the end]"), "Remove"),
    ],
)
def test_like_places_vote(checked, places, mend):
    session = checked(" ".join(f"[1 Ann] won in {place} ." for place in places))
    (finding,) = (one for one in findings(session) if one.kind is Kind.LIKE_PLACES)
    assert finding.words == (15, 16)
    assert finding.mend.sentence.startswith(mend)


def test_what_a_document_never_marks_is_not_missing(checked):
    things = "lamp ladder bucket kettle basket clock mirror blanket".split()
    assert findings(checked(" ".join(f"[1 Ann] bought a {thing} ." for thing in things))) == []


def test_what_nobody_has_decided_is_no_finding(write):
    session = begin(write("a.txt", "Ann met Tom. Ann smiled. She left."), mentions=Scope.ALL)
    do(session, "add", "Ann")
    do(session, "link", "She", "Ann")
    assert findings(session) == []


def test_breaches_of_the_scheme_and_their_mends(checked):
    session = checked(SOUND)
    do(session, "describe", "Anna Berg", name="Anna", type="Persn")
    do(session, "attribute", "Tom Hall", name="status", type="famous")
    do(session, "attribute", "Tom Hall", name="unlisted", type="anything")
    do(session, "relate", "a ladder", "Tom Hall", type="Owned by")
    scheme = Scheme(("person",), True, ("owned by",), {"status": ("new", "given")})
    found = findings(session, scheme)
    assert [finding.mend.sentence for finding in found] == [
        "Change it to “person”.",
        "Take the status away.",
        "Change it to “owned by”.",
    ]
    recording.record(session, *(finding.mend.edit for finding in found))
    assert findings(session, scheme) == []
    assert session.entry.key.gold.entities()[0].name == "Anna"


def test_a_dismissal_is_an_edit_that_says_nothing_of_gold(checked, run):
    session = checked(SOUND.replace("[3 the ladder]", "[4 the ladder]"))
    path = session.entry.document.path
    recording.record(session, findings(session)[0].dismissal)
    assert findings(session) == []
    assert run("check", path, "--format", "jsonl")[1] == ""
    assert "finding dismissed" in run("history", path)[1]
    assert final_gold(path).key.gold.history == []
    assert session.log.annotators(session.entry.document) == []
    recording.undo(session)
    assert len(findings(session)) == 1


def test_every_mend_of_scrambled_gold_can_be_saved_and_undone(checked):
    lots = random.Random(0)
    words = (f"[{lots.randrange(4)}" if word[0] == "[" else word for word in STORY.split())
    session = checked(" ".join(words))
    before = chains(session)
    assert len(findings(session)) > 2
    for finding in findings(session):
        recording.record(session, finding.mend.edit)
        assert chains(session) != before
        recording.undo(session)
        assert chains(session) == before


def test_the_command(write, run):
    path = write("d.jsonlines", jsonlines(SOUND.replace("[1 she] thanked", "[2 she] thanked")))
    first = json.loads(run("check", path, "--format", "jsonl")[1].splitlines()[0])
    assert first.pop("score") > 0.5
    assert first == {
        "doc": "d",
        "path": str(path),
        "words": [26, 26],
        "span": [110, 113],
        "text": "she",
        "kind": "gender clash",
        "reason": "Its entity also has “He”, which is of the other gender.",
        "mend": "Move it to “Anna Berg”.",
    }
    _, table, remark = run("check", path)
    assert "gender clash" in table.splitlines()[1]
    assert "in 1 document" in remark


def test_the_command_needs_gold(write, run):
    status, _, error = run("check", write("a.txt", "Ann left."))
    assert status == 2
    assert "no gold to check" in error
