"""A review in progress: the place, the settings and their figures. A screen only draws this."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from marscope.arrays import Bools, Ints
from marscope.evaluation.corpus import Corpus, Entry
from marscope.evaluation.measures import Change, Scores, compare
from marscope.gold import Edit
from marscope.mars.resolver import resolve
from marscope.mars.settings import Settings
from marscope.review.bookmark import Bookmark
from marscope.review.case import Case
from marscope.review.log import Log, Step
from marscope.verbs.classes import Correction

NOTHING_TO_UNDO = "Nothing to undo"
NOTHING_TO_REDO = "Nothing to redo"


class Slice(NamedTuple):
    """Some of the pronouns. They are selected once, so that a change shows what it does to them."""

    label: str
    select: Callable[["Session"], Bools]


class Session:
    """Starts with the first analysed documents, and takes the others as they finish.

    The place is a `document` and a `pronoun` in it, which is None if it has none.
    """

    def __init__(self, entries: Sequence[Entry], settings: Settings, log: Log) -> None:
        self.log = log
        self.preset = self.settings = settings
        self.untuned: Settings | None = None
        self.document = 0
        self.pronoun: int | None = None
        self.change: Change | None = None
        self.slice: Slice | None = None
        self.in_slice: Bools = np.zeros(0, bool)
        self.blind = False
        self._case: Case | None = None
        self._load(entries, [])
        self.open(0)

    def add(self, entries: Sequence[Entry]) -> None:
        self._load(entries, self.corpus.entries)

    def adopt(self, settings: Settings, entries: Sequence[Entry]) -> None:
        """Change to settings of another method, with the same documents analysed by it."""
        before, self.settings, self.untuned = self.verdicts, settings, None
        self._load(entries, [])
        if len(before.known) == len(self.verdicts.known):
            self.change = compare(before, self.verdicts, self.in_slice)

    def _load(self, entries: Sequence[Entry], loaded: list[Entry]) -> None:
        self.corpus = Corpus([*loaded, *(entry.reviewed(self.log) for entry in entries)])
        self.resolution = resolve(self.corpus.tables, self.settings)
        self.verdicts = self.corpus.judge(self.resolution)
        self.change = self._case = None
        self.in_slice = np.append(self.in_slice, self._select(self.slice)[len(self.in_slice) :])

    def _select(self, part: Slice | None) -> Bools:
        return part.select(self) if part else np.ones(self.corpus.tables.pronouns, bool)

    def narrow(self, part: Slice | None) -> bool:
        """Keep to a slice, or with None to none. False, with nothing changed, if it is empty."""
        if not (selected := self._select(part)).any() and part:
            return False
        self.slice, self.in_slice, self.change = part, selected, None
        if self.pronoun is None or not selected[self.place]:
            _ = self.step(1) or self.step(-1)
        return True

    def toggle_blind(self) -> None:
        self.blind, self._case = not self.blind, None

    # What there is to show

    @property
    def entry(self) -> Entry:
        return self.corpus.entries[self.document]

    @property
    def case(self) -> Case | None:
        if self._case is None and self.pronoun is not None:
            correct = bool(self.verdicts.correct[self.place])
            resolution = self.corpus.part(self.resolution, self.document)
            self._case = Case(self.entry, resolution, self.pronoun, correct, self.blind)
        return self._case

    def scores(self, document: int | None = None) -> Scores:
        if document is None:
            return self.verdicts.scores(self.in_slice)
        return self.verdicts.scores(self.corpus.pronouns_of(document))

    @property
    def preset_label(self) -> str:
        return self.preset.name + "*" * (self.settings != self.preset)

    @property
    def is_upper_bound(self) -> bool:
        return self.settings.was_tuned_on(entry.document for entry in self.corpus.entries)

    def reviewed(self, document: int | None = None) -> int:
        entries = self.corpus.entries if document is None else [self.corpus.entries[document]]
        return sum(len(entry.key.gold.edits) for entry in entries)

    # Moving

    @property
    def place(self) -> int:
        start: int = self.corpus.pronouns_of(self.document).start
        return start + (self.pronoun or 0)

    def open(self, document: int, pronoun: int = 0) -> None:
        self.document, self._case = document, None
        self.pronoun = pronoun if self.entry.analysis.tables.pronouns else None

    def step(self, direction: int) -> bool:
        """Go to the next (1) or previous (-1) pronoun. False if there is none."""
        return self._seek(np.ones_like(self.verdicts.known), direction)

    def step_to_error(self, direction: int) -> bool:
        return self._seek(self.verdicts.wrong, direction)

    def step_to_unreviewed(self, direction: int) -> bool:
        return self._seek(np.array([not truth.edit for truth in self.corpus.truths]), direction)

    def _seek(self, wanted: Bools, direction: int) -> bool:
        places = np.flatnonzero(np.logical_and(wanted, self.in_slice))
        if direction > 0:
            ahead = places[places >= self.place + (self.pronoun is not None)]
        else:
            ahead = places[places < self.place][::-1]
        if len(ahead):
            self.open(*self.corpus.locate(int(ahead[0])))
        return bool(len(ahead))

    def pronoun_at(self, offset: int) -> int | None:
        """The pronoun at this offset in the current document."""
        spans = (mention.heads[0] for mention in self.entry.key.pronouns)
        return next((n for n, (start, end) in enumerate(spans) if start <= offset < end), None)

    @property
    def bookmark(self) -> Bookmark:
        return Bookmark(self.entry.document.digest, self.case.span.start if self.case else 0)

    def return_to(self, bookmark: Bookmark) -> bool:
        """False if its document is not here."""
        with suppress(ValueError):
            self.open([e.document.digest for e in self.corpus.entries].index(bookmark.digest))
            self.open(self.document, self.pronoun_at(bookmark.offset) or 0)
            return True
        return False

    # Changing

    def apply(self, settings: Settings) -> None:
        """Re-score with other settings of the same method."""
        before, self.settings, self.untuned = self.resolution, settings, None
        self.resolution = resolve(self.corpus.tables, settings)
        self._judge(np.flatnonzero(before.antecedents != self.resolution.antecedents))

    def apply_tuned(self, settings: Settings) -> None:
        """Like `apply`, but until anything else changes, `undo` takes it back."""
        before = self.settings
        self.apply(settings)
        self.untuned = before

    # Each of these returns what it did, in words.

    def record(self, *edits: Edit) -> str:
        """Save edits to the current document as one step, and only then apply them."""
        return self._took("✓ saved", self.log.add(self.entry.document, *edits))

    def correct(self, correction: Correction) -> str:
        return self._took("✓ saved", self.log.correct(self.entry.document, correction))

    def undo(self) -> str:
        if self.untuned:
            self.apply(self.untuned)
            return "Tuned scores taken back"
        step = self.log.undo()
        return self._took("Undone", self.visit(step)) if step else NOTHING_TO_UNDO

    def redo(self) -> str:
        step = self.log.redo()
        return self._took("Redone", self.visit(step)) if step else NOTHING_TO_REDO

    def _took(self, done: str, step: Step) -> str:
        self._follow()
        return f"{done}: {step}"

    def catch_up(self) -> bool:
        """True if another terminal has saved something."""
        self.log.catch_up()
        return self._follow()

    def visit(self, step: Step) -> Step:
        """Go to the pronoun that a step is about, if it is about one."""
        for document, entry in enumerate(self.corpus.entries):
            if step.edits and entry.document is step.documents[0]:
                self.open(document, entry.key.pronoun_number(step.edits[0].place) or 0)
        return step

    def _follow(self) -> bool:
        """Bring gold and the classes of verbs up to date with the log."""
        if not (changed := self.log.take_changed()):
            return False
        entries, pronouns, self.untuned = list(self.corpus.entries), list[int](), None
        for number, entry in enumerate(entries):
            if entry.document in changed:
                entries[number] = entry.reviewed(self.log)
                pronouns += range(self.corpus.tables.pronouns)[self.corpus.pronouns_of(number)]
        if entries != self.corpus.entries:
            self.corpus = Corpus(entries)
            self.resolution = resolve(self.corpus.tables, self.settings)
        self._judge(np.array(pronouns, int))
        return True

    def _judge(self, pronouns: Ints) -> None:
        before = self.verdicts
        self.verdicts = self.corpus.judge_again(before, self.resolution, pronouns)
        self.change, self._case = compare(before, self.verdicts, self.in_slice), None
