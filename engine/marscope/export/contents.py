"""The names and bytes of the files that one source file becomes."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from pathlib import Path

from marscope.core.document import Document
from marscope.core.errors import naming
from marscope.core.text import decode
from marscope.export.cleaning import without_attributes, without_declarations
from marscope.formats import sidecar
from marscope.formats.brat import configuration
from marscope.formats.brat import writer as brat
from marscope.formats.conll import writer as conll
from marscope.formats.conllu import writer as conllu
from marscope.formats.jsonlines import writer as jsonlines
from marscope.formats.patching import FileLines, Revision, distinct

Files = Iterator[tuple[Path, bytes]]

# A dot at the start would hide the file.
UNFIT_FOR_FILE_NAME = re.compile(r"[^\w.-]|^\.")


class Target(StrEnum):
    CONLLU = "conllu"
    CONLL = "conll"
    BRAT = "brat"
    JSONLINES = "jsonlines"
    HTML = "html"


SKELETONS = {
    Target.CONLLU: conllu.skeleton,
    Target.CONLL: conll.skeleton,
    Target.JSONLINES: jsonlines.skeleton,
}


def copied(path: Path, document: Document) -> Files:
    """The document's file as it is, with the file of annotation beside it."""
    yield path, document.source
    if document.format == Target.BRAT:
        yield _annotation_file(path), document.standoff
    elif document.standoff:
        yield sidecar.beside(path), document.standoff


def patched(path: Path, revisions: Sequence[Revision], encoding: str | None, clean: bool) -> Files:
    """The file in its own format, with only those lines changed that must be."""
    document = revisions[0].document
    if document.format == Target.BRAT:
        lines = FileLines(decode(document.standoff, encoding))
        brat.patch(lines, revisions[0], decode(document.source, encoding))
        yield path, document.source
        text = _text(lines, Target.BRAT, revisions[0], clean)
        yield _annotation_file(path), _encoded(text, document.standoff, encoding)
    else:
        to = Target(document.format)
        lines = FileLines(decode(document.source, encoding))
        sidecar_content = _patch(to, lines, revisions)
        if sidecar_content and not clean:
            yield sidecar.beside(path), sidecar_content
        yield path, _encoded(_text(lines, to, revisions[0], clean), document.source, encoding)


def converted(
    path: Path, revisions: Sequence[Revision], to: Target, first_entity: int, clean: bool
) -> Files:
    """The file in another format. CorefUD numbers entities through all the files of a corpus."""
    if to is Target.BRAT:
        yield from _converted_to_brat(path, revisions, clean)
        return
    path = path.with_suffix(f".{to}")
    lines = FileLines("".join(f"{line}\n" for line in SKELETONS[to](revisions)))
    sidecar_content = _patch(to, lines, revisions, first_entity)
    if sidecar_content and not clean:
        yield sidecar.beside(path), sidecar_content
    yield path, _text(lines, to, revisions[0], clean).encode()


def _converted_to_brat(path: Path, revisions: Sequence[Revision], clean: bool) -> Files:
    """brat has a pair of files for each document."""
    names = [path.stem]
    if len(revisions) > 1:
        ids = [revision.document.id for revision in revisions]
        names = distinct([UNFIT_FOR_FILE_NAME.sub("_", id_) for id_ in ids])
    for name, revision in zip(names, revisions, strict=True):
        document = revision.document
        lines = FileLines("")
        brat.patch(lines, revision, document.text)
        yield path.with_name(f"{name}.txt"), document.text.encode()
        yield path.with_name(f"{name}.ann"), _text(lines, Target.BRAT, revision, clean).encode()


def brat_configuration(
    folder: Path, source_folder: Path, files: Mapping[Path, bytes], clean: bool
) -> tuple[Path, bytes]:
    """The `annotation.conf` for the `.ann` files among `files` that go to this folder.

    It adds to the folder's own, which other files there may need, or else to the source's.
    """
    path = folder / configuration.FILE_NAME
    annotations = [
        # The names of types are ASCII, whatever the quoted text is.
        content.decode(errors="replace")
        for file, content in files.items()
        if file.suffix == ".ann" and file.parent == folder
    ]
    existing = path if path.is_file() else source_folder / configuration.FILE_NAME
    with naming(existing):
        source = existing.read_bytes() if existing.is_file() else b""
        declared = without_declarations(decode(source)) if clean else decode(source)
        completed = configuration.completed(declared, annotations)
    return path, _encoded(completed, source, None)


def _patch(
    to: Target, lines: FileLines, revisions: Sequence[Revision], first_entity: int = 1
) -> bytes:
    """Returns the content of the file's sidecar, if it needs one."""
    if to is Target.CONLLU:
        conllu.patch(lines, revisions, first_entity)
        return b""
    writer = conll if to is Target.CONLL else jsonlines
    labels = writer.patch(lines, revisions)
    return sidecar.content(revisions, labels, with_language=to is Target.CONLL)


def _text(lines: FileLines, to: Target, revision: Revision, clean: bool) -> str:
    return without_attributes(str(lines), to, revision.left_out) if clean else str(lines)


def _annotation_file(text_file: Path) -> Path:
    return text_file.with_suffix(".ann")


def _encoded(text: str, source: bytes, encoding: str | None) -> bytes:
    """These formats ask for UTF-8, so a file that changes becomes that."""
    if text == decode(source, encoding):
        return source
    return text.encode("utf-8-sig" if source.startswith(codecs.BOM_UTF8) else "utf-8")
