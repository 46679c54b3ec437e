"""Textual finds an action by its name in a string, which mypy cannot check."""

import inspect

import pytest
from textual import actions

from marscope_tui.screens.review.adjudication import ManySidedScreen
from marscope_tui.screens.review.keys import TASK_OF
from marscope_tui.screens.review.pane import Pane
from marscope_tui.screens.review.screen import ReviewScreen
from support.screens import LAMP, review, settled, until


@pytest.mark.parametrize("owner", [ManySidedScreen, ReviewScreen, *Pane.__subclasses__()])
def test_each_key_names_a_method_of_its_class(owner):
    for binding in [*owner.KEYS, *owner.BINDINGS]:
        _, name, arguments = actions.parse(binding.action)
        inspect.signature(getattr(owner, f"action_{name}")).bind("self", *arguments)


def test_the_review_has_each_key_once_and_the_help_has_a_place_for_it():
    keys = [key for binding in ReviewScreen.KEYS for key in binding.key.split(",")]
    assert len(keys) == len(set(keys))
    assert [binding.id for binding in ReviewScreen.KEYS if binding.show] == list(TASK_OF)


async def test_the_palette_runs_the_key_of_a_pane(write):
    async with review(write("a.txt", LAMP)) as pilot:
        await pilot.press("ctrl+p", *"Flag as")
        await until(pilot, "Key: !")
        await settled(pilot)
        await pilot.press("enter")
        await until(pilot, "⚑ unsure")
