"""Types, attributes and relations: in gold, in the log, and through the formats."""

from dataclasses import replace

import pytest

import marscope
from marscope.annotate import recording
from marscope.core.document import Scope
from marscope.core.project import Project, ProjectFile, Scheme
from marscope.evaluation.proposals import Proposals
from marscope.export.files import Export, Target
from marscope.language.entity_types import ANY, Types, types_named
from marscope.pipeline.inputs import Inputs
from marscope.store.history import states_of
from support.exports import assert_valid_corefud
from support.files import rows
from support.reviews import begin, do, exported

HOUSE = rows(
    "# global.Entity = eid-etype-head-infstat-link",
    *("1 A Entity=(e1-place-2-new-coref", "2 house Entity=e1)", "3 stood", ""),
    *("1 The Entity=(e1-place-2-giv:act-coref", "2 home Entity=e1)", "3 shook", ""),
    "1 The Bridge=e1<e2:part|Entity=(e2-object-2-acc:inf-sgl",
    *("2 door Entity=e2)", "3 hit", "4 Ann Entity=(e3-person-1-new-sgl)"),
)
RAW = "A house stood there. The door hit Ann.\n"


@pytest.fixture
def house(write):
    return write("in/house.conllu", HOUSE)


def relations(session):
    quote = session.entry.document.prose.quote
    found = session.entry.key.gold.relations()
    return [(quote(*one.spans), label, quote(*other.spans)) for one, other, label in found]


def attributes(session):
    gold, quote = session.entry.key.gold, session.entry.document.prose.quote
    mentions = (mention for entity in gold.entities() for mention in entity.mentions)
    return {quote(*m.spans): gold.attributes(m) for m in mentions if gold.attributes(m)}


def export(path, to, out):
    """What it says that it has left out."""
    return "\n".join(Export(Inputs([path]), Target(to), out).run())


@pytest.mark.parametrize(
    ("edit", "wanted"),
    [
        (("merge", "The door", "Ann"), [("The door", "part", "The home")]),
        (("merge", "The door", "A house"), []),
        (("resize", "The door", "door"), [("door", "part", "The home")]),
        (("resize", "The home", "home"), [("The door", "part", "home")]),
        (("split", "The home"), [("The door", "part", "The home")]),
        (("remove", "The home"), [("The door", "part", "A house")]),
        (("remove", "The door"), []),
        (("relate", "The door", "A house"), []),
    ],
)
def test_a_relation_follows_the_edits_into_an_export_and_returns_with_undo(house, edit, wanted):
    session = begin(house)
    do(session, *edit)
    assert relations(session) == relations(begin(exported(house, "conllu"))) == wanted
    recording.undo(session)
    assert relations(session) == [("The door", "part", "The home")]


def test_an_export_says_that_a_relation_has_lapsed_but_not_that_it_was_removed(house, tmp_path):
    session = begin(house)
    do(session, "merge", "The door", "A house")
    assert "a bridging link that no longer" in export(house, "conllu", tmp_path / "out")
    recording.undo(session)
    do(session, "relate", "The door", "A house")
    assert "bridging" not in export(house, "conllu", tmp_path / "out")


def test_phrases_are_mentions_for_as_long_as_a_relation_needs_them(write):
    session = begin(write("a.txt", RAW + "It fell."))
    do(session, "relate", "The door", "A house", type="part of")
    do(session, "link", "It", "A house")
    do(session, "unlink", "It")
    assert relations(session) == [("The door", "part of", "A house")]
    do(session, "relate", "The door", "A house")
    assert session.entry.key.gold.entities() == []


def test_the_history_describes_them_and_knows_which_are_in_force(house):
    session = begin(house)
    do(session, "relate", "Ann", "A house", type="owner")
    do(session, "relate", "Ann", "The door", type="victim")
    do(session, "relate", "Ann", "A house")
    do(session, "attribute", "Ann", name="sex", type="f")
    do(session, "attribute", "Ann", name="infstat")
    states = states_of(begin(house).log.steps.values())
    assert [(str(step), *state) for step, state in states.items()] == [
        ("Ann: related to “A house” as “owner”", "superseded"),
        ("Ann: related to “The door” as “victim”", "in force"),
        ("Ann: not related to “A house”", "in force"),
        ("Ann: sex is “f”", "in force"),
        ("Ann: no infstat", "in force"),
    ]
    assert attributes(session)["Ann"] == {"link": "sgl", "sex": "f"}


