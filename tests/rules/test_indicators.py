from marscope.rules.preset_files import load_preset
from marscope.rules.presets import MARS
from support.parses import RULES, Run, sees

IT_FELL = "it/PRP/nsubj/2 fell=fall/VBD/ROOT/0\n"
GIVES = (
    "ant/NN/nsubj/2 gives=give/VBZ/ROOT/0 bee/NN/dative/2 cake/NN/dobj/2 "
    "in/IN/prep/2 den/NN/pobj/5\n"
)


def test_mars_has_fourteen_indicators_with_33_outcomes():
    indicators = list(filter(load_preset().is_on, MARS.indicators))
    assert (len(indicators), sum(len(indicator.outcomes) for indicator in indicators)) == (14, 33)


def test_obliqueness():
    run = Run(GIVES + IT_FELL)
    assert run.scores("OBL") == {"ant": 2, "cake": 1, "den": -1}
    assert run.reason("OBL") == "subject of “gives”"


def test_conjuncts_and_passive_subjects_are_subjects():
    source = "ant/NN/nsubjpass/4 or/CC/cc/1 bee/NN/conj/1 seen=see/VBN/ROOT/0\n"
    assert Run(source + IT_FELL).scores("OBL") == {"ant": 2, "bee": 2}


def test_indefiniteness_is_off_in_a_paragraph_without_definites():
    bare = "ant/NN/nsubj/2 sees/VBZ/ROOT/0 Zyxa/NNP/dobj/2\n"
    assert Run(bare + IT_FELL).scores("INDEF") == {}
    assert Run(bare + sees("you", "lamp") + IT_FELL).scores("INDEF") == {"ant": -1}


def test_indicating_verbs_boost_only_the_first_phrase_after_them():
    source = "check/VB/ROOT/0 the/DT/det/3 lid/NN/dobj/1 with/IN/prep/1 care/NN/pobj/4\n"
    assert Run(source + IT_FELL).scores("IV") == {"the lid": 1}
    assert Run(source.replace("check", "lift") + IT_FELL).scores("IV") == {}


def test_reiteration_counts_within_the_paragraph():
    source = sees("ant", "bee") + sees("ant", "bee") + sees("ant", "cat")
    assert Run(source + IT_FELL).scores("REI") == {"the ant": 2, "the bee": 1}
    assert Run(source + "\n" + IT_FELL).scores("REI") == {}


def test_reiteration_counts_earlier_pronouns_as_their_noun():
    source = sees("you", "lamp") + IT_FELL * 3
    assert Run(source, pronoun=0).scores("REI") == {}
    assert Run(source, pronoun=1).scores("REI") == {"the lamp": 1, "it": 1}
    assert Run(source, pronoun=2).scores("REI") == {"the lamp": 2, "it": 2}


def test_section_heading_matches_the_lemma_of_the_latest_heading():
    source = "# Ant/NN/ROOT/0\n\n# Lamps/NNPS/ROOT/0\n\n" + sees("ant", "lamp") + IT_FELL
    assert Run(source).scores("SH") == {"the lamp": 1}


def test_collocation_match_looks_at_the_whole_document_and_the_side_of_the_verb():
    replace = "replaces=replace"
    source = sees("battery", "printer") + sees("you", "it", replace) + "\n"
    run = Run(source + sees("printer", "battery", "replaced=replace"))
    assert run.scores("CM") == {"the battery": 2}
    assert run.reason("CM") == "“replaced … battery” occurs in sentence 3"


def test_collocation_match_needs_the_same_preposition():
    def put(preposition, noun):
        return f"put/VB/ROOT/0 {preposition}/IN/prep/1 {noun}/pobj/2\n"

    source = put("in", "box/NN") + put("on", "shelf/NN") + put("in", "it/PRP")
    assert Run(source).scores("CM") == {"box": 2}


def test_prepositional_noun_phrase():
    assert Run(GIVES + IT_FELL).scores("PNP") == {"den": -1}


def test_immediate_reference_needs_instructions():
    steps = "press/VB/ROOT/0 button/NN/dobj/1 and/CC/cc/1 hold/VB/conj/1 it/PRP/dobj/4"
    assert Run(steps).scores("IR") == {"button": 2}
    assert Run(steps.replace("and/", "but/")).scores("IR") == {}
    told = "{}/nsubj/2 press/VBP/ROOT/0 button/NN/dobj/2 and/CC/cc/2 hold/VBP/conj/2 it/PRP/dobj/5"
    assert Run(told.format("you/PRP")).scores("IR") == {"button": 2}
    assert Run(told.format("kids/NNS")).scores("IR") == {}


def test_sequential_instructions():
    first = "To/TO/aux/2 start/VB/advcl/4 printer/NN/dobj/2 press/VB/ROOT/0 button/NN/dobj/4\n"
    second = "To/TO/aux/2 stop/VB/advcl/4 it/PRP/dobj/2 wait/VB/ROOT/0"
    assert Run(first + second).scores("SI") == {"printer": 2}
    assert Run(first + "stop/VB/ROOT/0 it/PRP/dobj/1").scores("SI") == {}


def test_referential_distance():
    source = "".join(sees("you", noun) for noun in ("ant", "bee", "cat"))
    run = Run(source + "dog/NN/nsubj/2 wags/VBZ/ROOT/0 its/PRP$/poss/4 tail/NN/dobj/2")
    assert run.scores("RD") == {"the ant": -1, "the cat": 1, "dog": 2}


def test_term_preference_takes_the_ten_most_frequent():
    frequent = "".join(sees(f"noun{n}", f"noun{n}") * 2 for n in range(10))
    source = frequent + sees("lamp", "lamp") + sees("noun3", "ant") + IT_FELL
    assert Run(source).scores("TP") == {"the noun9": 1, "the noun3": 1}


def test_boost_pronoun():
    assert Run(sees("you", "lamp") + IT_FELL * 2).scores("BP") == {"it": 1}


def test_syntactic_parallelism():
    assert Run(GIVES + IT_FELL).scores("SP") == {"ant": 1}
    assert Run(GIVES + sees("you", "it")).scores("SP") == {"cake": 1}


def test_frequent_candidates_follow_the_filters():
    source = sees("bees", "bees") + sees("ant", "cat") + sees("dog", "eel") + IT_FELL
    assert Run(source).scores("FC").keys() == {"the ant", "the cat", "the dog"}
    unfiltered = Run(source, RULES.switched(["number"]))
    assert unfiltered.scores("FC").keys() == {"the bees", "the ant", "the cat"}


def test_a_weight_multiplies_and_a_switch_silences():
    preset = RULES.weighted(MARS.rule("OBL"), 1.5).switched(["pnp"])
    run = Run(GIVES + IT_FELL, preset)
    assert run.scores("OBL") == {"ant": 3, "cake": 1.5, "den": -1.5}
    assert run.scores("PNP") == {}
