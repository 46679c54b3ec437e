"""Put an export's files on the disk."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from marscope.core.errors import MarscopeError
from marscope.core.folders import write_atomically
from marscope.core.outputs import write_output
from marscope.formats import exported, sidecar


def save(files: Mapping[Path, bytes], sources: Mapping[Path, Path], origin: str) -> list[str]:
    """`sources` has the source of each file that has one, and `origin` tells this export from
    another of the same sources. Returns what the user should know."""
    resolved_sources = {source.resolve() for source in sources.values()}
    for path in files:
        if path.resolve() in resolved_sources:
            raise MarscopeError(f"{path} is a source, never overwritten; name another --out")

    notices = []
    for path, content in files.items():
        made_of = f"{origin} {sources[path].resolve()}" if path in sources else ""
        notices += write_output(path, content, made_of)
        # A sidecar that is left from the file before would be read with the new one.
        if sidecar.beside(path) not in files:
            notices += write_output(sidecar.beside(path), None, made_of)

    by_folder: dict[Path, dict[Path, Path]] = defaultdict(dict)
    for file, source in sources.items():
        if source.is_file():
            by_folder[file.parent][file] = source
    for folder, listed in by_folder.items():
        write_atomically(folder / exported.LIST_FILE, exported.with_sources(folder, listed))
    return notices
