"""The entities that a mention could join, or be related to. Typing narrows the list."""

from collections.abc import Callable, Container, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from marscope.annotate.edits import Listed, narrowed
from marscope.annotate.overview import Referent
from marscope.core.document import Entity
from marscope_tui.screens.review.candidates import WIDEST_ENTITY, mention_in_context, named
from marscope_tui.widgets.dialog import FilteredDialog
from marscope_tui.widgets.lines import Line, Piece
from marscope_tui.widgets.prompt import TextInput
from marscope_tui.widgets.scheme_marks import RELATED
from marscope_tui.wording import counted

# More would take long to lay out, and typing finds the rest.
LISTED = 200
COUNT_WIDTH = 13
HINT = "Type a word of any mention, or the entity's letter. ↑/↓ move in the list."


class EntityInput(TextInput):
    def check_consume_key(self, key: str, character: str | None) -> bool:
        """The key for merging is the dialog's."""
        return key != "equals_sign" and super().check_consume_key(key, character)


class EntityList(FilteredDialog[Listed]):
    def __init__(
        self, title: str, text: str, listed: list[Listed], chosen: Callable[[Listed], None]
    ) -> None:
        super().__init__(title, listed[:LISTED], chosen, HINT)
        self.text = text
        self.listed = listed

    def sign(self, referent: Referent) -> Piece:
        """What stands before an entity, in two cells."""
        raise NotImplementedError

    def matching(self, typed: str) -> Sequence[Listed]:
        return narrowed(self.listed, typed)[:LISTED]

    def lines(self, width: int) -> Sequence[Line]:
        name_width = min(width // 3, WIDEST_ENTITY)
        return [
            [
                self.sign(referent),
                *named(referent, name, name_width),
                *mention_in_context(self.text, nearest.spans, width - name_width - COUNT_WIDTH - 3),
                (f"{counted(referent.size, 'mention'):>{COUNT_WIDTH}}", "muted"),
            ]
            for referent, name, nearest, _ in self.values
        ]


class EntitiesDialog(EntityList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("equals_sign", "merge", "Merge with that entity", id="merge", priority=True),
    ]

    def __init__(
        self,
        text: str,
        listed: list[Listed],
        current: Entity | None,
        chosen: Callable[[Listed], None],
        merged: Callable[[Listed], None],
    ) -> None:
        super().__init__("Entities", text, listed, chosen)
        self.input = EntityInput(hint=HINT)
        self.current = current
        self._merged = merged
        self.options.border_subtitle = "⏎ link · = merge · Esc close"

    def sign(self, referent: Referent) -> Piece:
        return "★ " if self.current and referent.entity is self.current else "  ", "gold"

    def action_merge(self) -> None:
        self.chosen = self._merged
        self.action_choose()


class RelatingDialog(EntityList):
    """`related` has the identities of the entities that the mention is related to."""

    def __init__(
        self,
        title: str,
        text: str,
        listed: list[Listed],
        related: Container[object],
        chosen: Callable[[Listed], None],
    ) -> None:
        super().__init__(title, text, listed, chosen)
        self._related = related

    def sign(self, referent: Referent) -> Piece:
        return f"{RELATED} " if referent.identity in self._related else "  ", "gold"
