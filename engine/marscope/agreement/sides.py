"""Each side's gold of a document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from marscope.core.alignment import Alignment
from marscope.core.document import Annotation, Entity, Mention, Scope, Span, Spans
from marscope.core.edits import Edit
from marscope.core.gold import Completeness
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.key import Key


def as_annotated(
    entry: CorpusEntry, edits: Sequence[Edit], completeness: Completeness | None
) -> CorpusEntry:
    """With the gold that its annotator saw, which in a blind review lacked the file's own."""
    if edits and all(edit.blind for edit in edits):
        key = Key(Annotation(), entry.analysis)
    else:
        key = Key(entry.document.annotation, entry.analysis, completeness)
    key.replay(edits)
    return replace(entry, key=key, convention=None)


@dataclass(frozen=True)
class AnnotatorGold:
    """One side's gold of a document. One that `is_source` is the gold of the very file that final
    gold applies to."""

    entry: CorpusEntry
    is_review: bool
    alignment: Alignment | None = None
    name: str = ""
    is_source: bool = False

    @property
    def key(self) -> Key:
        return self.entry.key

    @cached_property
    def entities(self) -> dict[str, Entity]:
        return {entity.id: entity for entity in self.key.gold.entities()}

    def align(self, span: Span) -> Span:
        """The same words in the first side's text."""
        return self.alignment(span) if self.alignment else span

    def carried(self, mention: Mention) -> Mention:
        mention = self.key.placed(mention)
        spans = tuple(map(self.align, mention.spans))
        return Mention(spans, tuple(map(self.align, mention.heads)), mention.form)

    def is_complete_for(self, scope: Scope) -> bool:
        """Whether its silence is a statement. A review's is so only once it is signed off."""
        if self.is_review:
            return self.key.gold.is_signed_off(scope)
        if scope is Scope.ALL:
            return self.key.is_complete
        return self.key.completeness is Completeness.COMPLETE

    def has_spoken_of(self, mention: Mention) -> bool:
        """False where a review has only left the file's own gold as it was."""
        gold = self.key.gold
        if not self.is_review or mention.spans in gold.decisions or gold.sign_offs(Scope.ALL):
            return True
        entity, in_file = gold.entity_of(mention), gold.source.entity_at.get(mention.spans)
        if entity is None or in_file is None:
            return entity is not in_file or not gold.source.entities
        return _before(mention, gold.mentions(entity)) != _before(mention, in_file.mentions)

    def keeps_apart(self, first: Span, second: Span) -> bool:
        """Whether it has said that the mentions with these heads are of different entities."""
        if self.is_complete_for(Scope.ALL):
            return True
        decided = self._entity_of_decided
        return max(first, second) in decided and decided.get(first) is not decided.get(second)

    @cached_property
    def _entity_of_decided(self) -> dict[Span, Entity | None]:
        gold = self.key.gold
        mentions = (edit.mention for edit in gold.decisions.values())
        return {self.align(mention.heads[0]): gold.entity_of(mention) for mention in mentions}


@dataclass(frozen=True, eq=False)
class Comparison:
    """A document of the first side, and each side's gold of it, or None if it has none."""

    entry: CorpusEntry
    golds: Sequence[AnnotatorGold | None]

    @cached_property
    def present(self) -> dict[int, AnnotatorGold]:
        """By the number of the side."""
        return {side: gold for side, gold in enumerate(self.golds) if gold}

    @cached_property
    def scope(self) -> Scope:
        """What the sides have worked on, so that no option decides what final gold holds."""
        golds = self.present.values()
        if not self.entry.document.prose.is_english:
            return Scope.ALL
        keys = (gold.key for gold in golds if gold.is_review)
        has_chains = any(k.has_edits_beyond_pronouns or k.gold.sign_offs(Scope.ALL) for k in keys)
        return Scope.ALL if has_chains else Scope.PRONOUNS


def _before(mention: Mention, chain: Sequence[Mention]) -> Spans:
    return max((other.spans for other in chain if other.spans < mention.spans), default=())
