"""Learning while an annotator works."""

from support.learning import THINGS, UNSEEN, make_project, marked
from support.screens import press, shown, until
from support.terminal import terminal


def proposals(pilot):
    session = pilot.app.review.session
    quote = session.entry.document.prose.quote
    return [quote(*mention.spans) for mention in session.overview.markables.walk((), 1)]


async def test_new_proposals_begin_with_the_next_document(write, start):
    make_project(write, {f"gold{n}": marked(n) for n in range(3)})
    opened = [
        write(f"project/texts/{name}.txt", f"{name} sang. {UNSEEN}") for name in ("Ida", "Eva")
    ]
    async with start("annotate", *opened) as pilot:
        await until(pilot, lambda: pilot.app.review and pilot.app.review.learning.ready)
        await press(pilot, "enter", "enter")
        assert "a spoon" in proposals(pilot)
        await press(pilot, "Z", "2")
        assert proposals(pilot) == ["Eva", "Greta", "The boy", "her"]
        assert "Eva · 1 of 4" in shown(pilot)
        await press(pilot, "u")
        await until(pilot, "Undone")
        assert len(pilot.app.review.session.entry.key.gold.history) == 2
    async with start("annotate", opened[1], "--preset", "plus") as pilot:
        await until(pilot, "1 of 6")
        assert not pilot.app.review.learning.is_busy


def test_a_sign_off_teaches_in_a_real_terminal(write, monkeypatch):
    monkeypatch.chdir(make_project(write, {}))
    write("project/texts/a.txt", " ".join(f"Ann sold a {thing}." for thing in THINGS))
    write("project/texts/b.txt", "Greta took a spoon.")
    with terminal("annotate") as app:
        app.until("1 of 20")
        app.type("\rD" * len(THINGS))
        app.until("decided 10/10")
        app.press("Z")
        app.until("has learned from 1 document")
        assert "1 of 2" in app.shown
        app.press("\x0c")
        app.until("1 of 1")
        app.press("q")
        assert app.exit_status() == 0


async def test_the_list_of_types_starts_on_the_learned_one(write, start):
    lessons = (
        '[lessons.types.soul]\n"likeliest type person" = 3\n[lessons.types.tool]\n"any phrase" = 1'
    )
    preset = write("typed.toml", f'version = 5\nbase = "plus"\n{lessons}')
    async with start("annotate", write("a.txt", "Ann took a spoon."), "--preset", preset) as pilot:
        await until(pilot, "1 of 2")
        await press(pilot, "Y", "enter", "n", "Y", "enter")
        entities = pilot.app.review.session.entry.key.gold.entities()
        assert [entity.type for entity in entities] == ["soul", "tool"]


async def test_a_removal_offers_to_remove_the_others(write, start):
    path = write("a.txt", "Ann came in the end. Tom left in the end. Ida won in the end.")
    async with start("annotate", path) as pilot:
        await until(pilot, "1 of 6")
        await press(pilot, "enter", "enter", "enter", "D")
        assert "“the end” is no longer proposed · = removes 2 others" in shown(pilot)
        await press(pilot, "equals_sign")
        assert proposals(pilot) == ["Ann", "Tom", "Ida"]
        await press(pilot, "u")
        assert proposals(pilot) == ["Ann", "the end", "Tom", "Ida"]
