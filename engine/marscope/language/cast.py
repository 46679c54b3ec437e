"""One name for each person who speaks, however the text calls them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from marscope.core.pronouns import FAMILY_OF
from marscope.language.agreement import first_names, name_of
from marscope.language.arguments import Role
from marscope.language.discourse import Discourse
from marscope.language.names import Name, bearers, personal_name
from marscope.language.phrases import Phrase
from marscope.language.profiles import PEOPLE, profiles
from marscope.language.quotations import is_saying, quoted_words
from marscope.language.shapes import is_name
from marscope.language.tree import Word

# How many subjects back the person behind "she said" is sought.
SUBJECTS_SEARCHED = 20


class Identity(NamedTuple):
    """If it `is_known`, nobody with another known identity is the same person."""

    speaker: str
    is_known: bool


class Cast:
    def __init__(self, text: Discourse, labels: Iterable[list[Word]]) -> None:
        self._text, self._labels = text, list(labels)

    def identify(self, word: Word) -> Identity:
        """The person whose mention the word heads."""
        if word.lower in FAMILY_OF:
            return Identity(self._person_behind(word), False)
        return self.called(name_of(word)) if is_proper(word) else Identity(word.lemma, False)

    def called(self, words: list[Word]) -> Identity:
        """ "Tolland" is "Mr. Tolland", unless there is a "Mrs. Tolland" too."""
        name = personal_name(words)
        full, *others = self._bearers.get(name, [name])
        # Miss Tolland and Mrs. Tolland are not both Ann Tolland.
        is_unclear = bool(others or (name.courtesy and len(self._courtesies[full]) > 1))
        return Identity(str(name if is_unclear else full), not is_unclear)

    @cached_property
    def _bearers(self) -> dict[Name, list[Name]]:
        heads = (phrase.head for phrase in self._text.nominals if is_proper(phrase.head))
        return bearers(map(personal_name, (*map(name_of, heads), *self._labels)))

    @cached_property
    def _courtesies(self) -> dict[Name, set[str]]:
        found = defaultdict(set)
        for name, (full, *_) in self._bearers.items():
            if name.courtesy:
                found[full].add(name.courtesy)
        return found

    def _person_behind(self, pronoun: Word) -> str:
        """The last subject that agrees. Speakers are needed before any pronoun is resolved."""
        known, family = self._text.derived(profiles), FAMILY_OF[pronoun.lower]
        end = bisect_left(self._subjects, pronoun.index, key=lambda phrase: phrase.head.index)
        for phrase in reversed(self._subjects[max(end - SUBJECTS_SEARCHED, 0) : end]):
            if family in known[phrase].fits:
                return self.identify(phrase.head).speaker
        return family.name.lower()

    @cached_property
    def _subjects(self) -> list[Phrase]:
        """The people who do or say something in the narration."""
        text = self._text
        known, quoted = text.derived(profiles), text.derived(quoted_words)
        return [
            phrase
            for phrase in text.nominals
            if known[phrase].semantic_class in PEOPLE and not quoted[phrase.head.index]
            if phrase.role is Role.SUBJECT or is_saying(text.words[phrase.first - 1])
        ]


def is_proper(word: Word) -> bool:
    """A name with no "the" or "my". The parser takes some for common nouns after "said"."""
    is_first_name = word.form.istitle() and word.lower in first_names()
    return (is_name(word) or is_first_name) and not word.child("det", "poss")
