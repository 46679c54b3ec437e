"""Whether verbs help resolution: python scripts/try_verb_rules.py PATH...

It adds SEL, and each indicator below, to the rest of `plus`, and prints what that changes in
cross-validation.
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from marscope.core.arrays import Bools
from marscope.corpus.final import load_gold
from marscope.evaluation.corpus import Corpus
from marscope.evaluation.folds import held_out
from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase
from marscope.language.tree import Word
from marscope.language.valency import PARTICLES
from marscope.pipeline.inputs import Inputs
from marscope.rules.plus.selection import own_arguments, selection
from marscope.rules.presets import UNFITTED
from marscope.scoring.facets import compound, facet
from marscope.scoring.preset import Preset
from marscope.studies.training.fitting import fit
from marscope.verbs.lexicon import sense_of
from marscope.verbs.roles import ThematicRole, decide

FOLDS = 3


def _roles(text: Discourse) -> dict[Word, ThematicRole | None]:
    return {
        word: decide(argument, sense_of(word.head.lemma, {}, {}, PARTICLES[argument.particle])).role
        for word, argument in text.derived(own_arguments).items()
    }


@facet({"same": "has the pronoun's role", "other": "has another role"})
def _parallel(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    own, other = map(text.derived(_roles).get, (pronoun.head, candidate.head))
    if not (own and other):
        return None
    return "same" if own is other else "other"


@facet({role.value: f"is a verb's {role}" for role in ThematicRole})
def _own_role(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    role = text.derived(_roles).get(candidate.head)
    return role.value if role else None


@facet({"drawn": "was drawn by lot"})
def _by_lot(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    return "drawn" if random.Random(f"{pronoun.first} {candidate.first}").random() < 0.5 else None


TRIED = (
    compound("LOT", "by lot", "This knows nothing, and shows what chance alone does.", _by_lot),
    compound("TPAR", "parallel roles", "A pronoun keeps its antecedent's role.", _parallel),
    compound("THETA", "thematic role", "Some roles draw more attention.", _own_role),
)


def cross_validated(corpus: Corpus, preset: Preset) -> Bools:
    """Whether each anaphoric pronoun is right, by scores that were fitted to other documents."""
    right = []
    for seen, unseen in held_out(corpus.entries, FOLDS):
        tested = Corpus(unseen)
        verdicts = tested.judge(tested.resolve(fit(Corpus(seen), preset)))
        right.append(verdicts.correct[verdicts.anaphoric])
    return np.concatenate(right)


def main(paths: list[Path]) -> None:
    plus = UNFITTED["plus"]
    method = replace(plus.method, registry=plus.method.registry.adding(*TRIED))
    zeros = {rule.id: (0.0,) * len(method.outcomes(rule)) for rule in method.indicators}
    preset = replace(plus, method=method, rescored=zeros)
    corpus, _ = load_gold(Inputs(paths, edits=False), method)
    ids = [rule.id for rule in (*TRIED, selection)]
    before = cross_validated(corpus, preset.switched(ids))
    print(f"plus: {before.mean():.2%} of {len(before)} anaphoric pronouns", flush=True)
    for id_ in ids:
        after = cross_validated(corpus, preset.switched(ids).switched(on=[id_]))
        changes = f"{(after & ~before).sum()} fixed, {(before & ~after).sum()} broken"
        print(f"with {id_}: {after.mean():.2%}, {changes}", flush=True)


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
