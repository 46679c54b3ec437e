"""Measure roles against PropBank's: python scripts/measure_verb_roles.py propbank/dev.tsv

Each line has a role (ARG0 or ARG1), a lemma, the numbers of the subject and of the verb, and the
sentence's words. A subject is found by its verb, since treebanks disagree on the heads of names.
"""

import csv
import sys
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from verb_sources import parsed

from marscope.language.valency import PARTICLES, arguments_in
from marscope.verbs.lexicon import sense_of
from marscope.verbs.roles import LEAST_CONFIDENCE, RoleAssignment, ThematicRole, decide

BANDS = ((LEAST_CONFIDENCE, 0.9), (0.9, 0.97), (0.97, 1.01))


class Judged(NamedTuple):
    gold: str
    verdict: RoleAssignment
    has_same_head: bool

    @property
    def is_right(self) -> bool:
        """Causers, experiencers, stimuli and holders are all ARG0."""
        return (self.verdict.role is ThematicRole.THEME) == (self.gold == "ARG1")


def main(path: Path) -> None:
    with path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    sentences = [row["words"].split() for row in rows]
    words = parsed(path.stem, sentences)
    subjects = {a.verb: a for a in arguments_in(words) if a.slot.position == "subject"}
    labelled = []
    for row, start in zip(rows, accumulate(map(len, sentences), initial=0), strict=False):
        if subject := subjects.get(start + int(row["verb"])):
            sense = sense_of(words[subject.verb].lemma, {}, {}, PARTICLES[subject.particle])
            verdict = decide(subject, sense)
            if verdict.role:
                labelled.append(
                    Judged(row["role"], verdict, subject.head == start + int(row["subject"]))
                )

    def report(name: str, test: Callable[[Judged], bool]) -> None:
        if chosen := list(filter(test, labelled)):
            right = sum(one.is_right for one in chosen) / len(chosen)
            sure = sum(one.verdict.confidence for one in chosen) / len(chosen)
            agents = sum(one.gold == "ARG0" for one in chosen) / len(chosen)
            print(
                f"{name:26} {len(chosen) / len(rows):8.1%} {right:6.1%} {sure:10.1%} {agents:6.1%}"
            )

    print(f"{f'{len(rows)} subjects':26} labelled  right confidence   ARG0")
    report("all roles", lambda one: True)
    report(
        "agents and themes alone",
        lambda one: one.verdict.role in (ThematicRole.AGENT, ThematicRole.THEME),
    )
    report("with the very same head", lambda one: one.has_same_head)
    for low, high in BANDS:
        report(f"confidence from {low}", lambda one: low <= one.verdict.confidence < high)  # noqa: B023


if __name__ == "__main__":
    main(Path(sys.argv[1]))
