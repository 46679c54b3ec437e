"""CoNLL F1 in the app follows switches, slices and edits as a run from scratch would."""

import re

import pytest

import marscope
from marscope.annotate import recording
from marscope.annotate.figures import chain_change
from marscope.core.document import Scope
from marscope.core.edits import WHOLE_DOCUMENT, Action, Edit
from support.chains import STORY, jsonlines
from support.screens import figures, header, review, shown, until

OTHER = "[1 The kiln] cracked . [1 The oven] was old , so [1 it] went ."


@pytest.fixture
def gold(write):
    return write("g.jsonlines", jsonlines(STORY, "story") + "\n" + jsonlines(OTHER, "kiln"))


def fresh(gold, **options):
    return marscope.evaluate(gold, preset="mars", mentions="all", **options)


def all_three(evaluation):
    return f"CoNLL {evaluation.chains.CoNLL:.1f}", *figures(evaluation)


async def test_a_switch_changes_all_three_figures_and_says_so_before(gold):
    before, after = fresh(gold), fresh(gold, off=["NEAR"])
    loss = before.chains.CoNLL - after.chains.CoNLL
    assert loss > 0
    async with review(gold, mentions=Scope.ALL) as pilot:
        assert all(figure in header(pilot) for figure in all_three(before))
        await pilot.press("t")
        await until(pilot, "If flipped: CoNLL")
        assert re.search(rf"NEAR .* −{loss:.1f} ", shown(pilot))
        await pilot.press("j", "j", "j", "space")
        assert all(figure in header(pilot) for figure in all_three(after))
        assert f"▼{loss:.1f}" in header(pilot)

        session = pilot.app.review.session
        session.toggle_pin()
        for rule in session.preset.method.rules:
            session.apply(session.loaded_preset.flipped(rule))
            switch = {"off" if session.loaded_preset.is_on(rule) else "on": [rule.id]}
            expected = fresh(gold, **switch).chains.CoNLL
            assert session.run.conll == expected
            assert chain_change(session).value == pytest.approx(expected - after.chains.CoNLL)


async def test_a_slice_of_documents_has_their_chains(gold):
    async with review(gold, mentions=Scope.ALL) as pilot:
        await pilot.press("slash", *"doc:kiln", "enter")
        assert all_three(fresh(gold, where="doc:kiln"))[0] in header(pilot)
        assert all_three(fresh(gold))[0] not in header(pilot)


async def test_raw_text_counts_only_what_was_decided_until_it_is_signed_off(write):
    text = write("a.txt", "A kiln cracked. The kiln was old. A door fell. The door was new.\n")
    async with review(text, mentions=Scope.ALL) as pilot:
        session = pilot.app.review.session
        assert session.run.conll is None
        first, second, *_ = session.entry.analysis.syntax.mentions
        recording.record(session, Edit(Action.LINK, second, (first,)))
        assert session.run.conll == fresh(text).chains.CoNLL == 100
        recording.record(session, Edit(Action.SIGN_OFF, WHOLE_DOCUMENT, scope=Scope.ALL))
        assert session.run.chains["MUC"][:2] == fresh(text).chains["MUC"][:2] == (100, 50)
