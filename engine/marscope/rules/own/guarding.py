"""Take a declared rule as a user's. Its function is guarded, and what it returns is checked."""

import inspect
import reprlib
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from types import FrameType
from typing import Any, Generic, TypeVar

from marscope.core.errors import MarscopeError
from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase
from marscope.rules.own.mistakes import RuleError, described, last_line_in, mistake
from marscope.scoring.declaring import Declared
from marscope.scoring.fingerprint import digest, unique
from marscope.scoring.indicators import Finding, JudgedIndicator
from marscope.scoring.rules import CandidateFilter, OwnRule, Rule
from marscope.scoring.terms import Outcome

Reply = TypeVar("Reply")
# One candidate, or for the row "no antecedent" all of them.
Asked = Phrase | list[Phrase]
Function = Callable[..., object]

MOST_WORDS_QUOTED = 8


class OwnIndicator(JudgedIndicator):
    @cached_property
    def fingerprint(self) -> str:
        """A column has the places of the outcomes, and not their scores."""
        outcomes = (outcome.id for outcome in self.outcomes)
        return digest(self.id, self.digest, str(self.of_no_antecedent), *outcomes)


def as_own(rule: Declared) -> OwnRule:
    """Nothing is cached for it yet: a notebook may have changed a constant since the last call."""
    function = function_of(rule)
    file, line = function.__code__.co_filename, function.__code__.co_firstlineno
    try:
        inspect.signature(function).bind("pronoun", "candidate", "text")
    except TypeError:
        second = "candidates" if scores_no_antecedent(rule) else "candidate"
        problem = f"{rule.id} must take three arguments: pronoun, {second}, text"
        raise mistake(file, line, problem) from None

    guarded: Rule
    if isinstance(rule, CandidateFilter):
        guarded = replace(rule, veto=Guarded(rule.id, function, _reason, file))
    else:
        # A user's scores are a guess, so they have no signs that fitting must keep.
        outcomes = tuple(Outcome(one.id, one.label, float(one.score)) for one in rule.outcomes)
        judge = Guarded(rule.id, function, partial(_finding, [one.id for one in outcomes]), file)
        guarded = OwnIndicator(
            rule.id,
            rule.name,
            rule.about,
            outcomes,
            judge,
            scope=rule.scope,
            of_no_antecedent=rule.of_no_antecedent,
        )
    return OwnRule(replace(guarded, digest=unique()), file, line)


def scores_no_antecedent(rule: Rule) -> bool:
    return isinstance(rule, JudgedIndicator) and rule.of_no_antecedent


def function_of(rule: Declared) -> Function:
    return rule.veto if isinstance(rule, CandidateFilter) else rule.judge


@dataclass(frozen=True)
class Guarded(Generic[Reply]):
    """A user's function. `accept` takes its reply, and raises MarscopeError if that is wrong.
    The `file` is kept because code that is sent to a worker loses the name of its own."""

    id: str
    function: Function
    accept: Callable[[object], Reply]
    file: str

    def __call__(self, anaphor: Phrase, candidate: Asked, text: Discourse) -> Reply | None:
        if isinstance(candidate, list):
            candidate = candidate.copy()  # Other rules get the same list.
        try:
            reply = self.function(anaphor, candidate, text)
        except (Exception, SystemExit) as error:
            line = last_line_in(self.function.__code__.co_filename, error)
            raise self._mistake(line, described(error), anaphor, candidate, text) from error
        if reply is None or reply is False:
            return None
        try:
            return self.accept(reply)
        except MarscopeError as error:
            line = self._line_of_return(anaphor, candidate, text)
            raise self._mistake(line, str(error), anaphor, candidate, text) from None

    def _mistake(
        self, line: int, problem: str, anaphor: Phrase, candidate: Asked, text: Discourse
    ) -> RuleError:
        code, word = self.function.__code__, anaphor.head.index
        problem += f"; {self.id} met this "
        if isinstance(candidate, Phrase):
            problem += f"with the candidate “{_quoted(candidate, text)}” "
        problem += f"for “{_quoted(anaphor, text)}”, word {word}"
        return mistake(self.file, line or code.co_firstlineno, problem, word)

    def _line_of_return(self, *arguments: Any) -> int:
        """A wrong reply leaves no traceback, so the function is asked again, and watched."""
        line = 0

        def watch(frame: FrameType, event: str, value: object) -> None:
            nonlocal line
            if event == "return" and frame.f_code is self.function.__code__:
                line = frame.f_lineno

        earlier = sys.getprofile()
        sys.setprofile(watch)
        try:
            with suppress(Exception):
                self.function(*arguments)
        finally:
            sys.setprofile(earlier)
        return line


def _quoted(phrase: Phrase, text: Discourse) -> str:
    forms = [word.form for word in text.words_of(phrase)]
    if len(forms) > MOST_WORDS_QUOTED:
        forms[MOST_WORDS_QUOTED:] = ["…"]
    return " ".join(forms)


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
