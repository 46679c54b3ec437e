"""CorefUD's `Entity=` brackets with their links, and the heads of mentions in UD trees."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from marscope.core.document import (
    Annotation,
    Document,
    Entity,
    Form,
    Mention,
    RelatedIds,
    Relation,
    Span,
    Spans,
    TreeWord,
    nearest_before,
)
from marscope.core.errors import FormatError
from marscope.core.pronouns import PRONOUNS
from marscope.core.text import is_count
from marscope.formats.conllu.attributes import attributes_in
from marscope.formats.conllu.bridging import bridges_in
from marscope.formats.remarks import ENTITY_NAME, ENTITY_TYPE, escaped, from_misc

# "(e1", "(e1)" or "e1)". The look behind keeps a long label from being tried at each character.
BRACKET = re.compile(r"\(([^()]+)(\))?|(?<![^()])([^()]+)\)")
ENTITY = re.compile(r"(?:^|\|)Entity=([^|]*)")
SPLIT = re.compile(r"(?:^|\|)Split(?:Ante)?=([^|]*)")
PART = re.compile(r"(?P<entity>.*)\[(?P<number>\d{1,9})/(?P<total>\d{1,9})\]")
NOMINAL = frozenset({"NOUN", "PROPN", "NUM", "SYM", "ADJ", "PRON", "DET", "X"})

# The names of entities, and the types that brackets have no room for. They stand on the first word
# of an entity's first mention, as in `EntityName=e1:Ann,e2:her%20dog`.
DESCRIPTIONS = (ENTITY_NAME, ENTITY_TYPE)


@dataclass(slots=True, eq=False)
class Node:
    """One line: a word, an empty node, or a token that `covers` the words up to that number."""

    line: int
    position: int
    covers: int
    is_empty: bool
    form: str
    tree: TreeWord
    misc: str
    span: Span = field(default=Span(0, 0))

    @property
    def is_word(self) -> bool:
        return not self.covers and not self.is_empty

    @property
    def is_parsed(self) -> bool:
        return "_" not in (self.tree.deprel, self.tree.upos)


@dataclass
class Bracket:
    """A stretch of nodes between two brackets: a mention, or one part of a discontinuous one."""

    label: str
    opening: str
    fields: dict[str, str]
    nodes: list[Node]


class Opened(NamedTuple):
    """A bracket that is not closed yet. `start` is the place of its node in the sentence."""

    start: int
    opening: str
    fields: dict[str, str]


def read_annotation(sentences: list[list[Node]], header: str) -> Annotation:
    mentions: dict[str, list[Mention]] = defaultdict(list)
    parts: dict[str, list[str]] = defaultdict(list)
    types: dict[str, str] = {}
    remarks = {}
    zeros = []
    attributes = {}
    bridges: dict[RelatedIds, Mention] = {}
    described: dict[tuple[str, str], str] = {}
    for nodes in sentences:
        for entity, brackets in mentions_in(nodes, header):
            if mention := mention_of(brackets):
                mentions[entity].append(mention)
                types.setdefault(entity, brackets[0].fields.get("etype", ""))
                if values := attributes_in(brackets[0].fields):
                    attributes[mention.spans] = values
                for bridge in bridges_in(brackets[0].nodes[0].misc):
                    if bridge.entity == entity:
                        bridges.setdefault(bridge, mention)
            else:
                zeros.append(Entity(entity, (_zero(brackets[0].nodes[0], nodes),)))
        for node in nodes:
            if "Split" in node.misc:
                for member, group in _split_antecedents(node):
                    parts[group].append(member)
            if "Entity" in node.misc:
                described |= {(name, id_): text for name, id_, text in described_in(node.misc)}
            remark = from_misc(node.misc, node.line)
            if remark and node.is_word:
                remarks[node.span] = remark
    entities = []
    for id_, found in mentions.items():
        in_order = tuple(sorted(found, key=lambda mention: mention.spans))
        type_ = described.get((ENTITY_TYPE, id_), types[id_])
        name = described.get((ENTITY_NAME, id_), "")
        entities.append(Entity(id_, in_order, tuple(parts[id_]), type_, name))
    return Annotation(
        tuple(entities),
        complete=bool(entities),
        zeros=tuple(zeros),
        relations=tuple(_relations(bridges, entities)),
        attributes=attributes,
    ).remarked(remarks)


def _relations(bridges: dict[RelatedIds, Mention], entities: list[Entity]) -> Iterator[Relation]:
    """The file names only the antecedent's entity. A pronoun is a poor mention to stand for that,
    since it is the most likely to be moved."""
    mentions_of = {entity.id: entity.mentions for entity in entities}
    for bridge, anaphor in bridges.items():
        if bridge.antecedent != bridge.entity and (found := mentions_of.get(bridge.antecedent)):
            others = [mention for mention in found if mention.form is not Form.PRONOUN]
            yield Relation(anaphor, nearest_before(others or found, anaphor), bridge.label)


def _zero(empty: Node, sentence: list[Node]) -> Mention:
    words = [node for node in sentence if node.is_word]
    beside = [node for node in sentence if node.is_empty and node.position == empty.position]
    number = beside.index(empty) + 1
    before = [word for word in words if word.position <= empty.position]
    if not before:
        return Mention((words[0].span,), zero=-number)
    return Mention((before[-1].span,), zero=number)


def _split_antecedents(node: Node) -> Iterator[tuple[str, str]]:
    """Each member that the node names, with its group."""
    if links := SPLIT.search(node.misc):
        for link in links[1].split(","):
            member, _, group = link.partition("<")
            if not (member and group):
                raise FormatError(
                    node.line, f"the split antecedent “{link}” should read as in e1<e3"
                )
            yield member, group


def described_in(misc: str) -> Iterator[tuple[str, str, str]]:
    """Each name of a value, with an entity's label and the value."""
    for item in misc.split("|"):
        name, _, pairs = item.partition("=")
        if name in DESCRIPTIONS:
            for pair in pairs.split(","):
                label, _, value = pair.partition(":")
                yield name, label, unquote(value)


