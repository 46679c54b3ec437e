"""The entities that a mention could join. Typing narrows the list."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from marscope.annotate.edits import Listed, narrowed
from marscope.core.document import Entity
from marscope_tui.screens.review.candidates import WIDEST_ENTITY, mention_in_context, named
from marscope_tui.widgets.dialog import FilteredDialog
from marscope_tui.widgets.lines import Line
from marscope_tui.widgets.prompt import TextInput
from marscope_tui.wording import counted

# More would take long to lay out, and typing finds the rest.
LISTED = 200
COUNT_WIDTH = 13
HINT = "Type a word of any mention, or the entity's letter. ↑/↓ move in the list."


class EntityInput(TextInput):
    def check_consume_key(self, key: str, character: str | None) -> bool:
        """The key for merging is the dialog's."""
        return key != "equals_sign" and super().check_consume_key(key, character)


class EntitiesDialog(FilteredDialog[Listed]):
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
        super().__init__("Entities", listed[:LISTED], chosen, HINT)
        self.input = EntityInput(hint=HINT)
        self.text = text
        self.listed = listed
        self.current = current
        self._merged = merged
        self.options.border_subtitle = "⏎ link · = merge · Esc close"

    def matching(self, typed: str) -> Sequence[Listed]:
        return narrowed(self.listed, typed)[:LISTED]

    def action_merge(self) -> None:
        self.chosen = self._merged
        self.action_choose()

    def lines(self, width: int) -> Sequence[Line]:
        name_width = min(width // 3, WIDEST_ENTITY)
        return [
            [
                ("★ " if self.current and referent.entity is self.current else "  ", "gold"),
                *named(referent, name, name_width),
                *mention_in_context(self.text, nearest.spans, width - name_width - COUNT_WIDTH - 3),
                (f"{counted(referent.size, 'mention'):>{COUNT_WIDTH}}", "muted"),
            ]
            for referent, name, nearest, _ in self.values
        ]
