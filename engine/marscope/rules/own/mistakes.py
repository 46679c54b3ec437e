"""Turn whatever goes wrong in a user's code into one message, with its line and its pronoun."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from difflib import get_close_matches
from types import FrameType
from typing import Any, Generic, TypeVar

from marscope.core.errors import MarscopeError
from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase

Reply = TypeVar("Reply")
Function = Callable[[Phrase, Phrase, Discourse], object]

MOST_WORDS_QUOTED = 8


class RuleError(MarscopeError):
    """A mistake in a user's rule. `word` is the head of the anaphor that met it, if one did, and
    `document` the id of that anaphor's document."""

    file = ""
    line = 0
    word: int | None = None
    document = ""

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        document = f" of {self.document}" if self.document else ""
        return f"{place}: {self.args[0]}{document}"


def mistake(file: str, line: int, problem: str, word: int | None = None) -> RuleError:
    error = RuleError(problem)
    error.file, error.line, error.word = file, line, word
    return error


@contextmanager
def in_document(id_: str) -> Iterator[None]:
    """A rule is shown only the prose, so the document is named here."""
    try:
        yield
    except RuleError as error:
        error.document = id_
        raise


def last_line_in(file: str, error: BaseException) -> int:
    """The last line of the file on the way to the error, or 0."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == file]
    return lines[-1] if lines else 0


def described(error: BaseException) -> str:
    if isinstance(error, MarscopeError):
        return str(error)
    text = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
    if isinstance(error, AttributeError) and error.name and error.obj is not None:
        for meant in get_close_matches(error.name, dir(error.obj), n=1):
            text += f" (did you mean “{meant}”?)"
    return text


@dataclass(frozen=True)
class Guarded(Generic[Reply]):
    """A user's function. `accept` takes its reply, and raises MarscopeError if that is wrong.
    The `file` is kept because code that is sent to a worker loses the name of its own."""

    id: str
    function: Function
    accept: Callable[[object], Reply]
    file: str

    def __call__(self, anaphor: Phrase, candidate: Phrase, text: Discourse) -> Reply | None:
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
        self, line: int, problem: str, anaphor: Phrase, candidate: Phrase, text: Discourse
    ) -> RuleError:
        code, word = self.function.__code__, anaphor.head.index
        problem += (
            f"; {self.id} met this with the candidate “{_quoted(candidate, text)}” "
            f"for “{_quoted(anaphor, text)}”, word {word}"
        )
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
