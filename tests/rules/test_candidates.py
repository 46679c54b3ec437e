import re

import pytest

import marscope
from marscope.language.pleonastic import construction_of
from marscope.rules.preset_files import load_preset
from support.parses import RULES, Run, discourse, sees

IT_FELL = "it/PRP/nsubj/2 fell=fall/VBD/ROOT/0\n"


def phrases(source):
    text = discourse(source)
    return [" ".join(w.form for w in text.words[p.first : p.last + 1]) for p in text.phrases]


def test_nested_phrases_and_possessors_are_candidates():
    assert phrases(
        "Ann/NNP/poss/4 's/POS/case/1 ink/NN/compound/4 tray/NN/ROOT/0 "
        "of/IN/prep/4 the/DT/det/7 printer/NN/pobj/5"
    ) == ["Ann", "Ann 's ink tray of the printer", "the printer"]


def test_a_coordination_is_plural_and_its_conjuncts_are_not():
    source = "Ann/NNP/nsubj/4 and/CC/cc/1 Bob/NNP/conj/1 left/VBD/ROOT/0\n"
    assert phrases(source) == ["Ann", "Ann and Bob", "Bob"]
    run = Run(source + sees("they", "lamp"))
    assert (run.answer, run.ruled_out) == ("Ann and Bob", {"Ann": "number", "Bob": "number"})


def test_the_first_and_second_person_are_no_candidates():
    assert phrases("you/PRP/nsubj/4 and/CC/cc/1 Bob/NNP/conj/1 left/VBD/ROOT/0") == ["Bob"]


def test_the_window_is_three_sentences_back():
    source = "".join(sees("you", noun) for noun in ("ant", "bee", "cat", "dog"))
    assert Run(source + IT_FELL).competing == {"the bee", "the cat", "the dog"}


def test_the_window_crosses_one_paragraph_break_and_adds_the_heading():
    source = "\n".join(["# Lamp/NN/ROOT/0\n", sees("you", "ant"), sees("you", "bee"), IT_FELL])
    assert Run(source).competing == {"Lamp", "the bee"}


def test_a_heading_inside_the_window_is_offered_once():
    assert len(Run("# Lamp/NN/ROOT/0\n\n" + IT_FELL).why.ranked) == 1


def test_collectives_agree_with_both_numbers():
    source = sees("team", "lamp")
    assert Run(source + sees("they", "Ann")).competing == {"the team"}
    assert Run(source + IT_FELL).competing == {"the team", "the lamp"}


@pytest.mark.parametrize(
    ("name", "pronoun", "agrees"),
    [
        ("Susan/NNP/ROOT/0", "she", True),
        ("Susan/NNP/ROOT/0", "he", False),
        ("Susan/NNP/ROOT/0", "it", False),
        ("Susan/NNP/compound/2 Henry/NNP/ROOT/0", "she", True),
        ("Mrs./NNP/compound/2 Henry/NNP/ROOT/0", "he", False),
        ("Dr./NNP/compound/2 Henry/NNP/ROOT/0", "she", True),
        ("Zyxa/NNP/ROOT/0", "he", True),
    ],
)
def test_gender_comes_from_first_names_and_titles(name, pronoun, agrees):
    assert bool(Run(f"{name}\n" + sees(pronoun, "lamp")).competing) is agrees


def test_a_pronoun_is_not_its_coargument_but_a_possessive_may_be():
    assert Run(sees("router", "it")).ruled_out == {"the router": "syntax"}
    assert Run("Bob/NNP/nsubj/2 lost/VBD/ROOT/0 his/PRP$/poss/4 hat/NN/dobj/2").answer == "Bob"


def test_an_understood_subject_is_a_coargument():
    run = Run(
        "bakers/NNS/nsubj/2 chill/VBP/ROOT/0 pies/NNS/dobj/2 to/TO/aux/5 keep/VB/advcl/2 "
        "them/PRP/dobj/5"
    )
    assert (run.answer, run.ruled_out) == ("pies", {"bakers": "syntax"})


