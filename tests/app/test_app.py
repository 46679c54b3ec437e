import re
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from textual import events

import marscope
from marscope.corpus.loading import analyse_entries
from marscope.formats import plain
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset
from marscope.studies.tuning import genetic
from marscope_tui.app import Marscope
from marscope_tui.widgets.marks import Marks
from marscope_tui.widgets.page import SLACK, Page
from marscope_tui.widgets.wrapping import wrap
from support.screens import LAMP, figures, header, review, shown, until


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_the_first_screen_has_figures_text_and_scores_and_the_rest_follows(samples, size):
    async with review(samples, size=size) as pilot:
        assert all(figure in header(pilot) for figure in figures(marscope.evaluate(samples)))
        for part in ("▶It◀", "It · 1 of 34", "¹", "★", "◆", "OBL", "? help"):
            assert part in shown(pilot)
        assert pilot.app.review.text.size.height >= 9
        assert "without gold 45" in header(pilot)
        await pilot.press("n", "N")
        assert "subject of “is”" in shown(pilot)
        assert "It: theme of turn" in shown(pilot)
        assert "of be" not in shown(pilot)
        await pilot.press("v")
        assert "cle" not in [verb.lemma for verb in pilot.app.screen.verbs]


async def test_numbers_in_the_text_match_the_table(samples):
    async with review(samples / "label-printer.conllu", size=(120, 60)) as pilot:
        for _ in range(12):
            choices = pilot.app.review.session.question.choices
            for choice in (choice for choice in choices if choice.number and not choice.parts):
                mark, word = "⁰¹²³⁴⁵⁶⁷⁸⁹"[choice.number], re.escape(choice.text.split()[0])
                assert re.search(f"{mark}[˙¹²³⁴⁵⁶⁷⁸⁹★]*{word}", shown(pilot))
            await pilot.press("n")


async def test_a_switch_and_a_weight_change_the_figures_at_once(samples):
    async with review(samples, size=(80, 24)) as pilot:
        before = header(pilot)
        await pilot.press("t", *"j" * 9, "space")
        assert all(f in header(pilot) for f in figures(marscope.evaluate(samples, off=["RD"])))
        assert re.search(r"mars\*.*[▲▼].*\d+ fixed \d+ broken", header(pilot))
        assert "□ RD" in shown(pilot)
        await pilot.press("space", "plus", "plus", "minus")
        assert "×1.5" in shown(pilot)
        await pilot.press("minus", "escape")
        assert re.findall(r"mars\S*|[SR][RE] \S+", header(pilot)) == re.findall(
            r"mars\S*|[SR][RE] \S+", before
        )
        assert "Switches" not in shown(pilot)


async def test_raw_text_is_annotated_and_the_shell_agrees(write, run):
    path = write("lamp.txt", LAMP)
    async with review(path) as pilot:
        assert "no gold yet" in header(pilot)
        await pilot.press("enter")
        assert "SR 100.0" in header(pilot)
        await pilot.press("j", "enter", "1", "X", "2")
        assert "reviewed 4/4 saved" in header(pilot)
        assert "no antecedent (clause anaphoric)" in shown(pilot)
        await pilot.press("u")
        assert "? no gold" in shown(pilot)
        await pilot.press("ctrl+r")
        assert all(figure in header(pilot) for figure in figures(marscope.evaluate(path)))
    assert "Edits: 4 changed gold, of which 2 took the system's answer" in run("evaluate", path)[1]
    assert run("evaluate", path, "--no-review")[0] == 2


async def test_enter_never_changes_gold(samples):
    path = samples / "river-ferry.conllu"
    async with review(path) as pilot:
        for _ in range(39):
            pilot.app.post_message(events.Key("enter", None))
        await until(pilot, "reviewed 39/39")
    result = marscope.evaluate(path)
    assert (result.review.confirmed, result.review.changed) == (39, 0)


async def test_keys_typed_before_the_switches_open_reach_them(samples):
    async with review(samples, size=(80, 24)) as pilot:
        for key in ("t", "j", "j", "space"):
            pilot.app.post_message(events.Key(key, None))
        await until(pilot, "prepositional NP")
        await until(pilot, "□ IV")
        assert "obliqueness" in shown(pilot)


async def test_keys_typed_ahead_act_in_order(write):
    async with review(write("lamp.txt", LAMP)) as pilot:
        for key in ("j", "enter", "j", "n"):
            pilot.app.post_message(events.Key(key, None))
        await until(pilot, "3 of 4")
        await pilot.press("N", "N")
        assert "★ gold a table" in shown(pilot)