def misc_values(described: Iterable[tuple[str, str, str]]) -> dict[str, str]:
    pairs = defaultdict(list)
    for name, label, value in described:
        pairs[name].append(f"{label}:{escaped(value, also=',')}")
    return {name: ",".join(pairs[name]) for name in DESCRIPTIONS}


def mentions_in(sentence: list[Node], header: str) -> Iterator[tuple[str, list[Bracket]]]:
    """Each mention's entity, and its brackets."""
    return _gather(_brackets([node for node in sentence if not node.covers], header.split("-")))


def _brackets(nodes: list[Node], field_names: list[str]) -> Iterator[Bracket]:
    opened: dict[str, list[Opened]] = defaultdict(list)
    for index, node in enumerate(nodes):
        if "Entity=" not in node.misc:
            continue
        for opening, closes_at_once, closing in _brackets_on(node):
            label, fields = _label_and_fields(opening or closing, field_names)
            if opening:
                opened[label].append(Opened(index, opening, fields))
            if closing or closes_at_once:
                if not opened[label]:
                    raise FormatError(
                        node.line, f"a mention of {label} closes but never opened; add “({label}”"
                    )
                first = opened[label].pop()
                yield Bracket(label, first.opening, first.fields, nodes[first.start : index + 1])
    for label, unclosed in opened.items():
        if unclosed:
            raise FormatError(
                nodes[unclosed[0].start].line,
                f"a mention of {label} is not closed in its sentence; add “{label})”",
            )


def _brackets_on(node: Node) -> list[tuple[str, str, str]]:
    value = ENTITY.search(node.misc)
    if not value:
        return []
    if BRACKET.sub("", value[1]):
        raise FormatError(node.line, f"“Entity={value[1]}” should be brackets: (e1 or e1)")
    return BRACKET.findall(value[1])


