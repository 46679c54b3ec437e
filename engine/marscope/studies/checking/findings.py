"""One thing that is probably wrong in gold."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from marscope.core.document import Mention
from marscope.core.edits import Action, Edit
from marscope.evaluation.corpus import CorpusEntry

# Nothing that is less likely to be a slip is listed, and an inconsistency has at least this score.
LEAST_SCORE = 0.05
LONGEST_QUOTE = 40


class Kind(StrEnum):
    WRONG_ENTITY = "wrong entity"
    CUT = "cut chain"
    FUSED = "fused chains"
    ONE_NAME = "name in two chains"
    TWO_NAMES = "two names"
    GENDER = "gender clash"
    NUMBER = "number clash"
    MISSING = "missing mention"
    LIKE_PLACES = "like places"
    SAME_HEAD = "same head"
    SCHEME = "scheme"

    @property
    def subject(self) -> str:
        """Findings with one subject put one question in different ways, and go together."""
        if self in (Kind.MISSING, Kind.LIKE_PLACES, Kind.SAME_HEAD):
            return "mention"
        return "scheme" if self is Kind.SCHEME else "link"


class Mend(NamedTuple):
    sentence: str
    edit: Edit


@dataclass(frozen=True, eq=False)
class Finding:
    """`score` is about the chance that it is a slip. `other` is the mention that the `reason`
    speaks of."""

    entry: CorpusEntry
    mention: Mention
    kind: Kind
    reason: str
    score: float
    mend: Mend
    other: Mention | None = None

    @property
    def text(self) -> str:
        return self.entry.document.prose.quote(*self.mention.spans)

    @property
    def words(self) -> tuple[int, int]:
        """The first and the last, counted from 0."""
        words = self.entry.analysis.syntax.words_in(*self.mention.spans)
        return words[0], words[-1]

    @property
    def dismissal(self) -> Edit:
        return Edit(Action.DISMISS, self.mention, type=self.kind.subject)

    def to_json(self) -> dict[str, object]:
        document = self.entry.document
        return {
            "doc": document.id,
            "path": str(document.path) if document.path else None,
            "words": self.words,
            "span": self.mention.extent,
            "text": self.text,
            "kind": self.kind,
            "reason": self.reason,
            "score": round(self.score, 3),
            "mend": self.mend.sentence,
        }


def quoted(words: str) -> str:
    return f"“{words}”" if len(words) <= LONGEST_QUOTE else f"“{words[: LONGEST_QUOTE - 1]}…”"
