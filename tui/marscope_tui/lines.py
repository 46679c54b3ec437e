"""Widgets that paint only the lines in view, from plain text that is never read as markup."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from marscope_tui.wording import harmless

# Text, and the names of its inks separated by spaces. The style sheet defines the inks.
Piece = tuple[str, str]
Line = Sequence[Piece]

INKS = "strong muted faint good bad gold accent pronoun candidate chain cursor"


def width_of(line: Line) -> int:
    return sum(cell_len(text) for text, _ in line)


def inked(line: Line, ink: str) -> Line:
    """Muted text would be hard to read on another ink's background."""
    return [(text, f"{inks.replace('muted', '')} {ink}") for text, inks in line]


def fill(groups: Iterable[Line], width: int, gap: str = "  ", indent: int = 0) -> list[Line]:
    """Set groups side by side, going to a new line between words only if a group is too long."""
    lines: list[list[Piece]] = []
    for group in groups:
        if lines and width_of(lines[-1]) + len(gap) + width_of(group) <= width:
            lines[-1] += [(gap, "muted"), *group]
            continue
        lines.append([])
        for text, inks in group:
            for index, word in enumerate(text.split(" ")):
                spaced = " " * bool(index) + word
                if word and lines[-1] and width_of(lines[-1]) + cell_len(spaced) > width:
                    lines.append([(" " * indent, "")])
                    spaced = word
                lines[-1].append((spaced, inks))
    return list(lines)


class Lines(ScrollView, can_focus=False, inherit_bindings=False):
    """Subclasses lay out their lines for a width. The first `pinned` lines do not scroll."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {f"ink-{ink}" for ink in INKS.split()}
    ALLOW_SELECT = False
    pinned = 0

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._lines: Sequence[Line] = []
        self._painted: dict[int, tuple[Line, str]] = {}
        self._width = self._height = 0
        self._style_of = lru_cache(maxsize=None)(self._mix)

    def lay_out(self, width: int) -> Sequence[Line]:
        raise NotImplementedError

    def measure(self, width: int) -> int:
        """Prepare the lines and count them. Override it with `line` to make lines on demand."""
        self._lines = self.lay_out(width)
        return len(self._lines)

    def line(self, index: int) -> Line:
        return self._lines[index]

    def redraw(self) -> None:
        """Lay out again, and repaint the lines that changed: painting is most of a key's time."""
        width, _ = self._width, self._height = self.size
        if not width:
            return
        # A reactive size would lay out the whole screen again at every key.
        self.set_reactive(Lines.virtual_size, Size(width, self.measure(width - 1)))
        self._scroll_update(self.virtual_size)
        self.scroll_to_line(self.scroll_offset.y)
        self.reveal()
        self.repaint()

    def repaint(self) -> None:
        stale = [y for y in range(self._height) if self._painted.get(y) != self._visible(y)]
        if stale:
            self.refresh(*(Region(0, y, self._width, 1) for y in stale))

    def scroll_to_line(self, top: int) -> None:
        self.scroll_y = self.scroll_target_y = max(min(top, self.max_scroll_y), 0)

    def reveal(self) -> None:
        """Scroll to what matters, after new lines are laid out."""

    def on_resize(self) -> None:
        self._painted.clear()
        self.redraw()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._style_of.cache_clear()

    def _visible(self, y: int) -> tuple[Line, str]:
        """The line at this height, and the scroll bar's cell beside it."""
        top, total, height = self.scroll_offset.y, self.virtual_size.height, self._height
        index = y if y < self.pinned else y + top
        thumb = (
            total > height and top * height // total <= y <= (top + height - 1) * height // total
        )
        return self.line(index) if index < total else (), "▐" if thumb else " "

    def render_line(self, y: int) -> Strip:
        if not self._width:
            return Strip.blank(self.size.width, self.rich_style)
        line, thumb = self._painted[y] = self._visible(y)
        segments = [
            Segment(harmless("".join(text for text, _ in pieces)), self._style_of(inks))
            for inks, pieces in groupby(line, key=itemgetter(1))
        ]
        segments = Segment.adjust_line_length(segments, self._width - 1, self._style_of(""))
        return Strip([*segments, Segment(thumb, self._style_of("faint"))], self._width)

    def _mix(self, inks: str) -> Style:
        style, (_, paper) = self.rich_style, self.background_colors
        for ink in inks.split():
            styles = self.get_component_styles(f"ink-{ink}")
            style += styles.partial_rich_style
            if styles.has_rule("color"):  # A terminal has no transparency, so blend it here.
                style += Style(color=(paper + styles.color).rich_color)
        return style


class Menu(Lines, can_focus=True):
    """Lines with a cursor."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "move(1)", "Down", id="down"),
        Binding("k,up", "move(-1)", "Up", id="up"),
        Binding("home", "move(-1000000)", "First", id="first"),
        Binding("end", "move(1000000)", "Last", id="last"),
        Binding("enter", "choose", "Choose", id="choose"),
    ]
    clicks_to_choose = 1
    cursor = 0

    def __init__(
        self, chosen: Callable[[], object], moved: Callable[[], object] = lambda: None
    ) -> None:
        """Callbacks rather than messages, so that the next key cannot overtake a choice."""
        super().__init__()
        self._chosen, self._moved = chosen, moved

    @property
    def _rows(self) -> int:
        return len(self._lines) - self.pinned

    @property
    def shows_cursor(self) -> bool:
        return True

    def line(self, index: int) -> Line:
        line = super().line(index)
        if index - self.pinned != self.cursor or not self.shows_cursor:
            return [(" ", ""), *line]
        rest = " " * (self._width - width_of(line))
        return inked([("▸", "accent"), *line, (rest, "")], "cursor")

    def reveal(self) -> None:
        if (room := self._height - self.pinned) > 0:
            self.scroll_to_line(min(max(self.scroll_offset.y, self.cursor - room + 1), self.cursor))

    def action_move(self, by: int) -> None:
        # A key typed ahead may come before the first layout.
        rows = self._rows if self._width else len(self.lay_out(80)) - self.pinned
        self.cursor = max(min(self.cursor + by, rows - 1), 0)
        self.reveal()
        self.repaint()
        self._moved()

    def action_choose(self) -> None:
        self._chosen()

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) and at.y >= self.pinned:
            row = at.y + self.scroll_offset.y - self.pinned
            if row < self._rows:
                self.action_move(row - self.cursor)
                if event.chain == self.clicks_to_choose or self.clicks_to_choose == 1:
                    self.action_choose()
