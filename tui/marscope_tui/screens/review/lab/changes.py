"""The pronouns whose answers a rule or a switch has changed."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import ClassVar

from textual.binding import Binding, BindingType

from marscope.annotate.session import Session
from marscope.annotate.trial import changed_pronouns
from marscope.core.arrays import NOTHING, Ints
from marscope.evaluation.corpus import CorpusEntry
from marscope_tui.widgets.dialog import Dialog
from marscope_tui.widgets.lines import Line, Piece
from marscope_tui.wording import fit, in_context

VERDICT_WIDTH = 10


class ChangesDialog(Dialog[int]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+g", "dismiss", "Close", id="changes")]
    heading_lines = 1

    def __init__(
        self, session: Session, reference: Ints, cause: str, chosen: Callable[[int], None]
    ) -> None:
        self._run = session.run
        self._reference = reference
        self._before = self._run.judged(reference)
        self._rows = lru_cache(maxsize=1)(self._make_rows)
        numbers = changed_pronouns(self._run, reference, session.in_slice)
        super().__init__(f"Answers that {cause} changed: {len(numbers)}", numbers, chosen)
        self.options.border_subtitle = "⏎ go there · Esc close"
        here = session.question.number if session.question else None
        if here is not None and here in self.values:
            self.options.cursor = self.values.index(here)

    def lines(self, width: int) -> Sequence[Line]:
        return self._rows(width)

    def _make_rows(self, width: int) -> list[Line]:
        answer_width = min(width // 7, 16)
        heading = " " * VERDICT_WIDTH + fit("was", answer_width + 1) + "now"
        return [[(heading, "muted")], *(self._row(p, width, answer_width) for p in self.values)]

    def _row(self, number: int, width: int, answer_width: int) -> Line:
        document, pronoun = self._run.corpus.locate(number)
        entry = self._run.corpus.entries[document]
        was, now = (_head(entry, heads[number]) for heads in (self._reference, self._run.heads))
        room = width - VERDICT_WIDTH - 2 * (answer_width + 1)
        span = entry.analysis.anaphor_span(pronoun)
        before, words, after = in_context(entry.document.text, span, room)
        return [
            self._verdict(number),
            (fit(was, answer_width) + " ", "muted"),
            (fit(now, answer_width) + " ", "strong"),
            (before, ""),
            (words, "accent strong"),
            (after, ""),
        ]

    def _verdict(self, number: int) -> Piece:
        before, after = self._before, self._run.verdicts
        if not after.known[number]:
            label, style = "? no gold", "muted"
        elif before.correct[number] == after.correct[number]:
            label, style = "· right" if after.correct[number] else "· wrong", "muted"
        elif after.correct[number]:
            label, style = "✓ fixed", "good"
        else:
            label, style = "✗ broken", "bad"
        return label.ljust(VERDICT_WIDTH), style


def _head(entry: CorpusEntry, word: int) -> str:
    if word == NOTHING:
        return "–"
    return entry.document.prose.quote(entry.analysis.syntax.word_span(word))
