"""The panes of the review, and how they show a session."""

from collections.abc import Callable
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import Screen

from marscope.annotate.choices import Choice
from marscope.annotate.marker import Marking
from marscope.annotate.rows import row_for
from marscope.annotate.session import Session
from marscope.core.document import Mention, Scope
from marscope.core.edits import Edit
from marscope.core.errors import MarscopeError
from marscope.core.printable import harmless
from marscope.pipeline.inputs import Inputs
from marscope.scoring.settings import Settings
from marscope_tui.screens.review import messages
from marscope_tui.screens.review.entities import EntityPane
from marscope_tui.screens.review.keys import ENTITY_HINTS, MENTION_HINTS, REVIEW_HINTS, SWITCH_HINTS
from marscope_tui.screens.review.lab.changed_files import ChangedFiles
from marscope_tui.screens.review.lab.trials import Trials
from marscope_tui.screens.review.panel import PronounPanel
from marscope_tui.screens.review.presets import Presets
from marscope_tui.screens.review.switches import Switches
from marscope_tui.screens.review.welcome import Welcome
from marscope_tui.widgets.bars import FiguresBar, Hint, HintsBar
from marscope_tui.widgets.menu import Menu
from marscope_tui.widgets.notices import notify_error
from marscope_tui.widgets.text import TextPane
from marscope_tui.wording import shorten

MESSAGE_WIDTH = 50
WIDE = 110
NOT_WHEN_BLIND = ("accept ¶", "error", "why", "analyse", "slice", "experiments")


