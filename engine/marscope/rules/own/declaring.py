"""The decorators that `import marscope` offers. They check all that the package's own take on
trust. docs/rules.md describes them."""

import inspect
import re
import reprlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, partial
from numbers import Real

from marscope.core.document import Scope
from marscope.core.errors import MarscopeError
from marscope.rules.own.mistakes import Function, Guarded
from marscope.scoring.fingerprint import digest, unique
from marscope.scoring.indicators import Finding, Judge, JudgedIndicator
from marscope.scoring.rules import CandidateFilter, OwnRule, Rule, Veto, about
from marscope.scoring.settings import MAX_SCORE
from marscope.scoring.terms import Outcome

ID = re.compile(r"\w[\w-]*")

_declared: ContextVar[list[OwnRule] | None] = ContextVar("declared", default=None)


class OwnIndicator(JudgedIndicator):
    @cached_property
    def fingerprint(self) -> str:
        """A column has the places of the outcomes, and not their scores."""
        return digest(self.id, self.digest, *(outcome.id for outcome in self.outcomes))


def indicator(
    id_: str, name: str, /, *, mentions: str = "pronouns", **scores: float
) -> Callable[[Judge], OwnRule]:
    """Declare a function of a pronoun, a candidate and their text as an indicator.

    Each further keyword is an outcome with its score. The function returns a `Finding`, or None
    for the first outcome. With `mentions="all"`, it joins the rules for all mentions.
    """
    _check_names(id_, name, mentions)
    if len(scores) < 2:
        raise MarscopeError(
            f"{id_} needs two outcomes or more, as in no=0, yes=1; the first stands when it "
            "returns nothing"
        )
    outcomes = tuple(Outcome(key, key, _score(id_, key, score)) for key, score in scores.items())

    def declare(judge: Judge) -> OwnRule:
        _check_function(id_, judge)
        guarded = Guarded(id_, judge, partial(_finding, tuple(scores)), judge.__code__.co_filename)
        rule = OwnIndicator(id_, name, about(judge) or name, outcomes, guarded, digest=unique())
        return _own(rule, mentions, judge)

    return declare


def candidate_filter(
    id_: str, name: str, /, *, mentions: str = "pronouns"
) -> Callable[[Veto], OwnRule]:
    """Declare a function of a pronoun, a candidate and their text as a filter.

    It returns a reason in words to rule the candidate out, or None to let it pass.
    """
    _check_names(id_, name, mentions)

    def declare(veto: Veto) -> OwnRule:
        _check_function(id_, veto)
        guarded = Guarded(id_, veto, _reason, veto.__code__.co_filename)
        rule = CandidateFilter(id_, name, about(veto) or name, guarded, digest=unique())
        return _own(rule, mentions, veto)

    return declare


@contextmanager
def declarations() -> Iterator[list[OwnRule]]:
    """The rules that are declared meanwhile, even if two functions have one name."""
    declared: list[OwnRule] = []
    token = _declared.set(declared)
    try:
        yield declared
    finally:
        _declared.reset(token)


def _own(rule: Rule, mentions: str, function: Function) -> OwnRule:
    code = function.__code__
    own = OwnRule(rule, Scope(mentions), code.co_filename, code.co_firstlineno)
    if (declared := _declared.get()) is not None:
        declared.append(own)
    return own


# What is declared


def _check_names(id_: object, name: object, mentions: object) -> None:
    if not isinstance(id_, str) or not ID.fullmatch(id_):
        raise MarscopeError(f"a rule's id is one word, such as PAREN, and not {id_!r}")
    if not isinstance(name, str) or not name.strip():
        raise MarscopeError(f"after its id, {id_} needs a name in words")
    if mentions not in list(Scope):
        raise MarscopeError(f"mentions is “pronouns” or “all”, not “{mentions}”")


def _score(id_: str, outcome: str, score: object) -> float:
    if not isinstance(score, Real) or not abs(float(score)) <= MAX_SCORE:
        raise MarscopeError(
            f"{id_} scores {score!r} for “{outcome}”; give a number from −{MAX_SCORE} to "
            f"{MAX_SCORE}"
        )
    return float(score)


def _check_function(id_: str, function: object) -> None:
    if not inspect.isfunction(function):
        raise MarscopeError(f"{id_} must stand directly above a function's “def”")
    try:
        inspect.signature(function).bind("pronoun", "candidate", "text")
    except TypeError:
        raise MarscopeError(f"{id_} must take three arguments: pronoun, candidate, text") from None


# What is returned


def _finding(outcomes: Collection[str], reply: object) -> Finding:
    if not isinstance(reply, Finding):
        raise MarscopeError(
            f"an indicator returns Finding(outcome, reason) or None, not {reprlib.repr(reply)}"
        )
    if reply.outcome not in outcomes:
        raise MarscopeError(
            f"the outcome “{reply.outcome}” is not declared; choose from {', '.join(outcomes)}"
        )
    return Finding(reply.outcome, _on_one_line(reply.reason))


def _reason(reply: object) -> str:
    if not isinstance(reply, str):
        raise MarscopeError(
            f"a filter returns its reason in words, or None, not {reprlib.repr(reply)}"
        )
    return _on_one_line(reply)


def _on_one_line(reason: object) -> str:
    return " ".join(str(reason).split())
