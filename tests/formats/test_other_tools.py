"""Chains as other resolvers and annotation tools write them, and gold that cannot be read."""

import json

import pytest

import marscope
from marscope.formats.reading import PREDICTED_FIRST, read_file, warnings_of
from support.files import BRAT_TEXT, CONLL, GAP_HEADER, WEBANNO, chains, gap_row, rows

TEXT = "The barge hit a pier. It sank."
WORDS = "The barge hit a pier . It sank .".split()
SENTENCES = [WORDS[:6], WORDS[6:]]
CHAIN = ["The barge", "It"]
PIECES = {
    "sentences": [
        "[CLS] The bar ##ge hit a pier . [SEP]".split(),
        "[CLS] It sa ##nk . [SEP]".split(),
    ],
    "subtoken_map": [0, 0, 1, 1, 2, 3, 4, 5, 5, 5, 6, 7, 7, 8, 8],
    "sentence_map": [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 2],
    "clusters": [[[1, 3], [10, 10]]],
}
WL_COREF = {"document_id": "x", "cased_words": WORDS, "sent_id": [0] * 6 + [1] * 3}


def doccano(text=TEXT, starts=(0, 22), label="coref", to_id=0):
    ends = (starts[0] + 9, starts[1] + 2)
    spans = [
        {"id": n, "label": "Mention", "start_offset": starts[n], "end_offset": ends[n]}
        for n in (0, 1)
    ]
    relation = {"id": 0, "from_id": 1, "to_id": to_id, "type": label}
    return {"id": 7, "text": text, "entities": spans, "relations": [relation]}


def label_studio(data=None, start=0, copies=1, key="annotations", **relation):
    def region(id_, start, words):
        value = {"start": start, "end": start + len(words), "text": words, "labels": ["Mention"]}
        return {"id": id_, "type": "labels", "from_name": "label", "value": value}

    result = [
        region("a", start, "The barge"),
        region("b", start + 22, "It"),
        {"type": "rating", "from_name": "stars", "value": {"rating": 3}},
        {"type": "relation", "from_id": "b", "to_id": "a", "direction": "right", **relation},
    ]
    submissions = [{"result": [], "was_cancelled": True}] if key == "annotations" else []
    submissions += [{"result": result}] * copies
    return [{"id": 1, "data": data or {"text": TEXT}, key: submissions}]


RECORDS = {
    "fastcoref text": {"text": TEXT, "clusters": [[[0, 9], None, [22, 24]]]},
    "fastcoref tokens": {"tokens": WORDS, "clusters": [[[0, 1], [6, 6]]]},
    "fastcoref split text": {"text": WORDS, "clusters": [[[0, 2], [6, 7]]]},
    "Maverick": {
        "tokens": [*WORDS[:6], " ", *WORDS[6:]],
        "clusters_token_offsets": [[[0, 1], [7, 7]]],
        "clusters_char_offsets": None,
    },
    "wl-coref gold": {**WL_COREF, "clusters": [[[0, 2], [6, 7]]]},
    "wl-coref output": {**WL_COREF, "span_clusters": [[[0, 2], [6, 7]]], "word_clusters": [[1, 6]]},
    "PreCo": {"sentences": SENTENCES, "mention_clusters": [[[0, 0, 2], [1, 0, 1]]]},
    "word pieces": PIECES,
    "word pieces with words": {
        **PIECES,
        "sentences": [["[UNK]" if p == "hit" else p for p in s] for s in PIECES["sentences"]],
        "tokens": WORDS,
    },
    "doccano": doccano(),
}


def read(write, name, stored, **options):
    (document,) = marscope.read(write(name, json.dumps(stored, **options)))
    return document


def listed(document):
    return list(chains(document).values())


@pytest.mark.parametrize("tool", RECORDS)
@pytest.mark.parametrize(
    ("name", "indent"), [("a.jsonl", None), ("a.jsonlines", None), ("a.json", 1)]
)
def test_each_tools_json_gives_its_chains(write, tool, name, indent):
    document = read(write, name, RECORDS[tool], indent=indent)
    assert (document.text, listed(document), document.warnings) == (TEXT, [CHAIN], ())
    assert [len(sentence) for sentence in document.prose.sentences] in ([], [6, 3])


