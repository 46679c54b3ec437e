"""Coreference in WebAnno TSV: a chain layer, or relations over a span layer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from marscope.core.document import Annotation, Document, Entity, Mention, Span
from marscope.core.errors import FormatError
from marscope.formats.chains import COREFERENCE, entity_type, joined, unread_relations
from marscope.formats.layout import cut_at_mentions
from marscope.formats.webanno.table import Layer, TokenRow, lay_out, parse, spans_of

NUMBERED = re.compile(r"(?:\\.|[^\\])*?\[(\d{1,9})\]")
GOVERNOR = re.compile(
    r"(?P<row>\d{1,9}-\d{1,9}(?:\.\d{1,9})?)(?:\[(?P<governor>\d{1,9})_(?P<dependent>\d{1,9})\])?"
)
CHAIN_LINK = re.compile(r".*->(?P<chain>\d{1,9})-(?P<place>\d{1,9})")
# GUM's relation from a group to one of its members. Other bridging is not coreference.
AGGREGATE = "bridge:aggr"
# The features that hold an entity's type, in GUM and in the built-in layer of named entities.
TYPE_FEATURES = ("entity", "value")


class Markable(NamedTuple):
    """An annotated span. `id` is its number, or if it has none the id of its row."""

    layer: str
    id: str


class MarkableRelation(NamedTuple):
    line: int
    labels: list[str]
    governor: Markable
    dependent: Markable


def read(text: str, name: str) -> list[Document]:
    layers, rows = parse(text)
    prose = lay_out(rows)
    graph = Graph(rows)
    for layer in layers:
        if layer.kind == "CH" and "referenceRelation" in layer.columns:
            graph.add_chains(layer)
        elif layer.kind == "RL" and _has_coreference(layer, rows):
            span_layer = _span_layer_under(layer, layers)
            if span_layer:
                graph.add_relations(layer, span_layer)
    annotation = graph.annotation(spans_of(rows, prose))
    warnings = () if graph.links else _warnings(layers, rows)
    prose = replace(prose, sentences=cut_at_mentions(prose.sentences, prose.text, annotation))
    return [Document(name, prose, annotation, warnings=warnings)]


class Graph:
    """The markables of all layers, and the links between them."""

    def __init__(self, rows: list[TokenRow]) -> None:
        self._rows = rows
        self._lines_of: dict[Markable, list[int]] = defaultdict(list)
        self._types: dict[Markable, str] = {}
        self._memberships: list[MarkableRelation] = []
        self.links: list[list[Markable]] = []

    def add_chains(self, layer: Layer) -> None:
        chains = defaultdict(list)
        for row in self._rows:
            for value in row.values(layer.columns["referenceRelation"]):
                link = CHAIN_LINK.fullmatch(value)
                if not link:
                    raise FormatError(
                        row.line, f"“{value}” should be a chain's link, such as *->1-2"
                    )
                markable = Markable(layer.name, f"{link['chain']}-{link['place']}")
                self._lines_of[markable].append(row.line)
                chains[link["chain"]].append(markable)
        self.links += chains.values()

    def add_relations(self, layer: Layer, span_layer: Layer) -> None:
        for row in self._rows:
            for markable in _markables(row, span_layer):
                self._lines_of[markable].append(row.line)
            self._types.update(_types(row, span_layer))
        for relation in _relations(self._rows, layer, span_layer):
            ends = [relation.governor, relation.dependent]
            if not all(end in self._lines_of for end in ends):
                raise FormatError(relation.line, "a relation ends at no span; mend or drop it")
            if AGGREGATE in relation.labels:
                self._memberships.append(relation)
            elif _corefers(layer, relation.labels):
                self.links.append(ends)

    def annotation(self, span_at_line: dict[int, Span]) -> Annotation:
        """A markable of zero width is no mention, but the chain runs on through it."""
        span_of = {}
        for markable, lines in self._lines_of.items():
            if spans := [span_at_line[line] for line in lines if line in span_at_line]:
                span_of[markable] = Span(min(spans).start, max(span.end for span in spans))
        chains = [
            chain
            for chain in joined(self._lines_of, self.links)
            if any(markable in span_of for markable in chain)
        ]
        id_of = {markable: str(n) for n, chain in enumerate(chains, 1) for markable in chain}
        parts = defaultdict(list)
        for _, _, group, member in self._memberships:
            if group in id_of and member in id_of:
                parts[id_of[group]].append(id_of[member])
        entities = []
        for chain in chains:
            id_ = id_of[chain[0]]
            spans = sorted({span_of[markable] for markable in chain if markable in span_of})
            mentions = tuple(Mention((span,)) for span in spans)
            type_ = self._types.get(chain[0], "")
            entities.append(Entity(id_, mentions, tuple(dict.fromkeys(parts[id_])), type_))
        return Annotation(tuple(entities), complete=bool(self.links))


def _corefers(layer: Layer, labels: list[str]) -> bool:
    is_bridging = any(label.lower().startswith("bridg") for label in labels)
    return not is_bridging and any(map(COREFERENCE.search, [layer.name, *labels]))


def _has_coreference(layer: Layer, rows: list[TokenRow]) -> bool:
    *features, _ = layer.columns.values()
    labels = {row.cells[column] for row in rows for column in features}
    return any(map(COREFERENCE.search, [layer.name, *labels]))


def _span_layer_under(layer: Layer, layers: list[Layer]) -> Layer | None:
    *_, last_feature = layer.columns
    return next((other for other in layers if last_feature == f"BT_{other.name}"), None)


def _markables(row: TokenRow, layer: Layer) -> list[Markable]:
    """A span of one token, alone on it, has no number."""
    values = [value for column in layer.columns.values() for value in row.values(column)]
    numbers = {found[1] for found in map(NUMBERED.fullmatch, values) if found}
    if values and not numbers:
        return [Markable(layer.name, row.id)]
    return [Markable(layer.name, number) for number in sorted(numbers, key=int)]


def _types(row: TokenRow, layer: Layer) -> Iterator[tuple[Markable, str]]:
    columns = [layer.columns[feature] for feature in TYPE_FEATURES if feature in layer.columns]
    for column in columns:
        for value in row.values(column):
            numbered = NUMBERED.fullmatch(value)
            markable = Markable(layer.name, numbered[1] if numbered else row.id)
            yield markable, entity_type(value.partition("[")[0])


def _relations(rows: list[TokenRow], layer: Layer, span_layer: Layer) -> Iterator[MarkableRelation]:
    """A relation stands on the row of its dependent."""

    def markable(number: str | None, row_id: str) -> Markable:
        return Markable(span_layer.name, number if number and int(number) else row_id)

    *features, governors = layer.columns.values()
    for row in rows:
        stacks = [row.values(column) for column in features]
        for place, value in enumerate(row.values(governors)):
            found = GOVERNOR.fullmatch(value)
            if not found:
                raise FormatError(row.line, f"“{value}” should be a token number, such as 2-3")
            yield MarkableRelation(
                line=row.line,
                labels=[stack[place] for stack in stacks if place < len(stack)],
                governor=markable(found["governor"], found["row"]),
                dependent=markable(found["dependent"], row.id),
            )


def _warnings(layers: list[Layer], rows: list[TokenRow]) -> tuple[str, ...]:
    """For a file that gave no chains, though one of its layers may be meant to hold them."""
    used = [
        layer
        for layer in layers
        if any(row.values(column) for row in rows for column in layer.columns.values())
    ]
    for layer in used:
        if layer.kind != "RL" and COREFERENCE.search(" ".join([layer.name, *layer.columns])):
            return (
                f"no chains were read from the layer {layer.name}; "
                "give coreference as a chain layer, or as relations",
            )
    relations = [layer.name for layer in used if layer.kind == "RL"]
    return unread_relations([name for name in relations if not name.endswith(".Dependency")])
