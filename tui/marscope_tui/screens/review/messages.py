"""What the review and the app say to each other about the other screens."""

from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message

from marscope.annotate.bookmark import Bookmark
from marscope.annotate.marker import Marking
from marscope.annotate.session import Session
from marscope.core.edits import Edit
from marscope.pipeline.inputs import Inputs


@dataclass
class MarkingWanted(Message):
    """The user wants to mark some words. `marked` takes the edit that they make."""

    session: Session
    marking: Marking
    marked: Callable[[Edit], None]


@dataclass
class OpeningWanted(Message):
    """The user wants to review these inputs instead, perhaps from a `place` in them."""

    inputs: Inputs
    place: Bookmark | None = None


@dataclass
class ScratchpadWanted(Message):
    """It may begin with this text, and the cursor at this offset in it."""

    text: str
    cursor: int


@dataclass
class ErrorsWanted(Message):
    session: Session


@dataclass
class VerbsWanted(Message):
    session: Session


@dataclass
class ExperimentsWanted(Message):
    session: Session
