"""How many mentions an export leaves out because nobody has decided them."""

from dataclasses import dataclass

from marscope.core.document import Mention, Span
from marscope.evaluation.corpus import Entry
from marscope.evaluation.key import State
from marscope.language.mentions import all_mentions
from marscope.pipeline.analysing import Pipeline
from marscope.pipeline.chains import DOUBTFUL


@dataclass
class Unknown:
    """`others` are the parser's mentions that are no third-person pronouns."""

    documents: int = 0
    pronouns: int = 0
    others: int = 0

    def count(self, entry: Entry, pipeline: Pipeline) -> None:
        key = entry.key
        unknown = [truth for truth in key.truths if truth.state is State.UNKNOWN]
        self.pronouns += sum(truth.entity is None for truth in unknown)
        if key.is_complete:
            return
        self.documents += 1
        text = pipeline.discourse(entry.document)
        for phrase, kind in all_mentions(text).items():
            span = Span(text.words[phrase.first].span.start, text.words[phrase.last].span.end)
            mention = Mention((span,), (phrase.head.span,), phrase.form)
            if kind not in DOUBTFUL and not key.is_known(mention):
                self.others += 1

    def warnings(self) -> list[str]:
        if total := self.pronouns + self.others:
            mentions = "mention" if total == 1 else "mentions"
            return [
                f"left out: {total:,} unknown {mentions}, which nobody has decided "
                f"(third-person pronouns: {self.pronouns:,}, others: {self.others:,})"
            ]
        if self.documents:
            documents = "document is" if self.documents == 1 else "documents are"
            return [f"{self.documents:,} {documents} not signed off, and may lack mentions"]
        return []
