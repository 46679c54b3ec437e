"""Success rate and resolution etiquette (section 4 of the paper)."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from marscope.core.arrays import Bools, Ints


@dataclass(frozen=True)
class Scores:
    """Of the P pronouns with gold, A have an earlier noun phrase as antecedent and N have not."""

    A: int
    N: int
    correct_A: int
    correct_N: int
    unknown: int

    @property
    def P(self) -> int:
        return self.A + self.N

    @property
    def SR(self) -> float | None:
        """Success rate in percent, or None if no pronoun has an antecedent in gold."""
        return percent(self.correct_A, self.A)

    @property
    def RE(self) -> float | None:
        """Resolution etiquette in percent, or None if no pronoun has gold."""
        return percent(self.correct_A + self.correct_N, self.P)

    @property
    def errors(self) -> int:
        return self.P - self.correct_A - self.correct_N

    def to_json(self) -> dict[str, object]:
        rates = {"SR": self.SR, "RE": self.RE}
        rounded = {name: rate and round(rate, 2) for name, rate in rates.items()}
        return {**rounded, "P": self.P, **vars(self)}


def pool(parts: Iterable[Scores]) -> Scores:
    parts = list(parts)
    return Scores(
        A=sum(part.A for part in parts),
        N=sum(part.N for part in parts),
        correct_A=sum(part.correct_A for part in parts),
        correct_N=sum(part.correct_N for part in parts),
        unknown=sum(part.unknown for part in parts),
    )


def percent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


@dataclass(frozen=True, eq=False)
class Verdicts:
    """For each pronoun: whether gold can judge the answer, whether that gold is an antecedent,
    and whether the answer is right."""

    known: Bools
    anaphoric: Bools
    correct: Bools

    @property
    def wrong(self) -> Bools:
        return self.known & ~self.correct

    def scores(self, pronouns: slice | Bools | Ints = slice(None)) -> Scores:
        known = self.known[pronouns]
        anaphoric = self.anaphoric[pronouns]
        correct = self.correct[pronouns]
        return Scores(
            A=_count(anaphoric),
            N=_count(known & ~anaphoric),
            correct_A=_count(correct & anaphoric),
            correct_N=_count(correct & ~anaphoric),
            unknown=_count(~known),
        )


@dataclass(frozen=True)
class Change:
    """What a switch or an edit did: points of SR and RE, and pronouns fixed and broken."""

    success: float
    etiquette: float
    fixed: int
    broken: int


def compare(before: Verdicts, after: Verdicts, among: Bools) -> Change:
    old, new = before.scores(among), after.scores(among)
    return Change(
        success=_gain(old.SR, new.SR),
        etiquette=_gain(old.RE, new.RE),
        fixed=_count(before.wrong & after.correct & among),
        broken=_count(before.correct & after.wrong & among),
    )


def _count(mask: Bools) -> int:
    return int(np.count_nonzero(mask))


def _gain(old: float | None, new: float | None) -> float:
    return 0 if old is None or new is None else new - old
