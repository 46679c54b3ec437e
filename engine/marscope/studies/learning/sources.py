"""Which of a project's gold may be learned from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain

import numpy as np

from marscope.core.arrays import Bools
from marscope.core.document import Document, Scope
from marscope.core.edits import DECISIONS, Action
from marscope.core.gold import Completeness
from marscope.corpus.loading import read_log, with_edits
from marscope.corpus.team import Team
from marscope.evaluation.corpus import CorpusEntry
from marscope.pipeline.inputs import Inputs
from marscope.store.history import Step
from marscope.store.log import Log

# In characters, or about 200,000 words. More would take time and memory, and teach little more.
MOST_TEXT = 1_000_000


@dataclass(frozen=True, eq=False)
class Source:
    """A document with the `steps` that count. With the `team` its gold is final gold. Otherwise
    it is the file's, with the edits of the annotator's `own` log if there is one."""

    document: Document
    steps: list[Step]
    team: Team | None = None
    own: Log | None = None

    @property
    def fingerprint(self) -> str:
        files = sha256(self.document.source + self.document.standoff).hexdigest()
        return " ".join([self.document.id, files, *(step.record.step for step in self.steps)])

    @property
    def may_be_complete(self) -> bool:
        annotation, edits = self.document.annotation, (e for s in self.steps for e in s.edits)
        has_all = annotation.complete and bool(annotation.entities)
        return has_all or any(edit.action is Action.SIGN_OFF for edit in edits)

    def with_gold(self, entry: CorpusEntry) -> CorpusEntry:
        if self.team:
            return self.team.final(entry)
        return with_edits(entry, self.own.edits(self.document) if self.own else [], {})

    def decided_by_hand(self, entry: CorpusEntry) -> Bools:
        """For each phrase, whether somebody has decided it by itself."""
        return _decided(entry, [step for step in self.steps if not step.is_in_bulk])

    def accepted_in_bulk(self, entry: CorpusEntry) -> Bools:
        in_bulk = _decided(entry, [step for step in self.steps if step.is_in_bulk])
        return in_bulk & ~self.decided_by_hand(entry)

    def was_read(self, entry: CorpusEntry) -> Bools:
        """For each phrase, whether its gold came with the file, or somebody has worked by hand on
        its paragraph. Only there does a missing mention say anything."""
        syntax, blocks = entry.analysis.syntax, self.document.prose.blocks
        starts = [block.span.start for block in blocks]
        paragraphs = np.searchsorted(starts, syntax.word_start[syntax.phrase_head], side="right")
        is_read = np.isin(paragraphs, paragraphs[self.decided_by_hand(entry)])
        return is_read | bool(self.document.annotation.entities)


def sources_in(
    whole: Inputs, documents: Sequence[Document], opened: Collection[str], annotator: Inputs | None
) -> list[Source]:
    """Of the `whole` project's documents. `opened` has the digests of those that an `annotator` has
    before them. There, proposals must not give away what anyone else has decided."""
    team = Team(whole, documents)
    has_own = annotator and annotator.review and annotator.review.exists()
    own = read_log(annotator, documents, unopened=[]) if annotator and has_own else None
    found = []
    for document in documents:
        if document.digest in opened:
            source = Source(document, own.steps_of(document) if own else [], own=own)
        else:
            source = Source(
                document, [s for log in team.logs for s in log.steps_of(document)], team
            )
        # A blind review is there to measure against, so it must stay unseen.
        if any(edit.blind for step in source.steps for edit in step.edits):
            source = Source(document, [])
        if source.may_be_complete:
            found.append(source)
    return within(found, MOST_TEXT)


def within(sources: Sequence[Source], characters: int) -> list[Source]:
    """Those that were worked on last, and at least one. They keep their order."""
    latest: set[Document] = set()
    for source in sorted(sources, key=_last_edited, reverse=True):
        if characters > 0:
            latest.add(source.document)
            characters -= len(source.document.text)
    return [source for source in sources if source.document in latest]


def is_complete(entry: CorpusEntry, scope: Scope) -> bool:
    has_pronouns = scope is Scope.PRONOUNS and entry.key.completeness is Completeness.COMPLETE
    return entry.has_answers and (entry.key.is_complete or has_pronouns)


def _last_edited(source: Source) -> str:
    return max((step.record.time for step in source.steps), default="")


def _decided(entry: CorpusEntry, steps: Sequence[Step]) -> Bools:
    syntax, edits = entry.analysis.syntax, chain.from_iterable(step.edits for step in steps)
    heads = [head for edit in edits if edit.action in DECISIONS for head in edit.mention.heads]
    return np.isin(syntax.phrase_head, syntax.words_in(*heads))
