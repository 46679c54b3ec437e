"""How fast verbs are counted, and in how much memory: python benchmarks/verbs.py TEXT [--whole]

TEXT is a file or folder of at least a million words. The baseline is spaCy's tagger alone on the
same passages. With --whole, memory is also measured on all of the text.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from marscope.core.progress import silent
from marscope.core.workers import Workers
from marscope.formats.finding import find_files
from marscope.language.model import find_model
from marscope.verbs.streaming import ENDINGS, Tagger, count_texts, read_parcels
from speed import milliseconds

SAMPLE_WORDS = 1_000_000


def beginning(text: Path) -> Iterator[str]:
    words = 0
    for file in find_files([text], ENDINGS):
        for parcel, _ in read_parcels(file):
            yield from parcel
            if (words := words + sum(len(passage.split()) for passage in parcel)) >= SAMPLE_WORDS:
                return


def peak_memory(text: Path, out: Path) -> str:
    """Of the largest process that has ended so far, worker or parent."""
    command = [sys.executable, "-m", "marscope_tui", "verbs", "count", text, "--out", out]
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    unit = 1 if sys.platform == "darwin" else 1024
    return f"{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit / 1e6:.0f} MB"


def main(text: Path, whole: bool) -> None:
    model, passages = find_model(), list(beginning(text))
    with tempfile.TemporaryDirectory() as scratch:
        sample, out = Path(scratch, "sample.txt"), Path(scratch, "counts.json.gz")
        sample.write_text("\n\n".join(passages), encoding="utf-8")
        print(f"Largest process, a million words: {peak_memory(sample, out)}", flush=True)
        if whole:
            print(f"Largest process, the whole text: {peak_memory(text, out)}", flush=True)
        runs = (
            lambda: deque(Tagger(model).tag_only(passages), 0),
            lambda: count_texts([sample], model, Workers(1), None, silent),
            lambda: count_texts([sample], model, Workers(2), None, silent),
        )
        # There and back, as a machine's speed drifts.
        there, back = ([milliseconds(run) for run in order] for order in (runs, runs[::-1]))
    baseline, one, two = map(statistics.mean, zip(there, back[::-1], strict=True))
    print(f"Baseline: the tagger alone, {baseline / 1000:.1f} s")
    print(f"  one worker  {one / 1000:6.1f} s, {baseline / one:.2f} × the baseline's speed")
    print(f"  two workers {two / 1000:6.1f} s, {one / two:.2f} × one worker's speed")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--whole" in sys.argv)
