"""Slices, errors, and the screens that study them."""

from marscope.annotate.session import Slice
from marscope.studies.diagnosis.causes import diagnose, first_error
from marscope.studies.diagnosis.query import Query
from marscope_tui.screens.review import messages
from marscope_tui.screens.review.actions.base import Actions
from marscope_tui.screens.review.dialogs.query import QueryPrompt
from marscope_tui.screens.review.dialogs.why import WhyDialog


class Analysing(Actions):
    # Slices

    def action_query(self) -> None:
        if self.screen.may_show_answers():
            self.screen.open_dialog(QueryPrompt(self.session, self.screen.done))

    def action_suspects(self) -> None:
        if self.screen.may_show_errors():
            found = self.session.narrow(Slice("suspect", Query("suspect").select))
            self.screen.done("Here, gold may be what is wrong" if found else "No gold is in doubt")

    def action_back(self) -> None:
        self.screen.app.clear_notifications()
        if self.screen.at_switches or self.screen.at_entities:
            self.screen.set_focus(self.screen.table)
        elif self.session.slice and self.session.slice.is_query:
            self.session.narrow(None)
            self.screen.done("The review has all pronouns again")

    # Analysing errors

    def action_why(self) -> None:
        case = self.session.case
        if not case and self.session.question:
            self.screen.say("That is only for he, she, it and they. L shows this mention's scores.")
        if not case or not self.screen.may_show_errors():
            return
        if diagnosis := diagnose(self.session.run, self.session.place):
            self.ask_about(case.span, WhyDialog(self.session, case, diagnosis, self.screen.apply))
        elif case.correct:
            self.screen.say("This answer is right. Press e to go to an error.")
        else:
            self.screen.say("This pronoun has no gold yet. Press e to go to an error.")

    def action_first_error(self) -> None:
        if not self.session.case or not self.screen.may_show_errors():
            return
        here = self.session.place
        first = first_error(self.session.run, here)
        self.session.go_to(first)
        self.screen.done(
            "No earlier error leads to this one"
            if first == here
            else "This is the first error of the chain"
        )

    def action_errors(self) -> None:
        has_chains = self.session.sliced_run.chains
        if self.screen.work:
            self.screen.say("Errors can be counted once every document is analysed")
        elif self.screen.may_show_answers() if has_chains else self.screen.may_show_errors():
            self.screen.has_begun = True
            self.screen.post_message(messages.ErrorsWanted(self.session))

    def action_verbs(self) -> None:
        self.screen.has_begun = True
        self.screen.post_message(messages.VerbsWanted(self.session))

    def action_experiments(self) -> None:
        if not self.screen.may_show_answers():
            return
        if self.screen.work:
            self.screen.say("Experiments can run once every document is analysed")
        elif not self.session.scores().A:
            self.screen.say("Experiments need gold. Give some pronouns their antecedents first.")
        else:
            self.screen.post_message(messages.ExperimentsWanted(self.session))
