"""Keep CorefUD's links between entities valid when mentions move and entities merge.

A link `a<b`, in `Bridge=` or `SplitAnte=`, stands on the first word of a mention of b, and both
entities must exist.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from marscope.formats.conllu.corefud import Node
from marscope.formats.patching import Labels, Revision

BRIDGE = "Bridge"
SPLIT = "SplitAnte"
# What older GUM calls it.
OLD_SPLIT = "Split"

# The first node of each of an entity's mentions, by its label. Every entity here has a mention.
MentionStarts = Mapping[str, list[Node]]


class EntityLinks:
    def __init__(self, starts: MentionStarts, revision: Revision, labels: Labels) -> None:
        self._starts = starts
        self._revision = revision
        self._labels = labels
        self._new_label = {old: labels[new] for old, new in revision.merged.items()}

    def values(self, nodes: Iterable[Node]) -> Iterator[tuple[Node, str, str]]:
        """Each node, name and value to be written in MISC. A later one overrides an earlier."""
        written: dict[tuple[str, str], Node] = {}
        for node, name, links in _written_links(nodes):
            if name == BRIDGE:
                yield from self._bridges(node, links)
            else:
                yield node, name, ""
                for link in links:
                    written.setdefault(self._ends(link), node)

        splits: dict[Node, list[str]] = defaultdict(list)
        for member, group in self._splits(written):
            place = written.get((member, group))
            if place is None or place not in self._starts[group]:
                place = self._starts[group][0]
            splits[place].append(f"{member}<{group}")
        for node, links in splits.items():
            name = OLD_SPLIT if f"{OLD_SPLIT}=" in node.misc else SPLIT
            yield node, name, ",".join(links)

    def _ends(self, link: str) -> tuple[str, str]:
        source, _, target = link.partition("<")
        return self._new_label.get(source, source), self._new_label.get(target, target)

    def _splits(self, written: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        """Each member with its group, in the file's order. A group needs two members."""
        labels = self._labels
        wanted = [
            (labels[member], labels[group.id])
            for group in self._revision.after.entities
            for member in group.parts
        ]
        # Gold knows nothing of an entity that has only zeros, so its links stay as they are.
        known = {*labels.values(), *(entity.id for entity in self._revision.before.entities)}
        kept = [link for link in written if link in wanted or not known.issuperset(link)]
        has_zeros = {group for member, group in kept if (member, group) not in wanted}
        kept += [link for link in written if link[1] in has_zeros]
        links = [
            (member, group)
            for member, group in dict.fromkeys([*kept, *wanted])
            if member != group and member in self._starts and group in self._starts
        ]
        sizes = Counter(group for _, group in links)
        return [(member, group) for member, group in links if sizes[group] > 1]

    def _bridges(self, node: Node, links: list[str]) -> Iterator[tuple[Node, str, str]]:
        valid = []
        for link in links:
            entities, colon, relation = link.partition(":")
            source, target = self._ends(entities)
            if source != target and source in self._starts and node in self._starts.get(target, ()):
                valid.append(f"{source}<{target}{colon}{relation}")
            else:
                self._revision.left_out["a bridging link whose mention has moved"] += 1
        yield node, BRIDGE, ",".join(dict.fromkeys(valid))


def _written_links(nodes: Iterable[Node]) -> Iterator[tuple[Node, str, list[str]]]:
    for node in nodes:
        if "<" not in node.misc:
            continue
        for item in node.misc.split("|"):
            name, _, value = item.partition("=")
            if name in (BRIDGE, SPLIT, OLD_SPLIT):
                yield node, name, value.split(",")
