"""What speaks against each link of gold, as numbers for the small networks in `slips`."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from math import log, log1p
from typing import NamedTuple

from marscope.core.arrays import NOTHING
from marscope.studies.checking.votes import Votes

# So many mentions of an entity are looked at, on each side.
NEAR = 10
# The smallest share that counts for anything.
FLOOR = 1e-4
# An earlier entity with the same word gets this much, even if the resolver has not considered it.
SAME_WORD = 0.01
# A chain that was cut in two has ended when its rest begins.
IF_NOT_ENDED = 0.15


class OfFirst(NamedTuple):
    """A first mention, against the earlier entity that its own is most like."""

    for_new: float
    for_other: float
    for_any: float
    followers_for_other: float
    other_has_ended: bool
    shares_word: bool
    followers_share_words: float
    shares_wording: bool
    entities_with_word: float
    sentences_apart: float
    followers: float
    is_pronoun: bool
    is_found: bool


class OfLater(NamedTuple):
    """A later mention, against its own entity and the other one that it is most like. Its group is
    itself with the later mentions that go with it, and not with the rest of its entity."""

    for_own: float
    for_other: float
    for_new: float
    from_own: float
    from_other: float
    between_group_and_rest: float
    previous_for_own: float
    own_is_candidate: bool
    resolver_agrees: float
    word_came_before: bool
    word_comes_again: float
    other_number: float
    other_gender: float
    other_bearer: float
    sentences_apart: float
    earlier: float
    group: float
    rest_goes_on: bool
    is_pronoun: bool
    is_found: bool
    previous_is_found: bool


class Partition:
    """Gold's mentions with an entity for each, which in training has planted slips."""

    def __init__(self, votes: Votes, entities: Sequence[Hashable]) -> None:
        self.votes = votes
        self.entity = entities
        self.members: dict[Hashable, list[int]] = defaultdict(list)
        self.place: list[int] = []
        self._last_with_word: list[list[int]] = []
        self._entities_with: dict[str, set[Hashable]] = defaultdict(set)
        with_word: dict[str, list[int]] = defaultdict(list)
        for mention, (entity, word) in enumerate(zip(entities, votes.word, strict=True)):
            self.place.append(len(self.members[entity]))
            self.members[entity].append(mention)
            self._last_with_word.append(with_word[word][-3:])
            with_word[word].append(mention)
            self._entities_with[word].add(entity)
        self.given = [self._by_entity(given.items()) for given in votes.given]
        self.received = [self._by_entity(received.items()) for received in votes.received]
        self._traits = [votes.trait("ENTITY", name) for name in ("number", "gender", "bearer")]

    def before(self, mention: int) -> list[int]:
        place = self.place[mention]
        return self.members[self.entity[mention]][max(place - NEAR, 0) : place]

    def after(self, mention: int) -> list[int]:
        place = self.place[mention] + 1
        return self.members[self.entity[mention]][place : place + NEAR]

    def rival(self, mention: int) -> Hashable | None:
        """The other entity that it gives the most to and gets the most from."""
        both = self._by_entity(
            [*self.votes.given[mention].items(), *self.votes.received[mention].items()]
        )
        both.pop(self.entity[mention], None)
        return max(both, key=both.__getitem__, default=None)

    def twin(self, first: int) -> Hashable | None:
        """The earlier entity that is most like the one that begins here."""
        given = self._given_backwards(first)
        for entity in given:
            given[entity] += self.given[first][entity]
            given[entity] *= 1 if self.members[entity][-1] < first else IF_NOT_ENDED
        return max(given, key=given.__getitem__, default=None)

    def group(self, mention: int, later: Iterable[int]) -> list[int]:
        """It, and those of the `later` mentions that give more to the group than to the rest."""
        group, entity = {mention}, self.entity[mention]
        for other in later:
            for_group = sum(v for one, v in self.votes.given[other].items() if one in group)
            if 2 * for_group > self.given[other][entity]:
                group.add(other)
        return sorted(group)

    def of_first(self, mention: int) -> OfFirst | None:
        """None if no earlier entity is at all like its own."""
        votes, twin, after = self.votes, self.twin(mention), self.after(mention)
        if twin is None:
            return None
        members = self.members[twin]
        end = bisect_left(members, mention)
        others = members[max(end - NEAR, 0) : end]
        words, for_other = {votes.word[other] for other in others}, self.given[mention][twin]
        return OfFirst(
            for_new=_log(votes.new[mention]),
            for_other=_log(for_other),
            for_any=_log(sum(votes.given[mention].values())),
            followers_for_other=_log(self._given_backwards(mention)[twin] - for_other),
            other_has_ended=members[-1] < mention,
            shares_word=votes.word[mention] in words,
            followers_share_words=_share(votes.word[one] in words for one in (mention, *after)),
            shares_wording=votes.wording[mention] in (votes.wording[other] for other in others),
            entities_with_word=log(len(self._entities_with[votes.word[mention]])),
            sentences_apart=log1p(votes.sentence[mention] - votes.sentence[others[-1]]),
            followers=log1p(len(after)),
            is_pronoun=votes.is_pronoun[mention],
            is_found=votes.phrase[mention] != NOTHING,
        )

    def of_later(self, mention: int) -> OfLater:
        votes, entity, rival = self.votes, self.entity[mention], self.rival(mention)
        before, after, word = self.before(mention), self.after(mention), votes.word[mention]
        previous, group, chain = before[-1], self.group(mention, after), votes.chain[mention]
        rest = {*before, *after}.difference(group)
        between = (
            share
            for one in group
            for other, share in (*votes.given[one].items(), *votes.received[one].items())
            if self.entity[other] == entity and other not in group
        )
        number, gender, bearer = (_differing(trait, mention, before) for trait in self._traits)
        return OfLater(
            for_own=_log(self.given[mention][entity]),
            for_other=_log(self.given[mention][rival]),
            for_new=_log(votes.new[mention]),
            from_own=_log(self.received[mention][entity]),
            from_other=_log(self.received[mention][rival]),
            between_group_and_rest=_log(sum(between)),
            previous_for_own=_log(self.given[previous][entity]) if len(before) > 1 else 1,
            own_is_candidate=self.given[mention][entity] > 0,
            resolver_agrees=_share(votes.chain[one] == chain != NOTHING for one in before),
            word_came_before=any(votes.word[one] == word for one in before),
            word_comes_again=log1p(sum(votes.word[one] == word for one in after)),
            other_number=number,
            other_gender=gender,
            other_bearer=bearer,
            sentences_apart=log1p(votes.sentence[mention] - votes.sentence[previous]),
            earlier=log1p(len(before)),
            group=log1p(len(group)),
            rest_goes_on=max(rest) > mention,
            is_pronoun=votes.is_pronoun[mention],
            is_found=votes.phrase[mention] != NOTHING,
            previous_is_found=votes.phrase[previous] != NOTHING,
        )

    def _given_backwards(self, first: int) -> dict[Hashable, float]:
        """By the entity's first few mentions, to those before them all."""
        given = (
            pair for one in (first, *self.after(first)) for pair in self.votes.given[one].items()
        )
        alike = ((other, SAME_WORD) for other in self._last_with_word[first])
        return self._by_entity(pair for pair in (*given, *alike) if pair[0] < first)

    def _by_entity(self, shares: Iterable[tuple[int, float]]) -> dict[Hashable, float]:
        totals: dict[Hashable, float] = defaultdict(float)
        for mention, share in shares:
            totals[self.entity[mention]] += share
        return totals


def _log(share: float) -> float:
    return log(max(share, 0) + FLOOR)


def _share(verdicts: Iterable[bool]) -> float:
    counts = Counter(verdicts)
    return counts[True] / counts.total()


def _differing(trait: Sequence[int], mention: int, others: Iterable[int]) -> float:
    """The share of those that have another value, or −1 if that is unknown."""
    known = [trait[other] for other in others if trait[other] != NOTHING]
    if trait[mention] == NOTHING or not known:
        return -1
    return _share(value != trait[mention] for value in known)