@pytest.mark.parametrize(
    "tasks",
    [
        label_studio(labels=["coref"]),
        label_studio(),
        label_studio(key="predictions"),
        label_studio({"story": TEXT, "year": 1990}),
        label_studio({"text": "🙂\r\n" + TEXT}, start=3),
    ],
)
def test_label_studio(write, tasks):
    document = read(write, "a.json", tasks)
    assert (listed(document), document.warnings) == ([CHAIN], ())


def test_doccano_counts_an_emoji_and_cr_lf_as_two(write):
    document = read(write, "a.jsonl", doccano(f"🙂🙂\r\n{TEXT}", starts=(6, 28)))
    assert (document.text, listed(document)) == (f"🙂🙂\n{TEXT}", [CHAIN])


@pytest.mark.parametrize(
    ("before", "counted"),
    [
        ("Great 😀 ", 8),
        ("👨‍👩‍👧 🇳🇱 ", 4),
        ("Hi\r\n\r\n", 4),
        ("Cafe\u0301 ", 5),
        ("हिन्दी ", 4),
    ],
)
def test_doccano_may_count_graphemes(write, before, counted):
    document = read(write, "a.jsonl", doccano(before + TEXT, starts=(counted, counted + 22)))
    assert (listed(document), document.warnings) == ([CHAIN], ())


@pytest.mark.parametrize(
    ("ending", "content"),
    [
        ("conllu", rows("# newdoc", "1 Ann Entity=(e1)")),
        ("conll", CONLL),
        ("tsv", WEBANNO),
        ("tsv", GAP_HEADER + gap_row("1", "Ann met Bob and he ran.", "he", "Ann", "Bob", "Bob")),
        ("jsonlines", json.dumps({"sentences": SENTENCES, "clusters": [[[0, 1], [6, 6]]]})),
        ("jsonl", json.dumps(doccano())),
        ("json", json.dumps(label_studio())),
    ],
)
def test_annotation_that_was_saved_as_txt_is_read_as_annotation(write, ending, content):
    proper, saved = marscope.read(write(f"a.{ending}", content), write(f"b.{ending}.txt", content))
    assert (saved.text, listed(saved)) == (proper.text, listed(proper))
    assert listed(saved)


def test_doccano_may_have_been_given_code_points(write):
    assert listed(read(write, "a.jsonl", doccano(f"👍🏽 {TEXT}", starts=(3, 25)))) == [CHAIN]


def test_doccano_counts_in_one_way_through_a_project(write):
    spans = [{"id": 0, "start_offset": 2, "end_offset": 4}]
    unclear = json.dumps({"text": "😀😀小明来了", "entities": spans})
    clear = json.dumps(doccano(f"😀 {TEXT}", starts=(2, 24)))
    document, _ = marscope.read(write("a.jsonl", f"{unclear}\n{clear}\n"))
    assert (listed(document), document.warnings) == ([["小明"]], ())
    (alone,) = marscope.read(write("b.jsonl", unclear))
    assert "more than one way" in alone.warnings[0]


@pytest.mark.parametrize("key", ["coref_chains", "ner", "ner=S-PERSON|ner", "ner=O|coref_chains"])
def test_stanza_s_chains_are_read_under_either_name(write, key):
    source = rows(
        f"1 Ada {key}=start-repr-id0", f"2 King {key}=end-repr-id0", "3 sang ner=O",
        "", f"1 She start_char=9|{key}=unit-id0",
    )  # fmt: skip
    assert listed(marscope.read(write("a.conllu", source))[0]) == [["Ada King", "She"]]


@pytest.mark.parametrize(
    "record",
    [
        {"sentences": [WORDS[:6], [" "], WORDS[6:]], "mention_clusters": [[[0, 0, 2], [2, 0, 1]]]},
        {"tokens": [*WORDS[:6], "\n\n", *WORDS[6:]], "clusters": [[[0, 1], [6, 7]]]},
    ],
)
def test_a_blank_sentence_ends_a_paragraph(write, record):
    document = read(write, "a.jsonl", record)
    assert (document.text, listed(document)) == (TEXT.replace(". ", ".\n\n"), [CHAIN])


