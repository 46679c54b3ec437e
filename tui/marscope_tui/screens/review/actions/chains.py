"""Edits of whole entities, and of which words are mentions."""

from collections.abc import Callable
from functools import partial

from marscope.annotate import chain_edits, edits, moving, recording
from marscope.annotate.choices import Choice
from marscope.annotate.marker import Marking
from marscope.core.document import Mention, Scope, Span
from marscope.core.edits import WHOLE_DOCUMENT, Action, Edit
from marscope_tui.screens.review.actions.base import Actions
from marscope_tui.screens.review.actions.deciding import NAME_WIDTH, Deciding
from marscope_tui.screens.review.dialogs.chain import ChainActions, ChainDialog
from marscope_tui.screens.review.dialogs.choice import ChoiceDialog
from marscope_tui.screens.review.dialogs.entities import EntitiesDialog
from marscope_tui.screens.review.view import ReviewView
from marscope_tui.widgets.prompt import Prompt
from marscope_tui.wording import counted, shorten


class ChainEditing(Actions):
    def __init__(self, screen: ReviewView, deciding: Deciding) -> None:
        super().__init__(screen)
        self._deciding = deciding

    def _record(self, *made: Edit) -> None:
        self.screen.save(partial(recording.record, self.session, *made))

    # Entities

    def action_merge(self) -> None:
        if self.screen.offered_merge:
            self._record(self.screen.offered_merge)
        elif choice := self.screen.choice:
            self._merge_with(choice)

    def _merge_with(self, choice: Choice) -> None:
        def merge() -> str:
            made = chain_edits.merging(self.session, choice)
            own = made[0].antecedents[0] if len(made) > 1 else made[0].mention
            names = [self._name_of(own), self._name_of(made[-1].antecedents[0])]
            recording.record(self.session, *made)
            return f"✓ merged: {' = '.join(names)}"

        if self.session.question:
            self.screen.save(merge)

    def _name_of(self, mention: Mention, width: int = NAME_WIDTH - 6) -> str:
        overview = self.session.overview
        return shorten(overview.name(overview.referent(mention)), width)

    def action_split(self) -> None:
        case = self.session.question
        if not case:
            return
        if not case.chain:
            self.screen.say("It is in no chain, so there is nothing to split")
            return
        answers: dict[str, Callable[[], None]] = {}
        answers["This mention alone"] = partial(self._split, [case.mention])
        if case.chain[0].spans < case.mention.spans:
            answers["This mention and all later ones"] = partial(self._split, [case.mention], True)
        answers["Some mentions, selected from the chain…"] = self.action_chain
        self.ask_about(case.span, ChoiceDialog("Move to a new entity", answers))

    def _split(self, mentions: list[Mention], later: bool = False) -> None:
        self._record(chain_edits.splitting(self.session, mentions, later))

    def action_describe(self) -> None:
        mention = self._mention_of_entity()
        if mention is None:
            return
        gold = self.session.entry.key.gold
        entity = gold.entity_of(mention)
        old_name, old_type = gold.description(entity) if entity else ("", "")
        case = self.session.question
        span = case.span if case and not self.screen.at_entities else mention.spans[0]

        def describe(name: str, type_: str) -> None:
            if (name, type_) != (old_name, old_type):
                self._record(Edit(Action.DESCRIBE, mention, name=name, type=type_))

        def ask_for_type(name: str) -> None:
            title = "Its type, such as person, place or object"
            self.ask_about(span, Prompt(title, old_type, partial(describe, name)))

        title = f"A name for the entity of “{self._name_of(mention, 2 * NAME_WIDTH)}”"
        self.ask_about(span, Prompt(title, old_name, ask_for_type))

    def _mention_of_entity(self) -> Mention | None:
        """Of the entity that is highlighted in the pane, or else of the current mention's."""
        overview, case = self.session.overview, self.session.question
        if self.screen.at_entities:
            referent = self.screen.entities.referent
            return referent.first if referent else None
        if case is None:
            return None
        referent = overview.referent(case.mention)
        return referent.first if referent.entity else case.mention

    def action_entities(self) -> None:
        if case := self.session.question:
            self._ask_for_entity(case.mention, with_later=False)

    def action_chain(self) -> None:
        case = self.session.question
        if not case:
            return
        entry = self.session.entry
        mentions = [*case.chain, case.mention]
        referent = self.screen.entities.referent
        if self.screen.at_entities and referent and referent.entity:
            mentions = list(entry.key.gold.mentions(referent.entity))
        actions = ChainActions(
            self.session.has_in_scope, self.screen.go_to_mention, self._ask_for_entity, self._split
        )
        dialog = ChainDialog(entry, mentions, case.mention, actions)
        self.ask_about(dialog.highlighted_words, dialog)

    def _ask_for_entity(self, mention: Mention, with_later: bool) -> None:
        session = self.session
        overview, gold = session.overview, session.entry.key.gold
        mention = overview.stops.current(mention)
        entity = gold.entity_of(mention)
        moving = [mention]
        if with_later and entity:
            later = (m for m in gold.mentions(entity) if m.spans > mention.spans)
            moving += filter(session.has_in_scope, map(overview.stops.current, later))

        def link(listed: edits.Listed) -> None:
            self._deciding.link(moving, listed.nearest)

        def merge(listed: edits.Listed) -> None:
            session.open_mention(session.document, mention)
            self._merge_with(Choice(listed.name, mention=listed.nearest))

        if listed := edits.entities_for(overview, mention, session.scope):
            text = session.entry.document.text
            self.ask_about(mention.spans[0], EntitiesDialog(text, listed, entity, link, merge))
        else:
            self.screen.say("There is no entity to list yet. Press m to mark the antecedent.")

    # Mentions

    def _has_all_mentions(self) -> bool:
        if self.session.scope is not Scope.ALL:
            self.screen.say("That needs all mentions in scope. Press M to change the scope.")
        return self.session.scope is Scope.ALL

    def action_add(self) -> None:
        outline = self.session.entry.analysis.outline
        if not self._has_all_mentions() or not len(outline.word_start):
            return
        case = self.session.question
        start = self.screen.text.found or (case.mention.heads[0] if case else outline.word_span(0))

        def adding(spans: list[Span], as_clause: bool) -> Edit:
            return chain_edits.adding(self.session, spans)

        self.screen.mark(Marking("Mark the new mention", start, adding), self._add)

    def _add(self, edit: Edit) -> None:
        def add() -> str:
            recording.record(self.session, edit)
            moving.make_detour(self.session, edit.mention)
            return "✓ added: now give it its entity"

        self.screen.save(add)

    def action_remove(self) -> None:
        def remove(mention: Mention, was_decided: bool) -> str:
            message = recording.record(self.session, Edit(Action.REMOVE, mention))
            moving.go_on(self.session, was_decided)
            return message

        if self._has_all_mentions() and (case := self.session.question):
            self.screen.save(partial(remove, case.mention, case.is_decided))

    def action_resize(self) -> None:
        case = self.session.question
        if not self._has_all_mentions() or not case:
            return

        def resizing(spans: list[Span], as_clause: bool) -> Edit:
            return chain_edits.resizing(self.session, case.mention, spans)

        def resize(edit: Edit) -> str:
            message = recording.record(self.session, edit)
            moving.follow_mention(self.session, edit.antecedents[0])
            return message

        title = f"Change the boundaries of “{shorten(case.text, NAME_WIDTH)}”"
        marking = Marking(title, case.span, resizing)
        self.screen.mark(marking, lambda edit: self.screen.save(partial(resize, edit)))

    # The whole document

    def action_sign_off(self) -> None:
        session = self.session
        sign_off = Edit(Action.SIGN_OFF, WHOLE_DOCUMENT, scope=session.scope)
        whole = Span(0, len(session.entry.document.text))
        stops = session.overview.stops
        left = [m for m in stops.starting_in(whole) if stops.is_open(m) and session.has_in_scope(m)]
        if not left:
            self._record(sign_off)
            return

        def accept_and_sign_off() -> None:
            self._record(*chain_edits.accepting(session, whole), sign_off)

        answers: dict[str, Callable[[], None]] = {}
        answers["Go to the first of them"] = partial(self.screen.go_to_mention, left[0])
        if not session.blind:
            answers["Accept their proposals, and sign off"] = accept_and_sign_off
        fate = "they are no mentions" if session.scope is Scope.ALL else "they have no antecedent"
        answers[f"Sign off as it is, which says that {fate}"] = partial(self._record, sign_off)
        undecided = counted(len(left), "mention" if session.scope is Scope.ALL else "pronoun")
        question = f"Sign the document off? Still undecided: {undecided}"
        self.screen.open_dialog(ChoiceDialog(question, answers))
