"""The scores of a preset file of version 1 or 2, in terms of today's outcomes."""

from functools import cache

import msgspec

from marscope.core.folders import DATA
from marscope.core.schema import Table, checked, read_toml
from marscope.rules.presets import UNFITTED
from marscope.scoring.terms import Indicator

# Version 1 named outcomes by their labels. This file has the id of each.
ALIASES = DATA / "outcome-aliases.toml"


class OldScores(msgspec.Struct):
    base: str = "mars"
    scores: dict[str, Table] = {}


def to_version_3(table: Table) -> Table:
    """It gave some indicators more outcomes."""
    old = checked(table, OldScores)
    base = UNFITTED.get(old.base.lower())
    indicators = {rule.id.lower(): rule for rule in base.method.indicators} if base else {}
    scores = {
        id_: _completed(indicators[id_.lower()], given) if id_.lower() in indicators else given
        for id_, given in old.scores.items()
    }
    return table | {"scores": scores}


def _completed(indicator: Indicator, given: Table) -> Table:
    """Where a file has a score for all the earlier outcomes, those account for the evidence
    already, and the base's scores would count it twice. So the new outcomes score 0, or as the
    outcome that they were split from."""
    scores, earlier = with_ids(indicator, given), _aliases().get(indicator.id, {}).values()
    if not earlier or not scores.keys() >= {"none", *earlier}:
        return scores
    # In BIND, a joined clause used to count as a higher one.
    ids = (outcome.id for outcome in indicator.outcomes)
    return {id_: scores.get(id_.replace("joined_", "higher_"), 0.0) for id_ in ids} | scores


def with_ids(indicator: Indicator, given: Table) -> Table:
    """A file of any version may name an outcome as version 1 did."""
    ids = [outcome.id for outcome in indicator.outcomes]
    aliases = _aliases().get(indicator.id, {})
    return {key if key in ids else aliases.get(key, key): value for key, value in given.items()}


@cache
def _aliases() -> dict[str, dict[str, str]]:
    return read_toml(ALIASES.read_bytes())
