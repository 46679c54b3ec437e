"""The errors of pronouns, each with its cause."""

from functools import cached_property
from typing import ClassVar

import numpy as np

from marscope.core.arrays import Bools
from marscope.core.table import Cell, Table
from marscope.evaluation.run import Run
from marscope.studies.diagnosis.causes import MEANINGS, Diagnosis, blame, diagnoses, tallies
from marscope.studies.diagnosis.facts import BREAKDOWNS, groups
from marscope.studies.diagnosis.listing import CorefError, ErrorExcerpt, ErrorGroup, Listing
from marscope.studies.diagnosis.query import term_for


class PronounListing(Listing):
    """A mention's number is the pronoun's place in the corpus."""

    FIELDS: ClassVar = {"cause": "cause", **BREAKDOWNS}
    COLUMNS = "doc pronoun pronoun_text cause by answer gold before after note".split()

    def __init__(self, run: Run, among: Bools) -> None:
        super().__init__(run)
        self._among = among

    @cached_property
    def errors(self) -> list[CorefError]:
        found = diagnoses(self.run)
        return [_error(self.run, number, found[number]) for number in found if self._among[number]]

    def groups(self, field: str) -> list[ErrorGroup]:
        if field == "cause":
            return sorted(self._causes(), key=lambda group: group.is_part)
        error_at = {error.mentions[0]: error for error in self.errors}
        found = []
        for value, numbers in groups(self.run, field, self._among).items():
            scores = self.run.verdicts.scores(np.array(numbers))
            errors = [error_at[number] for number in numbers if number in error_at]
            figures = str(scores.P), "–" if scores.SR is None else f"{scores.SR:.1f}"
            found.append(ErrorGroup(value, errors, figures, term_for(field, value)))
        return found

    def _causes(self) -> list[ErrorGroup]:
        found = []
        for (cause, rule), tally in tallies(self.run, self._among).items():
            name, query = MEANINGS[cause], f"cause:{cause}"
            errors = [error for error in self.errors if error.type == cause]
            if rule:
                name, query = f"{cause} {blame(cause, rule)}", f"{query} {term_for('by', rule)}"
                errors = [error for error in errors if rule in error.details[:1]]
            gains = f"+{tally.SR:.1f}", f"+{tally.RE:.1f}"
            found.append(ErrorGroup(name, errors, gains, query, is_part=bool(rule)))
        return found

    def figure_titles(self, field: str) -> tuple[str, str]:
        return ("SR gain", "RE gain") if field == "cause" else ("pronouns", "SR")

    def table(self, field: str) -> Table:
        if field == "cause":
            return self._table_of_causes()
        rows: list[list[Cell]] = []
        for value, numbers in groups(self.run, field, self._among).items():
            scores = self.run.verdicts.scores(np.array(numbers))
            rows.append([value, scores.P, scores.A, scores.errors, scores.SR, scores.RE])
        note = "P pronouns have gold, and A of them an antecedent."
        if field == "dist":
            note += " Distance is in sentences, to the last mention in gold."
        title = self.FIELDS[field]
        return Table(field, f"By {title}", note, [title, "P", "A", "errors", "SR", "RE"], rows)

    def _table_of_causes(self) -> Table:
        rows: list[list[Cell]] = [
            [f"– {blame(cause, rule)}" if rule else MEANINGS[cause], *tally]
            for (cause, rule), tally in tallies(self.run, self._among).items()
        ]
        note = (
            f"Each of the {len(self.errors)} errors has one cause. A gain is in points, if those "
            "errors were mended and with them the ones inherited from them, so gains overlap."
        )
        columns = ["cause", "errors", "SR gain", "RE gain"]
        return Table("cause", "Errors by cause", note, columns, rows)

    def _by_value(self, field: str) -> dict[str, list[int]]:
        return groups(self.run, field, self._among & self.run.verdicts.wrong)

    def _crossed_note(self, *fields: str) -> str:
        return "Each figure counts wrong answers for pronouns."

    def _quoted(self, error: CorefError) -> tuple[list[str], list[str], list[str]]:
        (number,) = error.mentions
        document, pronoun = self.run.corpus.locate(number)
        entry = self.run.corpus.entries[document]
        quote, answer = entry.document.prose.quote, self.run.answer(number)
        # The parts of a split antecedent are one answer.
        gold = " + ".join(quote(*part.spans) for part in entry.key.antecedents(pronoun))
        answers = [quote(*answer.spans)] if answer else []
        return [quote(*error.spans)], answers, [gold] if gold else []

    def _cells(self, error: CorefError, excerpt: ErrorExcerpt) -> dict[str, object]:
        return {
            "pronoun": error.word,
            "pronoun_text": excerpt.mentions[0],
            "cause": error.type,
            "by": " ".join(error.details),
            "answer": next(iter(excerpt.answer), None),
            "gold": next(iter(excerpt.gold), None),
            "note": error.note,
        }


def _error(run: Run, number: int, diagnosis: Diagnosis) -> CorefError:
    document, pronoun = run.corpus.locate(number)
    analysis = run.corpus.entries[document].analysis
    return CorefError(
        type=diagnosis.cause.value,
        details=diagnosis.rules,
        document=document,
        spans=(analysis.anaphor_span(pronoun),),
        word=analysis.anaphor_word(pronoun),
        mentions=(number,),
        note=run.truths[number].note,
    )
