"""Two variants of a text, and the terms in which their answers differ."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from marscope.pipeline.answers import Answer, AnswerCandidate, Reason

Thing = TypeVar("Thing")


class Side(NamedTuple):
    """A candidate in one variant, and what a rule says of it there, if anything."""

    candidate: str
    reason: Reason | None

    @property
    def score(self) -> float:
        return (self.reason.score or 0) if self.reason else 0


class Contrast(NamedTuple):
    """What one rule does differently. A candidate that only one variant has gets no `id`, and None
    for its other side."""

    id: str
    first: Side | None
    second: Side | None


def paired_answers(
    first: Sequence[Answer], second: Sequence[Answer]
) -> list[tuple[Answer | None, Answer | None]]:
    """In their order if the variants have as many pronouns, and else by their words."""
    if len(first) == len(second):
        return list(zip(first, second, strict=True))
    return _paired(first, second, lambda answer: answer.pronoun_text)


def contrasts(first: Answer, second: Answer) -> list[Contrast]:
    """Of two answers that are explained. Filters come first, and then the greatest differences."""
    found = _differing(first.pronoun_text, first.filtered, second.pronoun_text, second.filtered)
    candidates = _paired(_in_text_order(first), _in_text_order(second), lambda c: c.text)
    for one, other in candidates:
        if one and other:
            found += _between(one, other)
        elif one:
            found.append(Contrast("", Side(one.text, None), None))
        elif other:
            found.append(Contrast("", None, Side(other.text, None)))
    return sorted(found, key=_importance, reverse=True)


def _in_text_order(answer: Answer) -> list[AnswerCandidate]:
    return sorted(answer.candidates or (), key=lambda candidate: candidate.span)


def _between(one: AnswerCandidate, other: AnswerCandidate) -> list[Contrast]:
    if one.total is None or other.total is None:
        # A candidate that is ruled out has no scores to set against the other's.
        return _differing(one.text, _vetoes(one), other.text, _vetoes(other))
    return _differing(one.text, one.reasons, other.text, other.reasons)


def _vetoes(candidate: AnswerCandidate) -> list[Reason]:
    return [reason for reason in candidate.reasons if reason.score is None]


def _differing(
    one: str, own: Sequence[Reason] | None, other: str, others: Sequence[Reason] | None
) -> list[Contrast]:
    own_by_rule = {reason.id or "": reason for reason in own or ()}
    others_by_rule = {reason.id or "": reason for reason in others or ()}
    found = []
    for id_ in own_by_rule | others_by_rule:
        first = Side(one, own_by_rule.get(id_))
        second = Side(other, others_by_rule.get(id_))
        if _effect(first) != _effect(second):
            found.append(Contrast(id_, first, second))
    return found


def _effect(side: Side) -> float | None:
    """None for a filter's veto."""
    if side.reason and side.reason.score is None:
        return None
    return round(side.score, 1)


def _importance(contrast: Contrast) -> tuple[bool, float]:
    _, first, second = contrast
    if first is None or second is None:
        return False, 0
    has_veto = _effect(first) is None or _effect(second) is None
    return has_veto, abs(first.score - second.score)


def _paired(
    first: Sequence[Thing], second: Sequence[Thing], words: Callable[[Thing], str]
) -> list[tuple[Thing | None, Thing | None]]:
    """Those with the same words belong together, wherever they stand. The rest are taken to
    replace each other, if each variant has as many."""
    partners: dict[int, int] = {}
    left = list(range(len(second)))
    for place, one in enumerate(first):
        alike = [other for other in left if words(second[other]).lower() == words(one).lower()]
        if alike:
            partners[place] = alike[0]
            left.remove(alike[0])
    alone = [place for place in range(len(first)) if place not in partners]
    if len(alone) == len(left):
        partners.update(zip(alone, left, strict=True))
        left = []
    pairs = [(one, second[partners[n]] if n in partners else None) for n, one in enumerate(first)]
    return [*pairs, *((None, second[other]) for other in left)]
