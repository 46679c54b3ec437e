"""What each annotator says of each third-person pronoun."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

from marscope.agreement.disputes import OpenQuestion, Statement
from marscope.agreement.sides import Comparison, Version
from marscope.annotate.edits import linking, remark
from marscope.core.document import Category, Form, Mention, Scope
from marscope.core.edits import Action, Edit
from marscope.evaluation.corpus import Entry
from marscope.evaluation.key import Key, State

Heads = frozenset[int]


class Opinion(NamedTuple):
    """`linked` has the nearest antecedent, or one of each part, or a cataphor's or a clause's link.
    `heads` are the words that head the mentions of those entities. `merged_heads` adds those of the
    entities that any other side has merged with them."""

    state: State
    category: Category | None
    linked: tuple[Mention, ...]
    heads: Heads
    merged_heads: Heads
    note: str
    unsure: bool

    @property
    def names_one_entity(self) -> bool:
        return len(self.linked) == 1 and self.state is not State.SPLIT


def classes(a: Opinion, b: Opinion) -> tuple[str, str]:
    """The paper's classes count only where both have given one."""
    if a.category and b.category:
        return a.category, b.category
    return a.state, b.state


def name_the_same(a: Opinion, b: Opinion) -> bool:
    return not a.merged_heads.isdisjoint(b.heads) and not b.merged_heads.isdisjoint(a.heads)


def agree(a: Opinion, b: Opinion) -> bool:
    """Links agree if their chains share a mention, and split ones if all their parts do."""
    class_of_a, class_of_b = classes(a, b)
    if class_of_a != class_of_b:
        return False
    if a.state is State.SPLIT:
        return len(a.linked) == len(b.linked) and _parts_in(a, b) and _parts_in(b, a)
    if a.linked and b.linked:
        return name_the_same(a, b)
    # To call a pronoun a cataphor is no quarrel with one who also says what it is linked to.
    return not (a.linked or b.linked) or bool(a.category and b.category)


def _parts_in(a: Opinion, b: Opinion) -> bool:
    return len(a.heads & b.merged_heads) >= len(a.linked)


@dataclass(frozen=True, eq=False)
class ComparedPronoun:
    """A pronoun, with each side's opinion, or None if that side has not said."""

    comparison: Comparison
    pronoun: int
    opinions: tuple[Opinion | None, ...]

    @property
    def entry(self) -> Entry:
        return self.comparison.entry

    @property
    def mention(self) -> Mention:
        return self.entry.key.pronouns[self.pronoun]

    @property
    def given(self) -> list[Opinion]:
        return [opinion for opinion in self.opinions if opinion]

    @cached_property
    def is_disputed(self) -> bool:
        return not all(agree(a, b) for a, b in combinations(self.given, 2))

    @property
    def statements(self) -> list[Statement | None]:
        return [self._statement(opinion) if opinion else None for opinion in self.opinions]

    def _statement(self, opinion: Opinion) -> Statement:
        places = tuple(mention.extent for mention in opinion.linked)
        words = " + ".join(map(self.entry.document.prose.quote, places)) or "no antecedent"
        if opinion.category:
            words += f" ({opinion.category})"
        return Statement(words, places, opinion.note, opinion.unsure)

    @cached_property
    def question(self) -> OpenQuestion | None:
        """If the sides name two entities between them, and differ in nothing else."""
        first, *others = self.given
        differing = [other for other in others if not agree(first, other)]
        if not differing or not all(agree(differing[0], other) for other in differing):
            return None
        second = differing[0]
        if not (first.names_one_entity and second.names_one_entity and first.state is second.state):
            return None
        one, other = first.linked[0], second.linked[0]
        if any(v.keeps_apart(one.heads[0], other.heads[0]) for v in self.comparison.present):
            return None
        return one, other

    def mention_in(self, key: Key) -> Mention:
        return key.pronouns[self.pronoun]

    def is_settled(self, key: Key) -> bool:
        return self.pronoun in key.reviewed

    def adopting(self, key: Key, side: int) -> list[Edit]:
        """Gold that already says that there is no antecedent keeps its chain."""
        opinion, truth = self.opinions[side], key.truths[self.pronoun]
        assert opinion, "that side has said something"
        pronoun = key.pronouns[self.pronoun]
        if opinion.linked and opinion.state is State.NONE:
            target = (in_gold(key, opinion.linked[0]),)
            is_cataphor = opinion.category is Category.CATAPHORIC
            edits = [Edit(Action.LINK, pronoun, target, None if is_cataphor else opinion.category)]
        elif opinion.linked:
            edits = [linking(key, self.pronoun, *(in_gold(key, m) for m in opinion.linked))]
        else:
            stays = truth.state is State.NONE and not key.linked_to(self.pronoun)
            action = Action.CONFIRM if stays else Action.UNLINK
            edits = [Edit(action, pronoun, category=opinion.category)]
        if opinion.note and opinion.note != truth.note:
            edits.append(remark(key, self.pronoun, opinion.note, unsure=False))
        return edits


