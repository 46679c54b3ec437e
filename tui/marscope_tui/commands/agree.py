"""marscope agree"""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from marscope.agreement import summary
from marscope.agreement.adjudication import SETTLED_FILE, SIDES_JOINED_BY, Adjudication
from marscope.agreement.sides import Annotator, Comparison, comparisons, sides_of
from marscope.agreement.summary import Json
from marscope.core.document import Scope
from marscope.core.errors import MarscopeError
from marscope.core.table import Cell, Table
from marscope.pipeline.inputs import Inputs
from marscope.store.log import Log
from marscope_tui.commands import options
from marscope_tui.commands.groups import with_groups
from marscope_tui.commands.output import (
    TableFormat,
    print_grid,
    print_results,
    progress_bar,
    remark,
    say,
)
from marscope_tui.commands.review import has_terminal, run_app
from marscope_tui.preferences import load_preferences
from marscope_tui.wording import counted, shorten

WIDEST_CELL = 40
WIDEST_MENTION = 30
WORDS_FROM_0 = "Words are counted from 0."
HELP = "A review file, or a gold file or folder."
SettledFile = Annotated[Path, Option(metavar="FILE", help="Where the settled gold is kept.")]
INPUTS = ("annotator", "guidelines", "gold", "model", "encoding", "language", *options.CHAINS)


@with_groups
def agree(
    *,
    a: Annotated[Path, Argument(help=HELP, readable=False)],
    b: Annotated[
        Path | None,
        Argument(help="Another. With none, A's annotators are compared.", readable=False),
    ] = None,
    more: Annotated[list[Path] | None, Argument(help="Further ones.", readable=False)] = None,
    format: options.HowToPrintTables = TableFormat.TABLE,
    documents: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="The reviewed documents, if not beside the review files."),
    ] = None,
    adjudicate: Annotated[
        bool, Option("--adjudicate", help="Settle the disagreements in the app.")
    ] = False,
    review: SettledFile = Path(SETTLED_FILE),
    inputs: Annotated[Inputs, options.inputs_from(*INPUTS)],
) -> None:
    """Compare annotations of one text, and list the differences."""
    paths = [a, *filter(None, [b]), *(more or ())]
    if adjudicate and review.resolve() in map(Path.resolve, paths):
        raise MarscopeError(f"{review} is one of the sides; name a new file with --review")
    sides = sides_of(paths, replace(inputs, paths=documents or [], mentions=Scope.PRONOUNS))
    names = [side.name for side in sides]
    warnings: list[str] = []
    with progress_bar() as progress:
        compared = comparisons(sides, progress, warnings.extend)
    has_pronouns = any(each.entry.document.prose.is_english for each in compared)
    scope = inputs.mentions if has_pronouns else Scope.ALL
    adjudications = [Adjudication(each, scope, inputs.convention.match) for each in compared]
    remark(*dict.fromkeys(warnings), *_advice(compared, scope))
    if not any(adjudication.has_common_ground for adjudication in adjudications):
        unit = "mention" if scope is Scope.ALL else "pronoun"
        raise MarscopeError(f"{' and '.join(names)} have decided no {unit} in common")
    if adjudicate:
        _adjudicate(adjudications, sides, review)
        return

    disputes = [dispute for adjudication in adjudications for dispute in adjudication.disputes]
    units = [adjudication.units for adjudication in adjudications]
    result = summary.on_pronouns(units, names)
    if scope is Scope.ALL:
        result["chains"] = summary.on_chains(units, names, inputs.convention)
    result["disagreements"] = summary.disagreements(disputes)
    result["questions"] = summary.questions(disputes)
    if format is TableFormat.JSON:
        print(json.dumps(result))
    elif format is TableFormat.TABLE:
        _print_for_terminal(result)
    else:
        tables = _disagreements(result), _questions(result), _figures(result)
        print_results([table for table in tables if table.rows], format)


def _advice(compared: Sequence[Comparison], scope: Scope) -> list[str]:
    golds = (gold for each in compared for gold in each.present.values())
    reviews = [gold.key for gold in golds if gold.is_review]
    if scope is Scope.ALL and any(key.gold.source.entities for key in reviews):
        return [
            "the reviews start from the files' own gold, and agree wherever they left it alone; "
            "for independent figures, review with --blind"
        ]
    if scope is Scope.PRONOUNS and any(key.has_edits_beyond_pronouns for key in reviews):
        return ["only third-person pronouns are compared; --mentions all compares whole chains"]
    return []


def _print_for_terminal(result: Json) -> None:
    if result["disagreements"]:
        print_grid(_disagreements(result), WIDEST_CELL)
        print()
    if result["questions"]:
        print_grid(_questions(result))
        print()
    print_grid(_figures(result))
    if "chains" in result:
        say("", _alpha(result["chains"]))
    advice = "; --adjudicate steps through them." if result["disagreements"] else ""
    say("", counted(len(result["disagreements"]), "disagreement") + advice)
    say(*_left_out(result))


