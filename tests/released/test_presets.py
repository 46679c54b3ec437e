"""Preset files, classifiers and adapters that a release wrote open whole. Each is checked against
its own content. The files of fa1da18 are in files/presets, and those of d0a96cc in their own."""

import dataclasses
import gzip
import json
import shutil
import tomllib
from pathlib import Path

import pytest

import marscope
from marscope.core.document import Scope
from marscope.core.samples import SAMPLES
from marscope.models import adapters
from marscope.models.encoding import has_extra
from marscope.models.storage import load_learner
from marscope.rules.preset_files import load_preset, save_preset
from marscope.rules.preset_migration import ALIASES, NEW_IN_VERSION_4

FILES = Path(__file__).parent / "files"
needs_extra = pytest.mark.skipif(not has_extra(), reason="needs marscope[neural]")
NAMES = [path.relative_to(FILES).as_posix() for path in sorted(FILES.glob("**/presets/*.toml"))]
PRESETS = [pytest.param(name, marks=[needs_extra] * ("adapters" in name)) for name in NAMES]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A copy in which the adapters are unpacked. Their tensors repeat 61 numbers, to pack well."""
    folder = shutil.copytree(FILES, tmp_path_factory.mktemp("released") / "files")
    packed = folder / "d0a96cc/presets/adapters.safetensors.gz"
    packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
    return folder


def content(path):
    return tomllib.loads(path.read_text("utf-8"))


def opened(path):
    rules = [path.parent / file for file in content(path).get("rules", {}).values()]
    return load_preset(path, Scope.ALL, rules)


def kinds_in_file(id_):
    """No release had scores for other languages, and LM had a twin for all mentions."""
    return {"LM": slice(3), "LMALL": slice(3, 20)}.get(id_, slice(17))


def test_there_are_files_of_every_version():
    assert {content(FILES / name)["version"] for name in NAMES} == {1, 2, 3}


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_has_every_score(files, name):
    stored, preset = content(files / name), opened(files / name)
    aliases = content(ALIASES) if stored["version"] == 1 else {}
    for id_, given in stored.get("scores", {}).items():
        rule = preset.method.rule(id_.replace("LMALL", "LM"))
        ids, scores = [outcome.id for outcome in rule.outcomes], preset.own_scores(rule)
        places = [ids.index(aliases.get(id_, {}).get(key, key)) for key in given]
        # A release wrote the outcomes in their order, so a wrong alias would show here.
        assert places == sorted(set(places))
        for place, value in zip(places, given.values(), strict=True):
            by_kind = list(scores[place :: len(ids)])[kinds_in_file(id_)]
            assert by_kind == (value if isinstance(value, list) else [value] * len(by_kind))
    assert preset.weights == stored.get("weights", {})


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_has_all_else_that_it_holds(files, name):
    path = files / name
    stored, preset = content(path), opened(path)
    assert preset.base == stored["base"]
    assert preset.off >= set(stored.get("off", ()))
    assert preset.off <= {*stored.get("off", ()), *load_preset(stored["base"]).off}
    assert preset.off.isdisjoint(stored.get("on", ()))
    assert dataclasses.asdict(preset.method.window).items() >= stored.get("window", {}).items()
    assert preset.calibration._asdict().items() >= stored.get("calibration", {}).items()
    assert preset.tuned_on >= set(stored.get("tuned_on", {}).get("digests", "").split())
    assert preset.own_ids == list(stored.get("rules", ()))
    for key, id_ in (("it", "it"), ("animacy", "animacy"), ("adapters", "LM")):
        if source := stored.get(key):
            is_file = (path.parent / source).is_file()
            assert preset.method.rule(id_).source == (
                str(path.parent / source) if is_file else source
            )


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_saved_again_as_version_5_and_means_the_same(files, name):
    preset, again = opened(files / name), (files / name).with_suffix(".again")
    save_preset(again, preset)
    assert content(again)["version"] == 5
    reopened = load_preset(again, Scope.ALL, preset.own)
    assert reopened == preset


@pytest.mark.parametrize("name", [name for name in NAMES if "plus" in name])
def test_a_preset_on_plus_is_still_a_sensible_resolver(files, name):
    rules = [files / "d0a96cc/presets/names.py"] if "rule" in name else []
    text = "Marta planted a tree. She watered it. It was raining."
    answers = marscope.resolve_text(text, preset=files / name, rules=rules)
    assert [answer.antecedent_text for answer in answers] == ["Marta", "a tree", None]


@pytest.mark.parametrize("name", ["saved-3-plus-all", "fitted-3-mars-all"])
def test_the_rules_that_a_fitted_preset_does_not_know_score_nothing(name):
    """With today's scores for those, such a file lost 15 points of CoNLL F1."""
    preset = load_preset(FILES / f"d0a96cc/presets/{name}.toml", Scope.ALL).for_mentions
    for id_ in NEW_IN_VERSION_4:
        assert not any(preset.own_scores(preset.method.rule(id_)))
    words = preset.method.rule("WORDS")
    place = [outcome.id for outcome in words.outcomes].index("same_stem")
    assert not any(preset.own_scores(words)[place :: len(words.outcomes)])


