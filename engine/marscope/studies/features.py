"""The resolver's tables as flat rows for pandas or R: one for each anaphor and candidate."""

from collections.abc import Iterator

import numpy as np

from marscope.core.arrays import NOTHING, Ints, look_up
from marscope.core.document import Entity
from marscope.evaluation.corpus import CorpusEntry
from marscope.language.syntax import Syntax
from marscope.scoring.chains import chains_of
from marscope.scoring.preset import Preset
from marscope.scoring.resolution import Resolution
from marscope.scoring.terms import UNIT, Indicator, OutcomeCounts

Value = str | int | float | bool | None
# One value for each row, by the column's name.
Columns = dict[str, list[Value]]


def feature_rows(entry: CorpusEntry, preset: Preset) -> Iterator[dict[str, Value]]:
    """All rows have the same columns. With all mentions in scope, they are the rows of the rules
    for mentions."""
    chains, syntax = chains_of(entry.analysis, preset), entry.analysis.syntax
    resolution = chains.others or chains.pronouns
    tables = resolution.tables
    if chains.others:
        # The pronoun resolver's answers stand, whichever row won here.
        chosen = tables.row_phrase == chains.links[tables.row_anaphor]
        ends = look_up(chains.entities, tables.row_phrase)
        gold = _gold_for_mentions(entry, resolution)
    else:
        chosen = resolution.winners[tables.row_anaphor] == np.arange(tables.rows)
        ends = tables.unless_anaphors(resolution.decisions.ends(np.arange(tables.rows)))
        gold = _gold_for_pronouns(entry, look_up(syntax.phrase_head, ends), resolution)

    document = entry.document
    columns: Columns = {
        "doc": [document.id] * tables.rows,
        "path": [str(document.path)] * tables.rows,
        **_phrases("pronoun", tables.anaphor_phrase[tables.row_anaphor], entry, syntax),
        **_phrases("candidate", tables.row_phrase, entry, syntax),
        **_phrases("leads_to", ends, entry, syntax),
        "eligible": resolution.sets.eligible.tolist(),
        "chosen": chosen.tolist(),
        "gold": gold,
        **_terms(resolution),
        **_filters(resolution),
    }
    for values in zip(*columns.values(), strict=True):
        yield dict(zip(columns, values, strict=True))


def _phrases(name: str, phrases: Ints, entry: CorpusEntry, syntax: Syntax) -> Columns:
    described: dict[int, tuple[Value, ...]] = {NOTHING: (None, None, None, None)}
    for phrase in set(phrases.tolist()) - {NOTHING}:
        span = syntax.phrase_span(phrase)
        head = int(syntax.phrase_head[phrase])
        described[phrase] = (head, entry.document.prose.quote(span), *span)
    names = (name, f"{name}_text", f"{name}_start", f"{name}_end")
    rows = [described[phrase] for phrase in phrases.tolist()]
    return {column: [row[place] for row in rows] for place, column in enumerate(names)}


def _terms(resolution: Resolution) -> Columns:
    """A candidate that is ruled out has none."""
    preset, rows = resolution.preset, np.flatnonzero(resolution.sets.eligible)
    points = resolution.terms(rows)

    def spread(values: list[Value]) -> list[Value]:
        by_row = dict(zip(rows.tolist(), values, strict=True))
        return [by_row.get(row) for row in range(resolution.tables.rows)]

    columns = {"total": spread((points.sum(axis=0) / UNIT).tolist())}
    for rule, own in zip(preset.method.indicators, points, strict=True):
        if preset.is_on(rule):
            columns[f"{rule.id}_outcome"] = spread(_outcomes(rule, resolution, rows))
            columns[f"{rule.id}_score"] = spread((own / UNIT).tolist())
    return columns


def _outcomes(rule: Indicator, resolution: Resolution, rows: Ints) -> list[Value]:
    """The ids of each row's outcomes, with + between them. A term that measures has none."""
    features = rule.features(resolution.decisions, rows)
    if not isinstance(features, OutcomeCounts):
        return [None] * len(rows)
    ids = [outcome.id for outcome in rule.outcomes]
    # A place among the scores runs through the outcomes once for each kind of anaphor.
    by_facet = [(places % len(ids)).tolist() for places in features.places]
    described: list[Value] = []
    for outcomes in zip(*by_facet, strict=True):
        found = [ids[outcome] for outcome in outcomes if outcome != 0]
        described.append("+".join(found) if found else ids[0])
    return described


def _filters(resolution: Resolution) -> Columns:
    preset, tables = resolution.preset, resolution.tables
    columns: Columns = {}
    for rule in filter(preset.is_on, preset.method.anaphor_filters):
        filtered = tables.columns[rule.id]["filtered"]
        columns[f"{rule.id}_vetoes"] = filtered[tables.row_anaphor].tolist()
    for veto in filter(preset.is_on, preset.method.candidate_filters):
        columns[f"{veto.id}_vetoes"] = tables.columns[veto.id]["vetoed"].tolist()
    for of_entities in preset.active_entity_filters:
        rows = of_entities.rows_at_stake(tables)
        vetoed = np.zeros(tables.rows, bool)
        vetoed[rows] = of_entities.bars(resolution.decisions, rows)
        columns[f"{of_entities.id}_vetoes"] = vetoed.tolist()
    return columns


def _gold_for_pronouns(entry: CorpusEntry, heads: Ints, resolution: Resolution) -> list[Value]:
    """Whether choosing the row would count as right. `heads` are those of where the rows lead."""
    found: list[Value] = []
    for anaphor, head in zip(resolution.tables.row_anaphor.tolist(), heads.tolist(), strict=True):
        truth = entry.key.truths[anaphor]
        found.append(truth.accepts(head) if truth.judges(head) else None)
    return found


def _gold_for_mentions(entry: CorpusEntry, resolution: Resolution) -> list[Value]:
    """Whether gold has the two in one entity. "A new entity" is right for an entity's first."""
    key, mentions, tables = entry.key, entry.analysis.syntax.mentions, resolution.tables
    is_known = [key.is_known(mention) for mention in mentions]
    entities = [key.gold.entity_of(key.counterpart(mention) or mention) for mention in mentions]
    firsts: dict[Entity | None, int] = {}
    for phrase, entity in enumerate(entities):
        firsts.setdefault(entity, phrase)

    found: list[Value] = []
    anaphors = tables.anaphor_phrase[tables.row_anaphor]
    for anaphor, phrase in zip(anaphors.tolist(), tables.row_phrase.tolist(), strict=True):
        entity = entities[anaphor]
        if not is_known[anaphor] or (phrase != NOTHING and not is_known[phrase]):
            found.append(None)
        elif phrase == NOTHING:
            found.append(entity is None or firsts[entity] == anaphor)
        else:
            found.append(entity is not None and entity is entities[phrase])
    return found
