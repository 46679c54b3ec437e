"""The review's keys, and the hints of them in the footer."""

from textual.binding import Binding

from marscope.annotate.choices import PICKS
from marscope_tui.screens.review.switches import Switches
from marscope_tui.widgets.bars import Hint
from marscope_tui.widgets.menu import UP_AND_DOWN

KEYS_BY_TASK = {
    "Move": [
        Binding("n,right", "step(1)", "Next pronoun or mention", id="next"),
        Binding("N,left", "step(-1)", "Previous pronoun or mention", id="previous"),
        Binding("w", "step_to_unreviewed(1)", "Next unreviewed", id="next-unreviewed"),
        Binding("W", "step_to_unreviewed(-1)", "Previous unreviewed", id="previous-unreviewed"),
        Binding("z", "step_to_doubt", "Next unreviewed, the least certain first", id="next-doubt"),
        Binding("pagedown", "page(1)", "Scroll the text down", id="page-down"),
        Binding("pageup", "page(-1)", "Scroll the text up", id="page-up"),
        Binding("ctrl+f", "search", "Search the text", id="search"),
        Binding("d", "documents", "List the documents", id="documents"),
        Binding("O", "open", "Open another file or folder", id="open"),
        Binding("ctrl+l", "reload", "Reload the documents from disk", id="reload"),
        Binding("escape", "back", "Leave the switches, the entities or the slice", id="back"),
    ],
    "Decide": [
        Binding("enter", "confirm", "Confirm the highlighted row as gold", id="confirm"),
        *(
            Binding(str(n), f"pick({n})", f"Make candidate {n} gold", id=f"pick-{n}", show=False)
            for n in range(1, PICKS + 1)
        ),
        Binding("x", "deny", "Start a new entity, or give a pronoun no antecedent", id="deny"),
        Binding("X", "classify", "Say that it has no antecedent, and choose why", id="classify"),
        Binding("m", "mark", "Mark any span as the antecedent, or several", id="mark"),
        Binding("l", "entities", "Pick from the list of entities", id="entities"),
        Binding("A", "accept", "Accept the proposals of this paragraph", id="accept-paragraph"),
        Binding("o", "note", "Write a note", id="note"),
        Binding("exclamation_mark", "unsure", "Flag as unsure, or clear the flag", id="unsure"),
    ],
    "Entities and mentions": [
        Binding(
            "equals_sign", "merge", "Merge the highlighted entity with this mention's", id="merge"
        ),
        Binding("vertical_line", "split", "Split mentions off into a new entity", id="split"),
        Binding("T", "describe", "Give the entity a name and a type", id="describe"),
        Binding("c", "chain", "See the chain, and move its mentions", id="chain"),
        Binding("C", "entity_pane", "Go to the pane of entities, or back", id="entity-pane"),
        Binding("plus", "add", "Add a mention", id="add"),
        Binding("D,delete", "remove", "Remove the mention", id="remove"),
        Binding("B", "resize", "Change the mention's boundaries", id="resize"),
    ],
    "The review": [
        Binding("u", "undo", "Undo", id="undo"),
        Binding("ctrl+r", "redo", "Redo", id="redo"),
        Binding("h", "history", "History of the edits", id="history"),
        Binding("L", "layout", "Change the layout: entities, or scores", id="layout"),
        Binding("M", "scope", "Change the scope: pronouns, or all mentions", id="scope"),
        Binding("b", "blind", "Blind review: hide answers, figures and others' gold", id="blind"),
        Binding("G", "guidelines", "The project's guidelines", id="guidelines"),
        Binding("Z", "sign_off", "Sign the document off as complete", id="sign-off"),
        Binding("s", "export", "Export gold or answers", id="export"),
    ],
    "Find and explain errors": [
        Binding("e", "step_to_error(1)", "Next error", id="next-error"),
        Binding("E", "step_to_error(-1)", "Previous error", id="previous-error"),
        Binding("slash", "query", "Keep to a slice: the pronouns that match a query", id="query"),
        Binding("y", "why", "Why not the gold, and what would mend it", id="why"),
        Binding("i", "first_error", "Go to the error that this one inherits", id="first-error"),
        Binding("g", "suspects", "Keep to the likely errors in gold", id="suspects"),
        Binding("a", "errors", "Count the errors, by cause and in other ways", id="errors"),
        Binding("v", "verbs", "See the verbs and their classes", id="verbs"),
    ],
    "Change the resolver": [
        Binding("t", "switches", "Go to the switches, or back", id="switches"),
        Binding(
            "f",
            "step_to_changed(1)",
            "Next pronoun that the change fixed or broke",
            id="next-changed",
        ),
        Binding(
            "F", "step_to_changed(-1)", "Previous one that it fixed or broke", id="previous-changed"
        ),
        Binding("ctrl+g", "changes", "List the answers that the change altered", id="changes"),
        Binding(
            "ctrl+e", "edit_rules", "Edit your own rules, or start a file of them", id="edit-rules"
        ),
        Binding("ctrl+t", "scratchpad", "Scratchpad: try a text of your own", id="scratchpad"),
        Binding("P", "pin", "Pin these settings as the baseline, or unpin them", id="pin"),
        Binding("R", "reset", "Reset the switches to the baseline or the preset", id="reset"),
        Binding("S", "save_preset", "Save the switches as a preset", id="save-preset"),
        Binding("p", "next_preset", "Next preset or system", id="preset"),
        Binding(
            "r", "experiments", "Experiments: the paper's tables, and tuning", id="experiments"
        ),
    ],
}
REVIEW_BINDINGS = [binding for bindings in KEYS_BY_TASK.values() for binding in bindings]
# The panes bind these themselves, and the help lists them with the review's.
PANE_BINDINGS = [*UP_AND_DOWN, *Switches.BINDINGS]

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
    Hint(3, "B", "resize"),
    Hint(3, "|", "split"),
    Hint(3, "n/N", "mention"),
    Hint(2, "u", "undo"),
    Hint(4, "C", "entities"),
    Hint(4, "L", "layout"),
    Hint(-1, "?", "help"),
    Hint(4, "q", "quit"),
)
ENTITY_HINTS = (
    Hint(0, "j/k", "move"),
    Hint(0, "⏎", "link to it"),
    Hint(0, "=", "merge"),
    Hint(1, "T", "name"),
    Hint(1, "c", "chain"),
    Hint(0, "Esc", "back"),
    Hint(-1, "?", "help"),
)
