"""Resolve texts that come from a program: many at a time, and with nothing written to disk."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from marscope.core.document import Block, Document, Prose, Scope, Span
from marscope.core.progress import unwatched
from marscope.core.text import unify_line_ends
from marscope.formats import plain
from marscope.language.discourse import Discourse
from marscope.language.foreign import unparsed
from marscope.language.model import Model
from marscope.language.tree import moved
from marscope.pipeline.analysing import analysis_of, in_batches
from marscope.pipeline.answers import Answer, Describer, chains_together
from marscope.pipeline.language_model import as_read_for
from marscope.pipeline.parsing import loaded_parser
from marscope.scoring.analysis import Analysis
from marscope.scoring.chains import Chains
from marscope.scoring.preset import Method, Preset

# Half of an emoji, as in a text that was cut short. spaCy cannot take one.
SURROGATE = re.compile("[\ud800-\udfff]")


class Parsed(NamedTuple):
    document: Document
    text: Discourse


class Resolved(NamedTuple):
    """A text that has nothing to resolve has no `chains`."""

    document: Document
    text: Discourse
    chains: Chains | None

    def answers(self, explain: bool = False) -> list[Answer]:
        return Describer(self.document, self.chains, explain).answers() if self.chains else []


def document_of(text: str) -> Document:
    """Each character is replaced by just one, so that offsets do not move."""
    readable = unify_line_ends(SURROGATE.sub("�", text).replace("\r\n", " \n"))
    return Document("text", plain.prose_of(readable))


def resolve_in_batches(
    documents: Iterable[Document], model: Model, preset: Preset
) -> Iterator[Resolved]:
    """The documents are plain text, without given tokens."""
    for batch in in_batches(documents):
        yield from resolve_parsed(list(parse_together(batch, model)), preset)


def analyse_text(text: str, model: Model, method: Method) -> tuple[Document, Analysis]:
    ((document, parsed),) = parse_together([document_of(text)], model)
    return document, analysis_of(document, as_read_for(parsed, method), method)


def resolve_parsed(parsed: Sequence[Parsed], preset: Preset) -> list[Resolved]:
    method = preset.method
    read = {
        document: as_read_for(text, method)
        for document, text in parsed
        if text.pronouns or (method.scope is Scope.ALL and text.words)
    }
    found = chains_together({d: analysis_of(d, text, method) for d, text in read.items()}, preset)
    return [Resolved(d, read.get(d, text), found.get(d)) for d, text in parsed]


def parse_together(documents: Sequence[Document], model: Model) -> Iterator[Parsed]:
    """A call to spaCy costs as much as thirty words do, so the texts are laid end to end. The
    parser takes each block by itself, so no text has any effect on its neighbours."""
    starts = [0, *accumulate(len(document.text) for document in documents)]
    blocks = tuple(
        Block(Span(start + block.span.start, start + block.span.end))
        for document, start in zip(documents, starts, strict=False)
        if document.prose.is_english
        for block in document.prose.blocks
    )
    joined = Prose("".join(document.text for document in documents), blocks)
    tokens = loaded_parser(model).parse(joined, unwatched) if blocks else []

    firsts = [bisect_left(tokens, start, key=lambda token: token.start) for start in starts]
    for document, start, (first, end) in zip(documents, starts, pairwise(firsts), strict=False):
        own = moved(tokens[first:end], characters=-start, words=-first)
        prose = document.prose
        yield Parsed(document, Discourse(prose, own if prose.is_english else unparsed(prose)))
