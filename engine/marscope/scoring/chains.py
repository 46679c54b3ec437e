"""The resolver's one link for each mention, and the chains that those make.

A third-person pronoun first looks back, by the preset's rules. With all mentions in scope, a second
stage resolves the others, and lets a pronoun that has found nothing look ahead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from marscope.core.arrays import NOTHING, Bools, Floats, Ints, ends_of, look_up
from marscope.core.memo import Memo
from marscope.language.mentions import DOUBTFUL, Kind
from marscope.scoring.analysis import Analysis
from marscope.scoring.confidence import as_log_odds, confidences, softmax
from marscope.scoring.preset import Preset
from marscope.scoring.resolution import Resolution
from marscope.scoring.resolver import Resolver
from marscope.scoring.tables import Column, Tables, join

# Words that are less likely than this to be a mention are none, unless they are in a chain.
LIKELY = 0.5
# A project may leave out whole chains. With its lessons, the mean chance of one must reach this.
LIKELY_CHAIN = 0.4


class Stage:
    """One stage's tables of several documents, laid end to end so that one pass scores them."""

    def __init__(self, parts: Sequence[Tables]) -> None:
        self.parts = parts
        self.tables = join(parts)
        self.resolve = Resolver(self.tables).resolve
        self.starts = [0, *accumulate(part.anaphors for part in parts)]

    def anaphors_of(self, document: int) -> slice:
        return slice(self.starts[document], self.starts[document + 1])

    def part(self, resolution: Resolution, document: int) -> Resolution:
        """One document's share, which has the reasons."""
        return resolution.derived(Resolution.part, self.parts[document], self.starts[document])


class Linker:
    """Resolves the analyses of one or more documents, with any preset of their method."""

    def __init__(self, analyses: Sequence[Analysis]) -> None:
        self.analyses = analyses
        self.pronouns = Stage([analysis.tables for analysis in analyses])

    @cached_property
    def others(self) -> Stage:
        """Only with all mentions in scope."""
        return Stage([analysis.stages[1] for analysis in self.analyses])

    def chains(self, pronouns: Resolution, document: int) -> "Chains":
        """`pronouns` is their resolution in all the documents, and brings the preset."""
        return pronouns.derived(self._chains, document)

    def _chains(self, pronouns: Resolution, document: int) -> "Chains":
        whole = pronouns.derived(self._resolve_others)
        others = self.others.part(whole, document) if whole else None
        return Chains(self.analyses[document], self.pronouns.part(pronouns, document), others)

    def _resolve_others(self, pronouns: Resolution) -> Resolution | None:
        preset = pronouns.preset.for_mentions
        return self.others.resolve(preset, links_by_phrase(pronouns)) if preset else None


def links_by_phrase(pronouns: Resolution) -> Ints:
    links = np.full(len(pronouns.tables.phrase_noun), NOTHING)
    links[pronouns.tables.anaphor_phrase] = pronouns.links
    return links


def chains_of(analysis: Analysis, preset: Preset) -> "Chains":
    linker = Linker([analysis])
    return linker.chains(linker.pronouns.resolve(preset), 0)


@dataclass(frozen=True, eq=False)
class Chains(Memo):
    """The resolution of one document. Each array has an element for each phrase of its syntax.
    There are `others` only with all mentions in scope, and their anaphors are all the phrases."""

    analysis: Analysis
    pronouns: Resolution
    others: Resolution | None

    @cached_property
    def links(self) -> Ints:
        """The phrase that each was resolved to, or NOTHING."""
        links = links_by_phrase(self.pronouns)
        return np.where(links == NOTHING, self.others.links, links) if self.others else links

    @cached_property
    def antecedents(self) -> Ints:
        """As `links`, but a third-person pronoun has the earlier noun phrase that it leads to."""
        antecedents = self.links.copy()
        antecedents[self.analysis.tables.anaphor_phrase] = self.pronouns.antecedents
        return antecedents

    @cached_property
    def entities(self) -> Ints:
        """The first phrase of each one's chain, or NOTHING for one that is taken for no mention."""
        ends = ends_of(self.links)
        _, firsts, chain, sizes = np.unique(
            ends, return_index=True, return_inverse=True, return_counts=True
        )
        is_left_out = self._is_doubtful & (sizes[chain] == 1)
        if (column := self._spans) and self.pronouns.preset.lessons:
            is_left_out |= (np.bincount(chain, column["chance"]) / sizes < LIKELY_CHAIN)[chain]
        return np.where(is_left_out, NOTHING, firsts[chain])

    def learned_type(self, phrases: Sequence[int]) -> str:
        """The likeliest for the entity of these phrases, if the preset has learned any types."""
        lessons = self.pronouns.preset.lessons
        if not (lessons and lessons.types and phrases and (column := self._spans)):
            return ""
        return list(lessons.types)[int(column["types"][phrases].sum(axis=0).argmax())]

    @property
    def _spans(self) -> Column | None:
        """The column of the rule that chooses the mentions' words, if that is on."""
        if self.others is None or self.others.preset.method.spans in self.others.preset.off:
            return None
        return self.others.tables.columns[self.others.preset.method.spans]

    @property
    def _is_doubtful(self) -> Bools:
        """Those that are taken for mentions only if they are in a chain."""
        if self.others is None:
            return np.ones(self._phrases, bool)
        if (column := self._spans) is None:
            return self.analysis.syntax.is_of(*DOUBTFUL)
        return np.asarray(column["needs a chain"] | (column["chance"] < LIKELY))

    @cached_property
    def in_scope(self) -> Bools:
        """Those that get an answer."""
        is_pronoun = self.analysis.syntax.is_of(Kind.THIRD_PERSON)
        return is_pronoun | (self.entities != NOTHING) if self.others else is_pronoun

    @cached_property
    def confidences(self) -> Floats:
        """How likely each answer is to be right."""
        found = np.zeros(self._phrases)
        if others := self.others:
            odds = self.log_odds
            if calibration := others.preset.mention_calibration:
                slope, if_linked, if_new = np.array(calibration)[:, others.tables.anaphor_kind]
                odds = slope * odds + np.where(self.links == NOTHING, if_new, if_linked)
            found = 1 / (1 + np.exp(-odds))
        found[self.analysis.tables.anaphor_phrase] = confidences(self.pronouns)
        return found

    @cached_property
    def log_odds(self) -> Floats:
        """Of the second stage's answers, before calibration: the share of the candidates that are
        in the answer's chain, times the chance that the words are a mention."""
        others = self.others
        assert others
        rows, anaphors = others.sets.rows, others.sets.row_anaphor
        candidates, links = others.tables.row_phrase[rows], self.links[anaphors]
        agrees = look_up(self.entities, candidates) == look_up(self.entities, links)
        agrees &= (candidates == NOTHING) == (links == NOTHING)
        share = np.bincount(anaphors, softmax(others, temperature=1) * agrees, self._phrases)
        is_mention = others.tables.columns[others.preset.method.spans]["chance"]
        return as_log_odds(np.where(self.links == NOTHING, share * is_mention, share))

    def decided_in(self, phrase: int) -> tuple[Resolution, int]:
        """The resolution in which a phrase got its link, and its number among those anaphors."""
        pronoun = int(self.analysis.tables.phrase_anaphor[phrase])
        if self.others and (pronoun == NOTHING or self.links[phrase] > phrase):
            return self.others, phrase
        return self.pronouns, pronoun

    @property
    def _phrases(self) -> int:
        return len(self.analysis.syntax.phrase_head)
