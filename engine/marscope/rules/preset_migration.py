"""The scores of a preset file of an earlier version, in terms of today's outcomes."""

from functools import cache

import msgspec

from marscope.core.folders import DATA
from marscope.core.schema import Table, checked, read_toml
from marscope.rules.presets import MENTIONS, UNFITTED
from marscope.scoring.facets import FacetedIndicator
from marscope.scoring.terms import Indicator

# Version 1 named outcomes by their labels. This file has the id of each.
ALIASES = DATA / "outcome-aliases.toml"
NEW_IN_VERSION_4 = ("BEARER", "CLAUSE", "ENTITY", "GIVEN", "SPAN")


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


def to_version_4(table: Table) -> Table:
    """It added indicators and outcomes. A file with scores for all the earlier indicators of a
    stage was fitted or saved whole. Today's scores would upset those, so all that is new scores 0.
    """
    old = checked(table, OldScores)
    base, scores = UNFITTED.get(old.base.lower()), dict(old.scores)
    for stage in (base.method, MENTIONS) if base else ():
        indicators = [rule for rule in stage.indicators if isinstance(rule, FacetedIndicator)]
        if all(rule.id in old.scores or rule.id in NEW_IN_VERSION_4 for rule in indicators):
            for rule in indicators:
                zeros = dict.fromkeys((outcome.id for outcome in rule.outcomes), 0.0)
                scores[rule.id] = zeros | with_ids(rule, old.scores.get(rule.id, {}))
    return table | {"scores": scores}


def with_ids(indicator: Indicator, given: Table) -> Table:
    """A file of any version may name an outcome as version 1 did."""
    ids = [outcome.id for outcome in indicator.outcomes]
    aliases = _aliases().get(indicator.id, {})
    return {key if key in ids else aliases.get(key, key): value for key, value in given.items()}


@cache
def _aliases() -> dict[str, dict[str, str]]:
    return read_toml(ALIASES.read_bytes())
