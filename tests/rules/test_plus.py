"""The presets plus and neural, fitting, and confidence."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import marscope
from marscope.core.arrays import NOTHING
from marscope.core.samples import SAMPLES
from marscope.corpus.final import load_gold
from marscope.evaluation.corpus import Corpus
from marscope.evaluation.run import Run
from marscope.formats import plain
from marscope.language.profiles import profiles
from marscope.models import encoding
from marscope.pipeline.analysing import Pipeline
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset, save_preset
from marscope.rules.presets import UNFITTED
from marscope.scoring.decisions import Decisions
from marscope.scoring.resolution import Resolution
from marscope.scoring.resolver import resolve
from marscope.studies.training.fitting import fit
from support.parses import Run as Parsed
from support.parses import sees
from support.screens import header, review, shown, until

needs_extra = pytest.mark.skipif(not encoding.has_extra(), reason="needs marscope[neural]")
PRESETS = ["plus", pytest.param("neural", marks=needs_extra)]
with Path(__file__).with_name("cases.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.fixture(scope="module", params=PRESETS)
def fitted(request):
    settings = load_preset(request.param)
    return Run.of(load_gold(Inputs([SAMPLES], edits=False), settings.method)[0], settings)


def reasons(source, id_):
    run = Parsed(source, load_preset("plus").switched(["it", "disjoint"]))
    return {run.quote(c.phrase): t.reason for c, t in run.terms(id_)}


@pytest.mark.parametrize(
    ("source", "id_", "candidate", "reason"),
    [
        (sees("aunt", "bee") + sees("he", "ant"), "AGR", "the aunt", "of the other gender"),
        (sees("committee", "bee") + sees("they", "ant"), "AGR", "the committee", "a collective"),
        (sees("baker", "bee") + sees("he", "ant"), "ANIM", "the baker", "a noun for a person"),
        (sees("baker", "thing") + sees("it", "ant"), "FORM", "the thing", "says little by itself"),
        (
            sees("Bob", "bee") + sees("Susan", "Mary") + sees("she", "ant"),
            "DIST",
            "Susan",
            "1 agreeing phrase in between",
        ),
        (
            sees("Bob", "bee") + sees("Susan", "Mary") + sees("he", "ant"),
            "DIST",
            "Bob",
            "1 agreeing phrase in between",
        ),
        (
            sees("Bob", "bee") + sees("John", "ant") + sees("he", "cup"),
            "DIST",
            "Bob",
            "1 agreeing subject since",
        ),
        (sees("Bob", "him"), "DIST", "Bob", "2 words back; no agreeing phrases in between"),
        (sees("baker", "bee") + sees("it", "ant"), "FORM", "the baker", "2 words long"),
        (
            sees("ant", "bee") + sees("Bob", "it"),
            "ECHO",
            "the ant",
            "“ant” also goes with “sees” in sentence 1, as its subject",
        ),
        (
            sees("ant", "bee") + sees("it", "Bob"),
            "ROLE",
            "the ant",
            "in the main clause of the next sentence",
        ),
        (sees("ant", "bee") + sees("it", "ant"), "BIND", "the ant", "names something else"),
        (sees("ant", "bee") + sees("it", "ant"), "FREQ", "the ant", "soon after the pronoun"),
        (
            sees("ant", "bee") + sees("it", "ant"),
            "FREQ",
            "the bee",
            "its noun occurs once in the text",
        ),
        (sees("Bob", "him"), "BIND", "Bob", "another argument"),
        (
            sees("baker", "lamp") + sees("they", "cup"),
            "SEL",
            "the baker",
            "and this seems to be one",
        ),
        (
            sees("baker", "lamp") + sees("they", "cup"),
            "SEL",
            "the lamp",
            "but this seems to be a thing",
        ),
        (
            sees("ant", "bee") + sees("Bob", "it"),
            "ECHO",
            "the bee",
            "“bee” is also the direct object of “sees” in sentence 1",
        ),
        (
            sees("ant", "bee") + sees("Bob", "it"),
            "ROLE",
            "the ant",
            "a subject, taken up by a non-subject; in the next sentence",
        ),
        (sees("ant", "bee") * 2 + sees("it", "Bob"), "FREQ", "the ant", "2–3 times in the text"),
        (sees("Bob", "bee") + sees("he", "ant") * 2, "SAL", "Bob", "meant last time"),
        (
            sees("Bob", "bee") + sees("he", "ant") + sees("she", "ant"),
            "CHAIN",
            "Bob",
            "another pronoun",
        ),
    ],
)
def test_each_indicator_gives_its_reason(source, id_, candidate, reason):
    assert reason in reasons(source, id_)[candidate]


def test_a_likely_candidate_is_found_beyond_the_window():
    run = Parsed(
        sees("Susan", "lamps") + sees("lamp", "cup") * 9 + sees("she", "cup"), load_preset("plus")
    )
    assert (run.answer, "the lamps" in run.competing) == ("Susan", False)


NEURAL_ERRORS = {
    "they for a named person": "the trained term finds no antecedent for “They”",
    "they for a named person, and again": "the trained term finds no antecedent for “They”",
    "it for a clause": "the language model outweighs USE, and chooses the subject",
}


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_kinds_of_text(name, case, request):
    if name == "neural" and case["kind"] in NEURAL_ERRORS:
        request.applymarker(pytest.mark.xfail(reason=NEURAL_ERRORS[case["kind"]], strict=True))
    answers = marscope.resolve_text(case["text"], preset=name)
    found = next(a.antecedent_text for a in answers if a.pronoun_text == case["pronoun"])
    right = found is None if case["antecedent"] == "-" else case["antecedent"] in (found or "")
    assert right


@pytest.mark.parametrize(
    "text",
    [
        "Xe is a noble gas.",
        "The lamp holds Xe and glows.",
        "Ze Frank waved.",
        "We run IOS XE here.",
    ],
)
def test_an_element_or_a_name_is_no_pronoun(text):
    assert marscope.resolve_text(text) == []


def test_a_surname_of_a_man_and_a_woman_has_no_gender():
    def gender_of_last(source):
        text = Pipeline().discourse(plain.read(source, "text")[0])
        return profiles(text)[text.phrases[-1]].gender

    assert gender_of_last("Mrs. Okoro sang. I thanked Okoro.") == "feminine"
    assert gender_of_last("Mrs. Okoro sang, and Mr. Okoro played. I thanked Okoro.") is None


def test_what_a_man_was_called_is_not_held_against_his_namesake():
    def calls(second):
        text = f"Mr. Okoro sat. He yawned. {second} came in. She sang."
        candidates = marscope.resolve_text(text, explain=True)[-1].candidates
        (own,) = (c for c in candidates if c.text == second)
        return [r.reason for r in own.reasons if r.id == "CHAIN" and r.score]

    assert (len(calls("Okoro")), calls("Mrs. Okoro")) == (1, [])


def left_to_right(tables, settings):
    """One pronoun at a time, each seeing the answers before it and no others."""
    sets, answers = resolve(tables, settings).decisions.sets, np.full(tables.anaphors, NOTHING)
    for pronoun in range(tables.anaphors):
        so_far = Resolution(settings, Decisions(sets, answers.copy()), answers)
        if len(rows := so_far.sets.rows[so_far.sets.row_anaphor == pronoun][::-1]):
            answers[pronoun] = so_far.decisions.ends(rows)[so_far.terms(rows).sum(axis=0).argmax()]
    return tables.unless_anaphors(answers).tolist()


@settings(max_examples=8)
@given(st.lists(st.tuples(st.integers(0, 99), st.sampled_from([None, -2, 3])), max_size=5))
def test_rescoring_is_exact(fitted, changes):
    chosen, method = fitted.preset, fitted.preset.method
    for number, weight in changes:
        if weight is None:
            chosen = chosen.flipped(method.rules[number % len(method.rules)])
        else:
            chosen = chosen.weighted(method.indicators[-1 - number % 5], weight)
    whole = fitted.corpus.resolve(chosen)
    for number in (0, 4):
        wanted = left_to_right(fitted.corpus.entries[number].analysis.tables, chosen)
        assert fitted.corpus.part(whole, number).antecedents.tolist() == wanted


@pytest.mark.parametrize("name", PRESETS)
def test_a_total_is_the_sum_of_named_terms_with_reasons(name):
    for answer in marscope.resolve(SAMPLES / "river-ferry.conllu", preset=name, explain=True):
        assert 0 < answer.confidence < 1
        for candidate in (c for c in answer.candidates if c.total is not None):
            assert candidate.total == pytest.approx(sum(r.score for r in candidate.reasons))
            assert all(r.id and not r.reason.startswith("no " + r.id) for r in candidate.reasons)


@pytest.mark.parametrize("name", PRESETS)
def test_every_command_takes_the_preset(run, tmp_path, name):
    path = SAMPLES / "river-ferry.conllu"
    for command in (["errors"], ["ablate"], ["compare"], ["report", "--html", tmp_path / "r.html"]):
        assert run(*command, path, "--preset", name)[0] == 0


def test_a_fitted_preset_is_saved_whole(fitted, tmp_path):
    changed = fit(fitted.corpus, fitted.preset)
    save_preset(tmp_path / "mine.toml", changed)
    assert load_preset(tmp_path / "mine.toml") == replace(changed, name="mine")


def test_fitting_learns_from_gold_and_edits(samples, run, tmp_path):
    corpus, _ = load_gold(Inputs([samples]), (blank := UNFITTED["plus"]).method)
    learned = fit(Corpus(corpus.entries[1:]), blank)
    assert (
        Corpus(corpus.entries[:1]).scores(learned).SR
        > Corpus(corpus.entries[:1]).scores(blank).SR + 20
    )
    status, out, _ = run("train", "scores", samples, "--out", tmp_path / "mine.toml")
    assert (status, "cross-validated, without the it filter" in out) == (0, True)
    assert json.loads(
        run("evaluate", samples, "--preset", tmp_path / "mine.toml", "--format", "json")[1]
    )["upper_bound"]


def test_too_little_gold_to_fit(write, run, tmp_path):
    path = write(
        "a.jsonlines",
        '{"sentences": [["Ann", "says", "she", "left"]], "clusters": [[[0, 0], [2, 2]]]}',
    )
    assert "too little gold" in run("train", "scores", path, "--out", tmp_path / "mine.toml")[2]


async def test_the_table_is_readable_at_80_columns(samples):
    async with review(samples, size=(80, 24)) as pilot:
        await pilot.press("p")
        await until(pilot, "preset plus")
        await pilot.press("n", "n")
        heads = next(
            line for line in shown(pilot).splitlines() if "candidate" in line and "total" in line
        )
        first, second = pilot.app.review.session.question.breakdown.ranked[:2]
        rules = load_preset("plus").method.indicators
        assert (
            max(rules, key=lambda rule: abs(first.score(rule) - second.score(rule))).id
            in heads.split()
        )
        assert "rest" in heads


async def test_without_the_extra_neural_says_what_to_install(write, run, monkeypatch):
    monkeypatch.setattr(encoding, "has_extra", lambda: False)
    monkeypatch.setenv("MARSCOPE_ENCODER", "not loaded before")
    path = write("a.txt", "The lamp fell. It broke.")
    assert "'.[neural]' to pip install" in run("resolve", path, "--preset", "neural")[2]
    async with review(path) as pilot:
        pilot.app.review.header.use_preset("neural")
        await until(pilot, ".[neural]")
        assert "preset mars" in header(pilot)


@needs_extra
@pytest.mark.parametrize(("int8", "worst"), [("0", 0.05), ("1", 0.07)])
def test_the_attention_that_is_kept_is_the_models_own(write, monkeypatch, int8, worst):
    """Rounding to 8 bits moves a few heads, by an amount that depends on the processor."""
    import torch
    import transformers

    monkeypatch.setenv("MARSCOPE_INT8", int8)
    (document,) = marscope.read(
        write("a.txt", "The trophy fell off the shelf because it was heavy.")
    )
    text = Pipeline().encoded(document, Pipeline().discourse(document), adapters=None)
    name = encoding.ENGLISH.name
    model = transformers.AutoModel.from_pretrained(name, attn_implementation="eager")
    with torch.inference_mode():
        given = transformers.AutoTokenizer.from_pretrained(name)(document.text, return_tensors="pt")
        theirs = torch.cat(model(**given, output_attentions=True).attentions, 1)[0].numpy()
    ours = encoding.from_bytes(text.derived(encoding.encoding_of).attention[0])
    errors = np.abs(ours - np.append(theirs[:, 8, 2], theirs[:, 2, 8]))
    assert errors.max() < worst
    assert errors.mean() < 0.005


def test_each_pronoun_has_its_own_pairs():
    keys, attention = np.array([0, 2 << 32 | 1, 2 << 32 | 4]), np.array([[7], [8], [9]], np.uint8)
    encoded = encoding.Encoding(keys, attention, np.zeros((3, 1), np.float16))
    pairs = [[part.tolist() for part in encoded.seen_with(pronoun)] for pronoun in range(3)]
    assert pairs == [[[0], [[7]]], [[], []], [[1, 4], [[8], [9]]]]


@needs_extra
@pytest.mark.parametrize(
    ("text", "antecedent"), [("It is raining.", None), ("A cup fell. It broke.", "A cup")]
)
def test_the_neural_it_classifier_with_and_without_a_phrase_before(text, antecedent):
    (answer,) = marscope.resolve_text(text, preset="neural")
    assert answer.antecedent_text == antecedent


@needs_extra
def test_a_folder_that_holds_no_model_is_named(write, run, tmp_path, monkeypatch):
    monkeypatch.setenv("MARSCOPE_ENCODER", str(tmp_path))
    assert (
        "cannot load the language model"
        in run("resolve", write("a.txt", "A cup fell. It broke."), "--preset", "neural")[2]
    )
