"""Gold as a partition of mentions: each edit, and what holds after any sequence of them."""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marscope.annotate import recording
from marscope.annotate.session import Session
from marscope.core.document import Category, Form, Mention, Scope, Span
from marscope.core.edits import WHOLE_DOCUMENT, Action, Edit
from marscope.evaluation.key import Key, State
from marscope.store.history import states_of
from marscope.store.log import Log
from support.parses import RULES, entry, sees

# the ant (0-1) sees the bee (3-4). it (5) sees Susan (7). it (8) sees Bob (10).
# the cat (11-12) sees the dog (14-15). she (16) sees the elk (18-19).
TEXT = sees("ant", "bee") + sees("it", "Susan") + sees("it", "Bob") + sees("cat", "dog")
TEXT += sees("she", "elk")
ANT, BEE, CAT, DOG, ELK = (0, 1), (3, 4), (11, 12), (14, 15), (18, 19)
SPANS = [ANT, BEE, CAT, DOG, ELK, 1, 4, 5, 7, 8, 10, 16, (5, 6), (5, 7)]
SOURCE = [ANT, 5, CAT], [BEE, 8], [7]


class Review:
    def __init__(self, folder, *chains, source=TEXT, annotator="a"):
        opened = entry(source, *chains, path=folder / "text.txt")
        self.session = Session([opened], RULES, Log([opened.document], annotator=annotator))
        self.key, self.entry = opened.key, opened

    def mention(self, words):
        first, last = words if isinstance(words, tuple) else (words, words)
        span = self.entry.analysis.syntax.word_span
        return self.key.placed(Mention((Span(span(first).start, span(last).end),)))

    def edit(self, action, *words, **fields):
        first, *others = map(self.mention, words) if words else [WHOLE_DOCUMENT]
        return Edit(Action(action), first, tuple(others), **fields)

    def do(self, action, *words, **fields):
        recording.record(self.session, self.edit(action, *words, **fields))

    @property
    def chains(self):
        quote = self.entry.document.prose.quote
        entities = sorted(self.key.gold.entities(), key=lambda entity: entity.mentions[0].spans)
        return [" | ".join(quote(*m.spans) for m in entity.mentions) for entity in entities]

    @property
    def states(self):
        return [truth.state for truth in self.key.truths]


def all_of(key):
    entities = [(e.id, e.mentions, e.parts, e.type, e.name) for e in key.gold.entities()]
    truths = [truth._replace(entity=truth.entity and truth.entity.id) for truth in key.truths]
    gold = key.gold
    attributes = [gold.attributes(m) for entity in gold.entities() for m in entity.mentions]
    said = gold.remarks, gold.decisions, gold.relations(), attributes
    return entities, truths, key.pronouns, key.reviewed, said


@pytest.fixture
def raw(tmp_path):
    return Review(tmp_path)


@pytest.fixture
def corpus(tmp_path):
    return Review(tmp_path, *SOURCE)


def test_a_link_moves_one_mention_and_the_pronouns_follow_their_chains(corpus):
    corpus.do("link", ANT, BEE)
    assert corpus.chains == ["the ant | the bee | it", "it | the cat", "Susan"]
    assert corpus.key.truths[0].category is Category.CATAPHORIC
    assert corpus.key.linked_to(0) == [corpus.mention(CAT)]
    assert corpus.key.truths[1].heads == {1, 4}


def test_a_merge_makes_any_mention_of_the_two_entities_a_right_answer(raw):
    raw.do("link", 5, ANT)
    raw.do("link", 8, BEE)
    raw.do("merge", 8, 5)
    assert raw.chains == ["the ant | the bee | it | it"]
    assert [truth.heads for truth in raw.key.truths[:2]] == [{1, 4}, {1, 4}]
    recording.undo(raw.session)
    assert raw.chains == ["the ant | it", "the bee | it"]


def test_a_merge_keeps_the_entity_of_the_file_and_the_name_of_either(corpus):
    corpus.do("link", ELK, DOG)
    corpus.do("describe", DOG, name="Rex", type="animal")
    corpus.do("merge", DOG, 7)
    (merged,) = (entity for entity in corpus.key.gold.entities() if entity.name)
    assert (merged.id, merged.name, merged.type, len(merged.mentions)) == ("e2", "Rex", "animal", 3)


