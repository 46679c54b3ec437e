"""Write jsonlines."""

import json
from collections.abc import Iterator, Sequence

from marscope.formats import remarks
from marscope.formats.jsonlines.reader import clusters_key
from marscope.formats.patching import FileLines, Labels, Revision, distinct, document_key
from marscope.formats.records import objects


def skeleton(revisions: Sequence[Revision]) -> Iterator[str]:
    keys = distinct([document_key(revision.document) for revision in revisions])
    for key, revision in zip(keys, revisions, strict=True):
        quote = revision.document.prose.quote
        sentences = [[quote(word) for word in sentence] for sentence in revision.sentences]
        stored = {
            "doc_key": key,
            "sentences": sentences,
            "speakers": [["-"] * len(sentence) for sentence in sentences],
            "clusters": [],
        }
        if revision.document.prose.language and not revision.document.prose.is_english:
            stored["language"] = revision.document.prose.language
        yield json.dumps(stored)


def patch(lines: FileLines, revisions: Sequence[Revision]) -> list[Labels]:
    """Returns each document's labels of its entities, which are their places in the list."""
    labels = []
    for (number, stored), revision in zip(list(objects(lines.unified)), revisions, strict=True):
        entities = revision.after.entities
        patched = {key: value for key, value in stored.items() if key != remarks.COVERAGE}
        if coverage := remarks.coverage_value(revision.after):
            patched[remarks.COVERAGE] = coverage
        if revision.changes_chains:
            patched[clusters_key(stored)] = [
                sorted({revision.continuous_range(mention) for mention in entity.mentions})
                for entity in entities
            ]
            labels.append({entity.id: str(place) for place, entity in enumerate(entities)})
        else:
            labels.append({entity.id: entity.id for entity in entities})
        if patched != stored:
            lines[number] = json.dumps(patched, ensure_ascii=lines[number].isascii())
    return labels
