"""What an annotator can say of a document. `gold` applies it."""

from bisect import bisect_left
from dataclasses import dataclass
from enum import StrEnum

from marscope.core.document import Category, Mention, Scope, Span, Spans


class Action(StrEnum):
    """What an edit does with its mention."""

    CONFIRM = "confirm"  # Leaves it where it is.
    LINK = "link"  # Moves it to the entity of its antecedent. Several make a split antecedent.
    UNLINK = "unlink"  # Takes a pronoun out of its entity.
    SPLIT = "split"  # Moves it to a new entity, with the `antecedents`, or with all `later` ones.
    ADD = "add"  # Makes it a mention, in an entity of its own unless it has one.
    REMOVE = "remove"  # Says that it is no mention.
    MERGE = "merge"  # Joins its entity with that of its antecedent.
    RESIZE = "resize"  # Gives it the spans of its antecedent.
    DESCRIBE = "describe"  # Gives its entity a `name` and a `type`.
    RELATE = "relate"  # Relates its entity to its antecedent's. An empty `type` parts them.
    ATTRIBUTE = "attribute"  # Gives its attribute `name` the value `type`, or takes it away.
    REMARK = "remark"  # Sets `unsure` and `note`.
    SIGN_OFF = "sign off"  # Says that the document is complete for a `scope`.
    DISMISS = "dismiss"  # Says that gold is right, despite the findings whose subject is `type`.
    DISPUTE = "dispute"  # Makes it unknown. Only final gold has these, and no file.


# These say where a mention belongs, so each takes the place of the one before.
DECISIONS = (Action.CONFIRM, Action.LINK, Action.UNLINK, Action.SPLIT, Action.ADD, Action.REMOVE)
# The mention of an edit that is about no words.
WHOLE_DOCUMENT = Mention((Span(0, 0),), (Span(0, 0),))


@dataclass(frozen=True)
class Edit:
    """An edit names mentions, each with its head, and never an entity.

    `suggested` says that the decision was the system's own answer, and `blind` that it was made
    with the answers hidden. A sign-off does not cover the `unsigned` text, which has been added
    or changed since. A judge's edit has a checksum of what was `seen` of the annotators' work.
    """

    action: Action
    mention: Mention
    antecedents: tuple[Mention, ...] = ()
    category: Category | None = None
    suggested: bool = False
    unsure: bool = False
    note: str = ""
    later: bool = False
    name: str = ""
    type: str = ""
    scope: Scope | None = None
    blind: bool = False
    unsigned: Spans = ()
    seen: str = ""

    @property
    def head(self) -> Span:
        return self.mention.heads[0]

    def covers(self, span: Span) -> bool:
        """For a sign-off."""
        following = bisect_left(self.unsigned, span.end, key=lambda part: part.start)
        return not following or self.unsigned[following - 1].end <= span.start
