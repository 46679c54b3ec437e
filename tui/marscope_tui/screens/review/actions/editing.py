"""Remarks, and the history and export of all edits."""

from dataclasses import replace
from functools import partial

from marscope.annotate import moving, recording
from marscope.core.edits import Action, Edit
from marscope.store.steps import Step
from marscope_tui.screens.review.actions.base import Actions
from marscope_tui.screens.review.dialogs.export import ask_and_export
from marscope_tui.screens.review.dialogs.history import HistoryDialog
from marscope_tui.widgets.prompt import Prompt
from marscope_tui.wording import shorten


class Editing(Actions):
    def action_blind(self) -> None:
        self.session.toggle_blind()
        self.screen.done(
            "The review is blind: only your own edits show" if self.session.blind else ""
        )

    def action_note(self) -> None:
        if case := self.session.question:
            save_note = partial(self._remark, unsure=case.remark.unsure)
            title = f"Note on “{shorten(case.text, 40)}”"
            self.ask_about(case.span, Prompt(title, case.remark.note, save_note))

    def action_unsure(self) -> None:
        if case := self.session.question:
            self._remark(case.remark.note, not case.remark.unsure)

    def _remark(self, note: str, unsure: bool) -> None:
        case = self.session.question
        if case and (note != case.remark.note or unsure != case.remark.unsure):
            edit = Edit(Action.REMARK, case.mention, note=note, unsure=unsure)
            self.screen.save(partial(recording.record, self.session, edit))

    def action_undo(self) -> None:
        self.screen.save(partial(recording.undo, self.session))

    def action_redo(self) -> None:
        self.screen.save(partial(recording.redo, self.session))

    def action_history(self) -> None:
        def visit(step: Step) -> None:
            moving.visit(self.session, step)
            if not step.documents:
                self.screen.done(f"No open document has the text of {step.record.file}")
            elif step.unplaced:
                self.screen.done(f"Its words are no longer in the text: {step.context}")
            else:
                self.screen.done()

        log = self.session.log
        latest_first = list(reversed(log.steps.values()))
        if self.session.hides_gold:
            latest_first = [step for step in latest_first if step.record.annotator == log.annotator]
        if latest_first:
            self.screen.open_dialog(HistoryDialog(latest_first, visit))
        else:
            self.screen.say("No edits yet")

    def action_export(self) -> None:
        inputs = replace(self.screen.inputs, edits=bool(self.session.log.steps))
        ask_and_export(self.screen, inputs, self.session)
