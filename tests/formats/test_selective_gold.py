"""Gold that annotates only some kinds of entity."""

import pytest

import marscope
from marscope.core.document import Coverage, Scope
from marscope.core.gold import Completeness
from marscope.core.samples import SAMPLES
from marscope.evaluation.key import State
from marscope.rules.preset_files import load_preset
from support.reviews import begin, do, exported

PEOPLE = "A (a|cook a)|met -|the (b|guest b)|. -|He (b)|took -|a {}|cup {}|and -|broke -|it {}|. -"
ONLY_PEOPLE = PEOPLE.format("-", "-", "-")
EVERYTHING = PEOPLE.format("(c", "c)", "(c)")
NO_SINGLETONS = ONLY_PEOPLE.replace("(a", "-").replace("a)", "-")


def story(rows, times=20):
    lines = []
    for n in range(times):
        numbers = str.maketrans({"a": f"{n}1", "b": f"{n}2", "c": f"{n}3"})
        pairs = map(str.split, rows.split("|"))
        lines += [f"{word}\t{cell.translate(numbers)}" for word, cell in pairs] + [""]
    return "\n".join(lines)


def states(path, **options):
    return [truth.state for truth in begin(path, **options).entry.key.truths]


@pytest.mark.parametrize(
    ("source", "is_selective"),
    [
        (story(ONLY_PEOPLE), True),
        (story(ONLY_PEOPLE, times=5), False),
        (story(EVERYTHING), False),
        (story(NO_SINGLETONS), False),
        (story(PEOPLE.format("(c", "c)", "-")), False),
    ],
    ids=["only people", "too short", "everything", "no singletons", "only it is left out"],
)
def test_gold_shows_whether_it_is_selective(write, source, is_selective):
    assert marscope.read(write("a.conll", source))[0].annotation.selective == is_selective


def test_the_samples_are_complete():
    assert not any(document.annotation.selective for document in marscope.read(SAMPLES))


def test_of_the_corpora_only_litbank_is_selective(corpora):
    assert all(d.annotation.selective for d in marscope.read(corpora / "litbank/dev"))
    others = marscope.read(corpora / "gum/dev", corpora / "gum/dev-ontogum-conll")
    assert not any(document.annotation.selective for document in others)


def test_a_pronoun_that_it_leaves_out_is_unknown_but_its_chains_are_whole(write):
    path = write("a.conll", story(ONLY_PEOPLE))
    assert states(path) == [State.LINKED, State.UNKNOWN] * 20
    assert states(path, completeness=Completeness.COMPLETE) == [State.LINKED, State.NONE] * 20
    assert begin(path).entry.key.is_complete
    assert not begin(path, completeness=Completeness.PARTIAL).entry.key.is_complete


def test_one_line_tells_of_the_reading_unless_one_was_chosen(run, write):
    folder = write("in/a.conll", story(ONLY_PEOPLE)).parent
    write("in/b.conll", story(ONLY_PEOPLE))
    (line,) = run("evaluate", folder)[2].splitlines()
    assert "a and 1 more: gold seems to annotate only some kinds of entity" in line
    assert run("evaluate", folder, "--gold", "complete")[2] == ""


@pytest.mark.parametrize("to", ["conll", "conllu", "jsonlines", "brat"])
def test_an_export_is_read_as_its_source_was(write, to):
    path = write("a.conll", story(ONLY_PEOPLE))
    do(begin(path), "unlink", "it")
    copy = exported(path, to)
    assert states(copy) == [State.LINKED, State.NONE, *[State.LINKED, State.UNKNOWN] * 19]
    assert begin(copy).entry.key.coverage is Coverage.SELECTIVE

    for reading in Completeness:
        assert begin(exported(path, to, completeness=reading)).entry.key.coverage == reading
    do(begin(path), "sign off")
    assert states(exported(path, to)) == [State.LINKED, State.NONE] * 20


def test_a_fit_for_all_mentions_learns_to_leave_alone_what_gold_does(run, write, tmp_path):
    path = write("a.conll", story(ONLY_PEOPLE))

    def fitted(*options):
        out = tmp_path / f"{len(options)}.toml"
        run("train", "scores", path, "--mentions", "all", "--out", out, *options)
        return load_preset(out, Scope.ALL).rescored

    assert fitted() == fitted("--gold", "complete") != load_preset("plus", Scope.ALL).rescored
