"""A pop-up leaves the sentence that it is about in view."""

import re

import pytest

from marscope.core.document import Scope
from support.screens import review, shown, type_ahead

# It takes three lines of a small screen, and is the last: the text cannot be scrolled past it.
SENTENCE = (
    "Long after all of the other guests had gone home through the rain, and while the last candles "
    "in the hall were burning down, the old cook told Ann that she was far too tired to go on."
)
NAMES = "Ann Bob Cy Di Ed Flo Gus Hal Ivy Jo Kit Lee Max Ned Pam Roy Sal Tom Una Val".split()
STORY = "".join(f"{name} waved to Ann.\n\n" for name in NAMES) + SENTENCE
POPUPS = {
    "X": "no antecedent, because",
    "o": "Note on",
    "l": "Entities",
    "c": "Chain of",
    "T": "A name for",
    "Y": "The type of",
    "at": "An attribute of",
    "vertical_line": "Move to a new entity",
    "y": "Why not the gold",
}


def letters(text):
    return "".join(re.findall("[A-Za-z]", text))


@pytest.mark.parametrize("scope", Scope)
async def test_no_popup_covers_its_sentence(write, scope):
    async with review(write("story.txt", STORY), size=(80, 24), mentions=scope) as pilot:
        screen = pilot.app.review
        screen.session.open(0, 0)
        screen.done()
        # A wrong answer, in a chain.
        wrong = next(row for row in screen.choices if row.number and not row.is_answer)
        await pilot.press(str(wrong.number))
        screen.session.open(0, 0)
        screen.done()
        for size in (80, 24), (160, 50):
            await pilot.resize_terminal(*size)
            for key, title in POPUPS.items():
                await pilot.press(key)
                width = screen.text.region.right
                picture = "\n".join(line[:width] for line in shown(pilot).splitlines())
                above, found, _ = picture.partition(title)
                assert found, picture
                assert letters(SENTENCE) in letters(above), picture
                type_ahead(pilot, "escape")


async def test_the_text_follows_the_highlight_in_a_chain(write):
    async with review(write("story.txt", STORY), size=(80, 24), mentions=Scope.ALL) as pilot:
        screen = pilot.app.review
        await pilot.press("Z", "2")
        screen.session.open_near(0, STORY.rindex("Ann"))
        screen.done()
        await pilot.press("c", "home")
        above, _, _ = shown(pilot).partition("Chain of")
        assert "⟦[Ann]" in above
        assert "candles" not in above
        await pilot.press("escape")
        assert "candles" in shown(pilot)
