"""Rebuild the lexicon of verbs: python scripts/build_verb_lexicon.py NLTK_DATA/corpora

A verb's class and shares come from PropBank's annotated uses. Where those are few, they lean on
its PropBank frames and its VerbNet classes. The classifier serves the other counted verbs.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from verb_sources import DOERS, Membership, propositions, rolesets, tally, verbnet

from marscope.language.lexicon import verb_senses
from marscope.language.valency import PARTICLES
from marscope.verbs.classes import FEWEST_USES, VerbClass
from marscope.verbs.guessing import shipped_guesser
from marscope.verbs.labels import BENCHMARK_SET, SHIPPED_LABELS, read_labels
from marscope.verbs.lexicon import Sense, Shares, Source, save_lexicon

# What the frames and VerbNet suggest of a share weighs as much as this many uses.
PRIOR_USES = 2
# A verb with this many uses in PropBank takes its class from them.
ENOUGH_USES = 10
# A frame with a smaller share of the uses is taken for an exception.
RARE = 0.08

# These are model-labelled. VerbNet's stative classes hold a verb for any of its senses, even
# "take" and "come", and the other verbs here have habits of their own in financial news.
LISTED = {
    VerbClass.STATIVE: """be have own possess lack contain include comprise consist constitute cost
        weigh equal resemble belong depend exist seem remain matter suffice entail involve require
        need deserve mean denote signify represent differ correspond pertain exceed outnumber
        outweigh adjoin total last""",
    VerbClass.INTRANSITIVE: "become go sound tend",
    VerbClass.TRANSITIVE: "add get gain lose",
    VerbClass.UNERGATIVE: "climb fly run step",
}
OBJECT_FEELS = {"amuse-31.1"}
SUBJECT_FEELS = {"admire-31.2", "marvel-31.3", "want-32.1", "long-32.2", "care-88.1"}
MANNERS_OF_MOTION = {"run-51.3.2", "waltz-51.5"}
# Their objects only name the act again, as in "bark a warning" and "smile a smile".
COGNATE_OBJECTS = {"animal_sounds-38", "hiccup-40.1.1", "nonverbal_expression-40.2", "snooze-40.4"}


@dataclass
class Evidence:
    """`senses` has the numbered roles of each of the verb's PropBank frames."""

    uses: Counter[tuple[str, bool]] = field(default_factory=Counter)
    senses: list[frozenset[str]] = field(default_factory=list)
    memberships: list[Membership] = field(default_factory=list)

    def count(self, place: str) -> int:
        return self.uses[place, True] + self.uses[place, False]

    @property
    def classes(self) -> set[str]:
        return {membership.name for membership in self.memberships}

    def hints(self) -> list[float]:
        """What the frames and VerbNet say, as numbers from which to predict the shares."""
        lone = [member.lone_subjects for member in self.memberships]
        return [
            _share("0" not in numbers for numbers in self.senses),
            _share("0" not in numbers for numbers in self.senses[:1]),
            _share("1" not in numbers for numbers in self.senses),
            _share(len(numbers) > 2 for numbers in self.senses),
            _share(bool(roles.intersection(DOERS)) for roles in lone),
            _share("Patient" in roles for roles in lone),
            _share("Theme" in roles for roles in lone),
            _share(not member.takes_object for member in self.memberships),
            bool(self.classes & MANNERS_OF_MOTION),
            bool(self.classes & OBJECT_FEELS),
            any("emission" in name for name in self.classes),
        ]


def _share(tests: Iterable[bool]) -> float:
    results = list(tests)
    return sum(results) / len(results) if results else 0


def gather(corpora: Path) -> dict[str, Evidence]:
    evidence: dict[str, Evidence] = defaultdict(Evidence)
    senses = rolesets(corpora)
    for sense in senses.values():
        if sense.numbers:
            evidence[sense.verb].senses.append(sense.numbers)
    for use in propositions(corpora):
        # A use whose sense was not settled is named like "rise.XX".
        verb = senses[use.roleset].verb if use.roleset in senses else use.roleset.partition(".")[0]
        evidence[verb].uses += tally(use)
    for verb, memberships in verbnet(corpora).items():
        evidence[verb].memberships = memberships
    return {verb: found for verb, found in evidence.items() if _can_be_looked_up(verb)}


def _can_be_looked_up(verb: str) -> bool:
    return verb.partition(" ")[2] in PARTICLES


