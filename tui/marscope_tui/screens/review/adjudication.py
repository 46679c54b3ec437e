"""The review, kept to the points on which annotators differ, with a key for each side."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from marscope.agreement.adjudication import Adjudication
from marscope.agreement.disputes import Dispute, Statement
from marscope.annotate.session import Place, Session
from marscope.core.document import Document, Spans
from marscope.evaluation.corpus import Corpus
from marscope.pipeline.inputs import Inputs
from marscope_tui.screens.review.screen import ReviewScreen
from marscope_tui.widgets.bars import Hint
from marscope_tui.widgets.lines import Line, Lines, width_of
from marscope_tui.wording import fit, in_context, shorten

SIDE_KEYS = "abcde"
NAMES_WIDTH = 18
NARROWEST_CONTEXT = 16


class Stance(NamedTuple):
    """What one or more sides say. `side` is the first of them."""

    side: int
    names: str
    statement: Statement


def positions(dispute: Dispute, names: Sequence[str]) -> list[Stance]:
    """Sides that say the same share a row."""
    found: dict[object, Stance] = {}
    for side, statement in enumerate(dispute.statements):
        if statement is None:
            continue
        name = names[side]
        said = statement.words, statement.places
        if same := found.get(said):
            note = " · ".join(filter(None, (same.statement.note, statement.note)))
            both = statement._replace(note=note, unsure=same.statement.unsure and statement.unsure)
            found[said] = Stance(same.side, f"{same.names}, {name}", both)
        else:
            found[said] = Stance(side, name, statement)
    return list(found.values())


class Opinions(Lines):
    """What each annotator says of the mention, with the context of what it is linked to."""

    dispute: Dispute | None = None
    progress = ""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self.names = names
        self.styles.height = min(len(names), len(SIDE_KEYS)) + 1

    def show(self, dispute: Dispute | None, progress: str) -> None:
        self.dispute = dispute
        self.progress = progress
        self.redraw()

    def lay_out(self, width: int) -> Sequence[Line]:
        heading = [(self.progress, "muted")]
        if not self.dispute:
            return [heading, [("The annotators do not differ here.", "muted")]]
        if self.dispute.question:
            heading += [(" · Are these one entity? ", "strong"), ("=", "accent strong")]
            heading.append((" says yes", "strong"))
        rows = positions(self.dispute, self.names)
        names_width = min(max(len(row.names) for row in rows), NAMES_WIDTH)
        text = self.dispute.entry.document.text
        lines: list[Line] = [heading]
        for key, (_, names, statement) in zip(SIDE_KEYS, rows, strict=False):
            line = [(f"{key} ", "accent strong"), (fit(names, names_width), "muted")]
            line.append((f"  {shorten(statement.words, width // 2)}", "strong"))
            if statement.unsure:
                line.append((" ⚑ unsure", "gold"))
            if statement.note:
                line.append((f"  {statement.note}", "gold"))
            room = min(width - width_of(line) - 6, 70)
            if len(statement.places) == 1 and room >= NARROWEST_CONTEXT:
                before, words, after = in_context(text, statement.places[0], room)
                line += [(f"  {before.lstrip()}[", "muted"), (words, ""), (f"]{after}", "muted")]
            lines.append(line)
        return lines


def _side_bindings(keys: str) -> list[BindingType]:
    """The review's keys, with these taken for the sides."""
    sides = [
        Binding(key, f"side({row})", f"Side with row {key}", id=f"side-{key}")
        for row, key in enumerate(keys)
    ]
    return [*(binding for binding in ReviewScreen.KEYS if binding.key not in set(keys)), *sides]


def _hints(keys: str) -> tuple[Hint, ...]:
    return (
        Hint(0, keys, "take that side"),
        Hint(1, "=", "one entity"),
        Hint(1, "1-9", "pick"),
        Hint(2, "x", "none"),
        Hint(2, "m", "mark"),
        Hint(0, "n/N", "dispute"),
        Hint(1, "u", "undo"),
        Hint(-1, "?", "help"),
        Hint(3, "q", "quit"),
    )


