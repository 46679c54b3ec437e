"""What to read and how: the options that the app, the commands and the Python API share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from marscope.document import Document
from marscope.errors import MarscopeError
from marscope.evaluation.corpus import Entry
from marscope.evaluation.key import Key
from marscope.formats import find_files, read_file
from marscope.gold import Reading
from marscope.mars.settings import Method
from marscope.pipeline import Pipeline
from marscope.progress import Progress, silent
from marscope.syntax.model import DEFAULT_MODEL


@dataclass(frozen=True)
class Inputs:
    paths: Sequence[Path]
    encoding: str | None = None
    model: str = DEFAULT_MODEL
    reading: Reading | None = None
    review: Path | None = None

    def documents(
        self, progress: Progress = silent, skip: Callable[[MarscopeError], None] | None = None
    ) -> list[Document]:
        """Read every file. A bad one stops the work, unless `skip` takes its error."""
        files, documents = find_files(self.paths), []
        for done, file in enumerate(files):
            progress(f"Reading {file.name}", done / len(files))
            try:
                documents += read_file(file, self.encoding)
            except MarscopeError as error:
                if skip is None:
                    raise
                skip(error)
        return documents

    def entries(
        self, documents: Sequence[Document], method: Method, progress: Progress = silent
    ) -> Iterator[Entry]:
        """Each document as soon as it is analysed, with its source's gold."""
        analyses = Pipeline(self.model, progress).analyses(documents, method)
        for document, analysis in zip(documents, analyses, strict=True):
            yield Entry(document, analysis, Key(document.annotation, analysis, self.reading))