def _adjudicate(
    adjudications: Sequence[Adjudication], sides: Sequence[Annotator], review: Path
) -> None:
    if not has_terminal():
        raise MarscopeError("--adjudicate needs a terminal")
    from marscope_tui.app import Marscope
    from marscope_tui.screens.review.adjudication import screen_for

    names, scope = [side.name for side in sides], adjudications[0].scope
    inputs = replace(sides[0].inputs, review=review, edits=True, mentions=scope)
    documents = [adjudication.comparison.entry.document for adjudication in adjudications]
    log = Log(documents, review, SIDES_JOINED_BY.join(names))
    for adjudication in adjudications:
        adjudication.carry_over(log, inputs.completeness)
    remark(f"the settled gold is in {review}; give it to export or evaluate with --review")
    if any(adjudication.disputes for adjudication in adjudications):
        screen = partial(screen_for(names), adjudications, names)
        preset = options.chosen_preset(mentions=scope)
        run_app(Marscope(inputs, preset, screen=screen, preferences=load_preferences()))


# The tables are made from the result that is printed as JSON.


def _disagreements(result: Json) -> Table:
    names = result["annotators"]
    columns = ["document", "word", "mention" if "chains" in result else "pronoun", *names]
    rows = [
        [row["doc"], row["pronoun"], row["pronoun_text"], *(said or None for said in row["said"])]
        for row in result["disagreements"]
    ]
    align = "<><" + "<" * len(names)
    return Table(
        "disagreements", "Disagreements", WORDS_FROM_0, columns, rows, align=align, is_list=True
    )


def _questions(result: Json) -> Table:
    rows = []
    for question in result["questions"]:
        mentions = [
            f"{shorten(text, WIDEST_MENTION)} (word {word})"
            for text, word in zip(question["texts"], question["words"], strict=True)
        ]
        rows.append([question["doc"], " and ".join(mentions), question["disagreements"]])
    columns = ["document", "nobody has said if these are one entity", "at stake"]
    return Table(
        "questions", "Open questions", WORDS_FROM_0, columns, rows, align="<<>", is_list=True
    )


def _figures(result: Json) -> Table:
    return _on_chains(result) if "chains" in result else _on_pronouns(result)


def _on_pronouns(result: Json) -> Table:
    rows: list[list[Cell]] = []
    for name in ("class", "antecedent"):
        overall = result[name]
        if len(result["pairs"]) == 1:
            rows.append([name, overall["pronouns"], *_observed_and_kappa(overall)])
            continue
        for pair in result["pairs"]:
            own = pair[name]
            rows.append([f"{name}, {_names(pair)}", own["pronouns"], *_observed_and_kappa(own)])
        rows.append([f"{name}, mean", "", *_observed_and_kappa(overall)])
    note = " ".join(["Observed agreement is in percent, and kappa is Cohen's.", *_left_out(result)])
    columns = ["agreement on", "pronouns", "observed", "kappa"]
    return Table("agreement", "Agreement on pronouns", note, columns, rows)


def _observed_and_kappa(agreement: Json) -> list[Cell]:
    return [agreement["observed"], _coefficient(agreement["kappa"])]


def _on_chains(result: Json) -> Table:
    chains = result["chains"]
    rows: list[list[Cell]] = []
    for pair in chains["pairs"]:
        counts = [pair["mentions"][name] for name in ("in_a", "in_b", "in_both")]
        rows.append([_names(pair), *counts, *_f1_scores(pair)])
    if len(rows) > 1:
        rows.append(["mean", "", "", "", *_f1_scores(chains)])
    note = " ".join([f"{_alpha(chains)}.", *_left_out(result)])
    columns = ["mentions of", "first", "second", "both", "F1", "exact F1", "CoNLL"]
    return Table("chain-agreement", "Agreement on whole chains", note, columns, rows)


def _f1_scores(agreement: Json) -> list[Cell]:
    return [agreement["mentions"]["F1"], agreement["mentions"]["exact_F1"], agreement["CoNLL"]]


def _alpha(chains: Json) -> str:
    value = _coefficient(chains["alpha"]) or "–"
    mentions = counted(chains["units"], "mention")
    return f"Krippendorff's alpha with the MASI distance: {value}, over {mentions}"


def _left_out(result: Json) -> list[str]:
    """A sentence on what only one annotator has decided, if there is any such thing."""
    counts = result.get("chains", result)["alone"]
    alone = [
        f"{count} decided by {name} alone"
        for count, name in zip(counts, result["annotators"], strict=True)
        if count
    ]
    return [f"In no figure: {', '.join(alone)}."] if alone else []


def _names(pair: Json) -> str:
    return f"{pair['a']} and {pair['b']}"


def _coefficient(value: float | None) -> str | None:
    return None if value is None else f"{value:z.2f}"
