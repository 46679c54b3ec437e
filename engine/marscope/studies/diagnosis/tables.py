"""The tables of figures, for pronouns and for whole chains: by group, by switch and by system."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from marscope.core.arrays import Bools, Ints
from marscope.core.clusters import Convention
from marscope.core.table import Cell, Table
from marscope.evaluation.chains.metrics import METRICS, ChainScores, conll, f1_of
from marscope.evaluation.run import Run
from marscope.evaluation.significance import (
    Estimate,
    Figure,
    chain_difference,
    chain_level,
    difference,
    levels,
)
from marscope.studies.diagnosis.ablation import Flip
from marscope.studies.diagnosis.chain_errors import ChainListing, convention_of
from marscope.studies.diagnosis.estimates import (
    STARRED,
    how_tested,
    interval,
    points,
    starred,
    tested,
)
from marscope.studies.diagnosis.facts import BREAKDOWNS, OF_DOCUMENTS, groups
from marscope.studies.diagnosis.figures import Plot
from marscope.studies.diagnosis.judged import Judged

FIGURES: dict[str, Figure] = {metric.value: f1_of(metric) for metric in METRICS} | {"CoNLL": conll}


def ablation_by(run: Run, flips: Sequence[Flip], name: str, among: Bools) -> Table:
    """A column for each group, with its SR and what each flip does to that."""
    found = {value: np.array(group) for value, group in groups(run, name, among).items()}
    unchanged = [run.verdicts.scores(group).SR for group in found.values()]
    rows: list[list[Cell]] = [["nothing", *unchanged]]
    for flip in flips:
        changes = (
            difference(run.verdicts, flip.verdicts, run.documents, mask_of(group, run)).SR
            for group in found.values()
        )
        rows.append([flipped(run, flip), *map(starred, changes)])
    title = f"Each switch flipped, by {BREAKDOWNS[name]}"
    note = f"The first row is SR, and the others are changes in it. {STARRED}"
    return Table(f"ablation-{name}", title, note, ["flipped", *found], rows)


def ablation_by_overlapping(
    judged: Judged, flips: Sequence[Flip], verdicts: Sequence[Bools], name: str
) -> Table:
    """The same for phenomena or tags. `verdicts` say which mentions are right after each flip."""
    found = judged.groups(name)
    rows: list[list[Cell]] = [["nothing", *(group.right.value for group in found)]]
    for flip, after in zip(flips, verdicts, strict=True):
        rows.append(
            [flipped(judged.run, flip), *map(starred, judged.changes(name, after).values())]
        )
    note = f"The first row is the percent right, and the others are changes in it. {STARRED}"
    columns = ["flipped", *(group.group for group in found)]
    return Table(f"ablation-{name}", f"Each switch flipped, by {name}", note, columns, rows)


def mask_of(pronouns: Sequence[int] | Ints, run: Run) -> Bools:
    return np.isin(np.arange(len(run.heads)), pronouns)


def flipped(run: Run, flip: Flip) -> str:
    return f"{flip.rule.id} {'off' if run.preset.is_on(flip.rule) else 'on'}"


def ablation(run: Run, flips: Sequence[Flip], among: Bools) -> Table:
    columns = ["flipped", "SR", "RE", "SR change", "interval", "p", "RE change", "fixed", "broken"]
    unchanged = run.verdicts.scores(among)
    first_row: list[Cell] = ["nothing", unchanged.SR, unchanged.RE]
    first_row += [None] * (len(columns) - len(first_row))
    rows = [first_row, *(_flip_row(run, flip, among) for flip in flips)]
    if run.chains:
        columns += ["CoNLL", "CoNLL change", "CoNLL interval", "CoNLL p"]
        first_row += [run.conll, None, None, None]
    note = (
        how_tested(flips[0].conll or flips[0].difference.SR)
        + " They are not corrected for testing many switches."
    )
    return Table("ablation", "Each switch flipped", note, columns, rows)


def _flip_row(run: Run, flip: Flip, among: Bools) -> list[Cell]:
    scores = flip.verdicts.scores(among)
    row: list[Cell] = [
        flipped(run, flip),
        scores.SR,
        scores.RE,
        *tested(flip.difference.SR),
        points(flip.difference.RE),
        flip.difference.fixed,
        flip.difference.broken,
    ]
    if flip.chains and flip.conll:
        row += [flip.chains.CoNLL, *tested(flip.conll)]
    return row


def comparison(runs: Sequence[Run], among: Bools) -> list[Table]:
    """Their figures, and each against the first."""
    baseline = runs[0]
    figures: list[list[Cell]] = []
    for run in runs:
        sr, re = levels(run.verdicts, run.documents, among)
        figures.append([run.name, sr.value, interval(sr, ""), re.value, interval(re, "")])
    scores = baseline.verdicts.scores(among)
    counts = f"{scores.P} pronouns have gold, and {scores.A} of them an antecedent."
    columns = ["system", "SR", "interval", "RE", "RE interval"]
    systems = Table("systems", "Systems", counts, columns, figures)

    changes: list[list[Cell]] = []
    for run in runs[1:]:
        found = difference(baseline.verdicts, run.verdicts, run.documents, among)
        changes.append([run.name, *tested(found.SR), *tested(found.RE), found.fixed, found.broken])
    columns = ["system", "SR", "interval", "p", "RE", "RE interval", "RE p", "fixed", "broken"]
    differences = Table("differences", f"Against {baseline.name}", how_tested(sr), columns, changes)
    return [systems, differences]


def comparison_plot(runs: Sequence[Run], among: Bools) -> Plot:
    rows = ["SR", "RE"] if among.any() else []
    if runs[0].chains:
        rows += [f"{name} F1" for name in FIGURES]
    series = {}
    for run in runs:
        series[run.name] = list(levels(run.verdicts, run.documents, among)) if among.any() else []
        if run.chains:
            series[run.name] += [chain_level(run.chains, figure) for figure in FIGURES.values()]
    return Plot("Score, %", rows, series)


def ablation_plot(run: Run, flips: Sequence[Flip]) -> Plot:
    """The greatest loss first."""
    flips = sorted(flips, key=lambda flip: (flip.conll or flip.difference.SR).value or 0)
    series = {"SR": [flip.difference.SR for flip in flips]}
    if run.chains:
        series["CoNLL F1"] = [flip.conll or Estimate(None) for flip in flips]
    axis = f"Change in {' and '.join(series)}, points"
    return Plot(axis, [flipped(run, flip) for flip in flips], series, changes=True)


def chain_report(run: Run) -> list[Table]:
    figures = chain_figures(_scores(run), convention_of(run))
    breakdowns = [_chain_breakdown(run, name) for name in OF_DOCUMENTS]
    return [figures, *ChainListing(run).overview(), *breakdowns]


def chain_figures(scores: ChainScores, convention: Convention) -> Table:
    rows: list[list[Cell]] = []
    for metric in METRICS:
        level = chain_level(scores, f1_of(metric))
        rows.append([metric.value, *scores[metric], interval(level, "")])
    rows.append(["CoNLL", None, None, scores.CoNLL, interval(chain_level(scores), "")])
    columns = ["metric", "R", "P", "F1", "interval"]
    return Table("chains", "Whole chains", _note(scores, convention), columns, rows)


def _chain_breakdown(run: Run, name: str) -> Table:
    """By one of the attributes in OF_DOCUMENTS."""
    scores = _scores(run)
    groups = document_groups(run, name)
    rows = [[value, *_f1_row(scores.of_documents(group))] for value, group in groups.items()]
    title = f"Whole chains by {BREAKDOWNS[name]}"
    note = f"Each figure is F1. {convention_of(run)}"
    return Table(f"chains-{name}", title, note, [BREAKDOWNS[name], *FIGURES], rows)


def document_groups(run: Run, name: str) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for document in run.chain_truths:
        groups[OF_DOCUMENTS[name](run.corpus.entries[document].document)].append(document)
    return groups


def chain_ablation_by(run: Run, flips: Sequence[Flip], name: str) -> Table:
    """A column for each group of documents, with its CoNLL F1 and what each flip does to that."""
    groups = document_groups(run, name)
    unchanged = [_scores(run).of_documents(group) for group in groups.values()]
    rows: list[list[Cell]] = [["nothing", *(scores.CoNLL for scores in unchanged)]]
    for flip in flips:
        assert flip.chains, "the run's chains are scored"
        after = map(flip.chains.of_documents, groups.values())
        rows.append([flipped(run, flip), *map(starred, map(chain_difference, unchanged, after))])
    title = f"Whole chains with each switch flipped, by {BREAKDOWNS[name]}"
    note = f"The first row is CoNLL F1, and the others are changes in it. {STARRED}"
    return Table(f"chain-ablation-{name}", title, note, ["flipped", *groups], rows)


def chain_comparison(runs: Sequence[Run]) -> list[Table]:
    """Their figures, and each against the first."""
    baseline = _scores(runs[0])
    rows: list[list[Cell]] = []
    for run in runs:
        scores = _scores(run)
        rows.append([run.name, *_f1_row(scores), interval(chain_level(scores), "")])
    note = f"Each figure is F1. {_note(baseline, convention_of(runs[0]))}"
    systems = Table("chains", "Whole chains", note, ["system", *FIGURES, "CoNLL interval"], rows)

    changes: list[list[Cell]] = []
    for run in runs[1:]:
        for name, figure in FIGURES.items():
            change = chain_difference(baseline, _scores(run), figure)
            changes.append([f"{run.name}: {name}", *tested(change)])
    title = f"Whole chains against {runs[0].name}"
    columns = ["system and metric", "F1 change", "interval", "p"]
    note = how_tested(chain_level(baseline))
    return [systems, Table("chain-differences", title, note, columns, changes)]


def _f1_row(scores: ChainScores) -> list[Cell]:
    return [*(scores[metric].F1 for metric in METRICS), scores.CoNLL]


def _note(scores: ChainScores, convention: Convention) -> str:
    return f"{convention} Documents that count: {len(scores.documents)}."


def _scores(run: Run) -> ChainScores:
    assert run.chains, "the run's chains are scored"
    return run.chains
