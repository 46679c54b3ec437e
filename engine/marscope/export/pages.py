"""A page of HTML for each document, and an index. None needs another file or the network."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from marscope.annotate.overview import name_among
from marscope.core.document import Annotation, Coverage, Document, Prose, Remark, Span
from marscope.core.templates import render
from marscope.export.contents import UNFIT_FOR_FILE_NAME
from marscope.formats.patching import Revision, distinct

INDEX = "index"
# In characters, each of which may take four of the 255 bytes that a file's name can have.
LONGEST_NAME = 60
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(eq=False)
class ShownEntity:
    """Chains are numbered first, in the order of the text. `ties` has the entities that this one
    is tied to, each after the words that say how."""

    number: int
    name: str
    type: str
    size: int
    ties: list[tuple[str, "ShownEntity"]] = field(default_factory=list)


class Part(NamedTuple):
    """A mention, or one part of a discontinuous one. The list of entities leads to the part that
    `begins_entity`."""

    span: Span
    entity: ShownEntity
    follows_gap: bool
    precedes_gap: bool
    begins_entity: bool
    attributes: str


class Opening(NamedTuple):
    """Elements cannot cross, so a part is cut where it crosses another part or a block's edge.
    Only its first piece has the left bracket, and its last the right one."""

    part: Part
    is_first: bool
    is_last: bool

    @property
    def left(self) -> str:
        if not self.is_first:
            return ""
        return "[…" if self.part.follows_gap else "["

    @property
    def right(self) -> str:
        if not self.is_last:
            return ""
        entity = self.part.entity
        number = str(entity.number).translate(SUBSCRIPTS) if entity.size > 1 else ""
        return ("…]" if self.part.precedes_gap else "]") + number


# None closes the last element that was opened.
Piece = str | Opening | Remark | None


class Listed(NamedTuple):
    """A line of the index."""

    file: str
    id: str
    source: str
    mentions: int
    entities: int
    coverage: Coverage


class Pages:
    def __init__(self, documents: Sequence[Document], out: Path) -> None:
        names = [UNFIT_FOR_FILE_NAME.sub("_", d.id[:LONGEST_NAME]) or "_" for d in documents]
        _, *names = distinct([INDEX, *names])
        self._files = {d: f"{name}.html" for d, name in zip(documents, names, strict=True)}
        self._out = out
        self._listed: list[Listed] = []

    def page(self, revision: Revision, source: str) -> tuple[Path, bytes]:
        """`source` tells apart, in the index, two documents that have one id."""
        document, draft = revision.document, revision.after
        prose = document.prose
        entities, parts = _shown(draft, prose)
        mentions = sum(entity.size for entity in entities)
        coverage = draft.coverage or Coverage.PARTIAL
        listed = Listed(
            self._files[document], document.id, source, mentions, len(entities), coverage
        )
        self._listed.append(listed)
        page = render(
            "document.html",
            document=listed,
            language=prose.language or ("en" if prose.is_english else ""),
            entities=entities,
            blocks=zip(prose.blocks, _pieces_of_blocks(prose, parts, draft), strict=True),
        )
        return self._out / listed.file, page.encode()

    def index(self) -> tuple[Path, bytes]:
        """Of the pages that were made."""
        return self._out / f"{INDEX}.html", render("index.html", documents=self._listed).encode()


def _shown(draft: Annotation, prose: Prose) -> tuple[list[ShownEntity], list[Part]]:
    in_order = sorted(draft.entities, key=lambda e: (len(e.mentions) == 1, e.mentions[0].spans))
    shown = {}
    parts = []
    for number, entity in enumerate(in_order, 1):
        name = entity.name or name_among(entity.mentions, prose.quote)
        shown[entity.id] = ShownEntity(number, name, entity.type, len(entity.mentions))
        for mention in entity.mentions:
            first, last = mention.spans[0], mention.spans[-1]
            values = draft.attributes.get(mention.spans, {})
            attributes = ", ".join(map(": ".join, values.items()))
            for span in mention.spans:
                begins = mention is entity.mentions[0] and span == first
                gaps = span != first, span != last
                parts.append(Part(span, shown[entity.id], *gaps, begins, attributes))
    for group in in_order:
        members = (shown[member] for member in group.parts if member in shown)
        shown[group.id].ties += [("includes:", member) for member in members]
    for relation in draft.related:
        shown[relation.entity].ties.append((f"{relation.label}:", shown[relation.antecedent]))
    return list(shown.values()), parts


def _pieces_of_blocks(prose: Prose, parts: list[Part], draft: Annotation) -> list[list[Piece]]:
    notes = {word.end: note for word, note in draft.remarks.items() if note.note or note.unsure}
    note_ends = sorted(notes)
    waiting = deque(sorted(parts, key=lambda part: part.span))
    inside: list[Part] = []
    blocks = []
    for (start, end), *_ in prose.blocks:
        while waiting and waiting[0].span.start < end:
            inside.append(waiting.popleft())
        inside = [part for part in inside if part.span.end > start]
        noted = note_ends[bisect_right(note_ends, start) : bisect_right(note_ends, end)]
        blocks.append(list(_pieces(prose.text, Span(start, end), inside, noted, notes)))
    return blocks


def _pieces(
    text: str, block: Span, parts: list[Part], noted: list[int], notes: dict[int, Remark]
) -> Iterator[Piece]:
    """`noted` has the ends of the block's words that have a note."""
    opening: dict[int, list[Part]] = defaultdict(list)
    for part in parts:
        opening[max(part.span.start, block.start)].append(part)
    ends = (min(part.span.end, block.end) for part in parts)
    # Where each open element ends, the outermost first.
    open_until: list[int] = []
    for start, end in pairwise(sorted({*block, *opening, *ends, *noted})):
        for part in sorted(opening.get(start, ()), key=lambda part: -part.span.end):
            until = min(part.span.end, open_until[-1] if open_until else block.end)
            yield Opening(part, start == part.span.start, until == part.span.end)
            open_until.append(until)
            if until < part.span.end:
                opening[until].append(part)
        yield text[start:end]
        while open_until and open_until[-1] == end:
            open_until.pop()
            yield None
        if end in notes:
            yield notes[end]
