"""An export that lies inside its corpus must not make each document count twice.

Its folder gets a hidden list of the source of each file. The paths in it are relative, so the list
holds when the corpus is moved or cloned.
"""

import os
import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

import msgspec

from marscope.core.errors import MarscopeError
from marscope.core.schema import StoredFormat, Versioned
from marscope.core.text import storable
from marscope.formats.finding import partner

LIST_FILE = ".marscope-export.json"


class Exported(msgspec.Struct):
    source: str
    checksum: int


class ExportList(Versioned):
    files: dict[str, Exported]


FORMAT = StoredFormat(ExportList, version=1)


def with_sources(folder: Path, sources: Mapping[Path, Path]) -> bytes:
    """The folder's list, with these files added."""
    listed = _listed_in(folder)
    for file, source in sources.items():
        relative = Path(os.path.relpath(source.resolve(), folder.resolve())).as_posix()
        listed[storable(file.name)] = Exported(storable(relative), zlib.crc32(file.read_bytes()))
    return msgspec.json.encode(ExportList(FORMAT.version, listed))


def without_exports(
    files: Sequence[Path], named: Collection[Path], warn: Callable[[str], object]
) -> list[Path]:
    """An export is left out if its source is among the files, unless it was `named` itself."""
    lists = {folder: _listed_in(folder) for folder in {file.parent for file in files}}
    if not any(lists.values()):
        return list(files)
    found = {storable(str(file.resolve())) for file in files}
    kept = []
    for file in files:
        entry = lists[file.parent].get(storable(file.name))
        folder = storable(str(file.parent.resolve()))
        if file in named or not entry or os.path.normpath(Path(folder, entry.source)) not in found:
            kept.append(file)
        elif _has_changed(file, lists[file.parent]):
            warn(f"Left out: {file}, an export that was changed since; name it to read it")
    return kept


def _has_changed(file: Path, listed: Mapping[str, Exported]) -> bool:
    """brat has the annotation in a second file."""
    parts = filter(None, (file, partner(file, ".txt", ".ann")))
    checksums = {storable(part.name): zlib.crc32(part.read_bytes()) for part in parts}
    return any(name in listed and listed[name].checksum != now for name, now in checksums.items())


def _listed_in(folder: Path) -> dict[str, Exported]:
    try:
        return FORMAT.load_json((folder / LIST_FILE).read_bytes()).files
    except (OSError, MarscopeError):
        return {}
