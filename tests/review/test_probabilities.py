"""Each entity has one probability, and the proposal has the highest."""

import random
from functools import partial

import pytest

from marscope.annotate import chain_edits, moving, recording
from marscope.annotate.session import Session
from marscope.core.document import Scope
from marscope.core.edits import Action, Edit
from marscope.corpus.loading import analyse_entries, open_log, read_documents
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset

PEOPLE = ["Leila", "Marcus", "the nurse", "the workers", "she", "he", "they", "I"]
THINGS = ["a lamp", "the lamp", "the door", "the boxes", "it", "them", "that", "her coat"]
VERBS = ["saw", "moved", "wanted", "painted"]


def story(chance):
    pick = chance.choice
    clauses = (f"{pick(PEOPLE)} {pick(VERBS)} {pick(THINGS)}" for _ in range(14))
    sentences = [f"{clause[0].upper()}{clause[1:]}." for clause in clauses]
    sentences.insert(chance.randrange(len(sentences)), "It is hard to say why.")
    return " ".join(sentences)


def check(session):
    """Returns how many rows besides the proposal have a probability."""
    questions = {}
    for _ in range(2):
        questions[session.is_by_entity] = session.question
        session.toggle_layout()
    rows = [row for row in questions[True].choices if not row.parts]
    (answer,) = (row for row in rows if row.is_answer)
    if questions[True].precedent is not None:  # The proposal is the annotator's own.
        assert {row.share for row in rows} == {questions[False].shown_confidence} == {None}
        return 0
    assert answer.share == questions[False].shown_confidence == questions[True].confidence
    assert all((row.share or 0) <= answer.share for row in rows)
    assert sum(row.share or 0 for row in rows) <= 1 + 1e-9
    shares = {row.referent and row.referent.identity: row.share for row in rows}
    assert len(shares) == len(rows)
    assert {row.share for row in questions[False].choices} <= {None, *shares.values()}
    return sum(bool(row.share) for row in rows) - 1


@pytest.mark.parametrize("scope", Scope)
@pytest.mark.parametrize("name", ["mars", "plus"])
@pytest.mark.parametrize("seed", range(3))
def test_whatever_was_decided_before(write, seed, name, scope):
    chance = random.Random(seed)
    inputs = Inputs([write("a.txt", story(chance))], mentions=scope)
    documents, preset = read_documents(inputs), load_preset(name, scope)
    entries = list(analyse_entries(inputs, documents, preset.method))
    session = Session(entries, preset, open_log(inputs, documents))
    record, rivals = partial(recording.record, session), 0
    while True:
        rivals += check(session)
        case, luck = session.question, chance.random()
        if luck < 0.1 and scope is Scope.ALL:
            record(Edit(Action.REMOVE, case.mention))
        elif luck < 0.6 and (rows := [row for row in case.choices if row.number and row.spans]):
            row = chance.choice(rows)
            if row.mention or row.parts:
                record(chain_edits.picking(session, row))
                check(session)
        if not moving.step(session, 1):
            break
    assert rivals
