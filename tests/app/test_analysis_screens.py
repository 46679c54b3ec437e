import re

import marscope
from marscope.rules.preset_files import load_preset
from support.screens import figures, header, review, shown, type_ahead, until


async def test_each_switch_shows_its_effect_and_never_a_stale_one(samples):
    def effect(off):
        points = (
            marscope.evaluate(samples, off=[*off, "OBL"]).SR
            - marscope.evaluate(samples, off=off).SR
        )
        return f"{points:+.1f}".replace("-", "−")

    async with review(samples) as pilot:
        await until(pilot, effect([]))
        screen = pilot.app.review
        screen.apply(load_preset().switched(["RD"]))
        assert screen.switches.flip is None
        await until(pilot, effect(["RD"]))
        assert re.search(rf"obliqueness +{re.escape(effect(['RD']))}", shown(pilot))


async def test_f_goes_through_just_what_a_change_fixed_and_broke(samples):
    async with review(samples) as pilot:
        session = pilot.app.review.session
        before = session.verdicts.correct
        await pilot.press("t", "space", "escape")
        wanted, seen = (
            [n for n, was in enumerate(before) if n and was != session.verdicts.correct[n]],
            [],
        )
        for _ in wanted:
            await pilot.press("f")
            assert (" · fixed" if session.question.is_correct else " · broken") in shown(pilot)
            seen.append(session.question.number)
        await pilot.press("f")
        assert (seen, "No fixed or broken" in shown(pilot)) == (wanted, True)


async def test_a_baseline_is_pinned_returned_to_and_saved(samples, tmp_path):
    async with review(samples) as pilot:
        await pilot.press("t", "space", "P", "j", "space", "j", "space")
        pinned, now = (marscope.evaluate(samples, off=off) for off in ("OBL", "OBL,INDEF,IV"))
        assert round(pilot.app.review.session.change.success, 6) == round(now.SR - pinned.SR, 6)
        assert "Since the pin" in shown(pilot)
        await pilot.press("R")
        type_ahead(pilot, "S", "ctrl+u", *str(tmp_path / "mine.toml"), "enter")
        await until(pilot, "Saved")
    assert marscope.evaluate(samples, preset=tmp_path / "mine.toml").SR == pinned.SR


async def test_a_slice_is_completed_followed_and_left(samples):
    async with review(samples) as pilot:
        await pilot.press("slash", *"fo", "tab", *"sh", "tab", *"dits:1", "enter")
        assert "did you mean dist?" in shown(pilot)
        await pilot.press("ctrl+w", "enter")
        assert all(
            f in header(pilot) for f in figures(marscope.evaluate(samples, where="form:she"))
        )
        for _ in range(3):
            assert pilot.app.review.session.question.text.lower() == "she"
            await pilot.press("n")
        await pilot.press("escape")
        assert "slice" not in header(pilot)


async def test_the_errors_screen_leads_to_cases_and_a_mend_mends(samples):
    async with review(samples, size=(80, 24)) as pilot:
        await pilot.press("a", *["right"] * 3)
        assert re.search(r"antecedent outscored +\d+ +\+[\d.]+ +\+[\d.]+ +━", shown(pilot))
        await pilot.press(*["right"] * 10, "enter")
        assert "wrong: outscored" in shown(pilot)
        await pilot.press("y")
        await until(pilot, "breaks")
        await pilot.press("enter")
        assert "✓ correct · fixed" in shown(pilot)


async def test_another_system_is_reviewed_beside_the_resolver(samples, run, tmp_path):
    out = tmp_path / "theirs.jsonl"
    out.write_text(run("resolve", samples, "--format", "jsonl", "--preset", "random")[1])
    async with review(samples, systems=[out]) as pilot:
        assert "system theirs.jsonl" in header(pilot)
        assert all(f in header(pilot) for f in figures(marscope.evaluate(samples, preset="random")))
        await pilot.press("e", "y")
        assert "cannot change the answers of another system" in shown(pilot)
        await pilot.press("escape", "p")
        assert all(f in header(pilot) for f in figures(marscope.evaluate(samples)))


async def test_the_least_certain_come_first(samples):
    async with review(samples) as pilot:
        session, seen = pilot.app.review.session, []
        for key in ("z", "enter", "z", "enter"):
            await pilot.press(key)
            seen.append(session.question.confidence)
        assert seen == sorted(session.run.confidences)[:4]
