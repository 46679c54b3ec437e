"""The user's settings file. docs/commands.md describes it."""

import os
from collections.abc import Mapping
from pathlib import Path

import msgspec
import platformdirs

from marscope.core.errors import MarscopeError, naming
from marscope.core.schema import StoredFormat, read_toml
from marscope.rules.own.files import EXAMPLES, rule_file
from marscope.rules.presets import PRESETS
from marscope_tui.paths import typed_path


class Preferences(msgspec.Struct, frozen=True):
    """The file's schema. `keys` has the keys of an action by its id, as in `next = "l,right"`."""

    theme: str = ""
    preset: str = ""
    rules: list[str] = msgspec.field(default_factory=list)
    annotator: str = ""
    keys: dict[str, str] = msgspec.field(default_factory=dict)


FORMAT = StoredFormat(Preferences, version=1)


def settings_file() -> Path:
    usual = Path(platformdirs.user_config_dir("marscope"), "settings.toml")
    return Path(os.environ.get("MARSCOPE_SETTINGS") or usual)


def load_preferences() -> Preferences:
    path = settings_file()
    if not path.exists():
        return Preferences()
    with naming(path):
        stored = read_toml(path.read_bytes())
        if isinstance(stored.get("rules"), str):
            stored["rules"] = [stored["rules"]]
        preferences = FORMAT.load({"version": 1} | stored)
        _check_names(stored)
        _check_filled(stored)
        _check_filled(preferences.keys)
        preset = _located(preferences.preset, path)
        rules = [_located_rules(name, path) for name in preferences.rules]
        return msgspec.structs.replace(preferences, preset=preset, rules=rules)


def _check_names(stored: dict[str, object]) -> None:
    known = [field.name for field in msgspec.structs.fields(Preferences)]
    for name in stored:
        if name not in (*known, "version"):
            raise MarscopeError(f"no setting is called “{name}”; choose from {', '.join(known)}")


def _check_filled(values: Mapping[str, object]) -> None:
    for name, value in values.items():
        if isinstance(value, str) and not value.strip(", "):
            raise MarscopeError(f"{name} is empty; give it a value, or take its line out")


def _located_rules(name: str, settings: Path) -> str:
    """Never from the current folder, where a corpus might have put a file of that name."""
    return name if name in EXAMPLES else str(settings.parent / rule_file(typed_path(name)))


def _located(preset: str, settings: Path) -> str:
    """A preset's file is looked for from the folder of the settings."""
    if not preset or preset.lower() in PRESETS:
        return preset
    file = settings.parent / typed_path(preset)
    if not file.is_file():
        known = ", ".join(PRESETS)
        raise MarscopeError(f"no preset or file is called “{preset}”; choose from {known}")
    return str(file)
