"""The thematic role of one argument in one use of its verb, and how sure that is."""

import math
import tomllib
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from marscope.core.folders import DATA
from marscope.language.valency import Animacy, Argument, ArgumentSlot
from marscope.verbs.classes import VerbClass
from marscope.verbs.lexicon import Sense, Source

WEIGHTS_FILE = DATA / "verb-roles.toml"
# This gives a role to nine in ten of the subjects without an object in GUM train.
LEAST_CONFIDENCE = 0.7
# No count makes a share surer than this, since a verb may have senses that were never seen.
SUREST_SHARE = 0.99
# In the news that PropBank annotates, it is prices that jump and climb. People who do so act.
MOVER_SHARE = 0.8
FEATURES = ("bias", "share", "transitive_share", "animacy", "animacy_if_open")


class ThematicRole(StrEnum):
    AGENT = "agent"
    THEME = "theme"
    CAUSER = "causer"
    EXPERIENCER = "experiencer"
    STIMULUS = "stimulus"
    HOLDER = "holder"
    RECIPIENT = "recipient"


class RoleAssignment(NamedTuple):
    """There is no `role` where the confidence is low."""

    role: ThematicRole | None
    confidence: float


# A subject without an object, a subject with one, and an object. None is decided for each use.
# An unergative's object is more often a place or a distance than a horse that is raced.
ROLES_OF_CLASS: dict[VerbClass, tuple[ThematicRole | None, ThematicRole, ThematicRole]] = {
    VerbClass.UNERGATIVE: (ThematicRole.AGENT, ThematicRole.AGENT, ThematicRole.THEME),
    VerbClass.UNACCUSATIVE: (ThematicRole.THEME, ThematicRole.CAUSER, ThematicRole.THEME),
    VerbClass.OBJECT_DROP: (ThematicRole.AGENT, ThematicRole.AGENT, ThematicRole.THEME),
    VerbClass.INTRANSITIVE: (None, ThematicRole.AGENT, ThematicRole.THEME),
    VerbClass.TRANSITIVE: (ThematicRole.AGENT, ThematicRole.AGENT, ThematicRole.THEME),
    VerbClass.STATIVE: (ThematicRole.THEME, ThematicRole.HOLDER, ThematicRole.THEME),
    VerbClass.SUBJECT_EXPERIENCER: (
        ThematicRole.EXPERIENCER,
        ThematicRole.EXPERIENCER,
        ThematicRole.THEME,
    ),
    VerbClass.OBJECT_EXPERIENCER: (
        ThematicRole.EXPERIENCER,
        ThematicRole.STIMULUS,
        ThematicRole.EXPERIENCER,
    ),
}
RECEIVING = (ArgumentSlot.INDIRECT_OBJECT, ArgumentSlot.PASSIVE_SUBJECT_WITH_OBJECT)
UNDERGOING = (ArgumentSlot.OBJECT, ArgumentSlot.PASSIVE_SUBJECT)


def decide(argument: Argument, sense: Sense) -> RoleAssignment:
    if sense.source is Source.CORRECTION:
        if sense.verb_class is None:
            return RoleAssignment(None, 0)
        if role := _role_by_class(argument.slot, sense.verb_class):
            return RoleAssignment(role, 1)
    role, confidence = likeliest(argument, sense)
    return RoleAssignment(role if confidence >= LEAST_CONFIDENCE else None, confidence)


def _role_by_class(slot: ArgumentSlot, verb_class: VerbClass) -> ThematicRole | None:
    lone_subject, subject, object_ = ROLES_OF_CLASS[verb_class]
    if slot in RECEIVING:
        return ThematicRole.RECIPIENT
    if slot in UNDERGOING:
        return object_
    return subject if slot is ArgumentSlot.SUBJECT_WITH_OBJECT else lone_subject


def likeliest(argument: Argument, sense: Sense) -> tuple[ThematicRole, float]:
    """The confidence is the chance that PropBank would number the argument as the role implies."""
    slot = argument.slot
    usual = chance_of_usual_label(argument, sense)
    if slot in RECEIVING:
        return ThematicRole.RECIPIENT, usual
    if slot in UNDERGOING:
        return _undergoer(argument, sense.verb_class), usual
    # In "it looks good" nobody acts, though PropBank has an ARG0.
    has_predicate = slot is ArgumentSlot.SUBJECT_WITH_PREDICATE
    is_described = has_predicate and not _feels(argument, sense.verb_class)
    if usual < 0.5 or is_described:
        return ThematicRole.THEME, 1 - usual
    return _doer(argument, sense.verb_class), usual


def _feels(argument: Argument, verb_class: VerbClass | None) -> bool:
    return verb_class is VerbClass.SUBJECT_EXPERIENCER and argument.animacy is not Animacy.INANIMATE


def _doer(argument: Argument, verb_class: VerbClass | None) -> ThematicRole:
    has_object = argument.slot is ArgumentSlot.SUBJECT_WITH_OBJECT
    if _feels(argument, verb_class):
        return ThematicRole.EXPERIENCER
    if verb_class is VerbClass.OBJECT_EXPERIENCER:
        is_thing = argument.animacy is Animacy.INANIMATE
        return ThematicRole.STIMULUS if has_object or is_thing else ThematicRole.EXPERIENCER
    if verb_class is VerbClass.STATIVE:
        return ThematicRole.HOLDER
    if has_object and verb_class is VerbClass.UNACCUSATIVE:
        return ThematicRole.CAUSER
    return ThematicRole.AGENT


def _undergoer(argument: Argument, verb_class: VerbClass | None) -> ThematicRole:
    if verb_class is VerbClass.OBJECT_EXPERIENCER and argument.animacy is not Animacy.INANIMATE:
        return ThematicRole.EXPERIENCER
    return ThematicRole.THEME


def chance_of_usual_label(argument: Argument, sense: Sense) -> float:
    """That is ARG0 for an active subject, ARG1 for an object or a passive subject, and a higher
    number for a recipient."""
    weights = _weights()[argument.slot.name.lower()]
    values = features(argument, sense)
    total = sum(weights[name] * value for name, value in zip(FEATURES, values, strict=True))
    return 1 / (1 + math.exp(-total))


def features(argument: Argument, sense: Sense) -> tuple[float, ...]:
    shares = sense.shares
    if argument.slot.position == "subject":
        share = shares.lone
        if sense.verb_class is VerbClass.UNERGATIVE and argument.animacy is Animacy.ANIMATE:
            share = max(share, MOVER_SHARE)
    else:
        share = shares.object if argument.slot is ArgumentSlot.OBJECT else shares.passive
    # 1 for a verb that goes either way, and 0 for one that always goes the same way.
    openness = 2 * math.sqrt(share * (1 - share))
    return (
        1,
        _log_odds(share),
        _log_odds(shares.transitive),
        argument.animacy,
        argument.animacy * openness,
    )


def _log_odds(share: float) -> float:
    share = min(max(share, 1 - SUREST_SHARE), SUREST_SHARE)
    return math.log(share / (1 - share))


@cache
def _weights() -> dict[str, dict[str, float]]:
    return tomllib.loads(WEIGHTS_FILE.read_text("utf-8"))
