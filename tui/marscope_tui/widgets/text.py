"""The pane that shows a document, and keeps the mention in view."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache

from textual import events
from textual.message import Message

from marscope.annotate.choices import Choice
from marscope.annotate.overview import Overview
from marscope.annotate.question import Question
from marscope.core.document import Document, Span
from marscope_tui.widgets.chain_marks import ChainMarks
from marscope_tui.widgets.lines import Line, Lines
from marscope_tui.widgets.marks import Marks
from marscope_tui.widgets.page import SLACK, MarkedWindow, Page
from marscope_tui.widgets.wrapping import wrap

WRAPPINGS_KEPT = 8
LINES_AHEAD = 2


class TextPane(Lines):
    @dataclass
    class Clicked(Message):
        offset: int

    def __init__(self) -> None:
        super().__init__()
        self.document: Document | None = None
        self.case: Question | None = None
        self.choice: Choice | None = None
        self.found: Span | None = None
        self.overview: Overview | None = None
        self._marked_from = 0
        self._page: Page | None = None
        self._follows_choice = False
        self._wrap = lru_cache(WRAPPINGS_KEPT)(wrap)

    def show(
        self,
        document: Document,
        case: Question | None,
        choice: Choice | None,
        overview: Overview | None = None,
    ) -> None:
        """With an `overview`, all its chains are marked."""
        self.overview = overview
        if document is not self.document:
            self.scroll_to_line(0)
        self._follows_choice = case is self.case
        if document is not self.document or case is not self.case or choice is not self.choice:
            self.found = None
        self.document = document
        self.case = case
        self.choice = choice
        self.redraw()

    def show_found(self, span: Span) -> None:
        """Mark what a search has found, and keep it in view until something else is shown."""
        self.found = span
        self.redraw()

    def marks(self, part: Span) -> Marks:
        """They must be right for this part of the text."""
        if self.overview:
            marks: Marks = ChainMarks(self.overview, part, self.case, self.choice)
        else:
            marks = Marks(self.case, self.choice)
        if self.found:
            marks.select(self.found, ())
        return marks

    def measure(self, width: int) -> int:
        if not self.document:
            return 0
        rows = self._wrap(self.document, width - SLACK)
        if self.overview and rows:
            self._marked_from = self.scroll_offset.y
            top = min(self._marked_from, max(len(rows) - self._height, 0))
            window = slice(top, min(top + self._height + 1, len(rows)))
            marks = self.marks(Span(rows[top].start, rows[window.stop - 1].end))
            self._page = MarkedWindow(self.document, rows, window, marks, width)
        else:
            marks = self.marks(Span(0, len(self.document.text)))
            self._page = Page(self.document, rows, marks, width)
        return len(self._page)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if self.overview and self._width and self.scroll_offset.y != self._marked_from:
            self.remeasure()

    def keep_in_view(self, span: Span) -> None:
        """With all chains marked: scroll if a span is out of view, or has no lines after it."""
        if not self._page or not self.document:
            return
        first, last = self._page.row_at(span.start), self._page.row_at(span.end - 1)
        if not self.shows_rows(max(first - 1, 0), min(last + LINES_AHEAD, len(self._page) - 1)):
            rows = self._wrap(self.document, self._width - 1 - SLACK)
            row = bisect_right(rows, span.start, key=lambda row: row.start) - 1
            self.scroll_to_line(row - self._height // 3)
        if not self.shows_rows(*[self._page.row_at(span.start)] * 2):
            self.scroll_to_line(self._page.row_at(span.start) - 1)

    def line(self, index: int) -> Line:
        return self._page.line(index) if self._page else ()

    def shows_rows(self, first: int, last: int) -> bool:
        top = self.scroll_offset.y
        return top <= first <= last < top + self._height

    def reveal(self) -> None:
        """Keep the pronoun in view with as many candidates as fit, and scroll only when needed."""
        page = self._page
        if self.overview:
            if span := self.found or (self.case and self.case.span):
                self.keep_in_view(span)
            return
        if page and self.found:
            self.scroll_to_line(page.row_at(self.found.start) - self._height // 2)
            return
        if not page or not self.case:
            return
        last = min(page.row_at(self.case.span.start) + 1, len(page) - 1)
        highest = last - self._height + 1
        candidate_rows = [
            page.row_at(choice.spans[0].start)
            for choice in self.case.choices
            if choice.spans and (choice.number or choice is self.choice)
        ]
        first = min((row for row in candidate_rows if row >= highest), default=max(last - 1, 0))
        if self._follows_choice and self.choice and self.choice.spans:
            highlighted = page.row_at(self.choice.spans[0].start)
            if highlighted < highest:
                first = highlighted
                last = highlighted + self._height - 2
        if not self.shows_rows(first, last):
            spare_rows = self._height - (last - first + 1)
            self.scroll_to_line(first - spare_rows // 3)

    def on_click(self, event: events.Click) -> None:
        cell = event.get_content_offset(self)
        if not self._page or not cell:
            return
        row = cell.y + self.scroll_offset.y
        if row < len(self._page):
            offset = self._page.offset_at(row, cell.x)
            if offset is not None:
                self.post_message(self.Clicked(offset))
