"""Base noun chunks by a pattern over Penn tags, and verb chunks by a finite automaton."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple


class Tagged(NamedTuple):
    """`form` and `lemma` are in lower case."""

    form: str
    tag: str
    lemma: str


class Chunk(NamedTuple):
    """`kind` is NP, VP, or the tag of a word outside any chunk. A verb chunk's head is its main
    verb."""

    kind: str
    head: Tagged
    is_passive: bool = False
    is_finite: bool = False
    is_infinitive: bool = False
    has_auxiliary: bool = False


LETTERS = {
    tag: letter
    for letter, tags in {
        "d": "DT PDT",
        "o": "PRP$ WP$",
        "j": "JJ JJR JJS",
        "c": "CD",
        "n": "NN NNS NNP NNPS",
        "p": "PRP EX WP WDT",
        "s": "POS",
        "r": "RB RBR RBS",
        "g": "VBG VBN",
        "h": "HYPH",
    }.items()
    for tag in tags.split()
}
# A participle is a modifier only after a determiner, as in "the melted butter".
NOUN_CHUNK = re.compile(r"(?:[do]+[rjcgh]*|(?:[jc]h?)*)n(?:[jchs]*n)*|p|[do]*j*c+|d[rj]*j|d")


class State(Enum):
    START = auto()
    MODAL = auto()
    DO = auto()
    HAVE = auto()
    BE = auto()
    MAIN = auto()


AUXILIARIES = {"be": State.BE, "'s": State.BE, "get": State.BE, "have": State.HAVE, "do": State.DO}
AUXILIARIES |= {"'ve": State.HAVE, "'d": State.HAVE, "'m": State.BE, "'re": State.BE}
# The tags of the verbs that may come next. The tagger often takes a participle for a past tense.
EXPECTS = {
    State.START: ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ"),
    State.MODAL: ("VB", "VBP"),
    State.DO: ("VB",),
    State.HAVE: ("VBN", "VBD"),
    State.BE: ("VBN", "VBD", "VBG"),
    State.MAIN: (),
}
FINITE = ("MD", "VBD", "VBP", "VBZ")


def chunk(words: Sequence[Tagged]) -> Iterator[Chunk]:
    letters, at = "".join([LETTERS.get(word.tag, "-") for word in words]), 0
    while at < len(words):
        if noun := NOUN_CHUNK.match(letters, at):
            at = noun.end()
            yield Chunk("NP", words[at - 1])
        elif verb := verb_chunk(words, at):
            found, at = verb
            yield found
        else:
            yield Chunk(words[at].tag, words[at])
            at += 1


def verb_chunk(words: Sequence[Tagged], start: int) -> tuple[Chunk, int] | None:
    """Run the automaton from a word, and return the chunk and its end. The last verb that the
    automaton accepts is the main one, so an auxiliary with nothing after it is a main verb."""
    state, main, passive = State.START, None, False
    for at in range(start, len(words)):
        word = words[at]
        if state is State.START and word.tag in ("MD", "TO"):
            state = State.MODAL
        elif word.tag in EXPECTS[state]:
            main, passive = at, state is State.BE and word.tag != "VBG"
            state = AUXILIARIES.get(word.lemma, State.MAIN)
        elif word.tag != "RB" or state in (State.START, State.MAIN):
            break
    if main is None:
        return None
    opener = words[start].tag
    return Chunk(
        "VP", words[main], passive, opener in FINITE, opener == "TO", main > start
    ), main + 1
