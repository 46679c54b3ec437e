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
from marscope.agreement.sides import Comparison, Side, comparisons, sides_of
from marscope.agreement.summary import Json
from marscope.core.document import Scope
from marscope.core.errors import MarscopeError
from marscope.pipeline.inputs import Inputs
from marscope.store.log import Log
from marscope_tui.commands import agreement_tables, options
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
from marscope_tui.wording import counted

WIDEST_CELL = 40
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
    result = summary.on_pronouns(adjudications, names)
    if scope is Scope.ALL:
        result["chains"] = summary.on_chains(adjudications, names, inputs.convention)
    result["disagreements"] = summary.disagreements(disputes)
    result["questions"] = summary.questions(disputes)
    if format is TableFormat.JSON:
        print(json.dumps(result))
    elif format is TableFormat.TABLE:
        _print_for_terminal(result)
    else:
        print_results(agreement_tables.all_tables(result), format)


def _advice(compared: Sequence[Comparison], scope: Scope) -> list[str]:
    reviews = [version.key for each in compared for version in each.present if version.is_review]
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
        print_grid(agreement_tables.disagreements(result), WIDEST_CELL)
        print()
    if result["questions"]:
        print_grid(agreement_tables.questions(result))
        print()
    print_grid(agreement_tables.figures(result))
    if "chains" in result:
        say("", agreement_tables.alpha(result["chains"]))
    advice = "; --adjudicate steps through them." if result["disagreements"] else ""
    say("", counted(len(result["disagreements"]), "disagreement") + advice)
    say(*agreement_tables.left_out(result))


def _adjudicate(adjudications: Sequence[Adjudication], sides: Sequence[Side], review: Path) -> None:
    if not has_terminal():
        raise MarscopeError("--adjudicate needs a terminal")
    from marscope_tui.app import Marscope
    from marscope_tui.screens.review.adjudication import screen_for

    names, scope = [side.name for side in sides], adjudications[0].scope
    inputs = replace(sides[0].inputs, review=review, edits=True, mentions=scope)
    documents = [adjudication.comparison.entry.document for adjudication in adjudications]
    log = Log(documents, review, SIDES_JOINED_BY.join(names))
    for adjudication in adjudications:
        adjudication.carry_over(log, inputs.reading)
    remark(f"the settled gold is in {review}; give it to export or evaluate with --review")
    if any(adjudication.disputes for adjudication in adjudications):
        screen = partial(screen_for(names), adjudications, names)
        settings = options.settings(mentions=scope)
        run_app(Marscope(inputs, settings, screen=screen, preferences=load_preferences()))
