"""The errors of whole chains, after Kummerfeld and Klein (2013).

Each error is one step that turns a resolver's chains into gold's. A *part* is the mentions that one
of its chains shares with one of gold's. The largest part stays, and every other is an error.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property, partial
from typing import ClassVar, NamedTuple

import numpy as np

from marscope.core.arrays import NOTHING, Floats
from marscope.core.clusters import Convention, Match
from marscope.core.document import Span
from marscope.core.progress import Progress, silent
from marscope.core.table import Cell, Table
from marscope.evaluation.chains.heads import HeadedSpan, MentionKind
from marscope.evaluation.chains.matching import Response, renumbered, without_singletons
from marscope.evaluation.chains.metrics import conll, count
from marscope.evaluation.run import Run
from marscope.studies.diagnosis.facts import OF_DOCUMENTS
from marscope.studies.diagnosis.listing import CorefError, ErrorExcerpt, ErrorGroup, Listing, extent

ZERO = "∅"
# The two sides of a pair.
ANSWER, GOLD = 0, 1


class ErrorType(StrEnum):
    SPAN = "span error"
    CONFLATED = "conflated entities"
    EXTRA_MENTION = "extra mention"
    EXTRA_ENTITY = "extra entity"
    DIVIDED = "divided entity"
    MISSING_MENTION = "missing mention"
    MISSING_ENTITY = "missing entity"


# In the order in which they are mended.
MEANINGS: dict[str, str] = {
    ErrorType.SPAN: "The mention has the head of one in gold, and other edges.",
    ErrorType.CONFLATED: "The chain holds these mentions of another entity.",
    ErrorType.EXTRA_MENTION: "The chain holds a mention that is in no chain of gold.",
    ErrorType.EXTRA_ENTITY: "No mention of the chain is in a chain of gold.",
    ErrorType.DIVIDED: "These mentions are cut off from the rest of their entity.",
    ErrorType.MISSING_MENTION: "The entity was found, and this mention is in no chain.",
    ErrorType.MISSING_ENTITY: "No mention of the entity is in a chain.",
}


class PairedMention(NamedTuple):
    """One mention as each side has it. A side that has it in no chain has None as its place, and
    NOTHING as its entity."""

    places: tuple[HeadedSpan | None, HeadedSpan | None]
    entities: tuple[int, int]

    @property
    def either(self) -> HeadedSpan:
        place = self.places[ANSWER] or self.places[GOLD]
        assert place, "one side at least has the mention"
        return place


class ChainSide(NamedTuple):
    """A mention as the resolver or gold has it. If it is not `in_chain`, that side has it in no
    chain, or in the one that begins with `elsewhere`."""

    text: str
    in_chain: bool
    elsewhere: str = ""


class ComparedMention(NamedTuple):
    """One mention of the two chains that an error is about."""

    span: Span
    is_at_fault: bool
    answer: ChainSide
    gold: ChainSide


class Pairing:
    """One document's chains beside gold's. The `pairs` are the resolver's mentions that count, and
    then those of gold that it lacks. Mentions are paired by head, however they are scored."""

    def __init__(self, run: Run, document: int) -> None:
        self._document = document
        self._prose = run.corpus.entries[document].document.prose
        self._truth = truth = run.chain_truths[document]
        clusters = run.clusters(document)
        matcher, gold = truth.matcher(clusters.mentions), truth.chains
        found = matcher.match(clusters.entity, truth.convention._replace(match=Match.HEAD))
        partners = np.where(found.is_repeat, NOTHING, found.gold)
        missed = np.setdiff1d(np.arange(len(gold.places)), partners)

        # These have an element for each pair.
        self._entity = np.concatenate([found.entity, np.full(len(missed), NOTHING)])
        self._partner = np.concatenate([partners, missed])
        self._scored_partner = np.concatenate([truth.response(clusters).gold, missed])
        self._is_repeat = np.concatenate([found.is_repeat, np.zeros(len(missed), bool)])
        places = [matcher.places[mention] for mention in found.mention] + [None] * len(missed)
        self.pairs: list[PairedMention] = []
        for place, entity, partner in zip(
            places, self._entity.tolist(), self._partner.tolist(), strict=True
        ):
            gold_place = None if partner == NOTHING else gold.places[partner]
            gold_entity = int(gold.entity[partner]) if gold_place else NOTHING
            self.pairs.append(PairedMention((place, gold_place), (entity, gold_entity)))

        in_order = sorted(range(len(self.pairs)), key=lambda n: self.pairs[n].either)
        self._chains = self._grouped(in_order, ANSWER), self._grouped(in_order, GOLD)
        errors = [
            *self._span_errors(),
            *self._in(ANSWER, ErrorType.EXTRA_ENTITY, ErrorType.CONFLATED, ErrorType.EXTRA_MENTION),
            *self._in(GOLD, ErrorType.MISSING_ENTITY, ErrorType.DIVIDED, ErrorType.MISSING_MENTION),
        ]
        self.errors = sorted(errors, key=lambda error: self.pairs[error.mentions[0]].either)

    def _grouped(self, numbers: Iterable[int], side: int) -> dict[int, list[int]]:
        """The pairs by their entity on one side, without those that have none there."""
        groups = defaultdict(list)
        for number in numbers:
            if (entity := self.pairs[number].entities[side]) != NOTHING:
                groups[entity].append(number)
        return groups

    def _span_errors(self) -> Iterator[CorefError]:
        for number, ((place, gold_place), _) in enumerate(self.pairs):
            if place and gold_place and place.identity != gold_place.identity:
                yield self._error(ErrorType.SPAN, [number])

    def _in(
        self, side: int, of_chain: ErrorType, of_part: ErrorType, of_mention: ErrorType
    ) -> Iterator[CorefError]:
        """What the other side lacks, or has apart, of this side's chains."""
        other = GOLD if side == ANSWER else ANSWER
        for chain in self._chains[side].values():
            # The largest first, and of equals the earliest.
            parts = sorted(self._grouped(chain, other).values(), key=len, reverse=True)
            if not parts:
                yield self._error(of_chain, chain)
                continue
            largest, *others = parts
            for part in others:
                yield self._error(of_part, part, largest[0])
            for number in chain:
                if not self.pairs[number].places[other]:
                    yield self._error(of_mention, [number], largest[0])

    def _error(self, type_: ErrorType, pairs: list[int], rest: int = NOTHING) -> CorefError:
        """Its kind is the most informative of its mentions' kinds."""
        kinds = {self._truth.placer.kind(self.pairs[number].either) for number in pairs}
        kind = next(kind.value for kind in MentionKind if kind in kinds)
        first = self.pairs[pairs[0]].either
        word = first.words[0] if first.words else None
        return CorefError(type_.value, (kind,), self._document, first.spans, word, (*pairs,), rest)

    def mended(self, errors: Iterable[CorefError]) -> Floats:
        """The document's counts for the metrics, if these errors were mended and no others."""
        entity, partner = self._entity.copy(), self._scored_partner.copy()
        in_order = sorted(errors, key=lambda error: list(MEANINGS).index(error.type))
        for unused_entity, error in enumerate(in_order, start=len(entity)):
            pairs = list(error.mentions)
            match error.type:
                case ErrorType.SPAN:
                    partner[pairs] = self._partner[pairs]
                case ErrorType.EXTRA_MENTION | ErrorType.EXTRA_ENTITY:
                    entity[pairs] = NOTHING
                case ErrorType.CONFLATED | ErrorType.MISSING_ENTITY:
                    entity[pairs] = unused_entity
                case ErrorType.DIVIDED | ErrorType.MISSING_MENTION:
                    entity[pairs] = entity[error.rest]
        kept = np.flatnonzero(entity != NOTHING)
        if not self._truth.convention.singletons:
            kept = without_singletons(kept, entity)
        response = Response(kept, renumbered(entity[kept]), partner[kept], self._is_repeat[kept])
        return count(self._truth.chains.entity, response)

    def side_by_side(self, error: CorefError) -> list[ComparedMention]:
        """The mentions of the resolver's chain and of gold's, in the order of the text."""
        entities = list(self.pairs[error.mentions[0]].entities)
        numbers: set[int] = set()
        for side in (ANSWER, GOLD):
            if entities[side] == NOTHING and error.rest != NOTHING:
                entities[side] = self.pairs[error.rest].entities[side]
            numbers.update(self._chains[side].get(entities[side], ()))

        def seen(number: int, side: int) -> ChainSide:
            text, entity = self.quote(number, side), self.pairs[number].entities[side]
            if entity == NOTHING:
                return ChainSide(text, in_chain=False)
            if entity == entities[side]:
                return ChainSide(text, in_chain=True)
            first = self._chains[side][entity][0]
            return ChainSide(text, in_chain=False, elsewhere=self.quote(first, side))

        at_fault = set(error.mentions)
        return [
            ComparedMention(
                extent(self.pairs[n].either.spans), n in at_fault, seen(n, ANSWER), seen(n, GOLD)
            )
            for n in sorted(numbers, key=lambda number: self.pairs[number].either)
        ]

    def quote(self, number: int, side: int = ANSWER) -> str:
        """As that side has the mention, or else as the other does."""
        place = self.pairs[number].places[side] or self.pairs[number].either
        return ZERO if place.zero else self._prose.quote(*place.spans)


