"""Several systems on one command line."""

import json

import pytest

from support.files import CONLL


@pytest.fixture(autouse=True)
def _files(write, tmp_path, monkeypatch):
    write("gold.conll", CONLL)
    write("right.conll", CONLL)
    write("wrong.conll", CONLL.replace("She PRP (1)", "She PRP (0)"))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", ["evaluate", "errors", "report --html page.html"])
def test_a_second_system_is_not_ignored_in_silence(run, command):
    first = [*command.split(), "gold.conll", "--system", "wrong.conll"]
    _, _, errors = run(*first)
    assert errors == ""
    status, output, errors = run(*first, "--system", "right.conll")
    assert (status, output) == (2, "")
    assert "measures one --system" in errors


def test_tables_that_a_system_cannot_have_are_not_dropped_in_silence(run):
    words = "report gold.conll --html page.html --system right.conll --tables 1"
    assert "has no --tables" in run(*words.split())[2]


@pytest.mark.parametrize(
    ("options", "order"),
    [
        ("--system wrong.conll --preset mars", ["wrong.conll", "mars"]),
        ("--preset mars --system wrong.conll", ["mars", "wrong.conll"]),
        ("--system wrong.conll --system right.conll", ["wrong.conll", "right.conll"]),
        ("--preset recent --preset mars", ["recent", "mars"]),
        ("--system wrong.conll", ["mars", "wrong.conll"]),
    ],
)
def test_what_is_named_first_is_the_baseline(run, options, order):
    rows = json.loads(run("compare", "gold.conll", *options.split(), "--format", "json")[1])
    assert [row["name"] for row in rows] == order
    assert [row["SR_change"]["value"] for row in rows] == [0, rows[1]["SR"] - rows[0]["SR"]]
