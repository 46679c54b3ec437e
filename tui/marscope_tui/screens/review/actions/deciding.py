"""Decisions about one mention: where it belongs."""

from collections.abc import Callable
from functools import partial

from marscope.annotate import chain_edits, edits, moving, recording
from marscope.annotate.choices import Choice
from marscope.annotate.marker import Marking
from marscope.annotate.mention_case import AnyCase
from marscope.core.document import Category, Mention, Scope, Span
from marscope.core.edits import DECISIONS, Action, Edit
from marscope.core.errors import MarscopeError
from marscope_tui.screens.review.actions.base import Actions
from marscope_tui.screens.review.dialogs.categories import CategoryDialog
from marscope_tui.wording import counted, shorten

NAME_WIDTH = 24


class Deciding(Actions):
    def action_confirm(self) -> None:
        if choice := self.screen.choice:
            self._choose(choice)

    def action_pick(self, number: int) -> None:
        choice = next((choice for choice in self.screen.choices if choice.number == number), None)
        if choice:
            self._choose(choice)
        else:
            self.screen.say(f"There is no candidate {number}")

    def _choose(self, choice: Choice) -> None:
        self.decide(lambda case: [case.edit_for(choice)])

    def action_deny(self) -> None:
        self.decide(lambda case: [case.denial()])

    def action_classify(self) -> None:
        def deny_as(category: Category) -> None:
            self.decide(lambda case: [case.denial(category)])

        if case := self.session.case:
            self.ask_about(case.span, CategoryDialog(deny_as))
        elif self.session.question:
            self.screen.say("Only he, she, it and they have a class. x starts a new entity.")

    def action_mark(self) -> None:
        case = self.session.question
        if not case:
            return
        choice = self.screen.choice
        if choice and choice.spans:
            start = choice.spans[0]
        else:
            outline = self.session.entry.analysis.outline
            start = outline.word_span(max(outline.words_in(case.span)[0] - 1, 0))
        title = f"Mark the antecedent of “{shorten(case.text, NAME_WIDTH)}”"

        def linking(spans: list[Span], as_clause: bool) -> Edit:
            return chain_edits.linking_to_spans(self.session, case.mention, spans, as_clause)

        marking = Marking(title, start, linking, is_antecedent=True)
        self.screen.mark(marking, lambda edit: self.decide(lambda case: [edit]))

    def link(self, mentions: list[Mention], antecedent: Mention) -> None:
        """The first of the mentions becomes the current one."""
        key = self.session.entry.key
        self.session.open_mention(self.session.document, mentions[0])
        self.decide(lambda case: [edits.joining(key, mention, antecedent) for mention in mentions])

    def decide(self, make_edits: Callable[[AnyCase], list[Edit]]) -> None:
        """Save a decision about the current mention, and go on."""
        before = self.session.question
        if not before:
            return
        try:
            made = make_edits(before)
            taken = _name_of_row_taken(before, made)
            recording.record(self.session, *made)
        except MarscopeError as error:
            self.screen.refuse(error)
            return
        message = _saved_message(before, taken or (self.session.question or before).gold_text, made)
        offer = self.session.merge_to_offer()
        document = self.session.document
        is_finished = self._is_ready_to_sign_off()
        has_moved = moving.go_on(self.session, before.is_decided)
        if is_finished and self.session.document == document + 1:
            message = "✓ saved · That document is done. To sign it off, press N and then Z."
        if not has_moved and not self.screen.work:
            message += f" · {self.screen.at_the_end}"
        self.screen.done(message)
        if offer:
            self.screen.offer_merge(offer)

    def _is_ready_to_sign_off(self) -> bool:
        if self.session.scope is not Scope.ALL or self.session.entry.key.is_complete:
            return False
        stops = self.session.overview.stops
        return len(stops.decided) == len(stops)

    def action_accept(self) -> None:
        case = self.session.question
        if not case or not self.screen.may_show_answers():
            return
        paragraph = self.session.entry.document.prose.block_at(case.span.start).span
        self.screen.save(partial(self._accept, paragraph))

    def _accept(self, paragraph: Span) -> str:
        made = chain_edits.accepting(self.session, paragraph)
        if not made:
            return "This paragraph has no proposal left"
        recording.record(self.session, *made)
        document = self.session.document
        is_ready = self._is_ready_to_sign_off()
        moving.step_to_unreviewed(self.session, 1)
        is_finished = is_ready and self.session.document == document
        message = f"✓ saved: {counted(len(made), 'proposal')} accepted"
        return f"{message} · Z signs off" if is_finished else message


def _name_of_row_taken(case: AnyCase, made: list[Edit]) -> str:
    """Ask before saving, since a link may rename the entity: “Abel → Abel” would say nothing."""
    linked = [edit.antecedents for edit in made]
    return next((row.text for row in case.choices if row.referent and (row.mention,) in linked), "")


def _saved_message(before: AnyCase, target: str, made: list[Edit]) -> str:
    if any(edit.action is Action.REMOVE and edit.mention == before.mention for edit in made):
        target = "no mention"
    others = max(len({edit.mention for edit in made if edit.action in DECISIONS}) - 1, 0)
    mentions = shorten(before.text, NAME_WIDTH) + (f" and {others} more" if others else "")
    return f"✓ saved: {mentions} → {shorten(target, 36)}"
