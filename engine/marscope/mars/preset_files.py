"""Presets by name or as versioned TOML. docs/tuning.md describes the format."""

import os
import tomllib
from collections.abc import Collection, Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar

import tomli_w

from marscope.classifiers.animacy import METHODS
from marscope.classifiers.learners import LEARNERS
from marscope.errors import MarscopeError, naming
from marscope.folders import write_output
from marscope.formats.text import decode, unify_line_ends
from marscope.mars.classified import animacy_filter, it_filter
from marscope.mars.presets import DEFAULT_PRESET, PRESETS
from marscope.mars.rules import Indicator
from marscope.mars.settings import MAX_WEIGHT, Method, Settings

VERSION = 1
KEYS = "version base off on it animacy window weights scores tuned_on".split()
MAX_SCORE = 1000
MAX_WINDOW = 100
KINDS = {str: "text in quotes", list: "a list", dict: "a table", int: "a whole number"}
KINDS[bool] = "true or false"
Value = TypeVar("Value")


def preset(name: str | os.PathLike[str] = DEFAULT_PRESET) -> Settings:
    """A built-in preset, or the one in a file."""
    if settings := PRESETS.get(str(name).lower()):
        return settings
    path = Path(name)
    if not path.is_file():
        raise MarscopeError(
            f"no preset or file is called “{name}”; choose from {', '.join(PRESETS)}"
        )
    with naming(path):
        try:
            stored = tomllib.loads(unify_line_ends(decode(path.read_bytes())))
        except tomllib.TOMLDecodeError as error:
            raise MarscopeError(f"not valid TOML: {error}") from error
        return _settings(stored, path)


def save_preset(path: Path, settings: Settings, comments: Iterable[str] = ()) -> None:
    """Everything is spelt out, so that the file means the same if a default changes."""
    method = settings.method
    it = method.rule("it").source
    stored = {
        "version": VERSION,
        "base": settings.base,
        "off": sorted(settings.off),
        "on": sorted(PRESETS[settings.base].off - settings.off),
        "it": it if it in LEARNERS else os.path.relpath(it, path.parent),
        "animacy": method.rule("animacy").source,
        "window": asdict(method.window),
        "weights": dict(settings.weights),
        "scores": {
            rule.id: dict(zip(rule.scores, settings.rescored[rule.id], strict=True))
            for rule in method.indicators
            if rule.id in settings.rescored
        },
        "tuned_on": {"digests": " ".join(sorted(settings.tuned_on))} if settings.tuned_on else {},
    }
    body = tomli_w.dumps({key: value for key, value in stored.items() if value not in ({}, [])})
    write_output(path, ("".join(f"# {line}\n" for line in comments) + body).encode())


def _settings(stored: dict[str, Any], path: Path) -> Settings:
    if "version" not in stored:
        raise MarscopeError(f"no version; begin the file with “version = {VERSION}”")
    if _get(stored, "version", VERSION) > VERSION:
        raise MarscopeError("written by a newer marscope; upgrade to open it")
    for key in stored:
        _one_of(key, KEYS, "key")
    base = PRESETS[_one_of(_get(stored, "base", DEFAULT_PRESET).lower(), PRESETS, "base")]
    method = _method(stored, base.method, path.parent)
    weights = {
        _indicator(method, id_).id: _number(weight, f"weights.{id_}", MAX_WEIGHT)
        for id_, weight in _table(stored, "weights").items()
    }
    scores = _table(stored, "scores")
    rescored = {
        _indicator(method, id_).id: _scores(_indicator(method, id_), _table(scores, id_))
        for id_ in scores
    }
    tuned_on = frozenset(_get(_table(stored, "tuned_on"), "digests", "").split())
    settings = Settings(path.stem, method, base.off, weights, rescored, base.name, tuned_on)
    return settings.switched(*(list(map(str, _get(stored, key, []))) for key in ("off", "on")))


def _method(stored: dict[str, Any], base: Method, folder: Path) -> Method:
    window, defaults = _table(stored, "window"), asdict(base.window)
    for key in window:
        size = _get(window, key, defaults[_one_of(key, defaults, "window setting")])
        if not 0 <= size <= MAX_WINDOW:
            raise MarscopeError(f"window.{key} is {size}; it must be from 0 to {MAX_WINDOW}")
    it = _get(stored, "it", base.rule("it").source)
    animacy = _one_of(
        _get(stored, "animacy", base.rule("animacy").source), METHODS, "animacy method"
    )
    return replace(
        base,
        window=replace(base.window, **window),
        pronoun_filters=(it_filter(it if it in LEARNERS else str(folder / it)),),
        candidate_filters=tuple(
            animacy_filter(animacy) if rule.id == "animacy" else rule
            for rule in base.candidate_filters
        ),
    )


def _scores(indicator: Indicator, given: dict[str, Any]) -> tuple[float, ...]:
    scores = dict(indicator.scores)
    for outcome, score in given.items():
        place = f"scores.{indicator.id}.{outcome}"
        scores[_one_of(outcome, scores, f"outcome of {indicator.id}")] = _number(
            score, place, MAX_SCORE
        )
    return tuple(scores.values())


def _indicator(method: Method, id_: str) -> Indicator:
    if isinstance(rule := method.rule(id_), Indicator):
        return rule
    raise MarscopeError(f"{rule.id} is a filter and has no scores; list it under “off” or “on”")


def _get(table: dict[str, Any], key: str, default: Value) -> Value:
    """The value under the key, which must be of the default's kind."""
    value: Value = table.get(key, default)
    if type(value) is not type(default):
        raise MarscopeError(f"{key} is {value!r}; it must be {KINDS[type(default)]}")
    return value


def _table(table: dict[str, Any], key: str) -> dict[str, Any]:
    return _get(table, key, {})


def _number(value: object, place: str, limit: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= limit:
        raise MarscopeError(
            f"{place} is {value!r}; it must be a number from −{limit:g} to {limit:g}"
        )
    return value


def _one_of(name: str, known: Collection[str], kind: str) -> str:
    if name not in known:
        raise MarscopeError(f"no {kind} is called “{name}”; choose from {', '.join(known)}")
    return name
