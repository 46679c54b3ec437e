"""Workers, the cache, settings, limits, damaged files and the ways a command can end."""

import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import marscope
from marscope import formats
from marscope.folders import cache_folder
from marscope.inputs import Inputs
from marscope.mars.preset_files import preset
from marscope.pipeline import Pipeline
from marscope.samples import SAMPLES
from marscope_tui.app import Marscope
from marscope_tui.preferences import load_preferences, settings_file
from test_app import LAMP, header, review, shown, until
from test_formats import BRAT, BRAT_TEXT, chains
from test_readers import CONLL, GAP_HEADER, WEBANNO, gap_row

COMMAND = [sys.executable, "-m", "marscope_tui"]
FILES = {
    "a.conllu": (SAMPLES / "river-ferry.conllu")
    .read_text(encoding="utf-8")[:2500]
    .rpartition("\n\n")[0]
    + "\n",
    "a.conll": CONLL,
    "a.tsv": WEBANNO.replace("🙂", "éé"),
    "b.tsv": GAP_HEADER + gap_row("1", "Zoë met Bob and he ran.", "he", "Zoë", "Bob", "Bob"),
    "a.jsonlines": '{"sentences": [["Zoë", "ran"], ["She"]], "clusters": [[[0, 0], [2, 2]]]}\n',
    "a.ann": BRAT.format(31, 34, 41, 43, 45, 47, 57, 61),
    "a.html": "<h1>Café</h1>\n<ul><li>It <b>fell</b>.</ul>\n",
    "a.md": "# Café\n\n- It *fell*.\n",
}


@pytest.fixture
def cold(tmp_path, monkeypatch):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/models").symlink_to(cache_folder() / "models")
    monkeypatch.setenv("MARSCOPE_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def scheduler(cold):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        yield cluster.scheduler_address


def test_workers_give_the_same_answers(cold, run, write):
    mine = write("mine.toml", 'version = 1\nbase = "plus"\nit = "memory"\n[window]\nsentences = 1')
    command = "resolve", SAMPLES, "--format", "jsonl", "--explain", "--preset", mine
    shared = run(*command, "--jobs", "2")
    run("cache", "--clear")
    assert shared == run(*command)


def test_a_cluster_gives_the_same_answers_and_counts(scheduler, run, write, tmp_path):
    command, text = ("resolve", SAMPLES, "--format", "jsonl"), write("a.txt", LAMP * 50)
    shared = run(*command, "--scheduler", scheduler)
    run("cache", "--clear")
    assert shared == run(*command)
    for name, how in (("here", ["--jobs", "1"]), ("there", ["--scheduler", scheduler])):
        assert run("verbs", "count", text, "--out", tmp_path / name, *how)[0] == 0
    assert (tmp_path / "here").read_bytes() == (tmp_path / "there").read_bytes()


def test_an_interrupted_run_resumes_and_a_damaged_cache_is_rebuilt(cold, run, monkeypatch):
    inputs = Inputs([SAMPLES])
    next(inputs.entries(inputs.documents(), preset().method))
    parsed, parse = [], Pipeline.parse
    monkeypatch.setattr(Pipeline, "parse", lambda s, d, r: parsed.append(d.id) or parse(s, d, r))
    wanted = marscope.resolve(SAMPLES)
    assert len(parsed) == 5
    for number, file in enumerate(sorted((cache_folder() / "analyses").iterdir())):
        whole = file.read_bytes()
        file.write_bytes([b"", whole[:-99], whole[:500] + b"7" * 9 + whole[509:]][number % 3])
    assert marscope.resolve(SAMPLES) == wanted
    assert ["parses", "6"] in [line.split()[:2] for line in run("cache")[1].splitlines()]
    assert ["parses", "0"] in [line.split()[:2] for line in run("cache", "--clear")[1].splitlines()]


def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen(
        [*COMMAND, "resolve", SAMPLES], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_ctrl_c_ends_quietly(tmp_path):
    os.mkfifo(path := tmp_path / "a.txt")
    with (
        subprocess.Popen([*COMMAND, "resolve", path], stderr=subprocess.PIPE) as process,
        path.open("w"),
    ):
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"")


def test_shell_completion():
    asking = {"_MARSCOPE_COMPLETE": "complete_bash", "COMP_WORDS": "marscope ev", "COMP_CWORD": "1"}
    assert subprocess.run(COMMAND, env=os.environ | asking, capture_output=True).stdout.split() == [
        b"evaluate"
    ]


def settle(text):
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_text(text)


async def test_the_settings_file(write, run):
    settle('theme = "marscope-light"\npreset = "recent"\n[keys]\nnext = "comma"\ndeny = "0"')
    assert "Preset recent" in run("evaluate", SAMPLES)[1]
    assert "Preset mars" in run("evaluate", SAMPLES, "--preset", "mars")[1]
    app = Marscope(Inputs([write("a.txt", LAMP)]), preset(), preferences=load_preferences())
    async with app.run_test(size=(120, 40)) as pilot:
        await until(pilot, "1 of 4")
        await pilot.press("n", "x", "comma", "0")
        assert (app.theme, "3 of 4" in shown(pilot), "reviewed 1/4" in header(pilot)) == (
            "marscope-light",
            True,
            True,
        )
        assert ",/N pronoun" in shown(pilot)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *(
            ("theme = 1", "theme needs text"),
            ('keys = "n"', "keys needs a table"),
            ("x", "not valid TOML"),
        ),
        *(('colour = "a"', "no setting is called"), ("version = 2", "upgrade")),
        *(
            ('theme = "a"', "no theme is called"),
            ('[keys]\nnext = "spcae"', "no key is called “spcae”"),
            ('[keys]\nnext = "e"', "both next and next-error"),
            ('[keys]\nnext = "/"', "both next and query"),
            ('preset = "plsu"', "no preset or file is called “plsu”"),
            ('[keys]\nnxt = "a"', "no action is called “nxt”"),
        ),
    ],
)
def test_bad_settings(text, message):
    settle(text)
    with pytest.raises(marscope.MarscopeError, match=f"settings.toml: .*{message}"):
        Marscope(Inputs([SAMPLES]), preset(), preferences=load_preferences())


