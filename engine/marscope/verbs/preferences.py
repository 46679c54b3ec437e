"""Whether a verb prefers animate or inanimate arguments, by its counted uses."""

import gzip
from functools import cache

from marscope.core.folders import DATA
from marscope.language.valency import Animacy, ArgumentSlot

PREFERENCES_FILE = DATA / "verb-preferences.tsv.gz"
PLACES = ("intransitive subjects", "transitive subjects", "objects")
# The share of animate arguments above which a verb prefers those, and below which the others.
MOSTLY_ANIMATE, MOSTLY_INANIMATE = 0.75, 0.4


def preference_of(lemma: str, slot: ArgumentSlot) -> Animacy:
    """UNCLEAR if it takes both, or if too few of its uses were counted."""
    shares = _animate_shares().get(lemma)
    if shares is None:
        return Animacy.UNCLEAR
    intransitive, transitive, objects = shares
    if slot.position != "subject":
        share = objects
    else:
        share = transitive if slot is ArgumentSlot.SUBJECT_WITH_OBJECT else intransitive
    if share > MOSTLY_ANIMATE:
        return Animacy.ANIMATE
    return Animacy.INANIMATE if share < MOSTLY_INANIMATE else Animacy.UNCLEAR


@cache
def _animate_shares() -> dict[str, list[float]]:
    """For each verb, one for each of the PLACES."""
    lines = gzip.decompress(PREFERENCES_FILE.read_bytes()).decode().splitlines()
    return {verb: list(map(float, shares)) for verb, *shares in map(str.split, lines)}
