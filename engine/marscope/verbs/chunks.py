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


# Each tag that a noun chunk may have is written as a letter, so that a regular expression can
# find the chunks.
TAGS_OF_LETTER = {
    "d": "DT PDT",  # determiner
    "o": "PRP$ WP$",  # possessive pronoun
    "j": "JJ JJR JJS",  # adjective
    "c": "CD",  # number
    "n": "NN NNS NNP NNPS",  # noun
    "p": "PRP EX WP WDT",  # pronoun
    "s": "POS",  # possessive ending
    "r": "RB RBR RBS",  # adverb
    "g": "VBG VBN",  # participle
    "h": "HYPH",  # hyphen
}
LETTERS = {tag: letter for letter, tags in TAGS_OF_LETTER.items() for tag in tags.split()}
NOUN_CHUNK = re.compile(
    r"""
    (?: [do]+ [rjcgh]*    # a participle modifies only after a determiner: "the melted butter"
      | (?: [jc] h? )*
    ) n (?: [jchs]* n )*  # the nouns: "the cook's butter dish"
    | p                   # "she"
    | [do]* j* c+         # "the first two"
    | d [rj]* j           # "the very rich"
    | d                   # "this"
    """,
    re.VERBOSE,
)


class ChunkState(Enum):
    START = auto()
    MODAL = auto()
    DO = auto()
    HAVE = auto()
    BE = auto()
    MAIN = auto()


AUXILIARIES = {
    **dict.fromkeys(("be", "get", "'s", "'m", "'re"), ChunkState.BE),
    **dict.fromkeys(("have", "'ve", "'d"), ChunkState.HAVE),
    "do": ChunkState.DO,
}
# The tags of the verbs that may come next. The tagger often takes a participle for a past tense.
EXPECTS = {
    ChunkState.START: ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ"),
    ChunkState.MODAL: ("VB", "VBP"),
    ChunkState.DO: ("VB",),
    ChunkState.HAVE: ("VBN", "VBD"),
    ChunkState.BE: ("VBN", "VBD", "VBG"),
    ChunkState.MAIN: (),
}
FINITE = ("MD", "VBD", "VBP", "VBZ")


def chunk(words: Sequence[Tagged]) -> Iterator[Chunk]:
    letters = "".join([LETTERS.get(word.tag, "-") for word in words])
    at = 0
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
    state = ChunkState.START
    main = None
    is_passive = False
    for at in range(start, len(words)):
        word = words[at]
        if state is ChunkState.START and word.tag in ("MD", "TO"):
            state = ChunkState.MODAL
        elif word.tag in EXPECTS[state]:
            main = at
            is_passive = state is ChunkState.BE and word.tag != "VBG"
            state = AUXILIARIES.get(word.lemma, ChunkState.MAIN)
        elif word.tag != "RB" or state in (ChunkState.START, ChunkState.MAIN):
            break
    if main is None:
        return None
    found = Chunk(
        "VP",
        words[main],
        is_passive=is_passive,
        is_finite=words[start].tag in FINITE,
        is_infinitive=words[start].tag == "TO",
        has_auxiliary=main > start,
    )
    return found, main + 1
