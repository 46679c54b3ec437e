"""The keys in force: each action's own, or those that the settings file gives its id."""

from collections.abc import Iterable, Mapping
from typing import Any

from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.screen import Screen

from marscope.errors import MarscopeError
from marscope_tui.preferences import Preferences, settings_file


def named(bindings: Iterable[BindingType]) -> list[Binding]:
    return [binding for binding in bindings if isinstance(binding, Binding) and binding.id]


def moved_keys(screen: Screen[Any]) -> dict[str, str]:
    """As displayed: the first key in force for each usual one that it replaces."""
    app = screen.app
    keys = getattr(app, "preferences", Preferences()).keys

    def shown(given: str) -> str:
        return app.get_key_display(Binding(given.split(",")[0].strip(), ""))

    bindings = named([*app.BINDINGS, *screen.BINDINGS]) if keys else []
    return {
        shown(binding.key): shown(keys[str(binding.id)])
        for binding in bindings
        if binding.id in keys
    }


def check_keys(keys: Mapping[str, str]) -> None:
    from marscope_tui.experiments import screen  # noqa: F401 (so that its ids are known)
    from marscope_tui.review import adjudication  # noqa: F401

    classes = [DOMNode]
    for known in classes:
        classes += known.__subclasses__()
    ids = {binding.id for known in classes for binding in named(vars(known).get("BINDINGS", ()))}
    for unknown in keys.keys() - ids:
        raise MarscopeError(
            f"{settings_file()}: no action is called “{unknown}”; the app's help has each one's id"
        )
