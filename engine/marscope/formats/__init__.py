"""Files and folders in, documents out. Each format is one module with a `read` function."""

import os
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path

from marscope.document import Document
from marscope.errors import MarscopeError, naming
from marscope.formats import brat, conllu, markdown, plain
from marscope.formats.text import decode, unify_line_ends

Reader = Callable[[str, str], list[Document]]

READERS: dict[str, Reader] = {
    ".txt": plain.read,
    ".text": plain.read,
    ".md": markdown.read,
    ".markdown": markdown.read,
    ".conllu": conllu.read,
}
ENDINGS = ", ".join(READERS)


def find_files(paths: Iterable[Path], endings: Collection[str] = READERS) -> list[Path]:
    """The files named, and the readable ones at any depth of the folders named, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises in a closed folder)
            raise MarscopeError(f"{path}: no such file or folder; check the path")
        found = (
            _files_under(path, endings)
            if path.is_dir()
            else [_beside(path, ".ann", ".txt") or path]
        )
        if not found:
            raise MarscopeError(f"{path}: no documents in this folder; give {', '.join(endings)}")
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _files_under(folder: Path, endings: Collection[str]) -> list[Path]:
    return sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in endings
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    )


def read_file(path: Path, encoding: str | None = None) -> list[Document]:
    with naming(path):
        source = path.read_bytes()
        text = decode(source, encoding)
        documents = _reader(path)(unify_line_ends(text), path.stem)
        if not any(document.prose.blocks for document in documents):
            raise MarscopeError("empty, there is no text in it; add some or leave it out")
    if standoff := _beside(path, ".txt", ".ann"):
        with naming(standoff):
            lines = unify_line_ends(decode(standoff.read_bytes(), encoding))
            documents = [replace(documents[0], annotation=brat.read_annotation(lines, text))]
    return [replace(document, path=path, source=source) for document in documents]


def _beside(path: Path, own: str, other: str) -> Path | None:
    """The other file of a brat pair."""
    partners = (path.with_suffix(ending) for ending in (other, other.upper()))
    return next(filter(Path.is_file, partners), None) if path.suffix.lower() == own else None


def _reader(path: Path) -> Reader:
    if reader := READERS.get(path.suffix.lower() or ".txt"):
        return reader
    if path.suffix.lower() == ".ann":
        raise MarscopeError(f"brat annotation needs its text; put {path.stem}.txt beside it")
    raise MarscopeError(f"unknown ending “{path.suffix}”; marscope reads {ENDINGS}")
