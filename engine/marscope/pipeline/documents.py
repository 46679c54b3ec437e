"""Read files through the cache. Most formats take ten times as long to read afresh."""

from dataclasses import replace
from pathlib import Path

from marscope.core.document import Document
from marscope.formats.reading import read_file, sources_of
from marscope.pipeline import cache


def read_cached(path: Path, encoding: str | None) -> list[Document]:
    sources = sources_of(path)
    if sources is None:
        return [replace(each, is_piped=True) for each in read_file(path, encoding)]

    key = cache.documents_key(path, encoding, *sources)
    source, standoff = sources[0] or b"", sources[1] or b""
    if documents := cache.load_documents(key):
        return [replace(each, path=path, source=source, standoff=standoff) for each in documents]

    documents = read_file(path, encoding)
    # The files may have changed between the two readings.
    if (documents[0].source, documents[0].standoff) == (source, standoff):
        cache.save(key, [replace(each, path=None, source=b"", standoff=b"") for each in documents])
    return documents
