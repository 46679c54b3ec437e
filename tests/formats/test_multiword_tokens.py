"""Tokens of CoNLL-U that are not just their words, one after the other."""

import json

import pytest

import marscope
from marscope.core.alignment import Alignment
from marscope.core.document import Mention
from marscope.core.edits import Action, Edit
from marscope.formats.conllu.reader import lengths_in
from support.exports import assert_valid_corefud
from support.files import chains, rows
from support.reviews import begin, do, exported, opened

SOURCE = rows(
    "# meta::language = fr",
    *("1 Léa Entity=(e1)", "2 sort", "3-4 du", "3 de", "4 le Entity=(e2", "5 marché Entity=e2)"),
    *("", "1-3 Dáselo SpaceAfter=No", "1 Da", "2 se Entity=(e1)", "3 lo Entity=(e2)", "4 !"),
    *("", "1 Vai", "2-3 à", "2 a", "3 a Entity=(e3", "4 praia Entity=e3)"),
)
TEXT = "Léa sort du marché Dáselo! Vai à praia"
CHAINS = [["Léa", "se"], ["le marché", "lo"], ["à praia"]]


@pytest.mark.parametrize(
    ("words", "pieces"),
    [
        ("de le", "d u"),
        ("à les", "au x"),
        ("à lequel", "au quel"),
        ("zu dem", "Zu m"),
        ("da me lo", "dá me lo"),
        ("do not", "do n't"),
        ("a a", " à"),
    ],
)
def test_each_word_gets_its_own_characters(words, pieces):
    assert lengths_in(pieces.replace(" ", ""), words.split()) == list(map(len, pieces.split(" ")))


def test_the_text_has_the_token_and_mentions_have_its_words(write):
    (document,) = marscope.read(write("a.conllu", SOURCE))
    assert (document.text, list(chains(document).values())) == (TEXT, CHAINS)


def test_a_tree_is_counted_anew_without_a_word_that_has_no_characters(write):
    lines = ["1 Vai 0", "2-3 à _", "2 a 4", "3 a 4", "4 praia 1"]
    source = "".join("{}\t{}\t_\tX\t_\t_\t{}\tdep\t_\t_\n".format(*line.split()) for line in lines)
    (document,) = marscope.read(write("a.conllu", source))
    assert [word.head for word in document.trees[0]] == [0, 3, 1]


def test_an_export_changes_only_the_words_of_an_edit(write):
    path = write("a.conllu", SOURCE)
    assert exported(path, "conllu").read_bytes() == path.read_bytes()
    session = begin(path)
    do(session, "link", "u marché", "Léa")
    do(session, "remove", "à praia")
    wanted = SOURCE.replace("(e2\n", "(e1--1\n").replace("=e2)", "=e1)")
    wanted = wanted.replace("Entity=(e3", "_").replace("Entity=e3)", "_")
    assert exported(path, "conllu").read_text(encoding="utf-8") == wanted


@pytest.mark.parametrize("to", ["conll", "jsonlines", "brat"])
def test_another_format_has_the_same_mentions(write, to):
    path = write("a.conllu", SOURCE)
    document, copy = marscope.read(path)[0], marscope.read(exported(path, to))[0]
    assert ("du marché" if to == "brat" else "de le marché") in copy.text
    carry = Alignment(copy, document)
    carried = {tuple(map(carry, spans)) for spans in copy.annotation.entity_at}
    assert carried == set(document.annotation.entity_at)


def test_new_conllu_keeps_the_tokens(write):
    stanza = SOURCE.replace("Entity=(e1)", "coref_chains=unit-id1").replace("Entity=", "Other=")
    path = exported(write("a.conllu", stanza), "conllu")
    assert_valid_corefud(path)
    (copy,) = marscope.read(path)
    assert (copy.text, list(chains(copy).values())) == (TEXT, CHAINS[:1])


def test_a_system_may_have_been_given_the_words(write):
    words = "Léa sort de le marché Da se lo ! Vai a a praia".split()
    clusters = [[[0, 0], [6, 6]], [[3, 4], [7, 7]]]
    system = write("s.jsonlines", json.dumps({"sentences": [words], "clusters": clusters}))
    (gold,), (theirs,) = marscope.read(write("a.conllu", SOURCE)), marscope.read(system)
    carried = [Alignment(theirs, gold)(span) for (span,) in theirs.annotation.entity_at]
    assert list(map(gold.prose.quote, carried)) == [*CHAINS[0], *CHAINS[1]]


def test_edits_that_were_saved_in_the_spelled_out_text_keep_their_words(write):
    spelled_out = SOURCE.replace("\tdu", "\tdele").replace("Dáselo", "Daselo").replace("à", "aa")
    path = write("a.conllu", spelled_out)
    log, (old,) = opened(path)
    assert old.text == "Léa sort dele marché Daselo! Vai aa praia"
    for spans in old.annotation.entity_at:
        log.add(old, Edit(Action.REMOVE, Mention(spans, spans)))

    log, (new,) = opened(write("a.conllu", SOURCE))
    assert [edit.mention.spans for edit in log.edits(new)] == list(new.annotation.entity_at)
    assert log.warnings() == []
