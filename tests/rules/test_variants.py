from collections import Counter

import pytest

from marscope.formats.conllu import reader as conllu
from marscope.language.ud import from_trees
from marscope.rules.preset_files import load_preset
from support.parses import RULES, Run, sees

IT_FELL = "it/PRP/nsubj/2 fell=fall/VBD/ROOT/0\n"
ORIGINAL = load_preset("original")


def test_the_1998_method_has_eleven_indicators_two_sentences_and_no_stepping_stones():
    assert len(ORIGINAL.method.indicators) == 11
    run = Run(sees("you", "ant") + sees("you", "bee") + IT_FELL * 2, ORIGINAL)
    assert (run.competing, run.ruled_out) == ({"the bee"}, {})


def test_first_noun_phrase_but_not_in_an_instruction():
    source = sees("ant", "bee") + "lift/VB/ROOT/0 lid/NN/dobj/1\n" + IT_FELL
    assert Run(source, ORIGINAL).scores("FNP") == {"the ant": 1}


def test_its_reiteration_ignores_pronouns_and_its_collocation_other_paragraphs():
    source = sees("you", "lamp") + IT_FELL + sees("you", "it")
    assert Run(source, ORIGINAL).scores("REI") == {}
    assert Run(source + sees("you", "lamp"), ORIGINAL).scores("REI") == {"the lamp": 1}
    assert Run(source, ORIGINAL).scores("CM") == {"the lamp": 2}
    assert Run(sees("you", "lamp") + "\n" + sees("you", "it"), ORIGINAL).scores("CM") == {}


def test_its_distance_is_by_clause():
    source = sees("you", "ant") + sees("you", "bee")
    source += "cat/NN/nsubj/2 ran/VBD/ROOT/0 dog/NN/nsubj/4 bit/VBD/conj/2 it/PRP/dobj/4"
    assert Run(source, ORIGINAL).scores("RD") == {"the bee": 1, "cat": 2, "dog": 1}


def test_its_terms_are_rare_elsewhere():
    rare = "".join(sees(f"gizmo{n}", f"widget{n}") for n in range(5))
    source = rare + sees("time", "time") + sees("gizmo0", "time") + IT_FELL
    assert Run(source, ORIGINAL).scores("TP") == {"the gizmo0": 1}


def test_its_ties_go_to_an_indicating_verb_before_recency():
    nothing = ORIGINAL.switched([rule.id for rule in ORIGINAL.method.indicators])
    run = Run(sees("you", "ant", "checks=check") + sees("you", "bee") + IT_FELL, nothing)
    assert run.answer == run.quote(run.why.ranked[0].phrase) == "the ant"


def test_generalised_collocation_matches_kinds_of_word():
    source = (
        sees("you", "soup", "eat") + sees("you", "bread", "eat") + sees("lamp", "cheese", "hit")
    )
    source += sees("you", "it", "drink")
    assert Run(source).scores("GCM") == {}
    assert Run(source, RULES.switched(on=["GCM"])).scores("GCM").keys() == {
        "the soup",
        "the bread",
        "the cheese",
    }


def test_the_baselines():
    recent, random = (load_preset(name).switched(["it"]) for name in ("recent", "random"))
    assert Run(sees("ant", "bee") + sees("cat", "dogs") + IT_FELL, recent).answer == "the cat"
    text = (sees("ant", "bee") + IT_FELL + "\nok/JJ/ROOT/0\n\n") * 60
    draws = Run(text, random).answers
    assert draws == Run(text, random).answers
    assert min(Counter(draws)[noun] for noun in ("the ant", "the bee")) > 15


def converted(source):
    """Words as form/UPOS/deprel/head in UD, and back as form/dep/head."""
    words = [word.split("/") for word in source.split()]
    lines = (f"{n}\t{f}\t_\t{u}\t_\t_\t{h}\t{d}\t_\t_\n" for n, (f, u, d, h) in enumerate(words, 1))
    tokens = from_trees(conllu.read("".join(lines), "a")[0])
    return " ".join(f"{token.lemma}/{token.dep}/{token.head + 1}" for token in tokens)


@pytest.mark.parametrize(
    ("ud", "spacy"),
    [
        (
            "Ann/PROPN/nsubj/3 Lee/PROPN/flat/1 sat/VERB/root/0 on/ADP/case/5 it/PRON/obl/3",
            "Ann/compound/2 Lee/nsubj/3 sat/ROOT/3 on/prep/3 it/pobj/4",
        ),
        (
            "it/PRON/nsubj/5 is/AUX/cop/5 in/ADP/case/5 the/DET/det/5 box/NOUN/root/0",
            "it/nsubj/2 is/ROOT/2 in/prep/2 the/det/5 box/pobj/3",
        ),
        (
            "it/PRON/expl/3 is/AUX/cop/3 odd/ADJ/root/0 we/PRON/nsubj/5 won/VERB/csubj/3",
            "it/nsubj/2 is/ROOT/2 odd/acomp/2 we/nsubj/5 won/ccomp/2",
        ),
        (
            "it/PRON/nsubj:pass/2 got/VERB/root/0 by/ADP/case/4 Ann/PROPN/obl:agent/2",
            "it/nsubjpass/2 got/ROOT/2 by/agent/2 Ann/pobj/3",
        ),
        (
            "Ann/PROPN/nmod:poss/3 's/PART/case/1 cat/NOUN/root/0",
            "Ann/poss/3 's/case/1 cat/ROOT/3",
        ),
    ],
)
def test_ud_trees_become_spacys(ud, spacy):
    assert converted(ud) == spacy


def test_gold_trees_must_be_there_and_be_trees(run, samples, write):
    assert "no trees in it" in run("evaluate", samples, "--gold-trees")[2]
    loop = write("a.conllu", "1\tit\t_\tPRON\t_\t_\t2\tx\t_\t_\n2\tit\t_\tPRON\t_\t_\t1\tx\t_\t_\n")
    assert "form no tree" in run("resolve", loop, "--gold-trees")[2]
