import json
import random
from dataclasses import replace
from functools import partial

import pytest

import marscope
from marscope.core.errors import MarscopeError
from marscope.core.progress import silent
from marscope.core.samples import SAMPLES
from marscope.corpus.final import load_gold
from marscope.evaluation.corpus import Corpus
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset, save_preset
from marscope.studies.tuning import genetic, validation
from marscope.studies.tuning.genetic import MOST_COPIES, Batches

PRESET_V1 = """\
version = 1
base = "mars"
off = ["GCM", "tp"]
on = ["animacy"]
it = "memory"
animacy = "learned"

[window]
sentences = 5

[weights]
RD = 1.5

[scores.OBL]
subject = 2.25

[tuned_on]
digests = "0123456789ab"
"""


@pytest.fixture(autouse=True)
def _short_search(monkeypatch):
    monkeypatch.setattr(genetic, "GENERATIONS", 8)


@pytest.fixture(scope="module")
def corpus(sample_entries):
    return Corpus(sample_entries)


def search(corpus, seed, preset=None):
    seen = []
    return genetic.search(corpus, preset or load_preset(), seed, seen.append), seen


def test_the_search_improves_never_falls_back_and_reports_what_it_returns(corpus):
    tuned, seen = search(corpus, 0)
    best = [generation.best for generation in seen]
    assert best == sorted(best)
    assert corpus.scores(load_preset()).SR == best[0] < best[-1] == corpus.scores(tuned).SR
    assert sum(map(len, tuned.rescored.values())) == 33


@pytest.mark.parametrize("name", ["mars", "plus"])
def test_batches_give_the_answers_of_one_resolution_at_a_time(name):
    start = load_preset(name)
    corpus, _ = load_gold(Inputs([SAMPLES], edits=False), start.method)
    draw = partial(random.Random(0).uniform, -3, 3)

    def scattered():
        rules = start.active_indicators
        return {rule.id: tuple(draw() for _ in start.own_scores(rule)) for rule in rules}

    trials = [replace(start, rescored=scattered()) for _ in range(MOST_COPIES + 2)]
    alone = [corpus.heads(corpus.resolve(trial)).tolist() for trial in trials]
    assert [heads.tolist() for heads in Batches(corpus, start).heads(trials)] == alone
    assert len(set(map(tuple, alone))) == len(trials)


def test_the_seed_decides_and_the_global_generator_is_left_alone(corpus):
    state = random.getstate()
    assert search(corpus, 1)[0] == search(corpus, 1)[0] != search(corpus, 2)[0]
    assert random.getstate() == state


def test_the_search_starts_from_the_switches_and_weights(corpus):
    start = load_preset().switched(["RD"]).weighted(load_preset().method.rule("OBL"), 2)
    tuned, seen = search(corpus, 0, start)
    assert (seen[0].best, tuned.off, "RD" in tuned.rescored) == (
        corpus.scores(start).SR,
        start.off,
        False,
    )


def test_cross_validation_never_tunes_on_what_it_measures(corpus, monkeypatch):
    taught = []

    def spy(seen, preset, seed, watch):
        taught.append({entry.document.id for entry in seen.entries})
        return preset

    monkeypatch.setattr(validation, "search", spy)
    assert validation.cross_validate(corpus, load_preset(), 0, silent) == corpus.scores(
        load_preset()
    )
    assert [len(ids) for ids in taught] == [4] * 5
    assert not set.intersection(*taught)
    assert validation.cross_validate(Corpus(corpus.entries[:1]), load_preset(), 0, silent) is None


def test_a_tuned_preset_gives_the_reported_figure_and_is_labelled(run, samples, tmp_path):
    out = tmp_path / "tuned.toml"
    status, output, _ = run("tune", samples, "--seed", 3, "--folds", 2, "--out", out)
    again = marscope.evaluate(samples, preset=out)
    line = next(line for line in output.splitlines() if line.startswith("tuned, an upper bound"))
    assert (status, line.split()[-2:]) == (0, [f"{again.SR:.1f}", f"{again.RE:.1f}"])
    assert "cross-validated " in output
    assert "upper bound" in run("evaluate", samples, "--preset", out)[1]
    assert not json.loads(run("evaluate", samples, "--format", "json")[1])["upper_bound"]


def test_tune_refuses_what_it_cannot_do(run, samples, tmp_path):
    out, raw = tmp_path / "t.toml", samples / "tent-care.md"
    assert "no gold" in run("tune", raw, "--out", out)[2]
    assert "none to tune" in run("tune", samples, "--preset", "recent", "--out", out)[2]
    assert "would overwrite" in run("tune", samples, "--out", raw)[2]
    assert not out.exists()


def test_a_version_1_preset_opens_whole_and_is_written_back_the_same(write, tmp_path):
    preset = load_preset(write("mine.toml", "\ufeff" + PRESET_V1.replace("\n", "\r\n")))
    method = preset.method
    assert (preset.name, preset.off, method.window.sentences) == (
        "mine",
        {"GCM", "THEME", "TP"},
        5,
    )
    assert (method.rule("it").source, method.rule("animacy").source) == ("memory", "learned")
    assert preset.scores(method.rule("OBL")) == [-1, 0, 1, 2.25]
    assert preset.scores(method.rule("RD")) == [-1.5, 0, 1.5, 3]
    save_preset(tmp_path / "copy.toml", preset)
    assert replace(load_preset(tmp_path / "copy.toml"), name="mine") == preset


def test_the_window_of_a_preset_takes_effect(write):
    text = "The lamp fell. We ran. We hid. We sat. We cried. Then we mended it."
    wide = write("wide.toml", "version = 1\n[window]\nsentences = 5")
    assert marscope.resolve_text(text, off=["it"], preset="mars")[0].antecedent_text is None
    assert marscope.resolve_text(text, off=["it"], preset=wide)[0].antecedent_text == "The lamp"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("[scores.OBLL]\nsubject = 1", "“OBLL”; choose from OBL"),
        ("[scores.OBL]\nsubjekt = 1", "outcome of OBL is called “subjekt”"),
        ('[scores.OBL]\nsubject = "high"', "scores.OBL.subject is 'high'"),
        ("[scores.OBL]\nsubject = nan", "must be a number"),
        ("[scores]\nOBL = 2", "must be a table"),
        ("[weights]\nnumber = 2", "number is a filter"),
        ("[weights]\nRD = 1,5", "not valid TOML.*line 3"),
        ('of = ["RD"]', "no key is called “of”"),
        ('off = "RD"', "must be a list"),
        ('base = "venus"', "no base is called “venus”"),
        ('animacy = "guess"', "choose from rules, learned"),
        ('it = "absent.gz"', "no such classifier file"),
        ("[window]\nsentences = -1", "from 0 to 100"),
        ("[window]\nsentences = 2.5", "whole number"),
    ],
)
def test_a_bad_preset_names_the_file_and_the_cause(write, body, message):
    with pytest.raises(MarscopeError, match=f"p.toml: .*{message}"):
        load_preset(write("p.toml", f"version = 1\n{body}"))


@pytest.mark.parametrize(("body", "message"), [("", "no version"), ("version = 99", "newer")])
def test_a_preset_needs_a_version_that_is_known(write, body, message):
    with pytest.raises(MarscopeError, match=message):
        load_preset(write("p.toml", body))
