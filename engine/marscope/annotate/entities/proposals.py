"""What the resolver proposes for each mention of one document, and why."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marscope.core.arrays import NOTHING, Floats, Ints
from marscope.evaluation.corpus import Corpus, Entry
from marscope.pipeline.chains import Chains, same_phrases
from marscope.scoring.breakdown import Breakdown, Candidate, break_down
from marscope.scoring.confidence import confidences
from marscope.scoring.resolution import Resolution
from marscope.scoring.terms import UNIT, Indicator


class Explanation(NamedTuple):
    """`temperature` turns the candidates' totals into shares."""

    breakdown: Breakdown
    indicators: Sequence[Indicator]
    temperature: float = 1


class Proposals:
    """Phrases are numbered as in the document's analysis of all mentions. `links` has the phrase
    that each was resolved to, or NOTHING, and `is_mention` is False for a doubtful word. If a
    `system` is named, the links are that system's, and only the scores are our resolver's."""

    def __init__(
        self, resolution: Resolution, corpus: Corpus, document: int, system: str | None
    ) -> None:
        self.system = system
        self._resolution = resolution
        self._corpus = corpus
        self._document = document
        self._chains = corpus.chains(resolution)
        self._own = corpus.chain_resolver.mentions_of(document)
        links = self._chains.links[self._own]
        self.links: Ints = np.where(links == NOTHING, NOTHING, links - self._own.start)
        self.is_mention = self._chains.entities[self._own] != NOTHING
        if system:
            self.links = _links_of(system, corpus.entries[document])

    @cached_property
    def confidences(self) -> Floats:
        found = self._resolution.derived(_confidences, self._chains)[self._own].copy()
        of_pronouns = confidences(self._resolution)[self._corpus.pronouns_of(self._document)]
        found[self._pronoun_phrases] = of_pronouns
        return found

    def explain(self, phrase: int, pronoun: int | None, with_terms: bool) -> Explanation:
        explanation = self._explain(phrase, pronoun, with_terms)
        if self.system is None:
            return explanation

        def judged(candidates: list[Candidate]) -> list[Candidate]:
            return [replace(c, chosen=bool(c.phrase == self.links[phrase])) for c in candidates]

        ours = explanation.breakdown
        theirs = Breakdown(judged(ours.ranked), judged(ours.ruled_out), (), ())
        return explanation._replace(breakdown=theirs)

    def _explain(self, phrase: int, pronoun: int | None, with_terms: bool) -> Explanation:
        """A third-person `pronoun` is the preset's to explain, unless it is a cataphor."""
        explained = break_down if with_terms else _totals_only
        if pronoun is None or self.links[phrase] > phrase:
            part = self._corpus.chain_resolver.part(self._chains, self._document)
            return Explanation(explained(part, phrase), part.settings.method.indicators)

        def renumbered(candidate: Candidate) -> Candidate:
            if candidate.phrase == NOTHING:
                return candidate
            return replace(candidate, phrase=int(self._same_phrase[candidate.phrase]))

        part = self._corpus.part(self._resolution, self._document)
        found = explained(part, pronoun)
        found = replace(
            found,
            ranked=list(map(renumbered, found.ranked)),
            ruled_out=list(map(renumbered, found.ruled_out)),
        )
        temperature, _, _ = part.settings.calibration
        return Explanation(found, part.settings.method.indicators, temperature)

    @cached_property
    def _same_phrase(self) -> Ints:
        """For each phrase that the resolver of pronouns knows."""
        analysis = self._corpus.entries[self._document].analysis
        assert analysis.mentions, "all mentions are in scope"
        return same_phrases(analysis.outline, analysis.mentions.outline)

    @property
    def _pronoun_phrases(self) -> Ints:
        tables = self._corpus.entries[self._document].analysis.tables
        return np.asarray(self._same_phrase[tables.anaphor_phrase])


def _links_of(system: str, entry: Entry) -> Ints:
    """Each phrase is linked to the one before it in the system's chain. A mention of the system's
    stands for the phrase with its words, or else for the one with its head."""
    with_words = {mention.spans: phrase for phrase, mention in enumerate(entry.mentions)}
    with_head = {(m.heads[0], m.form): phrase for phrase, m in enumerate(entry.mentions)}
    clusters = entry.system_clusters[system]
    entity_of: dict[int, int] = {}
    for mention, entity in zip(clusters.mentions, clusters.entity.tolist(), strict=True):
        placed = entry.key.placed(mention)
        alike = (with_head.get((head, placed.form)) for head in placed.heads)
        phrase = with_words.get(mention.spans, next((p for p in alike if p is not None), None))
        if phrase is not None and entity != NOTHING and not mention.zero:
            entity_of.setdefault(phrase, entity)

    links = np.full(len(entry.mentions), NOTHING)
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


def _confidences(resolution: Resolution, chains: Chains) -> Floats:
    return chains.confidences()
