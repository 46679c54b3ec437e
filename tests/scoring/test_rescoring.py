"""Re-scoring arrays must give just what MARS gives when it reads a text from left to right."""

from collections import Counter
from inspect import signature

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marscope.annotate.session import Session
from marscope.language.arguments import is_main_verb, position_of
from marscope.language.entities import entity_numbers
from marscope.language.mentions import mention_numbers
from marscope.pipeline.analysing import Pipeline
from marscope.rules.mars.filters import known_coargument
from marscope.rules.preset_files import load_preset
from marscope.rules.presets import MARS
from marscope.scoring.analysis import analyse
from marscope.scoring.breakdown import break_down
from marscope.scoring.indicators import JudgedIndicator
from marscope.scoring.resolver import resolve
from marscope.store.log import Log
from marscope.verbs.classes import classification_of, role_given
from support.parses import discourse, sees

SWITCHES = st.lists(
    st.tuples(st.sampled_from(MARS.rules), st.sampled_from([None, None, -1, 0.5, 2, 3.5])),
    max_size=8,
)


def change(preset, rule, weight):
    if weight is None or rule not in MARS.indicators:
        return preset.flipped(rule)
    return preset.weighted(rule, weight)


def theta(phrase):
    if not (phrase.verb and is_main_verb(phrase.verb)):
        return 0
    return role_given(classification_of(phrase.verb.lemma, {}).verb_class, position_of(phrase.head))


def from_scratch(text, preset):
    """The five phases, a pronoun at a time, with no arrays and no cache."""
    sets = {}
    for pronoun in text.pronouns:
        found = (f.classify(pronoun, text) for f in filter(preset.is_on, MARS.anaphor_filters))
        if any(one and not one.is_anaphoric for one in found):
            continue
        vetoes = [f.veto for f in MARS.candidate_filters if preset.is_on(f)]
        sets[pronoun] = [
            candidate
            for candidate in text.candidates(pronoun, MARS.window)
            if not any(veto(pronoun, candidate, text) for veto in vetoes)
            and (not candidate.is_pronoun or sets.get(candidate))
        ]
    counts = Counter(c.noun for found in sets.values() for c in found if not c.is_pronoun)
    order = list(dict.fromkeys(phrase.noun for phrase in text.phrases))
    frequent = sorted(counts, key=lambda noun: (-counts[noun], order.index(noun)))[:3]

    ends = {}

    def judged(rule, pronoun, candidate):
        if "pronoun" in signature(rule.judge).parameters:
            return rule.judge(pronoun, candidate, text)
        return rule.judge(candidate, text)

    def total(pronoun, candidate):
        here = [p for p in (*text.nominals, *ends) if text.paragraph(p) == text.paragraph(pronoun)]
        repeats = sum(ends.get(p, p).noun == ends.get(candidate, candidate).noun for p in here)
        repeats *= not ends.get(candidate, candidate).is_pronoun
        score = preset.scores(MARS.rule("REI"))[min(max(repeats - 1, 0), 2)]
        score += preset.scores(MARS.rule("FC"))[candidate.noun in frequent]
        score += preset.scores(MARS.rule("THEME"))[theta(candidate) == theta(pronoun) != 0]
        for rule in MARS.indicators:
            if isinstance(rule, JudgedIndicator) and (found := judged(rule, pronoun, candidate)):
                score += preset.scores(rule)[MARS.outcomes(rule).index(found.outcome)]
        return score

    def entity(phrase):
        return text.derived(entity_numbers)[text.numbers[ends.get(phrase, phrase)]]

    for pronoun, candidates in sets.items():
        if preset.is_on(MARS.rule("syntax")) and (other := known_coargument(pronoun, text)):
            candidates = [one for one in candidates if entity(one) != entity(other)]
        if candidates:
            best = max(reversed(candidates), key=lambda candidate: total(pronoun, candidate))
            ends[pronoun] = ends.get(best, best)
    found = [ends.get(pronoun, pronoun) for pronoun in text.pronouns]
    return [-1 if end.is_pronoun else text.derived(mention_numbers)[end] for end in found]


@pytest.fixture(scope="module")
def texts(sample_entries):
    return [Pipeline().discourse(entry.document) for entry in sample_entries]


@given(switches=SWITCHES)
def test_any_sequence_of_switches_ends_where_a_run_from_scratch_does(
    sample_entries, texts, switches
):
    session = Session(sample_entries[:2], load_preset(), Log([]))
    for switch in switches[::2]:
        session.apply(change(session.preset, *switch))
    session.add(sample_entries[2:], [entry.document for entry in sample_entries])
    for switch in switches[1::2]:
        session.apply(change(session.preset, *switch))
    for number, text in enumerate(texts):
        part = session.corpus.part(session.run.resolution, number)
        assert part.antecedents.tolist() == from_scratch(text, session.preset)
    assert session.scores() == session.corpus.judge(session.run.resolution).scores()


NOUNS = st.sampled_from(["ant", "bee", "cat", "ants", "it", "it", "it", "they"])
SENTENCES = st.lists(st.tuples(NOUNS, NOUNS, st.sampled_from(["", "", "", "", "\n"])), min_size=12)


@given(SENTENCES, SWITCHES)
def test_texts_dense_with_pronouns_where_answers_cascade(sentences, switches):
    text = discourse("".join(sees(subject, thing) + gap for subject, thing, gap in sentences))
    preset = load_preset().weighted(MARS.rule("REI"), 3)
    for switch in switches:
        preset = change(preset, *switch)
    answers = resolve(analyse(text, MARS).tables, preset).antecedents
    assert answers.tolist() == from_scratch(text, preset)


def test_the_breakdown_adds_up_and_its_leader_is_the_answer(sample_entries):
    session = Session(sample_entries, load_preset(), Log([]))
    for number in range(len(sample_entries)):
        part = session.corpus.part(session.run.resolution, number)
        for pronoun, antecedent in enumerate(part.antecedents):
            why = break_down(part, pronoun)
            assert all(c.total == sum(term.score for term in c.terms) for c in why.ranked)
            if why.ranked and not why.objections:
                assert (why.ranked[0].chosen, why.ranked[0].ends_at) == (True, antecedent)
            else:
                assert antecedent == -1
