"""The order of the review's keys in the help and the palette, and their hints in the footer."""

from collections.abc import Iterable
from dataclasses import replace

from textual.binding import Binding

from marscope_tui.screens.review.pane import Pane
from marscope_tui.screens.review.switches import Switches
from marscope_tui.widgets.bars import Hint
from marscope_tui.widgets.menu import UP_AND_DOWN

IDS_BY_TASK = {
    "Move": "next previous next-unreviewed previous-unreviewed next-doubt page-down page-up search "
    "documents open reload back",
    "Decide": "confirm letter keep deny classify mark entities accept-paragraph note tag unsure",
    "Entities and mentions": "merge split describe type attribute relate chain entity-pane add "
    "remove resize",
    "The review": "undo redo history layout scope blind guidelines sign-off export",
    "Find and explain errors": "next-error previous-error query why reasons first-error suspects "
    "errors verbs",
    "Change the resolver": "switches next-changed previous-changed changes edit-rules scratchpad "
    "pin reset save-preset preset experiments",
}
TASK_OF = {id_: task for task, ids in IDS_BY_TASK.items() for id_ in ids.split()}
# These need their pane to have the focus, and the help lists them with the review's.
PANE_BINDINGS = [*UP_AND_DOWN, *Switches.BINDINGS]


def with_keys_of(panes: Iterable[type[Pane]], *own: Binding) -> list[Binding]:
    """The screen's own keys, and those that it passes on to its panes."""
    passed_on = [
        replace(key, action=f"in_pane({pane.__name__!r}, {key.action!r})")
        for pane in panes
        for key in pane.KEYS
    ]
    position = {id_: number for number, id_ in enumerate(TASK_OF)}
    return sorted([*own, *passed_on], key=lambda key: position.get(key.id or "", len(position)))


REVIEW_HINTS = (
    Hint(0, "n/N", "pronoun"),
    Hint(1, "e", "error"),
    Hint(0, "⏎", "confirm"),
    Hint(0, "1-9", "pick"),
    Hint(1, "x", "none"),
    Hint(2, "m", "mark"),
    Hint(1, "t", "switches"),
    Hint(2, "u", "undo"),
    Hint(3, "y", "why"),
    Hint(2, "a", "analyse"),
    Hint(3, "/", "slice"),
    Hint(4, "d", "documents"),
    Hint(4, "c", "chain"),
    Hint(4, "v", "verbs"),
    Hint(4, "r", "experiments"),
    Hint(-1, "?", "help"),
    Hint(3, "q", "quit"),
)
SWITCH_HINTS = (
    Hint(0, "j/k", "move"),
    Hint(0, "Space", "flip"),
    Hint(0, "+/-", "weight"),
    Hint(1, "p", "preset"),
    Hint(1, "f", "changed"),
    Hint(2, "P", "pin"),
    Hint(2, "R", "reset"),
    Hint(3, "S", "save"),
    Hint(3, "^e", "your rules"),
    Hint(4, "n/N", "pronoun"),
    Hint(0, "Esc", "back"),
    Hint(-1, "?", "help"),
)
MENTION_HINTS = (
    Hint(0, "⏎", "link"),
    Hint(0, "1-9", "pick"),
    Hint(0, "x", "new"),
    Hint(1, "=", "merge"),
    Hint(1, "A", "accept ¶"),
    Hint(2, "l", "list"),
    Hint(2, "+", "add"),
    Hint(2, "D", "remove"),
    Hint(2, ";", "letter"),
    Hint(3, "B", "resize"),
    Hint(3, "|", "split"),
    Hint(3, "n/N", "mention"),
    Hint(2, "u", "undo"),
    Hint(4, "Space", "keep"),
    Hint(4, "C", "entities"),
    Hint(4, "L", "layout"),
    Hint(4, ".", "why"),
    Hint(-1, "?", "help"),
    Hint(4, "q", "quit"),
)
KEEPING_HINTS = (
    Hint(0, "j/k", "move"),
    Hint(0, "Space", "keep or let go"),
    Hint(0, "⏎/1-9", "add the last part"),
    Hint(0, "Esc", "cancel"),
    Hint(-1, "?", "help"),
)
SIGN_OFF_HINT = Hint(-1, "Z", "signs off")
ENTITY_HINTS = (
    Hint(0, "j/k", "move"),
    Hint(0, "⏎", "link to it"),
    Hint(0, "=", "merge"),
    Hint(1, "T", "name"),
    Hint(2, "Y", "type"),
    Hint(2, ">", "relate"),
    Hint(1, "c", "chain"),
    Hint(0, "Esc", "back"),
    Hint(-1, "?", "help"),
)
