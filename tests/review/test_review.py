import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marscope.annotate import moving, recording
from marscope.annotate.session import Session
from marscope.core.document import Category
from marscope.core.edits import Action, Edit
from marscope.core.errors import MarscopeError
from marscope.core.gold import Completeness
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.key import Key, State
from marscope.rules.preset_files import load_preset
from marscope.store.locations import review_file
from marscope.store.log import Log
from support.parses import RULES, entry, sees

# Words: the ant (0-1) sees the bee (3-4). it (5) sees Susan (7). it (8) sees Bob (10).
TEXT = sees("ant", "bee") + sees("it", "Susan") + sees("it", "Bob")
ANT, BEE = (0, 1), (3, 4)


@pytest.fixture
def begin(tmp_path):
    def begin(source=TEXT, *chains, annotator=None, **options):
        opened = entry(source, *chains, path=tmp_path / "text.txt", **options)
        return Session([opened], RULES, Log([opened.document], annotator=annotator))

    return begin


def pick(session, pronoun, text):
    session.open(0, pronoun)
    choice = next(choice for choice in session.question.choices if choice.text == text)
    recording.record(session, session.question.edit_for(choice))


def gold(session):
    found = []
    for pronoun in range(len(session.entry.key.truths)):
        session.open(0, pronoun)
        found.append(session.question.gold_text)
    return found


def highlighted(session, pronoun):
    session.open(0, pronoun)
    return session.question.choices[session.question.start]


def test_raw_text_has_no_figures_until_gold_grows(begin):
    session = begin()
    assert (session.scores().P, session.scores().SR, session.scores().RE) == (0, None, None)
    assert highlighted(session, 0).is_answer
    pick(session, 0, "the ant")
    assert (session.scores().P, session.scores().SR, session.scores().unknown) == (1, 100, 1)
    moving.step(session, 1)
    recording.record(session, session.question.denial())
    assert (session.scores().SR, session.scores().RE) == (100, 50)


def test_an_unannotated_pronoun_follows_the_reading(begin):
    assert gold(begin(TEXT, [ANT, 5])) == ["the ant", "no antecedent"]
    assert gold(begin(TEXT, [ANT, 5], completeness=Completeness.PARTIAL)) == ["the ant", ""]


def test_a_correction_moves_that_pronoun_only_and_fuses_nothing(begin):
    session = begin(TEXT, [ANT, 5, 8], [BEE, 7])
    pick(session, 0, "the bee")
    assert gold(session) == ["the bee", "the ant"]
    key, quote = session.entry.key, session.entry.document.prose.quote
    members = [[quote(*m.spans) for m in key.gold.mentions(t.entity)] for t in key.truths]
    assert members == [["the bee", "it", "Susan"], ["the ant", "it"]]


def test_a_pick_keeps_the_span_of_the_gold_mention_with_that_head(begin):
    session = begin(TEXT, [4])
    pick(session, 0, "the bee")
    assert gold(session)[0] == "bee"


def test_a_coordination_and_its_first_conjunct_are_different_picks(begin):
    source = (
        "ants/NNS/nsubj/4 and/CC/cc/1 bees/NNS/conj/1 left/VBD/ROOT/0\n" + sees("they", "Bob") * 2
    )
    session = begin(source, [(0, 2), 4, 7])
    pick(session, 1, "ants")
    assert gold(session) == ["ants and bees", "ants"]


def test_picking_a_pronoun_joins_its_entity_or_else_its_answer(begin):
    session = begin(TEXT, [BEE, 5])
    pick(session, 1, "it")
    assert gold(session) == ["the bee", "the bee"]


def test_picking_a_pronoun_without_gold_leaves_it_without(begin):
    session = begin()
    pick(session, 1, "it")
    assert gold(session) == ["", "the ant"]


def test_a_pronoun_that_leads_nowhere_cannot_be_picked(begin):
    session = begin(sees("it", "Susan") * 2)
    with pytest.raises(MarscopeError, match="no antecedent yet"):
        pick(session, 1, "it")


def test_the_highlight_starts_on_gold_even_if_it_is_no_candidate(begin):
    session = begin(sees("ant", "Bob") + sees("Bob", "bee") * 4 + sees("it", "Bob") * 2, [ANT, 20])
    far, nothing = highlighted(session, 0), highlighted(session, 1)
    assert (far.text, far.candidate, nothing.text) == ("the ant", None, "no antecedent")
    for pronoun in (0, 1):
        choice = highlighted(session, pronoun)
        assert session.question.edit_for(choice).action is Action.CONFIRM
        recording.record(session, session.question.edit_for(choice))
    assert gold(session) == ["the ant", "no antecedent"]


def test_a_cataphor_counts_as_no_antecedent_and_keeps_its_chain_when_confirmed(begin):
    session = begin(sees("she", "ant") + sees("Susan", "bee"), [0, 4])
    recording.record(session, session.question.edit_for(highlighted(session, 0)))
    truth = session.question.truth
    assert (truth.state, truth.category, truth.entity.id) == ("none", Category.CATAPHORIC, "e0")


def test_a_split_antecedent_is_stored_and_counts_in_n(begin):
    session = begin(sees("Susan", "Bob") + sees("they", "ant"))
    both = tuple(choice.mention for choice in session.question.choices if choice.mention)
    recording.record(
        session, Edit(Action.LINK, session.entry.key.pronouns[0], both, note="a'); DROP--")
    )
    again = begin(sees("Susan", "Bob") + sees("they", "ant"))
    assert (again.question.truth.state, again.scores().N) == (State.SPLIT, 1)
    assert (again.question.gold_text, again.question.truth.edit.note) == (
        "Bob + Susan",
        "a'); DROP--",
    )


