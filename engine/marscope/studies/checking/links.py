"""Findings about which entity a mention is in."""

from bisect import bisect_left
from collections.abc import Hashable
from dataclasses import replace

from marscope.annotate.overview import MENTIONS_FOR_A_NAME, name_among
from marscope.core.arrays import NOTHING
from marscope.core.document import Mention
from marscope.core.edits import Action, Edit
from marscope.evaluation.corpus import CorpusEntry
from marscope.studies.checking.clashes import Clash, clashes_in
from marscope.studies.checking.evidence import Partition
from marscope.studies.checking.findings import LEAST_SCORE, Finding, Kind, Mend, quoted
from marscope.studies.checking.slips import Slip, chances_of_slips
from marscope.studies.checking.votes import Votes

# To be moved there, a mention must give another entity and get from it so much in all.
LEAST_TIE = 0.3
CLASHES = {
    Kind.ONE_NAME: "This name is also in the entity {entity}.",
    Kind.TWO_NAMES: "Its entity also has the name {other}.",
    Kind.GENDER: "Its entity also has {other}, which is of the other gender.",
    Kind.NUMBER: "Its entity also has {other}, which is of the other number.",
}


class LinkChecker:
    def __init__(self, entry: CorpusEntry, votes: Votes) -> None:
        self._entry = entry
        self._votes = votes
        self._mentions = list(map(entry.markables.current, votes.mentions))
        self._partition = Partition(votes, votes.entities)
        self._chances = chances_of_slips(self._partition)

    def findings(self) -> list[Finding]:
        scores = self._chances[:, Slip.NONE + 1 :].sum(axis=1).tolist()
        found = {
            mention: self._of_resolver(mention, score)
            for mention, score in enumerate(scores)
            if score >= LEAST_SCORE
        }
        for clash in reversed(list(clashes_in(self._partition))):
            found[clash.mention] = self._of_clash(clash, max(scores[clash.mention], LEAST_SCORE))
        is_open = self._entry.markables.is_open
        return self._without_followers({n: f for n, f in found.items() if not is_open(f.mention)})

    def _without_followers(self, found: dict[int, Finding]) -> list[Finding]:
        """A pronoun looks wrong if its antecedent was put elsewhere. If that one's mend brings it
        back, the blame is its alone."""
        gold, blamed = self._entry.key.gold, dict(found)
        for mention, finding in found.items():
            given = self._votes.given[mention]
            antecedent = max(given, key=given.__getitem__, default=NOTHING)
            if self._votes.is_pronoun[mention] and (culprit := blamed.get(antecedent)):
                edit, own = culprit.mend.edit, self._votes.entities[mention]
                if edit.action is Action.LINK and gold.entity_of(edit.antecedents[0]) is own:
                    blamed[antecedent] = replace(culprit, score=max(culprit.score, finding.score))
                    del blamed[mention]
        return list(blamed.values())

    def _of_resolver(self, mention: int, score: float) -> Finding:
        partition = self._partition
        own = self._name(partition.entity[mention])
        if not partition.place[mention]:
            entity = partition.twin(mention)
            kind, mend = Kind.CUT, self._merging(mention, entity)
            reason = f"The entity that begins here looks like the earlier {self._name(entity)}."
        elif (entity := self._rival(mention)) is not None:
            kind, mend = Kind.WRONG_ENTITY, self._moving(mention, entity)
            reason = f"It is in the entity {own}, but fits {self._name(entity)} far better."
        else:
            entity = partition.entity[mention]
            kind, mend = Kind.FUSED, self._splitting(mention)
            reason = f"It is in the entity {own}, but looks like the start of another."
        other = self._nearest(entity, mention)
        return Finding(self._entry, self._mentions[mention], kind, reason, score, mend, other)

    def _of_clash(self, clash: Clash, score: float) -> Finding:
        kind, mention, other = clash
        entity = self._partition.entity[other]
        if kind is Kind.ONE_NAME:
            is_first = not self._partition.place[mention]
            mend = (self._merging if is_first else self._moving)(mention, entity)
        else:
            rival = self._rival(mention)
            mend = self._splitting(mention) if rival is None else self._moving(mention, rival)
        words = quoted(self._entry.document.prose.quote(*self._mentions[other].spans))
        reason = CLASHES[kind].format(other=words, entity=self._name(entity))
        own, shown = self._mentions[mention], self._mentions[other]
        return Finding(self._entry, own, kind, reason, score, mend, shown)

    def _rival(self, mention: int) -> Hashable | None:
        """The entity that it alone should move to, if there is one."""
        partition, rival = self._partition, self._partition.rival(mention)
        tie = partition.given[mention][rival] + partition.received[mention][rival]
        return rival if tie >= LEAST_TIE and not self._seems_fused(mention) else None

    def _seems_fused(self, mention: int) -> bool:
        return bool(self._chances[mention, Slip.FUSED] > self._chances[mention, Slip.MOVED])

    # The mends

    def _merging(self, mention: int, entity: Hashable) -> Mend:
        edit = Edit(Action.MERGE, self._mentions[mention], (self._nearest(entity, mention),))
        return Mend(f"Merge its entity with {self._name(entity)}.", edit)

    def _moving(self, mention: int, entity: Hashable) -> Mend:
        edit = Edit(Action.LINK, self._mentions[mention], (self._nearest(entity, mention),))
        return Mend(f"Move it to {self._name(entity)}.", edit)

    def _splitting(self, mention: int) -> Mend:
        partition = self._partition
        later = partition.members[partition.entity[mention]][partition.place[mention] + 1 :]
        group = partition.group(mention, later if self._seems_fused(mention) else ())
        first, *others = (self._mentions[one] for one in group)
        if others:
            along = "1 later mention" if len(others) == 1 else f"{len(others)} later mentions"
            edit = Edit(Action.SPLIT, first, tuple(others))
            return Mend(f"Move it to a new entity, with {along}.", edit)
        if self._entry.key.pronoun_in(first) is not None:
            return Mend("Give it no antecedent.", Edit(Action.UNLINK, first))
        return Mend("Move it to a new entity.", Edit(Action.SPLIT, first))

    def _nearest(self, entity: Hashable, mention: int) -> Mention:
        """Its last mention before another, or else its first."""
        members = self._partition.members[entity]
        return self._mentions[members[max(bisect_left(members, mention) - 1, 0)]]

    def _name(self, entity: Hashable) -> str:
        members = self._partition.members[entity][:MENTIONS_FOR_A_NAME]
        given, _ = self._entry.key.gold.description(self._votes.entities[members[0]])
        mentions = [self._mentions[member] for member in members]
        return quoted(given or name_among(mentions, self._entry.document.prose.quote))
