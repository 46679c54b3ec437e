"""Exports must suit the field's other tools, and lose none of the user's files."""

import json
import re

import pytest

import marscope
from marscope.core.samples import SAMPLES
from marscope.export import limits
from marscope.formats.brat.configuration import completed
from marscope.formats.patching import distinct
from support.exports import READABLE, assert_comes_back, assert_valid_corefud
from support.files import CONLL, chains, rows
from support.reviews import exported

TEXT = "The kettle boiled. It hissed."
SENTENCES = [["The", "kettle", "boiled", "."], ["It", "hissed", "."]]


def jsonlines(*keys):
    stored = {"sentences": SENTENCES, "clusters": [[[0, 1], [4, 4]]]}
    return "".join(json.dumps({"doc_key": key, **stored}) + "\n" for key in keys)


def headings(path):
    return re.findall(r"#begin document \((.*)\); part (\d+)", path.read_text())


def cells(path):
    return [line.split("\t") for line in path.read_text().splitlines() if "\t" in line]


def smallest(corpora, pattern):
    return min(corpora.glob(pattern), key=lambda path: path.stat().st_size)


@pytest.mark.parametrize(
    "pattern",
    [
        "corefud-cases/exact-match/TC-A.key",
        "corefud-cases/zeros/TC-ZA.key",
        "craft/dev/*.txt",
        "gum/dev/*.conllu",
        "gum/dev-conll/*",
        "gum/dev-ontogum-conll/*",
        "gum/dev-webanno/*",
        "litbank/dev/*",
        "litbank/dev-brat/*.txt",
    ],
)
def test_a_document_of_each_corpus_comes_back_from_every_format(corpora, tmp_path, pattern):
    for to in READABLE:
        assert_comes_back([smallest(corpora, pattern)], to, tmp_path / to)


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("gap/gap-validation.tsv", 6),
        ("peers/neuralcoref-gum-dev.jsonlines", 1),
    ],
)
def test_the_first_documents_of_a_long_file_come_back(corpora, write, tmp_path, name, lines):
    path = write(name, b"".join((corpora / name).read_bytes().splitlines(True)[:lines]))
    for to in READABLE:
        assert_comes_back([path], to, tmp_path / to)


@pytest.mark.parametrize("to", READABLE)
def test_exported_gold_scores_100_as_a_system(run, tmp_path, to):
    assert run("export", SAMPLES, "--to", to, "--out", tmp_path, "--no-review")[0] == 0
    scores = marscope.evaluate(SAMPLES / "river-ferry.conllu", system=tmp_path, review=False)
    assert (scores.SR, scores.RE) == (100, 100)


@pytest.mark.parametrize("to", READABLE)
def test_a_mention_may_end_inside_a_token(write, tmp_path, to):
    path = write("a.txt", "We fed the Abc+/- daily. It grew.")
    write("a.ann", "T1\tMention 7 15\tthe Abc+\nT2\tMention 25 27\tIt\n*\tCoref T1 T2\n")
    assert not assert_comes_back([path], to, tmp_path / "out").left_out[limits.WORDLESS]


@pytest.mark.parametrize("to", ["conll", "conllu"])
def test_mentions_that_brackets_cannot_tell_apart_are_left_out_and_counted(write, tmp_path, to):
    stored = {"sentences": SENTENCES, "clusters": [[[0, 1], [1, 2], [4, 4]]]}
    export = assert_comes_back([write("a.jsonlines", json.dumps(stored))], to, tmp_path / "out")
    assert export.left_out[limits.CROSSING] == 1


def test_new_conllu_has_lemmas_tags_and_universal_trees(write):
    path = exported(write("a.txt", "Susan is a teacher in the school."), "conllu")
    assert [(row[2], row[3], row[6], row[7]) for row in cells(path)] == [
        ("Susan", "PROPN", "4", "nsubj"),
        ("be", "AUX", "4", "cop"),
        ("a", "DET", "4", "det"),
        ("teacher", "NOUN", "0", "root"),
        ("in", "ADP", "7", "case"),
        ("the", "DET", "7", "det"),
        ("school", "NOUN", "4", "nmod"),
        (".", "PUNCT", "4", "punct"),
    ]


def test_joined_sentences_loose_accents_and_several_files_are_valid(write, run, tmp_path):
    paths = write("a.txt", "Zoe\u0308 sang. Bob danced. It was fun."), write("b.conll", CONLL)
    marks = "T1\tEvent 0 21\tZoe\u0308 sang. Bob danced\nT2\tEvent 23 25\tIt\n"
    write("a.ann", marks + "*\tCoref T1 T2\n")
    assert run("export", *paths, "--to", "conllu", "--out", tmp_path / "out")[0] == 0
    assert_valid_corefud(tmp_path / "out/a.conllu", tmp_path / "out/b.conllu")


