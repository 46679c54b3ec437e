"""What every rule is, and the rules that are not indicators: filters and tie-breaks."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from marscope.core.arrays import Bools, Ints
from marscope.core.document import Scope
from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase
from marscope.scoring.decisions import Decisions
from marscope.scoring.fingerprint import digest, name_of
from marscope.scoring.pairs import Pairs
from marscope.scoring.tables import Column, Reasons

# A tie-break gives each candidate a precedence below this.
PRECEDENCES = 2**14


@dataclass(frozen=True, eq=False)
class Rule(ABC):
    """`source` names the classifier behind the rule, if it has one. `digest` stands for what the
    rule has from outside the package: a user's classifier, or a user's code. `scope` says which
    stage a user's rule joins; a built-in rule stands wherever a preset lists it."""

    id: str
    name: str
    about: str
    source: str = field(default="", kw_only=True)
    digest: str = field(default="", kw_only=True)
    scope: Scope = field(default=Scope.PRONOUNS, kw_only=True)
    needs_language_model: bool = field(default=False, kw_only=True)

    @abstractmethod
    def examine(self, pairs: Pairs) -> Column:
        """All that the rule needs of a document, whatever the preset. It is cached."""

    @cached_property
    def fingerprint(self) -> str:
        """Rules that have the same one make the same column."""
        code = map(name_of, filter(callable, (type(self), *vars(self).values())))
        return digest(self.id, self.name, self.about, self.source, self.digest, *code)

    def __getstate__(self) -> dict[str, Any]:
        """A worker must stamp its column as this process would."""
        return {**vars(self), "fingerprint": self.fingerprint}


@dataclass(frozen=True, eq=False)
class OwnRule:
    """A rule of the user's, with the place of its code. From a file, it also has the digest of its
    `function` alone, and the time when the file was `saved`."""

    rule: Rule
    file: str
    line: int
    function: str = ""
    saved: int = 0

    @property
    def id(self) -> str:
        return self.rule.id


class Anaphoricity(NamedTuple):
    """Whether a phrase has an antecedent at all, the probability that it has, and why."""

    is_anaphoric: bool
    probability: float
    reason: str


@dataclass(frozen=True, eq=False)
class AnaphorFilter(Rule):
    """May leave an anaphor without an antecedent. `classify` gives None to let it pass."""

    classify: Callable[[Phrase, Discourse], Anaphoricity | None]

    def examine(self, pairs: Pairs) -> Column:
        passed = Anaphoricity(True, 1, "")
        found = [self.classify(anaphor, pairs.text) or passed for anaphor in pairs.anaphors]
        arrays = {
            "filtered": np.array([not one.is_anaphoric for one in found], bool),
            "probability": np.array([one.probability for one in found], float),
        }
        return Column(arrays, Reasons.of(one.reason for one in found))


Veto = Callable[[Phrase, Phrase, Discourse], str | None]


@dataclass(frozen=True, eq=False)
class Filter(Rule):
    """Rules candidates out. Its column says which rows are `vetoed`."""

    def vetoes(self, decisions: Decisions, rows: Ints) -> Bools:
        return np.asarray(decisions.tables.columns[self.id]["vetoed"][rows])

    def reasons(self, decisions: Decisions, rows: Ints) -> list[str]:
        """For each row of one document; empty where there is no veto."""
        return decisions.tables.columns[self.id].reasons_at(rows)


@dataclass(frozen=True, eq=False)
class CandidateFilter(Filter):
    """`veto` gives a reason to rule a candidate out."""

    veto: Veto

    def examine(self, pairs: Pairs) -> Column:
        replies, row_reply = pairs.ask(self.veto)
        is_veto = np.array([bool(reply) for reply in replies], bool)
        texts = [reply or "" for reply in replies]
        return Column({"vetoed": is_veto[row_reply]}, Reasons(texts, row_reply))


@dataclass(frozen=True, eq=False)
class TieBreak(Rule):
    """Of candidates with the same total, the one of highest `precedence` wins, and then the most
    recent. It has no switch."""

    precedence: Callable[[Phrase, Phrase, Discourse], int] | None

    def examine(self, pairs: Pairs) -> Column:
        if self.precedence is None:
            return Column({"precedence": np.zeros(pairs.tables.rows, np.int16)})
        replies, row_reply = pairs.ask(self.precedence)
        ranks = np.array([reply or 0 for reply in replies], np.int16)
        return Column({"precedence": ranks[row_reply]})


def tie_break(
    about: str, precedence: Callable[[Phrase, Phrase, Discourse], int] | None = None
) -> TieBreak:
    return TieBreak("ties", "tie-break", about, precedence)


RECENCY = tie_break("by recency")
