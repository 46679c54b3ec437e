"""Where review files lie, and under what names they know documents."""

import os
from collections.abc import Iterable
from pathlib import Path

from marscope.core.document import Document
from marscope.core.folders import data_folder
from marscope.core.samples import SAMPLES
from marscope.core.text import storable
from marscope.store.database import Store

REVIEW_FILE = "review.marscope"
JUDGES_FILE = "adjudicated.marscope"
# A judge's file of version 2 has copies of the annotators' edits, under all their names.
NAMES_JOINED_BY = " + "


def review_file(document: Document) -> Path:
    """Beside the document, however it was opened; the samples' folder is not the user's."""
    folder = folder_of(document)
    if folder == SAMPLES:
        return data_folder() / "samples.marscope"
    return folder / REVIEW_FILE


def review_files_under(paths: Iterable[Path]) -> list[Path]:
    """Hidden folders are passed over, since sync tools keep old versions in them."""
    found = []
    for path in paths:
        for folder, subfolders, names in os.walk(path.resolve()):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            if REVIEW_FILE in names:
                found.append(Path(folder, REVIEW_FILE))
    return found


def review_files_above(documents: Iterable[Document]) -> list[Path]:
    """A document that was moved to a subfolder has left its edits in one of these."""
    folders = {folder_of(document) for document in documents} - {SAMPLES}
    files = {above / REVIEW_FILE for folder in folders for above in folder.parents}
    return sorted(filter(os.path.isfile, files))  # Path.is_file raises in a closed folder.


def with_copies(files: Iterable[Path], by_annotator: bool = False) -> dict[Path, list[Path]]:
    """Each file with the copies that a sync tool or a backup has left beside it. A copy begins
    alike and has no other annotator. In a project, to have the same annotator is enough."""
    found: dict[Path, list[Path]] = {}
    outlines = {file: Store(file).outline() for file in files}
    for file in sorted(outlines, key=lambda f: (f.name != REVIEW_FILE, len(f.name), f)):
        first, names = outlines[file]
        for original, copies in found.items():
            its_first, its_names = outlines[original]
            is_alike = first == its_first or (
                by_annotator and file.stem.startswith(original.stem) and names == its_names
            )
            if first and is_alike and names <= its_names and file.parent == original.parent:
                copies.append(file)
                break
        else:
            found[file] = []
    return found


def folder_of(document: Document) -> Path:
    return (document.real_path or Path.cwd()).parent


def stored_file_name(document: Document) -> str:
    return storable(document.real_path.name) if document.real_path else ""


def files_by_stored_name(folder: Path) -> dict[str, Path]:
    try:
        return {storable(path.name): path for path in folder.iterdir()}
    except OSError:
        return {}
