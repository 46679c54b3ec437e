"""An export that lies beside its corpus, or inside it, must not make each document count twice.

Its folder gets a hidden list of the source of each file. That has only checksums, so it gives
nothing away. A source is known by its path from the folder, and once renamed, by its content.
"""

import hashlib
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from pathlib import Path

import msgspec

from marscope.core.errors import MarscopeError
from marscope.core.schema import StoredFormat, Versioned
from marscope.core.text import storable
from marscope.formats.finding import partner

LIST_FILE = ".marscope-export.json"


class Exported(msgspec.Struct):
    """Checksums of the file, of its source, and of the source's path."""

    content: int
    source: int
    source_path: int


class ExportList(Versioned):
    files: dict[str, Exported]


FORMAT = StoredFormat(ExportList, version=1)


def with_sources(folder: Path, sources: Mapping[Path, Path]) -> bytes:
    """The folder's list, with these files added."""
    listed = _listed_in(folder)
    for file, source in sources.items():
        way = _way(folder.resolve(), source.resolve())
        listed[storable(file.name)] = Exported(_checksum(file), _checksum(source), way)
    return msgspec.json.encode(ExportList(FORMAT.version, listed))


def without_exports(
    files: Sequence[Path], named: Collection[Path], warn: Callable[[str], object]
) -> list[Path]:
    """An export is left out if its source is among the files, unless it was `named` itself."""
    lists = {folder: _listed_in(folder) for folder in {file.parent for file in files}}
    if not any(lists.values()):
        return list(files)
    entries = {file: lists[file.parent].get(storable(file.name)) for file in files}
    resolved = [file.resolve() for file in files]

    @cache
    def ways_from(folder: Path) -> set[int]:
        start = folder.resolve()
        return {_way(start, file) for file in resolved}

    @cache
    def contents() -> set[int]:
        return {_checksum(file) for file in files if not entries[file]}

    kept = []
    for file, entry in entries.items():
        has_source = entry and (
            entry.source_path in ways_from(file.parent) or entry.source in contents()
        )
        if file in named or not has_source:
            kept.append(file)
        elif _has_changed(file, lists[file.parent]):
            warn(f"Left out: {file}, an export that was changed since; name it to read it")
    return kept


def _has_changed(file: Path, listed: Mapping[str, Exported]) -> bool:
    """brat has the annotation in a second file."""
    parts = filter(None, (file, partner(file, ".txt", ".ann")))
    entries = ((part, listed.get(storable(part.name))) for part in parts)
    return any(entry and entry.content != _checksum(part) for part, entry in entries)


def _checksum(file: Path) -> int:
    return _digest(file.read_bytes())


def _way(folder: Path, file: Path) -> int:
    """On Windows, no way leads from one drive to another."""
    way = os.path.relpath(file, folder) if file.drive == folder.drive else file
    return _digest(storable(Path(way).as_posix()).encode())


def _digest(content: bytes) -> int:
    return int.from_bytes(hashlib.sha256(content).digest()[:6])


def _listed_in(folder: Path) -> dict[str, Exported]:
    try:
        return FORMAT.load_json((folder / LIST_FILE).read_bytes()).files
    except (OSError, MarscopeError):
        return {}