def test_a_systems_own_clusters_come_before_the_gold_in_its_file(write):
    record = {**WL_COREF, "clusters": [[[3, 5], [6, 7]]], "span_clusters": [[[0, 2], [6, 7]]]}
    path = write("a.jsonlines", json.dumps(record))
    assert listed(read_file(path)[0]) == [["a pier", "It"]]
    assert listed(read_file(path, readers=PREDICTED_FIRST)[0]) == [CHAIN]


@pytest.mark.parametrize(
    ("name", "stored", "message"),
    [
        ("a.jsonl", {"text": "It", "clusters": [[[0, 9]]]}, "line 1: the offsets 0 to 9 are not"),
        ("a.jsonl", {"text": "a b", "clusters": [[[1, 2]]]}, "no word at the offsets 1 to 2"),
        ("a.jsonl", {"tokens": WORDS, "clusters": [["It"]]}, "needs “clusters”: a list for each"),
        (
            "a.jsonl",
            {**WL_COREF, "clusters": [[[1, 1]]]},
            r"\[1, 1\] is no \[first word, word after",
        ),
        ("a.jsonl", {**PIECES, "subtoken_map": [0]}, "a number for each of the 15 tokens"),
        (
            "a.jsonl",
            {"sentences": SENTENCES, "mention_clusters": [[[2, 0, 1]]]},
            r"\[2, 0, 1\] is no",
        ),
        ("a.jsonl", doccano(to_id=5), "a relation ends at 5, which is no span"),
        ("a.json", label_studio(start=1), "document 1: the text at 1 to 10 is not “The barge”"),
        ("a.json", label_studio({"a": "x", "b": "y"}), "which of its “data” is the text"),
        ("a.json", {"title": "settings"}, "finds no coreference in this JSON"),
    ],
)
def test_bad_json_gets_its_place_and_cause(write, name, stored, message):
    with pytest.raises(marscope.MarscopeError, match=message):
        read(write, name, stored)


def test_other_json_in_a_folder_is_passed_over(write, tmp_path):
    write("a.txt", TEXT)
    write("parse.json", json.dumps({"sentences": [{"tokens": []}], "annotations": []}))
    write("texts.jsonl", json.dumps({"text": TEXT}))
    assert [document.id for document in marscope.read(tmp_path)] == ["a"]


def test_stanza_nested_chains(write):
    source = rows(
        "1 Her start_char=0|coref_chains=unit-id0,start-repr-id1",
        "2 old coref_chains=middle-repr-id1",
        "3 barge coref_chains=end-repr-id1",
        "",
        "1 It coref_chains=unit-id1",
    )
    (document,) = marscope.read(write("a.conllu", source))
    assert chains(document) == {"0": ["Her"], "1": ["Her old barge", "It"]}


@pytest.mark.parametrize(
    ("value", "message"),
    [("start-id0", "does not end"), ("end-id0", "never started"), ("7", "should read as in")],
)
def test_bad_stanza(write, value, message):
    with pytest.raises(marscope.MarscopeError, match=f"line 1: .*{message}"):
        marscope.read(write("a.conllu", rows(f"1 It coref_chains={value}")))


def test_conll_with_the_columns_of_conllu(write):
    words = {"1 Ann": "(1)", "2-3 didn't": "_", "2 did": "_", "3 n't": "_", "3.1 go": "_"}
    lines = [f"{word} x PROPN _ _ _ _ _ _ {chain}" for word, chain in words.items()]
    source = "\n".join(lines).replace(" ", "\t")
    (document,) = marscope.read(write("a.conll", source))
    assert (document.text, chains(document)) == ("Ann didn't", {"1": ["Ann"]})
    with pytest.raises(marscope.MarscopeError, match="line 2: coreference cannot stand on 2-3"):
        marscope.read(write("a.conll", source.replace("_\n", "(2)\n")))


def webanno(*lines, layers=("#T_CH=my.CoreferenceLink|referenceType|referenceRelation",)):
    table = (line.replace(" ", "\t") for line in lines)
    return "\n".join(["#FORMAT=WebAnno TSV 3.3", *layers, "", *table])


RELATIONS = ("#T_SP=my.Mention|label", "#T_RL=my.Link|label|BT_my.Mention")