def test_a_mention_that_starts_an_entity_keeps_its_type_and_loses_what_is_false(house, tmp_path):
    do(begin(house), "split", "The home")
    said = export(house, "conllu", tmp_path / "out")
    wanted = HOUSE.replace("(e1-place-2-giv:act-coref", "(e4-place-2").replace("new-coref", "new")
    wanted = wanted.replace("e1)\n3\tshook", "e4)\n3\tshook").replace("e1<e2", "e4<e2")
    assert (tmp_path / "out/house.conllu").read_text() == wanted
    assert "a value of “infstat” that an edit has made false\n" in said + "\n"
    assert "a value of “link” that an edit has made false (2 times)" in said


@pytest.mark.parametrize(
    ("edit", "words", "wanted"),
    [
        (("link", "Ann", "A house"), "Ann", None),
        (("merge", "A house", "The door"), "The door", None),
        (("remove", "A house"), "The home", None),
        (("link", "stood", "The door"), "The door", None),
        (("resize", "The home", "home"), "home", {"infstat": "giv:act", "link": "coref"}),
        (("link", "Ann", "A house"), "A house", {"infstat": "new", "link": "coref"}),
    ],
)
def test_only_the_attributes_that_an_edit_makes_false_are_emptied(house, edit, words, wanted):
    do(session := begin(house), *edit)
    assert attributes(session).get(words) == wanted
    assert attributes(begin(exported(house, "conllu"))) == attributes(session)


@pytest.mark.parametrize("others", [["stood"], ["A house", "The door"]])
def test_a_mention_takes_its_type_to_an_entity_that_a_link_makes(house, others):
    do(session := begin(house), "link", "Ann", *others)
    assert session.entry.key.gold.entities()[-1].type == "person"


@pytest.mark.parametrize("to", ["conllu", "brat"])
@pytest.mark.parametrize("label", ["part of", "near-identity", "bridging", "część, a|b=c", "a_b"])
def test_any_label_and_attribute_is_read_back(write, to, label):
    session = begin(path := write("a.txt", RAW))
    do(session, "relate", "The door", "A house", type=label)
    do(session, "attribute", "The door", name=label, type=f"({label}: 5%)")
    do(session, "attribute", "The door", name="Singleton", type="no")
    do(session, "attribute", "A house", name="head", type="x")
    copy = begin(written := exported(path, to))
    assert relations(copy) == [("The door", label, "A house")]
    assert attributes(copy) == attributes(session)
    if to == "conllu":
        assert_valid_corefud(written)


def test_a_header_without_room_for_an_attribute_gets_a_field(house):
    session = begin(house)
    do(session, "attribute", "Ann", name="sex", type="f")
    do(session, "attribute", "Ann", name="infstat", type="acc:com")
    wanted = HOUSE.replace("-link\n", "-link-attributes\n").replace("new-sgl", "acc:com-sgl-sex:f")
    assert exported(house, "conllu").read_text() == wanted


def test_brat_keeps_the_lines_that_no_edit_concerns(write):
    path = write("a.txt", RAW)
    kept = (
        "T1\tPlace 0 7\tA house\nT2\tObject 21 29\tThe door\nR1\tPart_of Arg1:T2 Arg2:T1\n"
        "R2\tnear Arg1:T2 Arg2:T1\nA1\tOld T1\n"
    )
    gone = "T3\tPerson 34 37\tAnn\nR3\tOwns Arg1:T3 Arg2:T1\n#1\tNote R3\thm\nA2\tsex T3 f\n"
    write("a.ann", kept + gone + "A3\tsize T2 big\n")
    session = begin(path)
    assert relations(session)[0] == ("The door", "Part of", "A house")
    assert attributes(session)["A house"] == {"Old": "Yes"}
    do(session, "remove", "Ann")
    do(session, "attribute", "The door", name="size", type="small")
    do(session, "relate", "A house", "The door", type="whole of")
    export(path, "brat", out := path.parent / "out")
    added = "R4\twhole_of Arg1:T1 Arg2:T2\nA4\tsize T2 small\n"
    assert (out / "a.ann").read_text().startswith(kept + added)
    declared = (out / "annotation.conf").read_text()
    assert "whole_of\tArg1:<ENTITY>, Arg2:<ENTITY>" in declared
    assert "size\tArg:<ANY>, Value:small" in declared