def pairing(run: Run, document: int) -> Pairing:
    return run.derived(Pairing, document)


class ChainListing(Listing):
    """A mention's number is that of its pair in the document's `Pairing`."""

    FIELDS: ClassVar = {
        "error": "error",
        "kind": "kind of mention",
        "doc": "document",
        "genre": "genre",
    }
    COLUMNS = "doc word error kind mentions answer gold before after".split()

    @cached_property
    def errors(self) -> list[CorefError]:
        return [error for n in self.run.chain_truths for error in pairing(self.run, n).errors]

    def gain(self, errors: Sequence[CorefError], progress: Progress = silent) -> float:
        """The points of CoNLL F1 that mending these errors would bring."""
        scores = self.run.chains
        assert scores, "the run's chains are scored"
        by_document = defaultdict(list)
        for error in errors:
            by_document[error.document].append(error)
        counts = scores.counts.copy()
        for row, document in enumerate(self.run.chain_truths):
            if document in by_document:
                progress("Mending chains", None)
                counts[row] = pairing(self.run, document).mended(by_document[document])
        return float(conll(counts.sum(axis=0))) - scores.CoNLL

    def groups(self, field: str) -> list[ErrorGroup]:
        """The parts of a type of error go by kind."""

        def points(errors: list[CorefError], progress: Progress) -> str:
            return f"{self.gain(errors, progress):+z.1f}"

        def group(name: str, errors: list[CorefError], is_part: bool = False) -> ErrorGroup:
            figures = f"{len(errors) / len(self.errors):.0%}", "…"
            return ErrorGroup(name, errors, figures, "", is_part, partial(points, errors))

        by_value = self._by_value(field) if self.errors else {}
        found = [group(value, errors) for value, errors in by_value.items()]
        if field == "error":
            for value, errors in by_value.items():
                parts = self._divided(errors, "kind").items()
                found += [group(f"{value}: {kind}", part, is_part=True) for kind, part in parts]
        return found

    def figure_titles(self, field: str) -> tuple[str, str]:
        return "share", "gain"

    def table(self, field: str) -> Table:
        rows: list[list[Cell]] = [
            [value, len(group), self.gain(group)] for value, group in self._by_value(field).items()
        ]
        note = (
            "A gain is in points of CoNLL F1, if the row's errors were mended and no others, so "
            f"gains do not add up. {convention_of(self.run)}"
        )
        name = self.FIELDS[field]
        title = "Errors of chains" if field == "error" else f"Errors of chains by {name}"
        return Table(f"chain-errors-{field}", title, note, [name, "errors", "CoNLL gain"], rows)

    def overview(self) -> list[Table]:
        return [self.table("error"), self.crossed("error", "kind")]

    def _by_value(self, field: str) -> dict[str, list[CorefError]]:
        return self._divided(self.errors, field)

    def _divided(self, errors: list[CorefError], field: str) -> dict[str, list[CorefError]]:
        """Every type of error is there. Of another field's values, the largest comes first."""
        groups = defaultdict(list)
        for error in errors:
            if field in OF_DOCUMENTS:
                value = OF_DOCUMENTS[field](self.run.corpus.entries[error.document].document)
            else:
                value = error.type if field == "error" else error.details[0]
            groups[value].append(error)
        if field == "error":
            return {type_.value: groups[type_] for type_ in ErrorType}
        return dict(sorted(groups.items(), key=lambda group: -len(group[1])))

    def _crossed_note(self, *fields: str) -> str:
        kinds = " Several mentions go by the most informative: a name, else a noun, else a pronoun."
        return "Each figure counts errors of chains." + (kinds if "kind" in fields else "")

    def _quoted(self, error: CorefError) -> tuple[list[str], list[str], list[str]]:
        found = pairing(self.run, error.document)
        rows = found.side_by_side(error)
        return (
            [found.quote(number) for number in error.mentions],
            [row.answer.text for row in rows if row.answer.in_chain],
            [row.gold.text for row in rows if row.gold.in_chain],
        )

    def _cells(self, error: CorefError, excerpt: ErrorExcerpt) -> dict[str, object]:
        return {"word": error.word, "error": error.type, "kind": error.details[0]}


def convention_of(run: Run) -> Convention:
    return next(iter(run.chain_truths.values())).convention
