"""Declare a function as a rule. Users have `indicator`, `no_antecedent`, `candidate_filter`
and `phenomenon`, so these check all that they are given. docs/rules.md describes them."""

import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from marscope.core.errors import MarscopeError
from marscope.scoring.indicators import Count, Finding, JudgedIndicator, LiveIndicator, Prepare
from marscope.scoring.pairs import Question
from marscope.scoring.preset import MAX_SCORE, scope_named
from marscope.scoring.rules import CandidateFilter, Veto
from marscope.scoring.terms import Outcome

Judge = Question[Finding | None]
Declared = JudgedIndicator | CandidateFilter

ID = re.compile(r"\w[\w-]*")


@dataclass(frozen=True)
class Phenomenon:
    """A property of the text and its gold. `holds` is asked about a `GoldMention`."""

    id: str
    about: str
    example: str
    needs_english: bool
    holds: Callable[[Any], object]

    def __call__(self, mention: Any) -> bool:
        return bool(self.holds(mention))


_declared: ContextVar[list[Declared] | None] = ContextVar("declared", default=None)


def indicator(
    id_: str, name: str, /, *, mentions: str = "pronouns", **scores: float
) -> Callable[[Judge], JudgedIndicator]:
    """Declare a function of a pronoun, a candidate and their text as an indicator.

    Each further keyword is an outcome with its score. The function returns a `Finding`, or None
    for the first outcome. With `mentions="all"`, it joins the rules for all mentions.
    """
    return _judged(id_, name, mentions, scores, of_no_antecedent=False)


def no_antecedent(
    id_: str, name: str, /, *, mentions: str = "pronouns", **scores: float
) -> Callable[[Judge], JudgedIndicator]:
    """Declare a function of a pronoun, the list of its candidates and their text as an indicator
    that scores the row "no antecedent". With `mentions="all"`, that is "a new entity".
    """
    declare = _judged(id_, name, mentions, scores, of_no_antecedent=True)
    first, score = next(iter(scores.items()))
    if score:
        raise MarscopeError(
            f"the first outcome of {id_} stands for all the other rows too, so write {first}=0"
        )
    return declare


def _judged(
    id_: str, name: str, mentions: str, scores: dict[str, float], of_no_antecedent: bool
) -> Callable[[Judge], JudgedIndicator]:
    _check_names(id_, name)
    scope = scope_named(mentions)
    if len(scores) < 2:
        raise MarscopeError(
            f"{id_} needs two outcomes or more, as in no=0, yes=1; the first stands when it "
            "returns nothing"
        )
    outcomes = tuple(_outcome(id_, key, score) for key, score in scores.items())

    def declare(judge: Judge) -> JudgedIndicator:
        about = _about(id_, judge) or name
        rule = JudgedIndicator(
            id_, name, about, outcomes, judge, scope=scope, of_no_antecedent=of_no_antecedent
        )
        _record(rule)
        return rule

    return declare


def candidate_filter(
    id_: str, name: str, /, *, mentions: str = "pronouns"
) -> Callable[[Veto], CandidateFilter]:
    """Declare a function of a pronoun, a candidate and their text as a filter.

    It returns a reason in words to rule the candidate out, or None to let it pass.
    """
    _check_names(id_, name)
    scope = scope_named(mentions)

    def declare(veto: Veto) -> CandidateFilter:
        rule = CandidateFilter(id_, name, _about(id_, veto) or name, veto, scope=scope)
        _record(rule)
        return rule

    return declare


def phenomenon(
    id_: str, example: str = "", *, needs_english: bool = False
) -> Callable[[Callable[[Any], object]], Phenomenon]:
    """Declare a function of a mention as a phenomenon. Its docstring says what it is."""
    if not isinstance(id_, str) or not ID.fullmatch(id_):
        raise MarscopeError('a phenomenon\'s id is one word, as in @phenomenon("in-a-question")')
    return lambda holds: Phenomenon(id_.lower(), _about(id_, holds), example, needs_english, holds)


def live_indicator(
    id_: str,
    name: str,
    *,
    reads_answers: bool,
    prepare: Prepare | None = None,
    of_dead_ends: bool = False,
    **declared: tuple[float, str],
) -> Callable[[Count], LiveIndicator]:
    """Each further keyword is an outcome with its default score and its reason."""
    outcomes = tuple(_outcome(id_, key, score) for key, (score, _) in declared.items())
    templates = tuple(template for _, template in declared.values())
    return lambda count: LiveIndicator(
        id_,
        name,
        _about(id_, count),
        outcomes,
        count,
        prepare,
        templates,
        of_dead_ends,
        reads_answers=reads_answers,
    )


@contextmanager
def declarations() -> Iterator[list[Declared]]:
    """The rules that are declared meanwhile, even if two functions have one name."""
    declared: list[Declared] = []
    token = _declared.set(declared)
    try:
        yield declared
    finally:
        _declared.reset(token)


def _record(rule: Declared) -> None:
    if (declared := _declared.get()) is not None:
        declared.append(rule)


def _check_names(id_: object, name: object) -> None:
    if not isinstance(id_, str) or not ID.fullmatch(id_):
        raise MarscopeError(f"a rule's id is one word, such as PAREN, and not {id_!r}")
    if not isinstance(name, str) or not name.strip():
        raise MarscopeError(f"after its id, {id_} needs a name in words")


def _outcome(id_: str, outcome: str, score: float) -> Outcome:
    """The default score says which way the outcome speaks."""
    if not isinstance(score, Real) or not abs(score) <= MAX_SCORE:
        raise MarscopeError(
            f"{id_} scores {score!r} for “{outcome}”; give a number from −{MAX_SCORE} to "
            f"{MAX_SCORE}"
        )
    return Outcome(outcome, outcome, score, sign=int(np.sign(float(score))))


def _about(id_: str, function: object) -> str:
    """A rule's docstring is its help text."""
    if not inspect.isfunction(function):
        raise MarscopeError(f"{id_} must stand directly above a function's “def”")
    return " ".join((inspect.getdoc(function) or "").split())