def test_undo_and_redo_return_to_the_pronoun_and_survive_a_restart(begin):
    session = begin()
    pick(session, 0, "the bee")
    pick(session, 1, "the ant")
    assert recording.undo(session)
    session = begin()
    assert gold(session) == ["the bee", ""]
    assert (recording.undo(session), session.pronoun) == ("Undone: it → the bee", 0)
    assert recording.undo(session) == "Nothing to undo"
    assert [recording.redo(session)[:7] for _ in range(3)] == ["Redone:", "Redone:", "Nothing"]
    assert gold(begin()) == ["the bee", "the ant"]


def test_two_sessions_on_one_file_lose_nothing_and_undo_only_their_own(begin):
    first, second = begin(annotator="a"), begin(annotator="b")
    pick(first, 0, "the bee")
    pick(second, 1, "the ant")
    assert gold(begin()) == ["the bee", "the ant"]
    again = begin(annotator="a")
    assert [recording.undo(again), recording.undo(again)] == [
        "Undone: it → the bee",
        "Nothing to undo",
    ]
    assert gold(again) == ["", "the ant"]


def test_the_file_is_made_at_the_first_edit_and_records_its_context(begin, tmp_path):
    session = begin(annotator="a")
    assert not list(tmp_path.iterdir())
    pick(session, 0, "the ant")
    with closing(sqlite3.connect(tmp_path / "review.marscope")) as db:
        ((who, digest, edit),) = db.execute("SELECT annotator, digest, edit FROM log")
        assert db.execute("PRAGMA user_version").fetchone() == (3,)
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            db.execute("DELETE FROM log")
    edit = json.loads(edit)
    assert (who, digest, edit["suggested"]) == ("a", session.entry.document.digest, True)
    assert edit["antecedents"][0]["quote"] == "the ant"
    assert edit["pronoun"]["before"] == "the ant sees the bee "


def test_a_failed_write_changes_nothing(tmp_path):
    opened = entry(TEXT)
    session = Session([opened], RULES, Log([opened.document], tmp_path / "gone" / "r"))
    assert session.log.unwritable() == [tmp_path / "gone" / "r"]
    with pytest.raises(MarscopeError, match=r"Not saved.*--review"):
        pick(session, 0, "the bee")
    assert (gold(session), recording.undo(session)) == (["", ""], "Nothing to undo")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("PRAGMA user_version = 99", "newer marscope"),
        ("PRAGMA application_id = 7", "another program"),
        ("DROP TRIGGER no_update; UPDATE log SET edit = '{'", "damaged"),
        (None, "damaged"),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused_and_kept(begin, tmp_path, damage, message):
    pick(begin(), 0, "the bee")
    path = tmp_path / "review.marscope"
    if damage:
        with closing(sqlite3.connect(path)) as db:
            db.executescript(damage)
    else:
        path.write_bytes(b"not a database" * 20)
    before = path.read_bytes()
    with pytest.raises(MarscopeError, match=message):
        begin()
    assert path.read_bytes() == before


def test_a_renamed_file_keeps_its_edits_but_a_copy_does_not_get_them(begin, tmp_path):
    pick(begin(), 0, "the bee")
    moved = replace(entry(TEXT).document, id="moved", path=tmp_path / "moved.txt")
    assert len(Log([moved]).edits(moved)) == 1
    (tmp_path / "text.txt").touch()
    assert Log([moved]).edits(moved) == []


def test_a_candidate_that_is_a_pronoun_says_where_gold_has_it_end(begin):
    session = begin(TEXT, [BEE, 5], completeness=Completeness.PARTIAL)
    session.apply(RULES.weighted(RULES.method.rule("BP"), 5))
    choice = highlighted(session, 1)
    assert (choice.is_answer, choice.leads_to, choice.in_gold) == (True, "the ant", "the bee")
    assert not session.question.edit_for(choice).suggested


def test_picking_a_pronoun_whose_chain_has_no_noun_phrase_links_to_its_answer(begin):
    session = begin(TEXT, [5])
    pick(session, 1, "it")
    assert gold(session) == ["no antecedent", "the ant"]


def test_the_samples_keep_their_review_in_the_data_folder(sample_entries):
    document = sample_entries[0].document
    assert review_file(document).parent != document.path.parent


KEYS = st.lists(st.one_of(st.integers(0, 30), st.sampled_from("nnxur")), max_size=25)


@given(keys=KEYS, document=st.sampled_from([0, 4]))
def test_whatever_is_done_reopens_the_same_and_moves_one_pronoun_at_a_time(
    sample_entries, tmp_path_factory, keys, document
):
    file, source = tmp_path_factory.mktemp("review") / "r", sample_entries[document]

    def reopen():
        fresh = CorpusEntry(
            source.document, source.analysis, Key(source.document.annotation, source.analysis)
        )
        return Session([fresh], load_preset(), Log([source.document], file))

    def truths(session):
        return [(t.state, t.heads, t.category, t.edit) for t in session.entry.key.truths]

    session = reopen()
    for key in keys:
        before, case = truths(session), session.question
        if key == "x":
            recording.record(session, case.denial())
        elif key == "n":
            moving.step(session, 1)
        elif isinstance(key, str):
            {"u": recording.undo, "r": recording.redo}[key](session)
        elif (choice := case.choices[key % len(case.choices)]).mention:
            recording.record(session, case.edit_for(choice))
        moved = {n for n, truth in enumerate(truths(session)) if truth != before[n]}
        assert moved <= {session.pronoun}
    assert (truths(reopen()), reopen().scores()) == (truths(session), session.scores())
