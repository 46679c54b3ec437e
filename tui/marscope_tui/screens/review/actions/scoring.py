"""Switches, presets and the scope."""

from dataclasses import replace
from functools import partial

from marscope.core.document import Scope
from marscope.core.errors import MarscopeError
from marscope.rules.preset_files import save_preset
from marscope.rules.presets import preset_for_study
from marscope.scoring.settings import Settings
from marscope_tui.background import in_thread, keep_collections_short
from marscope_tui.loading import Failed, Reanalysed, reanalyse
from marscope_tui.paths import new_file
from marscope_tui.screens.review.actions.base import Actions
from marscope_tui.widgets.notices import notify_error
from marscope_tui.widgets.prompt import Prompt

SCOPES = {Scope.PRONOUNS: "Only pronouns are in scope", Scope.ALL: "All mentions are in scope"}


class Scoring(Actions):
    # Switches and the baseline

    def action_switches(self) -> None:
        if self.screen.at_switches:
            self.screen.set_focus(self.screen.table)
        else:
            self.screen.switches.add_class("-open")
            self.screen.set_focus(self.screen.switches)

    def action_pin(self) -> None:
        if self.screen.work:
            self.screen.say("A baseline can be pinned once every document is analysed")
            return
        self.session.toggle_pin()
        self.screen.done(
            "Changes now count from here"
            if self.session.pin
            else "The baseline is no longer pinned"
        )

    def action_reset(self) -> None:
        pin = self.session.pin
        if not pin:
            self.screen.apply(self.session.preset)
        elif pin.system:
            self.session.show_system(pin.system)
            self.screen.done()
        elif pin.settings.method != self.session.settings.method:
            self.screen.say(f"The baseline is of {pin.settings.base}. Press p to go to it.")
        else:
            self.screen.apply(pin.settings)

    # Presets

    def action_save_preset(self) -> None:
        def save(name: str) -> None:
            try:
                path = new_file(name, ".toml")
                save_preset(path, self.session.settings)
                self.screen.say(f"Saved: use --preset {path}")
            except MarscopeError as error:
                notify_error(self.screen, error)

        self.screen.open_dialog(Prompt("Save the switches as a preset", "my-preset.toml", save))

    def action_next_preset(self) -> None:
        self.use_preset(self.screen.presets.following(self.session.run.system))

    def use_preset(self, name: str) -> None:
        if self.screen.is_loading:
            self.screen.say("Presets can change once every document is analysed")
            return
        if name in self.screen.presets.systems:
            self.session.show_system(name)
            self.screen.draw()
            return
        try:
            preset = self.screen.presets.choose(name)
        except MarscopeError as error:  # One of its rules has the id of one of the user's.
            notify_error(self.screen, error)
            return
        self.screen.inputs = replace(self.screen.inputs, names_preset=True)
        if preset.method == self.session.settings.method:
            self._cancel_analysis()
            self.session.preset = preset
            self.screen.apply(preset)
            self.screen.say(f"Preset {name}, with its own switches")
        else:
            self._analyse_for(preset, f"Preparing preset {name}")

    def action_scope(self) -> None:
        if self.screen.is_loading:
            self.screen.say("The scope can change once every document is analysed")
            return
        wanted = self.screen.presets.chosen if self.screen.work else self.session.preset
        presets = self.screen.presets
        is_default = wanted.name == preset_for_study(presets.scope)
        is_chosen = self.screen.inputs.names_preset or self.session.settings != self.session.preset
        presets.scope = Scope.PRONOUNS if presets.scope is Scope.ALL else Scope.ALL
        follows_scope = is_default and not is_chosen and not self.session.run.system
        preset = presets.choose(preset_for_study(presets.scope) if follows_scope else wanted.name)
        if preset.method == self.session.settings.method and self._is_in_use(preset):
            self._cancel_analysis()
            self.screen.done(SCOPES[self.session.scope])
        else:
            self._analyse_for(preset, "Changing the scope")

    def _is_in_use(self, preset: Settings) -> bool:
        return preset.name == self.session.preset.name

    def _analyse_for(self, preset: Settings, message: str) -> None:
        self.screen.work = "analysing"
        self.screen.say(message)
        inputs = replace(self.screen.inputs, mentions=self.screen.presets.scope)
        documents = [entry.document for entry in self.session.corpus.entries]
        in_thread(
            self.screen,
            partial(reanalyse, inputs, documents, preset, self.screen.post_message),
            "preset",
        )

    def _cancel_analysis(self) -> None:
        self.screen.workers.cancel_group(self.screen, "preset")
        self.screen.work = ""

    def reanalysed(self, event: Reanalysed) -> None:
        if event.preset is not self.screen.presets.chosen:
            return  # The user chose another just as this one finished.
        if self._is_in_use(event.preset):
            self.session.change_scope(self.screen.presets.scope, event.entries)
            self.screen.message = SCOPES[self.session.scope]
        else:
            scope = self.session.scope
            self.session.adopt(event.preset, event.entries)
            name = event.preset.name
            self.screen.message = f"Preset {name}, with its own switches"
            if self.session.scope is not scope:
                self.screen.message = f"{SCOPES[self.session.scope]}, with preset {name}"
        self.session.preset = event.preset
        self.screen.inputs = replace(self.screen.inputs, mentions=self.session.scope)
        self.screen.work = ""
        self.screen.draw()
        keep_collections_short()

    def failed(self, event: Failed) -> None:
        self.screen.work = ""
        self.screen.presets.scope = self.session.scope
        self.screen.header.show_figures(self.session)
        notify_error(self.screen, event.error)
