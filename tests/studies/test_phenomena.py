"""Phenomena and tags, the tables and figures that go by them, and gold's own mentions."""

import json
from xml.etree import ElementTree

import pytest

import marscope
from marscope.core.document import Remark, Scope
from marscope.corpus.final import load_gold
from marscope.evaluation.case import cases
from marscope.evaluation.run import Run
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset
from marscope.studies.diagnosis.causes import diagnoses
from marscope.studies.diagnosis.facts import ATTRIBUTES
from marscope.studies.diagnosis.phenomena import PHENOMENA
from support.chains import STORY, jsonlines
from support.files import rows

FILLER = "Rain fell . Wind blew . Night came . Snow fell . "
# In each text, the phenomenon holds for the mentions with these words, and for no others.
EXAMPLES = {
    "name": ("[1 Ann] saw [2 a cat] , and [1 she] ran .", ["Ann"]),
    "noun": ("[1 Ann] saw [2 a cat] , and [1 she] ran .", ["a cat"]),
    "pronoun": ("[1 Ann] saw [2 a cat] , and [1 she] ran .", ["she"]),
    "i-we-you": ("[1 I] saw [2 Ann] , and [2 she] saw [1 me] .", ["I", "me"]),
    "demonstrative": ("[1 That] is [2 this cat] .", ["That"]),
    "singular-they": (
        "[1 Someone] lost [1 their] hat . [2 The boys] said that [2 they] had none .",
        ["their"],
    ),
    "reflexive": ("[1 Ann] hurt [1 herself] , and [1 she] cried .", ["herself"]),
    "possessive": ("[1 Ann] sold [1 her] boat , and Tom thanked [1 Her] .", ["her"]),
    "quoted": ("“ [1 She] is late , ” said [2 Tom] .", ["She"]),
    "no-antecedent": ("[1 Ann] said that it was raining , and [1 she] left .", ["Ann", "it"]),
    "clause-antecedent": ("[1 Ann broke the lamp] , and [1 it] annoyed Tom .", ["it"]),
    "cataphor": ("When [1 she] came , [1 Ann] smiled . [2 It] was [2 a joke] .", ["she"]),
    "anticipatory-it": ("[1 It] is hard [1 to find the way] .", ["It"]),
    "far": (f"[1 Ann] left . {FILLER} [1 She] ran , and [1 she] hid .", ["She"]),
    "across-turns": ("[1 Ann] came . “ [1 She] is late , and [1 she] knows , ” he said .", ["She"]),
    "embedded-antecedent": ("[1 The owner of [2 the boat]] said [1 he] sold [2 it] .", ["it"]),
    "coordinated-antecedent": ("[1 Ann and Bob] came . [1 They] said [1 they] sang .", ["They"]),
    "only-pronoun-nearby": (
        "[1 Ann] left . [1 She] ran . [1 She] hid . [1 She] slept . Then [1 she] woke .",
        ["she"],
    ),
    "same-head": ("[1 A black cat] came . [1 The cat] sat . [1 The animal] slept .", ["The cat"]),
    "other-noun": ("[1 A cat] came . [1 The cat] sat . [1 The animal] slept .", ["The animal"]),
    "name-variant": ("[1 Ann Berg] spoke . We met [1 Ann Berg] and thanked [1 Berg] .", ["Berg"]),
    "apposition": ("[1 Ann] , [1 the cook] , left . [1 The woman] ran .", ["the cook"]),
    "predicate": ("[1 Ann] is [1 a cook] . [1 The woman] ran .", ["a cook"]),
    "several-agree": ("[1 Ann] gave [2 Mary] [3 a hat] . [2 She] wore [3 it] .", ["She"]),
    "nearer-agrees": ("[1 Ann] met [2 Mary] . [1 She] smiled .", ["She"]),
    "not-last-subject": ("[1 Ann] met [2 Bob] . [2 He] said that [2 he] was late .", ["He"]),
}


def run_of(path, preset="plus", scope=Scope.ALL):
    preset = load_preset(preset, scope)
    corpus, _ = load_gold(Inputs([path], mentions=scope), preset.method)
    return Run.of(corpus, preset)


def having(id_, run):
    return [case.text for case in cases(run, 0) if id_ in ATTRIBUTES["phenomenon"].value(case)]


def in_sentences(marked):
    record = json.loads(jsonlines(marked))
    return json.dumps({"tokens": record["sentences"][0], "clusters": record["clusters"]})


