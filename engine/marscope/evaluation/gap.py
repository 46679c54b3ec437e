"""GAP's measure (Webster et al. 2018): F1 over pairs of a pronoun and a name, by gender."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from marscope.core.arrays import Bools
from marscope.core.document import GapQuestion, Mention
from marscope.core.pronouns import PRONOUNS, Gender
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.measures import percent
from marscope.evaluation.run import Run


@dataclass(frozen=True)
class GapScores:
    """F1 in percent. `bias` is the feminine over the masculine."""

    overall: float | None
    masculine: float | None
    feminine: float | None
    bias: float | None
    passages: int


class NameVerdict(NamedTuple):
    is_right: bool
    is_chosen: bool


def gap_scores(run: Run, among: Bools) -> GapScores | None:
    """Of the passages whose pronoun is among these. None if there is no such passage."""
    by_gender: dict[Gender | None, Counter[NameVerdict]] = defaultdict(Counter)
    passages = 0
    for number, entry in enumerate(run.corpus.entries):
        question = entry.document.annotation.question
        if question is None:
            continue
        pronoun = entry.key.pronoun_number(question.pronoun)
        if pronoun is None:
            # A pronoun that the parser missed is unanswered, and is in no narrower slice.
            is_wanted, answer = among.all(), None
        else:
            place = run.corpus.pronouns_of(number).start + pronoun
            is_wanted, answer = among[place], run.answer(place)
        if is_wanted:
            form = entry.document.prose.quote(question.pronoun).lower()
            _, gender = PRONOUNS.get(form, (None, None))
            by_gender[gender].update(_verdicts(entry, question, answer))
            passages += 1
    if not passages:
        return None

    overall = _f1(sum(by_gender.values(), Counter()))
    masculine = _f1(by_gender[Gender.MASCULINE])
    feminine = _f1(by_gender[Gender.FEMININE])
    bias = feminine / masculine if feminine is not None and masculine else None
    return GapScores(overall, masculine, feminine, bias, passages)


def _verdicts(
    entry: CorpusEntry, question: GapQuestion, answer: Mention | None
) -> Iterator[NameVerdict]:
    """A name is chosen if the answer overlaps it, or is headed by a word that only it has."""
    if answer is None:
        yield from (NameVerdict(is_right, is_chosen=False) for _, is_right in question.names)
        return
    quote = entry.document.prose.quote
    span, head = answer.spans[0], quote(answer.heads[0])
    with_head = [name for name, _ in question.names if head in quote(name).split()]
    for name, is_right in question.names:
        overlaps = span.start < name.end and name.start < span.end
        yield NameVerdict(is_right, is_chosen=overlaps or with_head == [name])


def _f1(verdicts: Counter[NameVerdict]) -> float | None:
    found = verdicts[NameVerdict(is_right=True, is_chosen=True)]
    missed = verdicts[NameVerdict(is_right=True, is_chosen=False)]
    spurious = verdicts[NameVerdict(is_right=False, is_chosen=True)]
    return percent(2 * found, 2 * found + missed + spurious)
