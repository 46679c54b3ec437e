"""How soon a review opens from the cache: python benchmarks/starting.py CORPUS MANUAL

CORPUS is a folder with gold, such as GUM dev. MANUAL is a folder of HTML, of whose pages 2,000
documents are made. The baseline is a program that only imports Textual and NumPy.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from scale import child, pages_of

DOCUMENTS = 2000
ROUNDS = 7
# It notes when each stage is first painted, and quits as a user does.
OPEN = """
import json, sys, time
from marscope_tui import cli
from marscope_tui.commands import review
stages = {}
def run_app(app):
    def display(screen, update):
        if update is None:
            return
        update.render_segments(app.console)
        if screen is not app.review:
            return
        now = time.monotonic()
        stages.setdefault("keys act", now)
        if not app.review.work and "all is loaded" not in stages:
            stages["all is loaded"] = now
            app.call_later(app.simulate_key, "n")
            app.set_timer(0.3, app.action_quit)
    app._display = display
    app.run(headless=True, size=(120, 40))
    print(json.dumps(stages))
review.has_terminal, review.run_app = lambda: True, run_app
cli.main(sys.argv[1:])
"""


def stages(path: Path) -> dict[str, float]:
    """The seconds from the start of the process to each stage."""
    start = time.monotonic()
    output = subprocess.check_output([sys.executable, "-c", OPEN, path])
    return {stage: moment - start for stage, moment in json.loads(output).items()}


def starts(name: str, path: Path) -> None:
    stages(path)
    baselines, rounds = [], []
    for _ in range(ROUNDS):
        baselines.append(child("-c", "import textual.app, numpy")[0])
        rounds.append(stages(path))
    baseline = statistics.median(baselines)
    print(f"{name}. Baseline: {baseline:.2f} s")
    for stage in rounds[0]:
        taken = statistics.median(one[stage] for one in rounds)
        print(f"  {stage:18}{taken:6.2f} s, {taken / baseline:4.1f} × baseline")


def main(corpus: Path, manual: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MARSCOPE_DATA"] = str(Path(scratch, "data"))
        starts(corpus.name, corpus)
        many = Path(scratch, "many")
        many.mkdir()
        for number, text in enumerate(islice(pages_of(manual), DOCUMENTS)):
            (many / f"{number:06}.txt").write_text(text, encoding="utf-8")
        child("-m", "marscope_tui", "resolve", many, "--jobs", 2)
        starts(f"{DOCUMENTS:,} documents", many)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
