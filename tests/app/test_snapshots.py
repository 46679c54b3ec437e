"""The main screens, character for character. MARSCOPE_SNAPSHOTS=update writes them anew."""

import os
from pathlib import Path

import pytest

from marscope.core.document import Scope
from support.screens import review, settled, shown

SCREENS = {
    "review": (Scope.PRONOUNS, "n n"),
    "switches": (Scope.PRONOUNS, "n t j"),
    "errors": (Scope.PRONOUNS, "n a"),
    "why": (Scope.PRONOUNS, "e y"),
    "marking": (Scope.PRONOUNS, "n m plus"),
    "chain": (Scope.PRONOUNS, "n n c"),
    "query": (Scope.PRONOUNS, "n slash c"),
    "documents": (Scope.PRONOUNS, "n d"),
    "annotating": (Scope.ALL, "n n n n n n n n"),
    "entities": (Scope.ALL, "n n n n n n n n C j"),
}


def assert_as_recorded(name, lines):
    text = "".join(line.rstrip() + "\n" for line in lines)
    path = Path(__file__).with_name("snapshots") / f"{name}.txt"
    if os.environ.get("MARSCOPE_SNAPSHOTS") == "update":
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("size", [(80, 24), (120, 40)], ids=["80x24", "120x40"])
@pytest.mark.parametrize("name", SCREENS)
async def test_screen(samples, name, size):
    scope, keys = SCREENS[name]
    async with review(samples / "label-printer.conllu", size=size, mentions=scope) as pilot:
        await pilot.press(*keys.split())
        await settled(pilot)
        assert_as_recorded(f"{name}-{size[0]}x{size[1]}", shown(pilot).splitlines())


async def test_the_keys_in_the_help_and_in_the_palette(samples):
    async with review(samples / "label-printer.conllu", size=(96, 88)) as pilot:
        commands = pilot.app.get_system_commands(pilot.app.review)
        keys = [f"{title} · {about}" for title, about, *_ in commands if about.startswith("Key")]
        assert_as_recorded("palette", keys)
        await pilot.press("question_mark")
        assert_as_recorded("help", shown(pilot).splitlines())