async def test_steps_cross_documents_and_errors_are_errors(write, samples):
    paths = write("a.txt", LAMP), write("b.txt", "Nothing here."), samples / "river-ferry.conllu"
    async with review(*paths) as pilot:
        await pilot.press("e")
        assert "river-ferry · 3/3" in shown(pilot)
        assert "✗ wrong" in shown(pilot)
        await pilot.press("E")
        assert "No error before this" in shown(pilot)
        await pilot.press("d", "k", "enter")
        assert "This document has no" in shown(pilot)
        await pilot.press("x", "enter", "1", "X", "left")
        assert "it · 4 of 4" in shown(pilot)
        assert "reviewed 0/" in header(pilot)


async def test_it_opens_where_it_was_left(samples):
    async with review(samples) as pilot:
        await pilot.press("d", "j", "enter", "n", "n", "q")
    async with review(samples) as pilot:
        assert "label-printer" in shown(pilot)
        assert "3 of 32" in shown(pilot)


async def test_documents_can_be_reviewed_while_others_are_analysed(write, monkeypatch):
    gate = threading.Event()

    def hold_back_the_second(inputs, documents, method, progress, warn):
        first, second = analyse_entries(inputs, documents, method, progress, warn)
        yield first
        while not gate.wait(0.02):
            progress("Analysing", 0.5)
        yield second

    monkeypatch.setattr("marscope_tui.loading.analyse_entries", hold_back_the_second)
    app = Marscope(
        Inputs([write("a.txt", LAMP), write("b.txt", "A slow bus came. It left.")]), load_preset()
    )
    async with app.run_test(size=(120, 40)) as pilot:
        await until(pilot, "analysing")
        await pilot.press("enter", "j")
        gate.set()
        await until(pilot, "reviewed 1/5")
        assert (app.review.session.pronoun, app.review.table.cursor) == (1, 1)


async def test_markup_and_escapes_are_shown_as_typed(write):
    path = write("[b]x.txt", "The [/b] tag [sic] and [@click=app.quit] lamp\x1b fell. It broke.")
    async with review(path, write("[i]bad.txt", "")) as pilot:
        await pilot.press("enter", "d", "escape")
        plain_text = re.sub("[˙¹²³⁴⁵⁶⁷⁸⁹★]", "", shown(pilot))
        assert "The [/b] tag [sic] and [@click=app.quit] lamp� fell." in plain_text
        assert "[b]x" in plain_text
        assert "[i]bad.txt" in pilot.app.warnings[0]


async def test_an_edit_that_cannot_be_saved_is_not_shown(write, tmp_path):
    async with review(write("lamp.txt", LAMP), review=tmp_path / "gone" / "r") as pilot:
        assert "read-only or missing" in pilot.app.warnings[0]
        await pilot.press("enter")
        await until(pilot, "✗ not saved")
        assert "1 of 4 · ? no gold" in shown(pilot)


async def test_with_nothing_to_open_it_exits_with_the_reason(write):
    app = Marscope(Inputs([write("a.conllu", "1 a")]), load_preset())
    async with app.run_test() as pilot:
        await until(pilot, lambda: app.return_value)
    assert "a.conllu, line 1" in str(app.return_value)


async def test_help_and_the_palette(samples):
    async with review(samples, size=(120, 140)) as pilot:
        await pilot.press("question_mark", "right")
        assert "All the mentions of one entity." in shown(pilot)
        await pilot.press("left", "left")
        assert all(rule.id in shown(pilot) for rule in load_preset().method.rules)
        await pilot.press("escape", "ctrl+p", *"turn off RD")
        await until(pilot, "Turn off RD")
        await pilot.press("enter")
        await until(pilot, "□ RD")


async def test_the_mouse_goes_to_a_pronoun_and_flips_a_switch(write):
    async with review(write("lamp.txt", LAMP)) as pilot:
        for target, result in (("she", "she · 3 of 4"), ("obliqueness", "□ OBL")):
            y, line = next(
                (y, ln) for y, ln in enumerate(shown(pilot).splitlines()) if target in ln
            )
            await pilot.click(offset=(line.index(target), y))
            await until(pilot, result)


@given(st.lists(st.integers(0, 59), max_size=25), st.integers(24, 60))
def test_marks_push_words_on_without_loss_or_stray_lines(marked, width):
    (document,), marks = plain.read("word " * 59 + "end.", "a"), Marks(None, None)
    for word in marked:
        marks.before[5 * word] = [("¹★", "")]
    page = Page(document, wrap(document, width - SLACK), marks, width)
    lines = ["".join(text for text, _ in page.line(n)) for n in range(len(page))]
    assert " ".join(lines).replace("¹★", "") == document.text
    assert all(len(line) <= width for line in lines)
    assert all(len(line.split()) > 1 for line in lines[:-1])


