"""A file that is read from the cache gives the same documents as one that is read afresh."""

import dataclasses
import json
from pathlib import Path

import pytest

import marscope
from marscope.core.samples import SAMPLES
from marscope.formats.reading import READERS, find_documents, read_file
from marscope.pipeline import documents
from support.files import CONLL, GAP_HEADER, WEBANNO, gap_row, rows

RELEASED_EXPORTS = Path(__file__).parent.parent / "released/files/exports"
TEXT = "Ann met Eve, and she smiled."
ANN = {"id": 1, "start_offset": 0, "end_offset": 3}
REGION = {"type": "labels", "from_name": "label", "value": {"start": 0, "end": 3}}
FILES = {
    "text.txt": f"Friends\r\n\r\n1. {TEXT}\r\n2. So did I.",
    "page.html": f"<html lang='nl'><h1>Friends</h1><p>{TEXT}",
    "story.conll": CONLL,
    "zero.conllu": rows("# speaker = Eve", "1 Ann Entity=(e1)", "1.1 _ Entity=(e1)", "2 left"),
    "stanza.conllu": rows("1 Ann coref_chains=unit-id0"),
    "warning.conllu": rows("1 Ann Cluster=1"),
    "fastcoref.json": json.dumps({"text": TEXT, "clusters": [[[0, 3], [17, 20]]]}),
    "doccano.jsonl": json.dumps({"text": TEXT, "entities": [ANN]}),
    "studio.json": json.dumps([{"data": {"text": TEXT}, "annotations": [{"result": [REGION]}]}]),
    "prodigy.jsonl": json.dumps({"text": TEXT, "_view_id": "relations"}),
    "webanno.tsv": WEBANNO,
    "gap.tsv": GAP_HEADER + gap_row("one", TEXT, "she", "Ann", "Eve", "Ann"),
    "winobias.dev": "1 [The clerk] left because [he] was ill.",
    "winogender.tsv": "nurse.patient.0.male.txt\tThe nurse told the patient that he was late.",
}


def with_types(value):
    """Documents and entities are equal only to themselves, and a tuple equals any named tuple."""
    if dataclasses.is_dataclass(value):
        parts = [getattr(value, field.name) for field in dataclasses.fields(value)]
    elif isinstance(value, dict):
        parts = value.items()
    elif isinstance(value, list | tuple):
        parts = value
    else:
        return type(value), value
    return type(value), [with_types(part) for part in parts]


def test_every_format_comes_from_the_cache_as_it_was_read(cold, write, monkeypatch):
    paths = [write(name, content) for name, content in FILES.items()]
    paths += find_documents([SAMPLES, RELEASED_EXPORTS])
    fresh = [documents.read_cached(path, None) for path in paths]
    assert {first.format for first, *_ in fresh} == {*READERS, "brat", "stanza"}

    monkeypatch.setattr(documents, "read_file", lambda path, _: pytest.fail(f"{path} is read"))
    for path, wanted in zip(paths, fresh, strict=True):
        assert with_types(documents.read_cached(path, None)) == with_types(wanted), path


def test_an_empty_file_of_annotation_is_not_the_same_as_none(write):
    text = write("a.txt", TEXT)
    assert marscope.read(text)[0].format == "text"
    annotation = write("a.ann", "")
    assert marscope.read(text)[0].format == "brat"
    annotation.unlink()
    assert with_types(marscope.read(text)) == with_types(read_file(text))

    chains = write("a.conll", CONLL)
    marscope.read(chains)
    write("a.conll.marscope.json", "")
    with pytest.raises(marscope.MarscopeError, match="damaged"):
        marscope.read(chains)
