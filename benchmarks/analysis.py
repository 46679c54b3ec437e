"""Phenomena, and a language model's replies: python benchmarks/analysis.py CORPUS

It times a warm `evaluate` with phenomena and without. Then it writes the corpus's gold in each
form of reply, whole and with 2% of the words dropped or changed, and reads that back as a system.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import marscope
from marscope.core.document import Document, Prose
from marscope.evaluation.systems import System
from marscope.formats.replies.placing import Placing
from speed import milliseconds

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support.replies import FORMS, spans_of, written  # type: ignore[import-not-found]

REPEATS = 5
DAMAGE = 0.02


def time_phenomena(corpus: Path, *options: str) -> None:
    def evaluate(*more: str) -> float:
        command = [sys.executable, "-m", "marscope_tui", "evaluate", str(corpus), *options, *more]
        return milliseconds(lambda: subprocess.run(command, check=True, capture_output=True))

    evaluate()
    pairs = [(evaluate(), evaluate("--by", "phenomenon")) for _ in range(REPEATS)]
    baseline, with_them = map(statistics.median, zip(*pairs, strict=True))
    print(f"Baseline: a warm {' '.join(['evaluate', *options])}, {baseline:.0f} ms")
    print(f"  by phenomenon: {with_them / baseline:.2f} × baseline")


def time_aligning(documents: list[Document]) -> None:
    lot = random.Random(0)
    words = " ".join(document.text for document in documents).split()
    times = []
    for copies in (1, 10):
        text = words * copies
        reply = " ".join(word for word in text if lot.random() > DAMAGE)
        prose = Prose(" ".join(text), ())
        times.append(milliseconds(partial(Placing, reply, prose)))
    print(f"Baseline: aligning {len(words):,} words, {times[0]:.0f} ms")
    print(f"  ten times as many: {times[1] / times[0]:.1f} × baseline")


def as_strings(document: Document) -> str:
    entities = document.annotation.entities
    return json.dumps([[document.prose.quote(m.spans[0]) for m in e.mentions] for e in entities])


def read_back(corpus: Path, documents: list[Document], form: str, damage: float) -> None:
    lot, given = random.Random(0), 0
    with tempfile.TemporaryDirectory() as folder:
        for document in documents:
            if form in FORMS:
                text, mentions = written(document, form, lot, damage)
            else:
                text, mentions = as_strings(document), len(spans_of(document.annotation.entities))
            Path(folder, f"{document.id}.txt").write_text(text, "utf-8")
            given += mentions
        system = System(Path(folder), documents)
        result = marscope.evaluate(corpus, system=folder, mentions="all", match="exact")
    assert result.chains
    found = [(spans_of(system.chains(d) or ()), spans_of(d.annotation.entities)) for d in documents]
    right = sum(len(theirs & gold) for theirs, gold in found)
    wrong = sum(len(theirs - gold) for theirs, gold in found)
    print(f"{form}, damage {damage:.0%}: exact CoNLL {result.chains.CoNLL:.1f}, SR {result.SR:.1f}")
    print(f"  of {given} mentions, {right / given:.1%} are placed rightly, and {wrong} wrongly")
    for warning in system.warnings:
        print(" ", warning.partition(": ")[2])


def main(corpus: Path) -> None:
    documents = marscope.read(corpus)
    time_phenomena(corpus)
    time_phenomena(corpus, "--mentions", "all")
    time_aligning(documents)
    for form in FORMS:
        read_back(corpus, documents, form, 0)
        read_back(corpus, documents, form, DAMAGE)
    read_back(corpus, documents, "strings", 0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
