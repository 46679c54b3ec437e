"""What shows until the review opens: the progress of loading."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.screen import Screen

from marscope_tui.loading import Progressed
from marscope_tui.widgets.lines import Line, Lines, bar, width_of
from marscope_tui.wording import shorten

BAR_WIDTH = 40


class Waiting(Lines):
    """Nothing in it is animated, because Textual would go on repainting it under the review."""

    progress = Progressed("Opening…", None)

    def lay_out(self, width: int) -> Sequence[Line]:
        task, done = shorten(self.progress.task, width), self.progress.done or 0
        filled = bar(round(2 * BAR_WIDTH * done))
        lines: list[Line] = [
            [("marscope", "accent strong")],
            [],
            [(task, "")],
            [(filled, "accent"), ("━" * (BAR_WIDTH - len(filled)), "faint")],
            [],
            [("q quits", "muted")],
        ]
        centred = [[(" " * ((width - width_of(line)) // 2), ""), *line] for line in lines]
        return [*[()] * ((self.size.height - len(lines)) // 2), *centred]


class LoadingScreen(Screen[None]):
    def __init__(self) -> None:
        super().__init__()
        self.waiting = Waiting()

    def compose(self) -> ComposeResult:
        yield self.waiting

    def on_progressed(self, event: Progressed) -> None:
        self.waiting.progress = event
        self.waiting.redraw()
