"""The functions that `import marscope` offers. docs/commands.md describes them."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

from marscope.answers import Answer, answers
from marscope.document import Document
from marscope.errors import MarscopeError
from marscope.evaluation import summary
from marscope.formats import plain, unify_line_ends
from marscope.gold import Reading
from marscope.inputs import Inputs
from marscope.mars import presets
from marscope.mars.settings import Settings
from marscope.pipeline import Pipeline
from marscope.progress import Progress, silent
from marscope.syntax.model import DEFAULT_MODEL

Place = str | PathLike[str]


def read(*paths: Place, encoding: str | None = None) -> list[Document]:
    """The documents in these files and folders."""
    return Inputs(_paths(paths), encoding).documents()


def resolve(
    *paths: Place,
    preset: str = presets.DEFAULT_PRESET,
    off: Iterable[str] = (),
    on: Iterable[str] = (),
    explain: bool = False,
    model: str = DEFAULT_MODEL,
    encoding: str | None = None,
) -> list[Answer]:
    """An answer for every pronoun in these files and folders."""
    settings = presets.preset(preset).switched(off, on)
    return list(resolve_documents(read(*paths, encoding=encoding), settings, model, explain))


def resolve_text(
    text: str,
    *,
    preset: str = presets.DEFAULT_PRESET,
    off: Iterable[str] = (),
    on: Iterable[str] = (),
    explain: bool = False,
    model: str = DEFAULT_MODEL,
) -> list[Answer]:
    """An answer for every pronoun in plain text. Spans count in the string as it was given."""
    settings = presets.preset(preset).switched(off, on)
    # One character for one, so that offsets do not move.
    documents = plain.read(unify_line_ends(text.replace("\r\n", " \n")), "text")
    return list(resolve_documents(documents, settings, model, explain))


def evaluate(
    *paths: Place,
    preset: str = presets.DEFAULT_PRESET,
    off: Iterable[str] = (),
    on: Iterable[str] = (),
    gold: str | None = None,
    review: Place | bool = True,
    model: str = DEFAULT_MODEL,
    encoding: str | None = None,
) -> summary.Evaluation:
    """Measure against gold. `review` is whether to apply edits, or the file that holds them."""
    if gold not in (None, *Reading):
        raise MarscopeError(f"gold is “complete” or “partial”, not “{gold}”")
    file = None if isinstance(review, bool) else Path(review)
    inputs = Inputs(_paths(paths), encoding, model, Reading(gold) if gold else None, file)
    return summary.evaluate(inputs, presets.preset(preset).switched(off, on), bool(review), silent)


def resolve_documents(
    documents: Sequence[Document],
    settings: Settings,
    model: str,
    explain: bool,
    progress: Progress = silent,
) -> Iterator[Answer]:
    analyses = Pipeline(model, progress).analyses(documents, settings.method)
    for document, analysis in zip(documents, analyses, strict=True):
        yield from answers(document, analysis, settings, explain)


def _paths(paths: Sequence[Place]) -> list[Path]:
    if not paths:
        raise MarscopeError("give at least one file or folder")
    return [Path(path) for path in paths]
