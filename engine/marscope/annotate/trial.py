"""Put new versions of a user's rules in force in a review, and tell what they do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from marscope.annotate.session import Session
from marscope.core.arrays import Bools, Ints
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.measures import Change, compare
from marscope.evaluation.run import Run
from marscope.rules.own.adding import with_own
from marscope.rules.own.guarding import scores_no_antecedent
from marscope.scoring.rules import CandidateFilter, OwnRule, Rule
from marscope.scoring.terms import Indicator


@dataclass(frozen=True)
class Trial:
    """The run with the rules of these `ids`, and the run `without` them. If an earlier version of
    one was in force, `since_save` is set against that."""

    ids: Sequence[str]
    run: Run
    without: Run
    since_save: Change | None

    def stands_in(self, run: Run) -> bool:
        """Edits of gold leave it standing, and other switches do not."""
        return run.resolution is self.run.resolution and not run.system

    @property
    def rules(self) -> list[Rule]:
        """Those that are in scope and switched on."""
        preset = self.run.preset
        return [r for r in preset.method.rules if r.id in self.ids and preset.is_on(r)]

    @property
    def is_for_mentions(self) -> bool:
        return any(rule not in self.run.preset.method.registry for rule in self.rules)

    @property
    def links_changed(self) -> int:
        """Only with all mentions in scope."""
        changed = 0
        for document in range(len(self.run.corpus.entries)):
            before, after = self.without.resolved(document), self.run.resolved(document)
            changed += int(np.count_nonzero(before.links != after.links))
        return changed

    @property
    def firings(self) -> int:
        """The candidates about which the rules have something to say."""
        return sum(
            _firings(rule, entry) for rule in self.rules for entry in self.run.corpus.entries
        )


def changed_ids(old: Sequence[OwnRule], new: Sequence[OwnRule]) -> list[str]:
    """Of the rules that are new or rewritten. If none is, a helper or a word list may have changed,
    and that counts for all the rules of the file that was saved."""
    known = {own.id: own for own in old}
    rewritten = [o.id for o in new if o.id not in known or _written(known[o.id]) != _written(o)]
    return rewritten or [
        own.id
        for own in new
        if own.saved != known[own.id].saved and own.rule.digest != known[own.id].rule.digest
    ]


def _written(own: OwnRule) -> object:
    outcomes = own.rule.outcomes if isinstance(own.rule, Indicator) else None
    return own.rule.scope, scores_no_antecedent(own.rule), own.function, outcomes


def try_out(
    session: Session, own: Sequence[OwnRule], entries: Sequence[CorpusEntry], ids: Sequence[str]
) -> Trial:
    """The `entries` have the columns of the `own` rules. The session's last change becomes that of
    switching on the rules with these `ids`."""
    before, preset = session.run, with_own(session.preset, own)
    was_in_force = any(old.id in ids for old in before.preset.own)
    has_changed = bool(changed_ids(before.preset.own, own))
    session.loaded_preset = with_own(session.loaded_preset, own)
    pin = session.pin
    if pin and pin.preset.method == before.preset.method:
        session.pin = pin._replace(preset=with_own(pin.preset, own))

    session.adopt(replace(preset, off=preset.off.union(ids)), entries)
    without = session.run
    if ids:
        session.apply(preset)
    since_save = compare(before.verdicts, session.verdicts, session.in_slice)
    return Trial(ids, session.run, without, since_save if was_in_force and has_changed else None)


def changed_pronouns(run: Run, reference: Ints, among: Bools) -> list[int]:
    """The pronouns with another answer: first the broken, then the fixed, then the rest."""
    before, after = run.judged(reference), run.verdicts
    broken = before.correct & after.wrong
    fixed = before.wrong & after.correct
    rank = np.select([broken, fixed], [0, 1], default=2)
    numbers = np.flatnonzero((run.heads != reference) & among)
    return sorted(numbers.tolist(), key=lambda number: int(rank[number]))


def _firings(rule: Rule, entry: CorpusEntry) -> int:
    tables = next(tables for tables in entry.analysis.stages if rule.id in tables.columns)
    name = "vetoed" if isinstance(rule, CandidateFilter) else "outcome"
    return int(np.count_nonzero(tables.columns[rule.id][name]))
