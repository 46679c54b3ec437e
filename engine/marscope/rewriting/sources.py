"""Carry changes from a document's prose back to its file, so that markup and line ends stay."""

import html
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from marscope.core.document import Document, Span
from marscope.core.errors import MarscopeError
from marscope.core.text import DoubleCounting, decode, double_line_ends, unify_line_ends
from marscope.formats.reading import READERS
from marscope.pipeline.batches import Resolved
from marscope.rewriting.referents import referents_in
from marscope.rewriting.replacing import Replacement, changes_to

# Characters for private use, which no reader takes for markup.
OPEN, CLOSE = "\U000f0000", "\U000f0001"
MARK = re.compile(rf"{OPEN}(\d+){CLOSE}")
MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<|]")
# Code and the targets of links are passed over, and so are the names of tags.
NOT_PROSE = r"<code>[^<]*</code>|`[^`\n]*`|\]\[[^\]\n]*\]|^ *\[[^\]\n]*\]:|</?\w+"
DECLARATION = re.compile(
    r"""<(?:meta|\?xml)\s[^<>]*?(?:charset|encoding)\s*=\s*["']?(?!utf-?8)([\w-]+)""", re.I
)
ESCAPES: dict[str, Callable[[str], str]] = {
    "markdown": lambda words: MARKDOWN_SIGN.sub(r"\\\g<0>", words),
    "html": lambda words: html.escape(words, quote=False),
}


class Change(NamedTuple):
    """The words `old` of the original have become `new`. Each span counts in its own text."""

    old: str
    new: str
    old_span: Span
    new_span: Span


class Rewritten(NamedTuple):
    text: str
    changes: list[Change]


def rewritten_string(text: str, resolved: Resolved, min_confidence: float) -> str:
    """`text` is the string from which the resolved document was made."""
    return applied(chain.from_iterable(_groups(resolved, min_confidence)), text).text


def rewritten_file(resolved: Resolved, min_confidence: float, encoding: str | None) -> Rewritten:
    """The whole file if it is text, Markdown or HTML, and else the document's text."""
    document, groups = resolved.document, _groups(resolved, min_confidence)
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
    # It is printed in UTF-8, whatever the page was in.
    if document.format == "html" and not document.source.isascii():
        declared = DECLARATION.finditer(source)
        changes += [Replacement(Span(*found.span(1)), "utf-8") for found in declared]
    return applied(changes, source)


def applied(replacements: Iterable[Replacement], text: str) -> Rewritten:
    pieces, changes = [], []
    position = growth = 0
    for span, words in sorted(replacements):
        if span.start >= position:  # A bad parse may give one verb two subjects.
            pieces += [text[position : span.start], words]
            new_span = Span(span.start + growth, span.start + growth + len(words))
            changes.append(Change(text[span.start : span.end], words, span, new_span))
            position, growth = span.end, new_span.end - span.end
    return Rewritten("".join([*pieces, text[position:]]), changes)


def _groups(resolved: Resolved, min_confidence: float) -> list[list[Replacement]]:
    """Each group of replacements is made whole or not at all."""
    if resolved.chains is None:
        return []
    referents = referents_in(resolved.text, resolved.chains, min_confidence)
    return list(changes_to(resolved.text, referents))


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
    with_marks = unify_line_ends(applied(marks, source).text)
    (marked,) = READERS[document.format](with_marks, document.id)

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
