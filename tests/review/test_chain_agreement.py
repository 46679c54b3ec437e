"""Agreement and adjudication on chains, for two annotators and more."""

import json
from itertools import permutations

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from marscope.agreement import measures, summary
from marscope.agreement.adjudication import Adjudication
from marscope.agreement.sides import AnnotatorGold, Comparison, as_annotated
from marscope.agreement.summary import told_apart
from marscope.agreement.units import Units
from marscope.core.clusters import Convention
from marscope.core.document import Category, Mention, Scope, Span
from marscope.core.edits import WHOLE_DOCUMENT, Action, Edit
from marscope.evaluation.key import Key
from support.parses import entry, sees
from support.reviews import begin, do

# the ant (0-1) sees the bee (3-4). it (5) sees Susan (7). the ant (8-9) sees it (11).
# she (12) sees the cat (14-15). it (16) sees Bob (18).
TEXT = sees("ant", "bee") + sees("it", "Susan") + sees("ant", "it") + sees("she", "cat")
TEXT += sees("it", "Bob")
ANT, BEE, ANT_2, CAT = (0, 1), (3, 4), (8, 9), (14, 15)
MENTIONS = [ANT, BEE, 5, 7, ANT_2, 11, 12, CAT, 16, 18]


class Team:
    """Annotators of one constructed text, and their judge."""

    def __init__(self, folder, *source):
        self.entry = entry(TEXT, *source, path=folder / "text.txt")
        self.golds = []

    def mention(self, words):
        first, last = words if isinstance(words, tuple) else (words, words)
        span = self.entry.analysis.syntax.word_span
        return self.entry.key.placed(Mention((Span(span(first).start, span(last).end),)))

    def annotator(self, *steps, blind=False):
        edits = []
        for action, *words in steps:
            first, *others = map(self.mention, words) if words else [WHOLE_DOCUMENT]
            edits.append(Edit(Action(action), first, tuple(others), blind=blind))
        self.golds.append(AnnotatorGold(as_annotated(self.entry, edits, None), is_review=True))

    def annotator_of(self, *chains, blind=False):
        steps = [("add", chain[0]) for chain in chains]
        steps += [("link", later, chain[0]) for chain in chains for later in chain[1:]]
        self.annotator(*steps, ("sign off",), blind=blind)

    def adjudication(self, scope):
        return Adjudication(Comparison(self.entry, self.golds), scope)


class Judge:
    """Final gold, as the judge's edits leave it."""

    def __init__(self, adjudication):
        self.adjudication, self.edits = adjudication, []
        self.key = Key(
            adjudication.comparison.entry.document.annotation,
            adjudication.comparison.entry.analysis,
        )
        self.do()

    def do(self, *edits):
        self.edits += map(self.adjudication.stamped, edits)
        self.final = self.adjudication.final(self.edits)
        self.key.replay(self.final.edits)

    def take(self, dispute, side):
        self.do(*dispute.adopting(self.key, side))


def chains_in(key):
    return {frozenset(m.spans for m in entity.mentions) for entity in key.gold.entities()}


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


@pytest.mark.parametrize("scope", Scope)
@pytest.mark.parametrize("who_merges", [0, 1, 2])
def test_different_mentions_of_an_entity_that_anyone_merged_are_no_disagreement(
    team, scope, who_merges
):
    picks = [[("link", 11, ANT), ("link", 12, 7)], [("link", 11, ANT_2), ("link", 12, 7)], []]
    picks[who_merges].append(("merge", ANT, ANT_2))
    for steps in picks:
        team.annotator(*steps)
    adjudication = team.adjudication(scope)
    assert adjudication.disputes == []
    figures = summary.on_pronouns([Units(adjudication.comparison)], "abc")["antecedent"]
    assert figures == {"pronouns": 2, "observed": 100, "kappa": 1}
    assert Judge(adjudication).key.truths[1].heads == {1, 9}


