"""The scores of a preset file of version 1 or 2, in terms of today's outcomes."""

from functools import cache
from typing import Any

from marscope.core.folders import DATA
from marscope.core.schema import read_toml
from marscope.scoring.terms import Indicator

# Version 1 named outcomes by their labels. This file has the id of each.
ALIASES = DATA / "outcome-aliases.toml"


def migrated(indicator: Indicator, given: dict[str, Any], version: int) -> dict[str, Any]:
    """Version 3 gave some indicators more outcomes. Where a file has a score for all the earlier
    ones, those account for the evidence already, and the base's scores would count it twice. So
    the new outcomes score 0, or as the outcome that they were split from."""
    ids = [outcome.id for outcome in indicator.outcomes]
    aliases = _aliases().get(indicator.id, {})
    scores = {key if key in ids else aliases.get(key, key): value for key, value in given.items()}
    is_whole = bool(aliases) and scores.keys() >= {"none", *aliases.values()}
    if version >= 3 or not is_whole:
        return scores
    # In BIND, a joined clause used to count as a higher one.
    return {id_: scores.get(id_.replace("joined_", "higher_"), 0.0) for id_ in ids} | scores


@cache
def _aliases() -> dict[str, dict[str, str]]:
    return read_toml(ALIASES.read_bytes())
