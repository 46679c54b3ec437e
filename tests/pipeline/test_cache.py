"""What the cache keeps, reuses and drops."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace

import grimp
import numpy as np
import pytest

import marscope
from marscope.core.folders import cache_folder
from marscope.core.samples import SAMPLES
from marscope.language.tree import Token
from marscope.pipeline import cache
from marscope.pipeline.analysing import Pipeline
from marscope.rules.presets import MARS, PRESETS
from marscope.scoring.indicators import JudgedIndicator
from support.rules import TABLE_RULE, favouring

WARM_RUN = """
import sys
import marscope
from marscope.rules.presets import MENTIONS, UNFITTED
from marscope.rules.own.guarding import OwnIndicator

def refuse(rule, pairs):
    sys.exit(f"{rule.id} was run again")

text, preset, rules = sys.argv[1:]
OwnIndicator.examine = refuse
for rule in (*UNFITTED[preset].method.rules_and_ties, *MENTIONS.rules_and_ties):
    type(rule).examine = refuse
for mentions in ("pronouns", "all"):
    print(len(marscope.resolve(text, preset=preset, mentions=mentions, rules=rules)))
"""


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

    rules = {noun: favouring(noun) for noun in ("ferry", "river")}

    def outcomes(noun):
        method = replace(MARS, registry=MARS.registry.adding(rules[noun]))
        (analysis,) = Pipeline().analyses(documents, method)
        tables = analysis.tables
        has_noun = np.array(tables.nouns)[tables.row_noun] == noun
        assert has_noun.any()
        return tables.columns["MINE"]["outcome"].tolist() == has_noun.tolist()

    assert all(map(outcomes, ["ferry", "ferry", "river"]))
    assert examined == ["MINE", "MINE"]


@pytest.mark.parametrize("preset", [name for name in PRESETS if name != "neural"])
def test_a_warm_run_in_a_new_process_runs_no_rule(write, preset):
    text, rules = SAMPLES / "tent-care.md", write("mine.py", TABLE_RULE)
    answers = [
        str(len(marscope.resolve(text, preset=preset, mentions=mentions, rules=rules)))
        for mentions in ("pronouns", "all")
    ]
    command = sys.executable, "-c", WARM_RUN, text, preset, rules
    assert subprocess.check_output(command, text=True).split() == answers


@pytest.mark.parametrize("module", ["formats.reading", "language.parser", "models.encoder"])
def test_a_key_has_all_that_its_module_imports(module):
    graph = grimp.build_graph("marscope", cache_dir=None)
    imported = graph.find_upstream_modules(f"marscope.{module}")
    files = {cache.PACKAGE.parent / f"{name.replace('.', '/')}.py" for name in imported}
    assert files
    assert files <= cache.needed_by(module)


@pytest.mark.parametrize(
    ("file", "outdated"),
    [
        ("rules/mars/indicators.py", {"analysis"}),
        ("data/verb-roles.toml", {"analysis"}),
        ("formats/markdown.py", {"documents", "analysis"}),
        ("models/roberta.py", {"reading", "analysis"}),
        ("language/discourse.py", {"reading", "analysis"}),
        ("data/first-names.tsv", {"reading", "analysis"}),
        ("language/tree.py", {"parse", "reading", "analysis"}),
    ],
)
def test_a_change_in_the_package_outdates_what_it_shapes(tmp_path, monkeypatch, file, outdated):
    prose = marscope.read(SAMPLES / "tent-care.md")[0].prose
    large = shutil.ignore_patterns("__pycache__", "*.safetensors", "*.gz")
    package = shutil.copytree(cache.PACKAGE, tmp_path / "marscope", ignore=large)
    monkeypatch.setattr(cache, "PACKAGE", package)
    monkeypatch.setattr(cache, "DATA", package / "data")
    monkeypatch.setattr(cache, "_code", cache._code.__wrapped__)

    def keys():
        parse = cache.parse_key(prose, "parser")
        return {
            "documents": cache.documents_key(SAMPLES, None, b""),
            "parse": parse,
            "reading": cache.encoding_key(parse, prose, None),
            "analysis": cache.analysis_key(parse, prose, MARS),
        }

    before = keys()
    (package / file).write_bytes((package / file).read_bytes() + b"# more")
    assert {kind for kind, key in keys().items() if key != before[kind]} == outdated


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
