import json
import re

import pytest

from marscope.annotate.verbs import government, governments_in
from marscope.verbs.classes import VerbClass
from marscope.verbs.lexicon import Source, listed_classes, sense_of, shipped_lexicon
from marscope.verbs.roles import LEAST_CONFIDENCE
from support.parses import entry
from support.screens import review, shown, until

MANUAL = "".join(
    f"You can defrob the {thing}. She defrobs it. The {thing} was defrobbed.\n\n"
    for thing in ("file", "layer", "image", "page", "folder", "table")
)


def roles(source, **corrections):
    """Each argument as "head verb", with its position and role."""
    opened = entry(source)
    opened.corrections.update(corrections)
    quote, syntax = opened.document.prose.quote, opened.analysis.syntax
    return {
        f"{quote(syntax.word_span(argument.head))} {found.verb}": (
            argument.slot.position,
            found.verdict.role,
        )
        for argument, found in governments_in(opened)
    }


def clause(subject, verb, thing=None):
    def word(noun, dep):
        return f"{noun}/{'PRP' if noun in ('she', 'her', 'it') else 'NN'}/{dep}/2"

    return f"{word(subject, 'nsubj')} {verb}/VBD/ROOT/0 {word(thing, 'dobj') if thing else ''}"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("she die", ["theme"]),
        ("she fall", ["theme"]),
        ("dog bark", ["agent"]),
        ("she jump", ["agent"]),
        ("price jump", ["theme"]),
        ("train stop", ["theme"]),
        ("she melt butter", ["causer", "theme"]),
        ("she make table", ["agent", "theme"]),
        ("she download file", ["agent", "theme"]),
        ("she zorble file", ["agent", "theme"]),
        ("she have lamp", ["holder", "theme"]),
        ("lamp cost money", ["theme", None]),
        ("she fear storm", ["experiencer", "theme"]),
        ("storm frighten her", ["stimulus", "experiencer"]),
    ],
)
def test_roles_follow_the_verb_and_the_animacy_of_its_arguments(words, expected):
    assert [role for _, role in roles(clause(*words.split())).values()] == expected


def test_a_person_who_stops_is_no_theme():
    assert roles(clause("she", "stop"))["she stop"][1] != "theme"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "it/PRP/nsubjpass/3 was=be/VBD/auxpass/3 wash/VBN/ROOT/0 and/CC/cc/3 dry/VBN/conj/3",
            {"it wash": ("passive subject", "theme"), "it dry": ("passive subject", "theme")},
        ),
        (
            "she/PRP/nsubj/2 give/VBD/ROOT/0 him/PRP/dative/2 tea/NN/dobj/2",
            {
                "she give": ("subject", "agent"),
                "him give": ("object", "recipient"),
                "tea give": ("object", "theme"),
            },
        ),
        ("door/NN/ROOT/0 she/PRP/nsubj/3 open/VBD/relcl/1", {"she open": ("subject", "causer")}),
        (
            "she/PRP/nsubj/2 has=have/VBZ/ROOT/0 to/TO/aux/4 work/VB/xcomp/2",
            {"she work": ("subject", "agent")},
        ),
        ("there/EX/expl/2 is=be/VBZ/ROOT/0 tea/NN/attr/2", {"tea be": ("subject", "theme")}),
        (
            "it/PRP/nsubj/2 seem/VBZ/ROOT/0 he/PRP/nsubj/4 die/VBD/ccomp/2",
            {"he die": ("subject", "theme")},
        ),
    ],
)
def test_arguments_are_found_where_the_grammar_puts_them(source, expected):
    assert roles(source) == expected


def test_a_correction_decides_the_role():
    assert roles(clause("she", "die"), die=VerbClass.UNERGATIVE) == {
        "she die": ("subject", "agent")
    }
    assert roles(clause("she", "die"), die=None) == {"she die": ("subject", None)}