def in_gold(key: Key, mention: Mention) -> Mention:
    """The mention that gold has with the same words or head, or else the mention itself."""
    return key.counterpart(mention) or mention


def items(comparison: Comparison) -> list[ComparedPronoun]:
    """The pronouns of a document that any side has decided."""
    chains = [
        chain for version in comparison.present for chain in _chains_of(version, comparison.entry)
    ]
    chains_with: dict[int, set[Heads]] = {}
    for chain in chains:
        for head in chain:
            chains_with.setdefault(head, set()).add(chain)
    said = [
        _opinions(version, comparison.entry, chains_with) if version else {}
        for version in comparison.versions
    ]
    return [
        ComparedPronoun(comparison, pronoun, tuple(opinions.get(pronoun) for opinions in said))
        for pronoun in sorted(set().union(*said))
    ]


def _opinions(
    version: Version, target: Entry, chains_with: dict[int, set[Heads]]
) -> dict[int, Opinion]:
    """Of a review, only the pronouns that it decided count: the rest are the source's, and would
    agree by themselves."""
    key = version.key
    counts_all = not version.is_review or version.is_complete_for(Scope.PRONOUNS)
    opinions = {}
    for number, truth in enumerate(key.truths):
        pronoun = target.key.pronoun_number(version.align(key.pronouns[number].heads[0]))
        if pronoun is None or truth.state is State.UNKNOWN or not (truth.edit or counts_all):
            continue
        linked = key.linked_to(number)
        if truth.heads:
            spans = map(version.entry.analysis.outline.word_span, truth.heads)
            heads = frozenset(target.analysis.outline.words_in(*map(version.align, spans)))
        else:
            entities = filter(None, map(key.gold.entity_of, linked))
            mentions = [mention for entity in entities for mention in key.gold.mentions(entity)]
            heads = _heads(version, _without_pronouns(key, mentions) or linked, target)
        merged_heads = heads
        if not version.is_complete_for(Scope.ALL):
            chains = {chain for head in heads for chain in chains_with.get(head, ())}
            merged_heads = heads.union(*chains)
        opinions[pronoun] = Opinion(
            state=truth.state,
            category=truth.category,
            linked=tuple(map(version.carried, linked)),
            heads=heads,
            merged_heads=merged_heads,
            note=truth.note,
            unsure=truth.unsure,
        )
    return opinions


def _chains_of(version: Version, target: Entry) -> Iterator[Heads]:
    for entity in version.key.gold.entities():
        yield _heads(version, filter(version.key.is_nominal, entity.mentions), target)


def _without_pronouns(key: Key, mentions: Iterable[Mention]) -> list[Mention]:
    return [mention for mention in mentions if key.placed(mention).form is not Form.PRONOUN]


def _heads(version: Version, mentions: Iterable[Mention], target: Entry) -> Heads:
    spans = (head for mention in mentions for head in version.carried(mention).heads)
    return frozenset(target.analysis.outline.words_in(*spans))


def merges(comparison: Comparison) -> Iterator[tuple[Mention, Mention]]:
    """The noun phrases that a side has put in one entity, and that no other keeps apart."""
    for version in comparison.present:
        key, others = version.key, [v for v in comparison.present if v is not version]
        for entity in key.gold.entities():
            nominal = filter(key.is_nominal, entity.mentions)
            for first, second in pairwise(nominal):
                homes = {key.gold.source.entity_at.get(m.spans) for m in (first, second)}
                if version.is_review and len(homes) == 1 and None not in homes:
                    continue  # The file says that, and not the review.
                one, other = version.carried(first), version.carried(second)
                if not any(side.keeps_apart(one.heads[0], other.heads[0]) for side in others):
                    yield one, other
