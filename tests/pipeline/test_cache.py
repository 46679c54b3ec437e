"""What the cache keeps, reuses and drops."""

import os
from dataclasses import replace

import numpy as np
import pytest

import marscope
from marscope.core.folders import cache_folder
from marscope.core.samples import SAMPLES
from marscope.language.tree import Token
from marscope.pipeline import cache
from marscope.pipeline.analysing import Pipeline
from marscope.rules.presets import MARS
from marscope.scoring.indicators import JudgedIndicator
from support.rules import favouring


def test_an_interrupted_run_resumes_and_a_damaged_cache_is_rebuilt(cold, run, monkeypatch):
    next(Pipeline().analyses(marscope.read(SAMPLES), MARS))
    parsed, parse = [], Pipeline.parse
    monkeypatch.setattr(Pipeline, "parse", lambda s, d, r: parsed.append(d.id) or parse(s, d, r))
    wanted = marscope.resolve(SAMPLES, preset="mars")
    assert len(parsed) == 5
    for number, file in enumerate(sorted((cache_folder() / "analyses").iterdir())):
        whole = file.read_bytes()
        file.write_bytes([b"", whole[:-99], whole[:500] + b"7" * 9 + whole[509:]][number % 3])
    assert marscope.resolve(SAMPLES, preset="mars") == wanted
    assert ["parses", "6"] in [line.split()[:2] for line in run("cache")[1].splitlines()]
    assert ["parses", "0"] in [line.split()[:2] for line in run("cache", "--clear")[1].splitlines()]


def test_only_a_new_or_changed_rule_is_run_and_it_gets_its_own_result(monkeypatch):
    documents = marscope.read(SAMPLES / "river-ferry.conllu")
    list(Pipeline().analyses(documents, MARS))
    examined, examine = [], JudgedIndicator.examine
    monkeypatch.setattr(
        JudgedIndicator, "examine", lambda rule, p: examined.append(rule.id) or examine(rule, p)
    )

    def outcomes(noun):
        method = replace(MARS, registry=MARS.registry.adding(favouring(noun)))
        (analysis,) = Pipeline().analyses(documents, method)
        tables = analysis.tables
        has_noun = np.array(tables.nouns)[tables.row_noun] == noun
        assert has_noun.any()
        return tables.columns["MINE"]["outcome"].tolist() == has_noun.tolist()

    assert all(map(outcomes, ["ferry", "ferry", "river"]))
    assert examined == ["MINE", "MINE"]


def test_a_full_cache_drops_what_was_least_recently_used(cold, monkeypatch):
    monkeypatch.setenv("MARSCOPE_CACHE_MB", "1")
    large = [Token(0, 1, "a" * 290_000, "", "", "", 0)]
    for age, key in enumerate("abc"):
        cache.save(key, large)
        os.utime(cache_folder() / "analyses" / key, (age, age))
    assert cache.load_parse("a") == large
    cache.save("d", large)
    assert [key for key in "abcd" if cache.load_parse(key)] == ["a", "c", "d"]


def test_a_limit_that_is_no_number_is_named(cold, run, write, monkeypatch):
    monkeypatch.setenv("MARSCOPE_CACHE_MB", "2 GB")
    status, _, message = run("resolve", write("a.txt", "The cup fell. It broke."))
    assert (status, "MARSCOPE_CACHE_MB is “2 GB”" in message) == (2, True)


@pytest.mark.skipif(os.name == "nt", reason="there the user's own folders are private")
def test_only_its_owner_can_read_the_cache(cold):
    folder = cache_folder() / "analyses"
    folder.mkdir(mode=0o755)
    marscope.resolve(SAMPLES / "tent-care.md")
    files = list(folder.iterdir())
    assert files
    assert not any(path.stat().st_mode & 0o077 for path in (folder, *files))
