import gzip
import json
import math

import pytest

import marscope
from marscope.core.errors import MarscopeError
from marscope.core.folders import DATA
from marscope.evaluation.labels import it_class
from marscope.models import animacy, it
from marscope.models.animacy import AnimacyCounts, classify_nodes
from marscope.models.learners import LEARNERS, Memory, gain_ratio
from marscope.models.storage import load_learner, save_learner
from marscope.rules.preset_files import load_preset
from support.parses import RULES, Run, discourse, entry, sees

ROWS = [(colour, size) for colour in ("red", "green") for size in "abcdef"] * 4
LABELS = ["stop" if colour == "red" else "go" for colour, _ in ROWS]
EXTRAPOSED = (
    "It/PRP/nsubj/2 is=be/VBZ/ROOT/0 clear/JJ/acomp/2 "
    "that/IN/mark/6 we/PRP/nsubj/6 won=win/VBD/ccomp/2"
)


def test_gain_ratio():
    assert gain_ratio("aabb", "xxyy") == 1
    assert gain_ratio("abab", "xxyy") == gain_ratio("aaaa", "xxyy") == 0
    assert math.isclose(gain_ratio("abcd", "xxyy"), 0.5)


@pytest.mark.parametrize("name", LEARNERS)
def test_a_learner_finds_the_telling_feature_and_survives_its_file(name, tmp_path):
    save_learner(tmp_path / "m", "lights", LEARNERS[name].fit(ROWS, LABELS))
    learner = load_learner(tmp_path / "m", "lights")
    guesses = learner.predict([("red", "new"), ("green", "a")]).argmax(axis=1)
    assert [learner.classes[guess] for guess in guesses] == ["stop", "go"]
    colour, size = learner.evidence(("red", "a"), "stop")
    assert colour > abs(size)
    with pytest.raises(MarscopeError, match="no “it” classifier"):
        load_learner(tmp_path / "m", "it")


def test_the_memory_learner_weighs_a_mismatch_by_gain_ratio():
    rows = [("red", "a", "a"), ("red", "b", "b"), ("green", "a", "b"), ("green", "b", "a")]
    learner = Memory.fit(rows, ["stop", "stop", "go", "go"], neighbours=1)
    # By plain overlap this is as near to a green instance as to any red one.
    assert learner.predict([("red", "a", "b")]).tolist() == [[0, 1]]


def logistic_file(bias):
    model = {"classes": ["a", "b"], "bias": bias, "weights": []}
    stored = {"version": 1, "task": "it", "learner": "logistic", "model": model}
    return gzip.compress(json.dumps(stored).encode(), mtime=0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"junk", "damaged"),
        (gzip.compress(b'{"version": 9}', mtime=0), "newer"),
        (gzip.compress(b"[" * 100_000, mtime=0), "damaged"),
        (logistic_file(bias=["high", "low"]), "damaged"),
        (logistic_file(bias=[0.5]), "damaged"),
        (logistic_file(bias=[0.5, 0.5])[:-12], "damaged"),
    ],
    ids=["junk", "newer", "nested", "text for numbers", "too few numbers", "truncated"],
)
def test_a_bad_classifier_file(write, content, message):
    with pytest.raises(MarscopeError, match=message):
        load_learner(write("m", content), "it")


def test_it_has_35_features():
    text = discourse(sees("you", "lamp") + EXTRAPOSED)
    found = it.features(text.pronouns[0], text)
    assert len(found) == 35
    expected = {
        "sentence of the paragraph": "2",
        "complementisers after": "1",
        "next adjective": "clear",
        "next verb": "win",
        "tag 1 before": "none",
        "tag 2 after": "JJ",
        "complementiser + noun phrase": "yes",
        "most salient recent noun": "definite object",
        "to the next complementiser": "3–4",
    }
    assert {name: found[name] for name in expected} == expected


@pytest.mark.parametrize("name", LEARNERS)
def test_both_shipped_learners_tell_clear_cases_apart(name):
    learner = load_learner(DATA / f"it-{name}.json.gz", it.TASK)
    text = discourse(sees("you", "lamp", "take") + sees("you", "it", "clean") + EXTRAPOSED)
    found = [it.classify(learner, pronoun, text) for pronoun in text.pronouns]
    assert [one.label for one in found] == [it.NOMINAL, "pleonastic"]
    assert all(one.evidence and one.confidence > 0.5 for one in found)


