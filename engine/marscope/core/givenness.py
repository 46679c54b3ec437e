"""Attributes that say where a mention stands in its chain, so that an edit can make them false."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

from marscope.core.document import Mention, Spans

# Such as GUM's `infstat`. What is accessible has not been mentioned before.
INFORMATION_STATUS = re.compile(r"inf.*stat.*|status", re.IGNORECASE)
GIVEN = ("giv", "old")
NOT_GIVEN = ("new", "acc")
# GUM's kind of link, and its value for a singleton.
LINK = "link"
NO_LINK = "sgl"


class ChainPosition(NamedTuple):
    is_first: bool
    is_alone: bool

    @classmethod
    def of(cls, spans: Spans, chain: Sequence[Mention]) -> Self:
        return cls(chain[0].spans == spans, len(chain) == 1)


def is_outdated(name: str, value: str, old: ChainPosition, new: ChainPosition) -> bool:
    """Only a change counts, since a file may have its own reasons for a value."""
    if INFORMATION_STATUS.fullmatch(name) and old.is_first != new.is_first:
        return value.lower().startswith(GIVEN if new.is_first else NOT_GIVEN)
    if name == LINK and old.is_alone != new.is_alone:
        return (value == NO_LINK) != new.is_alone
    return False
