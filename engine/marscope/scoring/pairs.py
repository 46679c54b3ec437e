"""What a rule is shown: each anaphor of a document with each of its candidates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from marscope.core.arrays import NOTHING, Ints
from marscope.core.memo import Memo
from marscope.language.discourse import Discourse, Window
from marscope.language.mentions import all_mentions
from marscope.language.outline import Outline, outline_of
from marscope.language.phrases import Phrase
from marscope.scoring.tables import Tables

Reply = TypeVar("Reply")


class Anaphor(NamedTuple):
    """Phrases are given by their `mention_numbers`. The `candidates` have the most recent last, and
    NOTHING among them stands for "no antecedent". Each `kind` of anaphor has scores of its own."""

    phrase: int
    kind: int
    candidates: Sequence[int]


Search = Callable[[Discourse, Window], list[Anaphor]]


@dataclass(frozen=True, eq=False)
class Pairs(Memo):
    """The `tables` have the rows, and no columns yet."""

    text: Discourse
    tables: Tables

    @cached_property
    def phrases(self) -> list[Phrase]:
        return list(self.text.derived(all_mentions))

    @property
    def outline(self) -> Outline:
        return self.text.derived(outline_of)

    @cached_property
    def anaphors(self) -> list[Phrase]:
        return [self.phrases[phrase] for phrase in self.tables.anaphor_phrase.tolist()]

    @cached_property
    def candidates(self) -> list[list[Phrase]]:
        """The phrases among each anaphor's candidates."""
        found: dict[Phrase, list[Phrase]] = {anaphor: [] for anaphor in self.anaphors}
        for anaphor, candidate in self._each_row:
            if candidate is not None:
                found[anaphor].append(candidate)
        return list(found.values())

    def ask(self, question: Callable[[Phrase, Phrase, Discourse], Reply]) -> list[Reply | None]:
        """The reply for each row. "No antecedent" is no phrase, so its reply is None."""
        text = self.text
        return [
            None if candidate is None else question(anaphor, candidate, text)
            for anaphor, candidate in self._each_row
        ]

    def ask_once_a_candidate(
        self, question: Callable[[Phrase, Phrase, Discourse], Reply]
    ) -> tuple[list[Reply | None], Ints]:
        """For a question that ignores the anaphor: the replies, and which is each row's."""
        _, first_rows, row_reply = self._distinct_candidates
        replies = [
            None if candidate is None else question(anaphor, candidate, self.text)
            for anaphor, candidate in map(self._each_row.__getitem__, first_rows.tolist())
        ]
        return replies, row_reply

    @cached_property
    def _each_row(self) -> list[tuple[Phrase, Phrase | None]]:
        rows = zip(self.tables.row_anaphor.tolist(), self.tables.row_phrase.tolist(), strict=True)
        return [
            (self.anaphors[anaphor], None if phrase == NOTHING else self.phrases[phrase])
            for anaphor, phrase in rows
        ]

    @cached_property
    def _distinct_candidates(self) -> tuple[Ints, Ints, Ints]:
        return np.unique(self.tables.row_phrase, return_index=True, return_inverse=True)


def pairs_of(text: Discourse, search: Search, window: Window) -> Pairs:
    anaphors = search(text, window)
    # Noun phrases come first, since a rule that ranks nouns lets the lower number win a tie.
    phrases = text.derived(all_mentions)
    nouns = list(dict.fromkeys(phrase.noun for phrase in (*text.phrases, *phrases)))
    numbers = {noun: number for number, noun in enumerate(nouns)}
    sizes = np.array([len(anaphor.candidates) for anaphor in anaphors], int)
    tables = Tables(
        nouns=nouns,
        noun_document=np.zeros(len(nouns), int),
        phrase_noun=np.array([numbers[phrase.noun] for phrase in phrases], int),
        anaphor_phrase=np.array([anaphor.phrase for anaphor in anaphors], int),
        anaphor_kind=np.array([anaphor.kind for anaphor in anaphors], np.int16),
        row_anaphor=np.repeat(np.arange(len(anaphors)), sizes),
        row_phrase=np.fromiter(chain.from_iterable(a.candidates for a in anaphors), int),
        columns={},
    )
    return Pairs(text, tables)
