"""Marking some words: the keys move and stretch a span, and the top line says what it is."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Label

from marscope.annotate.marker import Marker, Marking
from marscope.annotate.session import Session
from marscope.core.document import Mention, Span
from marscope.core.edits import Edit
from marscope.core.errors import MarscopeError
from marscope.core.printable import harmless
from marscope_tui.widgets.bars import Hint, HintsBar, InfoBar, Item
from marscope_tui.widgets.lines import Line, Piece, width_of
from marscope_tui.widgets.marks import Marks
from marscope_tui.widgets.prompt import TextInput
from marscope_tui.widgets.text import TextPane
from marscope_tui.wording import shorten

# For the pronoun and the arrow, before the marked words.
STATUS_MARGIN = 16
# Two lines, so that a small screen shows every key.
MOVING_HINTS = (
    Hint(0, "←/→", "word"),
    Hint(0, "↑/↓", "noun phrase"),
    Hint(1, "PgUp/PgDn", "sentence"),
    Hint(0, "/", "find"),
    Hint(0, "Space", "keep as a part"),
)
SHAPING_HINTS = (
    Hint(0, "+/-", "wider/narrower"),
    Hint(0, "[ ]", "grow"),
    Hint(0, "{ }", "shrink"),
    Hint(1, "c", "clause"),
    Hint(0, "⏎", "save"),
    Hint(0, "Esc", "cancel"),
    Hint(-1, "?", "help"),
)


class MarkedText(TextPane):
    def __init__(self, marker: Marker) -> None:
        super().__init__()
        self.marker = marker

    def marks(self, part: Span) -> Marks:
        marks = super().marks(part)
        marks.select(self.marker.span, self.marker.kept)
        return marks

    def reveal(self) -> None:
        """Keep the marked span in view, and the pronoun too if both fit."""
        if self.overview:
            self.keep_in_view(self.marker.span)
        if self.overview or not self._page or not self.case:
            return
        rows = [self._page.row_at(edge) for edge in self.marker.span]
        with_pronoun = [*rows, self._page.row_at(self.case.span.start)]
        if max(with_pronoun) - min(with_pronoun) < self._height - 2:
            rows = with_pronoun
        if not self.shows_rows(min(rows), max(rows)):
            self.scroll_to_line((min(rows) + max(rows) - self._height) // 2 + 1)


class MarkScreen(Screen[Edit]):
    """Its result is the edit that the marked words make."""

    AUTO_FOCUS = ""  # Letters are commands until / opens the search.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "step(-1)", "The word before", id="word-before"),
        Binding("right,l", "step(1)", "The word after", id="word-after"),
        Binding("up,k", "step_phrase(-1)", "The noun phrase before", id="phrase-before"),
        Binding("down,j", "step_phrase(1)", "The noun phrase after", id="phrase-after"),
        Binding("pageup,K", "step_sentence(-1)", "The sentence before", id="sentence-before"),
        Binding("pagedown,J", "step_sentence(1)", "The sentence after", id="sentence-after"),
        Binding(
            "left_square_bracket,shift+left", "stretch(1, 0)", "Add the word before", id="grow-left"
        ),
        Binding(
            "right_square_bracket,shift+right",
            "stretch(0, 1)",
            "Add the word after",
            id="grow-right",
        ),
        Binding("left_curly_bracket", "stretch(-1, 0)", "Drop the first word", id="drop-first"),
        Binding("right_curly_bracket", "stretch(0, -1)", "Drop the last word", id="drop-last"),
        Binding("plus,equals_sign", "enclose", "Grow to the phrase around", id="enclose"),
        Binding("minus", "narrow", "Shrink to a phrase inside", id="narrow"),
        Binding("slash", "search", "Find words", id="find"),
        Binding("n", "find(-1)", "The match before", id="match-before"),
        Binding("N", "find(1)", "The match after", id="match-after"),
        Binding("space", "keep", "Keep as one part of several, or let go", id="keep"),
        Binding("c", "clause", "Take the antecedent as a clause, or not", id="clause"),
        Binding("e", "exact", "Take a word alone, or the mention that it heads", id="exact"),
        Binding("enter", "save", "Save", id="save"),
        Binding("escape,m", "cancel", "Cancel", id="back"),
    ]

    def __init__(self, session: Session, marking: Marking) -> None:
        super().__init__()
        self.entry = session.entry
        self.markables = session.overview.markables
        self.case = session.question
        self.overview = session.overview if session.is_by_entity or not self.case else None
        self.marking = marking
        self.marker = Marker(self.entry, marking.start)
        self.as_clause = False
        self.is_exact = not marking.is_antecedent
        self._has_asked = False
        self.status = InfoBar()
        self.text = MarkedText(self.marker)
        self.text.border_title = Content(harmless(marking.title))
        self.input = TextInput(hint="the beginning of a word; ⏎ stays there")
        self.search = Horizontal(Label("find "), self.input, id="find")
        self.search.display = False
        self.moves = HintsBar()
        self.footer = HintsBar()

    def compose(self) -> ComposeResult:
        yield self.status
        yield self.text
        yield self.search
        yield self.moves
        yield self.footer

    def on_mount(self) -> None:
        self.moves.show_hints(MOVING_HINTS)
        has_clauses = self.marking.is_antecedent
        self.footer.show_hints([hint for hint in SHAPING_HINTS if has_clauses or hint.keys != "c"])
        self.draw()

    def draw(self, problem: str = "") -> None:
        self._has_asked = False
        self.text.show(self.entry.document, self.case, None, self.overview)
        status: Line = [(problem, "bad")] if problem else self._description()
        if self.case and self.marking.is_antecedent:
            status = [(shorten(self.case.text, 20), "accent strong"), (" → ", "muted"), *status]
        self.status.show([Item(0, status)])

    @property
    def _spans(self) -> list[Span]:
        """As an antecedent, one word stands for the mention that it heads."""
        if self.is_exact:
            return self.marker.spans
        return sorted({self.markables.widened(span, self.as_clause) for span in self.marker.spans})

    def _edit(self) -> Edit:
        return self.marking.edit_for(self._spans, self.as_clause)

    def _description(self) -> Line:
        """What would be saved. A star says that gold has that mention already."""
        try:
            edit = self._edit()
        except MarscopeError as error:
            return [(str(error), "bad" if self.marking.is_antecedent else "muted")]
        mentions = edit.antecedents or (edit.mention,)
        first = mentions[0]
        remarks: list[Piece] = []
        if self.as_clause:
            remarks.append(("  a clause", "muted"))
        elif len(mentions) > 1:
            remarks.append(("  split antecedent", "muted"))
        elif self.marking.is_antecedent and first.heads[0] > edit.head:
            remarks.append(("  cataphor", "muted"))
        other = self.entry.key.counterpart(first)
        if self._spans != self.marker.spans:
            remarks.append(("  e takes the word alone", "muted"))
        elif other and other.spans not in (first.spans, edit.mention.spans):
            remarks.append((f"  gold has {self._quoted(other, 16)} with the same head", "gold"))
        room = max((self.app.size.width - STATUS_MARGIN - width_of(remarks)) // len(mentions), 12)
        words = " + ".join(self._quoted(mention, room) for mention in mentions)
        return [(words, "strong"), *remarks]

    def _quoted(self, mention: Mention, width: int) -> str:
        words = shorten(self.entry.document.prose.quote(*mention.spans), width)
        return f"★{words}" if self.entry.key.gold.entity_of(mention) else words

    # Moving and stretching

    def action_step(self, direction: int) -> None:
        self.marker.step(direction)
        self.draw()

    def action_step_phrase(self, direction: int) -> None:
        self.marker.step_phrase(direction)
        self.draw()

    def action_step_sentence(self, direction: int) -> None:
        self.marker.step_sentence(direction)
        self.draw()

    def action_stretch(self, left: int, right: int) -> None:
        self.marker.stretch(left, right)
        self.draw()

    def action_enclose(self) -> None:
        self.marker.enclose()
        self.draw()

    def action_narrow(self) -> None:
        self.marker.narrow()
        self.draw()

    def action_keep(self) -> None:
        self.marker.keep()
        self.draw()

    def action_clause(self) -> None:
        self.as_clause = self.marking.is_antecedent and not self.as_clause
        self.draw()

    def action_exact(self) -> None:
        self.is_exact = not (self.marking.is_antecedent and self.is_exact)
        self.draw()

    def on_text_pane_clicked(self, event: TextPane.Clicked) -> None:
        self.marker.go_to(Span(event.offset, event.offset + 1))
        self.draw()

    # Finding

    def action_search(self) -> None:
        with self.input.prevent(TextInput.Changed):
            self.input.clear()
        self.search.display = True
        self.set_focus(self.input)

    def _close_search(self) -> None:
        self.search.display = False
        self.set_focus(None)

    def on_input_changed(self) -> None:
        if not self.search.display:
            return
        if self.marking.is_antecedent and self.case:
            self._find(self.case.span.start, -1)
        else:
            self._show_search(self.marker.find_nearest(self.input.value, self.marking.start.start))

    def action_find(self, direction: int) -> None:
        self._find(self.marker.span.start, direction)

    def _find(self, origin: int, direction: int) -> None:
        self._show_search(self.marker.find(self.input.value, origin, direction))

    def _show_search(self, is_found: bool) -> None:
        words = self.input.value
        if is_found or not words:
            self.draw()
        else:
            self.draw(f"No word begins with “{words}”")

    # Leaving

    def action_save(self) -> None:
        if self.search.display:
            self._close_search()
            return
        try:
            edit = self._edit()
        except MarscopeError:
            self.app.bell()
            return
        quotes = map(self.entry.document.prose.quote, self.marker.spans)
        wordless = next((quote for quote in quotes if not any(map(str.isalnum, quote))), None)
        if wordless and not self._has_asked:
            self.draw(f"“{wordless}” has no letter or digit. Save it all the same? ⏎ does.")
            self._has_asked = True
        else:
            self.dismiss(edit)

    def action_cancel(self) -> None:
        if self.search.display:
            self._close_search()
        else:
            self.dismiss()
