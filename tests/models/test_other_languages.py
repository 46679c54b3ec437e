"""The preset neural on texts that are not English."""

import json
from pathlib import Path

import pytest

import marscope
from marscope.annotate.marker import Marker
from marscope.core.document import Span
from marscope.corpus.loading import analyse_entries, read_documents
from marscope.models import adapters
from marscope.models.encoding import ENGLISH, MULTILINGUAL, has_extra
from marscope.pipeline.inputs import Inputs
from marscope.rules.neural.trained import adapters_of
from marscope.rules.preset_files import load_preset
from marscope.studies.learning.project import preset_for
from support.files import chains
from support.screens import header, until

needs_extra = pytest.mark.skipif(not has_extra(), reason="needs marscope[neural]")

FRENCH = (
    "Marie a acheté une lampe dans un magasin. Elle est contente. "
    "Paul arrive le soir, et il regarde la lampe."
)
CHAINS = [["Marie", "Elle"], ["une lampe", "la lampe"], ["Paul", "il"]]
GOLD = {
    "doc_key": "lampe",
    "language": "fr",
    "sentences": [["Marie", "a", "une", "lampe", "."], ["Elle", "aime", "la", "lampe", "."]],
    "clusters": [[[0, 0], [5, 5]], [[2, 3], [7, 8]]],
}


def chains_in(answers):
    found = {}
    for answer in answers:
        found.setdefault(answer.entity, []).append(answer.pronoun_text)
    return [chain for chain in found.values() if len(chain) > 1]


@needs_extra
def test_a_text_gets_whole_chains_with_no_further_option():
    assert chains_in(marscope.resolve_text(FRENCH, preset="neural")) == CHAINS


@needs_extra
def test_a_project_in_another_language_trains_the_network_further(write, monkeypatch):
    write("project/a.jsonlines", json.dumps(GOLD))
    monkeypatch.chdir(write("project/marscope.toml", 'version = 1\nlanguage = "fr"').parent)
    learned = Path(adapters_of(preset_for([], "project", "all").method))
    assert marscope.read("a.jsonlines")[0].short_digest in adapters.learned_from(learned)
    assert chains_in(marscope.resolve_text(FRENCH, preset="project")) == CHAINS
    learned.unlink()
    assert Path(adapters_of(preset_for([], "project", "all").method)).exists()


@needs_extra
def test_each_text_of_a_batch_is_read_in_its_own_language():
    texts = [FRENCH, "Ann lost her keys.", "小明买了一本书。他很喜欢。"]
    french, english, chinese = marscope.resolve_texts(texts, preset="neural", mentions="all")
    assert (chains_in(french), chains_in(english), chinese) == (CHAINS, [["Ann", "her"]], [])


@needs_extra
@pytest.mark.parametrize("text", ["", "…", "Oh ! " * 400])
def test_a_text_may_have_no_mention(text):
    assert marscope.entities(text, preset="neural", language="fr") == []


@needs_extra
def test_entities_have_names_types_and_kinds():
    marie, lamp, *_ = marscope.entities(FRENCH, preset="neural")
    assert [(marie.name, marie.type), (lamp.name, lamp.type)] == [
        ("Marie", "person"),
        ("une lampe", "object"),
    ]
    assert [mention.kind for mention in marie.mentions] == ["foreign_name", "foreign_pronoun"]


@needs_extra
def test_only_the_terms_that_need_no_english_give_reasons():
    answers = marscope.resolve_text(FRENCH, preset="neural", explain=True)
    ids = {term.id for answer in answers for one in answer.candidates for term in one.reasons}
    assert {"LM", "NEAR", "WORDS"} <= ids
    assert ids <= {"LM", "NEAR", "WORDS", "MODS", "WHO", "PROM", "NEW", "SEEN", "SPAN", "ENTITY"}
    assert chains_in(marscope.resolve_text(FRENCH, preset="neural", off=["LM"])) != CHAINS


@needs_extra
def test_the_commands_resolve_measure_and_export(write, run, tmp_path):
    text, gold = write("a.txt", FRENCH), write("gold.jsonlines", json.dumps(GOLD))
    status, printed, errors = run("resolve", text, "--preset", "neural")
    assert (status, "Paul · il" in printed, errors) == (0, True, "")
    assert marscope.evaluate(gold, preset="neural").chains.CoNLL == 100
    assert "Mentions match exactly" in run("evaluate", gold, "--preset", "neural")[1]
    out = tmp_path / "out"
    run("export", text, "--preset", "neural", "--answers", "--to", "brat", "--out", out)
    (copy,) = marscope.read(out)
    drafted = [[copy.prose.quote(*m.spans) for m in e.mentions] for e in copy.draft.entities]
    assert [chain for chain in drafted if len(chain) > 1] == CHAINS


