"""One name for each person who speaks, however the text calls them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from marscope.core.pronouns import FAMILY_OF, Gender
from marscope.language.agreement import first_names, name_of
from marscope.language.arguments import Role
from marscope.language.discourse import Discourse
from marscope.language.gendered import GENDERED
from marscope.language.phrases import Phrase
from marscope.language.profiles import OFFICES, PEOPLE, profiles
from marscope.language.quotations import is_saying, quoted_words
from marscope.language.shapes import is_name
from marscope.language.tree import Word

# How many subjects back the person behind "she said" is sought.
SUBJECTS_SEARCHED = 20


class Name(NamedTuple):
    """In lower case. The `title` is one that shows gender, such as "mrs" or "uncle"."""

    title: str
    words: tuple[str, ...]

    @classmethod
    def of(cls, words: list[Word]) -> "Name":
        *front, last = (word.lower.rstrip(".") for word in words)
        title = next((part for part in front if part in GENDERED), "")
        given = (part for part in front if part != title and part not in OFFICES)
        return cls(title, (*given, last))

    def __str__(self) -> str:
        return " ".join((self.title, *self.words)).strip()

    @property
    def gender(self) -> Gender | None:
        given_name = self.words[0] if len(self.words) > 1 else ""
        return GENDERED.get(self.title) or first_names().get(given_name)

    def is_short_for(self, other: "Name") -> bool:
        if self.title and other.title and self.title != other.title:
            return False
        if self.gender and other.gender and self.gender is not other.gender:
            return False
        if self.words == other.words:
            return bool(other.title) and not self.title
        return set(self.words) < set(other.words)


class Identity(NamedTuple):
    """If it `is_known`, nobody with another known identity is the same person."""

    speaker: str
    is_known: bool


class Cast:
    def __init__(self, text: Discourse, labels: Iterable[list[Word]]) -> None:
        self._text, self._labels = text, list(labels)
        self._identities: dict[Name, Identity] = {}

    def identify(self, word: Word) -> Identity:
        """The person whose mention the word heads."""
        if word.lower in FAMILY_OF:
            return Identity(self._person_behind(word), False)
        return self.called(name_of(word)) if is_proper(word) else Identity(word.lemma, False)

    def called(self, words: list[Word]) -> Identity:
        name = Name.of(words)
        if name not in self._identities:
            self._identities[name] = self._in_full(name)
        return self._identities[name]

    def _in_full(self, name: Name) -> Identity:
        """ "Tolland" is "Mr. Tolland", unless there is a "Mrs. Tolland" too."""
        related = self._names_with[name.words[-1]]
        fuller = [other for other in related if name.is_short_for(other)]
        fullest = [one for one in fuller if not any(map(one.is_short_for, fuller))]
        if len(fullest) != 1:
            return Identity(str(name), not fullest)
        # Miss Tolland and Mrs. Tolland are not both Ann Tolland.
        titles = {other.title for other in related if other.is_short_for(fullest[0])} - {""}
        is_shared = bool(name.title) and len(titles) > 1
        return Identity(str(name if is_shared else fullest[0]), not is_shared)

    @cached_property
    def _names_with(self) -> dict[str, set[Name]]:
        """The text's names, under each of their words."""
        found = defaultdict(set)
        heads = (phrase.head for phrase in self._text.nominals if is_proper(phrase.head))
        for name in map(Name.of, (*map(name_of, heads), *self._labels)):
            for word in name.words:
                found[word].add(name)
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