@pytest.mark.parametrize("id_", EXAMPLES)
def test_a_phenomenon_holds_only_where_its_name_says(write, id_):
    marked, expected = EXAMPLES[id_]
    assert having(id_, run_of(write("d.jsonl", in_sentences(marked)))) == expected


def test_every_phenomenon_has_an_example_and_a_help_that_fits_a_small_screen():
    assert {one.id for one in PHENOMENA} == {*EXAMPLES, "split-antecedent"}
    assert all(one.example and 0 < len(one.about) <= 72 for one in PHENOMENA)


SPLIT = rows(
    "1 Ann Entity=(e1)", "2 met", "3 Bob Entity=(e2)", "4 and",
    "5 they Entity=(e3)|SplitAnte=e1<e3,e2<e3", "6 left",
)  # fmt: skip


def test_a_split_antecedent_is_a_phenomenon(write):
    assert having("split-antecedent", run_of(write("d.conllu", SPLIT))) == ["they"]


@pytest.mark.parametrize(
    ("name", "content", "in_gold"),
    [
        ("d.jsonl", in_sentences("[1 The lamp] fell . We took it easy ."), "empty it"),
        ("d.jsonl", in_sentences("[1 Ann broke the lamp] , and [1 it] annoyed Tom ."), "clause"),
        ("d.jsonl", in_sentences("Mary left . When [1 she] came , [1 Ann] smiled ."), "cataphor"),
        ("d.conllu", SPLIT, "split antecedent"),
    ],
)
def test_a_spurious_antecedent_is_divided_by_what_gold_says(write, name, content, in_gold):
    run = run_of(write(name, content), "recent", Scope.PRONOUNS)
    run = run.rescored(run.preset.switched([rule.id for rule in run.preset.method.registry], ()))
    (diagnosis,) = diagnoses(run).values()
    assert diagnosis.brief == f"spurious ({in_gold})"


@pytest.fixture
def story(write):
    """Gold, and a system that takes the shopkeeper for a new entity and "her" for the ladder."""
    theirs = STORY.replace("[3 The shopkeeper]", "The shopkeeper").replace("[1 her]", "[2 her]")
    return write("d.jsonl", in_sentences(STORY)), write("s.jsonl", in_sentences(theirs))


def groups_of(run, *words):
    status, out, errors = run(*words, "--format", "json")
    assert status == 0, errors
    found = json.loads(out)
    return {
        row["group"]: row for row in (found[-1] if isinstance(found, list) else found)["groups"]
    }


@pytest.mark.parametrize("command", ["evaluate", "errors", "compare"])
def test_a_row_has_the_mentions_the_share_right_and_the_share_of_errors(run, story, command):
    gold, system = story
    words = command, gold, "--system", system, "--mentions", "all", "--by", "phenomenon"
    groups = groups_of(run, *words)
    row = groups["other-noun"]
    assert (row["mentions"], row["right"], row["share_of_errors"]) == (1, 0, 50)
    assert (groups["all"]["mentions"], groups["all"]["errors"]) == (12, 2)
    assert groups["same-head"]["right"] == 100


def test_a_slice_lists_the_wrong_mentions_of_any_kind(run, story):
    gold, system = story
    words = "--system", system, "--mentions", "all", "--where", "phenomenon:other-noun"
    error = json.loads(run("errors", gold, *words, "--format", "jsonl")[1])
    assert (error["mentions"], error["gold"]) == (["The shopkeeper"], ["Mr. Lee"])
    assert "did you mean far?" in run("errors", gold, "--where", "phenomenon:fars")[2]


def test_a_preset_and_its_exported_chains_get_the_same_rows(run, samples, tmp_path):
    out, words = tmp_path / "out", ("--mentions", "all", "--by", "phenomenon")
    run("export", samples, "--mentions", "all", "--answers", "--to", "jsonlines", "--out", out)
    own = groups_of(run, "evaluate", samples, *words)
    theirs = groups_of(run, "evaluate", samples, *words, "--system", out)
    for name in ("name", "noun", "same-head", "other-noun"):
        assert own[name]["right"] == theirs[name]["right"]


def test_ablation_by_phenomenon_agrees_with_turning_the_switch_off(run, samples):
    _, out, _ = run("ablate", samples, "--by", "phenomenon", "--format", "json")
    (flip,) = (flip for flip in json.loads(out) if flip["id"] == "number")
    off = groups_of(run, "evaluate", samples, "--off", "number", "--by", "phenomenon")
    assert {row["group"]: row["errors"] for row in flip["groups"]} == {
        name: row["errors"] for name, row in off.items()
    }
    assert flip["groups"][-1]["right_change"]["value"] < 0