@needs_extra
def test_beside_english_the_scope_is_left_as_it_was_given(write, run):
    files = write("a.txt", FRENCH), write("b.txt", "Ann lost her keys.")
    _, printed, errors = run("resolve", *files, "--preset", "neural")
    assert ("Ann" in printed, "Marie" in printed) == (True, False)
    assert "a.txt" in errors
    assert "only with --mentions all" in errors


def test_a_text_without_spaces_is_refused_with_the_cause(write, run):
    text = write("a.txt", "小明买了一本书。他很喜欢。")
    status, printed, errors = run("resolve", text, "--preset", "neural")
    assert (status, printed) == (0, "")
    assert "no spaces between words" in errors
    assert errors.count("\n") == 1


@needs_extra
def test_it_is_read_once_a_file_separates_its_words(write):
    words = [["小明", "买", "了", "一", "本", "书", "。"], ["他", "很", "高兴", "。"]]
    row = {"doc_key": "a", "language": "zh", "sentences": words, "clusters": []}
    answers = marscope.resolve(write("a.jsonlines", json.dumps(row)), preset="neural")
    assert chains_in(answers) == [["小明", "他"]]


@needs_extra
async def test_a_project_proposes_unasked_and_keeps_what_is_accepted(write, run, start, tmp_path):
    write("texts/a.txt", FRENCH)
    run("init", tmp_path)
    async with start("annotate", tmp_path, "--annotator", "ann") as pilot:
        await until(pilot, "▶Marie◀")
        assert "no answers" not in header(pilot)
        await pilot.press("A")
        await until(pilot, "ccepted")
    assert run("export", tmp_path, "--to", "brat", "--out", tmp_path / "out")[0] == 0
    (copy,) = marscope.read(tmp_path / "out/a.txt")
    assert [chain for chain in chains(copy).values() if len(chain) > 1] == CHAINS


@needs_extra
def test_marking_steps_through_the_networks_phrases(write):
    inputs = Inputs([write("a.txt", FRENCH)])
    (entry,) = analyse_entries(inputs, read_documents(inputs), load_preset("neural", "all").method)
    marker = Marker(entry, Span(0, 5))
    marker.step_phrase(1)
    assert entry.document.prose.quote(marker.span) == "une lampe"


def test_without_the_extra_a_project_says_in_one_line_how_to_install_it(
    write, run, tmp_path, monkeypatch
):
    for module in ("marscope.corpus.loading", "marscope.pipeline.languages"):
        monkeypatch.setattr(f"{module}.has_extra", lambda: False)
    write("texts/a.txt", FRENCH)
    run("init", tmp_path)
    status, _, errors = run("resolve", tmp_path)
    assert (status, errors.count("\n")) == (0, 1)
    assert "'.[neural]' to pip install" in errors


@needs_extra
def test_scores_are_fitted_and_cross_validated_on_whole_chains(write, run, tmp_path):
    def document(name):
        sentences = [[name, "dort", "."], *[["Elle", "aime", "la", "lampe", "."]] * 12]
        woman, lamp = ([[n + a, n + b] for n in range(3, 63, 5)] for a, b in ((0, 0), (2, 3)))
        return GOLD | {
            "doc_key": name,
            "sentences": sentences,
            "clusters": [[[0, 0], *woman], lamp],
        }

    gold = write("a.jsonlines", "\n".join(json.dumps(document(n)) for n in ("Marie", "Jeanne")))
    options = "--preset", "neural", "--mentions", "all", "--out", tmp_path / "mine.toml"
    status, printed, _ = run("train", "scores", gold, *options)
    assert (status, "cross-validated: CoNLL F1" in printed, "SR" in printed) == (0, True, False)
    assert load_preset(tmp_path / "mine.toml").calibration == load_preset("neural").calibration


@needs_extra
def test_training_in_another_language_goes_on_from_its_own_network(write, run, tmp_path):
    gold, out = write("gold.jsonlines", json.dumps(GOLD)), tmp_path / "mine.safetensors"
    assert run("train", "encoder", gold, "--out", out, "--passes", "1")[0] == 0
    assert adapters.design_of(out).encoder == MULTILINGUAL
    assert adapters.learned_from(out) > adapters.learned_from(adapters.SHIPPED_FILES[MULTILINGUAL])
    assert adapters.path_of(str(out), MULTILINGUAL) == out
    assert adapters.path_of(str(out), ENGLISH) == adapters.SHIPPED_FILES[ENGLISH]
    mine = write("mine.toml", 'version = 5\nbase = "neural"\nadapters = "mine.safetensors"')
    assert marscope.evaluate(gold, preset=mine).upper_bound
