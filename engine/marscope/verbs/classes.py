"""The classes of verbs, and what the paper's method alone makes of each verb and its roles."""

from collections.abc import Mapping
from enum import IntEnum, StrEnum
from functools import cache
from typing import NamedTuple

from marscope.core.folders import DATA, rows_of
from marscope.language.arguments import Position

SHIPPED_CLASSES = DATA / "verb-classes.tsv.gz"
FEWEST_USES = 10


class VerbClass(StrEnum):
    UNERGATIVE = "unergative"
    UNACCUSATIVE = "unaccusative"
    OBJECT_DROP = "object-drop"
    INTRANSITIVE = "intransitive"
    TRANSITIVE = "transitive"
    STATIVE = "stative"
    SUBJECT_EXPERIENCER = "subject-experiencer"
    OBJECT_EXPERIENCER = "object-experiencer"


class Theta(IntEnum):
    """A thematic role."""

    NONE = 0
    AGENT = 1
    THEME = 2
    CAUSER = 3

    def __str__(self) -> str:
        return self.name.lower()


POSITIONS = (Position.INTRANSITIVE_SUBJECT, Position.TRANSITIVE_SUBJECT, Position.OBJECT)
# The role that each of the paper's classes gives in each of those positions.
ROLES = {
    VerbClass.UNERGATIVE: (Theta.AGENT, Theta.CAUSER, Theta.AGENT),
    VerbClass.UNACCUSATIVE: (Theta.THEME, Theta.CAUSER, Theta.THEME),
    VerbClass.OBJECT_DROP: (Theta.AGENT, Theta.AGENT, Theta.THEME),
}
EXAMPLES = {
    VerbClass.UNERGATIVE: "The horse raced. The jockey raced the horse.",
    VerbClass.UNACCUSATIVE: "The butter melted. The cook melted the butter.",
    VerbClass.OBJECT_DROP: "The boy washed. The boy washed the hall.",
    VerbClass.INTRANSITIVE: "The dog barked. The plant died.",
    VerbClass.TRANSITIVE: "She made a table. She said that it was oak.",
    VerbClass.STATIVE: "She has a lamp. It costs ten pounds.",
    VerbClass.SUBJECT_EXPERIENCER: "The child fears the dark.",
    VerbClass.OBJECT_EXPERIENCER: "The dark frightens the child.",
}


def role_given(verb_class: VerbClass | None, position: Position) -> Theta:
    if verb_class is None or verb_class not in ROLES or position is Position.OTHER:
        return Theta.NONE
    return ROLES[verb_class][POSITIONS.index(position)]


def too_rare(fewest_uses: int = FEWEST_USES) -> str:
    return f"too rare: under {fewest_uses} uses counted"


class Classification(NamedTuple):
    """A class with its probability, or else the reason for none. A user's has no probability."""

    verb_class: VerbClass | None
    probability: float | None = None
    reason: str = ""

    def __str__(self) -> str:
        if self.reason:
            return f"{self.verb_class or 'no class'}, {self.reason}"
        return f"{self.verb_class} {self.probability:.2f}"


class Correction(NamedTuple):
    """The class that a user gives to a verb, in place of the classifier's."""

    verb: str
    verb_class: VerbClass | None


Corrections = Mapping[str, VerbClass | None]


def classification_of(verb: str, corrections: Corrections) -> Classification:
    """By the paper's method, which THEME reads. The roles on screen come from the lexicon."""
    if verb in corrections:
        return Classification(corrections[verb], reason="corrected")
    return shipped_classifications().get(verb, Classification(None, reason=too_rare()))


@cache
def shipped_classifications() -> dict[str, Classification]:
    """What the classifier says of the shipped counts, kept so that a review need not train it."""
    classifications = {}
    for verb, class_name, probability, reason in rows_of(SHIPPED_CLASSES):
        if class_name:
            classifications[verb] = Classification(VerbClass(class_name), float(probability))
        else:
            classifications[verb] = Classification(None, reason=reason)
    return classifications
