"""The indicators of `plus` that read earlier answers. An entity is known by its noun, though a
man and a woman of one surname are two."""

from collections import Counter
from enum import IntEnum

import numpy as np

from marscope.core.arrays import NOTHING, Ints, look_up
from marscope.core.pronouns import FAMILY_OF, Family
from marscope.language.profiles import PEOPLE, Profile, profiles
from marscope.scoring.decisions import Decisions
from marscope.scoring.declaring import live_indicator
from marscope.scoring.pairs import Pairs
from marscope.scoring.tables import Column

# Each indicator returns, for each row, the number of an outcome in the order of its declaration.
NO = 0
# An answer is "lately" if it is at most this many pronouns of the same family back.
LATELY = 4


def _families(pairs: Pairs) -> dict[str, Ints]:
    """Each pronoun's family, and its turn: how many of that family there have been. For each
    phrase, whether it is a `namesake`, as Mrs. Tolland is of Mr. Tolland."""
    family = np.array([FAMILY_OF[pronoun.head.lower] for pronoun in pairs.anaphors], int)
    turns = np.cumsum(family[:, None] == np.arange(len(Family)), axis=0)  # Pronouns by families.
    known = pairs.text.derived(profiles)
    return {
        "family": family,
        "turn": turns[np.arange(len(family)), family],
        "namesake": np.array([p in known and known[p].is_namesake for p in pairs.phrases], bool),
    }


@live_indicator(
    "SAL",
    "chain salience",
    reads_answers=True,
    prepare=_families,
    no=(0, ""),
    last=(1, "“{noun}” is what this pronoun meant last time"),
    lately=(1, "“{noun}” is what this pronoun meant lately"),
    once=(1, "“{noun}” is what this pronoun meant some time ago"),
    pronoun_last=(1, "“{noun}” is what this pronoun meant last time"),
    pronoun_lately=(1, "“{noun}” is what this pronoun meant lately"),
    pronoun_once=(1, "“{noun}” is what this pronoun meant some time ago"),
)
def chain_salience(decisions: Decisions, rows: Ints, column: Column) -> Ints:
    """What a pronoun has just stood for, it is likely to stand for again."""
    tables, turn = decisions.tables, column["turn"]
    _, last = _earlier_pronouns(decisions, rows, column, column["family"])
    turns_since = turn[tables.row_anaphor[rows]] - look_up(turn, last)
    last_time, lately, once = 1, 2, 3
    how_long_ago = np.select([turns_since <= 1, turns_since <= LATELY], [last_time, lately], once)
    is_pronoun = tables.candidate_anaphor[rows] != NOTHING
    # The same three outcomes follow for a candidate that is a pronoun.
    outcomes = np.where(is_pronoun, how_long_ago + 3, how_long_ago)
    return np.where(last == NOTHING, NO, outcomes)


@live_indicator(
    "CHAIN",
    "gender of the chain",
    reads_answers=True,
    prepare=_families,
    no=(0, ""),
    other=(-1, "“{noun}” has been called by another pronoun"),
    mostly_other=(-1, "“{noun}” has mostly been called by another pronoun"),
    mostly_same=(0, "“{noun}” has been called by this pronoun and by others"),
    same=(1, "“{noun}” has often been called by this pronoun, and by no other"),
)
def chain_gender(decisions: Decisions, rows: Ints, column: Column) -> Ints:
    """Someone who has been “she” is not “he” later on."""
    same, _ = _earlier_pronouns(decisions, rows, column, column["family"])
    of_any_family, _ = _earlier_pronouns(decisions, rows, column, np.zeros_like(column["family"]))
    other = of_any_family - same
    only_other, mostly_other, mostly_same, often_same = 1, 2, 3, 4
    if_never_other = np.where(same > 2, often_same, NO)
    return np.select(
        [other == 0, same == 0, other > same],
        [if_never_other, only_other, mostly_other],
        mostly_same,
    )


class Suits(IntEnum):
    """An agreeing phrase suits "it" well if it is a thing, and the others if it is a person."""

    NOT = 0
    WEAKLY = 1
    WELL = 2


