"""Turn whatever goes wrong in a user's code into one message, with its file and its line."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from marscope.core.errors import MarscopeError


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
