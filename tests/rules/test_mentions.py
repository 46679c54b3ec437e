"""Whole chains: the mentions, the speakers, and the rules that link them."""

import json
from collections import defaultdict
from dataclasses import replace

import pytest

import marscope
from marscope.core.document import Scope
from marscope.core.samples import SAMPLES
from marscope.language.mentions import all_mentions
from marscope.language.speakers import turn_of_each_word
from marscope.pipeline.analysing import Pipeline
from marscope.rules.preset_files import load_preset, save_preset
from marscope.scoring.analysis import analyse
from marscope.scoring.breakdown import break_down
from marscope.scoring.resolver import resolve
from support.files import rows
from support.parses import discourse, sees

ALL = load_preset("mars", Scope.ALL)
RED_CAR = "Bob/NNP/nsubj/2 sees/VBZ/ROOT/0 the/DT/det/5 red/JJ/amod/5 car/NN/dobj/2\n"
IS_A_COOK = "Ann/NNP/nsubj/2 is=be/VBZ/ROOT/0 a/DT/det/4 cook/NN/attr/2\n"
QUOTED = (
    "“/./punct/6 I/PRP/nsubj/3 left/VBD/ccomp/6 ”/./punct/6 Ann/NNP/nsubj/6 said=say/VBD/ROOT/0"
)


def test_every_person_and_noun_modifiers_are_mentions():
    text = discourse(
        "I/PRP/nsubj/2 left/VBD/ROOT/0 your/PRP$/poss/5 water/NN/compound/5 bottle/NN/dobj/2"
    )
    found = {text.words[p.head.index].form: kind.name for p, kind in all_mentions(text).items()}
    assert found == {"I": "I", "your": "YOU", "water": "MODIFIER", "bottle": "POSSESSED"}


@pytest.mark.parametrize(
    ("source", "anaphor", "candidate", "id_", "reason"),
    [
        (RED_CAR + sees("car", "bee"), 2, "the red car", "WORDS", "has the same head word"),
        (RED_CAR + sees("car", "bee"), 2, "the red car", "MODS", "only the earlier one has"),
        (RED_CAR + RED_CAR.replace("red", "blue"), 3, "the red car", "MODS", "all differ"),
        (
            RED_CAR + sees("car", "bee"),
            2,
            "the red car",
            "NEAR",
            "1 sentence back; no mentions with that head in between",
        ),
        (RED_CAR + sees("car", "bee"), 2, "the red car", "PROM", "its role: direct object"),
        (RED_CAR + sees("cars", "bee"), 2, "the red car", "FIT", "differs in number"),
        (RED_CAR + sees("car", "bee"), 2, None, "SEEN", "1 earlier mention with its head"),
        (RED_CAR, 1, None, "NEW", "3 words long; its role: direct object"),
        (IS_A_COOK, 1, "Ann", "CONS", "“be” joins it to the anaphor"),
        (IS_A_COOK, 0, "a cook", "CATA", "“be” joins the anaphor to it"),
        (QUOTED, 0, "Ann", "WHO", "the one who is reported to say this"),
    ],
)
def test_each_indicator_gives_its_reason(source, anaphor, candidate, id_, reason):
    text, preset = discourse(source), ALL.for_mentions
    analysis = analyse(text, preset.method)
    reasons = {
        text.prose.quote(analysis.syntax.phrase_span(one.phrase)) if one.phrase >= 0 else None: {
            term.indicator.id: term.reason for term in one.terms
        }
        for one in break_down(resolve(analysis.tables, preset), anaphor).ranked
    }
    assert reason in reasons[candidate][id_]


def chains(answers):
    found = defaultdict(list)
    for answer in answers:
        found[answer.entity].append(answer.pronoun_text)
    return [chain for entity, chain in found.items() if entity and len(chain) > 1]


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ("Tom Okafor left early. The rain began. Okafor ran.", ["Tom Okafor", "Okafor"]),
        ("We bought a ladder. The ladder broke when it fell.", ["a ladder", "The ladder", "it"]),
        ("When she arrived, Mary opened the door.", ["she", "Mary"]),
        ("Before he left, Robert wrote a book.", ["he", "Robert"]),
        ("“I lost my keys,” Susan said.", ["I", "my", "Susan"]),
        ("Maria Lopez, the mayor, spoke first.", ["Maria Lopez", "the mayor"]),
    ],
)
def test_kinds_of_chain(text, chain):
    assert chain in chains(marscope.resolve_text(text, preset="plus", mentions="all"))


