"""CorefUD's `Entity=` brackets and `SplitAnte=` links, and the heads of mentions in UD trees."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from marscope.document import Annotation, Entity, Form, Mention, Span, TreeWord
from marscope.errors import FormatError
from marscope.pronouns import PRONOUNS

BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
ENTITY = re.compile(r"(?:^|\|)Entity=([^|]*)")
SPLIT = re.compile(r"(?:^|\|)Split(?:Ante)?=([^|]*)")
PART = re.compile(r"(.*)\[(\d+)/(\d+)\]")
NOMINAL = frozenset({"NOUN", "PROPN", "NUM", "SYM", "ADJ", "PRON", "DET", "X"})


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


@dataclass
class Bracket:
    """A stretch of nodes between two brackets: a mention, or one part of a discontinuous one."""

    label: str
    fields: dict[str, str]
    nodes: list[Node]


def read_annotation(sentences: list[list[Node]], header: str) -> Annotation:
    mentions: dict[str, list[Mention]] = defaultdict(list)
    parts: dict[str, list[str]] = defaultdict(list)
    types: dict[str, str] = {}
    names = header.split("-")
    for sentence in sentences:
        nodes = [node for node in sentence if not node.covers]
        for entity, brackets in _gather(_brackets(nodes, names)):
            # A mention of empty nodes alone has no text, and stays in the source only.
            if mention := _mention(brackets):
                mentions[entity].append(mention)
                types.setdefault(entity, brackets[0].fields.get("etype", ""))
        for node in nodes:
            if "Split" in node.misc and (links := SPLIT.search(node.misc)):
                for link in links[1].split(","):
                    member, _, group = link.partition("<")
                    parts[group].append(member)
    entities = tuple(
        Entity(id_, tuple(sorted(found, key=lambda m: m.spans)), tuple(parts[id_]), types[id_])
        for id_, found in mentions.items()
    )
    return Annotation(entities, complete=bool(entities))


def _brackets(nodes: list[Node], names: list[str]) -> Iterator[Bracket]:
    opened: dict[str, list[tuple[int, dict[str, str]]]] = defaultdict(list)
    for index, node in enumerate(nodes):
        if not (value := ENTITY.search(node.misc)):
            continue
        if BRACKET.sub("", value[1]):
            raise FormatError(node.line, f"“Entity={value[1]}” should be brackets: (e1 or e1)")
        for opens, alone, label in BRACKET.findall(value[1]):
            if opens:
                fields = dict(zip(names, opens.split("-"), strict=False))
                label = fields.get("eid") or fields.get("GRP") or opens.partition("-")[0]
                opened[label].append((index, fields))
                if not alone:
                    continue
            if not opened[label]:
                raise FormatError(
                    node.line, f"a mention of {label} closes but never opened; add “({label}”"
                )
            start, fields = opened[label].pop()
            yield Bracket(label, fields, nodes[start : index + 1])
    for label, unclosed in opened.items():
        for start, _ in unclosed:
            raise FormatError(
                nodes[start].line,
                f"a mention of {label} is not closed in its sentence; add “{label})”",
            )


def _gather(brackets: Iterator[Bracket]) -> Iterator[tuple[str, list[Bracket]]]:
    """Bring together the parts of each discontinuous mention, `e5[1/2]` and `e5[2/2]`."""
    begun: dict[tuple[str, int, int], list[list[Bracket]]] = defaultdict(list)
    for bracket in brackets:
        if not (part := PART.fullmatch(bracket.label)):
            yield bracket.label, [bracket]
            continue
        entity, number, total = part[1], int(part[2]), int(part[3])
        earlier = begun[entity, number - 1, total]
        if number > 1 and not earlier:
            raise FormatError(bracket.nodes[0].line, f"{bracket.label} lacks the part before it")
        so_far = [*(earlier.pop() if number > 1 else []), bracket]
        if number == total:
            yield entity, so_far
        else:
            begun[entity, number, total].append(so_far)
    for unfinished in begun.values():
        for *_, last in unfinished:
            raise FormatError(last.nodes[0].line, f"{last.label} lacks the part after it")


def _mention(brackets: list[Bracket]) -> Mention | None:
    runs = [[node for node in bracket.nodes if node.is_word] for bracket in brackets]
    spans = tuple(Span(run[0].span.start, run[-1].span.end) for run in runs if run)
    words = [word for run in runs for word in run]
    if not words:
        return None
    if all(word.tree.deprel != "_" and word.tree.upos != "_" for word in words):
        return Mention(spans, *_heads_and_form(words))
    nodes = [node for bracket in brackets for node in bracket.nodes]
    place = brackets[0].fields.get("head", "")
    if place.isdecimal() and 0 < int(place) <= len(nodes) and nodes[int(place) - 1].is_word:
        return Mention(spans, (nodes[int(place) - 1].span,))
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
    return (head.span, *(word.span for word in below if word.tree.deprel.startswith("flat"))), form
