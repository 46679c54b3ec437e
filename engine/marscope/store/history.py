"""From the records of review files to the steps that stand, and those that can be undone."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from marscope.core.alignment import spelled_out
from marscope.core.document import Document, Mention, Prose, Span, Spans
from marscope.core.edits import DECISIONS, Action, Edit
from marscope.store.anchors import UnwrappedText
from marscope.store.database import Content, News, Record, RecordKind
from marscope.store.ownership import Ownership
from marscope.store.records import StoredEdit
from marscope.store.signing import in_longer_text
from marscope.verbs.classes import Correction

# A step is known by its review file too, since a copy of a folder has the same steps.
StepKey = tuple[Path, str]

IN_FORCE = "in force"
SUPERSEDED = "superseded"


@dataclass(eq=False)
class Step:
    """One key press in the history of a review.

    `review` is the file that holds its `records`. Documents that share a review file, an id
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
    def is_dismissal(self) -> bool:
        return any(
            stored.edit.action is Action.DISMISS for stored in (*self.stored, *self.unplaced)
        )

    @property
    def is_in_bulk(self) -> bool:
        """One key press took several proposals, or took them to sign the document off."""
        taken = sum(edit.suggested for edit in self.edits)
        return taken > 1 or (taken == 1 and self.edits[-1].action is Action.SIGN_OFF)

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
    if edit.action is Action.RELATE:
        return edit.action, edit.mention.spans, edit.antecedents[0].spans
    if edit.action is Action.DISMISS:
        return edit.action, edit.mention.spans, edit.type
    if edit.action is Action.ATTRIBUTE:
        return edit.action, edit.mention.spans, edit.name
    kind = "decision" if edit.action in DECISIONS else edit.action
    return kind, edit.mention.spans, edit.scope


class History:
    """`own_steps` names the steps that can be undone from here, and `changed` gathers the documents
    whose steps have changed. The review files `above` the opened folders are mostly about other
    documents, so their edits count only where they fit one of these."""

    def __init__(
        self,
        ownership: Ownership,
        unwrapped: Callable[[str], UnwrappedText],
        above: Collection[Path],
    ) -> None:
        self._ownership = ownership
        self._unwrapped = unwrapped
        self._above = above
        self.own_steps: set[str] = set()
        self.changed: set[Document] = set()
        self.forget_steps()

    def forget_steps(self) -> None:
        self.steps: dict[StepKey, Step] = {}
        self.undoable: list[Step] = []
        self.redoable: list[Step] = []
        self._steps_of: dict[Document, list[Step]] = defaultdict(list)

    def standing(self) -> Iterable[Step]:
        return (step for step in self.steps.values() if not step.undone)

    def in_force(self, document: Document) -> Iterable[Step]:
        return (step for step in self._steps_of[document] if not step.undone)

    def apply(self, news: Mapping[Path, News]) -> None:
        """Take the new records of each review file, in the order of their times."""
        by_file = [[(path, record, content) for record, content in news[path]] for path in news]
        merged = list(heapq.merge(*by_file, key=lambda item: item[1].time))
        self._ownership.learn(merged)
        for review, record, content in merged:
            if content is None:
                self._apply_undo_or_redo(review, record)
            elif step := self._step_for(review, record, content):
                self._add_to_step(step, record, content)

    def _apply_undo_or_redo(self, review: Path, record: Record) -> None:
        step = self.steps.get((review, record.step))
        if step is None:
            return
        step.undone = record.kind == RecordKind.UNDO
        self.changed.update(step.documents)
        if step.undone and step in self.undoable:
            self.undoable.remove(step)
            self.redoable.append(step)
        elif not step.undone and step in self.redoable:
            self.redoable.remove(step)
            self.undoable.append(step)

    def _step_for(self, review: Path, record: Record, content: Content) -> Step | None:
        """None if the record is about a document that was not opened."""
        key = review, record.step
        if key in self.steps:
            return self.steps[key]
        documents = self._ownership.owners(review, record)
        if isinstance(content, Correction):
            documents = self._ownership.users(review) or documents
        if documents is None or (not documents and review in self._above):
            return None
        step = self.steps[key] = Step(review, documents)
        for document in documents:
            self._steps_of[document].append(step)
        return step

    def _add_to_step(self, step: Step, record: Record, content: StoredEdit | Correction) -> None:
        step.records.append(record)
        self.changed.update(step.documents)
        if isinstance(content, Correction):
            step.correction = content
        elif edit := self._in_present_text(step, content):
            step.edits.append(edit)
            step.stored.append(content)
        else:
            step.unplaced.append(content)
            return
        is_own = record.step in self.own_steps
        if is_own and step.documents and step not in self.undoable[-1:]:
            self.undoable.append(step)
            self.redoable.clear()

    def _in_present_text(self, step: Step, stored: StoredEdit) -> Edit | None:
        if not step.documents:
            return None
        document = step.documents[0]
        if document.digest == step.record.digest:
            return stored.edit
        if edit := _respelled(stored.edit, step.record.digest, document):
            return edit
        if stored.edit.action is Action.SIGN_OFF and not stored.sentences:
            return in_longer_text(stored.edit, step.record.digest, document.text)
        return stored.moved_to(self._unwrapped(document.text))


def _respelled(edit: Edit, digest: str, document: Document) -> Edit | None:
    """A review file may have edits that were saved in a text with "dele" for French "du". If
    `digest` is of that text, it can be rebuilt, so the edit does not have to be searched for."""
    if not document.prose.spellings:
        return None
    old_digest, offsets = _old_text(document)
    if digest != old_digest:
        return None
    if edit.action is Action.SIGN_OFF:
        return edit

    def carried(spans: Spans) -> Spans:
        return tuple(Span(offsets[start], offsets[end - 1] + 1) for start, end in spans)

    def moved(mention: Mention) -> Mention:
        return replace(mention, spans=carried(mention.spans), heads=carried(mention.heads))

    antecedents = tuple(map(moved, edit.antecedents))
    return replace(edit, mention=moved(edit.mention), antecedents=antecedents)


@lru_cache(maxsize=4)
def _old_text(document: Document) -> tuple[str, list[int]]:
    """Its digest, and where each of its characters now stands."""
    text, offsets = spelled_out(document.prose)
    return Document(document.id, Prose(text, ())).digest, offsets
