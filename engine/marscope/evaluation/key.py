"""The answer key of one document: its gold, placed on the words of its analysis."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from marscope.document import NONREFERENTIAL, Annotation, Category, Entity, Form, Mention
from marscope.gold import Edit, Gold, Reading
from marscope.mars.analysis import Analysis


class State(StrEnum):
    UNKNOWN = "unknown"
    LINKED = "linked"
    SPLIT = "split"
    NONE = "none"


class Truth(NamedTuple):
    """What gold says of a pronoun. An answer is right if its head is one of `heads`."""

    state: State
    heads: frozenset[int] = frozenset()
    entity: Entity | None = None
    category: Category | None = None
    edit: Edit | None = None


class Key:
    def __init__(
        self, annotation: Annotation, analysis: Analysis, reading: Reading | None = None
    ) -> None:
        self.gold = Gold(annotation)
        self.reading = reading or (Reading.COMPLETE if annotation.complete else Reading.PARTIAL)
        self._outline = analysis.outline
        self._headed_by: dict[int, list[Mention]] = defaultdict(list)
        self._chains: dict[Entity, tuple[int, frozenset[int]]] = {}
        for entity in annotation.entities:
            for mention, heads in map(self._place, entity.mentions):
                for head in heads:
                    self._headed_by[head].append(mention)

        self._words = [analysis.pronoun_word(p) for p in range(analysis.tables.pronouns)]
        self.pronouns = [self._pronoun_mention(word) for word in self._words]
        self._number = {mention.heads[0]: number for number, mention in enumerate(self.pronouns)}
        self.truths = [self._truth(number) for number in range(len(self._words))]

    def replay(self, edits: Sequence[Edit]) -> None:
        """Put these edits in force, in place of all before."""
        done, touched = self.gold.history, set()
        if list(edits[: len(done)]) != done:
            self.gold, touched = Gold(self.gold.source), {edit.place for edit in done}
        for edit in edits[len(self.gold.history) :]:
            self.gold.apply(edit)
            touched.add(edit.place)
        for number in (self._number[place] for place in touched if place in self._number):
            self.truths[number] = self._truth(number)

    def snapshot(self) -> "Key":
        """A copy that later edits leave alone, for work in another thread."""
        frozen = copy(self)
        frozen.truths, frozen.gold = list(self.truths), Gold(self.gold.source)
        return frozen

    def pronoun_number(self, edit: Edit) -> int | None:
        return self._number.get(edit.place)

    def mention_for(self, phrase: int) -> Mention:
        """The gold mention that a noun phrase stands for, or else a new one with its span.

        "Ann and Bob" has the same head as "Ann", so the forms must agree as well.
        """
        own = self._outline.mention(phrase)
        head = int(self._outline.phrase_head[phrase])
        for mention in (*self._headed_by.get(head, ()), *self.gold.made_at(own.heads[0])):
            if mention.form is own.form:
                return mention
        return own

    def is_nominal(self, mention: Mention) -> bool:
        return self._outline.heads_and_form(mention)[1].is_nominal

    def placed(self, mention: Mention) -> Mention:
        """The mention with its heads and form, from the parse if the source has none."""
        return self._place(mention)[0]

    def _place(self, mention: Mention) -> tuple[Mention, list[int]]:
        heads, form = self._outline.heads_and_form(mention)
        if not mention.form:
            mention = replace(mention, heads=tuple(map(self._outline.word_span, heads)), form=form)
        return mention, heads

    def _chain(self, entity: Entity) -> tuple[int, frozenset[int]]:
        """The first word that heads one of the entity's noun phrases, and all that do."""
        if entity not in self._chains:
            first, right = len(self._outline.word_start), set[int]()
            for mention, heads in map(self._place, entity.mentions):
                if heads and mention.form and mention.form.is_nominal:
                    first = min(first, heads[0])
                    right.update(heads)
            self._chains[entity] = first, frozenset(right)
        return self._chains[entity]

    def _pronoun_mention(self, word: int) -> Mention:
        """The source's mention of a pronoun, which may be longer, as in "they all"."""
        span = self._outline.word_span(word)
        found = [m.spans for m in self._headed_by.get(word, ()) if m.form is Form.PRONOUN]
        spans = min(found, key=lambda spans: spans[-1].end - spans[0].start, default=(span,))
        return Mention(spans, (span,), Form.PRONOUN)

    def _truth(self, number: int) -> Truth:
        mention, word = self.pronouns[number], self._words[number]
        edit = self.gold.edits.get(mention.heads[0])
        category = edit.category if edit else None
        if (entity := self.gold.entity_of(mention)) is None:
            known = edit or self.reading is Reading.COMPLETE
            return Truth(State.NONE if known else State.UNKNOWN, category=category, edit=edit)

        first, heads = self._chain(entity)
        # What was picked as a noun phrase is one, whatever the source's tree or a new parse says.
        if edit and len(edit.antecedents) == 1:
            picked, form = self._outline.heads_and_form(edit.antecedents[0])
            if form.is_nominal and not heads.issuperset(picked):
                first, heads = min(first, *picked), heads.union(picked)
        if first < word:
            return Truth(State.LINKED, heads, entity, None, edit)
        if entity.parts:
            return Truth(State.SPLIT, frozenset(), entity, None, edit)
        if entity.type == NONREFERENTIAL:
            category = category or Category.PLEONASTIC
        category = category or (Category.CATAPHORIC if heads else None)
        return Truth(State.NONE, frozenset(), entity, category, edit)
