"""A switch for every indicator and filter."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from marscope.mars.rules import Indicator, Rule
from marscope.mars.settings import Settings
from marscope_tui.lines import Line, Menu
from marscope_tui.wording import fit, number

WEIGHT_STEP = 0.5


class Switches(Menu):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "choose", "Flip the switch", id="flip"),
        Binding("plus,equals_sign", "weigh(1)", "Raise the weight", id="heavier"),
        Binding("minus", "weigh(-1)", "Lower the weight", id="lighter"),
    ]

    def __init__(
        self, settings: Settings, changed: Callable[[Settings], object], moved: Callable[[], object]
    ) -> None:
        super().__init__(lambda: changed(self.settings.flipped(self.rule)), moved)
        self.settings, self._changed = settings, changed

    @property
    def rule(self) -> Rule:
        return self.settings.method.rules[self.cursor]

    @property
    def shows_cursor(self) -> bool:
        return self.screen.focused is self

    def show(self, settings: Settings) -> None:
        if settings is not self.settings:
            self.settings = settings
            self.cursor = min(self.cursor, len(settings.method.rules) - 1)
            self.redraw()

    def lay_out(self, width: int) -> Sequence[Line]:
        lines: list[Line] = []
        for rule in self.settings.method.rules:
            on, weight = self.settings.is_on(rule), self.settings.weight(rule)
            factor = f" ×{number(weight)}" if weight != 1 else ""
            lines.append(
                [
                    ("■ ", "good") if on else ("□ ", "muted"),
                    (f"{rule.id:8}", "strong" if on else "muted"),
                    (fit(rule.name, width - 11 - len(factor)), "" if on else "muted"),
                    (factor, "accent"),
                ]
            )
        return lines

    def action_weigh(self, direction: int) -> None:
        if isinstance(rule := self.rule, Indicator):
            weight = self.settings.weight(rule) + direction * WEIGHT_STEP
            self._changed(self.settings.weighted(rule, weight))
        else:
            self.notify("A filter has no weight: Space turns it on or off.")
