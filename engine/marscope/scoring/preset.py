"""A method says which rules there are; a preset says which are on, and what they score."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from marscope.core.document import Document, Scope
from marscope.core.errors import MarscopeError
from marscope.language.discourse import Window
from marscope.models.lessons import Lessons
from marscope.scoring.entity_filters import EntityFilter
from marscope.scoring.fingerprint import digest, name_of
from marscope.scoring.pairs import Search
from marscope.scoring.registry import Registry
from marscope.scoring.rules import RECENCY, AnaphorFilter, Filter, OwnRule, Rule, TieBreak
from marscope.scoring.terms import Indicator, ScoreList

MAX_WEIGHT = 5.0
MAX_SCORE = 1000


def scope_named(mentions: str) -> Scope:
    if mentions not in list(Scope):
        raise MarscopeError(f"mentions is “pronouns” or “all”, not “{mentions}”")
    return Scope(mentions)


@dataclass(frozen=True)
class Method:
    """All that shapes the tables. Changing it needs a new analysis; changing a switch does not.

    `search` finds the anaphors and their candidates. `kinds` names the kinds of anaphor that it
    tells apart, if there are several. With all mentions in scope, the method for pronouns has
    another for the `mentions` that it leaves, which `resolves_every_phrase`. Its rule `spans` says
    which words each of them has.
    """

    name: str
    search: Search
    registry: Registry = field(default_factory=Registry)
    window: Window = field(default_factory=Window)
    kinds: tuple[str, ...] = ("",)
    ties: TieBreak = RECENCY
    mentions: "Method | None" = None
    resolves_every_phrase: bool = False
    spans: str = ""

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """Those that have a switch, in this method and in that for the other mentions."""
        own = {rule.id for rule in self.registry}
        others = self.mentions.rules if self.mentions else ()
        return (*self.registry, *(rule for rule in others if rule.id not in own))

    @property
    def scope(self) -> Scope:
        return Scope.ALL if self.mentions else Scope.PRONOUNS

    @property
    def stages(self) -> tuple["Method", ...]:
        """Each has tables of its own: this method, and that for the other mentions if any."""
        return (self, self.mentions) if self.mentions else (self,)

    @property
    def rules_and_ties(self) -> tuple[Rule, ...]:
        """Those that have a column."""
        return (*self.registry, self.ties)

    @property
    def indicators(self) -> tuple[Indicator, ...]:
        return self.registry.indicators

    @property
    def anaphor_filters(self) -> tuple[AnaphorFilter, ...]:
        return self.registry.anaphor_filters

    @property
    def candidate_filters(self) -> tuple[Filter, ...]:
        return self.registry.candidate_filters

    def rule(self, id_: str) -> Rule:
        """The rule with this id, in any letter case."""
        for rule in self.rules:
            if rule.id.lower() == id_.lower():
                return rule
        known = ", ".join(rule.id for rule in self.rules)
        raise MarscopeError(f"no indicator or filter is called “{id_}”; choose from {known}")

    def kinds_for(self, indicator: Indicator) -> tuple[str, ...]:
        """The kinds of anaphor for which the indicator has scores of their own."""
        if indicator.kinds:
            return indicator.kinds
        if self.mentions and indicator in self.mentions.indicators:
            return self.mentions.kinds
        return self.kinds

    @property
    def by_kind(self) -> bool:
        return len(self.kinds) > 1

    @property
    def is_neural(self) -> bool:
        return any(rule.needs_language_model for rule in self.rules)

    @cached_property
    def search_fingerprint(self) -> str:
        """Methods that have the same one have the same rows."""
        return digest(name_of(self.search), repr(self.window))

    def outcomes(self, indicator: Indicator) -> list[str]:
        """A label for each of the indicator's scores."""
        labels = [outcome.label for outcome in indicator.outcomes]
        kinds = self.kinds_for(indicator)
        if len(kinds) == 1:
            return labels
        return [f"{kind}: {label}" for kind in kinds for label in labels]