class ReviewView(Screen[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012
    AUTO_FOCUS = "CandidateTable"
    HINTS: ClassVar[tuple[Hint, ...]] = REVIEW_HINTS

    def __init__(self, session: Session, inputs: Inputs, document_count: int) -> None:
        """The session has the first documents. The others arrive as they are analysed."""
        super().__init__()
        self.session = session
        self.inputs = inputs
        self.document_count = document_count
        self.presets = Presets(session.preset, session.scope, list(inputs.named_systems))
        # What is going on in the background, as the header says it.
        self.work = "analysing" if self.is_loading else ""
        # The place is kept for the next review only once the user has begun.
        self.has_begun = False
        self.message = ""
        # What `=` would merge, for as long as the message offers it.
        self.offered_merge: Edit | None = None

        self.header = FiguresBar()
        self.trials = Trials(session, inputs)
        self.changed_files = ChangedFiles(session)
        self.welcome = Welcome(session.scope)
        if session.blind:
            self.welcome.display = False  # It speaks of the answers.
        self.text = TextPane()
        self.switches = Switches(session.settings)
        self.entities = EntityPane()
        self.panel = PronounPanel()
        self.table = self.panel.table
        self.footer = HintsBar()

    def compose(self) -> ComposeResult:
        # Textual would set these only after a first frame in the wrong layout.
        self.add_class("-wide" if self.app.size.width >= WIDE else "-narrow")
        self.set_class(self.session.is_by_entity, "-by-entity")
        yield self.header
        yield self.trials
        yield self.changed_files
        yield self.welcome
        yield Horizontal(self.text, self.entities, self.switches, id="top")
        yield self.panel
        yield self.footer

    @property
    def is_loading(self) -> bool:
        return len(self.session.corpus.entries) < self.document_count

    @property
    def at_switches(self) -> bool:
        return self.focused is self.switches

    @property
    def pronoun(self) -> int:
        return self.session.pronoun or 0

    @property
    def choices(self) -> list[Choice]:
        return self.session.question.choices if self.session.question else []

    @property
    def at_entities(self) -> bool:
        return self.focused is self.entities

    @property
    def choice(self) -> Choice | None:
        """The highlighted row, which is the entity pane's while that has the focus."""
        case, referent = self.session.question, self.entities.referent if self.at_entities else None
        if case and referent:
            row = row_for(referent, self.session.overview, case.mention)
            return row if row.mention else None
        return self.table.choice

    @property
    def unit(self) -> str:
        return "mention" if self.session.steps_through_mentions else "pronoun"

    @property
    def at_the_end(self) -> str:
        is_all = self.session.scope is Scope.ALL
        if is_all and not self.session.entry.key.gold.is_signed_off(Scope.ALL):
            return "that was the last; Z signs off"
        return "that was the last"

    # Drawing

    def draw(self, keep_cursor: bool = False) -> None:
        session = self.session
        self.header.show_figures(session, self.work)
        self.trials.follow(is_analysing=bool(self.work))
        self.set_class(session.is_by_entity and not self.at_switches, "-by-entity")
        if self.has_class("-by-entity"):
            self.entities.show(session.overview)
        else:
            self.switches.show(session, is_analysing=bool(self.work))
        self.panel.show(session, keep_cursor)
        self._draw_choice()
        name = harmless(session.entry.document.id)
        if self.document_count > 1:
            name += f" · {session.document + 1}/{self.document_count}"
        title = Content(name)
        if title.markup != self.text.border_title:  # Setting it repaints the whole text.
            self.text.border_title = title

    def _draw_choice(self) -> None:
        """Draw all that follows the highlighted candidate or switch."""
        session, case, choice = self.session, self.session.question, self.choice
        overview = session.overview if session.is_by_entity else None
        self.text.show(session.entry.document, case, choice, overview)
        if self.at_switches:
            self.panel.reasons.show_rule(self.switches.rule, self.session, self.switches.flip)
        elif not session.is_by_entity:
            self.panel.reasons.show(case, choice)
        if self.at_switches or not session.is_by_entity:
            # Only the candidates of a pronoun's own case have their verbs.
            self.panel.governors.show(session.case, choice if case is session.case else None)
        self._draw_footer()

    @on(Menu.Moved)
    def _follow_cursor(self) -> None:
        if self.offered_merge:
            self.say("")
        self._draw_choice()

    def on_switches_ablated(self) -> None:
        if self.at_switches:
            self._draw_choice()

    def on_screen_resume(self) -> None:
        self.draw(keep_cursor=self.table.case is self.session.question)

    def on_descendant_focus(self) -> None:
        self.switches.set_class(self.at_switches, "-open")
        self.entities.set_class(self.at_entities, "-open")
        if self.session.is_by_entity:
            self.draw(keep_cursor=True)
        else:
            self._draw_choice()

    def say(self, message: str) -> None:
        """Show a message beside the hints, until the next action."""
        self.message = message
        self.offered_merge = None
        self._draw_footer()

    def _draw_footer(self) -> None:
        hints = self.HINTS
        if self.at_switches:
            hints = SWITCH_HINTS
        elif self.at_entities:
            hints = ENTITY_HINTS
        elif hints is REVIEW_HINTS and self.session.scope is Scope.ALL:
            hints = MENTION_HINTS
        if self.session.blind:
            hints = tuple(hint for hint in hints if hint.label not in NOT_WHEN_BLIND)
        self.footer.show_hints(hints, self.message)

    # What the actions share

    def done(self, message: str = "") -> None:
        """Show what an action of the user's has done."""
        self.has_begun = True
        self.message = message
        self.offered_merge = None
        self.welcome.dismiss()
        self.draw()

    def open_dialog(self, dialog: Screen[None]) -> None:
        self.has_begun = True
        self.app.push_screen(dialog)

    def save(self, change: Callable[[], str]) -> None:
        try:
            self.done(shorten(change(), MESSAGE_WIDTH))
        except MarscopeError as error:
            self.refuse(error)

    def refuse(self, error: MarscopeError) -> None:
        self.say("✗ not saved")
        notify_error(self, error)

    def may_show_answers(self) -> bool:
        if self.session.blind:
            self.say("That would give the answers away. Press b to end the blind review.")
            return False
        return True

    def may_show_errors(self) -> bool:
        if not self.session.scores().P and not self.session.blind:
            self.say("That needs gold. Annotate some pronouns first.")
            return False
        return self.may_show_answers()

    def go_to_mention(self, mention: Mention) -> None:
        self.session.open_mention(self.session.document, mention)
        self.done()

    def mark(self, marking: Marking, marked: Callable[[Edit], None]) -> None:
        self.has_begun = True
        self.post_message(messages.MarkingWanted(self.session, marking, marked))

    def offer_merge(self, merge: Edit) -> None:
        quote = self.session.entry.document.prose.quote
        picked, answer = (shorten(quote(*m.spans), 18) for m in (merge.mention, *merge.antecedents))
        self.say(f"✓ saved · “{picked}” and “{answer}” seem one entity: = merges")
        self.offered_merge = merge

    def apply(self, settings: Settings) -> None:
        """Score again with other settings of the same method."""
        system = self.session.run.system
        self.session.apply(settings)
        change = self.session.change
        if not change or not self.session.scores().P or self.session.blind:
            self.done()
        elif system:
            self.done(f"Now {self.session.preset_label}, set against {shorten(system, 24)}")
        else:
            self.done(f"{change.fixed} fixed, {change.broken} broken; f shows them")
