"""Carry changes from a document's prose back to its file, so that markup and line ends stay."""

import html
import re
from collections.abc import Callable, Sequence
from itertools import chain

from marscope.core.document import Document, Span
from marscope.core.errors import MarscopeError
from marscope.core.text import DoubleCounting, decode, double_line_ends, unify_line_ends
from marscope.formats.reading import READERS
from marscope.rewriting.replacing import Replacement, applied

# Characters for private use, which no reader takes for markup.
OPEN, CLOSE = "\U000f0000", "\U000f0001"
MARK = re.compile(rf"{OPEN}(\d+){CLOSE}")
MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<|]")
# Code and the targets of links are passed over, and so are the names of tags.
NOT_PROSE = r"<code>[^<]*</code>|`[^`\n]*`|\]\[[^\]\n]*\]|^ *\[[^\]\n]*\]:|</?\w+"
DECLARATION = re.compile(
    r"""(<(?:meta|\?xml)\s[^<>]*?(?:charset|encoding)\s*=\s*["']?)(?!utf-?8)[\w-]+""", re.I
)
ESCAPES: dict[str, Callable[[str], str]] = {
    "markdown": lambda words: MARKDOWN_SIGN.sub(r"\\\g<0>", words),
    "html": lambda words: html.escape(words, quote=False),
}


def rewritten(document: Document, groups: Sequence[list[Replacement]], encoding: str | None) -> str:
    """The whole file if it is text, Markdown or HTML, and else the document's text. Each group
    of changes is made whole or not at all."""
    if document.format not in ("text", "brat", *ESCAPES):
        return applied(chain.from_iterable(groups), document.text)
    source = decode(document.source, encoding)
    if document.format in ESCAPES:
        places = _places_in_markup(document, source, groups)
        escaped = ESCAPES[document.format]
    else:
        places = _places_in_text(source, groups)
        escaped = str
    changes = [
        Replacement(places[span], escaped(words))
        for group in groups
        if all(change.span in places for change in group)
        for span, words in group
    ]
    text = applied(changes, source)
    # It is printed in UTF-8, whatever the page was in.
    is_recoded = document.format == "html" and not document.source.isascii()
    return DECLARATION.sub(r"\1utf-8", text) if is_recoded else text


def _places_in_text(source: str, groups: Sequence[list[Replacement]]) -> dict[Span, Span]:
    saved = DoubleCounting(double_line_ends(source)).to_file
    spans = (change.span for change in chain.from_iterable(groups))
    return {span: Span(saved(span.start), saved(span.end)) for span in spans}


def _places_in_markup(
    document: Document, source: str, groups: Sequence[list[Replacement]]
) -> dict[Span, Span]:
    """Every likely place in the file gets a numbered mark, and the file is read again. Where the
    marks then stand in the prose shows which place is which."""
    old_words = {document.text[start:end] for (start, end), _ in chain.from_iterable(groups)}
    if not old_words:
        return {}
    patterns = map(_pattern, sorted(old_words, key=len, reverse=True))
    wanted = re.compile(f"{NOT_PROSE}|({'|'.join(patterns)})", re.MULTILINE)
    places = [Span(*found.span()) for found in wanted.finditer(source) if found[1]]
    # Before the last letter, a mark leaves the word's edges as they were for the markup around it.
    marks = (
        Replacement(Span(end - 1, end - 1), f"{OPEN}{n}{CLOSE}")
        for n, (_, end) in enumerate(places)
    )
    (marked,) = READERS[document.format](unify_line_ends(applied(marks, source)), document.id)

    by_end = {}
    added = 0
    for mark in MARK.finditer(marked.text):
        by_end[mark.start() - added + 1] = places[int(mark[1])]
        added += len(mark[0])
    if MARK.sub("", marked.text) != document.text:
        raise MarscopeError(
            f"{document.path}: its markup is too tangled to keep; save it as plain text"
        )
    found = ((span, by_end.get(span.end)) for span, _ in chain.from_iterable(groups))
    return {
        span: place
        for span, place in found
        if place and html.unescape(source[slice(*place)]).split() == _words_at(span, document)
    }


def _words_at(span: Span, document: Document) -> list[str]:
    return document.text[span.start : span.end].split()


def _pattern(words: str) -> str:
    """However the file spaces them, and writes an apostrophe."""
    pattern = r"\s+".join(map(re.escape, words.split()))
    pattern = re.sub("['’]", "(?:['’]|&(?:apos|rsquo|#39|#x27|#8217);)", pattern)
    start = r"(?<![^\W_])" if words[0].isalpha() else ""
    return rf"{start}{pattern}(?=n['’&]|[\W_]|$)"