@given(st.text(alphabet="ab 漢🙂\n.é", max_size=200), st.integers(4, 30))
def test_wrapping_loses_no_word_and_overruns_no_line(text, width):
    (document,) = plain.read(text, "a")
    lines = [text[row.start : row.end] for row in wrap(document, width)]
    words = "".join(text[slice(*block.span)] for block in document.prose.blocks)
    assert "".join("".join(lines).split()) == "".join(words.split())
    assert all(cell_len(line.replace("\n", " ")) <= width for line in lines)


async def test_the_palettes_first_entry_is_no_edit(write):
    async with review(write("lamp.txt", LAMP)) as pilot:
        await pilot.press("ctrl+p")
        await until(pilot, "Next pronoun")
        await pilot.press("enter")
        await until(pilot, "2 of 4")
        assert "reviewed 0/4" in header(pilot)


async def test_the_it_classifier_shows_its_class_confidence_and_features(write):
    async with review(
        write("a.txt", "The lid is heavy. It is important to use both hands.")
    ) as pilot:
        assert re.search(r"not nominal \d+%, likely pleonastic", shown(pilot))
        assert "construction:" in shown(pilot)
        assert re.search(r"1 +The lid", shown(pilot))


async def test_presets_change_in_place_and_keep_the_edits(samples, monkeypatch):
    monkeypatch.setattr("marscope_tui.screens.review.presets.has_extra", lambda: False)
    async with review(samples) as pilot:
        await pilot.press("n", "x")
        for name in ("plus", "original", "recent", "random", "mars"):
            await pilot.press("p")
            await until(pilot, f"Preset {name}, with")
            assert all(f in header(pilot) for f in figures(marscope.evaluate(samples, preset=name)))
            assert "3 of 34" in shown(pilot)


async def test_experiments_follow_the_switches(samples):
    async with review(samples, size=(80, 24)) as pilot:
        for keys, off in ((["r", *"j" * 5], []), (["escape", "t", "space", "r"], ["OBL"])):
            await pilot.press(*keys)
            result = marscope.evaluate(samples, off=off)
            await until(pilot, f"{result.SR:.1f}  {result.RE:.1f}")
        await pilot.press("g")
        await until(pilot, "fiction")


async def test_experiments_need_gold(write):
    async with review(write("lamp.txt", LAMP)) as pilot:
        await pilot.press("r")
        assert "Experiments need gold" in shown(pilot)


async def test_a_search_is_plotted_applied_and_taken_back(samples, monkeypatch):
    monkeypatch.setattr(genetic, "GENERATIONS", 5)
    async with review(samples) as pilot:
        await pilot.press("x", "r", "s")
        before = re.search(r"SR \S+", header(pilot))[0]
        await until(pilot, "Done")
        assert "SR by generation" in shown(pilot)
        assert re.search(r"cross-validated +SR \d", shown(pilot))
        tuned = re.search(r"upper bound +(SR \S+)", shown(pilot))[1]
        await pilot.press("a", "escape")
        assert tuned in header(pilot)
        assert "upper bound" in header(pilot)
        await pilot.press("u")
        assert tuned != before
        assert before in header(pilot)
        assert "reviewed 1/" in header(pilot)


async def test_a_search_can_be_cancelled(samples, monkeypatch):
    monkeypatch.setattr(genetic, "GENERATIONS", 10**9)
    monkeypatch.setattr(genetic, "PATIENCE", 10**9)
    search, ended = genetic.search, threading.Event()

    def watched_search(*arguments):
        try:
            return search(*arguments)
        finally:
            ended.set()

    monkeypatch.setattr(genetic, "search", watched_search)
    async with review(samples) as pilot:
        await pilot.press("r", "s")
        await until(pilot, "Searching: generation")
        await pilot.press("c")
        await until(pilot, "Cancelled")
        await until(pilot, ended.is_set)
        await pilot.press("a")
        await until(pilot, "no tuned scores")


async def test_the_first_run_explains_itself_once(write):
    for first in (True, False):
        async with review(write("a.txt", LAMP), size=(80, 24)) as pilot:
            assert ("Edits are saved at once." in shown(pilot)) == first
            await pilot.press("n")
            assert "saved at once" not in shown(pilot)


async def test_each_annotator_has_their_own_place(write):
    path = write("a.txt", LAMP)
    for annotator, place in (("ann", 1), ("bob", 1), ("ann", 2)):
        async with review(path, annotator=annotator) as pilot:
            assert f"{place} of 4" in shown(pilot)
            await pilot.press("n")


@pytest.mark.parametrize("key", "ayeg")
async def test_what_needs_gold_says_so(write, key):
    async with review(write("a.txt", LAMP)) as pilot:
        await pilot.press(key)
        assert "That needs gold" in shown(pilot)
