"""Add a user's rules to a preset, or put new versions in the place of old ones."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from marscope.core.document import Scope
from marscope.rules.mentions.spans import spans_with
from marscope.rules.neural.trained import adapters_of, trained
from marscope.rules.own.guarding import scores_no_antecedent
from marscope.rules.own.mistakes import mistake
from marscope.rules.presets import MARS, MENTIONS
from marscope.rules.search import with_no_antecedent
from marscope.scoring.preset import Method, Preset
from marscope.scoring.registry import Registry
from marscope.scoring.rules import OwnRule, Rule
from marscope.scoring.terms import Indicator

Value = TypeVar("Value")


def with_own(preset: Preset, own: Sequence[OwnRule]) -> Preset:
    """With these as the user's rules, in place of any before.

    A new rule is on. A new version keeps its switch and its weight, and also any tuned scores,
    unless its own outcomes or scores have changed.
    """
    if tuple(own) == preset.own:
        return preset
    old = {one.id: one for one in preset.own}
    built_in = [rule for rule in preset.method.registry.declared if rule.id not in old]
    for_mentions = _for_mentions(replace(preset, own=())).rules
    _check_ids(own, [*built_in, *MARS.rules_and_ties, *for_mentions])

    registry = Registry((*built_in, *_of_scope(own, Scope.PRONOUNS)))
    gone = old.keys() - {one.id for one in own}
    filters = {one.id for one in own if not isinstance(one.rule, Indicator)}
    altered = {one.id for one in own if one.id in old and not _scores_alike(old[one.id], one)}
    preset = replace(
        preset,
        method=replace(preset.method, registry=registry),
        own=tuple(own),
        off=preset.off - gone,
        weights=_without(preset.weights, gone | filters),
        rescored=_without(preset.rescored, gone | altered),
    )
    return with_stages(preset, preset.method.scope)


def with_stages(preset: Preset, scope: Scope) -> Preset:
    """With the stage for the other mentions or without it, as the scope requires."""
    method = preset.method
    mentions = _for_mentions(preset) if scope is Scope.ALL else None
    if mentions == method.mentions:
        return preset
    return replace(preset, method=replace(method, mentions=mentions))


def without_a_row(preset: Preset) -> list[str]:
    """The ids of the user's rules for "no antecedent", if that is no candidate in the preset."""
    if preset.method.search is with_no_antecedent:
        return []
    return [rule.id for rule in preset.method.indicators if scores_no_antecedent(rule)]


def _for_mentions(preset: Preset) -> Method:
    """The shared rules and the user's, and the trained term if the pronouns have it."""
    rules = _of_scope(preset.own, Scope.ALL)
    if adapters := adapters_of(preset.method):
        rules.insert(0, trained(adapters, for_pronouns=False))
    if not rules and not preset.lessons:
        return MENTIONS
    registry = MENTIONS.registry.replacing(spans_with(preset.lessons))
    return replace(MENTIONS, registry=registry.adding(*rules))


def _of_scope(own: Sequence[OwnRule], scope: Scope) -> list[Rule]:
    return [one.rule for one in own if one.rule.scope is scope]


def _without(by_id: Mapping[str, Value], ids: set[str]) -> dict[str, Value]:
    return {id_: value for id_, value in by_id.items() if id_ not in ids}


def _scores_alike(old: OwnRule, new: OwnRule) -> bool:
    return old.rule.scope is new.rule.scope and _outcomes(old.rule) == _outcomes(new.rule)


def _outcomes(rule: Rule) -> object:
    return rule.outcomes if isinstance(rule, Indicator) else None


def _check_ids(own: Sequence[OwnRule], built_in: Sequence[Rule]) -> None:
    owners = {rule.id.lower(): f"the built-in rule “{rule.name}”" for rule in built_in}
    for one in own:
        if owner := owners.get(one.id.lower()):
            problem = f"the id {one.id} is taken by {owner}; choose another"
            raise mistake(one.file, one.line, problem)
        owners[one.id.lower()] = f"the rule at {one.file}, line {one.line}"
