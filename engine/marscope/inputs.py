"""What to read and how: the options that the app, the commands and the Python API share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from marscope.document import Document
from marscope.errors import MarscopeError
from marscope.evaluation.corpus import Corpus, Entry
from marscope.evaluation.key import Key, State
from marscope.evaluation.systems import System
from marscope.formats import find_documents, read_file
from marscope.gold import Reading
from marscope.mars.settings import Method
from marscope.pipeline import Pipeline
from marscope.progress import Progress, silent
from marscope.review.log import Log
from marscope.syntax.model import DEFAULT_MODEL
from marscope.workers import Workers


@dataclass(frozen=True)
class Inputs:
    paths: Sequence[Path]
    encoding: str | None = None
    model: str = DEFAULT_MODEL
    reading: Reading | None = None
    review: Path | None = None
    gold_trees: bool = False
    edits: bool = True
    annotator: str | None = None
    systems: Sequence[Path] = ()
    workers: Workers = field(default_factory=Workers)

    @property
    def name(self) -> str:
        return ", ".join(map(str, self.paths))

    @property
    def named_systems(self) -> dict[str, Path]:
        """A system goes by its file's name, or by its whole path if two share that."""
        names = [path.name for path in self.systems]
        return {p.name if names.count(p.name) == 1 else str(p): p for p in self.systems}

    @property
    def first_system(self) -> str | None:
        return next(iter(self.named_systems), None)

    @property
    def parser_name(self) -> str:
        model = self.pipeline().model
        return model.name if model else "gold trees"

    def pipeline(self, progress: Progress = silent) -> Pipeline:
        return Pipeline(None if self.gold_trees else self.model, progress, self.workers)

    def documents(
        self, progress: Progress = silent, skip: Callable[[MarscopeError], None] | None = None
    ) -> list[Document]:
        """Read every file. A bad one stops the work, unless `skip` takes its error."""
        files, documents = find_documents(self.paths), []
        for done, file in enumerate(files):
            progress(f"Reading {file.name}", done / len(files))
            try:
                documents += read_file(file, self.encoding)
            except MarscopeError as error:
                if skip is None:
                    raise
                skip(error)
        return documents

    def log(self, documents: Sequence[Document]) -> Log:
        """For reading only: a review file that is named must exist."""
        if self.edits and self.review and not self.review.exists():
            raise MarscopeError(f"{self.review}: no such review file; check --review")
        return Log(documents if self.edits else [], self.review)

    def entries(
        self, documents: Sequence[Document], method: Method, progress: Progress = silent
    ) -> Iterator[Entry]:
        """Each document as soon as it is analysed, with its source's gold."""
        analyses = self.pipeline(progress).analyses(documents, method)
        systems = {name: System(path, documents) for name, path in self.named_systems.items()}
        for document, analysis in zip(documents, analyses, strict=True):
            key = Key(document.annotation, analysis, self.reading)
            answers = {name: one.answers(document, analysis) for name, one in systems.items()}
            yield Entry(document, analysis, key, systems=answers)

    def corpus(
        self, documents: Sequence[Document], log: Log, method: Method, progress: Progress = silent
    ) -> Corpus:
        return Corpus([entry.reviewed(log) for entry in self.entries(documents, method, progress)])

    def gold(self, method: Method, progress: Progress = silent) -> tuple[Corpus, list[str]]:
        """The whole corpus with its edits, for measuring, and any warnings about those."""
        documents = self.documents(progress)
        log = self.log(documents)
        corpus = self.corpus(documents, log, method, progress)
        if not corpus.tables.pronouns:
            raise MarscopeError(f"{self.name}: no third-person pronouns, so nothing to measure")
        if all(truth.state is State.UNKNOWN for truth in corpus.truths):
            raise MarscopeError(
                next(iter(log.stray_warnings()), None)
                or f"{self.name}: no gold to measure against; annotate with “marscope review”, "
                "or give files with coreference"
            )
        return corpus, log.stray_warnings()
