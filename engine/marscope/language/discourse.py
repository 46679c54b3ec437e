"""A parsed document, and the facts about it as a whole that indicators consult."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from marscope.core.document import Layout, Prose
from marscope.core.errors import MarscopeError
from marscope.core.memo import Memo
from marscope.core.pronouns import Gender, Number
from marscope.language.detections import Detections, as_given, as_trees
from marscope.language.firms import with_whole_firms
from marscope.language.phrases import Phrase, marks_definiteness, noun_phrases
from marscope.language.tree import Token, Word, link

# Only a text without sentence ends comes near these, and would otherwise take quadratic time.
MOST_CANDIDATES, MOST_IN_OWN_SENTENCE = 200, 80


@dataclass(frozen=True)
class Window:
    """How far back candidates are sought, besides the section's heading, and whether pronouns
    are among them. A method that has a notion of `likely` candidates seeks them that many
    sentences back."""

    sentences: int = 3
    paragraph_breaks: int = 1
    pronouns: bool = True
    likely: int = 0


class Slot(NamedTuple):
    """A place beside a verb: before it, after it, or after one of its prepositions."""

    verb: str
    precedes: bool
    preposition: str

    def holding(self, noun: str) -> str:
        if self.precedes:
            return f"{noun} … {self.verb}"
        return f"{self.verb} {self.preposition}".rstrip() + f" … {noun}"


def slot_of(phrase: Phrase) -> Slot | None:
    if phrase.verb is None:
        return None
    if phrase.preposition:
        return Slot(phrase.verb.lemma, False, phrase.preposition.lemma)
    return Slot(phrase.verb.lemma, phrase.head.index < phrase.verb.index, "")


class KnownEntity(NamedTuple):
    """What some `mentions` of an entity show of it. docs/rules.md describes the fields."""

    mentions: tuple[Phrase, ...]
    name: str
    gender: Gender | None
    number: Number | None
    type: str


class Discourse(Memo):
    # This takes the resolver, so the pipeline gives it.
    find_entity: Callable[["Discourse", Phrase, Phrase], KnownEntity]

    def __init__(self, prose: Prose, tokens: list[Token]) -> None:
        self.prose = prose
        self.detections: Detections | None = None
        self._tokens = tokens
        self.words = link(with_whole_firms(tokens, prose.text), prose.text)
        self.given = None if prose.given is None else as_given(prose.given, self.words)
        self.phrases = noun_phrases(self.words) if prose.is_english else []
        self.pronouns = [phrase for phrase in self.phrases if phrase.is_pronoun]
        self.nominals = [phrase for phrase in self.phrases if not phrase.is_pronoun]
        starts = [block.span.start for block in prose.blocks]
        self._paragraphs = [bisect_right(starts, word.span.start) - 1 for word in self.words]
        self.numbers = {phrase: number for number, phrase in enumerate(self.phrases)}
        self._heads = [phrase.head.index for phrase in self.phrases]

    def with_detections(self, found: Detections | None) -> "Discourse":
        """The same text afresh, with the trained network's mentions among its own."""
        tokens = self._tokens
        if found and not self.prose.is_english:
            tokens = as_trees(tokens, self.prose.text, found)
        text = Discourse(self.prose, tokens)
        text.detections = found
        return text

    def words_of(self, phrase: Phrase) -> list[Word]:
        return self.words[phrase.first : phrase.last + 1]

    def sentence_of(self, phrase: Phrase) -> list[Word]:
        start = bisect_left(self.words, phrase.sentence, key=lambda word: word.sentence)
        end = bisect_right(self.words, phrase.sentence, key=lambda word: word.sentence)
        return self.words[start:end]

    def paragraph(self, phrase: Phrase) -> int:
        return self._paragraphs[phrase.head.index]

    def entity(self, phrase: Phrase, before: Phrase | None = None) -> KnownEntity:
        """For users' rules: the entity of a phrase, as it is known up to there or `before` another
        phrase."""
        for given in (phrase, phrase if before is None else before):
            if not isinstance(given, Phrase):
                raise MarscopeError(f"text.entity takes a Phrase, not a {type(given).__name__}")
        return self.find_entity(self, phrase, before or phrase)

    def paragraph_of(self, word: Word) -> int:
        return self._paragraphs[word.index]

    def place_in_paragraph(self, phrase: Phrase) -> int:
        """How many of its paragraph's sentences come before the phrase's own."""
        opener = self.words[bisect_left(self._paragraphs, self.paragraph(phrase))]
        return phrase.sentence - opener.sentence

    def candidates(self, pronoun: Phrase, window: Window) -> list[Phrase]:
        """The phrases of the heading and the window, the most recent last."""
        end = bisect_left(self._heads, pronoun.head.index)
        sentence = pronoun.sentence - window.sentences
        paragraph = self.paragraph(pronoun) - window.paragraph_breaks
        start = max(
            bisect_left(self.phrases, sentence, hi=end, key=lambda phrase: phrase.sentence),
            bisect_left(self.phrases, paragraph, hi=end, key=self.paragraph),
            end - MOST_CANDIDATES,
        )
        nearest = end - MOST_IN_OWN_SENTENCE
        if nearest > 0 and self.phrases[nearest].sentence == pronoun.sentence:
            start = max(start, nearest)
        heading = self._headings[self.paragraph(pronoun)]
        found = (
            self.phrases[heading.start : min(heading.stop, start)][:MOST_CANDIDATES]
            + self.phrases[start:end]
        )
        return found if window.pronouns else [phrase for phrase in found if not phrase.is_pronoun]

    def phrase_headed_by(self, word: Word) -> Phrase | None:
        """Of a coordination and its first conjunct, the coordination."""
        last = bisect_right(self._heads, word.index) - 1
        return self.phrases[last] if last >= 0 and self._heads[last] == word.index else None

    def heading_nouns(self, phrase: Phrase) -> set[str]:
        """The nouns in the heading of the phrase's section."""
        return self._heading_nouns[self._headings[self.paragraph(phrase)]]

    def verb_before(self, phrase: Phrase) -> Word | None:
        """The verb that the phrase is the first noun phrase after."""
        return self._verbs_before.get(phrase.first)

    @cached_property
    def terms(self) -> dict[str, int]:
        """The ten most frequent noun phrases, with their counts. One occurrence makes no term."""
        counts = Counter(p.noun for p in self.nominals if p.head.pos in ("NOUN", "PROPN"))
        return {noun: count for noun, count in counts.most_common(10) if count > 1}

    @cached_property
    def collocations(self) -> dict[tuple[Slot, str], list[Phrase]]:
        found: dict[tuple[Slot, str], list[Phrase]] = defaultdict(list)
        for phrase in self.nominals:
            if slot := slot_of(phrase):
                found[slot, phrase.noun].append(phrase)
        return dict(found)

    @cached_property
    def paragraphs_with_definites(self) -> set[int]:
        return {self._paragraphs[word.index] for word in self.words if marks_definiteness(word)}

    @cached_property
    def _verbs_before(self) -> dict[int, Word]:
        starts = {phrase.first for phrase in self.phrases}
        found, verb = {}, None
        for word in self.words:
            if word.index in starts:
                if verb and verb.sentence == word.sentence:
                    found[word.index] = verb
                verb = None
            elif word.pos == "VERB":
                verb = word
        return found

    @cached_property
    def _headings(self) -> list[range]:
        """For each paragraph, the phrases of the last heading before it."""
        headings, current = [], range(0)
        for number, block in enumerate(self.prose.blocks):
            if block.layout is Layout.HEADING:
                headings.append(range(0))
                current = range(
                    bisect_left(self.phrases, number, key=self.paragraph),
                    bisect_right(self.phrases, number, key=self.paragraph),
                )
            else:
                headings.append(current)
        return headings

    @cached_property
    def _heading_nouns(self) -> dict[range, set[str]]:
        return {
            heading: {
                p.noun for p in self.phrases[heading.start : heading.stop] if not p.is_pronoun
            }
            for heading in set(self._headings)
        }
