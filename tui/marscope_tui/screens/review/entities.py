"""The pane of all chains, with the keys that edit whole entities and follow the scheme."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.cells import cell_len
from textual.binding import Binding, BindingType

from marscope.annotate import chain_edits, edits, recording
from marscope.annotate.choices import Choice
from marscope.annotate.overview import Overview, Referent
from marscope.annotate.scheme import Values, Vocabulary, entities_to_relate, relations_from
from marscope.core.document import Entity, Mention, Relation, Scope, Span
from marscope.core.edits import Action, Edit
from marscope.core.gold import Description
from marscope_tui.screens.review.dialogs.chain import ChainActions, ChainDialog
from marscope_tui.screens.review.dialogs.choice import ChoiceDialog
from marscope_tui.screens.review.dialogs.entities import EntitiesDialog, RelatingDialog
from marscope_tui.screens.review.dialogs.values import value_dialog
from marscope_tui.screens.review.pane import NAME_WIDTH, Pane, ReviewState
from marscope_tui.widgets.chain_marks import hue_of
from marscope_tui.widgets.lines import Line
from marscope_tui.widgets.menu import PAGES, Menu
from marscope_tui.widgets.prompt import Prompt
from marscope_tui.widgets.scheme_marks import relation_text
from marscope_tui.wording import fit, shorten

TYPE_WIDTH = 8


class EntityPane(Menu, Pane):
    """Gold's chains, the largest first, and then the lone mentions that have a relation. Each
    relation has a line under its entity. Only the lines in view are made."""

    BINDINGS: ClassVar[list[BindingType]] = [*PAGES]
    KEYS: ClassVar[list[Binding]] = [
        Binding("vertical_line", "split", "Split mentions off into a new entity", id="split"),
        Binding("T", "describe", "Give the entity a name and a type", id="describe"),
        Binding("Y", "type", "Give the entity a type", id="type"),
        Binding("at", "attribute", "Give the mention an attribute", id="attribute"),
        Binding("greater_than_sign", "relate", "Relate the entity to another", id="relate"),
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
        self._rows: list[Entity | Relation] = []
        self._revision = 0

    @property
    def shows_cursor(self) -> bool:
        return self.has_focus and bool(self._rows)

    @property
    def referent(self) -> Referent | None:
        row = self._rows[self.cursor] if self._rows else None
        return self._overview.of_entity(row) if self._overview and isinstance(row, Entity) else None

    def show(self, overview: Overview) -> None:
        revision = len(overview.key.gold.changes)
        if overview is not self._overview or revision != self._revision:
            highlighted = self._rows[self.cursor] if self._rows else None
            self._overview, self._revision = overview, revision
            self._rows = _rows_of(overview)
            self.headings = {n for n, row in enumerate(self._rows) if isinstance(row, Relation)}
            stays = self.has_focus and highlighted in self._rows
            self.cursor = self._rows.index(highlighted) if stays and highlighted else 0
        self.redraw()

    def measure(self, width: int) -> int:
        return max(len(self._rows), 1)

    def count_rows(self) -> int:
        return len(self._rows)

    def row(self, index: int) -> Line:
        if self._overview is None or index >= len(self._rows):
            return [("No chains yet", "muted")]
        gold, entity = self._overview.key.gold, self._rows[index]
        if isinstance(entity, Relation):
            return [(fit(f"    {relation_text(self._overview, entity)}", self._width - 2), "muted")]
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
        if mention := self._mention_of_entity():
            title = f"A name for the entity of “{self._name_of(mention, 2 * NAME_WIDTH)}”"
            name = self._description(mention).name
            prompt = Prompt(title, name, partial(self._ask_for_type, mention))
            self.ask(prompt, about=self._words_at_issue(mention))

    def action_type(self) -> None:
        if mention := self._mention_of_entity():
            self._ask_for_type(mention, self._description(mention).name)

    def _ask_for_type(self, mention: Mention, name: str) -> None:
        old = self._description(mention)

        def describe(type_: str) -> None:
            if (name, type_) != old:
                self.record(Edit(Action.DESCRIBE, mention, name=name, type=type_))

        title = f"The type of “{self._name_of(mention, 2 * NAME_WIDTH)}”"
        case, types = self.session.question, self._vocabulary.types()
        proposed = case.proposed_type(mention) if case and not old.type else ""
        dialog = value_dialog(title, types, old.type, describe, proposed)
        self.ask(dialog, about=self._words_at_issue(mention))

    def action_attribute(self) -> None:
        case = self.session.question
        if not case:
            return
        mention, words = case.mention, shorten(case.text, NAME_WIDTH)
        old = self.session.entry.key.gold.attributes(mention)

        def give(name: str, value: str) -> None:
            if value != old.get(name, ""):
                self.record(Edit(Action.ATTRIBUTE, mention, name=name, type=value))

        def ask_for_value(name: str) -> None:
            title, values = f"The {name} of “{words}”", self._vocabulary.attribute_values(name)
            self._ask_for_value(mention, title, values, old.get(name, ""), partial(give, name))

        names = self._vocabulary.attribute_names()
        if names.is_closed and len(names.listed) == 1:
            ask_for_value(names.listed[0])
        else:
            self._ask_for_value(mention, f"An attribute of “{words}”", names, None, ask_for_value)

    def action_relate(self) -> None:
        session, case = self.session, self.session.question
        if not case:
            return
        overview = session.overview
        mention = (self._mention_of_entity() if self.is_focused else None) or case.mention
        name = self._name_of(mention, NAME_WIDTH)
        labels = {
            overview.referent(relation.antecedent).identity: relation.label
            for relation in relations_from(overview.key.gold, mention)
        }

        def relate(other: edits.Listed, label: str) -> None:
            if label != labels.get(other.referent.identity):
                self.record(Edit(Action.RELATE, mention, (other.nearest,), type=label))

        def ask_for_label(other: edits.Listed) -> None:
            title = f"How “{name}” is related to “{shorten(other.name, NAME_WIDTH)}”"
            values, old = self._vocabulary.relations(), labels.get(other.referent.identity)
            self._ask_for_value(mention, title, values, old, partial(relate, other))

        if listed := entities_to_relate(overview, mention, session.scope):
            text = session.entry.document.text
            dialog = RelatingDialog(f"Relate “{name}” to", text, listed, labels, ask_for_label)
            self.ask(dialog, about=self._words_at_issue(mention))
        elif session.scope is Scope.ALL:
            self.say("There is no earlier entity to relate it to")
        else:
            self.say("There is no entity to relate it to. Press M for all mentions.")

    @property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.state.inputs.scheme, self.session.corpus)

    def _ask_for_value(
        self,
        mention: Mention,
        title: str,
        values: Values,
        current: str | None,
        chosen: Callable[[str], None],
    ) -> None:
        self.ask(value_dialog(title, values, current, chosen), about=self._words_at_issue(mention))

    def _description(self, mention: Mention) -> Description:
        gold = self.session.entry.key.gold
        entity = gold.entity_of(mention)
        return gold.description(entity) if entity else Description("", "")

    def _words_at_issue(self, mention: Mention) -> Span:
        case = self.session.question
        return case.span if case and not self.is_focused else mention.spans[0]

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


def _rows_of(overview: Overview) -> list[Entity | Relation]:
    gold = overview.key.gold
    relations: dict[Entity, list[Relation]] = {entity: [] for entity in overview.chains()}
    for relation in gold.relations():
        if entity := gold.entity_of(relation.mention):
            relations.setdefault(entity, []).append(relation)
    rows: list[Entity | Relation] = []
    for entity, under_it in relations.items():
        rows += [entity, *under_it]
    return rows
