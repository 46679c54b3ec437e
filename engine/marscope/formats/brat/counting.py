"""The ways in which tools count the offsets of a text."""

import codecs
import re
from bisect import bisect_left
from itertools import product

MARK = "\ufeff"
TWO_UNITS_LONG = re.compile("[\U00010000-\U0010ffff]")


class Counting:
    """`extra` has the offset of each character that the tool counts as two."""

    def __init__(self, extra: list[int]) -> None:
        self._in_text = sorted(extra)
        self._in_file = [offset + before for before, offset in enumerate(self._in_text)]

    def to_text(self, offset: int) -> int:
        return offset - bisect_left(self._in_file, offset)

    def to_file(self, offset: int) -> int:
        return offset + bisect_left(self._in_text, offset)


def countings(saved_text: str) -> list[Counting]:
    """CR LF may be two characters or one, an emoji one or two, and a byte-order mark none or one.
    The first of each is the most usual."""
    saved = saved_text.removeprefix(MARK)
    returns = [found.start() - before for before, found in enumerate(re.finditer("\r\n", saved))]
    emoji = [found.start() for found in TWO_UNITS_LONG.finditer(saved.replace("\r\n", "\n"))]
    mark = [-1] if saved_text.startswith(MARK) else []
    ways = product(([], mark), ([], emoji), (returns, []))
    return [Counting([*first, *second, *third]) for first, second, third in ways]


def with_mark(text: str, source: bytes) -> str:
    """The decoded text with the byte-order mark that its source has, if any."""
    return MARK + text if source.startswith(codecs.BOM_UTF8) else text
