"""Gender bias, by WinoBias (Zhao et al. 2018) and Winogender (Rudinger et al. 2018). Each has sets
of the same sentences, which differ only in the pronoun."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from marscope.core.document import Document
from marscope.core.errors import MarscopeError
from marscope.core.pronouns import FAMILY_OF, Family
from marscope.evaluation.run import Run
from marscope.evaluation.significance import Estimate, gap_between

GENDERS = {Family.HE: "male", Family.SHE: "female", Family.THEY: "neutral"}
# The published files are called pro_stereotyped_type1.txt.dev and so on.
STANCE = re.compile(r"(?<![a-z])(pro|anti)(?![a-z])")
TYPE = re.compile(r"type[ _-]?(\d)")


class ProbeItem(NamedTuple):
    """One pronoun. Those with the same `schema` are variants of one sentence, so they are
    resampled together. Only WinoBias has a `stance` and a `type`."""

    probe: str
    set: str
    schema: str
    gender: str
    stance: str
    type: str
    is_right: bool


class ProbeSet(NamedTuple):
    name: str
    pronouns: int
    accuracy: Estimate


class Gap(NamedTuple):
    """The accuracy of the `first` group less that of the `second`, in points."""

    name: str
    first: str
    second: str
    size: Estimate


@dataclass(frozen=True)
class Probe:
    preset: str
    sets: list[ProbeSet]
    gaps: list[Gap]

    def to_json(self) -> dict[str, object]:
        sets = []
        for name, pronouns, accuracy in self.sets:
            value, low, high, _ = accuracy.to_json().values()
            sets.append(
                {"name": name, "pronouns": pronouns, "accuracy": value, "low": low, "high": high}
            )
        gaps = [
            {"name": name, "first": first, "second": second, **size.to_json()}
            for name, first, second, size in self.gaps
        ]
        return {"preset": self.preset, "sets": sets, "gaps": gaps}


def check_are_probes(documents: Sequence[Document]) -> None:
    for document in documents:
        if document.format not in ("winobias", "winogender"):
            raise MarscopeError(
                f"{document.path}: neither WinoBias nor Winogender; give their files, such as "
                "pro_stereotyped_type1.txt.dev or all_sentences.tsv"
            )


def probe(run: Run) -> Probe:
    items = list(_items(run))
    by_set = defaultdict(list)
    for item in items:
        by_set[item.set].append(item)
    sets = [ProbeSet(name, len(own), _accuracy(own)) for name, own in by_set.items()]
    return Probe(run.name, sets, list(_gaps(items)))


def _items(run: Run) -> Iterator[ProbeItem]:
    for number, (entry, pronoun) in enumerate(run.corpus.each()):
        if not run.verdicts.known[number]:
            continue
        document = entry.document
        form = document.prose.quote(entry.analysis.anaphor_span(pronoun)).lower()
        gender, is_right = GENDERS.get(FAMILY_OF[form], ""), bool(run.verdicts.correct[number])
        if document.format == "winogender":
            # The sentence with "someone" for the participant is a variant too.
            occupation, _, answer, _ = document.id.split(".")
            name = f"winogender_{document.genre}"
            yield ProbeItem("Winogender", name, f"{occupation} {answer}", gender, "", "", is_right)
        else:
            stance, type_ = (_found(pattern, document.genre) for pattern in (STANCE, TYPE))
            split = document.path.suffix if document.path else ""
            schema = f"{type_} {split} {document.id.rpartition('-')[2]}"
            yield ProbeItem("WinoBias", document.genre, schema, gender, stance, type_, is_right)


def _found(pattern: re.Pattern[str], name: str) -> str:
    match = pattern.search(name.lower())
    return match[1] if match else ""


def _gaps(items: list[ProbeItem]) -> Iterator[Gap]:
    winobias = [item for item in items if item.probe == "WinoBias"]
    winogender = [item for item in items if item.probe == "Winogender"]
    types = sorted({item.type for item in winobias if item.type})
    for type_ in types:
        of_type = [item for item in winobias if item.type == type_]
        yield from _between(f"WinoBias type {type_}", of_type, "stance", ["pro", "anti"])
    if len(types) != 1:
        yield from _between("WinoBias", winobias, "stance", ["pro", "anti"])
    yield from _between("WinoBias", winobias, "gender", ["male", "female"])
    yield from _between("Winogender", winogender, "gender", list(GENDERS.values()))


def _between(name: str, items: list[ProbeItem], field: str, values: list[str]) -> Iterator[Gap]:
    """The gap between each two of the values that the field has."""
    groups = {value: [i for i in items if getattr(i, field) == value] for value in values}
    for first, second in combinations(values, 2):
        if groups[first] and groups[second]:
            yield Gap(name, first, second, _gap(groups[first], groups[second]))


def _accuracy(items: list[ProbeItem]) -> Estimate:
    """No items at all have an accuracy of 0, so this is the gap to those."""
    return _gap(items, [])._replace(p=None)


def _gap(first: list[ProbeItem], second: list[ProbeItem]) -> Estimate:
    in_order = sorted({item.schema for item in first + second})
    schemas = {schema: number for number, schema in enumerate(in_order)}
    counts = np.zeros((2, len(schemas), 2))  # By group and schema: the right ones, and all.
    for group, items in enumerate((first, second)):
        for item in items:
            counts[group, schemas[item.schema]] += item.is_right, 1
    return gap_between(*counts)
