"""Readers of PropBank 1.0 and VerbNet 3.3, as nltk_data has them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from marscope.core.document import Block, Document, Prose, Span
from marscope.language.tree import Word, link
from marscope.pipeline.analysing import Pipeline

CORE_LABEL = re.compile(r"ARG[0-5A]")
# VerbNet's names for a subject that acts.
DOERS = ("Agent", "Causer", "Experiencer")


class Roleset(NamedTuple):
    """One sense of a verb. `verb` includes any particle, as in "break down"."""

    verb: str
    numbers: frozenset[str]


class Proposition(NamedTuple):
    """One use of a verb. A label keeps its preposition, as in ARG2-to, and has the first
    terminal of each of its parts."""

    terminal: int
    roleset: str
    inflection: str
    arguments: dict[str, list[int]]

    def stands_before(self, label: str) -> bool:
        return any(terminal < self.terminal for terminal in self.arguments[label])


class Membership(NamedTuple):
    """A VerbNet class of a verb, with the roles that it gives a subject without an object."""

    name: str
    lone_subjects: frozenset[str]
    takes_object: bool


def rolesets(corpora: Path) -> dict[str, Roleset]:
    found = {}
    for file in sorted((corpora / "propbank" / "frames").glob("*.xml")):
        for predicate in ElementTree.parse(file).iter("predicate"):
            verb = predicate.attrib["lemma"].lower().replace("_", " ")
            for roleset in predicate.iter("roleset"):
                numbers = {role.attrib["n"] for role in roleset.iter("role")} & set("012345")
                found[roleset.attrib["id"]] = Roleset(verb, frozenset(numbers))
    return found


class Illustration(NamedTuple):
    """An example from a verb's frames, with the words of each numbered argument."""

    words: list[str]
    verb: str
    arguments: dict[str, list[str]]


def illustrations(corpora: Path) -> Iterator[Illustration]:
    for file in sorted((corpora / "propbank" / "frames").glob("*.xml")):
        for example in ElementTree.parse(file).iter("example"):
            arguments = {
                f"ARG{argument.attrib['n'].upper()}": _words(argument.text)
                for argument in example.iter("arg")
                if argument.attrib["n"].upper() != "M"
            }
            verb = _words(example.findtext("rel"))
            words = _words(example.findtext("text"))
            if verb and words.count(verb[0]) == 1:
                yield Illustration(words, verb[0], arguments)


def _words(text: str | None) -> list[str]:
    """Without the treebank's traces, such as *trace*, [*T*-1] and the -1 of "Ann-1"."""
    plain = re.sub(r"\S*\*\S*|(?<=[\]a-z])-\d\b|\[0\]|[\[\]]", " ", text or "")
    return re.findall(r"n't|'\w+|\w+(?=n't)|\w+(?:[-.,]\w+)*|[^\w\s]", plain)


def propositions(corpora: Path) -> Iterator[Proposition]:
    for line in (corpora / "propbank" / "prop.txt").read_text("utf-8").splitlines():
        _, _, terminal, _, roleset, inflection, *labelled = line.split()
        arguments: dict[str, list[int]] = defaultdict(list)
        for pointer, _, label in (argument.partition("-") for argument in labelled):
            if CORE_LABEL.match(label):
                arguments[label] += map(int, re.findall(r"(\d+):\d+", pointer))
        yield Proposition(int(terminal), roleset, inflection, dict(arguments))


def tally(use: Proposition) -> Counter[tuple[str, bool]]:
    """For each place that the use fills, whether it has the usual label there: ARG0 for an active
    subject, and ARG1 for an object or a passive subject."""
    bare = sorted(filter(CORE_LABEL.fullmatch, use.arguments))
    before = list(filter(use.stands_before, bare))
    if use.inflection.endswith("p"):
        return Counter({("passive", "ARG1" in before): 1} if before else {})
    # A participle that modifies a noun is marked as active, whatever it is.
    if not before or use.inflection.startswith("p--"):
        return Counter()
    subject = "ARGA" if "ARGA" in before else "ARG0" if "ARG0" in bare else before[0]
    acts = subject in ("ARG0", "ARGA")
    # In "bills to pay", what stands before the verb is its object.
    if not acts and use.inflection[0] in "ig":
        return Counter()
    others = [label for label in bare if label != subject]
    if not others:
        return Counter({("lone", acts): 1})
    return Counter({("transitive", acts): 1, ("object", "ARG1" in others): 1})


def verbnet(corpora: Path) -> dict[str, list[Membership]]:
    found = defaultdict(list)
    for file in sorted((corpora / "verbnet3").glob("*.xml")):
        for verb, frames in _members(ElementTree.parse(file).getroot(), []):
            lone = {
                frame[0].attrib["value"]
                for frame in frames
                if [part.tag for part in frame[:2]] == ["NP", "VERB"] and _is_intransitive(frame)
            }
            takes_object = any(map(_is_transitive, frames))
            found[verb].append(Membership(file.stem, frozenset(lone), takes_object))
    return found


def _members(
    group: ElementTree.Element, inherited: list[ElementTree.Element]
) -> Iterator[tuple[str, list[ElementTree.Element]]]:
    frames = inherited + group.findall("FRAMES/FRAME/SYNTAX")
    for member in group.findall("MEMBERS/MEMBER"):
        yield member.attrib["name"].lower().replace("_", " "), frames
    for subclass in group.findall("SUBCLASSES/VNSUBCLASS"):
        yield from _members(subclass, frames)


def _is_transitive(frame: ElementTree.Element) -> bool:
    return [part.tag for part in frame[:3]] == ["NP", "VERB", "NP"]


def _is_intransitive(frame: ElementTree.Element) -> bool:
    """The middle, as in "bread cuts easily", does not count."""
    return len(frame) == 2 or frame[2].tag == "PREP"


def parsed(name: str, sentences: list[list[str]]) -> list[Word]:
    """Sentences that are already cut into words, as marscope parses them."""
    text = ""
    spans = []
    for sentence in sentences:
        words = []
        for word in sentence:
            words.append(Span(len(text), len(text) + len(word)))
            text += word + " "
        spans.append(tuple(words))
    blocks = tuple(Block(Span(words[0].start, words[-1].end)) for words in spans)
    return link(Pipeline().parse(Document(name, Prose(text, blocks, tuple(spans)))), text)
