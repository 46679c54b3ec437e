"""How long tuning and the report take: python benchmarks/experiments.py CORPUS

CORPUS has gold, such as GUM's development set. The baseline is spaCy's parse of it in the same run.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from marscope.core.progress import silent, unwatched
from marscope.corpus.final import load_gold
from marscope.language.model import find_model
from marscope.language.parser import Parser
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset, save_preset
from marscope.studies.experiments.lab import Grouping, Lab
from marscope.studies.experiments.paper import EXPERIMENTS
from marscope.studies.tuning.genetic import Generation, search
from marscope.studies.tuning.validation import cross_validate
from speed import milliseconds


def main(path: Path) -> None:
    inputs, preset, parser = Inputs([path], edits=False), load_preset(), Parser(find_model())
    corpus, _ = load_gold(inputs, preset.method)
    baseline = milliseconds(
        lambda: [parser.parse(e.document.prose, unwatched) for e in corpus.entries]
    )
    print(f"{corpus.tables.anaphors:,} pronouns. Baseline: parsing, {baseline / 1000:.1f} s")

    def report(name: str, time: float) -> None:
        print(f"  {name:28}{time / 1000:7.1f} s {time / baseline:7.2f} × baseline")

    generations: list[Generation] = []
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "tuned.toml")
        report(
            "search",
            milliseconds(lambda: save_preset(file, search(corpus, preset, 0, generations.append))),
        )
        reloaded = corpus.scores(load_preset(file)).SR
    before, after = generations[0].best, generations[-1].best
    print(f"    SR {before:.4f} before, {after:.4f} after, {reloaded:.4f} reloaded")
    if reloaded != after:
        sys.exit("The preset does not give the figure that the search reported.")
    report("its cross-validation", milliseconds(lambda: cross_validate(corpus, preset, 0, silent)))
    for by in (Grouping.GENRE, Grouping.DOCUMENT):
        lab = Lab(inputs, corpus, preset, by, 0, silent)
        times = [milliseconds(partial(make, lab)) for make in EXPERIMENTS.values()]
        report(f"whole report by {by}", sum(times))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
