"""The rules of a method, by their ids."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType

from marscope.core.errors import MarscopeError
from marscope.scoring.rules import AnaphorFilter, Filter, Rule, TieBreak
from marscope.scoring.terms import Indicator


def declared_in(*modules: ModuleType) -> tuple[Rule, ...]:
    """The indicators and filters at the top level of these modules, in the order written."""
    values = (value for module in modules for value in vars(module).values())
    return tuple(v for v in values if isinstance(v, Rule) and not isinstance(v, TieBreak))


@dataclass(frozen=True)
class Registry:
    """Lists the indicators first, then the filters of anaphors, then those of candidates."""

    declared: tuple[Rule, ...] = ()

    def __post_init__(self) -> None:
        _require_distinct([rule.id.lower() for rule in self.declared], "two rules have the id")
        for rule in self.indicators:
            ids = [outcome.id for outcome in rule.outcomes]
            _require_distinct(ids, f"two outcomes of {rule.id} have the id")

    @cached_property
    def indicators(self) -> tuple[Indicator, ...]:
        return tuple(rule for rule in self.declared if isinstance(rule, Indicator))

    @cached_property
    def anaphor_filters(self) -> tuple[AnaphorFilter, ...]:
        return tuple(rule for rule in self.declared if isinstance(rule, AnaphorFilter))

    @cached_property
    def candidate_filters(self) -> tuple[Filter, ...]:
        return tuple(rule for rule in self.declared if isinstance(rule, Filter))

    def __iter__(self) -> Iterator[Rule]:
        return iter((*self.indicators, *self.anaphor_filters, *self.candidate_filters))

    def adding(self, *rules: Rule) -> "Registry":
        return Registry((*self.declared, *rules))

    def only(self, ids: Collection[str]) -> "Registry":
        return Registry(tuple(rule for rule in self.declared if rule.id in ids))

    def replacing(self, *rules: Rule) -> "Registry":
        """Each of these takes the place of the rule with its id."""
        new = {rule.id: rule for rule in rules}
        return Registry(tuple(new.get(rule.id, rule) for rule in self.declared))


def _require_distinct(ids: list[str], problem: str) -> None:
    if len(set(ids)) < len(ids):
        repeated = next(id_ for id_ in ids if ids.count(id_) > 1)
        raise MarscopeError(f"{problem} “{repeated}”; rename one")
