"""The pane of all chains, with the keys that edit whole entities."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.cells import cell_len
from textual.binding import Binding, BindingType

from marscope.annotate import chain_edits, edits, recording
from marscope.annotate.choices import Choice
from marscope.annotate.overview import Overview, Referent
from marscope.core.document import Entity, Mention
from marscope.core.edits import Action, Edit
from marscope_tui.screens.review.dialogs.chain import ChainActions, ChainDialog
from marscope_tui.screens.review.dialogs.choice import ChoiceDialog
from marscope_tui.screens.review.dialogs.entities import EntitiesDialog
from marscope_tui.screens.review.pane import NAME_WIDTH, Pane, ReviewState
from marscope_tui.widgets.chain_marks import hue_of
from marscope_tui.widgets.lines import Line
from marscope_tui.widgets.menu import PAGES, Menu
from marscope_tui.widgets.prompt import Prompt
from marscope_tui.wording import fit, shorten

TYPE_WIDTH = 8


class EntityPane(Menu, Pane):
    """Gold's chains, the largest first. Only the lines in view are made."""

    BINDINGS: ClassVar[list[BindingType]] = [*PAGES]
    KEYS: ClassVar[list[Binding]] = [
        Binding("vertical_line", "split", "Split mentions off into a new entity", id="split"),
        Binding("T", "describe", "Give the entity a name and a type", id="describe"),
        Binding("l", "entities", "Pick from the list of entities", id="entities"),
        Binding("c", "chain", "See the chain, and move its mentions", id="chain"),
    ]
    needs_double_click = True

    def __init__(self, state: ReviewState) -> None:
        super().__init__()
        self.state = state
        self.border_title = "Entities"
        self.border_subtitle = "mentions"
        self._overview: Overview | None = None
        self._entities: list[Entity] = []
        self._revision = 0

    @property
    def shows_cursor(self) -> bool:
        return self.has_focus and bool(self._entities)

    @property
    def referent(self) -> Referent | None:
        if self._overview is None or not self._entities:
            return None
        return self._overview.of_entity(self._entities[self.cursor])

    def show(self, overview: Overview) -> None:
        revision = len(overview.key.gold.changes)
        if overview is not self._overview or revision != self._revision:
            highlighted = self._entities[self.cursor] if self._entities else None
            self._overview, self._revision = overview, revision
            self._entities = overview.chains()
            stays = self.has_focus and highlighted in self._entities
            self.cursor = self._entities.index(highlighted) if stays and highlighted else 0
        self.redraw()

    def measure(self, width: int) -> int:
        return max(len(self._entities), 1)

    def count_rows(self) -> int:
        return len(self._entities)

    def row(self, index: int) -> Line:
        if self._overview is None or index >= len(self._entities):
            return [("No chains yet", "muted")]
        gold, entity = self._overview.key.gold, self._entities[index]
        referent = self._overview.of_entity(entity)
        letter = f"{referent.letter:>3} "
        count = f" {shorten(gold.description(entity).type, TYPE_WIDTH)}".rstrip()
        count += f" {len(gold.mentions(entity)):>2}"
        name = fit(self._overview.name(referent), self._width - 2 - cell_len(letter + count))
        return [(letter + name, hue_of(referent)), (count, "muted")]

    # Editing

    def merge_with(self, choice: Choice) -> None:
        def merge() -> str:
            made = chain_edits.merging(self.session, choice)
            own = made[0].antecedents[0] if len(made) > 1 else made[0].mention
            names = [self._name_of(own), self._name_of(made[-1].antecedents[0])]
            recording.record(self.session, *made)
            return f"✓ merged: {' = '.join(names)}"

        if self.session.question:
            self.save(merge)

    def _name_of(self, mention: Mention, width: int = NAME_WIDTH - 6) -> str:
        overview = self.session.overview
        return shorten(overview.name(overview.referent(mention)), width)

    def action_split(self) -> None:
        case = self.session.question
        if not case:
            return
        if not case.chain:
            self.say("It is in no chain, so there is nothing to split")
            return
        answers: dict[str, Callable[[], None]] = {}
        answers["This mention alone"] = partial(self._split, [case.mention])
        if case.chain[0].spans < case.mention.spans:
            answers["This mention and all later ones"] = partial(self._split, [case.mention], True)
        answers["Some mentions, selected from the chain…"] = self.action_chain
        self.ask(ChoiceDialog("Move to a new entity", answers), about=case.span)

    def _split(self, mentions: list[Mention], later: bool = False) -> None:
        self.record(chain_edits.splitting(self.session, mentions, later))

    def action_describe(self) -> None:
        mention = self._mention_of_entity()
        if mention is None:
            return
        gold = self.session.entry.key.gold
        entity = gold.entity_of(mention)
        old_name, old_type = gold.description(entity) if entity else ("", "")
        case = self.session.question
        span = case.span if case and not self.is_focused else mention.spans[0]

        def describe(name: str, type_: str) -> None:
            if (name, type_) != (old_name, old_type):
                self.record(Edit(Action.DESCRIBE, mention, name=name, type=type_))

        def ask_for_type(name: str) -> None:
            title = "Its type, such as person, place or object"
            self.ask(Prompt(title, old_type, partial(describe, name)), about=span)

        title = f"A name for the entity of “{self._name_of(mention, 2 * NAME_WIDTH)}”"
        self.ask(Prompt(title, old_name, ask_for_type), about=span)

    def _mention_of_entity(self) -> Mention | None:
        """Of the entity that is highlighted in the pane, or else of the current mention's."""
        overview, case = self.session.overview, self.session.question
        if self.is_focused:
            referent = self.referent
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
        referent = self.referent
        if self.is_focused and referent and referent.entity:
            mentions = list(entry.key.gold.mentions(referent.entity))
        actions = ChainActions(
            self.session.has_in_scope, self.go_to_mention, self._ask_for_entity, self._split
        )
        dialog = ChainDialog(entry, mentions, case.mention, actions)
        self.ask(dialog, about=dialog.highlighted_words)

    def _ask_for_entity(self, mention: Mention, with_later: bool) -> None:
        session = self.session
        overview, gold = session.overview, session.entry.key.gold
        mention = overview.markables.current(mention)
        entity = gold.entity_of(mention)
        moving = [mention]
        if with_later and entity:
            later = (m for m in gold.mentions(entity) if m.spans > mention.spans)
            moving += filter(session.has_in_scope, map(overview.markables.current, later))

        def link(listed: edits.Listed) -> None:
            session.open_mention(session.document, mention)
            key, parts = session.entry.key, [*session.kept, listed.nearest]
            self.decide(lambda case: [edits.joining(key, one, *parts) for one in moving])

        def merge(listed: edits.Listed) -> None:
            session.open_mention(session.document, mention)
            self.merge_with(Choice(listed.name, mention=listed.nearest))

        if listed := edits.entities_for(overview, mention, session.scope):
            text = session.entry.document.text
            self.ask(EntitiesDialog(text, listed, entity, link, merge), about=mention.spans[0])
        else:
            self.say("There is no entity to list yet. Press m to mark the antecedent.")
