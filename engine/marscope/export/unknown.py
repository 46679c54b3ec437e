"""How many mentions an export leaves out because nobody has decided them."""

from dataclasses import dataclass
from itertools import compress

from marscope.evaluation.corpus import Entry
from marscope.evaluation.key import State
from marscope.language.mentions import DOUBTFUL


@dataclass
class Unknown:
    """`others` are the parser's mentions that are no third-person pronouns."""

    documents: int = 0
    pronouns: int = 0
    others: int = 0

    def count(self, entry: Entry) -> None:
        key = entry.key
        unknown = [truth for truth in key.truths if truth.state is State.UNKNOWN]
        self.pronouns += sum(truth.entity is None for truth in unknown)
        if key.is_complete:
            return
        self.documents += 1
        outline = entry.analysis.outline
        certain = compress(outline.mentions, ~outline.is_of(*DOUBTFUL))
        self.others += sum(not key.is_known(mention) for mention in certain)

    def warnings(self) -> list[str]:
        if total := self.pronouns + self.others:
            mentions = "mention" if total == 1 else "mentions"
            return [
                f"left out: {total:,} unknown {mentions}, which nobody has decided "
                f"(third-person pronouns: {self.pronouns:,}, others: {self.others:,})"
            ]
        if self.documents:
            documents = "document is" if self.documents == 1 else "documents are"
            return [f"{self.documents:,} {documents} not signed off for all mentions"]
        return []
