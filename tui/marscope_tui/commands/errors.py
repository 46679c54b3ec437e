"""marscope errors"""

import json
from collections.abc import Sequence
from typing import Annotated

from typer import Option

from marscope.core.document import Scope
from marscope.core.errors import MarscopeError
from marscope.core.table import Cell, Table
from marscope.corpus.final import load_gold
from marscope.evaluation.run import Run
from marscope.studies.diagnosis.chain_errors import ChainListing
from marscope.studies.diagnosis.listing import BETWEEN_MENTIONS, WRITERS, Listing
from marscope.studies.diagnosis.pronoun_errors import PronounListing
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

FIELDS = list(PronounListing.FIELDS | ChainListing.FIELDS)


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
    preset: options.ChosenPreset,
    inputs: options.SystemInputs,
) -> None:
    """List the errors of pronouns or of whole chains, each with its cause, or count them."""
    query = Query(where)
    fields = [field.strip().lower() for field in (by or "").split(",") if field]
    is_of_chains = _are_of_chains(fields, inputs.mentions)
    refuse_several_systems(inputs)
    with progress_bar() as progress:
        corpus, warnings = load_gold(inputs, preset.method, progress)
    remark(*warnings)
    run = query.narrowed(Run.of(corpus, preset, inputs.first_system))
    among = query.require(run)
    if is_of_chains and query.selects_pronouns:
        raise MarscopeError("--where can select chains only by doc and genre")

    listing = ChainListing(run) if is_of_chains else PronounListing(run, among)
    if fields:
        _print_counts([(listing.crossed if fields[1:] else listing.table)(*fields)], format)
    elif write := WRITERS.get(f".{format}"):
        print(write(listing), end="")
    elif isinstance(listing, ChainListing):
        counts = listing.overview()
        if run.system and run.verdicts.scores(among).errors:
            counts.append(PronounListing(run, among).table("cause"))
        _print_list(listing, counts, format)
    else:
        _print_list(listing, [listing.table("cause")], format)


def _are_of_chains(fields: list[str], scope: Scope) -> bool:
    """With all mentions in scope they are, unless a field is one that only pronouns have."""
    for field in fields:
        if field not in FIELDS:
            raise MarscopeError(f"--by is “{field}”; choose from {', '.join(FIELDS)}")
    if len(fields) > 2 or len(set(fields)) < len(fields):
        raise MarscopeError("--by takes one field, or two that differ")
    fit_chains = set(fields) <= set(ChainListing.FIELDS)
    if fit_chains and scope is Scope.ALL:
        return True
    if set(fields) <= set(PronounListing.FIELDS):
        return False
    if fit_chains:
        raise MarscopeError("--by error and kind are for whole chains; add --mentions all")
    raise MarscopeError(
        f"--by mixes pronouns and chains; chains are counted by {', '.join(ChainListing.FIELDS)}"
    )


def _print_list(listing: Listing, counts: list[Table], format: ListFormat) -> None:
    is_of_chains = isinstance(listing, ChainListing)
    heads, width = (["error", "mentions"], 32) if is_of_chains else (["pronoun", "cause"], 26)
    rows: list[list[Cell]] = []
    for error in listing.errors:
        excerpt = listing.excerpt(error)
        mentions, answer, gold = (
            shorten(BETWEEN_MENTIONS.join(texts) or "–", width)
            for texts in (excerpt.mentions, excerpt.answer, excerpt.gold)
        )
        cause = shorten(f"{error.type} {' '.join(error.details)}", width)
        what = (error.type, mentions) if is_of_chains else (mentions, cause)
        rows.append([excerpt.doc, error.word, *what, answer, gold])
    columns = ["document", "word", *heads, "answer", "gold"]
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
