"""The scratchpad: it resolves what is typed, and sets two variants of it side by side."""

import threading
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import TextArea

from marscope.core.document import Scope
from marscope.core.errors import MarscopeError
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.key import Key
from marscope.language.model import find_model
from marscope.pipeline.answers import Answer
from marscope.pipeline.batches import analyse_text
from marscope.pipeline.parsing import loaded_parser
from marscope.rules.own.adding import with_own
from marscope.rules.own.mistakes import RuleError
from marscope.rules.preset_files import in_scope
from marscope.scoring.preset import Preset
from marscope.studies.minimal_pairs import contrasts, paired_answers
from marscope_tui.background import in_thread, stop_if_cancelled
from marscope_tui.screens.review.dialogs.sides import ReasonsDialog
from marscope_tui.screens.review.lab.contrasts import Contrasts
from marscope_tui.screens.review.lab.rule_files import RuleFiles
from marscope_tui.screens.review.lab.variant import Variant, typeable
from marscope_tui.screens.review.presets import Presets
from marscope_tui.screens.review.reasons import ReasonsPane
from marscope_tui.screens.review.switches import Switches
from marscope_tui.widgets.bars import Hint, HintsBar, InfoBar, Item
from marscope_tui.widgets.menu import Menu
from marscope_tui.widgets.notices import notify_error
from marscope_tui.wording import shorten

PAUSE_SECONDS = 0.3
SHARED_HINTS = (
    Hint(1, "^n", "pronoun"),
    Hint(2, "^o", "preset"),
    Hint(3, "Tab", "next pane"),
    Hint(0, "Esc", "back"),
    Hint(-1, "F1", "help"),
)
SWITCH_HINTS = (Hint(0, "Space", "flip"), Hint(0, "+/-", "weight"))

# Loading the parser takes seconds, and each pause meanwhile would load it again.
_parsing = threading.Lock()


