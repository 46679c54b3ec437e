"""The answers to a corpus, with gold as it stood. It never changes, so threads may read it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from operator import is_not
from typing import Self

import numpy as np

from marscope.core.arrays import NOTHING, Bools, Floats, Ints
from marscope.core.clusters import Clusters
from marscope.core.document import Document, Mention, Scope
from marscope.core.memo import Memo
from marscope.evaluation.chains.metrics import ChainScores
from marscope.evaluation.chains.truth import ChainTruth
from marscope.evaluation.corpus import Corpus, judge, judge_again
from marscope.evaluation.key import Truth
from marscope.evaluation.markables import Markables
from marscope.evaluation.measures import Verdicts
from marscope.evaluation.proposals import Proposals
from marscope.scoring.chains import Chains
from marscope.scoring.confidence import confidences
from marscope.scoring.preset import Preset
from marscope.scoring.resolution import Resolution


@dataclass(frozen=True, eq=False)
class Run(Memo):
    """The answers are the `system`'s if one is named, and else the resolution's. Each is given
    by its head word. `reference` has other answers, against which these fix or break pronouns.
    `chain_truths` has gold's whole chains, for each document where those are scored.
    `others` are runs of the same documents, if it is compared with any but its corpus's systems."""

    corpus: Corpus
    resolution: Resolution
    system: str | None
    truths: list[Truth]
    heads: Ints
    verdicts: Verdicts
    chain_truths: Mapping[int, ChainTruth]
    reference: Ints | None = None
    others: tuple["Run", ...] = ()

    @classmethod
    def of(cls, corpus: Corpus, preset: Preset, system: str | None = None) -> Self:
        resolution, truths = corpus.resolve(preset), corpus.truths
        heads = corpus.system_heads(system) if system else corpus.heads(resolution)
        return cls(
            corpus, resolution, system, truths, heads, judge(truths, heads), corpus.chain_truths
        )

    def rescored(self, preset: Preset) -> Self:
        resolution = self.corpus.resolve(preset)
        heads = self.corpus.heads(resolution)
        verdicts = self.judged(heads)
        return replace(
            self, resolution=resolution, system=None, heads=heads, verdicts=verdicts, reference=None
        )

    def regraded(self, with_chains: bool = True) -> Self:
        """After gold may have changed. Without chains, those keep the gold that they had."""
        truths = self.corpus.truths
        changed = np.flatnonzero(list(map(is_not, truths, self.truths)))
        verdicts = judge_again(self.verdicts, truths, self.heads, changed)
        chain_truths = self.corpus.chain_truths if with_chains else self.chain_truths
        return replace(self, truths=truths, verdicts=verdicts, chain_truths=chain_truths)

    @cached_property
    def compared(self) -> dict[str, "Run"]:
        """By their names: itself, and those that it is compared with."""
        others = self.others or map(self._of_system, self.corpus.entries[0].systems)
        return {run.name: run for run in (*others, self)}

    def _of_system(self, system: str) -> Self:
        heads = self.corpus.system_heads(system)
        return replace(
            self, system=system, heads=heads, verdicts=self.judged(heads), reference=None
        )

    def judged(self, heads: Ints) -> Verdicts:
        """The verdicts on other answers."""
        return judge_again(self.verdicts, self.truths, heads, np.flatnonzero(heads != self.heads))

    def part(self, document: int) -> Resolution:
        return self.corpus.part(self.resolution, document)

    def resolved(self, document: int) -> Chains:
        return self.corpus.chains(self.resolution, document)

    def proposals(self, document: int) -> Proposals | None:
        """Only with all mentions in scope."""
        entry = self.corpus.entries[document]
        if self.scope is Scope.PRONOUNS or not len(entry.analysis.syntax.phrase_head):
            return None
        return self.resolved(document).derived(Proposals, entry, self.system)

    def markables(self, document: int) -> Markables:
        """With the mentions that this run proposes."""
        markables = self.corpus.entries[document].markables
        if proposals := self.proposals(document):
            markables.propose(proposals.is_mention)
        return markables

    def answer(self, number: int) -> Mention | None:
        document, pronoun = self.corpus.locate(number)
        entry = self.corpus.entries[document]
        if self.system:
            return entry.systems[self.system][pronoun]
        phrase = int(self.part(document).antecedents[pronoun])
        return None if phrase == NOTHING else entry.analysis.syntax.mention(phrase)

    def clusters(self, document: int) -> Clusters:
        """Only with all mentions in scope."""
        if self.system:
            return self.corpus.entries[document].system_clusters[self.system]
        return self.corpus.clusters(self.resolution, document)

    @property
    def all_clusters(self) -> dict[int, Clusters]:
        """By document, also where only an edit would give gold whole chains."""
        return {n: self.clusters(n) for n, e in enumerate(self.corpus.entries) if e.convention}

    @cached_property
    def chains(self) -> ChainScores | None:
        """None unless all mentions are in scope and some document has whole chains in gold."""
        return self.scored({document: self.clusters(document) for document in self.chain_truths})

    def scored(self, clusters: Mapping[int, Clusters]) -> ChainScores | None:
        """The scores of other chains, which are given by document."""
        if not self.chain_truths:
            return None
        counts = [truth.counts(clusters[document]) for document, truth in self.chain_truths.items()]
        return ChainScores(np.array(list(self.chain_truths)), np.array(counts))

    @property
    def conll(self) -> float | None:
        return self.chains.CoNLL if self.chains else None

    def with_chains_of(self, is_wanted: Callable[[Document], bool]) -> Self:
        """The chains of all other documents then count in no figure."""
        entries = self.corpus.entries
        kept = {n: t for n, t in self.chain_truths.items() if is_wanted(entries[n].document)}
        return self if len(kept) == len(self.chain_truths) else replace(self, chain_truths=kept)

    @property
    def preset(self) -> Preset:
        return self.resolution.preset

    @property
    def scope(self) -> Scope:
        return self.preset.method.scope

    @property
    def name(self) -> str:
        return self.system or self.preset.name

    @property
    def documents(self) -> Ints:
        return self.corpus.tables.anaphor_document

    @property
    def confidences(self) -> Floats:
        """Of the resolution's answers."""
        return confidences(self.resolution)

    @cached_property
    def reference_verdicts(self) -> Verdicts:
        return self.verdicts if self.reference is None else self.judged(self.reference)

    @cached_property
    def fixed(self) -> Bools:
        return self.reference_verdicts.wrong & self.verdicts.correct

    @cached_property
    def broken(self) -> Bools:
        return self.reference_verdicts.correct & self.verdicts.wrong
