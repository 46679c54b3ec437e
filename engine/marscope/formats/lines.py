"""The lines of a file that a writer changes in place."""

import re
from collections.abc import Iterator

LINE_END = re.compile(r"(\r\n|\r|\n)")


class FileLines:
    """Lines are numbered from 1, and no change moves a number. Each keeps its own line end."""

    def __init__(self, text: str) -> None:
        pieces = LINE_END.split(text)
        self._lines = pieces[::2]
        self._ends = [*pieces[1::2], ""]
        self._usual_end = self._ends[0] or "\n"

    def __getitem__(self, number: int) -> str:
        return self._lines[number - 1]

    def __setitem__(self, number: int, line: str) -> None:
        self._lines[number - 1] = line

    def __iter__(self) -> Iterator[str]:
        return iter(self._lines)

    def drop(self, number: int) -> None:
        self._lines[number - 1] = ""
        self._ends[number - 1] = ""

    def put_before(self, number: int, line: str) -> None:
        self[number] = line + self._usual_end + self[number]

    def put_after(self, number: int, line: str) -> None:
        self[number] += self._usual_end + line

    def append(self, line: str) -> int:
        """Returns the new line's number."""
        if self._lines[-1] and not self._ends[-1]:
            self._ends[-1] = self._usual_end
        self._lines.append(line)
        self._ends.append(self._usual_end)
        return len(self._lines)

    @property
    def unified(self) -> str:
        """The text for a reader, with every line still at its number."""
        return "\n".join(self._lines)

    def __str__(self) -> str:
        return "".join(line + end for line, end in zip(self._lines, self._ends, strict=True))