def test_a_group_follows_its_members_through_a_merge(corpus):
    corpus.do("link", 16, DOG, 7)
    corpus.do("merge", DOG, BEE)
    members = corpus.key.gold.members(corpus.key.truths[2].entity)
    assert [member.id for member in members] == ["e1", "e2"]


@pytest.mark.parametrize(
    ("words", "later", "chains"),
    [
        ([5], False, ["the ant | the cat", "it"]),
        ([5], True, ["the ant", "it | the cat"]),
        ([ANT, CAT], False, ["the ant | the cat", "it"]),
    ],
)
def test_a_split_takes_one_mention_the_later_ones_or_a_selection(tmp_path, words, later, chains):
    review = Review(tmp_path, [ANT, 5, CAT])
    review.do("split", *words, later=later)
    assert review.chains == chains


def test_any_span_can_be_added_and_removed(corpus):
    corpus.do("add", (5, 7))
    corpus.do("add", BEE)
    corpus.do("remove", CAT)
    assert corpus.chains == ["the ant | it", "the bee | it", "it sees Susan", "Susan"]


def test_a_resized_mention_keeps_its_entity_class_and_note(corpus):
    corpus.do("remark", BEE, note="which?")
    corpus.do("resize", BEE, 3)
    assert corpus.chains[1] == "the | it"
    assert corpus.key.gold.remarks[corpus.mention(3).heads[0]].note == "which?"

    corpus.do("confirm", 5, category=Category.TOPIC)
    longer = replace(corpus.mention(5), spans=corpus.mention((5, 6)).spans)
    recording.record(corpus.session, Edit(Action.RESIZE, corpus.mention(5), (longer,)))
    assert (corpus.chains[0], corpus.key.pronouns[0]) == ("the ant | it sees | the cat", longer)
    assert corpus.key.gold.remarks[longer.heads[0]].category is Category.TOPIC


def test_a_marked_span_is_saved_as_marked_and_an_unused_pick_goes(raw):
    raw.do("link", 5, BEE)
    marked = raw.key.marked(raw.mention(4).spans[0])
    recording.record(raw.session, Edit(Action.LINK, raw.mention(5), (marked,)))
    assert raw.chains == ["bee | it"]
    raw.do("unlink", 5)
    assert raw.chains == []


def test_the_picks_of_a_split_antecedent_go_with_its_last_mention(raw):
    raw.do("link", 5, ANT, BEE)
    raw.do("link", 8, ANT)
    raw.do("unlink", 8)
    assert raw.chains == ["the ant", "the bee", "it"]
    raw.do("unlink", 5)
    assert raw.chains == []


def test_links_made_out_of_order_give_the_same_chain(raw):
    raw.do("link", ELK, 8)
    raw.do("link", 16, 8)
    assert raw.states == [State.UNKNOWN] * 3
    raw.do("link", 8, BEE)
    raw.do("link", BEE, ANT)
    assert (raw.chains, raw.states[2]) == (["the ant | the bee | it | she | the elk"], "linked")
    raw.do("link", BEE, CAT)
    assert raw.chains == ["the ant | it | she | the elk", "the bee | the cat"]


def test_a_clause_as_antecedent_counts_in_n_with_its_class(raw):
    raw.do("link", 8, (5, 7), category=Category.CLAUSE)
    truth = raw.key.truths[1]
    assert (truth.state, truth.category, raw.session.scores().N) == ("none", Category.CLAUSE, 1)
    assert [mention.form for mention in raw.key.linked_to(1)] == [Form.OTHER]


def test_a_mention_is_unknown_until_it_is_decided_or_the_document_signed_off(raw):
    def known():
        return [raw.key.is_known(raw.mention(words)) for words in (ANT, 1, BEE, CAT, 5, 8)]

    raw.do("link", 5, ANT)
    raw.do("remove", BEE)
    assert known() == [True, True, True, False, True, False]
    raw.do("sign off", scope=Scope.PRONOUNS)
    assert (known()[3:], raw.states[1:]) == ([False, True, True], [State.NONE] * 2)
    raw.do("sign off", scope=Scope.ALL)
    assert all(known())
    assert not raw.key.gold.has_changed_since_sign_off(Scope.PRONOUNS)
    raw.do("add", CAT)
    assert raw.key.gold.has_changed_since_sign_off(Scope.ALL)
    for _ in range(3):
        recording.undo(raw.session)
    assert raw.states[1:] == [State.UNKNOWN] * 2


