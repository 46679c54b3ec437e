"""One cause for every error: the first step of the resolver at which the right answer was lost."""

from collections import Counter
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from marscope.core.arrays import NOTHING, Bools, Ints
from marscope.core.document import Category
from marscope.evaluation.key import State
from marscope.evaluation.measures import percent
from marscope.evaluation.run import Run


class Cause(StrEnum):
    FILTERED = "filtered"
    SPURIOUS = "spurious"
    UNEXTRACTED = "unextracted"
    WINDOW = "window"
    REMOVED = "removed"
    OUTSCORED = "outscored"
    TIE = "tie"
    INHERITED = "inherited"
    UNRESOLVED = "unresolved"
    MISLINKED = "mislinked"


MEANINGS = {
    Cause.FILTERED: "anaphor filtered as non-nominal",
    Cause.SPURIOUS: "spurious antecedent",
    Cause.UNEXTRACTED: "antecedent not extracted",
    Cause.WINDOW: "antecedent out of the window",
    Cause.REMOVED: "antecedent removed by a filter",
    Cause.OUTSCORED: "antecedent outscored",
    Cause.TIE: "antecedent lost on a tie",
    Cause.INHERITED: "inherited from an earlier pronoun",
    Cause.UNRESOLVED: "anaphor left unresolved",
    Cause.MISLINKED: "linked to another entity",
}

BRIEF = {
    Cause.FILTERED: "filtered out",
    Cause.UNEXTRACTED: "not extracted",
    Cause.WINDOW: "out of the window",
    Cause.TIE: "lost on a tie",
}


class InGold(StrEnum):
    """What gold says of a pronoun that has no earlier noun phrase."""

    EMPTY = "empty it"
    CLAUSE = "clause"
    SPLIT = "split antecedent"
    CATAPHOR = "cataphor"
    OTHER = "no noun phrase"


IN_GOLD = {
    Category.PLEONASTIC: InGold.EMPTY,
    Category.IDIOMATIC: InGold.EMPTY,
    Category.CLAUSE: InGold.CLAUSE,
    Category.PROACTION: InGold.CLAUSE,
    Category.CATAPHORIC: InGold.CATAPHOR,
    Category.TOPIC: InGold.OTHER,
}


def blame(cause: Cause, rule: str) -> str:
    """What follows a cause to name a part of it."""
    return f"({rule})" if cause in (Cause.UNRESOLVED, Cause.SPURIOUS) else f"by {rule}"


class Diagnosis(NamedTuple):
    """`rules` are the filters that removed the antecedent, or the indicators that outscored it,
    the strongest first. `gold_row` is its best candidate. An inherited error comes `through` an
    earlier pronoun, and `follows` it if mending that one is enough.

    Another system has no rules. There `rules` says in what way it left a pronoun unresolved. For a
    spurious antecedent, they begin with what is `InGold`.
    """

    cause: Cause
    rules: tuple[str, ...] = ()
    gold_row: int = NOTHING
    through: int = NOTHING
    follows: bool = False

    @property
    def brief(self) -> str:
        brief = BRIEF.get(self.cause, self.cause.value)
        rules = self.rules[: 1 if self.cause is Cause.SPURIOUS else 2]
        return f"{brief} {blame(self.cause, ', '.join(rules))}" if rules else brief

    @property
    def headings(self) -> list[tuple[Cause, str]]:
        """It is counted under its cause, and there under the rule that is most to blame."""
        return [(self.cause, rule) for rule in ("", *self.rules[:1])]


class Tally(NamedTuple):
    """The points that mending these errors would gain, with the errors that follow from them."""

    errors: int
    SR: float
    RE: float


def diagnose(run: Run, number: int) -> Diagnosis | None:
    if not run.verdicts.known[number] or run.verdicts.correct[number]:
        return None
    if not run.verdicts.anaphoric[number]:
        return _of_non_anaphor(run, number)
    return _of_system(run, number) if run.system else _of_resolver(run, number)


def first_error(run: Run, number: int) -> int:
    while (found := diagnose(run, number)) and found.through != NOTHING:
        number = found.through
    return number


def diagnoses(run: Run) -> dict[int, Diagnosis]:
    return run.derived(_diagnose_all)


def _diagnose_all(run: Run) -> dict[int, Diagnosis]:
    wrong = np.flatnonzero(run.verdicts.wrong).tolist()
    return {number: found for number in wrong if (found := diagnose(run, number))}


def tallies(run: Run, among: Bools) -> dict[tuple[Cause, str], Tally]:
    """For each cause, and under it for each rule most to blame. The largest come first."""
    found, scores = diagnoses(run), run.verdicts.scores(among)
    errors: Counter[tuple[Cause, str]] = Counter()
    mended: Counter[tuple[Cause, str]] = Counter()
    anaphors_mended: Counter[tuple[Cause, str]] = Counter()
    for number in (number for number in found if among[number]):
        origin = number
        while found[origin].follows:
            origin = found[origin].through
        errors.update(found[number].headings)
        mended_with = {*found[number].headings, *found[origin].headings}
        mended.update(mended_with)
        if run.verdicts.anaphoric[number]:
            anaphors_mended.update(mended_with)

    def order(heading: tuple[Cause, str]) -> tuple[int, Cause, bool, int]:
        cause, rule = heading
        return -errors[cause, ""], cause, bool(rule), -errors[heading]

    return {
        heading: Tally(
            errors[heading],
            percent(anaphors_mended[heading], scores.A) or 0.0,
            percent(mended[heading], scores.P) or 0.0,
        )
        for heading in sorted(errors, key=order)
    }