def test_a_webanno_pronoun_inside_a_token_is_a_word_and_is_scored(write):
    source = webanno(
        *("1-1 0-3 The m[1] _ _", "1-2 4-8 pump m[1] _ _", "1-3 9-15 failed _ _ _"),
        *("1-4 15-16 . _ _ _", "2-1 17-21 It's _ _ _", "2-1.1 17-19 It m coref 1-1[1_0]"),
        "2-2 22-29 leaking _ _ _",
        layers=RELATIONS,
    )
    result = marscope.evaluate(write("a.tsv", source))
    assert (result.A, result.correct_A) == (1, 1)


def test_a_webanno_chain_runs_on_through_a_mention_of_zero_width(write):
    source = webanno(
        *("1-1 0-3 Ann m _ _", "1-2 4-8 read _ _ _", "1-2.1 4-4  m coref 1-1"),
        "1-3 9-12 her m coref 1-2.1",
        layers=RELATIONS,
    )
    (document,) = marscope.read(write("a.tsv", source))
    assert (document.text, listed(document)) == ("Ann read her", [["Ann", "her"]])


@pytest.mark.parametrize(
    ("gaps", "inner_gap", "paragraphs"),
    [([2, 2, 2], 1, 1), ([2, 4, 2], 1, 2), ([1, 2, 1], 1, 2), ([1, 2, 1], 2, 1), ([4, 4], 1, 3)],
)
def test_webanno_paragraphs_are_gaps_wider_than_usual(write, gaps, inner_gap, paragraphs):
    lines = []
    end = 0
    for sentence, gap in enumerate([0, *gaps], 1):
        for number, before in enumerate([gap, inner_gap], 1):
            lines.append(f"{sentence}-{number} {end + before}-{end + before + 2} go _ _")
            end += before + 2
    (document,) = marscope.read(write("a.tsv", webanno(*lines)))
    assert len(document.prose.blocks) == paragraphs


MARKS = "T1\tM 0 3\tAnn\nT2\tM 31 34\tShe\nT3\tM 0 3\tAnn\nT4\tM 41 43\tit\n"


@pytest.mark.parametrize(
    ("name", "content", "warning"),
    [
        ("a.conll", "The\t(1|(2\nkiln\t1)|2)\n", "“The kiln” is in two chains, 1 and 2"),
        ("a.conllu", rows("1 It Entity=(e1)(e2)"), "“It” is in two chains, e1 and e2"),
        ("a.ann", f"{MARKS}*\tCoref T1 T2\n*\tCoref T3 T4", "T3 are in two chains"),
        ("a.ann", f"{MARKS}R1\tRefersTo Arg1:T2 Arg2:T1", "if “RefersTo” or another means it"),
        ("a.conllu", rows("1 It ClusterId=c1|MentionSpan=1"), "cannot read its “ClusterId=”"),
        ("a.jsonl", json.dumps({"sentences": SENTENCES, "coref_chains": [1]}), "“coref_chains”"),
        ("a.jsonl", json.dumps(doccano(label="same")), "if “same” or another means it"),
        ("a.jsonl", json.dumps(doccano(starts=(2, 22))), "inside a word, such as “e barge h”"),
        ("a.jsonl", json.dumps({"text": TEXT, "clusters": [[[0, 1], [6, 7]]]}), "inside a word"),
        ("a.json", json.dumps(label_studio(copies=2)), "only the first of its 2 annotations"),
        ("a.tsv", webanno("1-1 0-2 It m same 1-1", layers=RELATIONS), "if “my.Link” or another"),
        ("a.tsv", webanno("1-1 0-2 It 4", layers=["#T_SP=my.Coref|id"]), "the layer my.Coref"),
    ],
)
def test_doubtful_or_unread_gold_gets_a_warning(write, tmp_path, name, content, warning):
    write("a.txt", BRAT_TEXT)
    (found,) = warnings_of(marscope.read(write(name, content)))
    assert found.startswith(str(tmp_path))
    assert warning in found


def test_a_warning_for_every_document_does_not_fill_the_screen(write):
    line = json.dumps({"sentences": SENTENCES, "chains": [1]})
    *first, last = warnings_of(marscope.read(write("a.jsonl", "\n".join([line] * 30))))
    assert len(first) == 5
    assert "a.jsonl, document a-1: " in first[0]
    assert last.startswith("25 more warnings")


