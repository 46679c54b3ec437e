"""Relations as CorefUD's `Bridge=`. The link `e1<e2:part` stands on the first word of the anaphor,
which is a mention of e2."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from marscope.core.document import BRIDGING, RelatedIds
from marscope.formats.remarks import RELATION_LABEL, escaped

BRIDGE = "Bridge"
# CorefUD allows only these in a label. One that has others is given in full in `RelationLabel`.
LETTER = re.compile("[a-z]")


def bridges_in(misc: str) -> list[RelatedIds]:
    if f"{BRIDGE}=" not in misc:
        return []
    in_full = dict(_links(misc, RELATION_LABEL))
    bridges = []
    for ends, label in _links(misc, BRIDGE):
        antecedent, _, entity = ends.partition("<")
        full_label = unquote(in_full.get(ends, ""))
        # Another tool may have changed the label since.
        if full_label and _short(full_label) == label:
            label = full_label
        bridges.append(RelatedIds(entity, antecedent, label or BRIDGING))
    return bridges


def bridge_values(bridges: Sequence[RelatedIds]) -> dict[str, str]:
    """For the MISC column."""
    links, in_full = [], []
    for entity, antecedent, label in bridges:
        ends, short = f"{antecedent}<{entity}", _short(label)
        links.append(f"{ends}:{short}" if short else ends)
        if label not in (short, BRIDGING):
            in_full.append(f"{ends}:{escaped(label, also=',')}")
    return {BRIDGE: ",".join(links), RELATION_LABEL: ",".join(in_full)}


def _short(label: str) -> str:
    return "" if label == BRIDGING else "".join(LETTER.findall(label.lower()))


def _links(misc: str, name: str) -> list[tuple[str, str]]:
    """The ends and the label of each link in the value with this name."""
    values = dict(item.partition("=")[::2] for item in misc.split("|"))
    return [link.partition(":")[::2] for link in values.get(name, "").split(",") if link]