def _referents(pairs: Pairs) -> dict[str, Ints]:
    """For each phrase: how well it `suits` each family of pronoun, and whether it is `named` once
    (0), two to four times (1) or more often (2)."""
    known = pairs.text.derived(profiles)
    times = Counter(phrase.noun for phrase in pairs.text.nominals)
    suits = [[_suits(family, known.get(phrase)) for family in Family] for phrase in pairs.phrases]
    return {
        "family": _families(pairs)["family"],
        "suits": np.array(suits, np.int8).reshape(len(suits), len(Family)),
        "named": np.digitize([times[phrase.noun] for phrase in pairs.phrases], (2, 5)),
    }


def _suits(family: Family, profile: Profile | None) -> Suits:
    if profile is None or family not in profile.fits:
        return Suits.NOT
    is_person = profile.semantic_class in PEOPLE
    wants_person = family is not Family.IT
    return Suits.WELL if is_person == wants_person else Suits.WEAKLY


@live_indicator(
    "LEAD",
    "end of the chain",
    reads_answers=True,
    prepare=_referents,
    no=(0, ""),
    clash=(-1, "leads to “{noun}”, which does not agree"),
    weak_once=(0, "leads to “{noun}”, which is named once"),
    weak_again=(0, "leads to “{noun}”, which is named 2–4 times"),
    weak_often=(0, "leads to “{noun}”, which is named often"),
    once=(0, "leads to “{noun}”, which suits the pronoun and is named once"),
    again=(0, "leads to “{noun}”, which suits the pronoun and is named 2–4 times"),
    often=(0, "leads to “{noun}”, which suits the pronoun and is named often"),
)
def end_of_the_chain(decisions: Decisions, rows: Ints, column: Column) -> Ints:
    """An earlier pronoun is only as good a candidate as the noun phrase that it leads to."""
    tables, ends = decisions.tables, decisions.ends(rows)
    suits = column["suits"][ends, column["family"][tables.row_anaphor[rows]]]
    clash, weak_once, once = 1, 2, 5
    if_named_once = np.where(suits == Suits.WELL, once, weak_once)
    outcomes = np.where(suits == Suits.NOT, clash, if_named_once + column["named"][ends])
    return np.where(tables.candidate_anaphor[rows] == NOTHING, NO, outcomes)


@live_indicator(
    "END",
    "chain without a noun",
    reads_answers=True,
    prepare=_families,
    of_dead_ends=True,
    no=(0, ""),
    same=(0, "has no antecedent itself"),
    other=(0, "has no antecedent itself"),
)
def dead_end(decisions: Decisions, rows: Ints, column: Column) -> Ints:
    """A pronoun may carry on from one that has no antecedent, and then has none either."""
    tables, family = decisions.tables, column["family"]
    is_same = family[tables.candidate_anaphor[rows]] == family[tables.row_anaphor[rows]]
    same, other = 1, 2
    return np.where(is_same, same, other)


def _earlier_pronouns(
    decisions: Decisions, rows: Ints, column: Column, family: Ints
) -> tuple[Ints, Ints]:
    """For each row: how many earlier pronouns of its anaphor's family end at the candidate's noun,
    and the last of them."""
    tables = decisions.tables
    entity = tables.phrase_noun * 2 + column["namesake"]
    # A group is an entity with a family. Sorted by group and then by place, the pronouns that a row
    # asks for are one stretch.
    resolved = np.flatnonzero(decisions.antecedents != NOTHING)
    groups = entity[decisions.antecedents[resolved]] * len(Family) + family[resolved]
    order = np.argsort(groups, kind="stable")
    resolved, groups = resolved[order], groups[order]
    group_start = np.full(len(tables.nouns) * 2 * len(Family), NOTHING, np.int32)
    distinct, firsts = np.unique(groups, return_index=True)
    group_start[distinct] = firsts

    anaphors = tables.row_anaphor[rows]
    wanted = entity[decisions.ends(rows)] * len(Family) + family[anaphors]
    found = np.flatnonzero(group_start[wanted] != NOTHING)
    ends = np.searchsorted(
        groups * tables.anaphors + resolved, wanted[found] * tables.anaphors + anaphors[found]
    )
    counts, last = np.zeros(len(rows), int), np.full(len(rows), NOTHING)
    counts[found] = ends - group_start[wanted[found]]
    last[found] = look_up(resolved, np.where(counts[found] > 0, ends - 1, NOTHING))
    return counts, last
