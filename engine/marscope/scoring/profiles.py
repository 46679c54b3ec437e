"""What is known of a candidate's entity when an anaphor is reached, and the rules that ask it.

A trait, such as a name or a gender, is an array with a number for each mention, or NOTHING for one
that does not show it. An entity has it from the first of its mentions that does: its *witness*.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marscope.core.arrays import NOTHING, Bools, Ints, look_up
from marscope.language.quoting import name_as_written
from marscope.scoring.decisions import Decisions
from marscope.scoring.entity_filters import EntityFilter
from marscope.scoring.facets import FacetedIndicator
from marscope.scoring.indicators import Prepare
from marscope.scoring.pairs import Pairs
from marscope.scoring.tables import Column, Reasons, Tables


class Entities:
    """The chains that the answers so far make. Every mention is an anaphor here."""

    def __init__(self, decisions: Decisions) -> None:
        self.first = decisions.firsts
        self.mentions = np.arange(len(self.first))

    @cached_property
    def in_order(self) -> Ints:
        """A key for each mention, sorted by entity and then by place."""
        return np.sort(self.first * len(self.mentions) + self.mentions)

    @cached_property
    def starts(self) -> Ints:
        """By an entity's first mention, where its keys begin."""
        sizes = np.bincount(self.first, minlength=len(self.mentions))
        return np.asarray(sizes.cumsum() - sizes)

    def witnesses(self, trait: Ints) -> Ints:
        """By an entity's first mention. Without a witness, it is beyond all mentions."""
        found = np.full(len(self.mentions), len(self.mentions))
        showing = np.flatnonzero(trait != NOTHING)
        np.minimum.at(found, self.first[showing], showing)
        return found


class Profiles:
    """For some rows, the anaphor's traits and those of the candidate's entity. Only the mentions
    before the anaphor count, so a row that has no earlier candidate has no trait."""

    def __init__(self, decisions: Decisions, rows: Ints, column: Column) -> None:
        self._entities, self._column = decisions.derived(Entities), column
        self.anaphors = decisions.tables.row_anaphor[rows]
        self.candidates = decisions.tables.row_phrase[rows]
        self.has_entity = (self.candidates != NOTHING) & (self.candidates < self.anaphors)
        self.first = self._entities.first[self.candidates]
        self._witnesses: dict[str, Ints] = {}

    def own(self, trait: str) -> Ints:
        return self._column[trait].take(self.anaphors, axis=0)

    def at(self, mentions: Ints, trait: str) -> Ints:
        return look_up(self._column[trait], mentions)

    def witness(self, trait: str) -> Ints:
        if trait not in self._witnesses:
            found = self._entities.witnesses(self._column[trait])[self.first]
            is_known = self.has_entity & (found < self.anaphors)
            self._witnesses[trait] = np.where(is_known, found, NOTHING)
        return self._witnesses[trait]

    def known(self, trait: str) -> Ints:
        return self.at(self.witness(trait), trait)

    def compared(self, trait: str) -> tuple[Bools, Bools]:
        """Whether the anaphor has the same value as the entity, and whether it has another."""
        own, known = self.own(trait), self.known(trait)
        both = (own != NOTHING) & (known != NOTHING)
        return both & (own == known), both & (own != known)

    @cached_property
    def size(self) -> Ints:
        """How many mentions the entity has so far."""
        return np.where(self.has_entity, self._end - self._entities.starts[self.first], 0)

    @cached_property
    def last(self) -> Ints:
        """The entity's latest mention."""
        keys = self._entities.in_order[self._end - 1]
        return np.where(self.has_entity, keys % len(self._entities.mentions), NOTHING)

    @cached_property
    def _end(self) -> Ints:
        keys = self.first * len(self._entities.mentions) + self.anaphors
        return np.asarray(np.searchsorted(self._entities.in_order, keys))


@dataclass(frozen=True, eq=False)
class ProfileIndicator(FacetedIndicator):
    """Its facets are asked of `Profiles`, whose traits `prepare` gives."""

    prepare: Prepare

    def examine(self, pairs: Pairs) -> Column:
        return Column(self.prepare(pairs))

    def found(self, decisions: Decisions, rows: Ints) -> list[Ints]:
        return self.asked_of(Profiles(decisions, rows, decisions.tables.columns[self.id]))


class Clash(NamedTuple):
    """A trait in which an anaphor may not differ from its entity. In the `reason`, `{}` is the
    witness. Where there is a `series`, it holds only if both have the same value of that too."""

    trait: str
    reason: str
    series: str = ""


@dataclass(frozen=True, eq=False)
class ProfileFilter(EntityFilter):
    """Keeps a mention from an entity that it cannot be. `prepare` gives the traits, and by row
    whether it is `vetoed` whatever the entity, for the `reason`, or else `exempt`."""

    prepare: Prepare
    clashes: tuple[Clash, ...]
    reason: str = ""

    def examine(self, pairs: Pairs) -> Column:
        no_row = np.zeros(pairs.tables.rows, bool)
        arrays = {"vetoed": no_row, "exempt": no_row, **self.prepare(pairs)}
        shows = np.any([arrays[clash.trait] != NOTHING for clash in self.clashes], axis=0)
        shows &= pairs.text.prose.is_english
        words = (
            name_as_written(phrase, pairs.text) if is_witness else None
            for phrase, is_witness in zip(pairs.phrases, shows.tolist(), strict=True)
        )
        return Column({**arrays, "shows": shows}, Reasons.of(words))

    def constrains(self, tables: Tables) -> Bools:
        return tables.columns[self.id]["shows"]

    def bars(self, decisions: Decisions, rows: Ints) -> Bools:
        found = [witnesses != NOTHING for _, witnesses in self._objecting(decisions, rows)]
        return np.asarray(np.any(found, axis=0))

    def reasons(self, decisions: Decisions, rows: Ints) -> list[str]:
        column = decisions.tables.columns[self.id]
        reasons = [self.reason if is_vetoed else "" for is_vetoed in column["vetoed"][rows]]
        for clash, witnesses in self._objecting(decisions, rows):
            places = np.flatnonzero(witnesses != NOTHING)
            for place, words in zip(places, column.reasons_at(witnesses[places]), strict=True):
                reasons[place] = reasons[place] or clash.reason.format(words)
        return reasons

    def _objecting(self, decisions: Decisions, rows: Ints) -> Iterator[tuple[Clash, Ints]]:
        """For each row, the witness that its anaphor clashes with, or NOTHING."""
        column = decisions.tables.columns[self.id]
        entity = Profiles(decisions, rows, column)
        for clash in self.clashes:
            own, witness = entity.own(clash.trait), entity.witness(clash.trait)
            # A later candidate has no entity yet, and speaks for itself.
            is_later = entity.candidates > entity.anaphors
            is_later &= entity.at(entity.candidates, clash.trait) != NOTHING
            witness = np.where(is_later, entity.candidates, witness)
            differs = (own != NOTHING) & (own != entity.at(witness, clash.trait))
            if clash.series:
                differs &= entity.own(clash.series) == entity.at(witness, clash.series)
            yield clash, np.where(differs & ~column["exempt"][rows], witness, NOTHING)
