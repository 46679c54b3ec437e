"""The text, given back with marks on its mentions."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from marscope.core.document import Mention, Span
from marscope.formats.layout import TextBuilder

# As in "[Ann](#1)", "[Ann](1)" and "[Ann]_1". A bracket without an entity is the text's own.
CLOSING = r"\](?:\(#\s*([\w-]+)\)|\((\d+)\)|_(\d+))"
BRACKET = re.compile(rf"\[|{CLOSING}|\]")
# The plain-text track of the CRAC shared task, as in "her|[e2,[e1] boat|e2]".
TAG = r"(?:\[e\w+\]?|e\w+\])"
TAGGED_WORD = re.compile(rf"(?<!\S)(\S+)\|({TAG}(?:,{TAG})*)(?!\S)")
ZERO = "##"


@dataclass
class Reply:
    """The `chains` are spans of the reply's own `text`. It has `unplaced` more mentions, whose
    words are not known."""

    text: str
    chains: dict[str, list[Mention]] = field(default_factory=lambda: defaultdict(list))
    unplaced: int = 0


def has_marks(text: str) -> bool:
    return bool(re.search(CLOSING, text)) or has_tags(text)


def has_tags(text: str) -> bool:
    return bool(TAGGED_WORD.search(text))


def from_marks(marked: str) -> Reply:
    return _from_tags(marked) if has_tags(marked) else _from_brackets(marked)


def _from_brackets(marked: str) -> Reply:
    opened: list[re.Match[str]] = []
    pairs = []
    marks: list[re.Match[str]] = []
    reply = Reply("")
    for bracket in BRACKET.finditer(marked):
        if bracket[0] == "[":
            opened.append(bracket)
        elif not bracket.lastindex:
            del opened[-1:]
        elif opened:
            pairs.append((opened.pop(), bracket))
            marks += pairs[-1]
        else:
            marks.append(bracket)
            reply.unplaced += 1

    pieces, place_of = [], {}
    done = length = 0
    for mark in sorted(marks, key=lambda mark: mark.start()):
        pieces.append(marked[done : mark.start()])
        length += len(pieces[-1])
        place_of[mark.start()], done = length, mark.end()
    reply.text = "".join(pieces) + marked[done:]
    for opening, closing in pairs:
        span = Span(place_of[opening.start()], place_of[closing.start()])
        reply.chains[next(filter(None, closing.groups()))].append(Mention((span,)))
    return reply


def _from_tags(marked: str) -> Reply:
    """A zero is no word of the text. It stands at the word before it."""
    text, reply = TextBuilder(), Reply("")
    # For each entity: where its open mentions begin.
    opened: dict[str, list[int]] = defaultdict(list)
    word, zeros = Span(0, 0), 0
    for token in marked.split():
        tagged = TAGGED_WORD.fullmatch(token)
        form, tags = (tagged[1], tagged[2].split(",")) if tagged else (token, [])
        zeros = zeros + 1 if form.startswith(ZERO) else 0
        word = word if zeros else text.add(" ", form)
        for tag in tags:
            entity = tag.strip("[]")
            if tag.startswith("["):
                opened[entity].append(word.end if zeros else word.start)
            if not tag.endswith("]"):
                continue
            if not opened[entity]:
                reply.unplaced += 1
            elif (start := opened[entity].pop()) < word.end:
                reply.chains[entity].append(Mention((Span(start, word.end),)))
            else:
                reply.chains[entity].append(Mention((word,), zero=zeros))
    reply.text = str(text)
    reply.unplaced += sum(map(len, opened.values()))
    return reply
