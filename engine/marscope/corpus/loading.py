"""From the inputs to a corpus: read the files, analyse them, and put their edits in force."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from marscope.core.clusters import Match
from marscope.core.document import Annotation, Coverage, Document, Scope
from marscope.core.errors import EmptyError, MarscopeError
from marscope.core.languages import language_named
from marscope.core.progress import Progress, silent
from marscope.corpus.merges import find_chains, may_lack_merges, needs_chains, note_lookalikes
from marscope.evaluation.chains.heads import HeadSource
from marscope.evaluation.corpus import Corpus, CorpusEntry
from marscope.evaluation.key import Key, State
from marscope.evaluation.systems import System
from marscope.formats.finding import STANDARD_INPUT
from marscope.formats.reading import find_documents, read_file, warnings_of
from marscope.language.entity_types import types_named
from marscope.language.foreign import language_warnings
from marscope.pipeline.analysing import pipeline_for
from marscope.pipeline.documents import read_cached
from marscope.pipeline.inputs import Inputs
from marscope.rules.mars import thematic
from marscope.scoring.preset import Method
from marscope.store.log import Log

Warn = Callable[[list[str]], None]

NO_CHAINS = "gold has no whole chains, so no chain is scored there"
PARTIAL_CHAINS = (
    "gold is partial, so the mentions that it lacks count in no figure; "
    "--gold complete counts them as errors"
)
DRAFT = (
    "the file's chains are a resolver's draft, so only edits count as gold; score the chains with "
    "--system, or give --gold complete if they were corrected in another tool"
)
SELECTIVE = (
    "gold seems to annotate only some kinds of entity, so a pronoun that it leaves out is "
    "unknown; --gold complete gives such a pronoun no antecedent"
)
NO_HEADS = "gold gives no heads and the text is not English, so mentions match only exactly there"


def ignore(warnings: list[str]) -> None:
    """For a caller that shows no warnings."""


def read_documents(
    inputs: Inputs, progress: Progress = silent, skip: Callable[[MarscopeError], None] | None = None
) -> list[Document]:
    """Read every file. A bad one stops the work, unless it is only empty or `skip` takes its
    error."""
    if inputs.language is not None and not language_named(inputs.language):
        raise MarscopeError(f"“{inputs.language}” is no language; give a code such as nl or fr")
    warnings: list[str] = []
    files = find_documents(inputs.paths, warnings.append)
    documents = []
    empty: list[EmptyError] = []
    for done, file in enumerate(files):
        progress(f"Reading {file.name}", done / len(files))
        try:
            documents += read_cached(file, inputs.encoding)
        except MarscopeError as error:
            if skip:
                skip(error)
            elif isinstance(error, EmptyError):
                empty.append(error)
            else:
                raise
    if empty and not documents:
        raise empty[0]
    documents = [document.in_language(inputs.language) for document in documents]
    warnings += [f"Left out: {error}" for error in empty]
    if not inputs.completeness:
        documents = list(map(_without_draft, documents))
        warnings += _about([d for d in documents if d.draft], DRAFT)
        warnings += _about([d for d in documents if d.annotation.selective], SELECTIVE)
    if warnings and documents:  # The first document carries those about the whole corpus.
        documents[0] = replace(documents[0], warnings=(*warnings, *documents[0].warnings))
    return documents


def _without_draft(document: Document) -> Document:
    if document.annotation.coverage is not Coverage.DRAFT:
        return document
    return replace(document, annotation=Annotation(), draft=document.annotation)


def _about(documents: Sequence[Document], warning: str) -> list[str]:
    return [f"{_some([document.id for document in documents])}: {warning}"] if documents else []


def check_has_documents(inputs: Inputs) -> None:
    """Raises the first file's error, unless some file can be read."""
    errors = []
    for file in find_documents(inputs.paths):
        try:
            read_file(file, inputs.encoding)
            return
        except MarscopeError as error:
            errors.append(error)
    raise errors[0]


def read_log(inputs: Inputs, documents: Sequence[Document]) -> Log:
    """For reading only: a review file that is named must exist."""
    if inputs.edits and inputs.review and not inputs.review.exists():
        raise MarscopeError(f"{inputs.review}: no such review file; check --review")
    if not inputs.edits:
        return Log([])
    # Piped text has no folder, and so no review file unless one is named.
    documents = [d for d in documents if inputs.review or d.path != STANDARD_INPUT]
    return Log(documents, inputs.review, inputs.annotator, inputs.paths, inputs.encoding)


def open_log(inputs: Inputs, documents: Sequence[Document]) -> Log:
    """For editing. What an older copy of a review file lacks is written back at once."""
    log = Log(documents, inputs.review, inputs.annotator, inputs.paths, inputs.encoding)
    log.recover()
    return log


