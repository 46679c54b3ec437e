"""Finding words in the texts, other documents, and the project's guidelines."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from marscope.core.document import Span
from marscope.core.errors import MarscopeError
from marscope.core.samples import SAMPLES
from marscope.corpus.loading import check_has_documents
from marscope_tui.background import in_thread
from marscope_tui.screens.review import messages
from marscope_tui.screens.review.actions.base import Actions
from marscope_tui.screens.review.dialogs.opening import OpenDialog
from marscope_tui.screens.review.dialogs.search import Occurrence, SearchDialog
from marscope_tui.widgets.notices import notify_error


class Finding(Actions):
    _searched = ""

    def action_search(self) -> None:
        def go_to(found: Occurrence) -> None:
            self._searched = dialog.input.value
            self.session.open_near(found.document, found.span.start)
            self.screen.done()
            self.screen.text.show_found(found.span)

        documents = [entry.document for entry in self.session.corpus.entries]
        offset = self.session.bookmark.offset
        here = Occurrence(self.session.document, self.screen.text.found or Span(offset, offset))
        dialog = SearchDialog(documents, here, self._searched, go_to)
        self.screen.open_dialog(dialog)

    def action_open(self) -> None:
        def start(path: Path) -> None:
            in_thread(self.screen, partial(self._open_if_readable, path))

        path = self.session.entry.document.path
        folder = Path.cwd() if path is None or SAMPLES in path.parents else path.parent
        self.screen.open_dialog(OpenDialog(folder, start))

    def _open_if_readable(self, path: Path) -> None:
        inputs = replace(self.screen.inputs, paths=[path], systems=())
        try:
            check_has_documents(inputs)
            self.screen.post_message(messages.OpeningWanted(inputs))
        except MarscopeError as error:
            notify_error(self.screen, error)

    def action_guidelines(self) -> None:
        guidelines = self.screen.inputs.guidelines
        if not guidelines:
            self.screen.say("There are no guidelines: start with --guidelines FILE")
            return
        try:
            # Its library for Markdown would slow the first frame.
            from marscope_tui.screens.review.dialogs.guidelines import GuidelinesDialog

            self.screen.open_dialog(GuidelinesDialog(guidelines))
        except MarscopeError as error:
            notify_error(self.screen, error)
