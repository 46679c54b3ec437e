"""The README and the docs: their examples run, their links lead somewhere, and the reference names
every command, option and environment variable."""

import re
import shutil
from itertools import pairwise
from pathlib import Path

import pytest
import typer
from markdown_it import MarkdownIt

import marscope.component  # noqa: F401 (an editable install may be older than the entry point)
from marscope.core.samples import SAMPLES
from marscope.language.model import DEFAULT_MODEL, find_model
from marscope_tui.commands.main import COMMANDS, application

ROOT = Path(__file__).parent.parent
EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text("utf-8")
    for page in (*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md")))
}
REFERENCE = "\n".join(page for name, page in PAGES.items() if Path(name).parent == Path("docs"))


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if "```python" in page])
def test_the_examples_run(name, tmp_path, monkeypatch, capsys):
    """Those of one page share their names, and a block of text straight after one is what it must
    print."""
    shutil.copytree(SAMPLES, tmp_path / "corpus", ignore=shutil.ignore_patterns("__*"))
    (tmp_path / DEFAULT_MODEL).symlink_to(find_model().folder)  # As if it were installed.
    monkeypatch.chdir(tmp_path)
    page = PAGES[name]
    examples = list(EXAMPLE.finditer(page))
    assert len(examples) == page.count("```python"), "an example is indented or is not closed"

    names = {"__name__": "__main__"}
    for example in examples:
        code, printed = example.groups()
        # Blank lines in front give a traceback the page's own line numbers.
        padding = "\n" * page.count("\n", 0, example.start(1))
        exec(compile(padding + code, ROOT / name, "exec"), names)
        output = capsys.readouterr().out
        assert printed is None or output == printed


def links_in(page):
    for block in MarkdownIt().enable("table").parse(page):
        for token in block.children or ():
            if link := token.attrs.get("href") or token.attrs.get("src"):
                yield link


def anchors_in(page):
    """As GitHub makes them from the headings."""
    for opening, heading in pairwise(MarkdownIt().parse(page)):
        if opening.type == "heading_open":
            yield re.sub(r"[^\w -]", "", heading.content.lower()).replace(" ", "-")


@pytest.mark.parametrize("name", PAGES)
def test_the_links_lead_somewhere(name):
    page = ROOT / name

    def is_dead(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists():
            return True
        return bool(anchor) and anchor not in anchors_in(target.read_text("utf-8"))

    assert [link for link in links_in(PAGES[name]) if "://" not in link and is_dead(link)] == []


def names_in(command, name):
    """Those of the command, its options, and the commands under it."""
    yield name
    yield from (word for option in command.params for word in option.opts if word.startswith("--"))
    for word, below in getattr(command, "commands", {}).items():
        yield from names_in(below, f"{name} {word}")


def test_the_reference_is_complete():
    names = set(names_in(typer.main.get_command(application(COMMANDS)), "marscope"))
    for module in (*ROOT.glob("engine/**/*.py"), *ROOT.glob("tui/**/*.py")):
        names.update(re.findall(r'"(MARSCOPE_\w+)"', module.read_text("utf-8")))
    assert {name for name in names if not re.search(rf"{name}(?![\w-])", REFERENCE)} == set()