def test_unread_gold_is_the_reason_given_for_having_none(write, run):
    path = write("a.jsonl", json.dumps({"sentences": SENTENCES, "chains": [1]}))
    status, _, errors = run("evaluate", path)
    assert status == 2
    assert "cannot read its “chains”" in errors


@pytest.mark.parametrize("to", ["jsonlines", "conllu"])
@pytest.mark.parametrize("tool", ["fastcoref text", "word pieces"])
def test_a_dialect_is_exported_in_the_common_form(write, run, tmp_path, tool, to):
    path = write("a.jsonlines", json.dumps(RECORDS[tool]))
    assert run("export", path, "--to", to, "--out", tmp_path / "out")[0] == 0
    (document,) = marscope.read(tmp_path / "out")
    assert (document.format, listed(document)) == (to, [CHAIN])


def test_allennlp_counts_the_words_of_its_document(write):
    words = "Nina fixed the fence . She painted it .".split()
    output = {"document": words, "top_spans": [], "clusters": [[[0, 0], [5, 5]], [[2, 3], [7, 7]]]}
    (document,) = marscope.read(write("d.json", json.dumps(output)))
    assert list(chains(document).values()) == [["Nina", "She"], ["the fence", "it"]]


@pytest.mark.parametrize(("answer", "found"), [("accept", [["Nina", "She"]]), ("ignore", [])])
def test_prodigy_links_spans_and_tokens_in_accepted_tasks(write, answer, found):
    nina, she = {"start": 0, "end": 4, "label": "NP"}, {"start": 11, "end": 14, "label": None}
    relations = [{"head": 0, "child": 3, "head_span": nina, "child_span": she, "label": "COREF"}]
    task = {"text": "Nina left. She ran.", "spans": [nina], "relations": relations}
    (document,) = marscope.read(write("d.jsonl", json.dumps(task | {"answer": answer})))
    assert list(chains(document).values()) == found
    assert bool(document.warnings) == (not found)


def mmax(write, markables, folder="Markables", words="Zoë met Bob It rained , so they all went in"):
    numbered = "".join(f'<word id="w{n}">{w}</word>' for n, w in enumerate(words.split(), 1))
    head = '<?xml version="1.0" encoding="ISO-8859-1"?>\r\n<!DOCTYPE words SYSTEM "words.dtd">'
    write("Basedata/d_words.xml", f"{head}<words>{numbered}</words>".encode("latin-1"))
    for level, own in (("coref", markables), ("sentence", ['span="w1..w3"', 'span="w4..w11"'])):
        lines = "".join(f'<markable id="m{n}" {one}/>' for n, one in enumerate(own, 1))
        write(f"{folder}/d_{level}_level.xml", f'<markables xmlns="{level}">{lines}</markables>')
    return write("d.mmax", "<mmax_project><words>d_words.xml</words></mmax_project>")


def test_mmax2_has_sets_split_antecedents_and_sentences(write):
    markables = [
        'span="w1" coref_set="a"',
        'span="w3" coref_class="empty"',
        'span="w4" reference="non_referring"',
        'span="w8,w9" coref_set="b" multiple_phrase_antecedents="phrase:m1;m2"',
    ]
    (document,) = marscope.read(mmax(write, markables, "markables").parent)
    assert chains(document) == {"a": ["Zoë"], "m2": ["Bob"], "m3": ["It"], "b": ["they … all"]}
    *_, it, they = document.annotation.entities
    assert (it.type, they.parts) == ("nonreferential", ("a", "m2"))
    assert list(map(len, document.prose.sentences)) == [3, 8]


def test_mmax2_follows_its_common_paths_and_every_change(write, run):
    write("common_paths.xml", "<common_paths><markable_path>M\\</markable_path></common_paths>")
    markables = ['span="w1..w3" coref_class="a"', 'span="w8" coref_class="a"']
    assert "They" not in run("resolve", mmax(write, markables, "M"))[1]
    path = mmax(write, markables, "M", words="Zoë and Bob It rained , so They all went in")
    assert "They" in run("resolve", path)[1]
    assert chains(marscope.read(path)[0]) == {"a": ["Zoë and Bob", "They"]}


def test_a_markable_outside_the_words_is_named(write, run):
    status, _, errors = run("evaluate", mmax(write, ['span="w1..w99" coref_class="a"']))
    assert status == 2
    assert "m1 has the span “w1..w99”" in errors
