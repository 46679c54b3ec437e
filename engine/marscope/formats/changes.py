"""Notice that the file of an open document is no longer what was read."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from marscope.core.document import Document
from marscope.formats.reading import standoff_file

# A look must not hold up a key, so in a large corpus the files take turns.
FILES_AT_A_LOOK = 40


class FileWatch:
    """A file is read only if its size or its times have changed."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._contents: dict[Path, bytes] = {}
        for document in documents:
            self._contents |= _sources(document)
        self._turns = deque(self._contents)
        self._stamps: dict[Path, tuple[int, ...]] = {}
        self.changed: set[Path] = set()

    def look(self, always: Document) -> None:
        paths = list(islice(self._turns, FILES_AT_A_LOOK))
        self._turns.rotate(-len(paths))
        paths += [path for path in _sources(always) if path in self._contents]
        for path in set(paths):
            # An editor may have moved it aside to save it, and a file that is gone has no news.
            with suppress(OSError):
                self._compare(path)

    def _compare(self, path: Path) -> None:
        status = path.stat()
        stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if self._stamps.get(path) == stamp:
            return
        self._stamps[path] = stamp
        read = self._contents[path]
        if status.st_size == len(read) and path.read_bytes() == read:
            self.changed.discard(path)
        else:
            self.changed.add(path)


def renamed(path: Path, documents: Iterable[Document]) -> Path:
    """The new name of a file or folder that is gone, if just one beside it holds its documents."""
    inside = (d for d in documents if d.path and d.path.is_relative_to(path))
    document = next(inside, None)
    if path.exists() or not document or not document.path:
        return path
    found = []
    for other in path.parent.glob("*"):
        file = other / document.path.relative_to(path)
        with suppress(OSError):
            if file.stat().st_size == len(document.source) and file.read_bytes() == document.source:
                found.append(other)
    return found[0] if len(found) == 1 else path


def _sources(document: Document) -> dict[Path, bytes]:
    """The document's file, and any file of annotation beside it, with what each held."""
    if document.path is None:
        return {}
    sources = {document.path: document.source}
    if document.standoff or document.format == "brat":
        sources[standoff_file(document.path)] = document.standoff
    return sources
