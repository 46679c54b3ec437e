"""Types, attributes and relations, given through the keys."""

import pytest

from marscope.core.document import Scope
from marscope.core.project import Project, ProjectFile, Scheme
from support.screens import review, settled, shown, type_ahead

SCHEME = Scheme(("place", "object"), True, ("part of", "[b]near"), {"status": ("new", "given")})
RELATE = "greater_than_sign"


@pytest.fixture
def house(write):
    return write("house.txt", "A house stood. The door fell.\n")


async def press(pilot, *keys):
    type_ahead(pilot, *keys)
    await pilot.pause()
    while not pilot.app._releasing.done():
        await pilot.pause()
    await settled(pilot)
    return shown(pilot)


async def test_the_schemes_values_are_picked_with_one_key(house):
    project = Project(house.parent, ProjectFile(1, scheme=SCHEME))
    async with review(house, mentions=Scope.ALL, project=project) as pilot:
        await press(pilot, "x", "x", "Y", "2", "at", "1")
        screen = await press(pilot, RELATE, "enter", "2")
        assert "object · ~ [b]near: A house · status: new" in screen
        assert "▶The door◀~" in screen
        assert "    ~ [b]near: A house" in screen

        assert "~ " in await press(pilot, RELATE)
        screen = await press(pilot, "enter", "0", "at", "0", "Y", "enter")
        assert "~" not in screen
        assert "status: new" not in screen
        assert "─ object ─" in screen
        assert "~ [b]near" in await press(pilot, "u", "u")


async def test_without_a_list_typing_completes_from_the_values_in_use(house):
    async with review(house, size=(80, 24), mentions=Scope.ALL) as pilot:
        await press(pilot, "Y", *"building", "enter", "at", *"size", "enter", *"big", "enter")
        assert "bu (new)" in await press(pilot, "x", "x", "Y", *"bu")
        await press(pilot, "enter", "at", "enter", "b", "enter")
        screen = await press(pilot, RELATE, "enter", "enter")
        assert "building · ~ bridging: A house · size: big" in screen
