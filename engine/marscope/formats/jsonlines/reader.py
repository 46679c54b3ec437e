"""The JSON that coreference resolvers read and write, with a document in each object."""

from dataclasses import replace
from functools import partial

from marscope.core.document import Document
from marscope.formats import remarks
from marscope.formats.jsonlines.dialects import document_of
from marscope.formats.records import Record, documents_of, in_json, objects

GOLD_KEYS = ("clusters", "mention_clusters")
PREDICTED_KEYS = ("predicted_clusters", "span_clusters", "clusters_token_offsets")
# In the name of a key that probably holds chains.
HINTS = ("cluster", "coref", "chain", "relation")


def read(text: str, name: str, predicted: bool = False) -> list[Document]:
    """Where a document has both gold and a resolver's clusters, `predicted` takes the latter."""
    return documents_of(objects(text), name, partial(_document, predicted=predicted))


def read_json(text: str, name: str, predicted: bool = False) -> list[Document]:
    return documents_of(in_json(text), name, partial(_document, predicted=predicted))


def clusters_key(record: Record, predicted: bool = False) -> str:
    """The key under which the record has its chains, or should have them."""
    keys = PREDICTED_KEYS + GOLD_KEYS if predicted else GOLD_KEYS + PREDICTED_KEYS
    return next((key for key in keys if key in record), GOLD_KEYS[0])


def _document(record: Record, predicted: bool) -> Document:
    key = clusters_key(record, predicted)
    document = remarks.with_coverage(document_of(record, key), record.get(remarks.COVERAGE), 1)
    if key not in record:
        for other, value in record.items():
            if value and any(hint in other.lower() for hint in HINTS):
                warning = f"marscope cannot read its “{other}”; give the chains as “clusters”"
                return replace(document, warnings=(warning,))
    return document
