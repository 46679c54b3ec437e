"""Keep CorefUD's links between entities valid when mentions move and entities merge.

A link `a<b`, in `Bridge=` or `SplitAnte=`, stands on the first word of a mention of b, and both
entities must exist.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from marscope.core.document import RelatedIds, Spans
from marscope.formats.conllu.bridging import bridge_values, bridges_in
from marscope.formats.conllu.corefud import Node
from marscope.formats.patching import LAPSED_RELATION, Labels, Revision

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

    def splits(self, nodes: Iterable[Node]) -> Iterator[tuple[Node, str, str]]:
        """Each node, name and value to be written in MISC. A later one overrides an earlier."""
        written: dict[tuple[str, str], Node] = {}
        for node, name, links in _written_splits(nodes):
            yield node, name, ""
            for link in links:
                written.setdefault(self._ends(link), node)

        splits: dict[Node, list[str]] = defaultdict(list)
        for member, group in self._members(written):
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

    def _members(self, written: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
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

    def bridges(
        self, nodes: Sequence[Node], start_of: Mapping[Spans, Node]
    ) -> Iterator[tuple[Node, dict[str, str]]]:
        """The new values of each node whose links change. `start_of` has each mention's node."""
        labels = self._labels
        wanted = {
            RelatedIds(labels[entity], labels[antecedent], label): relation
            for (entity, antecedent, label), relation in self._revision.after.related.items()
        }
        written = {node: bridges for node in nodes if (bridges := bridges_in(node.misc))}
        new = {node: list(self._staying(node, old, wanted)) for node, old in written.items()}
        placed = {bridge[:2]: bridge for bridges in new.values() for bridge in bridges}
        for bridge, relation in wanted.items():
            if bridge[:2] not in placed:
                placed[bridge[:2]] = bridge
                new.setdefault(start_of[relation.mention.spans], []).append(bridge)
            elif placed[bridge[:2]] != bridge:
                self._revision.left_out["a second relation between the same entities"] += 1
        for node, bridges in new.items():
            if bridges != written.get(node):
                yield node, bridge_values(list(dict.fromkeys(bridges)))

    def _staying(
        self, node: Node, written: list[RelatedIds], wanted: Container[RelatedIds]
    ) -> Iterator[RelatedIds]:
        """Gold knows nothing of a link to or from a zero, so that stays as long as it is valid."""
        for old in written:
            entity, antecedent = (self._new_label.get(end, end) for end in old[:2])
            new = RelatedIds(entity, antecedent, old.label)
            has_antecedent = antecedent != entity and antecedent in self._starts
            is_valid = has_antecedent and node in self._starts.get(entity, ())
            is_known = old in self._revision.before.related
            if is_valid and (new in wanted or not is_known):
                yield new
            elif not is_known:
                self._revision.left_out[LAPSED_RELATION] += 1


def _written_splits(nodes: Iterable[Node]) -> Iterator[tuple[Node, str, list[str]]]:
    for node in nodes:
        if "<" not in node.misc:
            continue
        for item in node.misc.split("|"):
            name, _, value = item.partition("=")
            if name in (SPLIT, OLD_SPLIT):
                yield node, name, value.split(",")