def test_a_preset_that_changes_one_score_has_the_rest_from_today(write):
    typed = write("a.toml", 'version = 3\nbase = "plus"\n[scores.WORDS]\nnone = 1')
    preset, plus = (load_preset(name, Scope.ALL) for name in (typed, "plus"))
    assert preset.rescored["GIVEN"] == plus.rescored["GIVEN"]
    assert any(plus.rescored["GIVEN"])


@pytest.mark.parametrize(
    ("name", "seen"),
    [
        ("presets/tuned.toml", FILES / "texts/orchard.txt"),
        ("presets/fitted-plus.toml", FILES / "texts/orchard.txt"),
        ("d0a96cc/presets/tuned-2-plus.toml", SAMPLES / "river-ferry.conllu"),
        ("d0a96cc/presets/fitted-3-mars-all.toml", SAMPLES / "river-ferry.conllu"),
    ],
)
def test_a_preset_knows_the_documents_that_it_was_fitted_to(name, seen):
    preset = load_preset(FILES / name)
    assert preset.was_tuned_on(marscope.read(seen))
    assert not preset.was_tuned_on(marscope.read(FILES / "texts/kiln.conll"))


@pytest.mark.parametrize("learner", ["memory", "logistic", "neural"])
def test_an_it_classifier_has_all_its_numbers(learner):
    path = FILES / f"presets/it-{learner}.json.gz"
    stored = json.loads(gzip.decompress(path.read_bytes()))["model"]
    assert dataclasses.asdict(load_learner(path, "it")).items() >= stored.items()


@needs_extra
def test_adapters_have_all_their_numbers_and_know_their_documents(files):
    from safetensors.torch import load_file

    path = files / "d0a96cc/presets/adapters.safetensors"
    stored, loaded = load_file(path), adapters.load_network(path).state_dict()
    assert not loaded.pop("by_voice.weight").any()
    assert loaded.keys() == stored.keys()
    assert all(loaded[name].equal(tensor.float()) for name, tensor in stored.items())
    (kiln,) = marscope.read(FILES / "texts/kiln.conll")
    assert adapters.learned_from(path) == {kiln.short_digest}


@needs_extra
def test_adapters_without_a_detector_link_the_parsers_mentions(files):
    preset = files / "d0a96cc/presets/typed-3-adapters.toml"
    text = "Marta planted a tree. She watered the tree."
    answers = marscope.resolve_text(text, preset=preset, mentions="all", explain=True)
    assert [answer.pronoun_text for answer in answers] == ["Marta", "a tree", "She", "the tree"]
    assert all("LM" in {term.id for term in answer.candidates[0].reasons} for answer in answers)
