"""The edits that have been made, the latest first."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from marscope.store.history import IN_FORCE, SUPERSEDED, Step, states_of
from marscope_tui.widgets.dialog import Dialog
from marscope_tui.widgets.lines import Line
from marscope_tui.wording import fit, local_time


class HistoryDialog(Dialog[Step]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("h", "dismiss", "Close", id="history")]

    def __init__(self, steps: Sequence[Step], chosen: Callable[[Step], None]) -> None:
        super().__init__("History, the latest first", steps, chosen)
        self.states = states_of(reversed(steps))
        self.options.border_subtitle = "⏎ go there · Esc close"

    def lines(self, width: int) -> Sequence[Line]:
        return [_row(step, self.states[step], width) for step in self.values]


def _row(step: Step, states: list[str], width: int) -> Line:
    record = step.record
    _, _, time_without_year = local_time(record.time).partition("-")
    origin = f"{time_without_year} {fit(record.annotator, 9)} {fit(record.document, width // 5)} "
    room = width - 24 - width // 5
    state = states[-1]
    if state == SUPERSEDED and IN_FORCE in states:
        state = IN_FORCE
    if state == IN_FORCE:
        return [(origin, "muted"), (fit(str(step), room), "")]
    style = "muted" if state == SUPERSEDED else "bad"
    return [(origin + fit(str(step), room - len(state) - 1), "muted"), (f" {state}", style)]