def _of_system(run: Run, number: int) -> Diagnosis:
    """Only its answers are known."""
    if run.heads[number] == NOTHING:
        document, pronoun = run.corpus.locate(number)
        ways = run.corpus.entries[document].if_unresolved.get(run.name)
        return Diagnosis(Cause.UNRESOLVED, (ways[pronoun].value,) if ways else ())
    first = run.corpus.pronouns_of(int(run.documents[number])).start
    chain = (n for n in reversed(range(first, number)) if _is_wrong_in_chain(run, n, number))
    earlier = next(chain, None)
    if earlier is not None and run.heads[earlier] == run.heads[number]:
        return Diagnosis(Cause.INHERITED, through=earlier, follows=True)
    return Diagnosis(Cause.MISLINKED)


def _of_non_anaphor(run: Run, number: int) -> Diagnosis:
    """Where "no antecedent" is a candidate, it has lost."""
    rows = run.corpus.tables.rows_of(number)
    none = rows[run.corpus.tables.row_phrase[rows] == NOTHING]
    in_gold = _in_gold(run, number).value
    if run.system or not len(none):
        return Diagnosis(Cause.SPURIOUS, (in_gold,))
    lost = _lost(run, int(run.resolution.winners[number]), none)
    return Diagnosis(Cause.SPURIOUS, (in_gold, *lost.rules), lost.gold_row)


def _in_gold(run: Run, number: int) -> InGold:
    truth = run.truths[number]
    document, pronoun = run.corpus.locate(number)
    entry = run.corpus.entries[document]
    if truth.state is State.SPLIT:
        return InGold.SPLIT
    if truth.category:
        return IN_GOLD[truth.category]
    if entry.key.linked_to(pronoun):
        return InGold.CLAUSE
    word = entry.document.prose.quote(entry.key.pronouns[pronoun].heads[0]).lower()
    return InGold.EMPTY if word == "it" and truth.entity is None else InGold.OTHER


def _of_resolver(run: Run, number: int) -> Diagnosis:
    resolution, truth, tables = run.resolution, run.truths[number], run.corpus.tables
    if resolution.sets.filtered[number]:
        return Diagnosis(Cause.FILTERED)
    winner = int(resolution.winners[number])
    chosen = NOTHING if winner == NOTHING else int(tables.candidate_anaphor[winner])
    if _is_wrong_in_chain(run, chosen, number):
        return Diagnosis(Cause.INHERITED, through=chosen, follows=True)

    rows = tables.rows_of(number)
    heads = run.corpus.heads_of(resolution.decisions.ends(rows)).tolist()
    right = rows[np.array([head in truth.heads for head in heads], bool)]
    competing = right[resolution.sets.eligible[right]]
    if len(competing):
        lost = _lost(run, winner, competing)
        return lost._replace(cause=Cause.UNRESOLVED) if run.heads[number] == NOTHING else lost
    if len(right):
        return _removed(run, nearest=int(right[-1]))
    for other in reversed(tables.candidate_anaphor[rows].tolist()):
        if _is_wrong_in_chain(run, other, number):
            return Diagnosis(Cause.INHERITED, through=other)
    return Diagnosis(Cause.WINDOW if _is_extracted(run, number) else Cause.UNEXTRACTED)


def _removed(run: Run, nearest: int) -> Diagnosis:
    """Blames the filters that veto the row of the nearest right candidate."""
    row = np.array([nearest])
    blamed = [
        rule.id
        for rule in run.preset.method.candidate_filters
        if run.preset.is_on(rule) and rule.vetoes(run.resolution.decisions, row)[0]
    ]
    return Diagnosis(Cause.REMOVED, tuple(blamed), gold_row=nearest)


def _is_extracted(run: Run, number: int) -> bool:
    """Whether any phrase before the pronoun, however far back, is a right antecedent."""
    document, pronoun = run.corpus.locate(number)
    analysis = run.corpus.entries[document].analysis
    phrases = analysis.syntax.noun_phrases
    earlier = phrases[phrases < analysis.tables.anaphor_phrase[pronoun]]
    return not run.truths[number].heads.isdisjoint(analysis.syntax.phrase_head[earlier].tolist())


def _is_wrong_in_chain(run: Run, other: int, number: int) -> bool:
    """Whether another pronoun is of the same gold entity, and has a wrong answer."""
    if other == NOTHING or run.truths[other].entity is not run.truths[number].entity:
        return False
    return bool(run.verdicts.known[other] and not run.verdicts.correct[other])


def _lost(run: Run, winner: int, right: Ints) -> Diagnosis:
    """Compare the winner with the best of the right candidates; of equals, the most recent."""
    right = right[::-1]
    terms = run.resolution.terms(np.append(right, winner))  # Indicators by rows.
    of_right, of_winner = terms[:, :-1], terms[:, -1]
    best = int(of_right.sum(axis=0).argmax())
    leads = of_winner - of_right[:, best]
    if leads.sum() == 0:
        return Diagnosis(Cause.TIE, gold_row=int(right[best]))
    indicators = run.preset.method.indicators
    blamed = [indicators[n].id for n in np.argsort(-leads, kind="stable") if leads[n] > 0]
    return Diagnosis(Cause.OUTSCORED, tuple(blamed), int(right[best]))
