"""Files that are not in English."""

import json

import pytest

import marscope
from marscope.core.document import Prose
from marscope.core.languages import likely_language
from marscope.pipeline.analysing import Pipeline
from support.exports import assert_valid_corefud
from support.files import chains
from support.reviews import begin, do, exported
from support.screens import header, review, until

DUTCH = "Her en der ligt de kat. Ze slaapt, en he, it is laat."
ANN = "T1\tPER 16 22\tde kat\nT2\tPER 24 26\tZe\n*\tCoref T1 T2\n"


@pytest.mark.parametrize(
    ("name", "content", "language"),
    [
        ("a.html", '<html lang="nl-BE"><p>De kat', "nl"),
        ("a.html", '<html lang="en-GB"><p>The cat', "en"),
        ("a.html", '<html lang="{{ lang }}"><p>The cat', ""),
        ("a.md", "---\ntitle: x\nlang: 'fr'\n---\nLe chat", "fr"),
        ("a.md", "lang: fr\n\nThe cat", ""),
        ("a.conllu", "# meta::language = Dutch\n1\tkat" + "\t_" * 8, "dutch"),
        ("a.conllu", "# lang = English\n1\tcat" + "\t_" * 8, "en"),
        ("a.jsonlines", '{"sentences": [["kat"]], "clusters": [], "lang": "NL"}', "nl"),
        ("a.jsonlines", '{"sentences": [["cat"]], "clusters": [], "lang": 3}', ""),
    ],
)
def test_a_file_may_name_its_language(write, name, content, language):
    (document,) = marscope.read(write(name, content))
    assert document.prose.language == language


@pytest.mark.parametrize("scope", ["pronouns", "all"])
def test_no_answers_are_offered(run, write, scope):
    text = write("kat.txt", DUTCH)
    status, output, errors = run("resolve", text, "--language", "nl", "--mentions", scope)
    assert (status, output) == (0, "")
    assert "only the preset neural has answers for it" in errors


FOREIGN = [
    "Jan kocht een fiets. Hij was blij.",
    "De kat ligt her en der. Ze slaapt op de mat en het is laat.",
    "Anna kaufte eine Lampe. Sie war teuer.",
    "Marie a un chat. Il dort.",
    "L’enfant voit l’oiseau. Il s’envole.",
    "Ana compró una casa. Yo no la he visto.",
    "Maria ha comprato una casa. Lei è felice.",
    "Анна купила лампу. Она упала.",
    "小明买了一本书。他很喜欢。",
    " ".join(f"Mtoto ali{a}{b}a kitabu wa{b}{a}i." for a in "bdfgkl" for b in "aeiou" * 2),
]
ENGLISH = [
    "",
    "It rains.",
    "Ann fell. Bob laughed.",
    "José met Zoë. He smiled.",
    "Mies van der Rohe met Leonardo da Vinci.",
    "She ordered a café au lait à la carte. It was cold.",
    "He said “je ne sais pas” and left.",
    "Brady et al. (1998); Salzer et al. (2001)",
    "Li Bai (李白, 太白, 青莲居士) was a poet.",
    "Flour\nSugar\nEggs\n" * 100,
    "for el in os.listdir(de):\n    y = os.path.join(la, el)\n" * 50,
    "Il pleure dans mon cœur comme il pleut sur la ville.\n\n" + "Ann lost her keys. " * 9,
]


@pytest.mark.parametrize("text", FOREIGN + ENGLISH, ids=lambda text: text[:20])
def test_only_a_clearly_foreign_text_is_not_taken_for_english(text):
    assert Prose(text, ()).is_english == (text in ENGLISH)


@pytest.mark.parametrize(
    ("text", "language"),
    [(FOREIGN[1], "nl"), (FOREIGN[2], "de"), (FOREIGN[4], "fr"), (FOREIGN[7], ""), ("", "")],
)
def test_frequent_words_show_the_language(text, language):
    assert likely_language(text) == language


def test_a_french_text_that_names_no_language_has_its_elided_words_apart(write):
    (document,) = marscope.read(write("a.txt", "Elle dit qu’il ne voit pas l'oiseau de la cage."))
    words = [word.form for word in Pipeline().discourse(document).words]
    assert {"il", "oiseau"} <= set(words)


def test_the_corpora_are_taken_for_their_languages(corpora):
    english = marscope.read(corpora / "gum/dev", corpora / "gap/gap-validation.tsv")
    assert all(document.prose.is_english for document in english)
    assert not any(d.prose.is_english for d in marscope.read(corpora / "other-languages"))


def test_an_unmarked_foreign_text_is_left_alone_unless_it_is_called_english(run, write):
    words = "De kat ligt op de mat en het is laat. Ze slaapt niet. Ann lost her keys."
    text = write("kat.txt", words)
    _, output, errors = run("rewrite", text)
    assert output == words
    assert "does not seem to be English" in errors
    assert "--language en" in errors
    assert (marscope.resolve_text(words), marscope.rewrite_text(words)) == ([], words)
    _, output, errors = run("resolve", text, "--language", "en")
    assert ("her" in output, errors) == (True, "")


@pytest.mark.parametrize("to", ["conllu", "conll", "jsonlines", "brat"])
def test_edits_made_on_a_text_as_english_hold_without_that(write, to):
    text = write("kat.txt", FOREIGN[1])
    do(begin(text, language="en"), "link", "Ze", "De kat")
    (copy,) = marscope.read(exported(text, to))
    assert list(chains(copy).values()) == [["De kat", "Ze"]]
    assert (copy.prose.language, copy.prose.is_english) == ("", False)


def test_an_export_keeps_the_chains_and_the_language_and_invents_no_syntax(run, write, tmp_path):
    write("kat.ann", ANN)
    text = write("kat.txt", DUTCH)
    assert (
        run("export", text, "--language", "nl", "--to", "conllu", "--out", tmp_path / "o")[0] == 0
    )
    assert_valid_corefud(tmp_path / "o/kat.conllu")
    (copy,) = marscope.read(tmp_path / "o")
    (cat,) = copy.annotation.entities
    assert [copy.prose.quote(*mention.spans) for mention in cat.mentions] == ["de kat", "Ze"]
    assert copy.prose.language == "nl"
    assert len(copy.trees) == 2
    assert {word.upos for tree in copy.trees for word in tree} == {"X"}


async def test_a_file_is_corrected_in_the_app_and_compared_with_its_export(run, write):
    write("in/kat.ann", ANN)
    text = write("in/kat.txt", DUTCH)
    async with review(text, language="nl") as pilot:
        await until(pilot, "▶de kat◀")
        assert "not English: no answers" in header(pilot)
        await pilot.press("n", "x")
    copy = exported(text, "conll", language="nl")
    result = json.loads(run("agree", copy, text, "--format", "json")[1])
    assert [row["said"] for row in result["disagreements"]] == [["a new entity", "de kat"]]
