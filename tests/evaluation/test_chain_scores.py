"""MUC, B³, CEAFe, LEA and CoNLL F1, through the commands."""

import csv
import json

import pytest

import marscope
from marscope.annotate import recording
from marscope.annotate.chain_edits import accepting
from marscope.core.document import Scope, Span
from marscope.evaluation.chains.metrics import pool_chains
from support.chains import STORY, jsonlines, letters
from support.files import rows
from support.reviews import begin, do

METRICS = ("MUC", "B3", "CEAFe", "LEA")


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def scores(write):
    def scores(gold_chains, system_chains, **options):
        files = write("g.jsonlines", gold_chains), write("s.jsonlines", system_chains)
        return marscope.evaluate(files[0], system=files[1], mentions="all", **options).chains

    return scores


def test_the_worked_example_of_pradhan_et_al_2014(scores):
    found = scores(letters("abc defg"), letters("ab cd fghi"))
    assert found["MUC"] == pytest.approx((40, 40, 40))
    assert found["B3"][:2] == pytest.approx((100 * 35 / 84, 50))
    assert found["CEAFe"][:2] == pytest.approx((65, 100 * 1.3 / 3))
    assert found["LEA"][:2] == pytest.approx((100 * 5 / 21, 100 / 3))
    assert found["mentions"][:2] == pytest.approx((100 * 6 / 7, 75))
    assert round(found.CoNLL, 2) == 45.82


def test_singletons_count_only_if_asked_for(scores):
    gold, system = letters("ab c"), letters("ab d")
    assert scores(gold, system).CoNLL == 100
    assert scores(gold, system, singletons=True)["CEAFe"] == (50, 50, 50)


def test_a_mention_with_other_edges_matches_by_head_and_not_exactly(scores):
    gold = jsonlines("[1 The lamp on the table] fell . [1 It] broke .")
    system = jsonlines("[1 The lamp] on the table fell . [1 It] broke .")
    assert scores(gold, system).CoNLL == 100
    assert scores(gold, system, match="exact")["mentions"] == (50, 50, 50)


def test_a_mention_that_partial_gold_lacks_counts_in_no_figure(scores):
    gold, system = letters("abc d"), letters("abcx yz")
    assert scores(gold, system)["MUC"].P == 50
    assert scores(gold, system, gold="partial").CoNLL == 100
    assert pytest.approx(200 / 3) == scores(gold, letters("abcd"), gold="partial")["MUC"].P


def test_a_zero_is_a_mention(write):
    def file(name, zero):
        words = ["1 Jan Entity=(e1-x-1)", "2 spal", f"2.1 _ {zero}", "3 sám Entity=(e1-x-1)"]
        return write(name, rows("# newdoc id = d", *words))

    gold, system = file("g.conllu", "Entity=(e1-x-1)"), file("s.conllu", "_")
    assert marscope.evaluate(gold, system=system, mentions="all").chains["MUC"][:2] == (50, 100)


def test_our_own_list_of_all_mentions_scores_as_we_do(write, run):
    gold = write("g.jsonlines", jsonlines(STORY))
    listed = run("resolve", gold, "--mentions", "all", "--format", "jsonl")[1]
    ours = marscope.evaluate(gold, mentions="all")
    given_back = marscope.evaluate(gold, mentions="all", system=write("s.jsonl", listed))
    # The one mistake leaves "The shopkeeper" alone: MUC is 93.33, B³ 92.54 and CEAFe 95.
    assert round(ours.chains.CoNLL, 2) == 93.62
    assert given_back.chains.to_json() == ours.chains.to_json()
    assert (given_back.SR, given_back.RE) == (ours.SR, ours.RE)
    assert marscope.evaluate(gold, system="s.jsonl").SR == ours.SR


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "must give two offsets"),
        ({"pronoun_span": [0, 9999]}, "must give two offsets"),
        ({"pronoun_span": [0, 3], "pronoun_text": "Bob"}, "other words"),
        ({"pronoun_span": [0, 3], "pronoun": 999}, "no word 999"),
    ],
)
def test_a_list_that_does_not_fit_the_text_is_refused(write, run, fields, message):
    line = {"doc": "d", "pronoun": 0, "antecedent": None, "entity": 1, **fields}
    files = write("g.jsonlines", jsonlines(STORY)), write("s.jsonl", json.dumps(line))
    status, _, errors = run("evaluate", files[0], "--system", files[1], "--mentions", "all")
    assert status == 2
    assert message in errors


