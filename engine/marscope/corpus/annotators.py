"""The annotations that a user names to be compared: review files, and files of gold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from marscope.agreement.sides import AnnotatorGold, Comparison, as_annotated
from marscope.core.alignment import Alignment, counterparts
from marscope.core.document import Document
from marscope.core.errors import MarscopeError
from marscope.core.progress import Progress
from marscope.core.project import find_project
from marscope.corpus.loading import Warn, analyse_entries, ignore, read_documents, read_log
from marscope.evaluation.corpus import CorpusEntry
from marscope.formats.reading import warnings_of
from marscope.pipeline.inputs import Inputs
from marscope.rules.presets import BARE
from marscope.store.database import RecordKind, is_review_file
from marscope.store.locations import files_by_stored_name
from marscope.store.safekeeping import ReviewFile


@dataclass(frozen=True)
class Annotator:
    """One side: a gold file or folder, or a review file. With a `signature`, only the edits that
    bear it count."""

    name: str
    inputs: Inputs
    is_review: bool
    signature: str | None = None

    def entries(self, progress: Progress, warn: Warn) -> list[CorpusEntry]:
        documents = read_documents(self.inputs, progress)
        warn(warnings_of(documents))
        log = read_log(self.inputs, documents)
        warn(log.warnings())
        return [
            as_annotated(entry, log.edits(entry.document, self.signature), self.inputs.completeness)
            for entry in analyse_entries(self.inputs, documents, BARE, progress)
        ]

    def golds_of(
        self, documents: Sequence[Document], entries: Sequence[CorpusEntry]
    ) -> dict[Document, AnnotatorGold]:
        """For each of the documents that it has among its own `entries`."""
        entry_of = {entry.document: entry for entry in entries}
        golds = {}
        for document, own in counterparts(documents, list(entry_of)).items():
            is_same = (own.real_path, own.id) == (document.real_path, document.id)
            alignment = None if is_same else Alignment(own, document)
            is_source = is_same and not self.is_review
            golds[document] = AnnotatorGold(
                entry_of[own], self.is_review, alignment, self.name, is_source
            )
        return golds


def sides_of(paths: Sequence[Path], options: Inputs) -> list[Annotator]:
    """A single review file stands for its annotators. `options.paths` are where a review's
    documents are, if not beside it."""
    if len(paths) > 1:
        named = zip(paths, _names(paths), strict=True)
        return _with_shared_documents([_side(path, name, options) for path, name in named])
    (path,) = paths
    names = _annotators_in(path)
    if len(names) < 2:
        raise MarscopeError(
            f"{path}: give two annotations or more, or a review file with several annotators"
        )
    whole = _side(path, "", options)
    return [replace(whole, name=name, signature=name) for name in names]


def _annotators_in(path: Path) -> list[str]:
    if not is_review_file(path):
        return []
    records = (record for record, _ in ReviewFile(path).open())
    return sorted({record.annotator for record in records if record.kind == RecordKind.EDIT})


def _names(paths: Sequence[Path]) -> list[str]:
    """The first of these that tells the sides apart: annotators, files, folders, whole paths."""
    by_annotator = [_annotator_or_file(path) for path in paths]
    by_file = [path.name for path in paths]
    by_folder = [path.resolve().parent.name for path in paths]
    for names in (by_annotator, by_file, by_folder):
        if len(set(names)) == len(paths):
            return names
    return list(map(str, paths))


def _annotator_or_file(path: Path) -> str:
    annotators = _annotators_in(path)
    return annotators[0] if len(annotators) == 1 else path.name


def _side(path: Path, name: str, options: Inputs) -> Annotator:
    if not is_review_file(path):
        return Annotator(name, replace(options, paths=[path], edits=False), is_review=False)
    project = find_project([path])
    names = sorted({record.file for record, _ in ReviewFile(path).open()})
    beside = files_by_stored_name(path.parent)
    paths = options.paths or [beside[name] for name in names if name in beside]
    if project and not options.paths:
        paths = project.documents
    if paths:
        return Annotator(
            name, replace(options, paths=paths, review=path).in_project(), is_review=True
        )
    if names:
        raise MarscopeError(f"{path}: its documents are not beside it; name them with --documents")
    raise MarscopeError(f"{path}: it holds no edits")


def comparisons(
    sides: Sequence[Annotator], progress: Progress, warn: Warn = ignore
) -> list[Comparison]:
    """One for each of the first side's documents."""
    first, *others = sides
    entries = first.entries(progress, warn)
    documents = [entry.document for entry in entries]
    golds = [first.golds_of(documents, entries)]
    for side in others:
        golds.append(side.golds_of(documents, side.entries(progress, warn)))
        if not golds[-1]:
            raise MarscopeError(
                f"{first.inputs.name} and {side.inputs.name} have no document in common"
            )
    return [Comparison(entry, [own.get(entry.document) for own in golds]) for entry in entries]


def _with_shared_documents(sides: Sequence[Annotator]) -> list[Annotator]:
    """Review files of one folder are of one corpus, though each may have edits of only a part."""

    def folder(side: Annotator) -> Path | None:
        return side.inputs.review and side.inputs.review.resolve().parent

    shared = []
    for side in sides:
        if side.is_review:
            neighbours = [other for other in sides if folder(other) == folder(side)]
            paths = dict.fromkeys(path for other in neighbours for path in other.inputs.paths)
            side = replace(side, inputs=replace(side.inputs, paths=list(paths)))
        shared.append(side)
    return shared
