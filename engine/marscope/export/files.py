"""From the files that were opened to the files of an export."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path

from marscope.core.document import Annotation, Coverage, Document, Remark, Span
from marscope.core.errors import MarscopeError
from marscope.core.folders import write_atomically
from marscope.core.gold import Completeness
from marscope.core.outputs import write_output
from marscope.core.progress import Progress, silent
from marscope.corpus.loading import analyse_entries, read_documents, read_log, reviewed
from marscope.corpus.team import Team
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.key import State
from marscope.export import contents
from marscope.export.cleaning import is_finished, without_remarks
from marscope.export.contents import Target as Target
from marscope.export.drafts import answers_draft, gold_draft, tokenised
from marscope.export.limits import within_limits
from marscope.export.pages import Pages
from marscope.export.singletons import without_singletons
from marscope.formats import exported, sidecar
from marscope.formats.finding import STANDARD_INPUT
from marscope.formats.patching import Revision
from marscope.formats.reading import warnings_of
from marscope.language.mentions import DOUBTFUL
from marscope.language.to_ud import universal_tree
from marscope.models.spans import chosen_spans
from marscope.pipeline.analysing import Pipeline, pipeline_for
from marscope.pipeline.inputs import Inputs
from marscope.pipeline.languages import in_scope_for, language_warnings
from marscope.rules.presets import BARE
from marscope.scoring.chains import LIKELY
from marscope.scoring.preset import Preset
from marscope.store.log import Log

# What a format may hold that marscope does not read, and so cannot carry to another.
UNREAD = {
    "conllu": "the other columns and comments of CoNLL-U",
    "conll": "the other columns of CoNLL-2012",
    "brat": "brat's own labels, events and notes",
    "webanno": "WebAnno's other features and layers",
    "mmax2": "MMAX2's other attributes and levels",
    "gap": "GAP's wrong names, and right ones that follow the pronoun",
}
MOST_NAMED = 3


@dataclass
class Unknown:
    """How many mentions an export leaves out because nobody has decided them. `others` are the
    likely mentions that are no third-person pronouns."""

    documents: int = 0
    pronouns: int = 0
    others: int = 0

    def count(self, entry: CorpusEntry, pipeline: Pipeline) -> None:
        key = entry.key
        unknown = [truth for truth in key.truths if truth.state is State.UNKNOWN]
        self.pronouns += sum(truth.entity is None for truth in unknown)
        if key.is_complete:
            return
        self.documents += 1
        syntax = entry.analysis.syntax
        chosen = chosen_spans(pipeline.discourse(entry.document))
        is_likely = ~syntax.is_of(*DOUBTFUL) & (chosen.chance_of_mention >= LIKELY)
        self.others += sum(not key.is_known(one) for one in compress(syntax.mentions, is_likely))

    def warnings(self) -> list[str]:
        if total := self.pronouns + self.others:
            mentions = "mention" if total == 1 else "mentions"
            return [
                f"left out: {total:,} unknown {mentions}, which nobody has decided "
                f"(third-person pronouns: {self.pronouns:,}, others: {self.others:,})"
            ]
        if self.documents:
            documents = "document is" if self.documents == 1 else "documents are"
            return [f"{self.documents:,} {documents} not signed off for all mentions"]
        return []


@dataclass
class Export:
    """`answers` is the preset whose answers are written in place of gold. The export of a
    `blind` review has only the annotator's own edits, in new files. A `clean` one has
    nothing of marscope's own.

    Nothing is written until every file is ready.
    """

    inputs: Inputs
    to: Target
    out: Path
    answers: Preset | None = None
    progress: Progress = silent
    blind: bool = False
    clean: bool = False
    files: dict[Path, bytes] = field(default_factory=dict, init=False)
    left_out: Counter[str] = field(default_factory=Counter, init=False)
    unknown: Unknown = field(default_factory=Unknown, init=False)
    _entities_converted: int = field(default=0, init=False)
    _unfinished: list[str] = field(default_factory=list, init=False)
    _pages: Pages = field(init=False)

    def run(self) -> list[str]:
        """Returns what the user should know."""
        documents = read_documents(self.inputs, self.progress)
        if self.answers:
            self.answers = in_scope_for(documents, self.answers)
        if self.blind:
            documents = list(map(_without_gold, documents))
            self.inputs = replace(self.inputs, completeness=None)
        log = read_log(self.inputs, documents) if self.blind else Team(self.inputs, documents)
        sources: dict[Path, list[Document]] = defaultdict(list)
        for document in documents:
            sources[document.path or Path()].append(document)

        self._pages = Pages(documents, self.out)
        source_of = {}
        for done, source in enumerate(sources):
            self.progress(f"Exporting {source.name}", done / len(sources))
            for path, content in self._contents(self._destination(source), sources[source], log):
                if path in self.files:
                    raise MarscopeError(f"two documents would both be {path}; export them apart")
                self.files[path] = content
                source_of[path] = source
        if self._unfinished and isinstance(log, Team) and log.has_open_disputes:
            raise MarscopeError(
                "a clean file cannot say that a mention is disputed; settle the disputes with "
                "“marscope agree --adjudicate”, or leave out --clean"
            )
        notices = self._check_finished(len(documents))
        if self.to is Target.HTML:
            self.files.update([self._pages.index()])
        if self.to is Target.BRAT:
            self._add_brat_configurations(list(sources))
        inputs = self.inputs
        origin = repr(
            (bool(self.answers), self.blind, inputs.edits, inputs.review, *inputs.more_reviews)
        )
        notices += _save(self.files, source_of, origin)
        if self.answers:
            notices += language_warnings(documents, self.answers.method)
        return [*notices, *warnings_of(documents), *log.warnings(), *self._losses()]

    def _check_finished(self, documents: int) -> list[str]:
        """A clean file cannot say that it is partial or a draft, so the user must vouch for it.
        Returns what the user should know."""
        if not self._unfinished:
            return []
        count = len(self._unfinished)
        names = ", ".join(self._unfinished[:MOST_NAMED]) + (", …" if count > MOST_NAMED else "")
        if self.answers:
            problem, mend = "the answers are a draft", "leave out --clean"
        else:
            problem = f"documents that are not complete: {count:,} of {documents:,} ({names})"
            mend = "sign them off for all mentions, leave them out"
        problem += "; a clean file cannot say so, and will be read as complete gold"
        if self.inputs.completeness is not Completeness.COMPLETE:
            raise MarscopeError(f"{problem}; {mend}, or accept that with --gold complete")
        return [problem]

    def _add_brat_configurations(self, sources: list[Path]) -> None:
        source_folders = {self._destination(source).parent: source.parent for source in sources}
        for folder, source_folder in source_folders.items():
            path, content = contents.brat_configuration(
                folder, source_folder, self.files, self.clean
            )
            self.files[path] = content

    def _destination(self, source: Path) -> Path:
        """A file keeps its name, and its place under the folder that was named."""
        if source == STANDARD_INPUT:
            return self.out / f"stdin.{self.to}"
        for folder in self.inputs.paths:
            if folder in source.parents:
                return self.out / source.relative_to(folder)
        return self.out / source.name

    def _contents(self, path: Path, documents: list[Document], log: Log | Team) -> contents.Files:
        """Of the documents of one source file."""
        if self.to is Target.HTML:
            source = path.relative_to(self.out).as_posix()
            return (self._pages.page(each, source) for each in self._revisions(documents, log))
        if documents[0].format != self.to:
            revisions = self._with_words(self._revisions(documents, log))
            first_entity = self._entities_converted + 1
            self._entities_converted += sum(len(revision.after.entities) for revision in revisions)
            return contents.converted(path, revisions, self.to, first_entity, self.clean)
        has_edits = isinstance(log, Log) or any(map(log.has_edits, documents))
        leaves_out = self.clean or not self.inputs.scheme.singletons
        if has_edits or leaves_out or self.answers or self.inputs.completeness:
            revisions = self._revisions(documents, log)
            return contents.patched(path, revisions, self.inputs.encoding, self.clean)
        return contents.copied(path, documents[0])

    def _with_words(self, revisions: list[Revision]) -> list[Revision]:
        """A new file could not be read back with a document that has no words."""
        kept = [revision for revision in revisions if revision.words]
        if not kept:
            raise MarscopeError(f"{revisions[0].document.path}: it has no words; leave it out")
        if len(kept) < len(revisions):
            self.left_out["a document without words"] += len(revisions) - len(kept)
        return kept

    def _revisions(self, documents: list[Document], log: Log | Team) -> list[Revision]:
        method = self.answers.method if self.answers else BARE
        entries = analyse_entries(self.inputs, documents, method)
        if isinstance(log, Team):
            return [self._revision(log.final(entry)) for entry in entries]
        return [self._revision(reviewed(entry, log, log.annotator)) for entry in entries]

    def _revision(self, entry: CorpusEntry) -> Revision:
        document = entry.document
        draft = self._draft(entry)
        if not self.inputs.scheme.singletons:
            draft = without_singletons(draft, entry, self.to, self.left_out)
        if self.clean:
            draft = without_remarks(draft, self.to, self.left_out)
            if self.to is not Target.HTML and (self.answers or not is_finished(entry.key)):
                self._unfinished.append(document.id)
        if self.to in (document.format, Target.HTML):
            sentences = document.prose.sentences
            before = document.draft or document.annotation
            return Revision(document, sentences, before, draft, self.left_out)
        self._note_losses(document)
        revision = Revision(document, tokenised(entry, draft), Annotation(), draft, self.left_out)
        return self._with_trees(revision) if self.to is Target.CONLLU else revision

    def _draft(self, entry: CorpusEntry) -> Annotation:
        document = entry.document
        if self.answers:
            answers = answers_draft(entry, self.answers).entities
            entities = tuple(within_limits(list(answers), self.to, self.left_out))
            return Annotation(entities, remarks=_marked_as_draft(entry) if entities else {})
        is_kept_as_it_is = self.to in (document.format, Target.HTML) and not entry.key.gold.history
        if document.draft and is_kept_as_it_is:
            return document.draft
        self.unknown.count(entry, pipeline_for(self.inputs))
        return gold_draft(entry, self.to, self.left_out)

    def _with_trees(self, revision: Revision) -> Revision:
        prose = revision.document.prose
        tokens = pipeline_for(self.inputs).parse(revision.document)
        trees = tuple(universal_tree(prose, tokens, sentence) for sentence in revision.sentences)
        return replace(revision, trees=trees)

    def _note_losses(self, document: Document) -> None:
        if document.format in UNREAD:
            self.left_out[UNREAD[document.format]] = 1
        if self.to in (Target.CONLL, Target.JSONLINES) and len(document.prose.blocks) > 1:
            self.left_out["paragraphs and headings, which bound the resolver's window"] = 1
        zeros = document.annotation.zeros
        if zeros and not self.answers:
            self.left_out["a zero, which is a mention without text"] += len(zeros)

    def _losses(self) -> list[str]:
        losses = self.unknown.warnings()
        for what, times in self.left_out.items():
            losses.append(f"left out: {what} ({times} times)" if times > 1 else f"left out: {what}")
        return losses


def _without_gold(document: Document) -> Document:
    """With no format, it is written anew, so that nothing of its file's annotation is copied."""
    return replace(document, annotation=Annotation(), draft=None, format="", warnings=())


def _marked_as_draft(entry: CorpusEntry) -> dict[Span, Remark]:
    return {entry.analysis.syntax.word_span(0): Remark(coverage=Coverage.DRAFT)}


def _save(files: Mapping[Path, bytes], sources: Mapping[Path, Path], origin: str) -> list[str]:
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