class Calibration(NamedTuple):
    """Totals are divided by the `temperature` to give odds; `slope` and `shift` then correct the
    log odds of the answer (Platt scaling)."""

    temperature: float = 1.0
    slope: float = 1.0
    shift: float = 0.0


class MentionCalibration(NamedTuple):
    """The same for the other mentions. Each has a number for each kind of mention, and the shift
    depends on whether the answer is a link or a new entity."""

    slopes: ScoreList
    shifts_if_linked: ScoreList
    shifts_if_new: ScoreList


@dataclass(frozen=True)
class Preset:
    """`rescored` replaces an indicator's own scores, and `weights` multiply them.

    `base` is the built-in preset that these come from. `tuned_on` has the digests of any documents
    that the scores were fitted to, on which they give only an upper bound. `own` are the user's
    rules, of which the method has those that are in scope. Its rule `spans` follows any `lessons`.
    """

    name: str
    method: Method
    off: frozenset[str] = frozenset()
    weights: Mapping[str, float] = field(default_factory=dict)
    rescored: Mapping[str, ScoreList] = field(default_factory=dict)
    base: str = ""
    tuned_on: frozenset[str] = frozenset()
    calibration: Calibration = field(default_factory=Calibration)
    mention_calibration: MentionCalibration | None = None
    own: tuple[OwnRule, ...] = ()
    lessons: Lessons | None = None

    def is_on(self, rule: Rule) -> bool:
        return rule.id not in self.off

    def weight(self, indicator: Rule) -> float:
        return self.weights.get(indicator.id, 1.0)

    def scores(self, indicator: Indicator) -> list[float]:
        """What each outcome adds to a candidate's total."""
        weight = self.weight(indicator) if self.is_on(indicator) else 0
        return [weight * score for score in self.own_scores(indicator)]

    def own_scores(self, indicator: Indicator) -> ScoreList:
        """Before its weight and its switch."""
        if indicator.id in self.rescored:
            return self.rescored[indicator.id]
        defaults = tuple(outcome.score for outcome in indicator.outcomes)
        return defaults * len(self.method.kinds_for(indicator))

    @cached_property
    def for_mentions(self) -> "Preset | None":
        """The same switches and scores, for the method that resolves the other mentions."""
        if self.method.mentions is None:
            return None
        return replace(self, method=self.method.mentions, calibration=Calibration())

    @property
    def own_ids(self) -> list[str]:
        """Of the user's rules that are in scope."""
        return [own.id for own in self.own if own.rule in self.method.rules]

    @property
    def active_indicators(self) -> list[Indicator]:
        return [rule for rule in self.method.indicators if self.is_on(rule)]

    @property
    def active_entity_filters(self) -> list[EntityFilter]:
        filters = filter(self.is_on, self.method.candidate_filters)
        return [rule for rule in filters if isinstance(rule, EntityFilter)]

    def was_tuned_on(self, documents: Iterable[Document]) -> bool:
        return bool(self.tuned_on) and any(d.short_digest in self.tuned_on for d in documents)

    def switched(self, off: Iterable[str] = (), on: Iterable[str] = ()) -> Self:
        to_off, to_on = self._ids(off), self._ids(on)
        if both := to_off & to_on:
            raise MarscopeError(f"{min(both)} is switched both on and off; choose one")
        return replace(self, off=(self.off | to_off) - to_on)

    def _ids(self, given: Iterable[str]) -> set[str]:
        """Each string may hold several ids, with commas between."""
        names = (given if isinstance(given, str) else ",".join(given)).replace(",", " ").split()
        return {self.method.rule(name).id for name in names}

    def flipped(self, rule: Rule) -> Self:
        return replace(self, off=self.off ^ {rule.id})

    def unweighted(self) -> Self:
        return replace(self, weights={})

    def weighted(self, indicator: Indicator, weight: float) -> Self:
        weights = {**self.weights, indicator.id: min(max(weight, -MAX_WEIGHT), MAX_WEIGHT)}
        return replace(self, weights={id_: w for id_, w in weights.items() if w != 1})
