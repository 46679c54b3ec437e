"""What an annotator's decisions say at once of the proposals that are still open: a phrase that was
removed is not proposed again, and a name goes where it was last linked by hand."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from marscope.core.arrays import Bools
from marscope.core.document import Form, Mention
from marscope.core.edits import DECISIONS, Action, Edit
from marscope.evaluation.corpus import CorpusEntry
from marscope.language.mentions import Kind

# In characters. A neighbouring word is looked for so far away.
NEIGHBOURHOOD = 30
POSSESSIVES = ("'s", "’s")

# The words of a phrase and those beside it, in lower case.
Wording = tuple[str, ...]


def wording_of(mention: Mention, text: str) -> Wording:
    """With the word before it, since "at last" says nothing of "the last". A pronoun has the word
    after it too, as in "you know"."""
    start, end = mention.extent
    words = text[max(start - NEIGHBOURHOOD, 0) : start].split()[-1:] + text[start:end].split()
    if mention.form is Form.PRONOUN:
        words += text[end : end + NEIGHBOURHOOD].split()[:1]
    return tuple(map(str.lower, words))


class Precedents:
    """Of one document. Call `follow` before reading it. A wording is among the `removed` if that
    was the last decision about it."""

    def __init__(self, entry: CorpusEntry) -> None:
        self._entry = entry
        self._start_again()

    def _start_again(self) -> None:
        self._followed: list[Edit] = []
        self.removed: set[Wording] = set()
        self._kept: set[Wording] = set()
        self._links: dict[str, Mention] = {}

    def follow(self) -> None:
        history, followed = self._entry.key.gold.history, self._followed
        if followed and history[len(followed) - 1 : len(followed)] != followed[-1:]:  # An undo.
            self._start_again()
        for edit in history[len(self._followed) :]:
            self._followed.append(edit)
            if edit.action in DECISIONS and self._entry.key.pronoun_in(edit.mention) is None:
                self._note_decision(edit)
            if edit.action in (*DECISIONS, Action.MERGE) and not edit.suggested:
                self._note_link(edit)

    # Removed phrases

    def _note_decision(self, edit: Edit) -> None:
        wording = wording_of(edit.mention, self._entry.document.text)
        self.removed.discard(wording)
        (self.removed if edit.action is Action.REMOVE else self._kept).add(wording)

    def withheld(self, elsewhere: set[Wording]) -> Bools:
        """For each phrase, whether one like it was removed here, or else in another document."""
        withheld = np.zeros(len(self._entry.analysis.syntax.phrase_head), bool)
        for wording in self.removed | (elsewhere - self._kept):
            if phrases := self._phrases_worded.get(wording):
                withheld[phrases] = True
        return withheld

    def others_like(self, removed: Mention) -> list[Mention]:
        """Those that are in gold, or that nobody has decided."""
        markables = self._entry.markables
        alike = self._phrases_worded.get(wording_of(removed, self._entry.document.text), ())
        standing = (n for n in alike if markables.in_gold[n] or markables.is_unknown[n])
        return [markables.current(markables.in_gold[n] or markables.phrases[n]) for n in standing]

    @cached_property
    def _phrases_worded(self) -> dict[Wording, list[int]]:
        found, syntax = defaultdict(list), self._entry.analysis.syntax
        for phrase in np.flatnonzero(~syntax.is_of(Kind.THIRD_PERSON)).tolist():
            found[wording_of(syntax.mentions[phrase], self._entry.document.text)].append(phrase)
        return found

    # Names

    def linked_names(self) -> dict[int, int]:
        """For each later phrase with such a name, the phrase at which that was linked."""
        markables, found = self._entry.markables, dict[int, int]()
        for name, mention in self._links.items():
            linked = markables.phrase_of(mention)
            if linked is not None and markables.in_gold[linked]:
                found |= {phrase: linked for phrase in self._named[name] if phrase > linked}
        return found

    def _note_link(self, edit: Edit) -> None:
        if edit.action is not Action.CONFIRM:
            self._links.pop(self._name(edit.mention), None)
        both = edit.mention, *edit.antecedents
        is_link = edit.action in (Action.LINK, Action.MERGE) and len(both) == 2
        if is_link and all(self._name(mention) in self._named for mention in both):
            later = max(both, key=lambda mention: mention.spans)
            self._links |= {self._name(mention): later for mention in both}

    @cached_property
    def _named(self) -> dict[str, list[int]]:
        found, syntax = defaultdict(list), self._entry.analysis.syntax
        for phrase in np.flatnonzero(syntax.is_of(Kind.NAME, Kind.FOREIGN_NAME)).tolist():
            found[self._name(syntax.mentions[phrase])].append(phrase)
        return found

    def _name(self, mention: Mention) -> str:
        words = self._entry.document.prose.quote(*mention.spans).casefold()
        return words[:-2].rstrip() if words.endswith(POSSESSIVES) else words
