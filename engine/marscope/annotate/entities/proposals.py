"""What the resolver proposes for each mention of one document, and why."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from marscope.core.arrays import NOTHING, Ints
from marscope.evaluation.corpus import Entry
from marscope.scoring.breakdown import Breakdown, Candidate, break_down
from marscope.scoring.chains import Chains
from marscope.scoring.resolution import Resolution
from marscope.scoring.terms import UNIT, Indicator


class Explanation(NamedTuple):
    """`temperature` turns the candidates' totals into shares."""

    breakdown: Breakdown
    indicators: Sequence[Indicator]
    temperature: float = 1


class Proposals:
    """`links` has the phrase that each was resolved to, or NOTHING, and `is_mention` is False for a
    doubtful word. If a `system` is named, the links are its, and only the scores are ours."""

    def __init__(self, chains: Chains, entry: Entry, system: str | None) -> None:
        self.system = system
        self.chains = chains
        self.links = _links_of(system, entry) if system else chains.links
        self.is_mention = chains.entities != NOTHING

    def explain(self, phrase: int, with_terms: bool) -> Explanation:
        resolution, anaphor = self.chains.decided_in(phrase)
        breakdown = (break_down if with_terms else _totals_only)(resolution, anaphor)

        def judged(candidates: list[Candidate]) -> list[Candidate]:
            return [replace(c, chosen=bool(c.phrase == self.links[phrase])) for c in candidates]

        if self.system:
            breakdown = Breakdown(judged(breakdown.ranked), judged(breakdown.ruled_out), (), ())
        settings = resolution.settings
        return Explanation(breakdown, settings.method.indicators, settings.calibration.temperature)


def _links_of(system: str, entry: Entry) -> Ints:
    """Each phrase is linked to the one before it in the system's chain. A mention of the system's
    stands for the phrase with its words, or else for the one with its head."""
    mentions = entry.analysis.outline.mentions
    with_words = {mention.spans: phrase for phrase, mention in enumerate(mentions)}
    with_head = {(m.heads[0], m.form): phrase for phrase, m in enumerate(mentions)}
    clusters = entry.system_clusters[system]
    entity_of: dict[int, int] = {}
    for mention, entity in zip(clusters.mentions, clusters.entity.tolist(), strict=True):
        placed = entry.key.placed(mention)
        alike = (with_head.get((head, placed.form)) for head in placed.heads)
        phrase = with_words.get(mention.spans, next((p for p in alike if p is not None), None))
        if phrase is not None and entity != NOTHING and not mention.zero:
            entity_of.setdefault(phrase, entity)

    links = np.full(len(mentions), NOTHING)
    last: dict[int, int] = {}
    for phrase, entity in sorted(entity_of.items()):
        links[phrase] = last.get(entity, NOTHING)
        last[entity] = phrase
    return links


def _totals_only(resolution: Resolution, anaphor: int) -> Breakdown:
    """The competing candidates, without the reasons, which take most of a breakdown's time."""
    rows = resolution.tables.rows_of(anaphor)[::-1]
    rows = rows[resolution.sets.eligible[rows]]
    phrases = resolution.tables.row_phrase[rows].tolist()
    totals = (resolution.terms(rows).sum(axis=0) / UNIT).tolist()
    ranked = [
        Candidate(phrase, phrase, (), total, (), chosen=bool(row == resolution.winners[anaphor]))
        for row, phrase, total in zip(rows, phrases, totals, strict=True)
    ]
    ranked.sort(key=lambda candidate: (-candidate.total, not candidate.chosen))
    return Breakdown(ranked, [], (), ())
