import json

import pytest

import marscope

TEXT = "Ann lost her keys.\n"


def test_the_command_and_the_function_agree(run, write):
    assert run("rewrite", write("a.txt", TEXT)) == (0, "Ann lost Ann's keys.\n", "")
    assert marscope.rewrite_text(TEXT) == "Ann lost Ann's keys.\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_line_ends_and_spaces_stay(run, write, encoding):
    text = "Café\r\n\r\n\r\n  Ann came in.\r\nThen  {} sat down.\t\r\n\r\nThe end"
    path = write("a.txt", text.format("she's").encode(encoding))
    assert run("rewrite", path)[1] == text.format("Ann has")


def test_markdown_keeps_its_markup(run, write):
    text = (
        "---\ntitle: she\n---\n\n```\nshe her\n```\n\n"
        "**Ann** came in, and *{}* lost [{} keys](http://example.org/her).\r\n"
    )
    path = write("a.md", text.format("she", "her"))
    assert run("rewrite", path)[1] == text.format("Ann", "Ann's")


def test_html_keeps_its_markup_and_gets_none(run, write):
    text = '<title>it</title><p lang="it"><b>AT&amp;T</b> grew, and now {} large.</p>'
    path = write("a.html", text.format("it&rsquo;s"))
    assert run("rewrite", path)[1] == text.format("AT&amp;T is")


def test_several_documents_are_set_apart(run, write):
    folder = write("a.txt", "Ann lost her keys.").parent
    write("b.txt", "No pronouns.\n")
    assert run("rewrite", folder)[1] == "Ann lost Ann's keys.\n\nNo pronouns.\n"
    first, _ = map(json.loads, run("rewrite", folder, "--format", "jsonl")[1].splitlines())
    assert first == {
        "doc": "a",
        "path": str(folder / "a.txt"),
        "text": "Ann lost Ann's keys.",
        "replacements": [{"old": "her", "new": "Ann's", "old_span": [9, 12], "new_span": [9, 14]}],
    }


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        (
            "a.txt",
            "😀 Café\r\n\r\nAnn came in.\r\nShe's lost her keys.\r\n",
            [("She", "Ann"), ("'s", " has"), ("her", "Ann's")],
        ),
        (
            "a.md",
            "# Keys\r\n\r\n**Ann** came in.\r\n*She* lost [her keys](http://example.org/her).",
            [("She", "Ann"), ("her", "Ann's")],
        ),
        (
            "a.html",
            '<meta charset="cp1252"><p><b>AT&amp;T</b> grew,\r\nand now it&rsquo;s large. Olé!</p>',
            [("cp1252", "utf-8"), ("it", "AT&amp;T"), ("&rsquo;s", " is")],
        ),
    ],
)
def test_each_replacement_has_its_span_in_both_texts(run, write, name, source, expected):
    path = write(name, source.encode("cp1252" if name == "a.html" else "utf-8"))
    found = json.loads(run("rewrite", path, "--format", "jsonl")[1])
    assert [(each["old"], each["new"]) for each in found["replacements"]] == expected
    rebuilt = source
    for each in reversed(found["replacements"]):
        start, end = each["old_span"]
        assert source[start:end] == each["old"]
        assert found["text"][slice(*each["new_span"])] == each["new"]
        rebuilt = rebuilt[:start] + each["new"] + rebuilt[end:]
    assert rebuilt == found["text"]


def test_the_rules_for_whole_chains_have_their_switches(run, write):
    assert run("rewrite", write("a.txt", TEXT), "--off", "WHO")[1] == "Ann lost Ann's keys.\n"


def test_doubtful_pronouns_stay(run, write):
    (answer,) = marscope.resolve_text(TEXT)
    path = write("a.txt", TEXT)
    assert run("rewrite", path, "--min-confidence", answer.confidence)[1] != TEXT
    assert run("rewrite", path, "--min-confidence", answer.confidence + 0.001)[1] == TEXT
    assert marscope.rewrite_text(TEXT, min_confidence=1) == TEXT


@pytest.mark.parametrize("value", ["80", "-1", "nan"])
def test_a_confidence_is_a_probability(run, write, value):
    status, _, error = run("rewrite", write("a.txt", TEXT), "--min-confidence", value)
    assert status == 2
    assert "from 0 to 1" in error


def test_a_page_no_longer_declares_the_encoding_that_it_was_in(run, write):
    page = '<html><meta charset="{}"><p>Łucja came. Ann lost {} keys.</p></html>'
    path = write("a.html", page.format("iso-8859-2", "her").encode("iso-8859-2"))
    assert run("rewrite", path)[1] == page.format("utf-8", "Ann's")


def test_a_text_that_is_not_english_stays_as_it_is(run, write):
    text = "Anna kocht een lamp. Zij vond het licht mooi, en he, dat was ook zo.\n"
    assert run("rewrite", write("a.txt", text))[1] == marscope.rewrite_text(text) == text
    assert marscope.resolve_text(text) == [] != marscope.resolve_text(text, language="en")
