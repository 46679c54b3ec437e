"""The mentions with a wrong answer, by what is so in the language."""

from collections import Counter
from functools import cached_property
from typing import ClassVar

import numpy as np

from marscope.core.arrays import Bools
from marscope.core.table import Cell, Table
from marscope.evaluation.case import Case
from marscope.studies.diagnosis.causes import Cause, diagnose
from marscope.studies.diagnosis.estimates import interval
from marscope.studies.diagnosis.facts import OVERLAPPING
from marscope.studies.diagnosis.figures import Plot
from marscope.studies.diagnosis.judged import FIELDS, Group, Judged, group_plot, group_table
from marscope.studies.diagnosis.listing import CorefError, ErrorExcerpt, ErrorGroup, Listing
from marscope.studies.diagnosis.query import term_for

WORST = "worst"
# These are the tabs of the screen. It can be counted by the other FIELDS too.
OWN_FIELDS = {WORST: "where it fails most", **OVERLAPPING}


class MentionListing(Listing):
    """A mention's number is its place among those that are judged."""

    FIELDS: ClassVar = {**OWN_FIELDS, "cause": "cause", **FIELDS}
    COLUMNS = "doc word mentions cause answer gold before after note".split()

    def __init__(self, judged: Judged) -> None:
        super().__init__(judged.run)
        self.judged = judged

    @cached_property
    def errors(self) -> list[CorefError]:
        wrong = np.flatnonzero(~self.judged.is_right).tolist()
        return [_error(self.judged.cases[number], number) for number in wrong]

    def _members(self, field: str) -> dict[tuple[str, ...], Bools]:
        if field == WORST:
            return self.judged.worst() if self.judged.cases else {}
        if field == "cause":
            causes = np.full(len(self.judged.cases), "", object)
            causes[~self.judged.is_right] = [error.type for error in self.errors]
            counts = Counter(error.type for error in self.errors)
            return {(cause,): causes == cause for cause, _ in counts.most_common()}
        return {(value,): members for value, members in self.judged.members(field).items()}

    def groups(self, field: str) -> list[ErrorGroup]:
        found = []
        for values, members in self._members(field).items():
            errors = [error for error in self.errors if members[error.mentions[0]]]
            right = f"{self.judged.is_right[members].mean():.0%}"
            other = f"{self.judged.excess(members):+.0f}" if field == WORST else str(members.sum())
            query = " ".join(term_for("phenomenon" if field == WORST else field, v) for v in values)
            found.append(ErrorGroup(" + ".join(values), errors, (right, other), query))
        return found

    def figure_titles(self, field: str) -> tuple[str, str]:
        return "right", "excess" if field == WORST else "mentions"

    def table(self, field: str) -> Table:
        if field == "cause":
            counts: list[list[Cell]] = [
                [name, len(own)] for name, own in self._by_value(field).items()
            ]
            note = "Each figure counts mentions with a wrong answer."
            return Table("cause", "Errors by cause", note, ["cause", "errors"], counts)
        if field != WORST:
            return group_table(self.rows(field), field)
        rows: list[list[Cell]] = [
            [name, mentions, right.value, interval(right, ""), errors, self.judged.excess(members)]
            for (name, mentions, right, errors, _), members in zip(
                self.rows(field), self._members(field).values(), strict=True
            )
        ]
        note = (
            "The excess is how many more errors there are than the rate of all mentions predicts."
        )
        columns = ["phenomena", "mentions", "right", "interval", "errors", "excess"]
        return Table(WORST, "Where it fails most", note, columns, rows)

    def rows(self, field: str) -> list[Group]:
        if field != WORST:
            return self.judged.groups(field)
        return [self.judged.group(" + ".join(n), own) for n, own in self._members(field).items()]

    def plot(self, field: str) -> Plot:
        if field == "cause":
            return super().plot(field)
        return group_plot([(self.run.name, self.rows(field))])

    def _by_value(self, field: str) -> dict[str, list[CorefError]]:
        return {group.name: group.errors for group in self.groups(field) if group.errors}

    def _crossed_note(self, *fields: str) -> str:
        return (
            "Each figure counts mentions with a wrong answer. A mention may be in several groups."
        )

    def _quoted(self, error: CorefError) -> tuple[list[str], list[str], list[str]]:
        case = self.judged.cases[error.mentions[0]]
        quote, key = case.entry.document.prose.quote, case.entry.key
        answer = case.answer_in_chains
        if case.pronoun is not None:
            gold = " + ".join(quote(*part.spans) for part in key.linked_to(case.pronoun))
        else:
            earlier = case.in_gold.last_noun or case.in_gold.antecedent
            gold = earlier.text if earlier else ""
        return [case.text], [quote(*answer.spans)] if answer else [], [gold] if gold else []

    def _cells(self, error: CorefError, excerpt: ErrorExcerpt) -> dict[str, object]:
        return {"word": error.word, "cause": error.type, "note": error.note}


def _error(case: Case, number: int) -> CorefError:
    cause, rules = Cause.UNRESOLVED, tuple[str, ...]()
    if case.number is not None and (diagnosis := diagnose(case.run, case.number)):
        cause, rules = diagnosis.cause, diagnosis.rules
    elif case.answer_in_chains:
        cause = Cause.MISLINKED if case.in_gold.antecedent else Cause.SPURIOUS
    spans, note = case.mention.spans, case.remark.note
    return CorefError(cause.value, rules, case.document, spans, case.word, (number,), note=note)
