"""The record of an error, and what the command, the screen and the page ask of a list of them.

There are two taxonomies, each with its listing: `pronoun_errors.py` and `chain_errors.py`.
`mention_errors.py` lists the wrong answers by what is so in the language.
"""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from marscope.core.arrays import NOTHING
from marscope.core.document import Span, Spans
from marscope.core.progress import Progress
from marscope.core.table import Cell, Table, records_to_csv
from marscope.evaluation.run import Run
from marscope.evaluation.significance import share
from marscope.studies.diagnosis.figures import Plot

# How many characters of context are shown on each side of a mention.
BEFORE = 240
AFTER = 60
BETWEEN_MENTIONS = " · "


class CorefError(NamedTuple):
    """`type` is its place in a taxonomy, which `details` refine: the rules to blame, or the kind of
    mention. `mentions` are those at fault, by the listing's numbers, and `spans` and `word` say
    where the first is. `rest` is a mention of the part of a chain that they should join or leave.
    """

    type: str
    details: tuple[str, ...]
    document: int
    spans: Spans
    word: int | None
    mentions: tuple[int, ...]
    rest: int = NOTHING
    note: str = ""


class ErrorExcerpt(NamedTuple):
    """The words of an error: the mentions at fault, what the resolver and gold say of them, and
    the text around the first. Quoting long chains is slow, so it is made only when it is shown."""

    doc: str
    mentions: list[str]
    answer: list[str]
    gold: list[str]
    before: str
    after: str


class ErrorGroup(NamedTuple):
    """The errors with one value of a field. A group `is_part` if another has its errors too.
    `query` selects its mentions, if a query can. `slow_figure` works out the second figure."""

    name: str
    errors: list[CorefError]
    figures: tuple[str, str]
    query: str = ""
    is_part: bool = False
    slow_figure: Callable[[Progress], str] | None = None


class Listing(ABC):
    """A run's errors under one taxonomy, in the order of the text."""

    # What they can be counted by, each with its title. The first is the taxonomy itself.
    FIELDS: ClassVar[dict[str, str]]
    # The columns of a saved list.
    COLUMNS: ClassVar[Sequence[str]]

    def __init__(self, run: Run) -> None:
        self.run = run

    @cached_property
    @abstractmethod
    def errors(self) -> list[CorefError]: ...

    @abstractmethod
    def groups(self, field: str) -> list[ErrorGroup]:
        """The parts come last."""

    @abstractmethod
    def figure_titles(self, field: str) -> tuple[str, str]: ...

    @abstractmethod
    def table(self, field: str) -> Table: ...

    @abstractmethod
    def _by_value(self, field: str) -> Mapping[str, Sequence[Hashable]]:
        """The errors with each value, or anything that tells them apart."""

    @abstractmethod
    def _crossed_note(self, *fields: str) -> str: ...

    @abstractmethod
    def _quoted(self, error: CorefError) -> tuple[list[str], list[str], list[str]]:
        """The mentions at fault, the answer and gold."""

    @abstractmethod
    def _cells(self, error: CorefError, excerpt: ErrorExcerpt) -> dict[str, object]:
        """Those COLUMNS that are not the excerpt's as they stand."""

    def plot(self, field: str) -> Plot:
        """Each group's share of the errors."""
        documents = np.array([error.document for error in self.errors], int)
        groups, shares = [group for group in self.groups(field) if not group.is_part], []
        for group in groups:
            own = set(group.errors)
            hits = np.array([error in own for error in self.errors], bool)
            shares.append(share(hits, documents, np.ones(len(hits), bool)))
        names = [f"{group.name} ({len(group.errors):,})" for group in groups]
        return Plot("Share of the errors, %", names, {self.run.name: shares})

    def excerpt(self, error: CorefError) -> ErrorExcerpt:
        document = self.run.corpus.entries[error.document].document
        around = _context(document.text, extent(error.spans))
        return ErrorExcerpt(document.id, *self._quoted(error), *around)

    def crossed(self, down: str, across: str) -> Table:
        """How many errors each value of one field shares with each value of another."""
        in_rows, in_columns = self._by_value(down), self._by_value(across)
        columns = [set(group) for group in in_columns.values()]
        rows: list[list[Cell]] = [
            [value, *(len(column.intersection(group)) for column in columns), len(group)]
            for value, group in in_rows.items()
        ]
        rows.append(["all", *map(len, columns), len(set[Hashable]().union(*in_rows.values()))])
        title = f"Errors by {self.FIELDS[down]} and {self.FIELDS[across]}"
        heads = [self.FIELDS[down], *in_columns, "all"]
        return Table(f"{down}-{across}", title, self._crossed_note(down, across), heads, rows)

    def as_json_lines(self) -> str:
        return "".join(json.dumps(self._saved(error)) + "\n" for error in self.errors)

    def as_csv(self) -> str:
        rows = (map(_in_one_cell, self._saved(error).values()) for error in self.errors)
        return records_to_csv(self.COLUMNS, rows)

    def _saved(self, error: CorefError) -> dict[str, object]:
        excerpt = self.excerpt(error)
        cells = excerpt._asdict() | self._cells(error, excerpt)
        return {column: cells[column] for column in self.COLUMNS}


# By the ending of a file's name.
WRITERS = {".csv": Listing.as_csv, ".jsonl": Listing.as_json_lines}


def extent(spans: Spans) -> Span:
    return Span(spans[0].start, spans[-1].end)


def _context(text: str, span: Span) -> tuple[str, str]:
    """The text before and after a span, on one line, and without a word that is cut in two."""
    start, end = span.start - BEFORE, span.end + AFTER
    before = re.sub(r"\s+", " ", text[max(start, 0) : span.start])
    after = re.sub(r"\s+", " ", text[span.end : end])
    if start > 0:
        _, _, before = before.partition(" ")
    if end < len(text):
        after, _, _ = after.rpartition(" ")
    return before, after


def _in_one_cell(value: object) -> object:
    return BETWEEN_MENTIONS.join(value) if isinstance(value, list) else value
