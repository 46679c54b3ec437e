"""Letters, kept rows, marked words and the end of a document, through the keys."""

import json

import pytest

from marscope.annotate import moving
from marscope.annotate.session import Slice
from marscope.core.document import Scope
from support.chains import STORY, jsonlines
from support.reviews import antecedents, begin, do, exported
from support.screens import header, press, review, settled, shown

COUPLE = "Tom called his wife. They left.\n"
CLAUSE = "Tom left early. It annoyed Sue.\n"


def go_to(pilot, words):
    session = pilot.app.review.session
    session.open_near(session.document, session.entry.document.text.index(words))
    pilot.app.review.done()


async def highlight(pilot, words):
    review = pilot.app.review
    row = next(n for n, choice in enumerate(review.choices) if choice.text == words)
    await press(pilot, "home", *["j"] * row)


def mentions(session):
    quote = session.entry.document.prose.quote
    found = (m for entity in session.entry.key.gold.entities() for m in entity.mentions)
    return [quote(*spans) for spans in sorted(mention.spans for mention in found)]


def footer(pilot):
    return shown(pilot).splitlines()[-1]


@pytest.mark.parametrize("scope", Scope)
async def test_a_letter_links_to_its_chain(write, scope):
    path = write("d.jsonlines", jsonlines(STORY))
    async with review(path, size=(80, 24), mentions=scope) as pilot:
        session = pilot.app.review.session
        go_to(pilot, "her")
        await press(pilot, "semicolon")
        assert "a Ann  b a ladder  c Mr. Lee" in footer(pilot)
        # As keys of the review, these would decide the mention, accept a paragraph, and quit.
        await press(pilot, "x", "semicolon", "A", "q")
        assert "No chain has the letter Aq" in shown(pilot)
        assert "1-9 pick" in footer(pilot)
        await press(pilot, "semicolon", "1", "semicolon", "escape")
        assert not session.entry.key.gold.history
        await press(pilot, "semicolon", "c")
        assert antecedents(session)[-1] == "The shopkeeper"


@pytest.mark.parametrize("scope", Scope)
@pytest.mark.parametrize("layout", [(), ("L",)], ids=["usual", "other"])
async def test_a_split_antecedent_is_picked_from_the_rows(write, scope, layout):
    path = write("a.txt", "Tom called the nurse. They left.\n")
    async with review(path, size=(80, 24), mentions=scope) as pilot:
        session = pilot.app.review.session
        go_to(pilot, "They")
        await press(pilot, *layout)
        await highlight(pilot, "Tom")
        await press(pilot, "space", "space")
        assert "kept" not in shown(pilot)
        await press(pilot, "space", "escape")
        assert "kept" not in shown(pilot)
        await highlight(pilot, "Tom")
        await press(pilot, "space")
        assert "kept: Tom" in shown(pilot)
        assert [line[3] for line in shown(pilot).splitlines() if "▸" in line] == ["+"]
        await highlight(pilot, "the nurse")
        await press(pilot, str(pilot.app.review.choice.number or "enter"))
        assert antecedents(session) == ["Tom + the nurse"]
        assert "kept" not in shown(pilot)


async def test_kept_rows_go_with_a_move_and_join_what_is_marked(write):
    async with review(write("a.txt", COUPLE), mentions=Scope.ALL) as pilot:
        await press(pilot, "enter", "enter", "enter")
        await highlight(pilot, "no antecedent")
        await press(pilot, "space")
        assert "cannot be a part" in shown(pilot)
        await highlight(pilot, "Tom")
        await press(pilot, "space", "N")
        assert "kept" not in shown(pilot)
        await press(pilot, "n")
        await highlight(pilot, "Tom")
        await press(pilot, "space", "m", "slash", *"wi", "enter", "enter")
        assert antecedents(pilot.app.review.session)[1] == "Tom + his wife"


@pytest.mark.parametrize("scope", Scope)
@pytest.mark.parametrize(
    ("keys", "saved"),
    [
        ([], ["his wife"]),
        (["e"], ["wife"]),
        (["space", "slash", *"to", "enter"], ["Tom", "his wife"]),
    ],
)
async def test_a_marked_word_stands_for_the_mention_that_it_heads(write, scope, keys, saved):
    async with review(write("a.txt", COUPLE), size=(80, 24), mentions=scope) as pilot:
        go_to(pilot, "They")
        await press(pilot, "m", "slash", *"wi", "enter", *keys)
        assert f"They → {' + '.join(saved)}" in header(pilot)
        await press(pilot, "enter")
        assert mentions(pilot.app.review.session) == [*saved, "They"]


