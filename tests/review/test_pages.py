"""The export to HTML."""

import re
from html import unescape

import pytest

import marscope
from marscope.core.document import Scope
from support.reviews import begin, do
from support.screens import review, until

STORY = "Susan met Robert. She lit a lamp, and they sang.\n"


@pytest.fixture
def pages(run, tmp_path):
    def pages(path, *options, out=tmp_path / "out"):
        status, _, errors = run("export", path, "--to", "html", "--out", out, *options)
        assert status == 0, errors
        return {file.name: file.read_text() for file in out.glob("*.html")}

    return pages


def blocks(page):
    """Each block as a browser draws it, with its tag."""
    found = []
    main = page.partition("<main")[2].partition("</main>")[0]
    for tag, content in re.findall(r"<(p|h2)\b[^>]*>(.*)</\1>", main):
        text, closing = "", []
        for piece in re.split(r"(<[^>]*>)", content):
            if brackets := re.search(r'data-left="(.*?)" data-right="(.*?)"', piece):
                text += brackets[1]
                closing.append(brackets[2])
            elif piece == '<span class="note">':
                text += "{"
                closing.append("}")
            else:
                text += closing.pop() if piece == "</span>" else unescape(piece)
        assert not closing
        found.append((tag, text))
    return found


def entities(page):
    listed = re.findall(r"<li\b.*?</li>", page, re.DOTALL)
    return [" ".join(unescape(re.sub(r"<[^>]*>", "", line)).split()) for line in listed]


def test_a_page_has_the_layout_the_chains_and_the_entities(write, pages):
    session = begin(path := write("a.md", f"# Susan\n\n{STORY}\n- Her lamp shone.\n"))
    do(session, "link", "She", "Susan")
    do(session, "link", "Her", "Susan")
    do(session, "link", "Her lamp", "a lamp")
    do(session, "link", "they", "Susan", "Robert")
    do(session, "describe", "Susan", name="Sue", type="heroine")
    do(session, "relate", "Robert", "She", type="friend of")
    do(session, "attribute", "a lamp", name="status", type="new")
    page = pages(path)["a.html"]
    assert 'title="status: new" id="e2">a lamp<' in page
    assert blocks(page) == [
        ("h2", "[Susan]₁"),
        ("p", "Susan met [Robert]. [She]₁ lit [a lamp]₂, and [they] sang."),
        ("p", "• [[Her]₁ lamp]₂ shone."),
    ]
    assert entities(page) == [
        "1 Sue heroine · 3 mentions",
        "2 a lamp 2 mentions",
        "Robert ↳ friend of: 1 Sue",
        "they ↳ includes: 1 Sue ↳ includes: Robert",
    ]
    assert re.findall(r' id="(e\d+)"', page) == ["e1", "e3", "e2", "e4"]
    assert set(re.findall(r'(?:href|src)="([^#].*?)"', page)) == {"index.html"}


def test_mentions_may_have_gaps_and_may_cross_each_other_and_paragraphs(write, pages):
    path = write("a.txt", "A red and a blue lamp shone.\n\nBright days came.\n")
    marks = ["0 5;17 21\tA red lamp", "10 21\ta blue lamp", "17 28;30 36\tlamp shone. Bright"]
    write("a.ann", "".join(f"T{n}\tMention {m}\n" for n, m in enumerate(marks, 1)))
    write("a.ann", (path.with_suffix(".ann")).read_text() + "*\tCoref T2 T3\n")
    assert blocks(pages(path)["a.html"]) == [
        ("p", "[A red…] and [a blue [[…lamp]]₁ shone."),
        ("p", "Bright]₁ days came."),
    ]


def test_users_text_stays_text(write, pages):
    attack = '<img src="x">{{ 1 }}'
    session = begin(path := write("<b>&#.txt", f"Susan wrote {attack}\x1b down.\n"))
    do(session, "describe", "Susan", name=attack, type=attack)
    do(session, "remark", "Susan", note=attack, unsure=True)
    written = pages(path)
    assert not re.search("<img|<b>&", "".join(written.values()))
    assert blocks(written["_b___.html"]) == [
        ("p", f"[Susan]{{unsure: {attack}}} wrote {attack}� down.")
    ]


def test_a_clean_page_has_no_notes_but_says_that_it_is_partial(write, pages):
    do(session := begin(path := write("a.txt", STORY)), "remark", "She", note="who?", unsure=True)
    page = pages(path, "--clean")["a.html"]
    assert blocks(page) == [("p", STORY.strip())]
    assert "This annotation is partial" in page
    do(session, "sign off", scope=Scope.ALL)
    assert 'class="warning"' not in pages(path)["a.html"]


def test_a_draft_says_so(write, pages, run, tmp_path):
    path = write("a.txt", STORY)
    run("export", path, "--answers", "--to", "conll", "--out", tmp_path / "draft")
    for written in (pages(path, "--answers", "--clean"), pages(tmp_path / "draft")):
        assert "This is a draft" in written["a.html"]
        assert "[She]₁" in blocks(written["a.html"])[0][1]
        assert "<td>draft</td>" in written["index.html"]


def test_names_do_not_collide_and_pages_are_never_documents(write, pages, tmp_path):
    sources = [write(f"in/{name}", STORY) for name in ("Index.html", "x/a.txt", "y/a.txt")]
    written = pages(tmp_path / "in", out=tmp_path / "in/pages")
    links = re.findall(r'<a href="(.*?)">.*?</a></td><td>(.*?)<', written.pop("index.html"))
    assert dict(links) == {
        "Index_1.html": "Index.html",
        "a_0.html": "x/a.txt",
        "a_1.html": "y/a.txt",
    }
    assert set(written) == set(dict(links))
    sources.pop().unlink()
    assert [document.path for document in marscope.read(tmp_path / "in")] == sources


async def test_the_app_exports_pages(write, tmp_path):
    async with review(write("in/a.txt", STORY)) as pilot:
        await pilot.press("s", *"jjjj", "enter", "enter")
        await until(pilot, "Wrote 2 files")
    assert blocks((tmp_path / "in/a-html/a.html").read_text()) == [("p", STORY.strip())]
