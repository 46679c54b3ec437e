"""Typing a query, with completion."""

from collections.abc import Callable, Iterable, Sequence
from os.path import commonprefix
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from marscope.annotate.session import Session, Slice
from marscope.core.errors import MarscopeError
from marscope.studies.diagnosis.query import Query, completions
from marscope_tui.widgets.lines import Line, Lines, packed, wrapped
from marscope_tui.widgets.prompt import Prompt

TERM_WIDTH = 14
SYNTAX = (
    "A minus before a term leaves its mentions out, and form:he,she takes either form. Any other "
    "word must be in the mention's sentence."
)
FOR_MEANINGS = "Type the first letter of a term to see what it means."


class Completions(Lines):
    """The terms that could be typed next, each with its meaning; or what is wrong."""

    meanings: Sequence[tuple[str, str]] = ()
    problem = ""

    @property
    def terms(self) -> list[str]:
        return [term for term, _ in self.meanings]

    def show(self, meanings: Sequence[tuple[str, str]] = (), problem: str = "") -> None:
        self.meanings = meanings
        self.problem = problem
        self.redraw()

    def lay_out(self, width: int) -> Sequence[Line]:
        if self.problem:
            return wrapped([(self.problem, "bad")], width)
        terms_alone = packed(([(term, "accent")] for term in self.terms), width)
        if not any(meaning for _, meaning in self.meanings):
            return terms_alone
        if len(self.meanings) > self.size.height:
            return [*terms_alone, [], *wrapped([(f"{FOR_MEANINGS} {SYNTAX}", "muted")], width)]
        explained: list[Line] = [
            [(f"{term:{TERM_WIDTH - 1}} ", "accent"), (meaning, "muted")]
            for term, meaning in self.meanings
        ]
        return [*explained, [], *wrapped([(SYNTAX, "muted")], width)]


class QueryPrompt(Prompt):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "complete", "Complete", id="complete")]

    def __init__(self, session: Session, applied: Callable[[], object]) -> None:
        present = f"{session.slice.label} " if session.slice and session.slice.is_query else ""
        title = "Slice: which mentions should the review keep to?"
        super().__init__(title, present, lambda _: applied())
        self.session = session
        self.input.placeholder = "form:it cause:outscored dist:>1 unreviewed, or any words"
        self.input.border_subtitle = "Tab complete · ⏎ apply (all, if empty) · Esc cancel"
        self.completions = Completions()

    def parts(self) -> Iterable[Widget]:
        yield self.input
        yield self.completions

    def on_mount(self) -> None:
        self.watch(self.input, "selection", self._show_completions)

    def on_input_changed(self) -> None:
        """Delete changes the text without moving the cursor."""
        if self.completions.problem:
            self._show_completions()

    @property
    def _term_so_far(self) -> str:
        _, _, term = self.input.before_cursor.rpartition(" ")
        return term

    def _show_completions(self) -> None:
        self.completions.show(completions(self._term_so_far, self.session.run))

    def action_complete(self) -> None:
        """Complete as far as the terms agree, or else to the first of them."""
        terms = self.completions.terms
        if not terms:
            return
        typed = self._term_so_far
        agreed = commonprefix(terms)  # noqa: RUF071 (these are words, not paths)
        completed = agreed if len(agreed) > len(typed) else terms[0]
        if completed in terms and not completed.endswith(":"):
            completed += " "
        cursor = self.input.cursor_position
        self.input.replace(completed, cursor - len(typed), cursor)

    def action_accept(self) -> None:
        try:
            query = Query(self.input.value, self.session.entry.phenomena)
            part = Slice(query.text, query.holds, has_document=query.has_document)
            has_any = self.session.narrow(part if query.text else None)
        except MarscopeError as error:
            self.completions.show(problem=str(error).removeprefix("query, "))
            return
        if has_any:
            super().action_accept()
        else:
            self.completions.show(problem="Nothing matches. Drop a term, or press Esc.")
