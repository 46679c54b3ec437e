"""The review's text, with the keys that move through it and mark its words."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding

from marscope.annotate import chain_edits, moving, recording
from marscope.annotate.bookmark import Bookmark, carried_over
from marscope.annotate.marker import Marking
from marscope.annotate.session import Session
from marscope.core.document import Document, Prose, Scope, Span
from marscope.core.edits import Action, Edit
from marscope.core.errors import MarscopeError
from marscope.core.samples import SAMPLES
from marscope.corpus.loading import check_has_documents, for_editing
from marscope.formats.changes import renamed
from marscope.formats.reading import find_documents, read_file
from marscope.rules.own.files import own_phenomena
from marscope.studies.diagnosis.causes import first_error
from marscope_tui.background import in_thread
from marscope_tui.screens.review import messages
from marscope_tui.screens.review.dialogs.documents import DocumentsDialog
from marscope_tui.screens.review.dialogs.opening import OpenDialog
from marscope_tui.screens.review.dialogs.search import Occurrence, SearchDialog
from marscope_tui.screens.review.pane import NAME_WIDTH, Pane, ReviewState
from marscope_tui.widgets.notices import notify_error
from marscope_tui.widgets.text import TextPane
from marscope_tui.wording import shorten

# How many characters from the pronoun the scratchpad may reach, to include its antecedent.
MOST_CONTEXT = 400


class ReviewText(TextPane, Pane):
    KEYS: ClassVar[list[Binding]] = [
        Binding("n,right", "step(1)", "Next pronoun or mention", id="next"),
        Binding("N,left", "step(-1)", "Previous pronoun or mention", id="previous"),
        Binding("w", "step_to_unreviewed(1)", "Next unreviewed", id="next-unreviewed"),
        Binding("W", "step_to_unreviewed(-1)", "Previous unreviewed", id="previous-unreviewed"),
        Binding("e", "step_to_error(1)", "Next error", id="next-error"),
        Binding("E", "step_to_error(-1)", "Previous error", id="previous-error"),
        Binding(
            "f",
            "step_to_changed(1)",
            "Next pronoun that the change fixed or broke",
            id="next-changed",
        ),
        Binding(
            "F", "step_to_changed(-1)", "Previous one that it fixed or broke", id="previous-changed"
        ),
        Binding("z", "step_to_doubt", "Next unreviewed, the least certain first", id="next-doubt"),
        Binding("i", "first_error", "Go to the error that this one inherits", id="first-error"),
        Binding("pagedown", "page(1)", "Scroll the text down", id="page-down"),
        Binding("pageup", "page(-1)", "Scroll the text up", id="page-up"),
        Binding("ctrl+f", "search", "Search the text", id="search"),
        Binding("d", "documents", "List the documents", id="documents"),
        Binding("O", "open", "Open another file or folder", id="open"),
        Binding("ctrl+l", "reload", "Reload the documents from disk", id="reload"),
        Binding("m", "mark", "Mark any span as the antecedent, or several", id="mark"),
        Binding("plus", "add", "Add a mention", id="add"),
        Binding("B", "resize", "Change the mention's boundaries", id="resize"),
        Binding("D,delete", "remove", "Remove the mention", id="remove"),
        Binding("ctrl+t", "scratchpad", "Scratchpad: try a text of your own", id="scratchpad"),
    ]

    def __init__(self, state: ReviewState) -> None:
        super().__init__()
        self.state = state
        self._searched = ""

    @property
    def _unit(self) -> str:
        return self.state.unit or ("mention" if self.session.scope is Scope.ALL else "pronoun")

    # Moving

    def action_step(self, direction: int) -> None:
        self._step(moving.step, direction, self._unit)

    def action_step_to_unreviewed(self, direction: int) -> None:
        self._step(moving.step_to_unreviewed, direction, f"unreviewed {self._unit}")

    def action_step_to_error(self, direction: int) -> None:
        if self.may_show_errors():
            self._step(moving.step_to_error, direction, "error")

    def action_step_to_changed(self, direction: int) -> None:
        if self.may_show_answers():
            self._step(moving.step_to_changed, direction, "fixed or broken pronoun")

    def _step(self, step: Callable[[Session, int], bool], direction: int, sought: str) -> None:
        if self.session.slice:
            sought += " of the slice"
        if step(self.session, direction):
            self.done()
        elif direction < 0:
            self.done(f"No {sought} before this")
        elif self.state.work:
            self.done(f"No {sought} after this yet: still analysing")
        else:
            self.done(f"No {sought} after this")

    def action_step_to_doubt(self) -> None:
        has_moved = moving.step_to_doubt(self.session)
        self.done("" if has_moved else f"No unreviewed {self._unit} is left")

    def action_first_error(self) -> None:
        here = self.session.question.number if self.session.question else None
        if here is None or not self.may_show_errors():
            return
        first = first_error(self.session.run, here)
        self.session.go_to(first)
        self.done(
            "No earlier error leads to this one"
            if first == here
            else "This is the first error of the chain"
        )

    def action_page(self, direction: int) -> None:
        self.turn_page(direction, overlap=1)

    def on_text_pane_clicked(self, event: TextPane.Clicked) -> None:
        if self.session.scope is Scope.ALL or self.session.pronoun_at(event.offset) is not None:
            self.session.open_near(self.session.document, event.offset)
            self.done()

    def action_search(self) -> None:
        def go_to(found: Occurrence) -> None:
            self._searched = dialog.input.value
            self.session.open_near(found.document, found.span.start)
            self.done()
            self.screen.call_later(self.show_found, found.span)  # Drawing would clear it.

        documents = [entry.document for entry in self.session.corpus.entries]
        offset = self.session.bookmark.offset
        here = Occurrence(self.session.document, self.found or Span(offset, offset))
        dialog = SearchDialog(documents, here, self._searched, go_to)
        self.ask(dialog)

    # Other documents

    def action_documents(self) -> None:
        def go_to(document: int) -> None:
            self.session.open_document(document)
            self.done()

        self.ask(DocumentsDialog(self.session, self.state.inputs, self.state.document_count, go_to))

    def action_open(self) -> None:
        def start(path: Path) -> None:
            in_thread(self, partial(self._open_if_readable, path))

        path = self.session.entry.document.path
        folder = Path.cwd() if path is None or SAMPLES in path.parents else path.parent
        self.ask(OpenDialog(folder, start))

    def _open_if_readable(self, path: Path) -> None:
        inputs = replace(
            self.state.inputs, paths=[path], systems=(), compared=(), project=None, assigned=()
        )
        try:
            if self.state.inputs.project:  # Its review file is for its own documents.
                inputs = replace(inputs, review=None)
            inputs = for_editing(inputs.in_project())
            check_has_documents(inputs)
            self.post_message(messages.OpeningWanted(inputs))
        except MarscopeError as error:
            notify_error(self, error)

    def action_reload(self) -> None:
        work = partial(self._reload, self.session.entry.document, self.session.bookmark)
        in_thread(self, work, "reloading")

    def _reload(self, document: Document, bookmark: Bookmark) -> None:
        """If the open document can no longer be read, the review stays as it is."""
        documents = [entry.document for entry in self.session.corpus.entries]
        paths = [renamed(path, documents) for path in self.state.inputs.paths]
        inputs = replace(self.state.inputs, paths=paths)
        try:
            inputs = replace(inputs, phenomena=own_phenomena(inputs.rules))
            find_documents(paths)
            # Under a new name, the bookmark finds the document by its text.
            if document.path and document.path.exists():
                versions = read_file(document.path, inputs.encoding)
                new = next((each for each in versions if each.id == document.id), versions[0])
                bookmark = carried_over(bookmark, document, new)
        except MarscopeError as error:
            notify_error(self, f"Not reloaded: {error}")
            return
        self.post_message(messages.OpeningWanted(inputs, bookmark))

    # Marking words, and which of them are mentions

    def action_mark(self) -> None:
        case = self.session.question
        if not case:
            return
        if self.choice and self.choice.spans:
            start = self.choice.spans[0]
        else:
            syntax = self.session.entry.analysis.syntax
            start = syntax.word_span(max(syntax.words_in(case.span)[0] - 1, 0))
        title = f"Mark the antecedent of “{shorten(case.text, NAME_WIDTH)}”"

        def linking(spans: list[Span], as_clause: bool) -> Edit:
            return chain_edits.linking_to_spans(self.session, case.mention, spans, as_clause)

        marking = Marking(title, start, linking, is_antecedent=True)
        self._mark(marking, lambda edit: self.decide(lambda case: [edit]))

    def action_add(self) -> None:
        syntax = self.session.entry.analysis.syntax
        if not self._has_all_mentions() or not len(syntax.word_start):
            return
        case = self.session.question
        start = self.found or (case.mention.heads[0] if case else syntax.word_span(0))

        def adding(spans: list[Span], as_clause: bool) -> Edit:
            return chain_edits.adding(self.session, spans)

        self._mark(Marking("Mark the new mention", start, adding), self._add)

    def _add(self, edit: Edit) -> None:
        def add() -> str:
            recording.record(self.session, edit)
            moving.make_detour(self.session, edit.mention)
            return "✓ added: now give it its entity"

        self.save(add)

    def action_resize(self) -> None:
        case = self.session.question
        if not self._has_all_mentions() or not case:
            return

        def resizing(spans: list[Span], as_clause: bool) -> Edit:
            return chain_edits.resizing(self.session, case.mention, spans)

        def resize(edit: Edit) -> str:
            message = recording.record(self.session, edit)
            moving.follow_mention(self.session, edit.antecedents[0])
            return message

        title = f"Change the boundaries of “{shorten(case.text, NAME_WIDTH)}”"
        marking = Marking(title, case.span, resizing)
        self._mark(marking, lambda edit: self.save(partial(resize, edit)))

    def action_remove(self) -> None:
        if self._has_all_mentions():
            self.decide(lambda case: [Edit(Action.REMOVE, case.mention)])

    def _has_all_mentions(self) -> bool:
        if self.session.scope is not Scope.ALL:
            self.say("That needs all mentions in scope. Press M to change the scope.")
        return self.session.scope is Scope.ALL

    def _mark(self, marking: Marking, marked: Callable[[Edit], None]) -> None:
        self.state.has_begun = True
        self.post_message(messages.MarkingWanted(self.session, marking, marked))

    # The scratchpad

    def action_scratchpad(self) -> None:
        """It starts with the passage under review, unless that would give its answer away."""
        case, text, cursor = self.session.question, "", 0
        if case and not self.session.blind:
            rivals = [choice for choice in case.choices if choice.is_gold or choice.is_answer]
            passage = self._passage(case.span, [span for one in rivals for span in one.spans])
            prose = self.session.entry.document.prose
            text = _in_paragraphs(prose, passage)
            cursor = len(_in_paragraphs(prose, Span(passage.start, case.span.end)))
        self.post_message(messages.ScratchpadWanted(text, cursor))

    def _passage(self, anaphor: Span, antecedents: list[Span]) -> Span:
        """Whole sentences, from the antecedents that are near to the anaphor."""
        syntax = self.session.entry.analysis.syntax
        near = [span for span in antecedents if abs(anaphor.start - span.start) <= MOST_CONTEXT]
        words = syntax.words_in(anaphor, *near)
        return Span(syntax.sentence_span(min(words)).start, syntax.sentence_span(max(words)).end)


def _in_paragraphs(prose: Prose, passage: Span) -> str:
    """A heading must not run on into the sentence below it."""
    parts = (
        Span(max(block.span.start, passage.start), min(block.span.end, passage.end))
        for block in prose.blocks
    )
    return "\n\n".join(prose.quote(part) for part in parts if part.start < part.end)