@pytest.mark.parametrize(
    ("word", "meant"),
    [("wife", "wife of ten years"), ("Lee", "Tom Lee"), ("cook", "the cook"), ("met", "met")],
)
def test_gold_has_the_say_on_what_a_word_heads(write, word, meant):
    text = "Tom Lee met his wife of ten years. Then the cook and Bob left."
    session = begin(write("a.txt", text), mentions=Scope.ALL)
    do(session, "add", "wife of ten years")
    span = session.entry.analysis.syntax.word_span(text.replace(".", " .").split().index(word))
    widened = session.overview.markables.widened(span, as_clause=False)
    assert text[slice(*widened)] == meant


@pytest.mark.parametrize("is_removed", [False, True])
async def test_a_clause_is_decided_by_being_marked(write, is_removed):
    async with review(path := write("a.txt", CLAUSE), mentions=Scope.ALL) as pilot:
        go_to(pilot, "It")
        await press(pilot, "m", "slash", *"left", "enter", "plus", "c", "enter", "enter")
        assert "[‹Tom› left early]ᵃ" in shown(pilot)
        await press(pilot, "W")
        assert "▶Tom◀" in shown(pilot)
        await press(pilot, "enter")
        assert "decided 4/4" in header(pilot)
        if is_removed:
            go_to(pilot, "left")
            await press(pilot, "D")
        await press(pilot, "Z")
        assert "signed off" in header(pilot)
    clusters = json.loads(exported(path, "jsonlines").read_text())["clusters"]
    assert any([0, 2] in cluster for cluster in clusters) is not is_removed


async def test_a_sign_off_says_that_undecided_antecedents_stay(write):
    async with review(write("a.txt", COUPLE), size=(80, 24), mentions=Scope.ALL) as pilot:
        await press(pilot, "n", "enter", "Z")
        assert "only the antecedents among them stay" in shown(pilot)
        await press(pilot, "3")
        assert mentions(pilot.app.review.session) == ["Tom", "his"]
        await press(pilot, "Z")
        assert "Still undecided" not in shown(pilot)


@pytest.fixture
def folder(write):
    write("texts/first.txt", "Ann slept. She woke.\n")
    write("texts/second.txt", "Bob ran. He fell.\n")
    return write("texts/third.txt", "Eve sang. She left.\n").parent


@pytest.mark.parametrize(
    ("scope", "keys"),
    [
        (Scope.ALL, ["enter", "enter", "enter"]),
        (Scope.ALL, ["A"]),
        (Scope.ALL, ["enter", "D"]),
        (Scope.ALL, ["n", "x", "N", "x"]),
        (Scope.PRONOUNS, ["1"]),
        (Scope.PRONOUNS, ["A"]),
    ],
)
async def test_the_last_decision_stays_in_its_document(folder, scope, keys):
    async with review(folder, size=(80, 24), mentions=scope) as pilot:
        await settled(pilot)
        session = pilot.app.review.session
        await press(pilot, *keys)
        assert session.document == 0
        assert "Z signs off" in footer(pilot)
        await press(pilot, "Z")
        assert "signed off “first”" in shown(pilot)
        assert session.document == 1


async def test_a_sign_off_names_its_document_and_goes_on_to_an_unsigned_one(folder):
    async with review(folder, size=(80, 24), mentions=Scope.ALL) as pilot:
        await settled(pilot)
        session = pilot.app.review.session
        await press(pilot, "n", "enter")
        assert "that was the last; Z signs off" in shown(pilot)
        await press(pilot, "n", "Z")
        assert "Sign “second” off?" in shown(pilot)
        visited = []
        for _ in range(3):
            await press(pilot, "2")
            visited.append(session.document)
            await press(pilot, "Z")
        assert visited == [2, 0, 0]


def test_a_slice_goes_on_into_the_next_document(folder):
    session = begin(folder)
    session.narrow(Slice("all", lambda case: True))
    do(session, "link", "She", "Ann")
    assert moving.go_on(session, was_decided=False)
    assert session.document == 1
