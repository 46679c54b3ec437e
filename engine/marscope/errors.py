"""The one exception that users are meant to see."""


class MarscopeError(Exception):
    """Something the user can mend. The message is one line: the place, the cause and the mend."""


class FormatError(MarscopeError):
    """A fault in a file's content, raised by a reader that does not know the file's name."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")
