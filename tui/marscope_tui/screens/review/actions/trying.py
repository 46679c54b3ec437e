"""The user's own rules and what they change, the scratchpad, and reloading."""

from dataclasses import replace
from functools import partial

from marscope.annotate.bookmark import Bookmark, carried_over
from marscope.core.document import Document, Prose, Span
from marscope.core.errors import MarscopeError
from marscope.formats.changes import renamed
from marscope.formats.reading import find_documents, read_file
from marscope_tui.background import in_thread
from marscope_tui.screens.review import messages
from marscope_tui.screens.review.actions.base import Actions
from marscope_tui.widgets.notices import notify_error

# How many characters from the pronoun the scratchpad may reach, to include its antecedent.
MOST_CONTEXT = 400


class Trying(Actions):
    def action_edit_rules(self) -> None:
        screen = self.screen
        screen.trials.edit_rule(screen.switches.rule.id if screen.at_switches else None)

    def action_changes(self) -> None:
        if self.screen.may_show_answers():
            self.screen.say(self.screen.trials.list_changes())

    def action_scratchpad(self) -> None:
        """It starts with the passage under review, unless that would give its answer away."""
        case, text, cursor = self.session.question, "", 0
        if case and not self.session.blind:
            rivals = [choice for choice in case.choices if choice.is_gold or choice.is_answer]
            passage = self._passage(case.span, [span for one in rivals for span in one.spans])
            prose = self.session.entry.document.prose
            text = _in_paragraphs(prose, passage)
            cursor = len(_in_paragraphs(prose, Span(passage.start, case.span.end)))
        self.screen.post_message(messages.ScratchpadWanted(text, cursor))

    def _passage(self, anaphor: Span, antecedents: list[Span]) -> Span:
        """Whole sentences, from the antecedents that are near to the anaphor."""
        outline = self.session.entry.analysis.outline
        near = [span for span in antecedents if abs(anaphor.start - span.start) <= MOST_CONTEXT]
        words = outline.words_in(anaphor, *near)
        return Span(outline.sentence_span(min(words)).start, outline.sentence_span(max(words)).end)

    def action_reload(self) -> None:
        work = partial(self._reload, self.session.entry.document, self.session.bookmark)
        in_thread(self.screen, work, "reloading")

    def _reload(self, document: Document, bookmark: Bookmark) -> None:
        """If the open document can no longer be read, the review stays as it is."""
        documents = [entry.document for entry in self.session.corpus.entries]
        paths = [renamed(path, documents) for path in self.screen.inputs.paths]
        inputs = replace(self.screen.inputs, paths=paths)
        try:
            find_documents(paths)
            # Under a new name, the bookmark finds the document by its text.
            if document.path and document.path.exists():
                versions = read_file(document.path, inputs.encoding)
                new = next((each for each in versions if each.id == document.id), versions[0])
                bookmark = carried_over(bookmark, document, new)
        except MarscopeError as error:
            notify_error(self.screen, f"Not reloaded: {error}")
            return
        self.screen.post_message(messages.OpeningWanted(inputs, bookmark))


def _in_paragraphs(prose: Prose, passage: Span) -> str:
    """A heading must not run on into the sentence below it."""
    parts = (
        Span(max(block.span.start, passage.start), min(block.span.end, passage.end))
        for block in prose.blocks
    )
    return "\n\n".join(prose.quote(part) for part in parts if part.start < part.end)
