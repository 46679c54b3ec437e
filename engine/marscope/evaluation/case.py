"""One mention of a run, with its answer, its gold and the verdict on the answer."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property

from marscope.core.arrays import NOTHING
from marscope.core.document import Entity, Mention, Remark, Scope, Span, Spans
from marscope.evaluation.gold_mention import GoldMention, GoldText
from marscope.evaluation.key import State, Truth
from marscope.evaluation.links import Link, links_of
from marscope.evaluation.run import Run

# It sorts before the spans of any mention.
BEGINNING: Spans = ()


class Case:
    """A third-person pronoun also has its number in the document, `pronoun`, and in the corpus,
    `number`. It is judged as SR and RE judge it, by the noun phrase that its answer leads to. Any
    other mention is judged by the entity that its answer is in."""

    def __init__(self, run: Run, document: int, mention: Mention) -> None:
        self.run = run
        self.document = document
        self.mention = mention
        self.entry = run.corpus.entries[document]
        self.pronoun = self.entry.key.pronoun_in(mention)
        self.number = None
        if self.pronoun is not None:
            self.number = run.corpus.pronouns_of(document).start + self.pronoun

    @property
    def span(self) -> Span:
        return self.mention.extent

    @property
    def text(self) -> str:
        return self.entry.document.prose.quote(*self.mention.spans)

    @property
    def word(self) -> int:
        """The word that heads it."""
        return self.entry.analysis.syntax.words_in(self.mention.heads[0])[0]

    @cached_property
    def phrase(self) -> int | None:
        """None for a mention that the resolver has not found."""
        if self.pronoun is None:
            return self.entry.markables.phrase_of(self.mention)
        return int(self.entry.analysis.tables.anaphor_phrase[self.pronoun])

    # Gold

    @property
    def truth(self) -> Truth | None:
        return None if self.number is None else self.run.truths[self.number]

    @cached_property
    def entity(self) -> Entity | None:
        return self.entry.key.gold.entity_of(self.mention)

    @cached_property
    def remark(self) -> Remark:
        return self.entry.key.gold.remarks.get(self.mention.heads[0], Remark())

    @cached_property
    def is_decided(self) -> bool:
        """Whether an edit has said where it belongs."""
        if self.truth:
            return self.truth.edit is not None
        spans = self.mention.spans
        return spans in self.entry.key.gold.decisions or spans in self.entry.markables.decided

    @cached_property
    def is_open(self) -> bool:
        """Whether nobody has said where it belongs, neither the file nor an edit."""
        if self.truth and self.truth.state is State.UNKNOWN and not self.is_decided:
            return True
        return self.entry.markables.is_open(self.mention)

    @property
    def is_removed(self) -> bool:
        return self.entry.key.gold.is_removed(self.mention)

    @cached_property
    def continues_a_chain(self) -> bool:
        """Whether gold links it to an earlier mention, or as a cataphor to a later one."""
        if self.entity is None or self.is_open:
            return False
        if self.entry.key.gold.mentions(self.entity)[0].spans != self.mention.spans:
            return True
        if self.pronoun is None or self.entity.parts:
            return False
        return bool(self.entry.key.linked_to(self.pronoun))

    @property
    def state(self) -> State:
        if self.truth:
            return self.truth.state
        if self.is_open:
            return State.UNKNOWN
        if self.continues_a_chain:
            return State.LINKED
        return State.SPLIT if self.entity and self.entity.parts else State.NONE

    @property
    def chain(self) -> list[Mention]:
        """The other mentions that gold puts with it, and those of a split antecedent's parts."""
        if self.entity is None:
            return []
        gold = self.entry.key.gold
        entities = [self.entity, *gold.members(self.entity)]
        mentions = (mention for entity in entities for mention in gold.mentions(entity))
        return [mention for mention in mentions if mention.spans != self.mention.spans]

    @property
    def in_gold(self) -> GoldMention:
        """What phenomena are asked about."""
        return self.run.derived(_gold_text, self.document).mention(self.mention)

    # The answer

    @property
    def compared(self) -> dict[str, "Case"]:
        """The same mention in each run that this one is compared with, and in this."""
        return {
            name: self if run is self.run else Case(run, self.document, self.mention)
            for name, run in self.run.compared.items()
        }

    @property
    def in_chains(self) -> Link | None:
        """For a mention that counts in the scores of chains, and is no third-person pronoun."""
        if self.number is not None:
            return None
        return self.run.derived(links_of, self.document).get(self.mention.spans)

    @property
    def answer_in_chains(self) -> Mention | None:
        return link.antecedent if (link := self.in_chains) else self.answer

    @property
    def is_right_in_chains(self) -> bool | None:
        """As `is_correct`, but a preset too is judged by its chains alone, as a system must be."""
        return link.is_right if (link := self.in_chains) else self.is_correct

    @cached_property
    def link(self) -> int:
        """With all mentions in scope, the phrase that it was resolved to, or else NOTHING."""
        proposals = self.run.proposals(self.document)
        if proposals is None or self.phrase is None:
            return NOTHING
        return int(proposals.links[self.phrase])

    @cached_property
    def answer(self) -> Mention | None:
        if self.number is not None:
            return self.run.answer(self.number)
        if self.run.system and (link := self.in_chains):
            return link.antecedent and self.entry.key.placed(link.antecedent)
        return None if self.link == NOTHING else self.entry.analysis.syntax.mention(self.link)

    @property
    def confidence(self) -> float | None:
        """The probability that the resolver's answer is right, even if the run is a system's."""
        if self.phrase is None:
            return None
        return float(self.run.resolved(self.document).confidences[self.phrase])

    @cached_property
    def is_correct(self) -> bool | None:
        """None if gold cannot judge the answer."""
        if self.number is not None:
            verdicts = self.run.verdicts
            return bool(verdicts.correct[self.number]) if verdicts.known[self.number] else None
        if self.run.system and (link := self.in_chains):
            return link.is_right
        if self.entity is None or self.is_open or not self.run.proposals(self.document):
            return None
        key, markables = self.entry.key, self.entry.markables
        if not self.continues_a_chain:
            is_known = key.is_complete or key.is_decided(self.word)
            return self.link == NOTHING if is_known and self.phrase is not None else None
        if self.link == NOTHING:
            return False
        antecedent = markables.in_gold[self.link] or markables.phrases[self.link]
        if key.gold.entity_of(antecedent) is self.entity:
            return True
        return None if markables.is_open(antecedent) else False

    @property
    def is_wrong(self) -> bool:
        return self.is_correct is False

    @property
    def is_fixed(self) -> bool:
        """By the last change, which is counted in pronouns."""
        return self.number is not None and bool(self.run.fixed[self.number])

    @property
    def is_broken(self) -> bool:
        return self.number is not None and bool(self.run.broken[self.number])


def cases(run: Run, document: int, start: Spans = BEGINNING, direction: int = 1) -> Iterator[Case]:
    """Of the mentions in scope after (1) or before (-1) some words, the nearest first."""
    if run.scope is Scope.ALL:
        mentions = run.markables(document).walk(start, direction)
    else:
        pronouns = run.corpus.entries[document].key.pronouns
        if direction > 0:
            mentions = iter(pronouns[bisect_right(pronouns, start, key=_spans) :])
        else:
            mentions = reversed(pronouns[: bisect_left(pronouns, start, key=_spans)])
    return (Case(run, document, mention) for mention in mentions)


def pronoun_cases(run: Run) -> list[Case]:
    """Of the third-person pronouns of all documents, in either scope."""
    entries = enumerate(run.corpus.entries)
    return [Case(run, n, pronoun) for n, entry in entries for pronoun in entry.key.pronouns]


def _gold_text(run: Run, document: int) -> GoldText:
    return GoldText(run.corpus.entries[document])


def _spans(mention: Mention) -> Spans:
    return mention.spans
