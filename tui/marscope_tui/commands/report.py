"""marscope report"""

from dataclasses import replace
from typing import Annotated

from typer import Option

from marscope.experiments import paper
from marscope.experiments.lab import Grouping, Lab
from marscope.inputs import Inputs
from marscope.mars.presets import DEFAULT_PRESET
from marscope.syntax.model import DEFAULT_MODEL
from marscope_tui.commands import options
from marscope_tui.commands.options import TableFormat
from marscope_tui.commands.output import print_results, progress_bar, remark
from marscope_tui.wording import harmless


def report(
    paths: options.Paths,
    format: options.HowToPrintTables = TableFormat.TABLE,
    by: Annotated[
        Grouping | None,
        Option(case_sensitive=False, help="What a row is; for many documents, genre or folder."),
    ] = None,
    tables: Annotated[
        list[str] | None,
        Option(
            metavar="ID,...", help=f"Only these, by number or id: {', '.join(paper.EXPERIMENTS)}."
        ),
    ] = None,
    seed: options.Seed = 0,
    preset: options.Preset = DEFAULT_PRESET,
    off: options.Off = None,
    on: options.On = None,
    gold: options.GoldReading = None,
    review: options.ReviewFile = None,
    no_review: options.NoReview = False,
    model: options.Model = DEFAULT_MODEL,
    gold_trees: options.GoldTrees = False,
    encoding: options.Encoding = None,
) -> None:
    """Run the experiments of the MARS paper on these documents."""
    settings, wanted = options.settings(preset, off, on), paper.chosen(tables or ())
    inputs = Inputs(paths, encoding, model, gold, review, gold_trees, not no_review)
    with progress_bar() as progress:
        corpus, warnings = inputs.gold(settings.method, progress)
        lab = Lab(inputs, corpus, settings, by, seed, progress)
        results = [paper.EXPERIMENTS[id_](lab) for id_ in wanted]
    remark(*warnings)
    if upper_bound := settings.was_tuned_on(entry.document for entry in corpus.entries):
        remark("the preset was tuned on these documents, so its figures are all upper bounds")

    about = {"preset": settings.name, "model": inputs.parser_name, "by": lab.by, "seed": seed}
    if format is TableFormat.TABLE:
        print(harmless("; ".join(f"{name} {value}" for name, value in about.items())), end="\n\n")
        numbers = {id_: number for number, id_ in enumerate(paper.EXPERIMENTS, 1)}
        results = [replace(table, title=f"{numbers[table.id]}. {table.title}") for table in results]
    print_results(
        results, format, {**about, "off": sorted(settings.off), "upper_bound": upper_bound}
    )