@pytest.mark.parametrize(
    "words", ["she run mile", "she melt butter", "she eat cake", "she fear storm"]
)
def test_a_correction_to_the_class_that_a_verb_has_changes_no_role(words):
    subject, verb, thing = words.split()
    source = clause(subject, verb, thing)
    assert roles(source, **{verb: sense_of(verb, {}, {}).verb_class}) == roles(source)


def test_a_conjunct_has_its_partners_role_and_a_place_has_none():
    opened = entry(
        "ice/NN/nsubj/4 and/CC/cc/1 snow/NN/conj/1 melt/VBD/ROOT/0 in/IN/prep/4 town/NN/pobj/5"
    )
    phrases = range(len(opened.analysis.syntax.phrase_head))
    verdicts = [government(opened, phrase).verdict for phrase in phrases]
    assert [verdict and verdict.role for verdict in verdicts] == ["theme", "theme", "theme", None]


@pytest.mark.parametrize(("words", "fits"), [("she die", True), ("she die death", False)])
def test_a_use_with_an_object_does_not_fit_an_intransitive_verb(words, fits):
    assert government(entry(clause(*words.split())), 0).fits_class is fits


def test_a_particle_makes_another_verb():
    assert sense_of("show", {}, {}).verb_class is VerbClass.TRANSITIVE
    assert sense_of("show", {}, {}, "up").verb_class is VerbClass.INTRANSITIVE


def test_the_classifier_does_not_learn_from_its_own_guesses():
    guessed = {
        verb for verb, sense in shipped_lexicon().items() if sense.source is Source.CLASSIFIER
    }
    assert "download" in guessed
    assert not guessed & listed_classes().keys()


def test_classify_names_the_source_of_each_class(run):
    words = "die have put make deleted download reboot zorble".split()
    found = json.loads(run("verbs", "classify", *words, "--format", "json")[1])
    assert [(verb["class"], verb["source"]) for verb in found] == [
        ("intransitive", "PropBank"),
        ("stative", "list"),
        ("transitive", "PropBank"),
        ("transitive", "PropBank"),
        ("transitive", "VerbNet"),
        ("transitive", "classifier"),
        ("transitive", "classifier"),
        (None, None),
    ]


@pytest.mark.parametrize("name", ["notes.txt", "README"])
def test_classify_takes_no_file_for_a_verb(run, write, monkeypatch, name):
    monkeypatch.chdir(write(name, "She left.").parent)
    status, out, error = run("verbs", "classify", name)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert "marscope verbs roles" in error


def test_the_command_prints_each_argument(run, write):
    path = write("rail.txt", "The train stopped. The door was opened. It cost money.\n")
    found = list(map(json.loads, run("verbs", "roles", path, "--format", "jsonl")[1].splitlines()))
    assert [(r["verb"], r["head"], r["lemma"], r["position"], r["role"]) for r in found] == [
        (2, 1, "stop", "subject", "theme"),
        (7, 5, "open", "passive subject", "theme"),
        (10, 9, "cost", "subject", "theme"),
        (10, 11, "cost", "object", None),
    ]
    assert (found[0]["doc"], found[0]["class"], found[0]["source"]) == (
        "rail",
        "unaccusative",
        "PropBank",
    )
    assert all((r["confidence"] >= LEAST_CONFIDENCE) == bool(r["role"]) for r in found)
    assert "passive subject  theme" in run("verbs", "roles", path)[1]


async def test_one_key_classifies_the_verbs_of_the_open_corpus(write):
    async with review(write("manual.txt", MANUAL), size=(120, 30)) as pilot:
        assert re.search(r"defrob(, \d+% sure)? \(no class\)", shown(pilot))
        await pilot.press("v", "c")
        await pilot.app.workers.wait_for_complete()
        await until(pilot, "classified from its uses in your")
        await pilot.press("escape")
        assert re.search(r"agent of defrob, \d+% sure \(transitive, corpus\)", shown(pilot))
