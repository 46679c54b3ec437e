"""Where a review was left. It is a convenience, so a failure to keep it is passed over."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from marscope.core.document import Document, Span, Spans
from marscope.core.errors import MarscopeError
from marscope.core.folders import data_folder, write_privately
from marscope.core.schema import StoredFormat
from marscope.core.text import storable
from marscope.pipeline.inputs import Inputs

# How many characters on each side of a place are sought in a changed text, the surest first.
CONTEXTS = (60, 20, 8)


class Bookmark(msgspec.Struct, frozen=True, kw_only=True):
    """The names are the keys of its file. `offset` is where the mention's head starts. Version 1
    has only that and the `digest` of the text."""

    version: int
    file: str = ""
    document: str = ""
    digest: str
    spans: Spans = ()
    offset: int

    @classmethod
    def at(cls, document: Document, spans: Spans, offset: int) -> "Bookmark":
        return cls(
            version=FORMAT.version,
            file=_file_of(document),
            document=storable(document.id),
            digest=document.digest,
            spans=tuple(Span(int(start), int(end)) for start, end in spans),
            offset=int(offset),
        )

    def find(self, documents: Sequence[Document]) -> int | None:
        """The number of its document. One that was renamed is known by its text."""

        def likeness(number: int) -> tuple[bool, bool]:
            document = documents[number]
            has_name = (_file_of(document), storable(document.id)) == (self.file, self.document)
            return has_name, document.digest == self.digest

        best = max(range(len(documents)), key=likeness)
        return best if any(likeness(best)) else None


FORMAT = StoredFormat(Bookmark, version=2)


def _file_of(document: Document) -> str:
    return storable(str(document.real_path))


def load_bookmark(inputs: Inputs) -> Bookmark | None:
    try:
        return FORMAT.load_json(bookmark_file(inputs).read_bytes())
    except (OSError, MarscopeError):
        return None


def save_bookmark(inputs: Inputs, bookmark: Bookmark) -> None:
    with suppress(OSError):
        write_privately(bookmark_file(inputs), msgspec.json.encode(bookmark))


def bookmark_file(inputs: Inputs) -> Path:
    """Each annotator and each review file has its own place."""
    paths = list(inputs.paths)
    if inputs.review:
        paths.append(inputs.review)
    identity = repr([*(bytes(path.resolve()) for path in paths), inputs.annotator])
    name = hashlib.sha256(identity.encode()).hexdigest()[:32]
    return data_folder() / "bookmarks" / f"{name}.json"


def from_bookmark_on(documents: list[Document], bookmark: Bookmark | None) -> list[Document]:
    """The bookmark's document, those after it, and then those before it."""
    first = (bookmark.find(documents) if bookmark else None) or 0
    return documents[first:] + documents[:first]


def carried_over(bookmark: Bookmark, old: Document, new: Document) -> Bookmark:
    """The same place in a changed text: the nearest one that has the same words around it."""
    offset = bookmark.offset
    for reach in CONTEXTS:
        start = max(offset - reach, 0)
        passage = re.escape(old.text[start : offset + reach])
        places = [found.start() + offset - start for found in re.finditer(passage, new.text)]
        if places:
            offset = min(places, key=lambda place: abs(place - bookmark.offset))
            break
    shift = offset - bookmark.offset
    spans = tuple(Span(start + shift, end + shift) for start, end in bookmark.spans)
    return Bookmark.at(new, spans, offset)
