"""The annotations that are compared, and each one's gold of a document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from marscope.core.alignment import Alignment, counterparts
from marscope.core.document import Annotation, Entity, Mention, Scope, Span
from marscope.core.edits import Edit
from marscope.core.errors import MarscopeError
from marscope.core.gold import Completeness
from marscope.core.progress import Progress
from marscope.corpus.loading import Warn, analyse_entries, ignore, read_documents, read_log
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.key import Key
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


def as_annotated(
    entry: CorpusEntry, edits: Sequence[Edit], completeness: Completeness | None
) -> CorpusEntry:
    """With the gold that its annotator saw, which in a blind review lacked the file's own."""
    if edits and all(edit.blind for edit in edits):
        key = Key(Annotation(), entry.analysis)
    else:
        key = Key(entry.document.annotation, entry.analysis, completeness)
    key.replay(edits)
    return replace(entry, key=key, convention=None)


@dataclass(frozen=True)
class AnnotatorGold:
    """One side's gold of a document."""

    entry: CorpusEntry
    is_review: bool
    alignment: Alignment | None = None

    @property
    def key(self) -> Key:
        return self.entry.key

    @cached_property
    def entities(self) -> dict[str, Entity]:
        return {entity.id: entity for entity in self.key.gold.entities()}

    def align(self, span: Span) -> Span:
        """The same words in the first side's text."""
        return self.alignment(span) if self.alignment else span

    def carried(self, mention: Mention) -> Mention:
        mention = self.key.placed(mention)
        spans = tuple(map(self.align, mention.spans))
        return Mention(spans, tuple(map(self.align, mention.heads)), mention.form)

    def is_complete_for(self, scope: Scope) -> bool:
        """Whether its silence is a statement. A review's is so only once it is signed off."""
        if self.is_review:
            return self.key.gold.is_signed_off(scope)
        if scope is Scope.ALL:
            return self.key.is_complete
        return self.key.completeness is Completeness.COMPLETE

    def keeps_apart(self, first: Span, second: Span) -> bool:
        """Whether it has said that the mentions with these heads are of different entities."""
        if self.is_complete_for(Scope.ALL):
            return True
        decided = self._entity_of_decided
        return max(first, second) in decided and decided.get(first) is not decided.get(second)

    @cached_property
    def _entity_of_decided(self) -> dict[Span, Entity | None]:
        gold = self.key.gold
        mentions = (edit.mention for edit in gold.decisions.values())
        return {self.align(mention.heads[0]): gold.entity_of(mention) for mention in mentions}


@dataclass(frozen=True, eq=False)
class Comparison:
    """A document of the first side, and each side's gold of it, or None if it has none."""

    entry: CorpusEntry
    golds: Sequence[AnnotatorGold | None]

    @cached_property
    def present(self) -> dict[int, AnnotatorGold]:
        """By the number of the side."""
        return {side: gold for side, gold in enumerate(self.golds) if gold}

    def is_complete_for(self, scope: Scope) -> bool:
        return all(gold and gold.is_complete_for(scope) for gold in self.golds)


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
    names = sorted({record.file for record, _ in ReviewFile(path).open()})
    beside = files_by_stored_name(path.parent)
    paths = options.paths or [beside[name] for name in names if name in beside]
    if paths:
        return Annotator(name, replace(options, paths=paths, review=path), is_review=True)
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
    golds: list[list[AnnotatorGold | None]] = [[AnnotatorGold(e, first.is_review)] for e in entries]
    for side in others:
        entry_of = {entry.document: entry for entry in side.entries(progress, warn)}
        counterpart_of = counterparts(documents, list(entry_of))
        if not counterpart_of:
            raise MarscopeError(
                f"{first.inputs.name} and {side.inputs.name} have no document in common"
            )
        for document, found in zip(documents, golds, strict=True):
            if other := counterpart_of.get(document):
                alignment = Alignment(other, document)
                found.append(AnnotatorGold(entry_of[other], side.is_review, alignment))
            else:
                found.append(None)
    return list(map(Comparison, entries, golds))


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
