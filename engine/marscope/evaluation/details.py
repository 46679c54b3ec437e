"""Finer measures than SR and RE. Each is a share: so many of so many."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from marscope.core.arrays import NOTHING, Bools, Ints
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.key import State
from marscope.evaluation.measures import percent
from marscope.scoring.breakdown import break_down
from marscope.scoring.preset import Preset
from marscope.scoring.resolution import Resolution
from marscope.scoring.resolver import resolve


class Share(NamedTuple):
    hits: int = 0
    of: int = 0

    @property
    def percent(self) -> float | None:
        return percent(self.hits, self.of)


def total(shares: Iterable[Share]) -> Share:
    parts = list(shares)
    return Share(sum(part.hits for part in parts), sum(part.of for part in parts))


def share(hits: Iterable[bool]) -> Share:
    found = list(hits)
    return Share(int(sum(found)), len(found))


@dataclass(frozen=True)
class Details:
    """The measures of the paper's tables, whose notes in `studies/experiments` define them."""

    link: Share
    exact: Share
    non_trivial: Share
    critical: Share
    max_exact: Share
    max_partial: Share
    it_accuracy: Share
    non_nominal_it: int
    decision_power: dict[str, Share]


def details(entry: CorpusEntry, preset: Preset) -> Details:
    tables = entry.analysis.tables
    resolution = resolve(tables, preset)
    in_chain, is_exact = partial(_in_chain, entry), partial(_is_exact, entry)
    anaphors = [n for n, truth in enumerate(entry.key.truths) if truth.state is State.LINKED]

    # The chosen candidate may be a pronoun. The antecedent is the noun phrase that it leads to.
    antecedents = resolution.antecedents.tolist()
    resolved = [n for n in anaphors if antecedents[n] != NOTHING]
    chosen = {n: int(tables.row_phrase[resolution.winners[n]]) for n in resolved}
    is_right = {n: in_chain(n, antecedents[n]) for n in anaphors}

    is_phrase = tables.row_phrase != NOTHING
    candidates = _rows_per_pronoun(entry, is_phrase)
    agreeing_candidates = _rows_per_pronoun(entry, is_phrase & _agreeing(entry))
    its = list(_its(entry))
    return Details(
        link=share(n in chosen and in_chain(n, chosen[n]) for n in anaphors),
        exact=share(is_right[n] and is_exact(n, antecedents[n]) for n in anaphors),
        non_trivial=share(is_right[n] for n in anaphors if candidates[n] > 1),
        critical=share(is_right[n] for n in anaphors if agreeing_candidates[n] > 1),
        max_exact=_in_reach(entry, anaphors, is_exact),
        max_partial=_in_reach(entry, anaphors, in_chain),
        it_accuracy=share(filtered != nominal for filtered, nominal in its),
        non_nominal_it=sum(not nominal for _, nominal in its),
        decision_power=_decision_power(entry, resolution, resolved),
    )


def _in_chain(entry: CorpusEntry, pronoun: int, phrase: int) -> bool:
    """Whether gold has the phrase, which may be another pronoun, in the pronoun's chain."""
    if phrase == NOTHING:
        return False
    truths = entry.key.truths
    other_pronoun = entry.analysis.tables.phrase_anaphor[phrase]
    if other_pronoun != NOTHING:
        return truths[other_pronoun].entity is truths[pronoun].entity
    return entry.analysis.syntax.phrase_head[phrase] in truths[pronoun].heads


def _is_exact(entry: CorpusEntry, pronoun: int, phrase: int) -> bool:
    """Whether it is in the chain with just the words that gold has."""
    entity = entry.key.truths[pronoun].entity
    if entity is None or not _in_chain(entry, pronoun, phrase):
        return False
    spans = (entry.analysis.syntax.phrase_span(phrase),)
    return any(mention.spans == spans for mention in entity.mentions)


def _in_reach(
    entry: CorpusEntry, anaphors: Sequence[int], matches: Callable[[int, int], bool]
) -> Share:
    """The anaphors with a candidate that matches. A candidate that is a pronoun will do if a
    right noun phrase is in its own reach."""
    tables = entry.analysis.tables
    reached: dict[int, bool] = {}

    def will_do(pronoun: int, phrase: int) -> bool:
        earlier = int(tables.phrase_anaphor[phrase])
        if earlier == NOTHING:
            return matches(pronoun, phrase)
        return _in_chain(entry, pronoun, phrase) and reached.get(earlier, False)

    for pronoun in anaphors:
        phrases = tables.row_phrase[tables.rows_of(pronoun)]
        reached[pronoun] = any(will_do(pronoun, phrase) for phrase in phrases if phrase != NOTHING)
    return share(reached.values())


def _decision_power(
    entry: CorpusEntry, resolution: Resolution, anaphors: Sequence[int]
) -> dict[str, Share]:
    """For each indicator, of the anaphors whose candidates it scores unequally, those for which
    it favours a right one."""
    favours_right: dict[str, list[bool]] = defaultdict(list)
    for pronoun in anaphors:
        candidates = break_down(resolution, pronoun).ranked
        for indicator in resolution.preset.method.indicators:
            scores = {candidate.phrase: candidate.score(indicator) for candidate in candidates}
            highest = max(scores.values())
            if highest > min(scores.values()):
                favoured = [phrase for phrase, score in scores.items() if score == highest]
                is_right = any(_in_chain(entry, pronoun, phrase) for phrase in favoured)
                favours_right[indicator.id].append(is_right)
    return {id_: share(hits) for id_, hits in favours_right.items()}


def _rows_per_pronoun(entry: CorpusEntry, rows: Bools) -> Ints:
    tables = entry.analysis.tables
    return np.bincount(tables.row_anaphor[rows], minlength=tables.anaphors)


def _agreeing(entry: CorpusEntry) -> Bools:
    """For each row, whether its candidate agrees in number and gender."""
    columns = entry.analysis.tables.columns
    return np.asarray(~columns["number"]["vetoed"] & ~columns["gender"]["vetoed"])


def _its(entry: CorpusEntry) -> Iterator[tuple[bool, bool]]:
    """For each "it" with gold: whether the classifier filters it, and whether it is nominal."""
    for number, truth in enumerate(entry.key.truths):
        word = entry.document.prose.quote(entry.analysis.anaphor_span(number))
        if word.lower() == "it" and truth.state is not State.UNKNOWN:
            yield (
                bool(entry.analysis.tables.columns["it"]["filtered"][number]),
                truth.state is State.LINKED,
            )