class AdjudicationScreen(ReviewScreen):
    BINDINGS: ClassVar[list[BindingType]] = _side_bindings("ab")
    HINTS = _hints("a/b")

    def __init__(
        self,
        adjudications: Sequence[Adjudication],
        names: Sequence[str],
        session: Session,
        inputs: Inputs,
        document_count: int,
    ) -> None:
        super().__init__(session, inputs, document_count)
        self.adjudications = {
            _address(adjudication.comparison.entry.document): adjudication
            for adjudication in adjudications
        }
        self.opinions = Opinions(names)
        self.state.has_begun = True  # It opens at the first open dispute, not at the bookmark.
        self.welcome.display = False
        self._has_found_start = False
        self.state.unit = "dispute"
        self.state.when_blind = "The system's answers stay hidden from the judge"
        session.blind = True
        session.agenda = self._agenda

    def compose(self) -> ComposeResult:
        for widget in super().compose():
            if widget is self.panel:
                yield self.opinions
            yield widget

    def _agenda(self, corpus: Corpus, only_open: bool) -> list[Place]:
        places = []
        for number, entry in enumerate(corpus.entries):
            if adjudication := self.adjudications.get(_address(entry.document)):
                disputes = (
                    adjudication.open_disputes(entry.key) if only_open else adjudication.disputes
                )
                places += [Place(number, dispute.mention_in(entry.key)) for dispute in disputes]
        return places

    @property
    def _adjudication(self) -> Adjudication | None:
        return self.adjudications.get(_address(self.session.entry.document))

    @property
    def _dispute(self) -> Dispute | None:
        question, key = self.session.question, self.session.entry.key
        if not question or not self._adjudication:
            return None
        at: dict[Spans, Dispute] = {d.mention_in(key).spans: d for d in self._adjudication.disputes}
        return at.get(question.mention.spans)

    def draw(self, keep_cursor: bool = False) -> None:
        session = self.session
        if not self._has_found_start:
            waiting = self._agenda(session.corpus, only_open=True)
            if waiting:
                session.open_mention(*waiting[0])
            self._has_found_start = bool(waiting) or not self.work
            keep_cursor = False
        super().draw(keep_cursor)
        total = sum(len(adjudication.disputes) for adjudication in self.adjudications.values())
        left = len(self._agenda(session.corpus, only_open=True))
        dispute = self._dispute
        progress = f"{left} of {total} disputes open" if left else f"All {total} disputes settled"
        if left and dispute and dispute.is_settled(session.entry.key):
            progress += " · this one is settled"
        self.opinions.show(dispute, progress)

    def action_side(self, row: int) -> None:
        adjudication, dispute = self._adjudication, self._dispute
        rows = positions(dispute, self.opinions.names) if dispute else []
        if adjudication and dispute and row < len(rows):
            key = self.session.entry.key
            self.decide(lambda case: adjudication.edits_for_side(key, dispute, rows[row].side))
        else:
            self.say("Nobody has that side here. Press w to go to an open dispute.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """The disputes are those of one scope and of these documents."""
        return action not in ("scope", "open", "blind", "reload")

    def action_merge(self) -> None:
        adjudication, dispute, key = self._adjudication, self._dispute, self.session.entry.key
        if adjudication and dispute and dispute.question and not dispute.is_settled(key):
            self.decide(lambda case: adjudication.edits_for_merge(key, dispute))
        else:
            super().action_merge()


class ManySidedScreen(AdjudicationScreen):
    BINDINGS: ClassVar[list[BindingType]] = _side_bindings(SIDE_KEYS)
    HINTS = _hints("a-e")


def screen_for(names: Sequence[str]) -> type[AdjudicationScreen]:
    return ManySidedScreen if len(names) > 2 else AdjudicationScreen


def _address(document: Document) -> tuple[Path | None, str]:
    """It names a document alike in two readings of the same file."""
    return document.path, document.id