def smoothed_shares(evidence: list[Evidence], place: str) -> list[float]:
    """Each verb's share, drawn towards what its hints predict. In learning that, every verb
    weighs the same, since it is the rare verbs that need it."""
    hints = np.array([found.hints() for found in evidence], float)
    usual = np.array([found.uses[place, True] for found in evidence])
    total = np.array([found.count(place) for found in evidence])
    weights = np.concatenate([usual, total - usual]) / np.tile(np.maximum(total, 1), 2)
    labels = np.repeat([True, False], len(evidence))
    model = LogisticRegression(C=3).fit(np.vstack([hints, hints]), labels, weights)
    expected = model.predict_proba(hints)[:, 1]
    return list((usual + PRIOR_USES * expected) / (total + PRIOR_USES))


def class_of(verb: str, found: Evidence, lone: float) -> tuple[VerbClass, Source] | None:
    if feeling := _feeling(verb, found):
        return feeling, Source.VERBNET
    alone = found.count("lone")
    uses = alone + found.count("transitive") + found.count("passive")
    with_object = uses - alone
    # In "it fell five points" no agent acts on an object, but "undergo" never has an agent.
    if alone > with_object:
        with_object -= found.uses["transitive", False]
    if uses >= ENOUGH_USES:
        source = Source.PROPBANK
        is_intransitive, is_transitive = alone > RARE * uses, with_object > RARE * uses
    elif found.memberships:
        source = Source.VERBNET
        is_intransitive = alone > 1 or any(member.lone_subjects for member in found.memberships)
        takes_object = any(member.takes_object for member in found.memberships)
        is_transitive = with_object > 1 or (takes_object and not found.classes & COGNATE_OBJECTS)
    elif found.senses:
        source = Source.PROPBANK
        can_take_object = any({"0", "1"} <= numbers for numbers in found.senses)
        is_transitive = can_take_object and (with_object > 0 or not alone)
        is_intransitive = alone > 0 or not can_take_object
    else:
        return None

    if not is_transitive:
        return VerbClass.INTRANSITIVE, source
    if not is_intransitive:
        return VerbClass.TRANSITIVE, source
    if lone < 0.5:
        # Unless VerbNet knows of a theme as subject, as it does not for "blame", they are errors.
        roles = {role for member in found.memberships for role in member.lone_subjects}
        alternates = bool(roles.difference(DOERS)) or not found.memberships or alone > with_object
        return VerbClass.UNACCUSATIVE if alternates else VerbClass.TRANSITIVE, source
    is_motion = found.classes & MANNERS_OF_MOTION and alone >= with_object
    return VerbClass.UNERGATIVE if is_motion else VerbClass.OBJECT_DROP, source


def _feeling(verb: str, found: Evidence) -> VerbClass | None:
    """A verb of feeling is that in all its VerbNet classes, or in its first WordNet sense."""
    senses = verb_senses(verb)
    is_first_sense = senses is not None and senses.beginner == "emotion"
    if not (is_first_sense or found.classes <= OBJECT_FEELS | SUBJECT_FEELS):
        return None
    if found.classes & OBJECT_FEELS:
        return VerbClass.OBJECT_EXPERIENCER
    return VerbClass.SUBJECT_EXPERIENCER if found.classes & SUBJECT_FEELS else None


def lexicon_from(evidence: dict[str, Evidence]) -> dict[str, Sense]:
    places = [smoothed_shares(list(evidence.values()), place) for place in Shares._fields]
    shares = dict(zip(evidence, map(Shares, *places), strict=True))
    # PropBank 1.0 leaves "be" out.
    shares["be"] = Shares(lone=0.01, transitive=0.01, object=0.01, passive=0.01)
    lexicon = {}
    for verb, found in evidence.items():
        if settled := class_of(verb, found, shares[verb].lone):
            lexicon[verb] = Sense(*settled, shares=shares[verb])
    listed = read_labels(SHIPPED_LABELS, BENCHMARK_SET)
    listed |= {verb: verb_class for verb_class, verbs in LISTED.items() for verb in verbs.split()}
    for verb, verb_class in listed.items():
        lexicon[verb] = Sense(verb_class, Source.LIST, shares=shares.get(verb, Shares()))
    return lexicon


def main(corpora: Path) -> None:
    lexicon = lexicon_from(gather(corpora))
    save_lexicon(lexicon)
    guesser = shipped_guesser()
    # The tagger takes many a name and a misprint for a verb, and those are mostly rare.
    counted = [
        verb for verb, seen in guesser.dataset.counts.verbs.items() if seen.uses >= FEWEST_USES
    ]
    save_lexicon(guesser.unlisted(counted, Source.CLASSIFIER) | lexicon)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
