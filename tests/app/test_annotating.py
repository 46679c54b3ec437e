"""Whole chains, annotated through the keys."""

import re

import pytest

from marscope.core.document import Scope
from marscope.core.progress import silent
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset
from marscope.studies.summary import evaluate
from marscope_tui.widgets.text import TextPane
from support.screens import header, press, review, shown, until

STORY = (
    "Susan bought a ladder. The ladder broke. It upset Susan.\n\n"
    '"I want a refund," said the woman. That annoyed the clerk.\n'
)


@pytest.fixture
def story(tmp_path):
    (tmp_path / "story.txt").write_text(STORY)
    return tmp_path / "story.txt"


def chains(pilot):
    entry = pilot.app.review.session.entry
    entities = sorted(entry.key.gold.entities(), key=lambda entity: entity.mentions[0].spans)
    quoted = ([entry.document.prose.quote(*m.spans) for m in e.mentions] for e in entities)
    return [" | ".join(mentions) for mentions in quoted if len(mentions) > 1]


async def go_to(pilot, words):
    pilot.app.review.text.post_message(TextPane.Clicked(STORY.index(words)))
    await pilot.pause()


async def test_proposals_are_accepted_merged_split_named_and_signed_off(story):
    async with review(story, size=(80, 24), mentions=Scope.ALL) as pilot:
        assert "‹a ladder›" in shown(pilot)
        await press(pilot, "A")
        assert chains(pilot) == ["Susan | Susan", "a ladder | The ladder | It"]
        assert "[a ladder]" in shown(pilot)
        assert "▶I◀" in shown(pilot)
        assert pilot.app.review.text.size.height >= 12

        await press(pilot, "x")
        await go_to(pilot, "woman")
        await press(pilot, "x")
        await go_to(pilot, "woman")
        await press(pilot, "l", *"sus", "equals_sign")
        await go_to(pilot, "I want")
        await press(pilot, "l", *"woman", "enter")
        assert chains(pilot)[0] == "Susan | Susan | I | the woman"

        await go_to(pilot, "I want")
        await press(pilot, "vertical_line", "2")
        assert chains(pilot) == ["Susan | Susan", "a ladder | The ladder | It", "I | the woman"]
        await press(pilot, "T", *"Sue", "enter", *"PER", "enter", "C")
        assert "Sue" in shown(pilot)
        assert "PER  2" in shown(pilot)
        await press(pilot, "j", "equals_sign", "escape")
        assert chains(pilot)[0] == "Susan | Susan | I | the woman"

        await press(pilot, "Z", "3")
        assert "signed off" in header(pilot)
        assert "‹" not in shown(pilot)
        await press(pilot, "D")
        assert "changed since" in header(pilot)
        await press(pilot, *"u" * 9)
        assert chains(pilot) == ["Susan | Susan", "a ladder | The ladder | It"]


async def test_gold_is_complete_for_all_mentions_only_when_all_are_signed_off(story):
    async with review(story, size=(160, 50)) as pilot:
        await pilot.press("Z", "2")
        assert pilot.app.review.session.corpus.completeness(Scope.PRONOUNS) == "complete"
        assert "without gold" not in header(pilot)
    async with review(story, size=(160, 50), mentions=Scope.ALL) as pilot:
        assert "gold partial" in header(pilot)
        await pilot.press("Z", "2")
        assert "gold complete" in header(pilot)


async def test_mentions_are_added_and_resized_and_each_answer_has_its_terms(story):
    async with review(story, size=(160, 50), mentions=Scope.ALL) as pilot:
        session = pilot.app.review.session
        await go_to(pilot, "The ladder")
        await press(pilot, "L")
        assert "WORDS" in shown(pilot)
        assert "a new entity" in shown(pilot)
        await press(pilot, "L", "B", "left_curly_bracket", "enter", "enter")
        assert chains(pilot) == ["a ladder | ladder"]

        await go_to(pilot, "That")
        await press(pilot, "plus", "left", "enter")
        assert "has no letter or digit" in shown(pilot)
        await press(pilot, "slash", *"want", "enter", *["right_square_bracket"] * 2, "enter")
        assert session.question.text == "want a refund"
        await press(pilot, "enter")
        assert session.question.text == "That"
        await press(pilot, "l", *"want", "enter")
        assert chains(pilot)[1] == "want a refund | That"

        doubts = []
        for _ in range(3):
            await press(pilot, "enter" if doubts else "z")
            doubts.append(session.question.confidence)
        assert doubts == sorted(doubts)


async def test_a_pick_in_the_chain_of_the_answer_is_offered_for_merging(story):
    async with review(story, size=(100, 30)) as pilot:
        session = pilot.app.review.session
        await press(pilot, "enter")
        # The first call notes the edit, and the second finds that the edits have paused.
        pilot.app.review.chain_work.catch_up()
        pilot.app.review.chain_work.catch_up()
        await pilot.app.workers.wait_for_complete()
        await press(pilot, "L")
        other = next(c for c in session.question.choices if "ladder" in c.text and not c.is_answer)
        await press(pilot, str(other.number))
        await until(pilot, "seem one entity: = merges")
        inputs = Inputs([story])
        assert evaluate(inputs, load_preset(), silent, "unmerged").review.unmerged == 1
        await press(pilot, "equals_sign")
        assert chains(pilot) == ["a ladder | The ladder | It"]
        assert session.scores().SR == 100


async def test_a_cataphor_and_a_clause_show_as_links(tmp_path):
    (tmp_path / "a.txt").write_text("When she arrived, Mary greeted Sue. Sue was glad of it.\n")
    async with review(tmp_path / "a.txt") as pilot:
        await press(pilot, "m", "slash", *"Mary", "enter", "enter")
        assert "saved: she → Mary (cataphoric)" in shown(pilot)
        await press(pilot, "m", "slash", *"greeted", "enter", "right_square_bracket", "c", "enter")
        assert "★ gold greeted Sue (clause anaphoric)" in shown(pilot)
        assert pilot.app.review.session.scores().N == 2


@pytest.mark.parametrize(("keys", "message"), [("11", "signed off"), ("1", "undecided: 1 pronoun")])
async def test_a_pick_is_not_counted_among_the_undecided_pronouns(write, keys, message):
    async with review(write("a.txt", "Nora bought a lamp. She liked it.")) as pilot:
        await press(pilot, *keys, "Z")
        await until(pilot, message)


async def test_it_has_an_extra_row_for_a_clause(write):
    path = write("a.txt", "Nora lost the race. It surprised everyone.\n")
    async with review(path, size=(80, 24), mentions=Scope.ALL) as pilot:
        await press(pilot, "enter", "enter")
        (digit,) = re.findall(r"(\d)    the clause: Nora lost the race\.", shown(pilot))
        await press(pilot, digit)
        assert chains(pilot) == ["Nora lost the race. | It"]


async def test_one_digit_takes_a_clause_or_a_split_antecedent(write):
    path = write("a.txt", "Leila phoned Marcus. They missed the train. That annoyed him.\n")
    async with review(path, size=(80, 24), mentions=Scope.ALL) as pilot:
        await press(pilot, "enter", "enter")
        assert "3    both: Leila + Marcus" in shown(pilot)
        await press(pilot, "3")
        assert "saved: They → Leila + Marcus" in shown(pilot)
        await press(pilot, "enter", "enter")
        assert re.search(r"1 .* They missed the", shown(pilot))
        await press(pilot, "1")
        assert chains(pilot) == ["They missed the train. | That"]
        await press(pilot, "u")
        assert chains(pilot) == []
