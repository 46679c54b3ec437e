"""What is left of a parse once it is analysed: enough to show phrases and to place gold on them."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from marscope.core.arrays import NOTHING, Bools, Ints
from marscope.core.document import Form, Mention, Span
from marscope.language.arguments import Role, is_main_verb, position_of, role_of
from marscope.language.clauses import Clause, clauses_in
from marscope.language.discourse import Discourse
from marscope.language.entity_types import possible_types
from marscope.language.groups import Member, members_in
from marscope.language.lexicon import verb_senses
from marscope.language.mentions import (
    KINDS,
    Kind,
    all_mentions,
    in_apposition_to,
    mention_numbers,
    predicated_of,
)
from marscope.language.phrases import conjuncts_of, form_of
from marscope.language.profiles import profiles
from marscope.language.speakers import voice_numbers
from marscope.language.tree import Word
from marscope.language.valency import Argument, arguments_in

FORMS, ROLES = list(Form), list(Role)


@dataclass(frozen=True, eq=False)
class Syntax:
    """Its phrases are all the mentions that the parse suggests, whatever the scope. The pronoun
    resolver knows only the `noun_phrases`, which are in the order of `Discourse.phrases`.

    `word_name` is the head of the name that a word is part of, else the word itself.
    `word_conjunct` is the second conjunct of the coordination that it heads, if any.
    `word_voice` is the same for the words of one quotation, and for one speaker's other words. Only
    for a quotation is it negative. `word_fits` has a bit for each `Family` of pronoun that agrees
    with a head. `word_apposed_to` and `word_said_of` have the head of the other phrase.
    `word_verb` is the place in `verbs` of a main verb's lemma, and `phrase_verb` is the word that
    governs a phrase. `arguments` has a row for each `Argument`, in the order of the verbs.
    `clauses` has one for each `Clause`, and `members` for each `Member`, in that of the anaphors.
    `phrase_types` has the `Types` of entity that a phrase may have."""

    verbs: list[str]
    word_start: Ints
    word_end: Ints
    word_head: Ints
    word_form: Ints
    word_name: Ints
    word_conjunct: Ints
    word_verb: Ints
    word_sentence: Ints
    word_role: Ints
    word_voice: Ints
    word_fits: Ints
    word_apposed_to: Ints
    word_said_of: Ints
    phrase_first: Ints
    phrase_last: Ints
    phrase_head: Ints
    phrase_form: Ints
    phrase_verb: Ints
    phrase_position: Ints
    phrase_role: Ints
    phrase_kind: Ints
    phrase_types: Ints
    noun_phrases: Ints
    arguments: Ints
    clauses: Ints
    members: Ints

    def word_span(self, word: int) -> Span:
        return Span(int(self.word_start[word]), int(self.word_end[word]))

    def phrase_span(self, phrase: int) -> Span:
        first, last = self.phrase_first[phrase], self.phrase_last[phrase]
        return Span(int(self.word_start[first]), int(self.word_end[last]))

    def sentence_span(self, word: int) -> Span:
        sentence = self.word_sentence[word]
        first, end = np.searchsorted(self.word_sentence, [sentence, sentence + 1])
        return Span(int(self.word_start[first]), int(self.word_end[end - 1]))

    def governor(self, phrase: int) -> str:
        """The lemma of the verb that governs a phrase, if one does."""
        word = self.phrase_verb[phrase]
        return "" if word == NOTHING else self.verbs[self.word_verb[word]]

    def arguments_of(self, verb: int) -> list[Argument]:
        first, end = np.searchsorted(self.arguments[:, 0], [verb, verb + 1])
        return list(map(Argument.from_row, self.arguments[first:end]))

    def clauses_before(self, anaphor: int) -> list[Span]:
        """Those that a word may stand for, the likeliest first."""
        rows = self.clauses[self.clauses[:, 0] == anaphor].tolist()
        return [Span(self._starts[first], self._ends[last]) for *_, first, last in rows]

    def members_before(self, anaphor: int) -> list[int]:
        """The phrases for the people whom a word may mean together, the likeliest first."""
        return list(map(int, self.members[self.members[:, 0] == anaphor, 1]))

    def mention(self, phrase: int) -> Mention:
        head = self.word_span(int(self.phrase_head[phrase]))
        return Mention((self.phrase_span(phrase),), (head,), FORMS[self.phrase_form[phrase]])

    @cached_property
    def mentions(self) -> list[Mention]:
        return list(map(self.mention, range(len(self.phrase_head))))

    def is_of(self, *kinds: Kind) -> Bools:
        """For each phrase."""
        return np.isin(self.phrase_kind, [KINDS.index(kind) for kind in kinds])

    def words_in(self, *spans: Span) -> list[int]:
        """The words that overlap the spans."""
        return [
            word
            for start, end in spans
            for word in range(bisect_right(self._ends, start), bisect_left(self._starts, end))
        ]

    def heads_and_form(self, mention: Mention) -> tuple[list[int], Form]:
        """A mention's head words and form: the source's where it gives them, else the parse's."""
        heads = self.words_in(*mention.heads)
        if heads and mention.form:
            return heads, mention.form
        words = self.words_in(*mention.spans)
        if not words:
            return [], Form.OTHER
        head = heads[0] if heads else self._head_of(words)
        form = FORMS[self.word_form[head]]
        if self.word_conjunct[head] in words:
            form = Form.COORDINATION
        name = int(self.word_name[head])
        return [head, name] if name != head and name in words else [head], form

    def _head_of(self, words: list[int]) -> int:
        """Of the words attached outside the mention, the last nominal one, else the first."""
        outer = [w for w in words if self.word_head[w] == w or self.word_head[w] not in words]
        nominal = [w for w in outer if FORMS[self.word_form[w]] is not Form.OTHER]
        return nominal[-1] if nominal else outer[0]

    @cached_property
    def _starts(self) -> list[int]:
        return list(map(int, self.word_start))

    @cached_property
    def _ends(self) -> list[int]:
        return list(map(int, self.word_end))