@pytest.mark.parametrize("scope", Scope)
def test_where_nobody_has_said_that_two_are_one_that_is_the_question(team, scope):
    team.annotator(("link", 11, ANT), ("link", 16, ANT))
    team.annotator(("link", 11, ANT_2), ("link", 16, ANT_2))
    adjudication = team.adjudication(scope)
    (question,) = summary.questions(adjudication.disputes)
    assert (question["texts"], question["words"]) == (["the ant", "the ant"], [1, 9])
    assert told_apart(adjudication.disputes[0]) == ["the ant (word 0)", "the ant (word 8)"]

    judge = Judge(adjudication)
    key = judge.key
    judge.do(*adjudication.edits_for_merge(key, [], adjudication.disputes[0]))
    assert judge.final.open_points == []
    assert [len(chain) for chain in chains_in(key)] == [4]


def test_it_is_no_open_question_once_an_annotator_has_kept_them_apart(team):
    team.annotator(("link", 11, ANT), ("add", ANT_2))
    team.annotator(("link", 11, ANT_2))
    (dispute,) = team.adjudication(Scope.PRONOUNS).disputes
    assert dispute.question is None


def test_cataphors_with_different_links_are_a_dispute_and_the_link_is_settled(team):
    team.annotator(("link", 5, CAT))
    team.annotator(("link", 5, ANT_2))
    adjudication = team.adjudication(Scope.PRONOUNS)
    (dispute,) = adjudication.disputes
    assert told_apart(dispute) == ["the cat (cataphoric)", "the ant (cataphoric)"]
    judge = Judge(adjudication)
    key = judge.key
    judge.take(dispute, 1)
    assert (key.linked_to(0), key.truths[0].category) == (
        [team.mention(ANT_2)],
        Category.CATAPHORIC,
    )


def test_an_agreed_cataphor_keeps_its_link(team):
    team.annotator(("link", 5, CAT))
    team.annotator(("link", 5, CAT))
    assert Judge(team.adjudication(Scope.PRONOUNS)).key.linked_to(0) == [team.mention(CAT)]


@pytest.mark.parametrize("scope", Scope)
def test_a_later_mention_that_both_chains_share_settles_nothing(team, scope):
    team.annotator_of([ANT, 5, CAT], [BEE])
    team.annotator_of([ANT], [BEE, 5, CAT])
    adjudication = team.adjudication(scope)
    assert list(map(told_apart, adjudication.disputes)) == [["the ant", "the bee"]]


@pytest.mark.parametrize("scope", Scope)
def test_a_third_annotators_merge_speaks_for_one_who_picked_both(team, scope):
    team.annotator(("link", 11, ANT))
    team.annotator(("link", 11, ANT_2), ("link", 5, ANT))
    team.annotator(("merge", ANT, ANT_2))
    assert team.adjudication(scope).disputes == []


@pytest.mark.parametrize(("scope", "disputes"), [(Scope.PRONOUNS, 2), (Scope.ALL, 1)])
def test_a_pronoun_follows_another_only_with_whole_chains(team, scope, disputes):
    team.annotator_of([ANT, 5, 11], [BEE])
    team.annotator_of([ANT], [BEE, 5, 11])
    assert len(team.adjudication(scope).disputes) == disputes


def test_an_agreed_pronoun_gets_the_antecedent_that_all_accept(team):
    team.annotator_of([ANT, ANT_2, 11])
    team.annotator_of([ANT, 11], [ANT_2])
    assert Judge(team.adjudication(Scope.PRONOUNS)).key.linked_to(1) == [team.mention(ANT)]


@pytest.mark.parametrize("scope", Scope)
def test_split_antecedents_agree_if_their_members_do(team, scope):
    team.annotator(("link", 11, ANT, BEE), ("link", 16, ANT, CAT))
    team.annotator(("link", 11, BEE, ANT), ("link", 16, BEE, CAT))
    adjudication = team.adjudication(scope)
    (dispute,) = adjudication.disputes
    assert told_apart(dispute) == ["the ant + the cat", "the bee + the cat"]
    judge = Judge(adjudication)
    key = judge.key
    judge.take(dispute, 1)
    members = [{mention.spans for mention in key.linked_to(pronoun)} for pronoun in (1, 3)]
    assert members == [{team.mention(m).spans for m in both} for both in ((ANT, BEE), (BEE, CAT))]