def test_a_reflexive_takes_a_coargument():
    run = Run(
        "router/NN/nsubj/2 checks/VBZ/ROOT/0 modem/NN/dobj/2 and/CC/cc/2 restarts/VBZ/conj/2 "
        "itself/PRP/dobj/5"
    )
    assert (run.answer, run.ruled_out) == ("router", {"modem": "syntax"})


def test_a_phrase_that_contains_the_pronoun_is_ruled_out():
    run = Run("owner/NN/ROOT/0 of/IN/prep/1 his/PRP$/poss/4 car/NN/pobj/2")
    assert run.ruled_out == {"owner of his car": "syntax"}


def test_containment_passes_through_neither_coordination_nor_a_clause():
    run = Run("Bob/NNP/ROOT/0 and/CC/cc/1 his/PRP$/poss/4 wife/NN/conj/1")
    assert run.answer == "Bob"
    run = Run("man/NN/ROOT/0 who/WP/nsubj/3 lost/VBD/relcl/1 his/PRP$/poss/5 hat/NN/dobj/3")
    assert run.answer == "man who lost his hat"


def test_a_stepping_stone_reaches_beyond_the_window():
    run = Run(sees("you", "lamp") + (IT_FELL + sees("you", "Susan") * 2) * 3)
    assert run.competing == {"it"}
    assert run.answers == ["the lamp"] * 3


def test_an_unresolved_pronoun_is_no_stepping_stone():
    run = Run(IT_FELL * 2)
    assert (run.answers, run.ruled_out) == ([None, None], {"it": None})


def test_a_tie_goes_to_the_most_recent():
    everything = [rule.id for rule in load_preset().method.indicators]
    assert Run(sees("ant", "bee") + IT_FELL, RULES.switched(everything)).answer == "the bee"


def test_a_filtered_it_keeps_its_candidates_and_comes_back_with_the_switch():
    source = sees("you", "lamp") + (
        "It/PRP/nsubj/2 is=be/VBZ/ROOT/0 important/JJ/acomp/2 to/TO/aux/5 wait/VB/xcomp/2"
    )
    run = Run(source, load_preset())
    assert (run.answer, run.competing) == (None, {"the lamp"})
    assert re.match(
        r"not nominal \d+%, likely pleonastic \(.*extraposed", run.why.objections[0].reason
    )
    assert Run(source).answer == "the lamp"


@pytest.mark.parametrize(
    ("source", "non_nominal"),
    [
        ("it/PRP/nsubj/2 is=be/VBZ/ROOT/0 easy/JJ/acomp/2 to/TO/aux/5 go/VB/xcomp/2", True),
        ("it/PRP/nsubj/2 is=be/VBZ/ROOT/0 ready/JJ/acomp/2 to/TO/aux/5 go/VB/xcomp/3", False),
        ("it/PRP/nsubj/2 is=be/VBZ/ROOT/0 easy/JJ/acomp/2", False),
        ("it/PRP/nsubj/2 seems=seem/VBZ/ROOT/0 we/PRP/nsubj/4 won/VBD/ccomp/2", True),
        ("it/PRP/nsubj/2 seems=seem/VBZ/ROOT/0 new/JJ/oprd/2", False),
        ("it/PRP/nsubjpass/3 is/VBZ/auxpass/3 said=say/VBN/ROOT/0 won/VBD/ccomp/3", True),
        ("it/PRP/nsubj/2 takes=take/VBZ/ROOT/0 days/NNS/dobj/2 to/TO/aux/5 dry/VB/xcomp/2", True),
        ("it/PRP/nsubj/2 takes=take/VBZ/ROOT/0 coins/NNS/dobj/2", False),
        ("it/PRP/nsubj/2 is=be/VBZ/ROOT/0 late/JJ/acomp/2", True),
    ],
)
def test_constructions_with_non_nominal_it(source, non_nominal):
    assert bool(construction_of(discourse(source).words[0])) is non_nominal


def test_raw_text_without_sentence_ends_is_resolved():
    assert (
        len(marscope.resolve_text("Big Red Lamp " * 800 + "and it fell " * 300, preset="plus"))
        == 300
    )
