"""The edits to a set of documents, across their review files, with undo and redo."""

import getpass
import heapq
import os
import uuid
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from marscope.document import Document
from marscope.folders import data_folder
from marscope.gold import Edit
from marscope.review.store import Kind, Record, append_record, read_records
from marscope.samples import SAMPLES

REVIEW_FILE = "review.marscope"


class Step(NamedTuple):
    """One key press. Documents that share a review file, an id and a text share their edits."""

    name: str
    documents: list[Document]
    edit: Edit


class Log:
    """Memory changes only after the disk has, so what it shows is saved."""

    def __init__(
        self, documents: Sequence[Document], file: Path | None = None, annotator: str | None = None
    ) -> None:
        self.annotator = annotator or _user_name()
        self._files = {document: file or review_file(document) for document in documents}
        self._documents: dict[tuple[Path, str], list[Document]] = defaultdict(list)
        for document, path in self._files.items():
            self._documents[path, document.digest].append(document)
        self._steps: dict[Document, list[Step]] = defaultdict(list)
        self._named: dict[str, Step] = {}
        self._undone: set[str] = set()
        self._undoable: list[Step] = []
        self._redoable: list[Step] = []
        self._strays: dict[str, tuple[Path, str, str]] = {}
        logs = ([(path, r) for r in read_records(path)] for path in set(self._files.values()))
        for path, record in heapq.merge(*logs, key=lambda found: found[1].time):
            self._note(path, record)

    def edits(self, document: Document) -> list[Edit]:
        """The edits in force, oldest first."""
        return [step.edit for step in self._steps[document] if step.name not in self._undone]

    def add(self, document: Document, edit: Edit) -> Step:
        name = uuid.uuid4().hex
        self._write(Kind.EDIT, name, document, edit)
        return self._named[name]

    def undo(self) -> Step | None:
        return self._turn(Kind.UNDO, self._undoable)

    def redo(self) -> Step | None:
        return self._turn(Kind.REDO, self._redoable)

    def stray_warnings(self) -> list[str]:
        """A line for each document with edits that were made to another text."""
        strays = Counter(home for name, home in self._strays.items() if name not in self._undone)
        return [
            f"{document.path}: {count} {'edit was' if count == 1 else 'edits were'} made before "
            f"the text changed: kept in {path.name}, not applied"
            for document, path in self._files.items()
            if (count := strays[path, document.id, _file_name(document)])
        ]

    def unwritable(self) -> list[Path]:
        """The review files to which an edit could not be saved."""
        return sorted(
            path
            for path in set(self._files.values())
            if path.parent != data_folder()
            and not all(os.access(p, os.W_OK) for p in (path.parent, *filter(Path.exists, [path])))
        )

    def _turn(self, kind: Kind, stack: list[Step]) -> Step | None:
        if not stack:
            return None
        step = stack[-1]
        self._write(kind, step.name, step.documents[0], None)
        return step

    def _write(self, kind: Kind, step: str, document: Document, edit: Edit | None) -> None:
        path, now = self._files[document], datetime.now(UTC).isoformat(timespec="microseconds")
        record = Record(
            kind,
            step,
            now,
            self.annotator,
            document.id,
            _file_name(document),
            document.digest,
            edit,
        )
        if path.parent == data_folder():
            with suppress(OSError):  # The write itself reports the failure.
                path.parent.mkdir(parents=True, exist_ok=True)
        append_record(path, record, document)
        self._note(path, record)

    def _subjects(self, path: Path, record: Record) -> list[Document]:
        """The documents with the record's text and id, or with its text after a renaming."""
        alike = self._documents.get((path, record.digest), [])
        named = [document for document in alike if document.id == record.document]
        return named or [
            d for d in alike if d.path and not (d.path.resolve().parent / record.file).exists()
        ]

    def _note(self, path: Path, record: Record) -> None:
        """Only one's own edits can be undone."""
        own = record.annotator == self.annotator
        if record.edit is None:
            undoing = record.kind is Kind.UNDO
            (self._undone.add if undoing else self._undone.discard)(record.step)
            stacks = self._undoable, self._redoable
            source, target = stacks if undoing else stacks[::-1]
            if own and (step := self._named.get(record.step)) and step in source:
                source.remove(step)
                target.append(step)
        elif documents := self._subjects(path, record):
            step = self._named[record.step] = Step(record.step, documents, record.edit)
            for document in documents:
                self._steps[document].append(step)
            if own:
                self._undoable.append(step)
                self._redoable.clear()
        else:
            self._strays[record.step] = path, record.document, record.file


def review_file(document: Document) -> Path:
    """Beside the document, however it was opened; the samples' folder is not the user's."""
    folder = (document.path or Path()).resolve().parent
    return data_folder() / "samples.marscope" if folder == SAMPLES else folder / REVIEW_FILE


def _file_name(document: Document) -> str:
    return document.path.resolve().name if document.path else ""


def _user_name() -> str:
    with suppress(OSError, KeyError):  # A container's user may have no name.
        return getpass.getuser()
    return "anonymous"
