"""Where annotators differ on whole chains, and the edits that settle it.

The sides agree on a mention if all of them start an entity there, or if there is an earlier mention
that all put in its chain. So one difference is one dispute, however long the chain goes on. Where
there is none, the chains are the same.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from marscope.agreement.disputes import OpenQuestion, Statement
from marscope.agreement.units import Unit, Units
from marscope.core.document import Entity, Form, Mention, Spans
from marscope.core.edits import Action, Edit
from marscope.evaluation.corpus import Entry
from marscope.evaluation.key import Key


class ComparedMentions:
    """One for each unit of a document. `agreed_links` has the earlier unit that each
    undisputed one is linked to, if any."""

    def __init__(self, units: Units) -> None:
        self.units = units
        self.all = [ComparedMention(self, unit) for unit in units.all]
        self.unit_at = {mention.spans: unit for unit in units.all for mention in unit.mentions}
        self.agreed_links = {
            each.unit: each.shared_antecedent for each in self.all if not each.is_disputed
        }

    def earlier(self, unit: Unit, entity: Entity) -> Iterator[Unit]:
        """The units before this one in a side's chain, the nearest first."""
        chain = self.units.chains[entity]
        end = bisect_left(chain, unit.place.spans, key=lambda other: other.place.spans)
        return (chain[number] for number in reversed(range(end)))

    def members(self, side: int, group: Entity) -> list[list[Unit]]:
        """The chains that a split antecedent brings together."""
        return [chain for part in group.parts if (chain := self._chains_by_id.get((side, part)))]

    @cached_property
    def _chains_by_id(self) -> dict[tuple[int, str], list[Unit]]:
        return {
            (side, marked.entity.id): self.units.chains[marked.entity]
            for unit in self.units.all
            for side, marked in unit.marked.items()
            if marked.entity
        }