def test_one_difference_is_one_dispute_of_each_kind(team):
    team.annotator_of([ANT, 5, ANT_2, 11, 16], [BEE], [CAT])
    team.annotator_of([ANT, 5], [ANT_2, 11, 16], [4])
    assert list(map(told_apart, team.adjudication(Scope.ALL).disputes)) == [
        ["“the bee” → a new entity", "“bee” → a new entity"],
        ["the ant", "a new entity"],
        ["a new entity", "no mention"],
    ]


def test_the_figures_for_chains(team):
    team.annotator_of([ANT, 5, ANT_2], [BEE, 11], [CAT])
    team.annotator_of([ANT, 5, ANT_2], [4, 11])
    found = summary.on_chains([Units(Comparison(team.entry, team.golds))], "ab", Convention())
    assert found["mentions"] == {"F1": round(1000 / 11, 4), "exact_F1": round(800 / 11, 4)}
    assert (found["CoNLL"], found["units"]) == (100, 6)
    # One unit in six differs, and the twelve labels are 6, 4, 1 and 1 of a kind.
    assert found["alpha"] == round(1 - (2 / 12) / ((144 - 36 - 16 - 2) / (12 * 11)), 4)


def test_masi_is_passonneaus():
    a, ab, bc = frozenset("a"), frozenset("ab"), frozenset("bc")
    distances = [measures.masi_distance(ab, other) for other in (ab, a, bc, frozenset("z"))]
    assert distances == pytest.approx([0, 1 - 1 / 2 * 2 / 3, 1 - 1 / 3 * 1 / 3, 1])


# For each mention, its entity or None.
PARTITION = st.lists(st.sampled_from([0, 0, 1, 1, 2, 3, None]), min_size=10, max_size=10)


def as_chains(partition, shorter=False):
    mentions = [m[1] if shorter and m in (BEE, ANT_2) else m for m in MENTIONS]
    entities = dict.fromkeys(entity for entity in partition if entity is not None)
    return [[m for m, e in zip(mentions, partition, strict=True) if e == one] for one in entities]


@settings(max_examples=40, phases=[Phase.generate])
@given(
    partitions=st.lists(st.tuples(PARTITION, st.booleans()), min_size=2, max_size=3),
    source=st.none() | PARTITION,
    first_thoughts=st.booleans(),
    backwards=st.booleans(),
)
def test_a_judge_who_always_takes_one_side_ends_with_its_chains(
    tmp_path_factory, partitions, source, first_thoughts, backwards
):
    team = Team(tmp_path_factory.mktemp("team"), *as_chains(source or [None] * 10))
    for partition in partitions:
        team.annotator_of(*as_chains(*partition), blind=True)
    adjudication = team.adjudication(Scope.ALL)
    judge = Judge(adjudication)
    key = judge.key
    disputes = adjudication.disputes[::-1] if backwards else adjudication.disputes
    for dispute in disputes:
        for side in (0, 1) if first_thoughts and dispute.unit.is_common else (1,):
            judge.take(dispute, side)
    assert chains_in(key) == chains_in(team.golds[1].key)
    assert key.gold.is_signed_off(Scope.ALL)

    labelled = measures._labels(Units(adjudication.comparison))
    values = [label for labels in labelled for label in labels]
    if len(set(values)) > 1:
        within = [pair for labels in labelled for pair in permutations(labels, 2)]
        observed, expected = (
            sum(measures.masi_distance(*pair) for pair in pairs) / len(pairs)
            for pairs in (within, list(permutations(values, 2)))
        )
        _, alpha = measures.alpha([Units(adjudication.comparison)])
        assert alpha == pytest.approx(1 - observed / expected)


@settings(max_examples=40, phases=[Phase.generate])
@given(partitions=st.lists(PARTITION, min_size=2, max_size=3))
def test_a_judge_of_pronouns_who_always_takes_one_side_ends_with_antecedents_of_its_chains(
    tmp_path_factory, partitions
):
    team = Team(tmp_path_factory.mktemp("team"))
    for partition in partitions:
        team.annotator_of(*as_chains(partition), blind=True)
    adjudication = team.adjudication(Scope.PRONOUNS)
    judge = Judge(adjudication)
    key = judge.key
    for dispute in adjudication.disputes:
        judge.take(dispute, 1)
    for settled, wanted in zip(key.truths, team.golds[1].key.truths, strict=True):
        assert (settled.state, settled.heads <= wanted.heads) == (wanted.state, True)
    assert key.gold.is_signed_off(Scope.PRONOUNS)


