"""A search of the text, with each occurrence in its context."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from marscope.annotate.marker import occurrences
from marscope.core.document import Document, Span
from marscope_tui.widgets.dialog import FilteredDialog
from marscope_tui.widgets.lines import Line
from marscope_tui.wording import counted, fit, in_context

MOST_LISTED = 300
NAME_WIDTH = 16
ROWS = 30


class Occurrence(NamedTuple):
    document: int
    span: Span


class SearchDialog(FilteredDialog[Occurrence]):
    """The list begins at the user's place, goes on to the end, and then from the beginning."""

    def __init__(
        self,
        documents: Sequence[Document],
        here: Occurrence,
        words: str,
        chosen: Callable[[Occurrence], None],
    ) -> None:
        super().__init__("Search", [], chosen, "the beginning of a word, or several words")
        self.documents = documents
        self.here = here
        self.input.value = words
        self.input.select_on_focus = True
        self.make_room_for(ROWS)

    def matching(self, typed: str) -> list[Occurrence]:
        current = self.here.document
        found = self._in_document(current, typed)
        listed = [hit for hit in found if hit.span.start > self.here.span.start]
        listed += [hit for hit in found if hit.span.start <= self.here.span.start]
        for number in (*range(current + 1, len(self.documents)), *range(current)):
            if len(listed) > MOST_LISTED:
                break
            listed += self._in_document(number, typed)

        title = f"{counted(len(found), 'occurrence')} in this document"
        if len(listed) > MOST_LISTED:
            title += f" · the next {MOST_LISTED} are listed"
        elif len(listed) > len(found):
            title += f", {len(listed) - len(found)} in others"
        self.options.border_title = title if typed.strip() else "Search"
        return listed[:MOST_LISTED]

    def _in_document(self, number: int, words: str) -> list[Occurrence]:
        spans = occurrences(words, self.documents[number].text)
        return [Occurrence(number, span) for span in spans]

    def lines(self, width: int) -> Sequence[Line]:
        longest = max(len(document.id) for document in self.documents)
        name_width = min(longest + 2, NAME_WIDTH) if len(self.documents) > 1 else 0
        lines: list[Line] = []
        for number, span in self.values:
            document = self.documents[number]
            before, words, after = in_context(document.text, span, width - name_width)
            name = fit(document.id, name_width - 1) + " " if name_width else ""
            lines.append([(name, "muted"), (before, ""), (words, "accent strong"), (after, "")])
        return lines
