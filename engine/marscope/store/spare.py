"""A second copy of a review file's records, kept where sync tools and git do not reach."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec

from marscope.core.document import Document
from marscope.core.folders import data_folder, make_private
from marscope.core.text import storable
from marscope.store.database import VERSION, Record, RecordKind
from marscope.store.locations import stored_file_name
from marscope.store.ownership import Likeness, Origin
from marscope.store.records import load_edit


class Label(msgspec.Struct):
    """Says which review file the records are of, so that they are found after it has moved."""

    version: int
    review: str


class Spare:
    """A line of JSON for each record, as a list of its columns, and one for the label. It needs no
    lock, and a line that a crash has cut short spoils no other. An edit is saved without it, so its
    failures are passed over."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.label: Label | None = None
        self.records: dict[Record, None] = {}
        with suppress(OSError):
            for line in path.read_bytes().splitlines():
                with suppress(ValueError, msgspec.DecodeError):
                    if line.startswith(b"{"):
                        self.label = msgspec.json.decode(line, type=Label)
                    else:
                        self.records[msgspec.json.decode(line, type=Record)] = None

    def keep(self, records: Iterable[Record], review: Path) -> None:
        """A spare copy that was made for the review file's former place moves to its new one."""
        label = Label(VERSION, storable(str(review.resolve())))
        own_path = spare_file(review)
        new = [record for record in records if record not in self.records]
        self.records.update(dict.fromkeys(new))
        lines: list[Record | Label] = [*(new if self.path == own_path else self.records)]
        if self.label != label:
            lines.insert(0, label)
        with suppress(OSError):
            make_private(own_path.parent)
            own_path.touch(mode=0o600)
            with own_path.open("ab") as file:
                file.write(b"".join(b"\n" + msgspec.json.encode(line) for line in lines))
            if self.path != own_path and self.label:
                self.path.unlink()
            self.path, self.label = own_path, label

    def is_about(self, documents: Sequence[Document]) -> bool:
        """Whether some edit was made in one of their texts, or in a version under its name."""
        digests = {document.digest for document in documents}
        if any(record.digest in digests for record in self.records):
            return True
        last_edits = {
            record.file: record for record in self.records if record.kind == RecordKind.EDIT
        }
        for document in documents:
            with suppress(KeyError, ValueError, msgspec.ValidationError):
                record = last_edits[stored_file_name(document)]
                origin = Origin.of(self.path, record)
                likeness = Likeness({origin: [(record, load_edit(record.edit or ""))]})
                if likeness.is_version(origin, document):
                    return True
        return False

    def is_left_behind(self) -> bool:
        """Whether its review file and its documents have gone from their place."""
        if self.label is None:
            return False
        review = Path(self.label.review)
        names = {review.name, *(record.file for record in self.records)}
        return not any(os.path.lexists(review.parent / name) for name in names)


def spare_file(review: Path) -> Path:
    name = hashlib.sha256(bytes(review.resolve())).hexdigest()[:16]
    return data_folder() / "spares" / f"{name}.jsonl"


class Spares:
    """Finds the spare copy of a review file, also after its folder was renamed. One without a label
    may be of a review that is still in use elsewhere, so it is taken only `on_request`."""

    def __init__(self, on_request: bool = False) -> None:
        self._on_request = on_request

    def of(self, review: Path, documents: Sequence[Document]) -> Spare:
        own = Spare(spare_file(review))
        if own.records:
            return own
        for spare in self._strays:
            has_name = spare.label is None or Path(spare.label.review).name == review.name
            if has_name and spare.is_about(documents):
                self._strays.remove(spare)
                return spare
        return own

    @cached_property
    def _strays(self) -> list[Spare]:
        """The latest first."""
        strays = []
        with suppress(OSError):
            for path in sorted(data_folder().glob("spares/*.jsonl"), key=os.path.getmtime):
                if not _is_in_use(path):
                    spare = Spare(path)
                    if spare.is_left_behind() or (self._on_request and spare.label is None):
                        strays.append(spare)
        return strays[::-1]


def _is_in_use(spare: Path) -> bool:
    """Most spare copies begin with their label, which saves reading the rest."""
    with spare.open("rb") as file, suppress(ValueError, msgspec.DecodeError):
        label = msgspec.json.decode(file.readline() + file.readline(), type=Label)
        return os.path.lexists(label.review)
    return False
