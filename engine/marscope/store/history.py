"""From the records of review files to the steps that stand, and those that can be undone."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path

from marscope.core.document import Document
from marscope.core.edits import Action, Edit
from marscope.store.anchors import UnwrappedText
from marscope.store.database import Content, News, Record, RecordKind
from marscope.store.ownership import Ownership
from marscope.store.records import StoredEdit
from marscope.store.respelling import respelled
from marscope.store.signing import in_longer_text
from marscope.store.steps import Step
from marscope.verbs.classes import Correction

# A step is known by its review file too, since a copy of a folder has the same steps.
StepKey = tuple[Path, str]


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
        if edit := respelled(stored.edit, step.record.digest, document):
            return edit
        if stored.edit.action is Action.SIGN_OFF and not stored.sentences:
            return in_longer_text(stored.edit, step.record.digest, document.text)
        return stored.moved_to(self._unwrapped(document.text))
