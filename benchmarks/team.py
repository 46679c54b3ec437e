"""How `status` and `export` grow with a project: python benchmarks/team.py TEXT [DOCUMENTS]

TEXT is an .xz file of novels with a sentence on each line. Five annotators each decide every
mention of every document, and each leaves out one link in fifty. The baseline has a tenth of the
documents.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from chains import paragraphs
from marscope.core.document import Scope
from marscope.core.edits import WHOLE_DOCUMENT, Action, Edit
from marscope.corpus.loading import analyse_entries, read_documents
from marscope.evaluation.corpus import CorpusEntry
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset
from marscope.scoring.chains import chains_of
from marscope.store.log import Log

DOCUMENTS = 500
ANNOTATORS = ("ann", "bob", "cat", "dan", "eve")
SLIPS = 0.02
PRESET = load_preset("plus", Scope.ALL)
COMMANDS = {"status": [], "export": ["--to", "conllu", "--out", "release"]}


def edits_of(entry: CorpusEntry, chance: random.Random) -> list[Edit]:
    """The resolver's links, with a few left out."""
    mentions, links = entry.analysis.syntax.mentions, chains_of(entry.analysis, PRESET).links
    edits = [
        Edit(Action.LINK, mention, (mentions[link],))
        if 0 <= link < number and chance.random() > SLIPS
        else Edit(Action.ADD, mention)
        for number, (mention, link) in enumerate(zip(mentions, links.tolist(), strict=True))
    ]
    return [*edits, Edit(Action.SIGN_OFF, WHOLE_DOCUMENT, scope=Scope.ALL)]


def marscope(folder: Path, *words: str) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "marscope_tui", *words]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def make_project(folder: Path, text: Path, count: int) -> None:
    (folder / "texts").mkdir(parents=True)
    (folder / "reviews").mkdir()
    for number, paragraph in enumerate(islice(paragraphs(text), count)):
        (folder / f"texts/{number}.txt").write_text(paragraph, encoding="utf-8")
    marscope(folder, "init")
    inputs = Inputs([folder / "texts"])
    documents = read_documents(inputs)
    entries = list(analyse_entries(inputs, documents, PRESET.method))
    for name in ANNOTATORS:
        log, chance = Log(documents, folder / f"reviews/{name}.marscope", name), random.Random(name)
        for entry in entries:
            log.add(entry.document, *edits_of(entry, chance))


def main(text: Path, count: int = DOCUMENTS) -> None:
    seconds: dict[str, list[float]] = {name: [] for name in COMMANDS}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MARSCOPE_DATA"] = scratch
        for size in (count // 10, count):
            folder = Path(scratch, str(size))
            make_project(folder, text, size)
            for name, options in COMMANDS.items():
                # The first run fills the cache.
                seconds[name].append(min(marscope(folder, name, *options) for _ in range(2)))
    for name, (tenth, whole) in seconds.items():
        print(f"{name}: {whole:.1f} s, {whole / tenth:.1f} × the {tenth:.1f} s of a tenth")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
