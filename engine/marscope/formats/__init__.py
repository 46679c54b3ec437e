"""Files and folders in, documents out. Each format is one module with a `read` function."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from charset_normalizer import from_bytes

from marscope.document import Document
from marscope.errors import FormatError, MarscopeError
from marscope.formats import conllu, markdown, plain

Reader = Callable[[str, str], list[Document]]

READERS: dict[str, Reader] = {
    ".txt": plain.read,
    ".text": plain.read,
    ".md": markdown.read,
    ".markdown": markdown.read,
    ".conllu": conllu.read,
}
ENDINGS = ", ".join(READERS)

# Left to choose among all encodings, the library misreads short Western texts.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the readable ones at any depth of the folders named, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises in a closed folder)
            raise MarscopeError(f"{path}: no such file or folder; check the path")
        found = _files_under(path) if path.is_dir() else [path]
        if not found:
            raise MarscopeError(f"{path}: no documents in this folder; marscope reads {ENDINGS}")
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _files_under(folder: Path) -> list[Path]:
    return sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in READERS
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    )


def read_file(path: Path, encoding: str | None = None) -> list[Document]:
    try:
        source = path.read_bytes()
        text = _decode(source, encoding)
        documents = _reader(path)(unify_line_ends(text), path.stem)
    except OSError as error:
        raise MarscopeError(f"{path}: cannot be read: {error.strerror}") from error
    except MarscopeError as error:
        separator = ", " if isinstance(error, FormatError) else ": "
        raise MarscopeError(f"{path}{separator}{error}") from error
    if not any(document.prose.blocks for document in documents):
        raise MarscopeError(f"{path}: empty, there is no text in it; add some or leave it out")
    return [replace(document, path=path, source=source) for document in documents]


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _reader(path: Path) -> Reader:
    if reader := READERS.get(path.suffix.lower() or ".txt"):
        return reader
    raise MarscopeError(f"unknown ending “{path.suffix}”; marscope reads {ENDINGS}")


def _decode(source: bytes, encoding: str | None) -> str:
    try:
        text = (
            source.decode(encoding)
            if encoding
            else from_bytes(source, cp_isolation=ENCODINGS).best()
        )
    except (LookupError, UnicodeError) as error:
        raise MarscopeError(f"cannot be read as {encoding}; check --encoding") from error
    if text is None or "\0" in str(text):
        raise MarscopeError(
            "not text in UTF-8, UTF-16 or Windows-1252; save it as text, or name its --encoding"
        )
    return str(text).removeprefix("\ufeff")
