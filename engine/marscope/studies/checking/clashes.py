"""Where gold's chains are at odds with names, gender or number, whatever the resolver thinks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from marscope.core.arrays import NOTHING
from marscope.core.pronouns import Family, Gender
from marscope.language.mentions import Kind as MentionKind
from marscope.rules.mentions.traits import code
from marscope.studies.checking.evidence import Partition
from marscope.studies.checking.findings import Kind
from marscope.studies.checking.votes import Votes

GENDER_OF = {Family.HE.name: code(Gender.MASCULINE), Family.SHE.name: code(Gender.FEMININE)}


class Clash(NamedTuple):
    """The `mention` is the one that is out of place, and the `other` shows it."""

    kind: Kind
    mention: int
    other: int


def clashes_in(partition: Partition) -> Iterator[Clash]:
    """The most telling kind comes first."""
    votes = partition.votes
    yield from _names_in_two_chains(partition)
    bearer, series, title = (votes.trait("namesake", n) for n in ("bearer", "series", "courtesy"))
    for chain in partition.members.values():
        if len(chain) < 2:
            continue
        for own_series in {series[mention] for mention in chain} - {NOTHING}:
            of_series = [mention for mention in chain if series[mention] == own_series]
            yield from _odd_ones(Kind.TWO_NAMES, of_series, bearer)
        yield from _odd_ones(Kind.TWO_NAMES, chain, title)
    genders, numbers = _genders(votes), _numbers(votes)
    for chain in partition.members.values():
        yield from _odd_ones(Kind.GENDER, chain, genders)
        # Two nouns may well differ, as "a bunch" and "the girls" do.
        for clash in _odd_ones(Kind.NUMBER, chain, numbers):
            if votes.is_pronoun[clash.mention] or votes.is_pronoun[clash.other]:
                yield clash


def _odd_ones(kind: Kind, chain: Sequence[int], trait: Sequence[int]) -> Iterator[Clash]:
    """The first mention with each value but the commonest. In a tie, the earlier value stands."""
    showing = [mention for mention in chain if trait[mention] != NOTHING]
    first_with = {trait[mention]: mention for mention in reversed(showing)}
    values = [value for value, _ in Counter(trait[mention] for mention in showing).most_common()]
    for value in values[1:]:
        yield Clash(kind, first_with[value], first_with[values[0]])


def _names_in_two_chains(partition: Partition) -> Iterator[Clash]:
    """A name that may stand for several, as a surname may, has no bearer."""
    votes, with_name = partition.votes, defaultdict(list)
    kinds, bearers = votes.trait("ENTITY", "kind"), votes.trait("ENTITY", "bearer")
    for mention, (kind, bearer) in enumerate(zip(kinds, bearers, strict=True)):
        is_foreign = kind == code(MentionKind.FOREIGN_NAME)
        if is_foreign or (kind == code(MentionKind.NAME) and bearer != NOTHING):
            with_name[votes.wording[mention]].append(mention)
    numbers = {entity: number for number, entity in enumerate(partition.members)}
    entities = [numbers[entity] for entity in partition.entity]
    for mentions in with_name.values():
        yield from _odd_ones(Kind.ONE_NAME, mentions, entities)


def _genders(votes: Votes) -> list[int]:
    """By a pronoun, a title or a noun such as "aunt". A first name may mislead."""
    stated = votes.trait("sort", "sex")
    return [GENDER_OF.get(word, sex) for word, sex in zip(votes.word, stated, strict=True)]


def _numbers(votes: Votes) -> list[int]:
    """One person or a firm may be "they", and a firm "we", so those show no number."""
    numbers = votes.trait("ENTITY", "number")
    either = {Family.THEY.name, MentionKind.WE.name}
    return [NOTHING if w in either else n for w, n in zip(votes.word, numbers, strict=True)]