def test_another_language_has_the_phenomena_that_need_no_english(write):
    marked = f"[1 Anna] kam . „ [1 Sie] ist spät , “ sagte er . {FILLER} [1 Anna] ging ."
    path = write("d.jsonl", in_sentences(marked))
    result = marscope.evaluate(path, language="de", system=path, mentions="all", by="phenomenon")
    found = {group.group: group.mentions for group in result.groups}
    assert found == {"no-antecedent": 1, "quoted": 1, "across-turns": 2, "far": 1, "all": 3}


OWN = '''from marscope import phenomenon

@phenomenon("Bucket")
def bucket(mention):
    """Its sentence has a bucket."""
    return "bucket" in mention.sentence_text
'''


def test_a_file_of_rules_can_declare_a_phenomenon(write, run, story):
    rules = "--rules", write("own.py", OWN)
    assert (
        groups_of(run, "evaluate", story[0], *rules, "--by", "phenomenon")["bucket"]["mentions"]
        == 1
    )
    assert marscope.evaluate(story[0], rules=rules[1], where="phenomenon:bucket").P == 1
    write("own.py", OWN.replace("sentence_text", "sentence_txt"))
    status, _, errors = run("evaluate", story[0], *rules, "--by", "phenomenon")
    assert (status, errors.count("\n")) == (2, 1)
    assert "own.py, line 6" in errors


@pytest.mark.parametrize(
    ("note", "typed", "after"),
    [
        ("", "World  knowledge!", "#world-knowledge"),
        ("See C#. #a-b", "a", "See C#. #a-b #a"),
        ("#Idiom or #idioms?", "#idiom", "or #idioms?"),
        ("Odd", " ", "Odd"),
    ],
)
def test_a_tag_is_a_word_of_the_note(note, typed, after):
    assert Remark(note=note).with_tag_toggled(typed) == after


@pytest.mark.parametrize(
    ("where", "count"),
    [("differ", 1), ("one-right", 1), ("only:gold", 1), ("only:s", 0), ("all-wrong", 0)],
)
def test_slices_set_systems_against_each_other(run, story, where, count):
    systems = "--system", f"s={story[1]}", "--system", f"Gold={story[0]}"
    status, out, _ = run("compare", story[0], *systems, "--where", where, "--format", "json")
    assert (0 if status else json.loads(out)[0]["P"]) == count


@pytest.mark.parametrize(
    ("words", "label"),
    [
        (("compare", "--preset", "$a_$=plus", "--by", "phenomenon"), "$a_$"),
        (("compare", "--preset", "plus", "--gold-mentions"), "(with gold mentions)"),
        (("ablate",), "number off"),
        (("ablate", "--by", "genre"), "number off"),
        (("errors",), "Share of the errors, %"),
        (("errors", "--by", "phenomenon,cause"), "spurious"),
    ],
)
def test_a_figure_has_the_names_of_its_table(run, samples, tmp_path, words, label):
    status, _, errors = run(*words, samples, "--figure", tmp_path / "f.SVG")
    assert status == 0, errors
    assert label in ElementTree.parse(tmp_path / "f.SVG").getroot().itertext()


def test_a_figure_of_an_unknown_format_is_refused(run, samples):
    assert "must end in .svg" in run("errors", samples, "--figure", samples / "a.conllu")[2]


@pytest.mark.parametrize("preset", ["mars", "plus"])
def test_with_gold_mentions_the_resolver_has_just_those(write, preset):
    marked = "[1 The [2 kiln] door] fell on a mat . It rained . [2 The kiln] cooled in the shed ."
    path = write("d.jsonl", in_sentences(marked))
    options = {"preset": preset, "mentions": "all", "match": "exact", "singletons": True}
    usual = marscope.evaluate(path, **options).to_json()
    given = marscope.evaluate(path, **options, gold_mentions=True).to_json()
    assert given["chains"]["mentions"]["F1"] == given["RE"] == 100
    assert usual["chains"]["mentions"]["F1"] < 100
    assert (usual["gold_mentions"], given["gold_mentions"]) == (False, True)


def test_gold_mentions_do_not_tell_the_links(write):
    answers = []
    for entity in "12":
        path = write("d.jsonl", in_sentences(f"[1 Ann] met [2 Mary] . [{entity} She] smiled ."))
        answers.append(marscope.evaluate(path, preset="plus", gold_mentions=True).SR)
    assert sorted(answers) == [0, 100]