def _label_and_fields(bracket: str, field_names: list[str]) -> tuple[str, dict[str, str]]:
    """Older GUM repeats the fields in the closing bracket, and puts the type first."""
    values = bracket.split("-")
    fields = dict(zip(field_names, values, strict=False))
    label = fields.get("eid") or fields.get("GRP") or values[0]
    return label, fields


def _gather(brackets: Iterator[Bracket]) -> Iterator[tuple[str, list[Bracket]]]:
    """Bring together the parts of each discontinuous mention, `e5[1/2]` and `e5[2/2]`."""
    begun: dict[tuple[str, int, int], list[list[Bracket]]] = defaultdict(list)
    for bracket in brackets:
        part = PART.fullmatch(bracket.label)
        if not part:
            yield bracket.label, [bracket]
            continue
        entity = part["entity"]
        number, total = int(part["number"]), int(part["total"])
        so_far = [bracket]
        if number > 1:
            earlier = begun[entity, number - 1, total]
            if not earlier:
                raise FormatError(
                    bracket.nodes[0].line, f"{bracket.label} lacks the part before it"
                )
            so_far = [*earlier.pop(), bracket]
        if number == total:
            yield entity, so_far
        else:
            begun[entity, number, total].append(so_far)
    for unfinished in begun.values():
        if unfinished:
            last = unfinished[0][-1]
            raise FormatError(last.nodes[0].line, f"{last.label} lacks the part after it")


def mention_of(brackets: list[Bracket]) -> Mention | None:
    """The head comes from the file's tree, or else from the mention's `head` field."""
    parts = [[node for node in bracket.nodes if node.is_word] for bracket in brackets]
    spans = tuple(Span(part[0].span.start, part[-1].span.end) for part in parts if part)
    words = [word for part in parts for word in part]
    if not words:
        return None
    if all(word.is_parsed for word in words):
        return Mention(spans, *_heads_and_form(words))
    nodes = [node for bracket in brackets for node in bracket.nodes]
    place = brackets[0].fields.get("head", "")
    if is_count(place) and 0 < int(place) <= len(nodes):
        head = nodes[int(place) - 1]
        if head.is_word:
            return Mention(spans, (head.span,))
    return Mention(spans)


def mention_in_tree(document: Document, spans: Spans) -> Mention:
    """A mention as it would be read if it were added to the document's file."""
    for sentence, tree in zip(document.prose.sentences, document.trees, strict=False):
        if sentence[0].start <= spans[0].start < sentence[-1].end:
            words = [
                Node(0, position, 0, False, document.prose.quote(span), word, "", span)
                for position, (span, word) in enumerate(zip(sentence, tree, strict=True), 1)
                if any(start <= span.start < end for start, end in spans)
            ]
            if words and all(word.is_parsed for word in words):
                return Mention(spans, *_heads_and_form(words))
    return Mention(spans)


def _heads_and_form(words: list[Node]) -> tuple[tuple[Span, ...], Form]:
    inside = {word.position for word in words}
    outer = [word for word in words if word.tree.head not in inside] or words
    head = next((word for word in outer if word.tree.upos != "PUNCT"), outer[0])
    below = [word for word in words if word.tree.head == head.position]
    relations = {word.tree.deprel for word in below}
    if head.tree.upos not in NOMINAL or "cop" in relations:
        form = Form.OTHER
    elif "conj" in relations:
        form = Form.COORDINATION
    elif "PronType=Prs" in head.tree.feats or head.form.lower() in PRONOUNS:
        form = Form.PRONOUN
    else:
        form = Form.NOUN_PHRASE
    rest_of_name = [word.span for word in below if word.tree.deprel.startswith("flat")]
    return (head.span, *rest_of_name), form
