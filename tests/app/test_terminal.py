"""The app in a real terminal. CI runs these against the installed wheel on each Python."""

import json

from marscope.annotate.bookmark import load_bookmark
from marscope.pipeline.inputs import Inputs
from support.reviews import begin
from support.screens import LAMP
from support.terminal import terminal

CTRL_C = "\x03"


def test_the_main_job(write, run):
    path = write("a.txt", LAMP)
    with terminal(path) as app:
        app.until("1 of 4")
        app.press("n")
        app.until("2 of 4")
        app.press("1")
        app.until("reviewed 1/4")
        app.press("t", " ")
        app.until("mars*")
        app.press("q")
        assert app.exit_status() == 0

    # Keys once failed at some starts only.
    for quit_key in ("q", CTRL_C, "q"):
        with terminal(path) as app:
            app.until("3 of 4")
            assert "reviewed 1/4" in app.shown
            app.press("N")
            app.until("2 of 4")
            assert "★" in app.shown
            app.press("n")
            app.until("3 of 4")
            app.press(quit_key)
            assert app.exit_status() == 0
    (edit,) = json.loads(run("history", path, "--format", "json")[1])
    assert edit["edit"].startswith("it → ")


def test_keys_that_are_typed_at_once_act_in_their_order(write, run):
    path = write("a.txt", LAMP)
    begin(path)  # The analysis is cached, so the app need not load the parser.
    with terminal(path) as app:
        app.until("1 of 4")
        app.type("noxq next\rnq")
        assert app.exit_status() == 0
    (edit,) = json.loads(run("history", path, "--format", "json")[1])
    assert edit["edit"] == "it: note “xq next”"


def test_the_app_ends_with_its_terminal_and_keeps_the_edit_and_the_place(write):
    path = write("a.txt", LAMP)
    begin(path)
    with terminal(path) as app:
        app.until("no gold yet")
        app.press("x")
        app.until("2 of 4")
        app.close()
        assert app.exit_status() == 129
    assert begin(path).reviewed() == 1
    assert load_bookmark(Inputs([path])).offset == LAMP.index("it,")


def test_keys_that_are_typed_at_once_pass_between_the_panes_in_their_order(write, run):
    path = write("a.txt", LAMP)
    begin(path)
    with terminal(path) as app:
        app.until("1 of 4")
        app.type("x!X2uNohm\rq")
        assert app.exit_status() == 0
    edits = [edit["edit"] for edit in json.loads(run("history", path, "--format", "json")[1])]
    assert edits == ["It → no antecedent", "it: unsure", "it → clause anaphoric", "It: note “hm”"]