@pytest.mark.parametrize(
    ("chain", "label"),
    [
        ([(0, 1), 5], "nominal anaphoric"),
        ([(0, 4), 5], "clause anaphoric"),
        ([5, (7, 8)], "cataphoric"),
        ([5, (9, 13)], "pleonastic"),
        ([5], "discourse topic"),
        ([(0, 1)], "pleonastic"),
    ],
)
def test_labels_come_from_the_shape_of_the_chain(chain, label):
    assert (
        it_class(entry(sees("ant", "bee") + sees("it", "cat") + sees("dog", "eel"), chain), 0)
        == label
    )


def test_a_retrained_classifier_is_named_by_a_preset(run, samples, write, tmp_path):
    status, output, _ = run("train", "it", samples, "--out", tmp_path / "sub" / "mine.json.gz")
    assert status == 0
    assert all(name in output for name in (*LEARNERS, "majority class"))
    mine = write("sub/p.toml", 'version = 1\nit = "mine.json.gz"')

    def filtered(**options):
        return [answer.filtered for answer in marscope.resolve(samples, explain=True, **options)]

    assert filtered(preset=mine) != filtered()


def test_scores_are_not_fitted_to_what_the_classifier_knows_by_heart(run, samples, write, tmp_path):
    classifier, out = tmp_path / "mine.json.gz", tmp_path / "out.toml"
    run("train", "it", samples, "--learner", "memory", "--out", classifier)
    start = write("p.toml", 'version = 3\nbase = "plus"\nit = "mine.json.gz"')

    def fitted(*options):
        command = "train", "scores", samples, "--preset", start, "--folds", 0, "--out", out
        assert run(*command, *options)[0] == 0
        return out.read_text("utf-8")

    by_default = fitted()
    save_learner(classifier, it.TASK, load_learner(classifier, it.TASK))  # Without its documents.
    assert fitted() != by_default
    assert fitted("--hold-out-it") == by_default


def test_too_little_gold_for_other_classifiers_leaves_their_scores_alone(run, samples, tmp_path):
    out, text = tmp_path / "out.toml", samples / "the-piano-tuner.conllu"
    assert run("train", "scores", text, "--hold-out-it", "--out", out)[0] == 0
    assert load_preset(out).rescored["it"] == load_preset("plus").rescored["it"]


def test_a_classifier_that_cannot_be_read_is_not_called_damaged(tmp_path):
    with pytest.raises(MarscopeError, match="cannot be read"):
        load_learner(tmp_path, it.TASK)


def test_too_little_gold_to_train(run, samples, tmp_path):
    status, _, errors = run("train", "it", samples / "river-ferry.conllu", "--out", tmp_path / "m")
    assert (status, "too little gold" in errors, (tmp_path / "m").exists()) == (2, True, False)


@pytest.mark.parametrize("method", animacy.METHODS)
def test_animacy_of_plain_nouns_and_names(method):
    text = discourse(sees("dentist", "lamp") + sees("Susan", "zyxa"))
    found = {p.noun: one.is_animate for p, one in animacy.METHODS[method](text).items()}
    assert found == {"dentist": True, "lamp": False, "susan": True}


def test_a_noun_of_mixed_senses_goes_by_its_verb_or_by_who():
    def is_animate(source):
        text = discourse(source)
        return animacy.by_rules(text)[text.nominals[0]].is_animate

    assert not is_animate(sees("printer", "lamp", "hit"))
    assert is_animate(sees("printer", "lamp", "adore"))
    assert is_animate("printer/NN/ROOT/0 who/WP/nsubj/3 left/VBD/relcl/1")


def test_the_animacy_filter():
    on, source = RULES.switched(on=["animacy"]), sees("dentists", "lamps") + sees("dentist", "lamp")
    assert Run(source + sees("she", "Bob"), on).competing == {"the dentist"}
    assert Run(source + sees("it", "Bob"), on).competing == {"the lamp"}
    assert Run(source + sees("they", "Bob"), on).competing == {"the dentists", "the lamps"}
    assert len(Run(source + sees("she", "Bob")).competing) == 2


def test_chi_squared_tolerates_a_few_exceptions_and_unseen_senses_inherit():
    parents = {"top": [], "person": ["top"], "thing": ["top"], "odd": ["top"]}
    parents |= {name: ["person"] for name in ("cook", "pilot", "judge")} | {"lamp": ["thing"]}
    seen = {
        "cook": AnimacyCounts(20, 1),
        "pilot": AnimacyCounts(9, 2),
        "lamp": AnimacyCounts(0, 30),
    }
    found = classify_nodes(parents, seen)
    assert [found[node] for node in ("person", "judge", "thing")] == [True, True, False]
    assert found["top"] is found["odd"] is None
