"""marscope train"""

from enum import StrEnum
from typing import Annotated

from typer import Option, Typer

from marscope.classifiers import it, it_training
from marscope.classifiers.storage import save_learner
from marscope.inputs import Inputs
from marscope.mars.settings import BARE
from marscope.syntax.model import DEFAULT_MODEL
from marscope_tui.commands import options
from marscope_tui.commands.output import print_table, progress_bar, remark
from marscope_tui.wording import harmless, rate

train = Typer(help="Train a classifier on your own gold.", rich_markup_mode=None)


class Learner(StrEnum):
    BEST = "best"
    MEMORY = "memory"
    LOGISTIC = "logistic"


@train.command("it")
def train_it(
    paths: options.Paths,
    out: options.Out,
    learner: Annotated[
        Learner, Option(case_sensitive=False, help="Best is the one that cross-validates better.")
    ] = Learner.BEST,
    gold: options.GoldReading = None,
    review: options.ReviewFile = None,
    no_review: options.NoReview = False,
    model: options.Model = DEFAULT_MODEL,
    gold_trees: options.GoldTrees = False,
    encoding: options.Encoding = None,
) -> None:
    """Train the classifier behind the it filter. A preset file names the result as its "it"."""
    inputs = Inputs(paths, encoding, model, gold, review, gold_trees, not no_review)
    options.protect(out, inputs)
    with progress_bar() as progress:
        corpus, warnings = inputs.gold(BARE, progress)
        pipeline, documents = inputs.pipeline(), []
        for number, entry in enumerate(corpus.entries):
            progress("Describing each “it”", number / len(corpus.entries))
            documents.append(it_training.instances(entry, pipeline.discourse(entry.document)))
        name = None if learner is Learner.BEST else learner.value
        result = it_training.train(documents, name, progress)
    remark(*warnings)
    save_learner(out, it.TASK, result.learner)

    nominal = 100 * result.labels[it.NOMINAL] / result.labels.total()
    accuracies = {"majority class": max(nominal, 100 - nominal), **result.accuracies}
    print_table([("class", "instances"), *result.labels.most_common()], "<>")
    print()
    rows = [(name, rate(accuracy)) for name, accuracy in accuracies.items()]
    print_table([("nominal or not", "cross-validated accuracy"), *rows], "<>")
    print("\n" + harmless(f"Wrote the {result.learner.name} learner to {out}."))
