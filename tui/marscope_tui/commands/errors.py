"""marscope errors"""

import json
from collections.abc import Sequence
from typing import Annotated

from typer import Option

from marscope.core.arrays import Bools
from marscope.core.document import Scope
from marscope.core.errors import MarscopeError
from marscope.core.table import Cell, Table
from marscope.corpus.loading import load_gold
from marscope.evaluation.run import Run
from marscope.studies.diagnosis import chain_errors, chain_tables, listing, tables
from marscope.studies.diagnosis.chain_cases import ChainCase, case_of
from marscope.studies.diagnosis.query import Query
from marscope_tui.commands import options
from marscope_tui.commands.checks import refuse_several_systems
from marscope_tui.commands.groups import with_groups
from marscope_tui.commands.output import (
    ListFormat,
    TableFormat,
    print_grid,
    print_results,
    progress_bar,
    remark,
)
from marscope_tui.wording import shorten

OF_PRONOUNS = ["cause", *tables.BREAKDOWNS]
OF_CHAINS = list(chain_errors.FIELDS)
FIELDS = list(dict.fromkeys(OF_PRONOUNS + OF_CHAINS))


WRITERS = {ListFormat.CSV: listing.as_csv, ListFormat.JSONL: listing.as_json_lines}


@with_groups
def errors(
    *,
    format: options.HowToPrintList = ListFormat.TABLE,
    by: Annotated[
        str | None,
        Option(
            metavar="FIELD[,FIELD]",
            help=f"Count by one or two of {', '.join(FIELDS)}, not list.",
            autocompletion=lambda: FIELDS,
        ),
    ] = None,
    where: options.Where = "",
    settings: options.ChosenSettings,
    inputs: options.SystemInputs,
) -> None:
    """List the errors of pronouns or of whole chains, each with its cause, or count them."""
    query = Query(where)
    fields = [field.strip().lower() for field in (by or "").split(",") if field]
    is_of_chains = _are_of_chains(fields, inputs.mentions)
    refuse_several_systems(inputs)
    with progress_bar() as progress:
        corpus, warnings = load_gold(inputs, settings.method, progress)
    remark(*warnings)
    run = query.narrowed(Run.of(corpus, settings, inputs.first_system))
    among = query.require(run)
    if is_of_chains and query.selects_pronouns:
        raise MarscopeError("--where can select chains only by doc and genre")

    if fields:
        counts = _of_chains(run, fields) if is_of_chains else _of_pronouns(run, fields, among)
        _print_counts([counts], format)
    elif is_of_chains:
        _list_for_chains(run, among, format)
    else:
        _list_for_pronouns(run, among, format)


def _are_of_chains(fields: list[str], scope: Scope) -> bool:
    """With all mentions in scope they are, unless a field is one that only pronouns have."""
    for field in fields:
        if field not in FIELDS:
            raise MarscopeError(f"--by is “{field}”; choose from {', '.join(FIELDS)}")
    if len(fields) > 2 or len(set(fields)) < len(fields):
        raise MarscopeError("--by takes one field, or two that differ")
    fit_chains = set(fields) <= set(OF_CHAINS)
    if fit_chains and scope is Scope.ALL:
        return True
    if set(fields) <= set(OF_PRONOUNS):
        return False
    if fit_chains:
        raise MarscopeError("--by error and kind are for whole chains; add --mentions all")
    raise MarscopeError(
        f"--by mixes pronouns and chains; chains are counted by {', '.join(OF_CHAINS)}"
    )


def _of_chains(run: Run, fields: list[str]) -> Table:
    if len(fields) == 2:
        return chain_tables.errors_by_two(run, *fields)
    return chain_tables.errors_by(run, *fields)


def _of_pronouns(run: Run, fields: list[str], among: Bools) -> Table:
    first, *second = fields
    if second:
        return tables.by_two(run, first, second[0], among)
    return tables.by_cause(run, among) if first == "cause" else tables.breakdown(run, first, among)


def _list_for_pronouns(run: Run, among: Bools, format: ListFormat) -> None:
    found = listing.errors(run, among)
    if format in WRITERS:
        print(WRITERS[format](found), end="")
        return
    rows: list[list[Cell]] = [
        [
            error.doc,
            error.pronoun,
            error.pronoun_text,
            shorten(f"{error.cause} {error.by}", 26),
            shorten(error.answer or "–", 26),
            shorten(error.gold or "–", 26),
        ]
        for error in found
    ]
    columns = ["document", "word", "pronoun", "cause", "answer", "gold"]
    _print_list(columns, rows, [tables.by_cause(run, among)], format)


def _list_for_chains(run: Run, among: Bools, format: ListFormat) -> None:
    found = [case_of(run, error) for error in chain_errors.chain_errors(run)]
    if format in WRITERS:
        print(WRITERS[format](found, ChainCase._fields), end="")
        return
    rows: list[list[Cell]] = [
        [case.doc, case.word, case.error, *map(_in_brief, (case.mentions, case.answer, case.gold))]
        for case in found
    ]
    counts = [
        chain_tables.errors_by(run, "error"),
        chain_tables.errors_by_two(run, "error", "kind"),
    ]
    if run.system and run.verdicts.scores(among).errors:
        counts.append(tables.by_cause(run, among))
    _print_list(["document", "word", "error", "mentions", "answer", "gold"], rows, counts, format)


def _in_brief(mentions: list[str]) -> str:
    return shorten(listing.BETWEEN_MENTIONS.join(mentions) or "–", 32)


def _print_list(
    columns: list[str], rows: list[list[Cell]], counts: list[Table], format: ListFormat
) -> None:
    note = "Words are counted from 0."
    listed = Table("errors", "Errors", note, columns, rows, align="<><<<<", is_list=True)
    if format is not ListFormat.TABLE:
        counts = [listed, *counts]
    elif rows:
        print_grid(listed)
        print()
    _print_counts(counts, format)


def _print_counts(counts: Sequence[Table], format: ListFormat) -> None:
    if format is not ListFormat.JSONL:
        print_results(counts, TableFormat(format))
        return
    for table in counts:
        for row in table.rows:
            print(json.dumps(dict(zip(table.columns, row, strict=True))))
