"""What whole chains cost: python benchmarks/chains.py GUM TEXT

GUM is the folder of its train and dev, and TEXT an .xz file of novels with a sentence on each line.
"""

import gc
import lzma
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from marscope.annotate.figures import chain_change
from marscope.annotate.session import Session
from marscope.core.document import Scope
from marscope.corpus.loading import analyse_entries, read_documents
from marscope.evaluation.corpus import Corpus
from marscope.evaluation.run import Run
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset
from marscope.scoring.preset import Preset
from marscope.store.log import Log
from scale import beside_spacy, child, cold
from speed import report

NOVEL_WORDS = 200_000
TARGET_MILLISECONDS = 100
SENTENCES_A_PARAGRAPH = 5


def cold_analysis(gum: Path) -> None:
    gc.set_threshold(100_000)  # As the command line does, here for the baseline too.
    documents = read_documents(Inputs([gum / "dev"]))
    print("Cold analysis of all mentions in dev. Baseline: spaCy alone")
    for name in ("mars", "plus"):
        beside_spacy(documents, name, Scope.ALL)


def milliseconds(work: Callable[[], object]) -> float:
    """Of processor time, so that other programs on the machine do not count."""
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def switches(gum: Path, name: str) -> None:
    """From a switch to SR, RE and CoNLL F1, as the header has them."""
    inputs, preset = Inputs([gum / "dev"], mentions=Scope.ALL), load_preset(name, Scope.ALL)
    documents = read_documents(inputs)
    session = Session(list(analyse_entries(inputs, documents, preset.method)), preset, Log([]))
    assert session.run.conll

    def switch(flipped: Preset) -> object:
        session.apply(flipped)
        return session.scores(), session.run.conll, chain_change(session)

    def from_scratch() -> object:
        corpus = Corpus(list(analyse_entries(inputs, documents, preset.method)))
        return Run.of(corpus, preset).conll

    baseline = milliseconds(from_scratch)
    print(f"A switch of {name} on dev. Baseline: a new run from the cache, {baseline:.0f} ms")
    flips = [preset.flipped(rule) for rule in preset.method.rules]
    # Each switch is flipped, and then flipped back.
    times = [milliseconds(partial(switch, step)) for flip in flips for step in (flip, preset)]
    report("all three figures", times, baseline)
    slow = sum(taken > TARGET_MILLISECONDS for taken in times)
    print(f"  {slow} of {len(times)} took more than the target of {TARGET_MILLISECONDS} ms")


def paragraphs(text: Path) -> Iterator[str]:
    with lzma.open(text, "rt", encoding="utf-8") as file:
        lines = map(str.strip, file)
        while sentences := list(islice(lines, SENTENCES_A_PARAGRAPH)):
            yield " ".join(sentences)


def novel(text: Path, words: int) -> tuple[float, float]:
    """Seconds and megabytes for the chains of one document of this length."""
    written = []
    for paragraph in paragraphs(text):
        written.append(paragraph)
        words -= len(paragraph.split())
        if words <= 0:
            break
    with tempfile.TemporaryDirectory() as folder, cold():
        path = Path(folder, "novel.txt")
        path.write_text("\n\n".join(written), encoding="utf-8")
        return child("-m", "marscope_tui", "resolve", path, "--preset=plus", "--mentions=all")


def growth(text: Path) -> None:
    """The start, which is the same for any length, is taken off both."""
    start, tenth, whole = (novel(text, words) for words in (1, NOVEL_WORDS // 10, NOVEL_WORDS))
    print(f"A novel of {NOVEL_WORDS:,} words as one document. Baseline: a tenth of it")
    for unit, fixed, small, large in zip(("s", "MB"), start, tenth, whole, strict=True):
        ratio = (large - fixed) / (small - fixed)
        print(f"  {large:7.0f} {unit:2}, {ratio:.1f} × its {small:.0f}, less {fixed:.0f} to start")


if __name__ == "__main__":
    gum, text = map(Path, sys.argv[1:])
    # First, since a child's peak of memory starts at its parent's.
    growth(text)
    cold_analysis(gum)
    for name in ("mars", "plus"):
        switches(gum, name)
