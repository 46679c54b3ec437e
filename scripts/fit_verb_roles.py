"""Fit the confidence of roles: python scripts/fit_verb_roles.py NLTK_DATA/corpora

It learns from the examples in PropBank's frames, parsed by marscope, with the shipped lexicon. It
prints the figures of cross-validation by verb.
"""

import sys
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from verb_sources import illustrations, parsed

from marscope.language.valency import PARTICLES, Argument, ArgumentSlot, arguments_in
from marscope.verbs.lexicon import sense_of
from marscope.verbs.roles import (
    FEATURES,
    LEAST_CONFIDENCE,
    RECEIVING,
    UNDERGOING,
    WEIGHTS_FILE,
    features,
)

FOLDS = 5
LONGEST_ILLUSTRATION = 60
# The frames have only some twenty subjects with a predicate, since they leave out "be".
LEARNS_ALSO_FROM = {ArgumentSlot.SUBJECT_WITH_PREDICATE: ArgumentSlot.LONE_SUBJECT}


class Example(NamedTuple):
    lemma: str
    argument: Argument
    label: str

    @property
    def has_usual_label(self) -> bool:
        if self.argument.slot in RECEIVING:
            return self.label not in ("ARG0", "ARG1")
        return self.label in (("ARG1",) if self.argument.slot in UNDERGOING else ("ARG0", "ARGA"))

    @property
    def row(self) -> tuple[float, ...]:
        sense = sense_of(self.lemma, {}, {}, PARTICLES[self.argument.particle])
        return features(self.argument, sense)


def examples(corpora: Path) -> Iterator[Example]:
    short = [one for one in illustrations(corpora) if len(one.words) <= LONGEST_ILLUSTRATION]
    words = parsed("frames", [one.words for one in short])
    starts = accumulate((len(one.words) for one in short), initial=0)
    at_verb = {
        start + one.words.index(one.verb): one for start, one in zip(starts, short, strict=False)
    }
    for argument in arguments_in(words):
        if one := at_verb.get(argument.verb):
            lemma, head = words[argument.verb].lemma, words[argument.head].form
            labels = [label for label, held in one.arguments.items() if head in held]
            if len(labels) == 1:
                yield Example(lemma, argument, labels[0])
            elif not labels and argument.slot.position == "object":
                # What has no number is a fault of the parse, or a noun phrase that says when.
                yield Example(lemma, argument, "")


def main(corpora: Path) -> None:
    found = list(examples(corpora))
    lines = ["# Written by scripts/fit_verb_roles.py."]
    print(f"{'':28} {'uses':>5} {'shown':>6} {'right':>6} {'confidence':>10}")
    for slot in ArgumentSlot:
        slots = slot, LEARNS_ALSO_FROM.get(slot)
        chosen = [example for example in found if example.argument.slot in slots]
        rows = np.array([example.row for example in chosen])
        gold = np.array([example.has_usual_label for example in chosen])
        model = LogisticRegression(fit_intercept=False, max_iter=1000)
        verbs = [example.lemma for example in chosen]
        chance = cross_val_predict(
            model, rows, gold, groups=verbs, cv=GroupKFold(FOLDS), method="predict_proba"
        )[:, 1]
        guess = chance >= 0.5 if slot.position == "subject" else np.ones(len(gold), bool)
        confidence = np.where(guess, chance, 1 - chance)
        shown = confidence >= LEAST_CONFIDENCE
        print(
            f"{slot.name.lower():28} {len(gold):5} {shown.mean():6.1%} "
            f"{(guess == gold)[shown].mean():6.1%} {confidence[shown].mean():10.1%}"
        )
        weights = zip(FEATURES, model.fit(rows, gold).coef_[0], strict=True)
        lines += ["", f"[{slot.name.lower()}]", *(f"{name} = {w:.3f}" for name, w in weights)]
    WEIGHTS_FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
