"""Every command that prints a table can print it as CSV, Markdown and LaTeX."""

import csv

import pytest
from markdown_it import MarkdownIt

from support.reviews import begin, do

STORY = "Ann met Eve. She smiled. The bus came, and it left."
WINOBIAS = "1 [The baker] thanked the clerk because [{}] was glad.\n"
# Each command, with its first column and something in its table.
COMMANDS = {
    "agree kim.marscope lou.marscope": ("document", "antecedent"),
    "agree kim.marscope lou.marscope --mentions all": ("document", "=kim and lou"),
    "status story.txt": ("document", "lou"),
    "history story.txt --review kim.marscope": ("time", "She → Ann"),
    "probe pro_type1.txt.dev anti_type1.txt.dev": ("set", "WinoBias type 1"),
    "tune story.txt --review kim.marscope --out tuned.toml": ("scores", "before tuning"),
    "verbs roles story.txt": ("doc", "smile"),
}


@pytest.fixture
def team(write, tmp_path, monkeypatch):
    """Two annotators who differ on "She". A spreadsheet would run the name of the first."""
    story = write("story.txt", STORY)
    for name, file, pick in (("=kim", "kim", "Ann"), ("lou", "lou", "Eve")):
        session = begin(story, annotator=name, review=tmp_path / f"{file}.marscope")
        do(session, "link", "She", pick)
        do(session, "link", "it", "The bus")
    write("pro_type1.txt.dev", WINOBIAS.format("he"))
    write("anti_type1.txt.dev", WINOBIAS.format("she"))
    monkeypatch.chdir(tmp_path)


def as_csv(run, command):
    status, output, errors = run(*command.split(), "--format", "csv")
    assert status == 0, errors
    return list(csv.reader(output.removeprefix("\ufeff").splitlines()))


@pytest.mark.parametrize("command", COMMANDS)
def test_nothing_but_the_tables_is_printed(run, team, command):
    first_column, cell = COMMANDS[command]
    lines = as_csv(run, command)
    assert len(set(map(len, lines))) == 1
    assert any(cell in value for line in lines for value in line)
    assert not any(value.startswith("=") for line in lines for value in line)

    markdown = run(*command.split(), "--format", "markdown")[1]
    assert f">{first_column}</th>" in MarkdownIt().enable("table").render(markdown)
    latex = run(*command.split(), "--format", "latex")[1]
    assert (cell in latex, "−" in latex, latex.endswith("\\end{table*}\n")) == (True, False, True)


def test_a_list_has_a_line_for_each_record(run, team):
    assert as_csv(run, "status story.txt")[:2] == [
        "document,annotator,review,decided,pronouns,unsure,disputed,signed off,in bulk".split(","),
        ["story", "'=kim", "kim.marscope", "2", "2", "0", "1", "", "0"],
    ]


def test_a_list_beside_figures_has_numbered_rows(run, team):
    lines = as_csv(run, "agree kim.marscope lou.marscope")
    assert ["disagreements", "1", "'=kim", "Ann"] in lines
    assert ["agreement", "antecedent", "observed", "50.0"] in lines


def test_the_tables_of_the_verb_classifier(run):
    heads, (verb, _, verb_class, _) = as_csv(run, "verbs classify melts --paper")
    assert (heads[2], verb, verb_class.split()[0]) == ("class", "melt", "unaccusative")
    _, *confusion = as_csv(run, "verbs evaluate --repeats 1")
    assert sum(float(line[-1]) for line in confusion) == 59
    status, _, message = run("verbs", "classify", "melt", "--explain", "--format", "csv")
    assert (status, "--explain prints no table" in message) == (2, True)