async def test_the_first_run_explains_itself_once(write):
    for first in (True, False):
        async with review(write("a.txt", LAMP), size=(80, 24)) as pilot:
            assert ("Edits are saved at once." in shown(pilot)) == first
            await pilot.press("n")
            assert "saved at once" not in shown(pilot)


def test_limits(write, monkeypatch):
    with pytest.raises(marscope.MarscopeError, match="2,001 words, and the limit is 2,000"):
        marscope.read(write("a.conll", "word\t-\n" * 2001))
    with pytest.raises(marscope.MarscopeError, match="line 1: nested over 100"):
        marscope.read(write("a.md", ">" * 200 + " deep"))
    assert marscope.read(write("a.html", "<div><ul><li>" * 5000 + "deep"))[0].text == "deep"
    monkeypatch.setattr(formats, "MOST_BYTES", 10)
    with pytest.raises(marscope.MarscopeError, match="the limit is"):
        marscope.read(write("a.txt", LAMP))


def test_raw_text_without_sentence_ends_is_resolved():
    assert (
        len(marscope.resolve_text("Big Red Lamp " * 800 + "and it fell " * 300, preset="plus"))
        == 300
    )


def reading(write, name, content):
    write(f"{Path(name).stem}.txt", BRAT_TEXT)
    return [(document.text, chains(document)) for document in marscope.read(write(name, content))]


@pytest.mark.parametrize("name", FILES)
def test_a_file_as_people_save_it_reads_as_the_clean_one(write, name):
    text = FILES[name]
    clean = reading(write, name, text)
    saved = [text.replace("\n", "\r\n"), text.replace("\n", "\r"), f"\n\n{text}\n\n", text.rstrip()]
    for content in [
        *saved,
        *(text.encode(e, "replace") for e in ("utf-8-sig", "utf-16", "cp1252")),
    ]:
        assert reading(write, f"my file{Path(name).suffix.upper()}", content) == clean


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_gets_one_line_or_reads_to_spans_of_its_text(write, name):
    dice, refused = random.Random(name), 0
    for _ in range(150):
        text = FILES[name]
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(len(text))
            text = (
                text[:at]
                + dice.choice(["", *'\t\n()[]|-_ 0179#"\\²', "9" * 5000])
                + text[at + dice.choice([0, 1, 1, 9]) :]
            )
        try:
            found = reading(write, name, text)
        except marscope.MarscopeError as error:
            refused += 1
            assert name in str(error)  # noqa: PT017
        else:
            assert all(
                words.strip()
                for _, entities in found
                for chain in entities.values()
                for words in chain
            )
    assert refused or name in ("a.html", "a.md")


def test_a_mistyped_command_is_named(run):
    assert "did you mean evaluate?" in run("evalute", SAMPLES)[2]


async def test_each_annotator_has_their_own_place(write):
    path = write("a.txt", LAMP)
    for annotator, place in (("ann", 1), ("bob", 1), ("ann", 2)):
        async with review(path, annotator=annotator) as pilot:
            assert f"{place} of 4" in shown(pilot)
            await pilot.press("n")


@pytest.mark.parametrize("key", "ayeg")
async def test_what_needs_gold_says_so(write, key):
    async with review(write("a.txt", LAMP)) as pilot:
        await pilot.press(key)
        assert "That needs gold" in shown(pilot)