@pytest.mark.parametrize("to", ["conll", "jsonlines"])
def test_a_format_that_cannot_hold_them_says_so(house, tmp_path, to):
    said = export(house, to, tmp_path / "out")
    assert "left out: a relation between entities" in said
    assert "left out: the attributes of mentions" in said


def through_brat(source, folder):
    """The relations and attributes of a corpus, and of its copy. The copy has other offsets."""
    Export(Inputs([source], edits=False), Target.BRAT, folder / "brat").run()
    Export(Inputs([folder / "brat"]), Target.CONLLU, folder / "back").run()
    assert_valid_corefud(*sorted((folder / "back").glob("*.conllu")))
    return [list(map(said_in, marscope.read(path))) for path in (source, folder / "back")]


def said_in(document):
    def place(spans):
        return [len("".join(document.text[:edge].split())) for span in spans for edge in span]

    annotation = document.annotation
    found = [
        (place(one.spans), label, place(annotation.entity_at[other.spans].mentions[0].spans))
        for one, other, label in annotation.relations
    ]
    return sorted(found), sorted((place(s), dict(a)) for s, a in annotation.attributes.items())


def test_relations_and_attributes_survive_a_round_trip_through_brat(house, tmp_path):
    source, copy = through_brat(house, tmp_path)
    assert source == copy
    assert [tuple(map(len, said)) for said in copy] == [(1, 4)]


def test_gums_bridging_links_survive_a_round_trip_through_brat(corpora, tmp_path):
    source, copy = through_brat(corpora / "gum/dev", tmp_path)
    assert source == copy
    # The files have 232 links, but one of them stands on two mentions of its entity.
    assert sum(len(found) for found, _ in copy) == 231


@pytest.mark.parametrize(
    ("names", "types"),
    [
        (["PER", "Locations", "org"], Types.PERSON | Types.PLACE | Types.ORGANIZATION),
        (["person", "gene"], ANY),
        ([], ANY),
    ],
)
def test_the_usual_names_of_types_are_known(names, types):
    assert types_named(names) == types


@pytest.mark.parametrize(
    ("types", "wanted"),
    [
        (("person", "place"), ["Susan", "the kitchen", "It", "her", "her uncle"]),
        (("animal",), ["It", "her", "A dog"]),
        (("object",), ["a ladder", "the kitchen", "It", "her"]),
    ],
)
def test_only_mentions_of_the_schemes_types_are_proposed(write, tmp_path, types, wanted):
    path = write("a.txt", "Susan bought a ladder. It upset her uncle. A dog left the kitchen.")
    project = Project(tmp_path, ProjectFile(1, scheme=Scheme(types)))
    session = begin(path, mentions=Scope.ALL, project=project)
    stops = {session.overview.quote(*m.spans): m for m in session.overview.markables.walk((), 1)}
    assert set(stops) == set(wanted)
    is_linked = bool(session.question_about(stops["It"]).acceptance().antecedents)
    assert is_linked == ("a ladder" in wanted)


def test_people_and_places_save_a_third_of_litbanks_proposals_and_lose_little(corpora):
    run = begin(corpora / "litbank/dev", mentions=Scope.ALL).run

    def count(types):
        """The proposals, and the gold mentions among them."""
        proposed = found = 0
        for number, entry in enumerate(run.corpus.entries):
            typed = replace(entry, proposed_types=types)
            (phrases,) = Proposals(run.resolved(number), typed, None).is_mention.nonzero()
            proposed += len(phrases)
            found += len({entry.markables.in_gold[phrase] for phrase in phrases} - {None})
        return proposed, found

    assert count(ANY) == pytest.approx((5647, 2936), rel=0.01)
    assert count(Types.PERSON | Types.PLACE) == pytest.approx((3667, 2828), rel=0.01)