def test_intervals_and_the_paired_test_resample_documents(write, run):
    for name, chains in {"g": "abc de", "right": "abc de", "wrong": "ab cde"}.items():
        write(f"{name}.jsonlines", "\n".join(letters(chains, f"d{n}") for n in range(12)))
    words = "compare g.jsonlines --system wrong.jsonlines --system right.jsonlines --mentions all"
    wrong, right = (row["chains"] for row in json.loads(run(*words.split(), "--format=json")[1]))
    assert right["CoNLL_interval"] == [100, 100]
    assert right["CoNLL_change"]["value"] == pytest.approx(100 - wrong["CoNLL"], abs=0.01)
    assert right["CoNLL_change"]["p"] < 0.01
    assert wrong["CoNLL_change"]["p"] == 1


def test_ablate_gives_what_a_run_without_the_rule_gives(write, run):
    gold = write("g.jsonlines", jsonlines(STORY))
    flips = json.loads(run("ablate", gold, "--mentions", "all", "--format", "json")[1])
    without = {flip["id"]: flip["chains"]["CoNLL"] for flip in flips}
    assert without["WORDS"] < marscope.evaluate(gold, mentions="all").chains.CoNLL
    alone = marscope.evaluate(gold, mentions="all", off=["WORDS"])
    assert without["WORDS"] == round(alone.chains.CoNLL, 2)


@pytest.mark.parametrize("command", ["evaluate", "report", "report --html page.html"])
def test_another_language_has_chains_and_no_pronouns(write, run, tmp_path, command):
    gold = write("g.jsonlines", jsonlines("[1 La pluie] tombe , et [1 elle] dure ."))
    status, output, errors = run(*command.split(), gold, "--system", gold, "--mentions", "all")
    assert status == 0
    assert "match only exactly" in errors
    shown = (tmp_path / "page.html").read_text() if "html" in command else output
    assert "CEAFe" in shown
    assert "100.0" in shown


def test_training_cross_validates_chains(write, run):
    """Two folds, so each document is scored by a preset that was fitted to the other."""
    texts = {"a": STORY, "b": STORY.replace("[4 The bucket]", "The bucket").replace("Ann", "Sue")}
    for name, text in texts.items():
        write(f"{name}.jsonlines", jsonlines(" ".join([text] * 9), name))
    train = ["train", "scores", "--mentions=all", "--preset=mars"]
    unseen = []
    for seen, other in ("ab", "ba"):
        run(*train, f"{seen}.jsonlines", f"--out={seen}.toml")
        found = marscope.evaluate(f"{other}.jsonlines", preset=f"{seen}.toml", mentions="all")
        unseen.append(found.chains)
    output = run(*train, "a.jsonlines", "b.jsonlines", "--folds=2", "--out=both.toml")[1]
    assert f"cross-validated: CoNLL F1 {pool_chains(unseen).CoNLL:.1f}" in output


def test_raw_text_teaches_chains_once_it_is_signed_off(write, run):
    path = write("a.txt", "Ann bought a ladder. The ladder broke, and she returned it.\n\n" * 20)
    train = ["train", "scores", path, "--mentions=all", "--preset=mars", "--out=a.toml"]
    session = begin(path, mentions=Scope.ALL)
    recording.record(session, *accepting(session, Span(0, len(session.entry.document.text))))
    assert "no document has whole chains" in run(*train)[2]
    do(session, "sign off", scope=Scope.ALL)
    assert run(*train)[0] == 0


def test_the_options_of_chains_need_their_scope(write, run):
    status, _, errors = run("evaluate", write("g.jsonlines", letters("ab")), "--singletons")
    assert status == 2
    assert "add --mentions all" in errors


def test_the_cases_of_the_corefud_scorer(corpora):
    folder = corpora / "corefud-cases"
    with (folder / "expected.tsv").open() as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    assert cases
    for case in cases:
        response = folder / case["response"]
        key = response.with_name(response.stem.rpartition("-")[0] + ".key")
        found = marscope.evaluate(
            key, system=response, mentions="all", match=case["match"], singletons=True, review=False
        ).chains
        expected = [float(case[metric]) for metric in METRICS]
        assert [found[metric].F1 for metric in METRICS] == pytest.approx(expected, abs=0.011), case
