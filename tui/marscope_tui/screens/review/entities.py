"""The entities of the annotator's layout: the rows to choose from, and the pane of all chains."""

from collections.abc import Sequence
from typing import ClassVar

from rich.cells import cell_len
from textual.binding import BindingType

from marscope.annotate.choices import Choice
from marscope.annotate.entities.overview import Overview, Referent
from marscope.core.document import Entity, Span
from marscope_tui.widgets.chain_marks import hue_of, subscript
from marscope_tui.widgets.lines import Line, Piece, width_of
from marscope_tui.widgets.menu import PAGES, Menu
from marscope_tui.wording import fit, in_context, shorten

# The cursor, the key, and the marks for gold and the answer.
MARGIN = 6
SHARE_WIDTH = 5
WIDEST_NAME = 30
TYPE_WIDTH = 8


def entity_row(choice: Choice, text: str, width: int) -> Line:
    """The entity's name and number, its nearest mention in context, and its share."""
    key = str(choice.number or " ") if choice.mention else "x"
    line: list[Piece] = [
        (f"{key} ", "accent"),
        ("★" if choice.is_gold else " ", "gold"),
        ("◆ " if choice.is_answer else "  ", "accent"),
    ]
    room = width - MARGIN - SHARE_WIDTH
    if choice.referent and choice.spans:
        name_width = min(room // 3, WIDEST_NAME)
        line += named(choice.referent, choice.text, name_width)
        line += mention_in_context(text, choice.spans, room - name_width)
    else:
        line.append((fit(choice.text, room), ""))
    if choice.share and choice.share >= 0.005:
        line.append((f"{choice.share:{SHARE_WIDTH}.0%}", "strong" if choice.is_answer else "muted"))
    return line


def named(referent: Referent, name: str, width: int) -> Line:
    """Exactly `width` cells. The number tells two entities with one name apart."""
    label = subscript(referent)
    label = shorten(name, width - 1 - len(label)) + label
    return [(fit(label, width), hue_of(referent))]


def mention_in_context(text: str, spans: Sequence[Span], width: int) -> Line:
    before, words, after = in_context(text, Span(spans[0].start, spans[-1].end), width - 2)
    line = [(f"{before}[", "muted"), (words, ""), (f"]{after}", "muted")]
    return [*line, (" " * (width - width_of(line)), "")]


class EntityPane(Menu):
    """Gold's chains, the largest first. Only the lines in view are made."""

    BINDINGS: ClassVar[list[BindingType]] = [*PAGES]
    needs_double_click = True

    def __init__(self) -> None:
        super().__init__()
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
        number = f"{referent.number:>3} "
        count = f" {shorten(gold.description(entity).type, TYPE_WIDTH)}".rstrip()
        count += f" {len(gold.mentions(entity)):>2}"
        name = fit(self._overview.name(referent), self._width - 2 - cell_len(number + count))
        return [(number + name, hue_of(referent)), (count, "muted")]
