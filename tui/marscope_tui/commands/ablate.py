"""marscope ablate"""

import json
from collections.abc import Iterator
from typing import Annotated

from typer import Option

from marscope.core.arrays import Bools
from marscope.core.errors import MarscopeError
from marscope.core.table import Table
from marscope.corpus.final import load_gold
from marscope.evaluation.run import Run
from marscope.evaluation.significance import difference
from marscope.studies.diagnosis import ablation, tables
from marscope.studies.diagnosis.ablation import Flip
from marscope.studies.diagnosis.facts import OF_DOCUMENTS, groups
from marscope.studies.diagnosis.query import Query
from marscope_tui.commands import options
from marscope_tui.commands.changes import chains_json, difference_json
from marscope_tui.commands.groups import with_groups
from marscope_tui.commands.output import TableFormat, print_results, progress_bar, remark


@with_groups
def ablate(
    *,
    format: options.HowToPrintTables = TableFormat.TABLE,
    by: Annotated[
        str | None,
        Option(
            metavar="FIELD",
            help=f"Set groups side by side: {', '.join(tables.BREAKDOWNS)}.",
            autocompletion=lambda: list(tables.BREAKDOWNS),
        ),
    ] = None,
    where: options.Where = "",
    preset: options.ChosenPreset,
    inputs: options.MeasuredInputs,
) -> None:
    """Flip each switch in turn, and measure what that does."""
    query = Query(where)
    by = by and by.lower()
    if by and by not in tables.BREAKDOWNS:
        raise MarscopeError(f"--by is “{by}”; choose from {', '.join(tables.BREAKDOWNS)}")
    with progress_bar() as progress:
        corpus, warnings = load_gold(inputs, preset.method, progress)
        run = query.narrowed(Run.of(corpus, preset))
        among = query.require(run)
        flips = ablation.ablate(run, among, progress)
    remark(*warnings)
    if format is TableFormat.JSON:
        print(json.dumps([_as_json(run, flip, among, by) for flip in flips]))
    elif by:
        print_results(list(_side_by_side(run, flips, among, by)), format)
    else:
        print_results([tables.ablation(run, flips, among)], format)


def _side_by_side(run: Run, flips: list[Flip], among: Bools, by: str) -> Iterator[Table]:
    has_chains = run.chains and by in OF_DOCUMENTS
    if run.verdicts.scores(among).P or not has_chains:
        of_pronouns = [flip for flip in flips if flip.rule in run.preset.method.registry]
        yield tables.ablation_by(run, of_pronouns, by, among)
    if has_chains:
        yield tables.chain_ablation_by(run, flips, by)


def _as_json(run: Run, flip: Flip, among: Bools, by: str | None) -> dict[str, object]:
    found = {
        "id": flip.rule.id,
        "on": not run.preset.is_on(flip.rule),
        **_for_pronouns(run, flip, among),
        **chains_json(flip.chains, run.chains),
    }
    if not by:
        return found
    by_group = {
        value: _for_pronouns(run, flip, tables.mask_of(pronouns, run))
        for value, pronouns in groups(run, by, among).items()
    }
    if run.chains and flip.chains and by in OF_DOCUMENTS:
        for value, documents in tables.document_groups(run, by).items():
            after = flip.chains.of_documents(documents)
            before = run.chains.of_documents(documents)
            by_group.setdefault(value, {}).update(chains_json(after, before))
    return found | {"groups": by_group}


def _for_pronouns(run: Run, flip: Flip, among: Bools) -> dict[str, object]:
    change = difference(run.verdicts, flip.verdicts, run.documents, among)
    return flip.verdicts.scores(among).to_json() | difference_json(change)
