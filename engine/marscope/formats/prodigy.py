"""Prodigy's tasks with spans and relations, as `prodigy db-out` writes them."""

from dataclasses import replace

from msgspec import Struct

from marscope.core.document import Document
from marscope.core.schema import checked
from marscope.formats.offsets import RawText, SpanRelation, from_relations
from marscope.formats.records import Record, documents_of, in_json


class StoredSpan(Struct, frozen=True):
    start: int
    end: int


class StoredRelation(Struct):
    head_span: StoredSpan
    child_span: StoredSpan
    label: str | None = None


class StoredTask(Struct):
    text: str
    spans: list[StoredSpan] = []
    relations: list[StoredRelation] = []
    answer: str = "accept"


def read(text: str, name: str) -> list[Document]:
    return documents_of(in_json(text), name, _document)


def _document(record: Record) -> Document:
    """A relation may end at a single token, which is then not among the spans."""
    task = checked(record, StoredTask)
    text = RawText(task.text)
    if task.answer != "accept":
        warning = f"its answer is “{task.answer}”, so its annotation is not taken for gold"
        return replace(from_relations("", text, {}, []), warnings=(warning,))
    ends = [end for each in task.relations for end in (each.head_span, each.child_span)]
    spans = {str(span): text.span(span.start, span.end) for span in (*task.spans, *ends)}
    relations = [
        SpanRelation(str(each.head_span), str(each.child_span), [each.label] if each.label else [])
        for each in task.relations
    ]
    return from_relations("", text, spans, relations)
