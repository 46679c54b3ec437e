"""CoNLL-2012, jsonlines, WebAnno TSV, GAP and HTML."""

import json

import pytest

import marscope
from test_formats import chains, layout

CONLL = """#begin document (story); part 000
story 0 0 Ann NNP (0)
story 0 1 met VBD -
story 0 2 her PRP (1|(0)
story 0 3 aunt NN 1)
story 0 4 . . -

story 0 0 She PRP (1)
story 0 1 -LRB- -LRB- -
story 0 2 laughed VBD -
#end document
"""
WEBANNO = """#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.NamedEntity|value
#T_CH=de.tudarmstadt.CoreferenceLink|referenceType|referenceRelation

#Text=🙂Ann saw a\\_b lamp.
1-1\t0-5\t🙂Ann\t_\t_\t_\t
1-1.1\t2-5\tAnn\tPER\t*[1]\t*->1-1\t
1-2\t6-9\tsaw\t_\t_\t_\t
1-3\t10-13\ta\\_b\t_\t*[2]\t*->2-1\t
1-4\t14-18\tlamp\tOBJ[7]\t*[2]\t*->2-1\t
1-5\t18-19\t.\t_\t_\t_\t

#Text=She lit it
2-1\t21-24\tShe\t_\t*[1]\t*->1-2\t
2-2\t25-28\tlit\t_\t_\t_\t
2-3\t29-31\tit\t_\t*[2]\t*->2-2\t
"""
GAP_HEADER = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"


def gap_row(id_, text, pronoun, a, b, right):
    cells = [id_, text, pronoun, text.index(f" {pronoun} ") + 1]
    for name in (a, b):
        cells += [name, text.index(name), str(name == right).upper()]
    return "\t".join(map(str, [*cells, "url"])) + "\n"


@pytest.mark.parametrize("name", ["a.conll", "a.v4_gold_conll", "a.KEY"])
@pytest.mark.parametrize("gap", [" ", "\t", "   "])
def test_conll_2012(write, name, gap):
    text = "".join(ln if ln[0] == "#" else ln.replace(" ", gap) for ln in CONLL.splitlines(True))
    (document,) = marscope.read(write(name, text))
    assert (document.id, document.text) == ("story", "Ann met her aunt. She (laughed")
    assert chains(document) == {"0": ["Ann", "her"], "1": ["her aunt", "She"]}


def test_each_part_of_conll_2012_is_a_document(write):
    documents = marscope.read(write("a.conll", CONLL + CONLL.replace("part 000", "part 001")))
    assert [document.id for document in documents] == ["story_0", "story_1"]


def test_three_columns_without_sentences(write):
    words = ["Ann\t(p-1)", "left\t_", ".\t_", "She\t(p-1(p-1)", "herself\tp-1)"]
    (document,) = marscope.read(
        write("a.conll", "".join(f"{n}\t{w}\n" for n, w in enumerate(words)))
    )
    assert [len(sentence) for sentence in document.prose.sentences] == [3, 2]
    assert chains(document) == {"p-1": ["Ann", "She", "She herself"]}


def test_jsonlines_prefers_gold_to_predictions(write):
    stored = {"sentences": [["Ann", "left"], ["She", "ran"]], "predicted_clusters": [[[0, 1]]]}
    lines = (
        json.dumps(stored),
        json.dumps({**stored, "doc_key": "b", "clusters": [[[0, 0], [2, 2]]]}),
    )
    found = {d.id: chains(d) for d in marscope.read(write("a.jsonl", "\n\n".join(lines)))}
    assert found == {"a-1": {"0": ["Ann left"]}, "b": {"0": ["Ann", "She"]}}


def test_webanno_chains_escapes_and_utf_16_offsets(write):
    (document,) = marscope.read(write("a.tsv", WEBANNO))
    assert document.text == "🙂Ann saw a_b lamp.\n\nShe lit it"
    assert list(chains(document).values()) == [["Ann", "She"], ["a_b lamp", "it"]]


