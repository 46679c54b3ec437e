"""Tuned scores overfit, so a search is also measured on documents that it did not see."""

from marscope.core.progress import Progress
from marscope.evaluation.corpus import Corpus
from marscope.evaluation.folds import held_out
from marscope.evaluation.measures import Scores, pool
from marscope.scoring.preset import Preset
from marscope.studies.tuning.genetic import GENERATIONS, Generation, search

FOLDS = 5


def cross_validate(
    corpus: Corpus, preset: Preset, seed: int, progress: Progress, folds: int = FOLDS
) -> Scores | None:
    """None if there are not two folds of documents with anaphors."""
    usable = [entry for entry in corpus.entries if any(truth.heads for truth in entry.key.truths)]
    if (folds := min(folds, len(usable))) < 2:
        return None
    parts = [Corpus([entry]).scores(preset) for entry in corpus.entries if entry not in usable]
    for fold, (seen, unseen) in enumerate(held_out(usable, folds)):

        def watch(generation: Generation, fold: int = fold) -> None:
            done = (fold + generation.number / GENERATIONS) / folds
            progress(f"Cross-validating, fold {fold + 1} of {folds}", done)

        parts.append(Corpus(unseen).scores(search(Corpus(seen), preset, seed, watch)))
    return pool(parts)