def test_types_of_entities_are_kept_where_there_is_room(write):
    path = write("a.conll", "0\tAnn\t(person-1)\n1\tsaw\t_\n2\tRome\t(place-2)\n")
    (document,) = marscope.read(exported(exported(path, "brat"), "conllu"))
    assert [entity.type for entity in document.annotation.entities] == ["person", "place"]


@pytest.mark.parametrize(
    ("keys", "wanted"),
    [
        (["x_0001_0", "x_0001_1"], [("x_0001", "000"), ("x_0001", "001")]),
        (["x_0001_1"], [("x_0001", "001")]),
        (["x_0001"], [("x_0001", "000")]),
        (["nw", "nw"], [("nw", "000"), ("nw", "001")]),
        (["x", "x_0"], [("x", "000"), ("x_0", "000")]),
    ],
)
def test_a_doc_key_gives_conll_its_name_and_part(write, keys, wanted):
    path = exported(write("a.jsonlines", jsonlines(*keys)), "conll")
    assert headings(path) == wanted
    assert cells(path)[-1][1] == str(int(wanted[-1][1]))
    assert {row[5] for row in cells(path)} == {"*"}


@pytest.mark.parametrize("heading", [("story", "000"), ("story", "003"), ("story_2", "000")])
def test_a_lone_part_keeps_its_number_through_jsonlines(write, heading):
    source = CONLL.replace("(story); part 000", "({}); part {}".format(*heading))
    assert headings(exported(exported(write("a.conll", source), "jsonlines"), "conll")) == [heading]


@pytest.mark.parametrize("to", ["conllu", "conll", "brat"])
def test_repeated_doc_keys_become_distinct_ids(write, tmp_path, to):
    assert_comes_back([write("a.jsonlines", jsonlines("nw", "nw"))], to, tmp_path / "out")
    assert len({document.id for document in marscope.read(tmp_path / "out")}) == 2


def test_a_number_that_makes_names_distinct_is_itself_unused():
    assert distinct(["a", "A", "a_0"]) == ["a_1", "A_2", "a_0"]


def test_brats_configuration_declares_what_the_export_uses(write):
    path = write("a.conllu", rows("1 Ann Entity=(e1-person)", "2 saw", "3 it PronounNote=a,b"))
    lines = exported(path, "brat").with_name("annotation.conf").read_text().splitlines()
    assert {"[entities]", "[relations]", "[events]", "[attributes]", "person"} <= set(lines)
    assert "Coref\tArg1:<ENTITY>, Arg2:<ENTITY>, <REL-TYPE>:symmetric-transitive" in lines
    assert "PronounNote\tArg:<ANY>, Value:a%2Cb" in lines


def test_a_users_own_configuration_only_gains_what_it_lacks():
    own = "# Mine\n\n[entities]\nPlace\n\n[attributes]\nSure\tArg:Place, Value:Yes\n"
    annotation = "T1\tPlace 0 4\tRome\nA1\tSure T1 No\n"
    once = completed(own, [annotation])
    assert once.startswith("# Mine\n\n[entities]\nPlace\n")
    assert (once.count("Place\n"), "Sure\tArg:Place, Value:Yes|No\n" in once) == (1, True)
    assert completed(once, [annotation]) == once


@pytest.mark.parametrize(
    ("to", "name"),
    [
        ("conllu", "doc.conllu"),
        ("brat", "doc.txt"),
        ("brat", "doc.ann"),
        ("conll", "doc.conll.marscope.json"),
    ],
)
def test_a_file_beside_the_source_is_kept_before_it_goes(write, run, tmp_path, to, name):
    command = "export", write("doc.md", TEXT), "--answers", "--to", to, "--out", tmp_path
    for number, kept in enumerate([f"{name}.bak", f"{name}.2.bak"]):
        write(name, f"gold {number}")
        status, _, told = run(*command)
        assert (status, kept in told) == (0, True)
        assert (tmp_path / kept).read_text() == f"gold {number}"
    assert ".bak" not in run(*command)[2]
    (copy,) = marscope.read(tmp_path / ("doc.txt" if to == "brat" else f"doc.{to}"))
    assert list(chains(copy).values()) == [["The kettle", "It"]]


@pytest.mark.parametrize("to", ["conllu", "conll", "brat"])
def test_a_document_without_words_is_left_out(run, write, tmp_path, to):
    records = '{"sentences": [], "clusters": []}\n{"sentences": [["Hello"]], "clusters": []}\n'
    source = write("in/two.jsonlines", records)
    status, _, errors = run("export", source, "--to", to, "--out", tmp_path / "out")
    assert status == 0
    assert "left out: a document without words" in errors
    assert [document.text for document in marscope.read(tmp_path / "out")] == ["Hello"]