class Scratchpad(Screen[None]):
    """Nothing that is typed here is saved or cached. Its switches are its own."""

    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide"), (160, "-widest")]  # noqa: RUF012
    AUTO_FOCUS = "Editor"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+t", "variant", "Set a variant beside the text, or close it", id="variant"),
        Binding("ctrl+n", "next_pronoun", "Next pronoun", id="scratchpad-pronoun"),
        Binding("ctrl+s", "switches", "Go to the switches, or back", id="scratchpad-switches"),
        Binding("ctrl+o", "next_preset", "Next preset", id="scratchpad-preset"),
        Binding("ctrl+r", "reasons", "All the reasons of the row", id="scratchpad-reasons"),
        Binding("ctrl+e", "edit_rules", "Edit your rules", id="edit-rules", priority=True),
        Binding("pagedown", "page(1)", "Scroll the scores down", id="page-down", priority=True),
        Binding("pageup", "page(-1)", "Scroll the scores up", id="page-up", priority=True),
        Binding("escape", "back", "Leave the switches, or the scratchpad", id="back"),
    ]

    class Left(Message):
        """The user has finished here."""

    @dataclass
    class Resolved(Message, bubble=False):
        """There is an entry for each variant that has text."""

        request: int
        preset: Preset
        entries: list[CorpusEntry | None]
        error: MarscopeError | None = None

    def __init__(self, model: str) -> None:
        super().__init__()
        self._model = model
        self._request = 0
        self._is_resolving = False
        self._pause: Timer | None = None
        self._offered = ""
        self.variants = Variant("Text"), Variant("Variant")
        self.variants[1].display = False
        self._current = self.variants[0]
        self.header = InfoBar()
        self.rule_files = RuleFiles([])
        self.reasons = ReasonsPane("Ctrl+R")
        self.contrasts = Contrasts()
        self.contrasts.border_title = "≠ Scores that differ"
        self.footer = HintsBar()

    def start_from(self, loaded_preset: Preset, preset: Preset, rule_files: list[Path]) -> None:
        """Before each visit. The text of the last one stays."""
        self.loaded_preset = in_scope(loaded_preset, Scope.PRONOUNS)
        self.presets = Presets(self.loaded_preset, Scope.PRONOUNS, ())
        # The preset that the tables show, and the one that they are being prepared for.
        self.preset = self._wanted = in_scope(preset, Scope.PRONOUNS)
        self.rule_files.paths = rule_files
        self.rule_files.read_again()
        for variant in self.variants:
            variant.take(None, self.preset)

    def offer(self, text: str, cursor: int) -> None:
        """A text to begin with. It never replaces one that the user has worked on."""
        editor = self.variants[0].editor
        if editor.text in ("", self._offered) and not self._is_paired:
            self._offered = editor.text = typeable(text)
            editor.move_cursor(editor.location_of(cursor))

    def compose(self) -> ComposeResult:
        self.switches = Switches(self.preset)
        yield self.header
        yield self.rule_files
        with Horizontal(id="pad"):
            yield Vertical(Horizontal(*self.variants, id="variants"), self.reasons, self.contrasts)
            yield self.switches
        yield self.footer

    @property
    def _is_paired(self) -> bool:
        return self.variants[1].display

    # Resolving

    def on_screen_resume(self) -> None:
        self._resolve()

    def on_text_area_changed(self) -> None:
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(PAUSE_SECONDS, self._resolve)

    def _resolve(self) -> None:
        self._request += 1
        self._is_resolving = True
        texts = [variant.editor.text if variant.display else "" for variant in self.variants]
        in_thread(self, partial(self._analyse, self._request, texts, self._wanted), "resolving")
        self.draw()

    def _analyse(self, request: int, texts: list[str], preset: Preset) -> None:
        with _parsing:
            stop_if_cancelled()
            try:
                entries = [self._entry(text, preset) for text in texts]
            except MarscopeError as error:
                self.post_message(self.Resolved(request, preset, [], error))
            else:
                self.post_message(self.Resolved(request, preset, entries))

    def _entry(self, text: str, preset: Preset) -> CorpusEntry | None:
        model = find_model(self._model)
        loaded_parser(model)  # Even without a text, so that it loads while the first is typed.
        if not text.strip():
            return None
        document, analysis = analyse_text(text, model, preset.method)
        return CorpusEntry(document, analysis, Key(document.annotation, analysis, None))

    def on_scratchpad_resolved(self, event: Resolved) -> None:
        if event.request != self._request:
            return
        self._is_resolving = False
        if event.error:
            self._fall_back(event.error)
        else:
            self.preset = event.preset
            self.loaded_preset = with_own(self.presets.chosen, self.preset.own)
            for variant, entry in zip(self.variants, event.entries, strict=True):
                variant.take(entry, self.preset)
        self.draw()

    def _fall_back(self, error: MarscopeError) -> None:
        """To the last preset that worked. If that is what failed, no old answer is left up."""
        if isinstance(error, RuleError):
            self.rule_files.complain(error)
        else:
            notify_error(self, error)
        if self._wanted is self.preset:
            for variant in self.variants:
                variant.take(None, self.preset)
        else:
            self._use(self.preset)

    def _use(self, preset: Preset) -> None:
        self._wanted = preset
        self._resolve()

    def on_rule_files_loaded(self, event: RuleFiles.Loaded) -> None:
        try:
            preset = with_own(self._wanted, event.own)
        except MarscopeError as error:
            self.rule_files.complain(error)
            return
        self.rule_files.report_watching(event.own)
        self._use(preset)

    def on_switches_changed(self, event: Switches.Changed) -> None:
        if self._wanted is self.preset:
            self.preset = self._wanted = event.preset
            for variant in self.variants:
                variant.rescore(self.preset)
            if self._is_resolving:
                self._resolve()
            self.draw()

    # Drawing

    @on(TextArea.SelectionChanged)
    @on(Menu.Moved)
    def draw(self) -> None:
        first, second = self._answers()
        found = contrasts(first, second) if first and second else None
        for variant, answer in zip(self.variants, (first, second), strict=True):
            variant.show(answer, {contrast.id for contrast in found or ()})
        self.contrasts.show(found)
        self.switches.show_preset(self.preset)

        table, session = self._current.table, self._current.session
        is_at_switches = self.focused is self.switches
        self.contrasts.display = self._is_paired and not is_at_switches and not table.has_focus
        self.reasons.display = not self.contrasts.display
        if session and is_at_switches:
            self.reasons.show_rule(self.switches.rule, session, None)
        elif session:
            self.reasons.show(table.case, table.choice)
        else:
            self.reasons.clear()
        self._draw_bars(is_at_switches)

    def _answers(self) -> tuple[Answer | None, Answer | None]:
        """For the pronoun at the cursor, and for its counterpart in the other variant."""
        current = self._current.answer_at_cursor
        pairs = paired_answers(*(variant.answers for variant in self.variants))
        side = self.variants.index(self._current)
        return next((pair for pair in pairs if pair[side] is current), (None, None))

    def _draw_bars(self, is_at_switches: bool) -> None:
        star = "" if self.preset == self.loaded_preset else "*"
        items = [
            Item(0, [("Scratchpad", "accent strong")]),
            Item(1, [("preset ", "muted"), (shorten(self.preset.name, 20) + star, "")]),
        ]
        if self._is_resolving:
            items.append(Item(0, [("resolving …", "accent")]))
        self.header.show(items)
        variant = Hint(0, "^t", "close the variant" if self._is_paired else "variant")
        own = SWITCH_HINTS if is_at_switches else (variant, Hint(1, "^s", "switches"))
        self.footer.show_hints([*own, *SHARED_HINTS])

    def on_descendant_focus(self) -> None:
        for variant in self.variants:
            if self.focused in (variant.editor, variant.table):
                self._current = variant
        self.switches.set_class(self.focused is self.switches, "-open")
        self.draw()

    # Keys

    def action_variant(self) -> None:
        first, second = self.variants
        second.display = not second.display
        self.set_class(second.display, "-paired")
        if second.display:
            second.editor.text = first.editor.text
            second.editor.move_cursor(first.editor.cursor_location)
        self.set_focus((second if second.display else first).editor)
        self._resolve()

    def action_next_pronoun(self) -> None:
        variant = self._current
        if answer := variant.answer_at_cursor:
            following = (variant.answers.index(answer) + 1) % len(variant.answers)
            variant.move_cursor_to(variant.answers[following])

    def action_switches(self) -> None:
        if self.focused is self.switches:
            self.set_focus(self._current.editor)
        else:
            self.switches.add_class("-open")
            self.set_focus(self.switches)

    def action_next_preset(self) -> None:
        self.presets.own = self._wanted.own
        try:
            self._use(self.presets.choose(self.presets.following(None)))
        except MarscopeError as error:
            notify_error(self, error)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Without rules to edit, the key goes to the end of the line, as in other editors."""
        is_typing = isinstance(self.focused, TextArea)
        return action != "edit_rules" or bool(self.rule_files.paths) or not is_typing

    def action_edit_rules(self) -> None:
        self.rule_files.edit()

    def action_reasons(self) -> None:
        case, choice = self._current.table.case, self._current.table.choice
        if case and choice and (candidate := case.candidate_of(choice)):
            self.app.push_screen(ReasonsDialog(case, candidate, is_folded=False))

    def action_page(self, direction: int) -> None:
        pane = self.contrasts if self.contrasts.display else self.reasons
        pane.turn_page(direction, overlap=1)

    def action_back(self) -> None:
        if self.focused is self.switches:
            self.set_focus(self._current.editor)
        else:
            self.post_message(self.Left())