def test_speakers_take_turns_between_quotations(write):
    path = write("a.txt", "“Go,” Ann said.\n\n“No,” Bob said.\n\n“You must.”\n\nIt rained.")
    text = Pipeline().discourse(marscope.read(path)[0])
    turns = dict(zip((word.form for word in text.words), turn_of_each_word(text), strict=True))
    assert (turns["You"].speaker, turns["You"].addressee) == ("ann", "bob")
    assert (turns["You"].is_guess, turns["rained"].speaker) == (True, "the narrator")


LINES = [("Ann", "I saw you"), ("Bob", "I left"), ("Ann", "I stayed")]


def in_conllu(lines):
    def sentence(speaker, words):
        numbered = (f"{n} {word}" for n, word in enumerate(words.split(), 1))
        return rows(f"# speaker = {speaker}", *numbered, "")

    return "".join(sentence(*line) for line in lines)


def in_conll(lines):
    return "\n".join(
        "".join(f"d 0 {n} {w} - * - - - {speaker} * -\n" for n, w in enumerate(words.split()))
        for speaker, words in lines
    )


def in_jsonlines(lines):
    sentences = [words.split() for _, words in lines]
    speakers = [[speaker] * len(words.split()) for speaker, words in lines]
    return json.dumps({"sentences": sentences, "speakers": speakers})


@pytest.mark.parametrize(
    ("name", "written"),
    [("a.conllu", in_conllu), ("a.conll", in_conll), ("a.jsonlines", in_jsonlines)],
)
def test_the_files_speakers_decide_who_i_is(write, name, written):
    def entities(lines):
        return [a.entity for a in marscope.resolve(write(name, written(lines)), mentions="all")]

    assert entities(LINES) == [1, 2, 2, 1]
    assert entities([("Ann", words) for _, words in LINES]) == [1, 2, 1, 1]


def test_pronouns_get_the_same_answers_in_both_scopes():
    def gist(answer):
        """With all mentions, SPAN chooses the antecedent's words."""
        return replace(answer, kind=None, entity=None, antecedent_text=None, antecedent_span=None)

    whole = marscope.resolve(SAMPLES, preset="plus", mentions="all")
    pronouns = [gist(answer) for answer in whole if answer.kind == "third_person"]
    assert pronouns == list(map(gist, marscope.resolve(SAMPLES, preset="plus")))


def test_the_leading_candidate_is_the_answer_and_the_sum_of_its_terms():
    whole = marscope.resolve(SAMPLES / "river-ferry.conllu", mentions="all", explain=True)
    for answer in (answer for answer in whole if answer.kind != "third_person"):
        best = answer.candidates[0]
        assert best.chosen
        assert best.total == pytest.approx(sum(reason.score for reason in best.reasons))
        assert (best.text == "a new entity") == (answer.antecedent is None)


def test_the_export_has_the_chains_that_resolve_gives(run, tmp_path):
    path = SAMPLES / "river-ferry.conllu"
    run("export", path, "--answers", "--mentions", "all", "--to", "jsonlines", "--out", tmp_path)
    (document,) = marscope.read(tmp_path / "river-ferry.jsonlines")
    sizes = [len(entity.mentions) for entity in document.draft.entities]
    resolved = chains(marscope.resolve(path, mentions="all"))
    assert sorted(size for size in sizes if size > 1) == sorted(map(len, resolved))
    assert len(resolved) > 5


def test_a_preset_file_may_name_the_rules_for_mentions_in_either_scope(write, tmp_path):
    path = write("p.toml", 'version = 2\noff = ["WHO"]\n[scores.CONS]\ncopula = -9')
    assert load_preset(path).method == load_preset().method
    preset = load_preset(path, Scope.ALL)
    rule = preset.method.rule("CONS")
    changed = [a != b for a, b in zip(preset.scores(rule), ALL.scores(rule), strict=True)]
    assert (sum(changed), "WHO" in preset.off) == (len(preset.method.kinds_for(rule)), True)
    save_preset(tmp_path / "copy.toml", preset)
    assert load_preset(tmp_path / "copy.toml", Scope.ALL).rescored == preset.rescored


def test_an_unknown_scope_is_named():
    with pytest.raises(marscope.MarscopeError, match="“pronouns” or “all”, not “every”"):
        marscope.resolve_text("It fell.", mentions="every")
