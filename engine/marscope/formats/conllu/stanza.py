"""Stanza's coreference: `coref_chains=start-repr-id0,unit-id3` in the MISC column."""

import re
from collections import defaultdict
from collections.abc import Iterator

from marscope.core.document import Annotation, Entity, Mention
from marscope.core.errors import FormatError
from marscope.formats.conllu.corefud import Bracket, Node, mention_of

# Stanza 1.11 to 1.13 write the chains as "ner=", after the word's real "ner=" if it has one.
CHAINS = re.compile(r"(?:^|\|)(?:coref_chains=|ner=(?=(?:unit|start|middle|end)-))([^|]*)")
# Where a word stands in a mention. "repr" marks the mention that represents its chain.
PLACE = re.compile(r"(unit|start|middle|end)-(?:repr-)?id(\d+)")


def read_annotation(sentences: list[list[Node]]) -> Annotation:
    chains: dict[str, list[Mention]] = defaultdict(list)
    for sentence in sentences:
        for bracket in _brackets([node for node in sentence if not node.covers]):
            if mention := mention_of([bracket]):
                chains[bracket.label].append(mention)
    entities = tuple(
        Entity(id_, tuple(sorted(mentions, key=lambda mention: mention.spans)))
        for id_, mentions in chains.items()
    )
    return Annotation(entities, complete=bool(entities))


def _brackets(nodes: list[Node]) -> Iterator[Bracket]:
    opened: dict[str, list[int]] = defaultdict(list)
    for index, node in enumerate(nodes):
        # In the alphabet's order, a mention ends before another of its chain starts.
        for place, chain in sorted(_places(node)):
            if place in ("start", "unit"):
                opened[chain].append(index)
            if not opened[chain]:
                raise FormatError(
                    node.line, f"a mention of id{chain} never started; add “start-id{chain}”"
                )
            if place in ("end", "unit"):
                yield Bracket(chain, "", {}, nodes[opened[chain].pop() : index + 1])
    for chain, unclosed in opened.items():
        if unclosed:
            raise FormatError(
                nodes[unclosed[0]].line,
                f"a mention of id{chain} does not end in its sentence; add “end-id{chain}”",
            )


def _places(node: Node) -> Iterator[tuple[str, str]]:
    if chains := CHAINS.search(node.misc):
        for item in chains[1].split(","):
            found = PLACE.fullmatch(item)
            if not found:
                raise FormatError(node.line, f"“{item}” should read as in start-id0 or unit-id1")
            yield found[1], found[2]
