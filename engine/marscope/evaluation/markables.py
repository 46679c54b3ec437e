"""The mentions of one document that an annotator decides: gold's, and the proposed ones where gold
is unknown. They follow each edit at a cost that does not grow with the document."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from marscope.core.arrays import Bools
from marscope.core.document import Form, Mention, Scope, Span, Spans
from marscope.evaluation.key import Key, State
from marscope.language.syntax import Syntax

# In characters. So far before a place, a mention may begin and still reach it.
LONG_MENTION = 400


class Markables:
    """For each of the parse's `phrases`, `in_gold` has gold's mention of it, `is_unknown` says
    that gold is silent on it, and `is_markable` that it is a markable in its own right. Every
    third-person pronoun is one, unless it was removed.

    `decided` has the markables that need no further decision. `revised` grows by the phrases of
    which gold may say something new, so that what is derived from them can catch up.
    """

    def __init__(self, key: Key, syntax: Syntax) -> None:
        self._key = key
        self.revised: list[int] = []
        found = syntax.mentions
        self._pronouns = list(map(key.pronoun_in, found))
        self.phrases = [
            phrase if pronoun is None else Mention(phrase.heads, phrase.heads, Form.PRONOUN)
            for phrase, pronoun in zip(found, self._pronouns, strict=True)
        ]
        self._phrase_at = {phrase.spans: number for number, phrase in enumerate(self.phrases)}
        self._headed_by: dict[Span, list[int]] = defaultdict(list)
        for number, phrase in enumerate(self.phrases):
            self._headed_by[phrase.heads[0]].append(number)
        self._is_proposed = np.zeros(len(self.phrases), bool)
        self._is_withheld = np.zeros(len(self.phrases), bool)
        self._start_again()

    def _start_again(self) -> None:
        gold = self._key.gold
        self._changes_seen = len(gold.changes)
        self._completeness = self._what_is_complete()
        self.in_gold: list[Mention | None] = [None] * len(self.phrases)
        self.is_unknown = np.full(len(self.phrases), not self._key.is_complete)
        self.is_markable = np.zeros(len(self.phrases), bool)
        self.decided: set[Spans] = set()
        self._at: dict[Spans, Mention] = {}
        self._in_order: list[Spans] = []
        mentions = [mention for entity in gold.all_entities for mention in gold.mentions(entity)]
        mentions += [edit.mention for edit in gold.decisions.values()]
        if (gold.sign_offs(Scope.ALL) or gold.disputed) and not self._key.is_complete:
            mentions += self.phrases  # Gold is complete for some of them.
        self._revise(sorted([*mentions, *self._key.pronouns], key=lambda mention: mention.spans))
        self._revise_phrases(np.flatnonzero(self._is_proposed).tolist())

    def _what_is_complete(self) -> object:
        return self._key.is_complete, *map(self._key.gold.sign_offs, Scope)

    # Reading

    def __len__(self) -> int:
        return len(self._in_order)

    def __contains__(self, mention: Mention) -> bool:
        return mention.spans in self._at

    def position(self, mention: Mention) -> int:
        return bisect_left(self._in_order, mention.spans)

    def walk(self, start: Spans, direction: int) -> Iterator[Mention]:
        """The markables after (1) or before (-1) a place, the nearest first."""
        if direction > 0:
            numbers = range(bisect_right(self._in_order, start), len(self._in_order))
        else:
            numbers = range(bisect_left(self._in_order, start) - 1, -1, -1)
        return (self._at[self._in_order[number]] for number in numbers)

    def starting_in(self, span: Span) -> list[Mention]:
        first, end = (bisect_left(self._in_order, (Span(edge, 0),)) for edge in span)
        return [self._at[spans] for spans in self._in_order[first:end]]

    def near(self, offset: int) -> Mention | None:
        """The smallest markable at an offset, or else the next one, or else the last."""
        begun = self.starting_in(Span(offset - LONG_MENTION, offset + 1))
        if around := [mention for mention in begun if offset < mention.spans[-1].end]:
            return min(around, key=lambda mention: mention.spans[-1].end - mention.spans[0].start)
        here = (Span(offset, offset),)
        return next(self.walk(here, 1), None) or next(self.walk(here, -1), None)

    def current(self, mention: Mention) -> Mention:
        """The markable with these words, if there is one."""
        return self._at.get(mention.spans, mention)

    def phrase_of(self, mention: Mention) -> int | None:
        """The phrase with a mention's words, or else the one that it is gold's mention of."""
        if mention.spans in self._phrase_at:
            return self._phrase_at[mention.spans]
        for phrase in self._phrases_near(mention):
            if (same := self.in_gold[phrase]) and same.spans == mention.spans:
                return phrase
        return None

    def widened(self, word: Span, as_clause: bool) -> Span:
        """The smallest mention that a word heads, in gold or in the parse, or else the word.
        "Ann" never stands for "Ann and Bob"."""
        found = self.starting_in(Span(word.start - LONG_MENTION, word.end))
        found += (self.phrases[n] for n in self._headed_by.get(word, ()) if not self.in_gold[n])
        forms = (Form.OTHER,) if as_clause else (Form.NOUN_PHRASE, Form.PRONOUN)
        spans = (
            mention.spans[0]
            for mention in found
            if word in mention.heads and mention.form in forms and len(mention.spans) == 1
            if not self._key.gold.is_removed(mention)
        )
        return min(spans, key=lambda span: span.end - span.start, default=word)

    def is_open(self, mention: Mention) -> bool:
        """Whether nobody has said where it belongs, neither the file nor an edit."""
        if self._is_pick(mention):
            is_signed_off = self._key.gold.is_signed_off(Scope.ALL, mention.extent)
            return not is_signed_off and mention.spans not in self.decided
        if self._key.gold.entity_of(mention):
            return False
        phrase = self._phrase_at.get(mention.spans)
        return phrase is not None and bool(self.is_unknown[phrase])

    def _is_pick(self, mention: Mention) -> bool:
        entity = self._key.gold.entity_of(mention)
        pick = self._key.gold.undecided_pick(entity) if entity else None
        return pick is not None and pick.spans == mention.spans

    def _is_decided(self, markable: Mention) -> bool:
        """A clause is decided by being marked as an antecedent, since it begins its chain."""
        is_clause = markable.form is Form.OTHER and markable.spans not in self._phrase_at
        return markable.spans in self._key.gold.decisions or (is_clause and self._is_pick(markable))

    # Following gold and the resolver

    def propose(self, is_mention: Bools) -> None:
        if is_mention is not self._is_proposed:
            changed = np.flatnonzero(is_mention != self._is_proposed)
            self._is_proposed = is_mention
            self._revise_phrases(changed.tolist())

    def withhold(self, is_withheld: Bools) -> None:
        """These phrases are not proposed, whatever the resolver says."""
        changed = np.flatnonzero(is_withheld != self._is_withheld)
        self._is_withheld = is_withheld
        self._revise_phrases(changed.tolist())

    def follow_gold(self) -> None:
        gold = self._key.gold
        changes = gold.changes[self._changes_seen :]
        if not changes:
            return
        self._changes_seen = len(gold.changes)
        if self._completeness != self._what_is_complete():
            self._start_again()
            self.revised += range(len(self.phrases))
        else:
            self.revised += self._revise([m for change in changes for m in change.mentions])

    def _revise(self, mentions: list[Mention]) -> list[int]:
        phrases = sorted({phrase for mention in mentions for phrase in self._phrases_near(mention)})
        for phrase in phrases:
            if (pronoun := self._pronouns[phrase]) is None:
                self.in_gold[phrase] = self._key.counterpart(self.phrases[phrase])
                is_known = self._key.is_known(self.phrases[phrase])
            else:
                self.in_gold[phrase] = self._key.gold.mention_at(self._key.pronouns[pronoun].spans)
                is_known = self._key.truths[pronoun].state is not State.UNKNOWN
            self.is_unknown[phrase] = not is_known and not self.in_gold[phrase]
        for mention in mentions:
            self._revise_at(mention.spans)
        self._revise_phrases(phrases)
        return phrases

    def _phrases_near(self, mention: Mention) -> Iterator[int]:
        """Those with the same words or head."""
        if mention.spans in self._phrase_at:
            yield self._phrase_at[mention.spans]
        for head in self._key.head_words(mention):
            yield from self._headed_by.get(head, ())

    def _revise_phrases(self, phrases: list[int]) -> None:
        for number in phrases:
            phrase = self.phrases[number]
            if self._pronouns[number] is None:
                is_proposed = self._is_proposed[number] and not self._is_withheld[number]
                self.is_markable[number] = is_proposed and self.is_unknown[number]
            else:
                self.is_markable[number] = not (
                    self.in_gold[number] or self._key.gold.is_removed(phrase)
                )
            self._revise_at(phrase.spans)

    def _revise_at(self, spans: Spans) -> None:
        markable = self._markable_at(spans)
        if markable and spans not in self._at:
            insort(self._in_order, spans)
        elif not markable and spans in self._at:
            del self._in_order[bisect_left(self._in_order, spans)]
            del self._at[spans]
        if markable:
            self._at[spans] = markable
        if markable and self._is_decided(markable):
            self.decided.add(spans)
        else:
            self.decided.discard(spans)

    def _markable_at(self, spans: Spans) -> Mention | None:
        if mention := self._key.gold.mention_at(spans):
            pronoun = self._key.pronoun_of(mention)
            markable = self._key.placed(mention) if pronoun is None else self._key.pronouns[pronoun]
            return markable if markable.heads else None  # A file may mark a span that has no word.
        phrase = self._phrase_at.get(spans)
        return self.phrases[phrase] if phrase is not None and self.is_markable[phrase] else None
