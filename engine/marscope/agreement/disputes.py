"""A point on which annotators differ, in the form that lists and the judge's screen need."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from marscope.core.document import Mention, Span
from marscope.core.edits import Edit
from marscope.evaluation.corpus import Entry
from marscope.evaluation.key import Key

# Mentions of two entities, of which nobody has said whether they are one.
OpenQuestion = tuple[Mention, Mention]


class Statement(NamedTuple):
    """What one side says, in words. `places` are the mentions that the words name."""

    words: str
    places: tuple[Span, ...] = ()
    note: str = ""
    unsure: bool = False


class Dispute(Protocol):
    """A `key` is the settled gold as it stands, on the same analysis as `entry`."""

    @property
    def entry(self) -> Entry: ...

    @property
    def mention(self) -> Mention: ...

    @property
    def statements(self) -> Sequence[Statement | None]:
        """One for each side, or None if that side has not said."""

    @property
    def question(self) -> OpenQuestion | None: ...

    def mention_in(self, key: Key) -> Mention:
        """With the boundaries that it now has."""

    def is_settled(self, key: Key) -> bool: ...

    def adopting(self, key: Key, side: int) -> list[Edit]:
        """The edits that make a side's statement gold."""


def told_apart(dispute: Dispute) -> list[str | None]:
    """Each side's words. Where they name different mentions alike, their places are added."""
    statements = [statement for statement in dispute.statements if statement]
    outline = dispute.entry.analysis.outline

    def told(statement: Statement) -> str:
        namesakes = (
            other for other in statements if other.words.lower() == statement.words.lower()
        )
        if all(other.places == statement.places for other in namesakes):
            return statement.words
        words = (str(word) for place in statement.places for word in outline.words_in(place)[:1])
        return f"{statement.words} (word {', '.join(words)})"

    return [told(statement) if statement else None for statement in dispute.statements]
