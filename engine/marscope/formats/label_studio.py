"""Label Studio's JSON export: tasks, with regions of their text and relations between those."""

from dataclasses import replace
from functools import partial
from typing import Any

from msgspec import Struct

from marscope.core.document import Document, Span
from marscope.core.errors import MarscopeError
from marscope.core.schema import checked
from marscope.formats.offsets import RawText, SpanRelation, from_relations
from marscope.formats.records import Record, documents_of, in_json


class Region(Struct):
    start: int
    end: int
    text: str | None = None


class Result(Struct):
    """A region, a relation, or something that marscope does not read, such as a rating."""

    type: str
    id: str = ""
    value: dict[str, Any] = {}
    from_id: str = ""
    to_id: str = ""
    labels: list[str] | None = None


class Submission(Struct):
    """One annotator's work on a task, or one model's prediction."""

    result: list[Result] = []
    was_cancelled: bool = False


class Task(Struct):
    """An export may give predictions by their numbers alone."""

    data: dict[str, Any]
    id: int | str = ""
    annotations: list[Submission] = []
    predictions: list[Submission | int] = []


def read(text: str, name: str, predicted: bool = False) -> list[Document]:
    return documents_of(in_json(text), name, partial(_document, predicted=predicted))


def _document(record: Record, predicted: bool) -> Document:
    task = checked(record, Task)
    text = RawText(_text_of(task))
    submissions = _submissions(task, predicted)
    results = submissions[0].result if submissions else []
    spans = {
        result.id or f"region {number}": _span(checked(result.value, Region), text)
        for number, result in enumerate(results)
        if "start" in result.value
    }
    relations = [
        SpanRelation(result.from_id, result.to_id, result.labels or [])
        for result in results
        if result.type == "relation"
    ]
    document = from_relations(str(task.id), text, spans, relations)
    if len(submissions) > 1:
        warning = f"only the first of its {len(submissions)} annotations is read; export them apart"
        return replace(document, warnings=(*document.warnings, warning))
    return document


def _text_of(task: Task) -> str:
    """A project names its text as it likes."""
    texts = {name: value for name, value in task.data.items() if isinstance(value, str)}
    if "text" in texts:
        return texts["text"]
    if len(texts) != 1:
        raise MarscopeError("it is not clear which of its “data” is the text; call that “text”")
    (text,) = texts.values()
    return text


def _submissions(task: Task, predicted: bool) -> list[Submission]:
    annotations = [each for each in task.annotations if not each.was_cancelled]
    predictions = [each for each in task.predictions if isinstance(each, Submission)]
    if predicted:
        return predictions or annotations
    return annotations or predictions


def _span(region: Region, text: RawText) -> Span:
    span = text.span(region.start, region.end)
    if region.text and _as_quoted(region.text) != _as_quoted(text.prose.quote(span)):
        raise MarscopeError(
            f"the text at {region.start} to {region.end} is not “{_as_quoted(region.text)}”; "
            "export the tasks with their text in “data”"
        )
    return span


def _as_quoted(words: str) -> str:
    """In a region's text, Label Studio writes a line break as a backslash and an n."""
    return " ".join(words.replace("\\n", " ").split())