def analyse_entries(
    inputs: Inputs,
    documents: Sequence[Document],
    method: Method,
    progress: Progress = silent,
    warn: Warn = ignore,
) -> Iterator[CorpusEntry]:
    """Each document as soon as it is analysed, with its source's gold. Before the first, `warn`
    takes the warnings about other systems' output."""
    analyses = pipeline_for(inputs, progress).analyses(documents, method)
    systems = {name: System(path, documents) for name, path in inputs.named_systems.items()}
    warn([warning for system in systems.values() for warning in system.warnings])
    for document, analysis in zip(documents, analyses, strict=True):
        key = Key(document.annotation, analysis, inputs.completeness)
        answers = {name: system.answers(document, analysis) for name, system in systems.items()}
        if_unresolved = {
            name: system.if_unresolved(document, analysis) for name, system in systems.items()
        }
        entry = CorpusEntry(document, analysis, key, systems=answers, if_unresolved=if_unresolved)
        yield _with_chains(entry, inputs, systems) if inputs.mentions is Scope.ALL else entry


def _with_chains(entry: CorpusEntry, inputs: Inputs, systems: dict[str, System]) -> CorpusEntry:
    document = entry.document
    clusters = {name: system.clusters(document, entry.analysis) for name, system in systems.items()}
    types = types_named(inputs.scheme.types)
    return replace(
        entry, system_clusters=clusters, convention=inputs.convention, proposed_types=types
    )


def reviewed(entry: CorpusEntry, log: Log, annotator: str | None = None) -> CorpusEntry:
    """The entry with the log's edits in force, or one annotator's, and its classes of verbs."""
    entry.key.replay(log.edits(entry.document, annotator))
    if not entry.key.lookalikes and may_lack_merges(entry):
        note_lookalikes(entry)
    corrections = log.corrections(entry.document)
    if corrections == entry.corrections:
        return entry
    return replace(
        entry, analysis=thematic.corrected(entry.analysis, corrections), corrections=corrections
    )


def analyse_corpus(
    inputs: Inputs,
    documents: Sequence[Document],
    log: Log,
    method: Method,
    progress: Progress = silent,
) -> Corpus:
    entries = analyse_entries(inputs, documents, method, progress)
    return _corpus_of(inputs, entries, log, progress)


def _corpus_of(
    inputs: Inputs, entries: Iterable[CorpusEntry], log: Log, progress: Progress
) -> Corpus:
    corpus = Corpus([reviewed(entry, log) for entry in entries])
    unmerged = list(filter(needs_chains, corpus.entries))
    find_chains(inputs, unmerged, progress)
    for entry in unmerged:
        note_lookalikes(entry)
    return corpus


def load_gold(
    inputs: Inputs, method: Method, progress: Progress = silent
) -> tuple[Corpus, list[str]]:
    """The whole corpus with its edits, for measuring, and any warnings."""
    documents = read_documents(inputs, progress)
    log = read_log(inputs, documents)
    system_warnings: list[str] = []
    entries = analyse_entries(inputs, documents, method, progress, system_warnings.extend)
    corpus = _corpus_of(inputs, entries, log, progress)
    warnings = log.warnings() + warnings_of(documents)
    if not inputs.systems:
        warnings += language_warnings(documents)
        if not any(document.prose.is_english for document in documents):
            raise MarscopeError(warnings[-1])
    if inputs.mentions is Scope.ALL:
        if not corpus.chain_truths:
            raise MarscopeError(
                f"{inputs.name}: no document has whole chains in gold; give files with "
                "coreference, sign some off for all mentions, or leave out --mentions all"
            )
        return corpus, warnings + system_warnings + _chain_warnings(corpus, inputs)
    if not corpus.tables.anaphors:
        raise MarscopeError(f"{inputs.name}: no third-person pronouns, so nothing to measure")
    if all(truth.state is State.UNKNOWN for truth in corpus.truths):
        if warnings:
            raise MarscopeError(warnings[0])
        raise MarscopeError(
            f"{inputs.name}: no gold to measure against; annotate with “marscope review”, "
            "or give files with coreference"
        )
    return corpus, warnings + system_warnings


def _chain_warnings(corpus: Corpus, inputs: Inputs) -> list[str]:
    documents = defaultdict(list)
    for entry in corpus.entries:
        truth = entry.chain_truth()
        if not truth:
            documents[NO_CHAINS].append(entry.document.id)
            continue
        if not truth.is_complete:
            documents[PARTIAL_CHAINS].append(entry.document.id)
        if truth.placer.source is HeadSource.NONE and inputs.convention.match is Match.HEAD:
            documents[NO_HEADS].append(entry.document.id)
    return [f"{_some(names)}: {warning}" for warning, names in documents.items()]


def _some(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"