def test_every_edit_survives_a_changed_text(tmp_path):
    first = Review(tmp_path)
    first.do("link", 5, ANT)
    first.do("link", CAT, ANT)
    first.do("merge", 5, BEE)
    first.do("split", 5, later=True)
    first.do("add", DOG)
    first.do("resize", DOG, 15)
    first.do("describe", 15, name="Rex")
    first.do("remove", ELK)
    changed = Review(tmp_path, source=sees("Tom", "fox") + TEXT)
    assert changed.chains == first.chains == ["the ant | the bee", "it | the cat", "dog"]
    assert not any(step.unplaced for step in changed.session.log.steps.values())


@pytest.mark.parametrize("old", [1, 2])
def test_the_log_says_that_an_edit_was_blind_and_an_old_version_is_upgraded(raw, tmp_path, old):
    raw.do("link", 5, ANT)
    with closing(sqlite3.connect(tmp_path / "review.marscope")) as db:
        db.execute(f"PRAGMA user_version = {old}")
        again = Review(tmp_path)
        assert db.execute("PRAGMA user_version").fetchone() == (old,)
        again.session.toggle_blind()
        again.do("merge", ANT, BEE)
        assert db.execute("PRAGMA user_version").fetchone() == (3,)
        edits = db.execute("SELECT edit FROM log").fetchall()
    assert [json.loads(edit)["blind"] for (edit,) in edits] == [False, True]


def test_only_the_last_decision_about_a_mention_is_in_force(raw):
    raw.do("link", 5, ANT)
    raw.do("remark", 5, note="hm")
    raw.do("link", 5, BEE)
    raw.do("unlink", 5)
    recording.undo(raw.session)
    states = states_of(raw.session.log.steps.values())
    assert list(states.values()) == [["superseded"], ["in force"], ["in force"], ["undone"]]


MENTION = st.sampled_from(SPANS)
EDIT = st.one_of(
    st.tuples(st.sampled_from(["link", "merge", "resize", "split", "confirm"]), MENTION, MENTION),
    st.tuples(st.just("link"), MENTION, MENTION, MENTION),
    st.tuples(st.sampled_from(["unlink", "add", "remove", "split", "describe"]), MENTION),
    st.tuples(st.just("relate"), MENTION, MENTION),
    st.tuples(st.just("attribute"), MENTION),
    st.just(("sign off",)),
)
STEP = st.one_of(st.lists(EDIT, min_size=1, max_size=3), st.sampled_from(["undo", "redo"]))


@given(steps=st.lists(st.tuples(st.integers(0, 1), STEP), max_size=20), has_source=st.booleans())
def test_two_terminals_and_a_replay_end_with_the_same_partition(
    tmp_path_factory, steps, has_source
):
    folder, source = tmp_path_factory.mktemp("review"), SOURCE if has_source else ()
    terminals = [Review(folder, *source, annotator=name) for name in "ab"]
    for terminal, step in steps:
        review = terminals[terminal]
        if isinstance(step, str):
            getattr(recording, step)(review.session)
        else:
            fields = {"later": len(step) == 2, "name": "x", "type": "y" if len(step) < 3 else ""}
            edits = (review.edit(*edit, **fields) for edit in step)
            recording.record(review.session, *edits)

        gold = review.key.gold
        held = [(m, entity) for entity in gold.all_entities for m in gold.mentions(entity)]
        assert set(Counter(mention.spans for mention, _ in held).values()) <= {1}
        assert all(gold.entity_of(mention) is entity for mention, entity in held)
        fresh = Key(gold.source, review.entry.analysis)
        fresh.replay(gold.history)
        assert all_of(review.key) == all_of(fresh)

    for review in terminals:
        review.session.catch_up()
    reopened = Review(folder, *source)
    assert all_of(terminals[0].key) == all_of(terminals[1].key) == all_of(reopened.key)
    reopened.key.replay([])
    assert all_of(reopened.key) == all_of(Key(reopened.key.gold.source, reopened.entry.analysis))