def syntax_of(text: Discourse) -> Syntax:
    words, phrases = text.words, text.derived(all_mentions)
    lemmas = sorted({_verb_of(word) for word in words if is_main_verb(word)})
    verbs = {lemma: number for number, lemma in enumerate(lemmas)}
    second = {
        phrase.head: conjuncts_of(phrase.head)[0].index
        for phrase in phrases
        if phrase.form is Form.COORDINATION
    }
    by_word = [
        (
            *word.span,
            word.head.index,
            FORMS.index(form_of(word)),
            _name_head(word).index,
            second.get(word, NOTHING),
            verbs[_verb_of(word)] if is_main_verb(word) else NOTHING,
            word.sentence,
            ROLES.index(role_of(word)),
        )
        for word in words
    ]
    by_phrase = [
        (
            p.first,
            p.last,
            p.head.index,
            FORMS.index(p.form),
            p.verb.index if p.verb and is_main_verb(p.verb) else NOTHING,
            position_of(p.head),
            ROLES.index(p.role),
            KINDS.index(kind),
        )
        for p, kind in phrases.items()
    ]
    arrays = (
        *np.array(by_word, np.int32).reshape(-1, 9).T,
        np.array(voice_numbers(text), np.int32),
        *_of_heads(text).T,
        *np.array(by_phrase, np.int32).reshape(-1, 8).T,
        np.array(possible_types(text), np.int32),
        np.array([text.derived(mention_numbers)[phrase] for phrase in text.phrases], np.int32),
        np.array(list(arguments_in(words)), np.int32).reshape(-1, len(Argument._fields)),
        np.array(text.derived(clauses_in), np.int32).reshape(-1, len(Clause._fields)),
        np.array(list(members_in(text)), np.int32).reshape(-1, len(Member._fields)),
    )
    return Syntax(list(verbs), *arrays)


def _verb_of(word: Word) -> str:
    """The parser makes “cle” of a “clean” that it takes for a participle."""
    return word.lower if not verb_senses(word.lemma) and verb_senses(word.lower) else word.lemma


def _of_heads(text: Discourse) -> Ints:
    """Words by `word_fits`, `word_apposed_to` and `word_said_of`."""
    found = np.full((len(text.words), 3), (0, NOTHING, NOTHING), np.int32)
    for phrase, profile in text.derived(profiles).items():
        if phrase.form is not Form.COORDINATION:
            others = in_apposition_to(phrase), predicated_of(phrase)
            fits = sum(1 << family for family in profile.fits)
            found[phrase.head.index] = fits, *(word.index if word else NOTHING for word in others)
    return found


def _name_head(word: Word) -> Word:
    while word.dep == "compound" and word.pos == word.head.pos == "PROPN":
        word = word.head
    return word
