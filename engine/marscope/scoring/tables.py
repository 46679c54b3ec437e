"""All that the resolver needs, as arrays, for one document or for many end to end."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from marscope.core.arrays import NOTHING, Array, Ints, look_up
from marscope.core.memo import Memo


class Reasons(NamedTuple):
    """A reason for each row or anaphor. Few are distinct, so `numbers` index the `texts`."""

    texts: list[str]
    numbers: Ints

    @classmethod
    def of(cls, reasons: Iterable[str | None]) -> Self:
        known: dict[str | None, int] = {}
        numbers = [known.setdefault(reason, len(known)) for reason in reasons]
        return cls([text or "" for text in known], np.array(numbers, np.int32))

    def at(self, places: Ints) -> list[str]:
        return [self.texts[number] for number in self.numbers[places].tolist()]


@dataclass(frozen=True, eq=False)
class Column:
    """What one rule has found in a document. The rule names its own `arrays`. Each goes by row,
    by anaphor or by phrase, and holds no index, so that documents can be laid end to end."""

    arrays: Mapping[str, Array]
    reasons: Reasons | None = None

    def __getitem__(self, name: str) -> Array:
        return self.arrays[name]

    def reasons_at(self, places: Ints) -> list[str]:
        return self.reasons.at(places) if self.reasons else [""] * len(places)


@dataclass(frozen=True, eq=False)
class Tables(Memo):
    """An *anaphor* is any phrase that is to be resolved, and a *row* is an anaphor with one
    candidate. Rows go by anaphor, with the most recent candidate last. Where "no antecedent" is
    a candidate, its row has NOTHING for a phrase.

    Each array is named for what it goes by and what it holds: `row_phrase` has a phrase for each
    row. `nouns` are the distinct nouns of each document, and `columns` go by the rules' ids.
    `phrase_words` has a phrase's noun as the text writes it, for reasons to quote.
    Noun phrases that are one entity by their very words have the same `phrase_entity`.
    """

    nouns: list[str]
    noun_document: Ints
    phrase_noun: Ints
    phrase_words: list[str]
    phrase_entity: Ints
    anaphor_phrase: Ints
    anaphor_kind: Ints
    row_anaphor: Ints
    row_phrase: Ints
    columns: Mapping[str, Column]

    @property
    def anaphors(self) -> int:
        return len(self.anaphor_phrase)

    @property
    def rows(self) -> int:
        return len(self.row_anaphor)

    def rows_of(self, anaphor: int) -> Ints:
        return np.arange(*np.searchsorted(self.row_anaphor, [anaphor, anaphor + 1]))

    def unless_anaphors(self, phrases: Ints) -> Ints:
        """These phrases, with NOTHING in place of each that is an anaphor."""
        return np.where(look_up(self.phrase_anaphor, phrases) == NOTHING, phrases, NOTHING)

    @cached_property
    def phrase_anaphor(self) -> Ints:
        """The anaphor that each phrase is, or NOTHING."""
        anaphors = np.full(len(self.phrase_noun), NOTHING)
        anaphors[self.anaphor_phrase] = np.arange(self.anaphors)
        return anaphors

    @cached_property
    def candidate_anaphor(self) -> Ints:
        """For each row, the earlier anaphor that its candidate is, or NOTHING."""
        return look_up(self.phrase_anaphor, self.row_phrase)

    @cached_property
    def anaphor_document(self) -> Ints:
        return self.noun_document[self.phrase_noun[self.anaphor_phrase]]

    @cached_property
    def row_kind(self) -> Ints:
        return self.anaphor_kind[self.row_anaphor]

    @cached_property
    def row_noun(self) -> Ints:
        return look_up(self.phrase_noun, self.row_phrase)


def join(parts: Sequence[Tables]) -> Tables:
    """Lay one or more documents end to end, so that one pass scores them all. The reasons stay
    with each document's own tables."""
    nouns = [len(part.nouns) for part in parts]
    phrases = [len(part.phrase_noun) for part in parts]
    anaphors = [part.anaphors for part in parts]
    return Tables(
        nouns=list(chain.from_iterable(part.nouns for part in parts)),
        noun_document=np.repeat(np.arange(len(parts)), nouns),
        phrase_noun=_renumbered([part.phrase_noun for part in parts], nouns),
        phrase_words=[],
        phrase_entity=_renumbered([part.phrase_entity for part in parts], phrases),
        anaphor_phrase=_renumbered([part.anaphor_phrase for part in parts], phrases),
        anaphor_kind=np.concatenate([part.anaphor_kind for part in parts]),
        row_anaphor=_renumbered([part.row_anaphor for part in parts], anaphors),
        row_phrase=_renumbered([part.row_phrase for part in parts], phrases),
        columns={id_: _joined([part.columns[id_] for part in parts]) for id_ in parts[0].columns},
    )


def _renumbered(parts: list[Ints], sizes: list[int]) -> Ints:
    """Each part counts from 0 among `sizes` things of its own; the result counts through all."""
    indices = np.concatenate(parts)
    offsets = np.repeat(np.cumsum([0, *sizes[:-1]]), [len(part) for part in parts])
    return np.where(indices == NOTHING, NOTHING, indices + offsets)


def _joined(parts: list[Column]) -> Column:
    return Column(
        {name: np.concatenate([part[name] for part in parts]) for name in parts[0].arrays}
    )
