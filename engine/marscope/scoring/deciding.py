"""The few terms that decide between a candidate and its rival. A person reads only those, and the
rest are folded."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Protocol

from marscope.core.arrays import NOTHING
from marscope.scoring.breakdown import Candidate
from marscope.scoring.chains import Chains

DECIDING = 3


def rival_of(candidate: Candidate, ranked: Sequence[Candidate], chains: Chains) -> Candidate | None:
    """The leader's rival is the best row that would give another answer. For any other row, it is
    the leader."""
    leader = ranked[0]
    if candidate.phrase != leader.phrase:
        return leader
    answer = _answer(leader, chains)
    return next((other for other in ranked if _answer(other, chains) != answer), None)


def _answer(candidate: Candidate, chains: Chains) -> int:
    """A number that the rows of one entity share."""
    if chains.others:
        if candidate.phrase == NOTHING:
            return NOTHING
        first = int(chains.entities[candidate.phrase])
        return candidate.phrase if first == NOTHING else first
    if candidate.ends_at == NOTHING:
        return NOTHING
    return int(chains.analysis.tables.phrase_entity[candidate.ends_at])


class Scored(Protocol):
    """A term, as a breakdown or an answer has it."""

    @property
    def id(self) -> str | None: ...
    @property
    def score(self) -> float | None: ...
    @property
    def reason(self) -> str: ...


class Side(NamedTuple):
    """What one indicator gives one candidate."""

    score: float = 0
    reason: str = ""


class Difference(NamedTuple):
    id: str
    own: Side
    rival: Side

    @property
    def margin(self) -> float:
        return self.own.score - self.rival.score


class Grounds(NamedTuple):
    """Every term that scores for either candidate, with the greatest difference first."""

    deciding: list[Difference]
    folded: list[Difference]

    @property
    def own_folded(self) -> list[Difference]:
        """The rest of the candidate's own total."""
        return [difference for difference in self.folded if difference.own.score]


def weigh(own: Iterable[Scored], rival: Iterable[Scored], own_rules: Collection[str]) -> Grounds:
    """The terms of a user's `own_rules` are never folded, since they are what the user studies."""
    ours, theirs = _sides(own), _sides(rival)
    found = [
        Difference(id_, ours.get(id_, Side()), theirs.get(id_, Side())) for id_ in ours | theirs
    ]
    lead = sum(one.margin for one in found)
    # Of equal differences, those that speak for the better candidate come first.
    found.sort(key=lambda one: (-abs(one.margin), -one.margin * lead, -abs(one.own.score)))
    scoring = [one for one in found if one.own.score or one.rival.score]
    deciding = scoring[:DECIDING]
    deciding += [one for one in found if one.id in own_rules and one not in deciding]
    return Grounds(deciding, [one for one in scoring if one not in deciding])


def _sides(terms: Iterable[Scored]) -> dict[str, Side]:
    return {term.id or "": Side(term.score or 0, term.reason) for term in terms}