@dataclass(frozen=True, eq=False)
class ComparedMention:
    """What the sides say of one unit."""

    document: ComparedMentions
    unit: Unit

    @property
    def entry(self) -> Entry:
        return self.document.units.comparison.entry

    @property
    def mention(self) -> Mention:
        return self.unit.mentions[0]

    # Comparing

    @cached_property
    def placing(self) -> dict[int, Entity]:
        """The entity of each side that has said where the mention belongs."""
        marked = self.unit.marked.items()
        return {side: said.entity for side, said in marked if said.entity and not said.is_open}

    def _antecedents(self, side: int) -> Iterator[Unit]:
        """Only those that nobody denies, since a mention in dispute is a dispute of its own."""
        earlier = self.document.earlier(self.unit, self.placing[side])
        return (unit for unit in earlier if unit.is_common)

    @cached_property
    def shared_antecedent(self) -> Unit | None:
        if not self.placing:
            return None
        for unit in self._antecedents(min(self.placing)):
            if all(self._is_in_chain(unit, side) for side in self.placing):
                return unit
        return None

    def _is_in_chain(self, earlier: Unit, side: int) -> bool:
        """Where a side is silent on a mention, another side's merge speaks for it."""
        entity = self.placing[side]
        if side in earlier.marked:
            return earlier.entity(side) is entity
        theirs = [marked.entity for marked in earlier.marked.values() if marked.entity]
        coreferent = (unit for other in theirs for unit in self.document.earlier(self.unit, other))
        return any(unit.entity(side) is entity for unit in coreferent)

    @cached_property
    def is_disputed(self) -> bool:
        said = self.unit.marked.values()
        categories = {marked.remark.category for marked in said if marked.remark.category}
        if len(categories) > 1 or len({bool(marked.entity) for marked in said}) > 1:
            return True
        return self._differs_in_words or not (self.shared_antecedent or self._starts_alike)

    @property
    def _differs_in_words(self) -> bool:
        return len({m.mention.spans for m in self.unit.marked.values() if m.entity}) > 1

    @property
    def _starts_alike(self) -> bool:
        """Whether all start an entity here, and all the same group if any does."""
        if any(next(self._antecedents(side), None) for side in self.placing):
            return False
        groups = [self.document.members(side, entity) for side, entity in self.placing.items()]
        return all(_have_same_members(groups[0], other) for other in groups[1:])

    @cached_property
    def question(self) -> OpenQuestion | None:
        """If the sides name two entities between them, and differ in nothing else."""
        if self.shared_antecedent or self._differs_in_words or not self.unit.is_common:
            return None
        nearest = list(dict.fromkeys(next(self._antecedents(s), None) for s in self.placing))
        if len(nearest) != 2 or nearest[0] is None or nearest[1] is None:
            return None
        one, other = nearest[0].mentions[0], nearest[1].mentions[0]
        versions = self.document.units.comparison.present
        if any(version.keeps_apart(one.heads[0], other.heads[0]) for version in versions):
            return None
        return one, other

    # Describing

    @property
    def statements(self) -> list[Statement | None]:
        sides = range(len(self.document.units.comparison.versions))
        return [self._statement(side) if side in self.unit.marked else None for side in sides]

    def _statement(self, side: int) -> Statement:
        marked, quote = self.unit.marked[side], self.entry.document.prose.quote
        named = [unit.marked[side].mention for unit in self._named_by(side)]
        places = tuple(mention.extent for mention in named)
        if marked.entity is None:
            is_pronoun = self.entry.key.pronoun_of(marked.mention) is not None
            words = "no antecedent" if is_pronoun else "no mention"
        elif places:
            words = " + ".join(map(quote, places))
        else:
            words = "a mention" if marked.is_open else "a new entity"
        if marked.entity and self._differs_in_words:
            words = f"“{quote(*marked.mention.spans)}” → {words}"
        if marked.remark.category:
            words += f" ({marked.remark.category})"
        return Statement(words, places, marked.remark.note, marked.remark.unsure)

    def _named_by(self, side: int) -> list[Unit]:
        """What shows a reader the side's entity best: its nearest mention that is no pronoun."""
        entity = self.unit.entity(side)
        if entity is None:
            return []
        earlier = list(self.document.earlier(self.unit, entity))
        if not earlier and entity.parts:
            return [chain[0] for chain in self.document.members(side, entity)]
        if not self.unit.is_common:
            earlier += [
                unit for unit in self.document.units.chains[entity] if unit is not self.unit
            ]
        elif not self.shared_antecedent:
            earlier = [unit for unit in earlier if unit.is_common]
        not_pronouns = [unit for unit in earlier if unit.mentions[0].form is not Form.PRONOUN]
        return (not_pronouns or earlier)[:1]

    # Settling

    def mention_in(self, key: Key) -> Mention:
        return current(self.unit, key)

    def is_settled(self, key: Key) -> bool:
        return any(mention.spans in key.gold.decisions for mention in self.unit.mentions)

    def adopting(self, key: Key, side: int) -> list[Edit]:
        marked = self.unit.marked[side]
        old = current(self.unit, key)
        if marked.entity is None:
            action = Action.REMOVE if key.pronoun_of(old) is None else Action.UNLINK
            edits = [Edit(action, old, category=marked.remark.category)]
        else:
            edits = self._placing_edits(key, side, old)
        if marked.remark.note:
            edits.append(Edit(Action.REMARK, marked.mention, note=marked.remark.note))
        return edits

    def _placing_edits(self, key: Key, side: int, old: Mention) -> list[Edit]:
        """The mentions that were linked through this one go where it goes."""
        gold = key.gold
        mention = self.unit.marked[side].mention
        category = self.unit.marked[side].remark.category
        own = gold.entity_of(old)
        targets = tuple(current(unit, key) for unit in self.targets(side, key))
        followers = self._followers(key, old, mention)
        is_first = not own or gold.mentions(own)[0].spans == old.spans
        moves_whole_entity = not own or len(gold.mentions(own)) == len(followers) + 1
        is_group = bool(own and own.parts)

        edits = []
        if own and old.spans != mention.spans:
            edits.append(Edit(Action.RESIZE, old, (mention,)))
        if targets:
            link = Edit(Action.LINK, mention, targets, category)
            if own and moves_whole_entity and not is_group and len(targets) == 1:
                return [*edits, Edit(Action.MERGE, mention, targets), link]
            return [*edits, link, *followers]
        is_unlinked = self.unit.is_common and not self._parent(old, key)
        if is_first and not is_group and (moves_whole_entity or is_unlinked):
            return [*edits, Edit(Action.ADD, mention, category=category)]
        return [*edits, Edit(Action.SPLIT, mention, category=category), *followers]

    def targets(self, side: int, key: Key) -> list[Unit]:
        """What to link the mention to, so that it is where a side has it."""
        entity = self.unit.entity(side)
        if entity is None:
            return []
        if self.shared_antecedent and self.unit.is_common:
            return [self.shared_antecedent]
        antecedents = [unit for unit in self.document.earlier(self.unit, entity) if unit.is_common]
        antecedents = antecedents or self._settled_in_chain(entity, key)
        members = self.document.members(side, entity)
        if antecedents or len(members) < 2:
            return antecedents[:1]
        return [next((unit for unit in chain if unit.is_common), chain[0]) for chain in members]

    def _settled_in_chain(self, entity: Entity, key: Key) -> list[Unit]:
        """For the head of a chain, or a mention that someone denies: those of its chain whose
        places are settled."""
        chain = [unit for unit in self.document.units.chains[entity] if unit is not self.unit]
        candidates = [unit for unit in chain if not unit.is_common]
        if not self.unit.is_common:
            candidates = [unit for unit in chain if unit.is_common][:1] + candidates
        mention = current(self.unit, key)
        following = {link.mention.spans for link in self._followers(key, mention, mention)}

        def has_settled_place(unit: Unit) -> bool:
            is_agreed = unit in self.document.agreed_links
            is_settled = is_agreed or ComparedMention(self.document, unit).is_settled(key)
            other = current(unit, key)
            is_mention = unit.is_common or key.gold.entity_of(other) is not None
            return is_settled and is_mention and other.spans not in following

        return list(filter(has_settled_place, candidates))

    def _followers(self, key: Key, old: Mention, new: Mention) -> list[Edit]:
        """The link of each other mention of its entity that leads back to this one."""
        own = key.gold.entity_of(old)
        children: dict[Spans, list[Mention]] = defaultdict(list)
        for mention in map(key.placed, key.gold.mentions(own) if own else ()):
            if mention.spans != old.spans and (parent := self._parent(mention, key)):
                children[parent.spans].append(mention)

        links = []
        moving = [(old.spans, new)]
        for spans, parent in moving:
            for child in children[spans]:
                decision = key.gold.decisions.get(child.spans)
                category = decision.category if decision else None
                links.append(Edit(Action.LINK, child, (parent,), category))
                moving.append((child.spans, child))
        return links

    def _parent(self, mention: Mention, key: Key) -> Mention | None:
        decision = key.gold.decisions.get(mention.spans)
        if decision and decision.action is not Action.SPLIT and len(decision.antecedents) == 1:
            named = decision.antecedents[0]
            unit = self.document.unit_at.get(named.spans)
            return current(unit, key) if unit else named
        unit = self.document.unit_at.get(mention.spans)
        agreed = self.document.agreed_links.get(unit) if unit else None
        return current(agreed, key) if agreed else None


def current(unit: Unit, key: Key) -> Mention:
    """With the words that the settled gold has for it, if any."""
    return next(filter(key.gold.entity_of, unit.mentions), unit.mentions[0])


def _have_same_members(first: list[list[Unit]], second: list[list[Unit]]) -> bool:
    def covers(some: list[list[Unit]], others: list[list[Unit]]) -> bool:
        return all(any(set(chain).intersection(other) for other in others) for chain in some)

    return covers(first, second) and covers(second, first)
