"""Exports of whole chains: every kind of edit comes back, and changes only what it must."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import marscope
from marscope.annotate import recording
from marscope.core.alignment import Alignment
from marscope.core.document import Scope
from support.exports import READABLE, assert_valid_corefud
from support.files import rows
from support.reviews import begin, do, exported

TEXT = (
    "Susan met Robert at the old café. They drank tea, and she paid for it.\n\n"
    "“I like you,” he said. The waiter locked it, and his dog barked.\n"
)
# Any two of these are apart or nested, since brackets cannot cross.
PHRASES = [
    *("Susan", "Robert", "the old café", "old café", "They", "tea", "she", "paid for it", "I"),
    *("you", "he said", "The waiter", "waiter", "locked it", "his", "his dog"),
]
NAMES = ["", "Sue", "a,b:c|d=e %41", "the café"]
TYPES = ["", "person", "place", "PER", "tea-time drink"]


def annotate(session):
    do(session, "link", "she", "Susan")
    do(session, "link", "you", "Susan")
    do(session, "link", "I", "Robert")
    do(session, "link", "They", "Susan", "Robert")
    do(session, "link", "his", "The waiter")
    do(session, "add", "the old café")
    do(session, "describe", "Susan", name="Sue", type="person")


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """The text, and in each format a file of it that has some chains."""
    path = tmp_path_factory.mktemp("sources") / "a.txt"
    path.write_text(TEXT, encoding="utf-8")
    annotate(begin(path))
    found = {to: exported(path, to).parent for to in READABLE}
    (raw := path.parent / "raw").mkdir()
    shutil.copy(path, raw)
    return found | {"text": raw}


def copy_of(folder, tmp_path):
    (document,) = marscope.read(shutil.copytree(folder, tmp_path / "in"))
    return document.path


def gold_of(session, onto):
    key, carry = session.entry.key, Alignment(session.entry.document, onto)
    entities = key.gold.entities()
    spans = {e.id: frozenset(tuple(map(carry, m.spans)) for m in e.mentions) for e in entities}
    chains = {}
    for entity in entities:
        members = {spans[part] for part in entity.parts if part in spans}
        chains[spans[entity.id]] = entity.name, entity.type, members if len(members) > 1 else None
    notes = {carry(word): remark.note for word, remark in key.gold.remarks.items() if remark.note}
    return chains, notes, key.is_complete, [truth.state == "unknown" for truth in key.truths]


PHRASE = st.sampled_from(PHRASES)
STEP = st.one_of(
    st.tuples(st.sampled_from(["link", "merge", "resize", "split"]), PHRASE, PHRASE),
    st.tuples(st.just("link"), PHRASE, PHRASE, PHRASE),
    st.tuples(st.sampled_from(["add", "remove", "split", "describe", "remark"]), PHRASE),
    st.sampled_from([("sign off",), ("undo",)]),
)
FIELDS = st.fixed_dictionaries(
    {
        "name": st.sampled_from(NAMES),
        "note": st.sampled_from(NAMES),
        "type": st.sampled_from(TYPES),
        "later": st.booleans(),
        "scope": st.sampled_from(Scope),
    }
)


@pytest.mark.parametrize("source", ["text", *READABLE])
@settings(max_examples=8)
@given(steps=st.lists(st.tuples(STEP, FIELDS), min_size=4, max_size=14))
def test_each_export_gives_back_the_same_chains(tmp_path_factory, sources, source, steps):
    path = copy_of(sources[source], tmp_path_factory.mktemp("export"))
    session = begin(path)
    for step, fields in steps:
        if step == ("undo",):
            recording.undo(session)
        else:
            do(session, *step, **fields)
    # A file's own types go to a sidecar only if an annotator has described some entity.
    do(session, "describe", "tea", name="tea")
    document = session.entry.document
    for to in READABLE:
        copy = exported(path, to)
        assert gold_of(begin(copy), document) == gold_of(session, document), to
        if to == "conllu":
            assert_valid_corefud(copy)


@pytest.mark.parametrize(
    ("edit", "fields", "changed"),
    [
        (("merge", "his", "Susan"), {}, {"conllu": 3, "conll": 3, "brat": 1}),
        (("split", "you"), {}, {"conllu": 1, "conll": 1, "brat": 2}),
        (("add", "tea"), {}, {"conllu": 1, "conll": 1, "brat": 1}),
        (("remove", "the old café"), {}, {"conllu": 2, "conll": 2, "brat": 3}),
        (("resize", "the old café", "old café"), {}, {"conllu": 2, "conll": 2, "brat": 1}),
        (("describe", "his"), {"name": "Al"}, {"conllu": 1, "conll": 0, "brat": 1}),
    ],
)
@pytest.mark.parametrize("to", ["conllu", "conll", "brat"])
def test_an_edit_changes_only_the_lines_that_it_must(sources, tmp_path, to, edit, fields, changed):
    path = copy_of(sources[to], tmp_path)
    do(begin(path), *edit, **fields)
    files = (path, exported(path, to))
    old, new = (
        set((file.with_suffix(".ann") if to == "brat" else file).read_text("utf-8").splitlines())
        for file in files
    )
    assert max(len(old - new), len(new - old)) <= changed[to]
    assert (old != new) == bool(changed[to])


def test_a_merge_takes_zeros_and_bridges_along_and_a_type_reaches_every_bracket(write):
    source = rows(
        *("# global.Entity = eid-etype", "1 Ann Entity=(e1-person)", "2 sang", ""),
        *("1 Sue Entity=(e2-person)", "1.1 _ Entity=(e2-person)", "2 bowed", ""),
        *("1 Roses Bridge=e2<e3|Entity=(e3-plant)", "2 hit", "3 her Entity=(e1-person)"),
    )
    session = begin(path := write("a.conllu", source))
    do(session, "merge", "Ann", "Sue")
    do(session, "describe", "Ann", type="animal")
    wanted = source.replace("e2", "e1").replace("person", "animal")
    assert exported(path, "conllu").read_text() == wanted


def test_a_removed_mark_stays_as_a_word_while_a_note_refers_to_it(write):
    path = write("a.txt", "Ann met Eve.")
    write("a.ann", "T1\tPER 0 3\tAnn\nT2\tPER 8 11\tEve\n#1\tAnnotatorNotes T2\tmine\n")
    session = begin(path)
    do(session, "remove", "Ann")
    do(session, "remove", "Eve")
    do(session, "sign off", scope=Scope.ALL)
    (copy,) = marscope.read(exported(path, "brat"))
    assert (copy.annotation.entities, copy.annotation.complete) == ((), True)
    assert "T2\tRemarkedWord 8 11\tEve\n#1\tAnnotatorNotes T2\tmine" in copy.standoff.decode()


@pytest.mark.parametrize("to", READABLE)
def test_an_export_counts_what_is_unknown_and_keeps_it_unknown(write, run, tmp_path, to):
    session = begin(path := write("in/a.txt", "Ann saw the bus. She ran, and I waved. It left."))
    do(session, "link", "She", "Ann")
    do(session, "remove", "the bus")
    errors = run("export", path, "--to", to, "--out", tmp_path / "out")[2]
    assert "2 unknown mentions, which nobody has decided" in errors
    assert "(third-person pronouns: 1, others: 1)" in errors
    again = run(
        "export", tmp_path / "out", "--gold", "partial", "--to", to, "--out", tmp_path / "2"
    )
    assert "2 unknown mentions" in again[2]

    do(session, "sign off", scope=Scope.ALL)
    assert "unknown" not in run("export", path, "--to", to, "--out", tmp_path / "out")[2]
