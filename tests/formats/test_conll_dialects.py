"""CoNLL-2012 as other corpora write it."""

import pytest

import marscope
from support.files import chains
from support.reviews import begin, do, exported

WORDS = "Ann saw a fox in a field and fed it .".split()
CELLS = "(0) - (1 - - (2 2)|1) - - (1) -".split()
CHAINS = {"0": ["Ann"], "1": ["a fox in a field", "it"], "2": ["a field"]}


def conll(row="{n}\t{word}\t{cell}", cells=CELLS):
    pairs = enumerate(zip(WORDS, cells, strict=True))
    rows = [
        row.format(n=n, word=word, cell=cell, ragged="\t" * (n % 2)) for n, (word, cell) in pairs
    ]
    return "\n".join(["#begin document (a); part 000", *rows, "", "#end document", ""])


DIALECTS = {
    "columns after it": conll("a\t0\t{n}\t{word}\tNN\t*\t{cell}\t-\t0_0_{n}\t100200300"),
    "columns after it, with spaces": conll("a  0 {n}   {word} NN {cell}  x "),
    "an empty last column": conll("{n}\t{word}\t{cell}\t-"),
    "roles after it": conll("a 0 {n} {word} {cell} (ARG0*)").replace("fox - (ARG0*)", "fox - *"),
    "names in the last column": conll("{n}\t{word}\t{cell}\t(person)"),
    "a tab after each line": conll("{n}\t{word}\t{cell}\t"),
    "a tab after some lines": conll("{n}\t{word}\t{cell}{ragged}"),
    "an underscore between brackets": conll().replace("|", "_"),
    "a star on one mention": conll().replace("it\t(1)", "it\t(1*)"),
    "a star on one bracket": conll().replace("a\t(1", "a\t(1*"),
    "lines outside the document": f"My fox corpus\n{conll()}null\n",
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_dialect_is_read_and_patched_in_its_own_column(write, dialect):
    source = DIALECTS[dialect]
    path = write("a.conll", source)
    (document,) = marscope.read(path)
    assert (document.text, chains(document)) == ("Ann saw a fox in a field and fed it.", CHAINS)
    assert exported(path, "conll").read_text() == source

    do(begin(path), "link", "a field", "Ann")
    wanted = source.replace("(2", "(0").replace("2)", "0)")
    assert exported(path, "conll").read_text().replace("1*)", "1)") == wanted.replace("1*)", "1)")


def test_a_patch_keeps_the_star_of_a_mention_that_stays_and_removes_one_that_goes(write):
    path = write("a.conll", conll().replace("(1\n", "(1*\n").replace("1)", "1*)"))
    session = begin(path)
    do(session, "remove", "a field")
    do(session, "remove", "it")
    patched = exported(path, "conll").read_text()
    assert "field\t1*)\n" in patched
    assert "it\t-\n" in patched


def test_a_label_may_have_an_underscore(write):
    source = conll(cells=[cell.replace("1", "set_1").replace("|", "_") for cell in CELLS])
    assert chains(marscope.read(write("a.conll", source))[0])["set_1"] == CHAINS["1"]


def test_a_stray_line_between_documents_is_no_word_but_a_stray_row_is(write):
    documents = marscope.read(write("a.conll", f"{conll()}null\n{conll()}0\tYes\t-\n"))
    assert [document.text[-8:] for document in documents] == [" fed it.", " it. Yes"]


def test_a_tab_after_each_line_of_a_file_without_mentions(write):
    source = conll("{n}\t{word}\t{cell}\t", cells="-" * len(WORDS))
    assert marscope.read(write("a.conll", source))[0].text.startswith("Ann saw")
