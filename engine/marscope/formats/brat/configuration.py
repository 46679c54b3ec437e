"""brat's `annotation.conf`. brat reports an error for every type that it does not declare."""

import re
from collections import defaultdict
from collections.abc import Iterable

from marscope.formats.brat.writer import CHAIN, MENTION
from marscope.formats.patching import FileLines

FILE_NAME = "annotation.conf"
SECTION = re.compile(r"\s*\[(.*)\]\s*")
# An exclamation mark only keeps a type out of brat's menus.
DECLARED = re.compile(r"\s*!?([^\s|#]+)")
VALUES = re.compile(r"\bValue:([^\s,]+)")
ENTITY_PAIR = "Arg1:<ENTITY>, Arg2:<ENTITY>"
EQUIVALENCE = f"{ENTITY_PAIR}, <REL-TYPE>:symmetric-transitive"
# Lets one mention lie inside another, or cross it.
OVERLAP = f"{ENTITY_PAIR}, <OVL-TYPE>:<ANY>"


class Types:
    """The types that some `.ann` files use, and those needed to go on annotating them."""

    def __init__(self, annotations: Iterable[str]) -> None:
        self.marks = {MENTION}
        self.relations = {CHAIN: EQUIVALENCE, "<OVERLAP>": OVERLAP}
        self.event_roles: dict[str, set[str]] = defaultdict(set)
        self.attribute_values: dict[str, set[str]] = defaultdict(set)
        for annotation in annotations:
            for line in annotation.splitlines():
                id_, _, rest = line.partition("\t")
                if words := rest.partition("\t")[0].split():
                    self._note(id_, words[0], words[1:])

    def _note(self, id_: str, name: str, arguments: list[str]) -> None:
        roles = [argument.partition(":")[0] for argument in arguments]
        if id_.startswith("T"):
            self.marks.add(name)
        elif id_.startswith("R"):
            self.relations[name] = ", ".join(f"{role}:<ENTITY>" for role in roles)
        elif id_.startswith("*"):
            self.relations[name] = EQUIVALENCE
        elif id_.startswith("E"):
            # A role that is filled twice is numbered, as in Theme2.
            self.event_roles[name.partition(":")[0]].update(r.rstrip("0123456789") for r in roles)
        elif id_.startswith(("A", "M")):
            self.attribute_values[name].update(arguments[1:])

    def declarations(self) -> dict[str, dict[str, str]]:
        """The arguments of each type, by section."""
        events = {
            name: ", ".join(f"{role}*:<ANY>" for role in sorted(roles))
            for name, roles in self.event_roles.items()
        }
        attributes = {
            name: f"Arg:<ANY>, Value:{'|'.join(sorted(values))}" if values else "Arg:<ANY>"
            for name, values in self.attribute_values.items()
        }
        return {
            "entities": dict.fromkeys(self.marks - set(events), ""),
            "relations": self.relations,
            "events": events,
            "attributes": attributes,
        }


def completed(configuration: str, annotations: Iterable[str]) -> str:
    """A configuration, which may be empty, with whatever it lacks for these `.ann` files."""
    types = Types(annotations)
    # The lines before the first section's heading go under no name.
    sections: dict[str, list[str]] = {"": []}
    current = sections[""]
    for line in FileLines(configuration):
        if heading := SECTION.fullmatch(line):
            current = sections.setdefault(heading[1], [])
        else:
            current.append(line)

    before = _written(sections)
    for name, wanted in types.declarations().items():
        sections[name] = _with_types(sections.get(name, []), wanted)
    sections["attributes"] = [_with_values(line, types) for line in sections["attributes"]]
    after = _written(sections)
    return configuration if after == before else after


def _declared(line: str) -> str:
    found = DECLARED.match(line)
    return found[1] if found else ""


def _with_types(lines: list[str], wanted: dict[str, str]) -> list[str]:
    missing = sorted(set(wanted) - {_declared(line) for line in lines})
    return [*lines, *(f"{name}\t{wanted[name]}".rstrip() for name in missing)]


def _with_values(line: str, types: Types) -> str:
    """An attribute's declaration, with the values in use that it lacks."""
    listed = VALUES.search(line)
    if not listed:
        return line
    in_use = types.attribute_values.get(_declared(line), set())
    missing = sorted(in_use - set(listed[1].split("|")))
    return "|".join([line[: listed.end()], *missing]) + line[listed.end() :]


def _written(sections: dict[str, list[str]]) -> str:
    parts = []
    for name, lines in sections.items():
        heading = [f"[{name}]"] if name else []
        parts.append("\n".join([*heading, *lines]).strip("\n"))
    return "\n\n".join(part for part in parts if part) + "\n"