def test_webanno_and_conllu_have_the_same_chains(corpora):
    def by_words(document):
        firsts = {word.start: n for n, word in enumerate(document.prose.words)}
        lasts = {word.end: n for n, word in enumerate(document.prose.words)}
        return {
            (
                frozenset((firsts[m.spans[0].start], lasts[m.spans[0].end]) for m in e.mentions),
                len(e.parts),
            )
            for e in document.annotation.entities
        }

    documents = marscope.read(corpora / "gum/dev-webanno")
    assert len(documents) == 6
    for document in documents:
        (other,) = marscope.read(corpora / f"gum/dev/{document.id}.conllu")
        assert by_words(document) == by_words(other)


def test_gap_has_f1_by_gender_and_neither_is_unknown(write, run):
    path = write(
        "gap.tsv",
        GAP_HEADER
        + gap_row(
            "1",
            "Susan thanked Robert because she was glad. It rained.",
            "she",
            "Susan",
            "Robert",
            "Susan",
        )
        + gap_row(
            "2", "Robert thanked Susan because he was glad.", "he", "Robert", "Susan", "Robert"
        )
        + gap_row("3", "Robert thanked Susan because he was glad.", "he", "Robert", "Susan", None),
    )
    result = json.loads(run("evaluate", path, "--format", "json")[1])
    assert (result["A"], result["N"], result["unknown"]) == (2, 0, 2)
    assert result["gap"] == {
        "overall": 80,
        "masculine": 66.67,
        "feminine": 100,
        "bias": 1.5,
        "passages": 3,
    }
    assert "masculine 66.7, feminine 100.0" in run("evaluate", path)[1]


def test_html_keeps_layout_and_drops_what_is_not_prose(write):
    page = (
        "<!doctype html><title>it</title><style>p{}</style><nav><ul><li>Home</ul></nav>"
        "<H1>The <i>lamp</i></H1><p>Turn it<br>on &amp; <script>if (a<b) it</script>go."
        "<pre>it = 1</pre><ol><li><p>First<li>Second<ul><li>Inner</ul></ol>End<!-- it -->"
    )
    assert layout(write("a.html", page)) == [
        ("heading", "The lamp"),
        ("paragraph", "Turn it on & go."),
        *(("item", words) for words in ("First", "Second", "Inner")),
        ("paragraph", "End"),
    ]


def test_a_folders_other_tables_and_keys_are_passed_over(write, tmp_path):
    for name, text in {"a.txt": "Words.", "b.tsv": "x\ty\n", "c.jsonl": "{}", "d.key": "-"}.items():
        write(name, text)
    assert [document.id for document in marscope.read(tmp_path)] == ["a"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conll", CONLL.replace("1)\n", "-\n", 1), "line 4: a mention of 1 is not closed"),
        ("a.conll", CONLL.replace("(1|", ""), "line 5: a mention of 1 closes but never"),
        ("a.conll", "Ann NNP B-PER", "line 1: the last column should be coreference"),
        ("a.jsonlines", '{"sentences": [["a"]]}\n{', "line 2: not valid JSON"),
        ("a.jsonlines", '{"text": "a"}', "line 1: needs “sentences”"),
        ("a.jsonlines", '{"sentences": [["a"]], "clusters": [[[0, 1]]]}', r"\[0, 1\] is no"),
        ("a.tsv", "x\ty\n", "does not begin as a webanno or gap file"),
        ("a.tsv", WEBANNO.replace("3.3", "2"), "line 1: only WebAnno TSV 3"),
        ("a.tsv", WEBANNO.replace("saw\t_\t_", "saw"), "line 8: the header names 6 columns"),
        (
            "a.tsv",
            GAP_HEADER + "1\tAnn, he\the\t4\tAnn\t0\tTRUE\tAnn\t0\tFALSE",
            "line 2: the text at offset 4",
        ),
    ],
)
def test_a_bad_file_gets_its_place_and_cause(write, name, content, message):
    with pytest.raises(marscope.MarscopeError, match=message):
        marscope.read(write(name, content))
