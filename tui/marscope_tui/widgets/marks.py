"""The marks on a document's text: the pronoun, its numbered candidates and its gold chain."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from marscope.annotate.choices import Choice
from marscope.annotate.question import Question
from marscope.core.document import Span
from marscope_tui.widgets.lines import Piece, width_of
from marscope_tui.widgets.wrapping import Row
from marscope_tui.wording import shorten

NAME_WIDTH = 10
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"


class Marks:
    """Styles over spans, and glyphs that stand `before` a span's start or `after` its end."""

    def __init__(self, case: Question | None, highlighted: Choice | None) -> None:
        self.styles: list[tuple[Span, str]] = []
        self.before: dict[int, list[Piece]] = defaultdict(list)
        self.after: dict[int, list[Piece]] = defaultdict(list)
        if case is None:
            return
        if highlighted:
            self._number_candidates(case)
        for mention in case.chain:
            self.styles += [(span, "chain") for span in mention.spans]
            self.before[mention.spans[0].start].append(("★", "gold"))
        self._name_answers(case)
        if highlighted:
            self.styles += [(span, "cursor") for span in highlighted.spans]
        self._enclose(case.span, "pronoun", "▶◀", "accent")

    def _number_candidates(self, case: Question) -> None:
        for choice in case.choices:
            if choice.number and choice.head:
                glyphs = self.before[choice.spans[0].start]
                separator = "˙" if glyphs else ""
                glyphs.append((separator + SUPERSCRIPTS[choice.number], "accent"))
                self.styles.append((choice.head, "candidate"))

    def _name_answers(self, case: Question) -> None:
        """Where systems are compared."""
        for choice in case.choices:
            if choice.chosen_by and choice.spans:
                names = ", ".join(shorten(name, NAME_WIDTH) for name in choice.chosen_by)
                words = choice.head or choice.spans[-1]
                self.styles.append((words, "candidate"))
                self.after[words.end].append((f"(◆{names})", "accent"))

    def select(self, current: Span, kept: Sequence[Span]) -> None:
        """Show the spans that the user is marking."""
        for span in {current, *kept}:
            if span == current:
                self._enclose(span, "cursor", "⟦⟧", "accent strong")
            else:
                self._enclose(span, "good", "⟦⟧", "good strong")

    def _enclose(self, span: Span, style: str, brackets: str, bracket_style: str) -> None:
        self.styles.append((span, style))
        self.before[span.start].append((brackets[0], bracket_style))
        self.after[span.end].append((brackets[1], bracket_style))

    def glyph_widths(self) -> list[tuple[int, int]]:
        """The offset of each character that has glyphs beside it, and their width."""
        before = [(start, width_of(glyphs)) for start, glyphs in self.before.items()]
        after = [(end - 1, width_of(glyphs)) for end, glyphs in self.after.items()]
        return sorted(before + after)

    def pieces(self, text: str, row: Row) -> list[tuple[int, Piece]]:
        """What a row shows, each piece with the offset at which it stands."""
        in_row = [
            (span, style)
            for span, style in self.styles
            if span.start < row.end and span.end > row.start
        ]
        edges = {row.start, row.end}
        edges |= {edge for span, _ in in_row for edge in span if row.start < edge < row.end}
        edges |= {edge for edge in range(row.start, row.end) if edge in self.before}
        pieces = [(row.start, (row.margin, "muted"))]
        for start, end in pairwise(sorted(edges)):
            styles = ["strong"] if row.is_heading else []
            styles += [style for span, style in in_row if span.start <= start < span.end]
            pieces += [(start, glyph) for glyph in self.before.get(start, ())]
            pieces.append((start, (text[start:end], " ".join(styles))))
            pieces += [(end - 1, glyph) for glyph in self.after.get(end, ())]
        return pieces