def test_three_annotators_who_share_a_review_file(write, run):
    path = write("a.txt", "Ann met Eve. I like Ann, said she.")
    for name, speaker in (("kim", "Ann"), ("lou", "Eve"), ("max", "Eve")):
        session = begin(path, annotator=name)
        for words in ("Ann", "Eve"):
            do(session, "add", words)
        do(session, "link", "I", speaker)
        do(session, "link", "she", speaker)
    review = path.with_name("review.marscope")
    assert "--mentions all compares whole chains" in run("agree", review)[2]
    result = json.loads(run("agree", review, "--mentions", "all", "--format", "json")[1])
    assert [pair["CoNLL"] == 100 for pair in result["chains"]["pairs"]] == [False, False, True]
    assert [row["said"] for row in result["disagreements"]] == [["Ann", "Eve", "Eve"]]
    assert "Krippendorff" in run("agree", review, "--mentions", "all")[1]


# Who acts (2 is the judge), what they do, and two mentions.
STEP = st.tuples(
    st.sampled_from([0, 0, 1, 1, 2]),
    st.sampled_from(["link", "link", "link", "split", "remove", "undo", "sign off"]),
    *[st.integers(0, 5)] * 2,
)


@settings(max_examples=150, phases=[Phase.generate])
@given(steps=st.lists(STEP, min_size=8, max_size=30), source=st.none() | PARTITION)
def test_final_gold_after_any_interleaving_of_edits(tmp_path_factory, steps, source):
    team = Team(tmp_path_factory.mktemp("team"), *as_chains(source or [None] * 10))
    mentions = list(map(team.mention, MENTIONS[:6]))
    logs, judged, seen = [[], []], [], {}

    def adjudicate(order=(0, 1)):
        golds = [AnnotatorGold(as_annotated(team.entry, logs[n], None), True) for n in order]
        judge = Judge(Adjudication(Comparison(team.entry, golds), Scope.ALL))
        judge.edits = list(judged)
        judge.do()
        return judge, [gold.key.gold for gold in golds]

    def is_mention(golds, mention):
        """As each who has decided it says."""
        return {bool(g.entity_of(mention)) for g in golds if mention.spans in g.decisions}

    for who, action, first, second in steps:
        if who == 2:
            judge, golds = adjudicate()
            if points := [point for point in judge.final.open_points if point.dispute]:
                point = points[first % len(points)]
                sides = list(point.dispute.unit.judgements)
                judge.take(point.dispute, sides[second % len(sides)])
                judged, seen[point.mention.spans] = judge.edits, is_mention(golds, point.mention)
        elif action == "undo":
            del logs[who][-1:]
        elif action == "sign off":
            logs[who].append(Edit(Action.SIGN_OFF, WHOLE_DOCUMENT))
        elif action != "link":
            logs[who].append(Edit(Action(action), mentions[first]))
        elif first != second:
            later, earlier = mentions[max(first, second)], mentions[min(first, second)]
            logs[who].append(Edit(Action.LINK, later, (earlier,)))

    (judge, golds), (other, _) = adjudicate(), adjudicate((1, 0))
    final, still_open = judge.key.gold, {point.mention.spans for point in judge.final.open_points}
    assert chains_in(judge.key) == chains_in(other.key)
    assert still_open == {point.mention.spans for point in other.final.open_points}
    for mention in mentions:
        said, decision = is_mention(golds, mention), final.decisions.get(mention.spans)
        if len(said) > 1 and seen.get(mention.spans) != said:
            assert mention.spans in still_open
        if mention.spans in still_open and mention.spans not in seen:
            assert decision is None
        if decision and decision.antecedents and mention.spans not in seen:
            linked = (mention, *decision.antecedents)
            assert any(len({g.entity_of(m) or m for m in linked}) == 1 for g in golds)
    assert not (still_open and (judge.key.is_complete and final.is_signed_off(Scope.ALL)))
