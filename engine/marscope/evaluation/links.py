"""What a resolver's chains say of each of gold's mentions, whoever the resolver is."""

from typing import NamedTuple

from marscope.core.arrays import NOTHING
from marscope.core.document import Mention, Spans
from marscope.evaluation.chains.heads import HeadedSpan
from marscope.evaluation.run import Run


class Link(NamedTuple):
    """The `antecedent` is the mention before it in the resolver's chain. That is right if it is of
    the same entity in gold. For the first mention of gold's chain, only none is right."""

    antecedent: Mention | None
    is_right: bool


def links_of(run: Run, document: int) -> dict[Spans, Link]:
    """For the mentions of gold that count in the scores of chains, but for zeros."""
    truth = run.chain_truths.get(document)
    if truth is None:
        return {}
    clusters, gold = run.clusters(document), truth.chains
    places, gold_entity = truth.matcher(clusters.mentions).places, gold.entity.tolist()
    response = truth.response(clusters)
    given = zip(*(column.tolist() for column in response), strict=True)

    # By gold's number of a mention: the one before it in the resolver's chain, and gold's of that.
    before: dict[int, tuple[int, int]] = {}
    last: dict[int, tuple[int, int]] = {}
    for mention, entity, partner, is_repeat in sorted(
        given, key=lambda row: _order(places[row[0]])
    ):
        if entity in last and not is_repeat:
            before[partner] = last[entity]
        last[entity] = mention, partner

    spans_of = {truth.placer.place(m).identity: m.spans for e in truth.entities for m in e.mentions}
    links, begun = {}, set()
    for number, place in sorted(enumerate(gold.places), key=lambda pair: _order(pair[1])):
        entity = gold_entity[number]
        if number in before:
            mention, partner = before[number]
            is_right = partner != NOTHING and gold_entity[partner] == entity
            link = Link(clusters.mentions[mention], is_right)
        else:
            link = Link(None, entity not in begun)
        begun.add(entity)
        if not place.zero:
            links[spans_of[place.identity]] = link
    return links


def _order(place: HeadedSpan) -> tuple[int, int]:
    """By its head, so that two resolvers agree on the order though they differ on the edges."""
    word = place.head if place.head != NOTHING else next(iter(place.words), NOTHING)
    return word, place.zero or -len(place.words)
