"""A language model's replies, given as --system."""

import json
import random

import pytest

import marscope
from marscope.core.errors import MarscopeError
from marscope.core.samples import SAMPLES
from marscope.evaluation.systems import System
from support.chains import jsonlines
from support.files import rows
from support.replies import FORMS, spans_of, written

GOLD = "[1 Ann] sold [2 [1 her] boat] . [1 She] did n't miss [2 it] ."
CHAINS = [["Ann", "her", "She"], ["her boat", "it"]]
MARKED = "[Ann](#1) sold [[her](#1) boat](#2). [She](#1) didn't miss [it](#2)."


@pytest.fixture
def read(write):
    def read(reply, name="d.txt", gold=GOLD):
        (document,) = marscope.read(write("gold/d.jsonlines", jsonlines(gold)))
        system = System(write(name, reply), [document])
        chains = sorted([m.spans for m in entity.mentions] for entity in system.chains(document))
        quoted = [[document.prose.quote(*spans) for spans in chain] for chain in chains]
        return quoted, " ".join(system.warnings)

    return read


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("d.txt", MARKED),
        ("d.md", f"Sure! Here it is:\r\n\r\n```\r\n{MARKED}\r\n```\r\nAnything else?"),
        ("d.txt", "[Ann]_1 sold [[her]_1 boat]_2. [She]_1 didn’t miss [it]_2."),
        ("out.txt", "Ann|[e1] sold her|[e2,[e1] boat|e2] . She|[e1] did n't miss it|[e2] ."),
        ("out.txt", "Ann|[e1] sold her|[e2,[e1] boat|e2] .\nShe|[e1] did n't miss it|[e2] ."),
        ("s.jsonl", json.dumps({"id": "d", "prompt": "Write [Jo](#1).", "response": MARKED})),
        ("s.jsonl", json.dumps({"doc_key": "d", "clusters": CHAINS})),
        ("d.json", json.dumps(CHAINS, indent=2)),
        ("d.txt", f"The chains are:\n```json\n{json.dumps(CHAINS)}\n```"),
    ],
)
def test_each_form_gives_the_same_chains(read, name, reply):
    assert read(reply, name) == (CHAINS, "")


def test_the_brackets_of_the_text_are_no_marks(read):
    reply = "[Ann [sic] Lee](#1) left [1]. [She](#1) ran."
    (chain,), _ = read(reply, gold="Ann -LSB- sic -RSB- Lee left -LSB- 1 -RSB- . She ran .")
    assert chain == ["Ann [sic] Lee", "She"]


def test_changed_words_keep_their_place_and_are_counted(read):
    chains, warning = read(MARKED.replace("Ann", "Anne").replace("didn't", "never"))
    assert chains == CHAINS
    assert "1 of its 5 mentions may have a wrong edge" in warning


def test_a_mention_that_the_text_lacks_is_counted(read):
    chains, warning = read(MARKED.replace(" sold", " sold [Bob](#3)") + " it](#2)")
    assert chains == CHAINS
    assert "2 of its 7 mentions could not be placed" in warning


@pytest.mark.parametrize(
    ("strings", "placed", "left_out"),
    [
        ([["Bob", "he"]], [["Bob", "he"]], 0),
        ([["Tom", "he"]], [["Tom"]], 1),
        ([["Tom", "he"], ["Bob", "he"]], [["Tom", "he"], ["Bob", "he"]], 0),
        ([["Tom", "he", "he"]], [["Tom", "he", "he"]], 0),
        ([["Bob", "Tom", "he"]], [["Tom", "Bob"]], 1),
        ([["tom", "the man", "Bob"]], [["Tom", "Bob"]], 1),
    ],
)
def test_a_string_is_never_guessed(read, strings, placed, left_out):
    gold = "Tom said he ran . Bob said he hid ."
    chains, warning = read(json.dumps(strings), "d.json", gold)
    assert chains == placed
    assert (f"{left_out} of its" in warning) == bool(left_out)


def test_a_reply_about_another_text_is_refused(read):
    with pytest.raises(MarscopeError, match="check that it is about this text"):
        read("[The kiln](#1) was hot, so we let [it](#1) cool overnight.")


def test_zeros_and_the_words_of_a_contraction_are_placed(write):
    words = ["1 Parle", "2-3 du", "2 de", "3 le", "4 chat", "5 noir", "6 là"]
    (document,) = marscope.read(write("d.conllu", rows("# lang = fr", *words)))
    system = System(write("d.txt", "Parle ##|[e1] de le|[e2 chat|e2] noir là"), [document])
    zero, cat = sorted(system.clusters(document, None).mentions, key=lambda m: m.spans)
    assert (zero.zero, document.prose.quote(*cat.spans)) == (1, "le chat")


@pytest.fixture(scope="module")
def documents():
    return [document for document in marscope.read(SAMPLES) if document.annotation.entities]


@pytest.mark.parametrize("form", FORMS)
def test_gold_in_each_form_scores_100(tmp_path, documents, form):
    for number, document in enumerate(documents):  # They are told apart by their words.
        (tmp_path / f"{number}.txt").write_text(written(document, form)[0], "utf-8")
    paths = [document.path for document in documents]
    result = marscope.evaluate(*paths, system=tmp_path, mentions="all", match="exact")
    assert (result.chains.CoNLL, result.SR) == (100, 100)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(3))
def test_with_damaged_words_a_misplaced_mention_is_counted(tmp_path, documents, form, seed):
    right = given = 0
    for document in documents:
        text, mentions = written(document, form, random.Random(seed), damage=0.02)
        (tmp_path / "reply.txt").write_text(text, "utf-8")
        system = System(tmp_path / "reply.txt", [document])
        found = len(spans_of(system.chains(document)) & spans_of(document.annotation.entities))
        assert mentions - found <= sum(
            int(one.split(": ")[1].split()[0]) for one in system.warnings
        )
        right, given = right + found, given + mentions
    assert right >= 0.95 * given


def test_a_folder_may_hold_the_plain_text_but_no_second_reply(write):
    (document,) = marscope.read(write("d.jsonlines", jsonlines(GOLD)))
    write("out/a.txt", document.text)
    folder = write("out/b.txt", MARKED).parent
    assert len(System(folder, [document]).chains(document)) == 2
    write("out/c.txt", MARKED)
    with pytest.raises(MarscopeError, match="several replies about d"):
        System(folder, [document])
