"""Choosing a type, an attribute or the label of a relation."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from marscope.annotate.scheme import Values
from marscope_tui.widgets.dialog import Dialog, FilteredDialog
from marscope_tui.widgets.lines import Line

# The letters stop before j, which moves the cursor.
VALUE_KEYS = "123456789abcdefghi"
# The value that takes the old one away.
NO_VALUE = ""
HINT = "Type to find a value in use, or to give a new one."


def value_dialog(
    title: str,
    values: Values,
    current: str | None,
    chosen: Callable[[str], None],
    proposed: str = "",
) -> Dialog[str]:
    """With None for the `current` value, there is nothing to take away. The highlight starts on a
    `proposed` value, and else on the current one."""
    rows = list(values.listed)
    if proposed and not values.is_closed:
        rows = list(dict.fromkeys([*rows, proposed]))
    if current is not None:
        # Enter keeps the current value, even one that is not in the scheme.
        rows = list(dict.fromkeys([*rows, current, NO_VALUE]))
    dialog = (ListedValueDialog if values.is_closed else TypedValueDialog)(title, rows, chosen)
    start = proposed if proposed and proposed in rows else current
    dialog.options.cursor = 0 if start is None else rows.index(start)
    return dialog


class ListedValueDialog(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("0", "clear", "No value", id="no-value"),
        *(
            Binding(key, f"choose({number - 1})", f"Value {number}", id=f"value-{number}")
            for number, key in enumerate(VALUE_KEYS, 1)
        ),
    ]

    def action_clear(self) -> None:
        if NO_VALUE in self.values:
            self.action_choose(self.values.index(NO_VALUE))

    def lines(self, width: int) -> Sequence[Line]:
        keys = iter(VALUE_KEYS)
        return [
            [(f"{next(keys, ' ')} ", "accent"), (value, "")]
            if value
            else [("0 ", "accent"), ("none", "muted")]
            for value in self.values
        ]


class TypedValueDialog(FilteredDialog[str]):
    def __init__(self, title: str, values: Sequence[str], chosen: Callable[[str], None]) -> None:
        super().__init__(title, values, chosen, HINT)
        self._in_use = values
        self.make_room_for(len(values) + 1)

    def matching(self, typed: str) -> Sequence[str]:
        typed = " ".join(typed.split())
        if not typed:
            return self._in_use
        longer = [value for value in self._in_use if value.startswith(typed) and value != typed]
        return [typed, *longer] if typed in self._in_use else [*longer, typed]

    def lines(self, width: int) -> Sequence[Line]:
        return [
            [(value, ""), ("" if value in self._in_use else " (new)", "muted")]
            if value
            else [("none", "muted")]
            for value in self.values
        ]
