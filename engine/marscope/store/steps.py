"""One key press in the history of a review."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from marscope.core.document import Document
from marscope.core.edits import DECISIONS, Action, Edit
from marscope.store.database import Record
from marscope.store.records import StoredEdit
from marscope.verbs.classes import Correction

IN_FORCE = "in force"
SUPERSEDED = "superseded"


@dataclass(eq=False)
class Step:
    """`review` is the file that holds its `records`. Documents that share a review file, an id
    and a text share their edits, and all that share a review file share its corrections of verbs.

    `edits` are those that have a place in the text, and `stored` has each as it was saved.
    An edit is `unplaced` if its words are gone, or if `documents` is empty.
    """

    review: Path
    documents: list[Document]
    records: list[Record] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    stored: list[StoredEdit] = field(default_factory=list)
    unplaced: list[StoredEdit] = field(default_factory=list)
    correction: Correction | None = None
    undone: bool = False

    @property
    def record(self) -> Record:
        """The records of a step differ only in their edits."""
        return self.records[0]

    @property
    def context(self) -> str:
        return next((stored.context for stored in (*self.stored, *self.unplaced)), "")

    def __str__(self) -> str:
        if self.correction:
            return f"{self.correction.verb} → {self.correction.verb_class or 'no class'}"
        first, *others = self.stored or self.unplaced
        if others:
            return f"{first.gist}, and {len(others)} more"
        return first.gist


def states_of(steps: Iterable[Step]) -> dict[Step, list[str]]:
    """For each of the steps, which come oldest first, the state of each of its edits: first those
    that are `stored`, then the `unplaced`. A correction of a verb counts as one edit."""
    states: dict[Step, list[str]] = {}
    latest: dict[object, tuple[Step, int]] = {}
    for step in steps:
        subjects: list[object] = [(*step.documents[:1], _subject(edit)) for edit in step.edits]
        if step.correction:
            subjects = [(step.review, step.correction.verb)]
        if step.undone or not step.documents:
            state = "undone" if step.undone else "no document"
            states[step] = [state] * (len(subjects) + len(step.unplaced))
            continue
        states[step] = [IN_FORCE] * len(subjects) + ["text changed"] * len(step.unplaced)
        for number, subject in enumerate(subjects):
            if subject in latest:
                earlier_step, earlier = latest[subject]
                states[earlier_step][earlier] = SUPERSEDED
            latest[subject] = step, number
    return states


def _subject(edit: Edit) -> object:
    """Of two edits with one subject, the later takes the place of the earlier."""
    moves_others = edit.action is Action.SPLIT and (edit.later or edit.antecedents)
    if edit.action in (Action.MERGE, Action.RESIZE) or moves_others:
        return object()
    kind = "decision" if edit.action in DECISIONS else edit.action
    return kind, edit.mention.spans, edit.scope
