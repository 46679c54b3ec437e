"""brat's standoff annotation: the `.ann` file beside a plain text."""

import re
from bisect import bisect_left
from collections.abc import Callable

from marscope.document import NONREFERENTIAL, Annotation, Entity, Mention, Span, Spans
from marscope.errors import FormatError
from marscope.pronouns import PRONOUNS

TEXT_BOUND = re.compile(r"(T\S+)\t(\S+) (\d+ \d+(?:;\d+ \d+)*)\t(.*)")
LINK = re.compile(r"(?:\*|R\S+)\t(\S+) ([^\t]+)")
# LitBank has no links, but gives the mentions of a chain one label, such as "Anne-8".
CHAIN_LABEL = re.compile(r".+-\d+")
COREFERENCE = re.compile(r"coref|anaphor|ident|equiv", re.IGNORECASE)


def read_annotation(source: str, saved_text: str) -> Annotation:
    """`saved_text` still has its own line ends, in which the offsets may have been counted."""
    place = _placer(saved_text)
    marks: dict[str, Spans] = {}
    labels: dict[Spans, tuple[str, str, str]] = {}
    links: list[tuple[int, list[str]]] = []
    first_with: dict[str, str] = {}
    for number, line in enumerate(source.split("\n"), 1):
        if line.startswith("T"):
            if not (mark := TEXT_BOUND.fullmatch(line)):
                raise FormatError(number, "should read: id, tab, type start end, tab, text")
            spans = tuple(Span(*map(int, pair.split())) for pair in mark[3].split(";"))
            if not (placed := place(spans, mark[4])):
                raise FormatError(
                    number, f"the text at {mark[3]} is not “{mark[4]}”; has it changed?"
                )
            marks[mark[1]] = placed
            if CHAIN_LABEL.fullmatch(mark[2]):
                links.append((number, [first_with.setdefault(mark[2], mark[1]), mark[1]]))
            labels.setdefault(placed, (mark[1], mark[2], mark[4].lower()))
        elif (link := LINK.match(line)) and COREFERENCE.search(link[1]):
            links.append((number, [argument.split(":")[-1] for argument in link[2].split()]))

    chains = {spans: [spans] for spans in labels}
    for number, ids in links:
        if missing := [id_ for id_ in ids if id_ not in marks]:
            raise FormatError(number, f"links {missing[0]}, which is not defined; add or drop it")
        for id_ in ids[1:]:
            if (joined := chains[marks[ids[0]]]) is not (other := chains[marks[id_]]):
                joined += other
                chains.update(dict.fromkeys(other, joined))

    entities = []
    for chain in {id(chain): chain for chain in chains.values()}.values():
        id_, label, words = labels[min(chain)]
        denied = re.sub(r"[\W_]", "", label.lower()) in (NONREFERENTIAL, "pleonastic")
        # A pronoun that is marked but not linked may simply not have been reached.
        if denied or len(chain) > 1 or words not in PRONOUNS:
            mentions = tuple(map(Mention, sorted(chain)))
            entities.append(Entity(id_, mentions, type=NONREFERENTIAL if denied else ""))
    return Annotation(tuple(entities))


def _placer(saved_text: str) -> Callable[[Spans, str], Spans | None]:
    """Tools disagree on whether CR LF is one character, so the quoted text decides."""
    returns = [match.start() for match in re.finditer("\r\n", saved_text)]
    text = saved_text.replace("\r\n", "\n")

    def place(spans: Spans, quote: str) -> Spans | None:
        shifted = tuple(Span(*(at - bisect_left(returns, at) for at in span)) for span in spans)
        for reading in (shifted, spans):
            words = " ".join(text[start:end] for start, end in reading).split()
            if words and words == quote.split():
                return tuple(sorted(reading))
        return None

    return place
