"""Fit the scores of the preset neural: build_neural_scores.py GUM_TRAIN OTHER_GOLD...

The adapters know most of these documents by heart, and beside them no other term would get any
weight. So the other terms are fitted without the trained one, and then each side gets a share.
The shares are chosen, and the confidence is calibrated, on the documents that the adapters did not
learn from. Those are too few to fit every score: in cross-validation that did worse.
"""

import sys
from dataclasses import replace
from pathlib import Path

from build_mention_scores import texts_in, with_unseen_spans

from marscope.core.document import Scope
from marscope.core.folders import DATA
from marscope.corpus.loading import analyse_entries, read_documents
from marscope.evaluation.corpus import Corpus, CorpusEntry
from marscope.evaluation.folds import held_out
from marscope.evaluation.measures import pool
from marscope.evaluation.run import Run
from marscope.models.adapters import SHIPPED, learned_from
from marscope.pipeline.analysing import Pipeline
from marscope.pipeline.inputs import Inputs
from marscope.rules.mars.classified import it_filter
from marscope.rules.plus.verdict import as_evidence
from marscope.rules.preset_files import in_scope, load_preset, save_preset
from marscope.rules.presets import MENTIONS, UNFITTED
from marscope.scoring.preset import Preset
from marscope.scoring.terms import ScoreList
from marscope.studies.training.fitting import fit
from marscope.studies.training.it import with_unseen_verdicts
from marscope.studies.training.mentions import calibrate_mentions
from marscope.studies.training.scores import calibrate, new_to_adapters

NAMED, TRAINED = 1.0, 0.5
NAMED_FOR_MENTIONS, TRAINED_FOR_MENTIONS = 0.7, 0.8
TEMPERATURES = (0.5, 0.75, 1, 1.5, 2)
FOLDS = 5


def scaled(scores: ScoreList, share: float) -> ScoreList:
    return tuple(round(share * score, 3) for score in scores)


def with_trained_term(fitted: Preset) -> Preset:
    scores = {rule.id: scaled(fitted.own_scores(rule), NAMED) for rule in fitted.method.indicators}
    scores["LM"] = (TRAINED, TRAINED, 0) * len(fitted.method.kinds)
    plus = load_preset("plus", Scope.ALL)
    for rule in MENTIONS.indicators:
        scores[rule.id] = scaled(plus.own_scores(rule), NAMED_FOR_MENTIONS)
    scores["LMALL"] = (TRAINED_FOR_MENTIONS, TRAINED_FOR_MENTIONS, 0) * len(MENTIONS.kinds)
    return replace(fitted.switched(on=["LM"]), rescored=scores)


def without_trained_term() -> Preset:
    blank = UNFITTED["neural"]
    registry = blank.method.registry.replacing(as_evidence(it_filter("neural")))
    return replace(blank, method=replace(blank.method, registry=registry)).switched(off=["LM"])


def analysed(paths: list[str], preset: Preset) -> list[CorpusEntry]:
    inputs = Inputs([Path(path) for path in paths], edits=False)
    return list(analyse_entries(inputs, read_documents(inputs), preset.method))


def new_to_all(path: str, preset: Preset) -> Corpus:
    """The documents that the adapters did not learn from, with spans that did not either."""
    texts, known = texts_in(path), learned_from(SHIPPED)
    seen = [document for document in texts if document.short_digest in known]
    unseen = [document for document in texts if document.short_digest not in known]
    return Corpus(with_unseen_spans(texts, [(seen, unseen)], preset.method))


def main(own_path: str, *other_paths: str) -> None:
    start = without_trained_term()
    entries = analysed([own_path], start)
    own = with_unseen_verdicts(Corpus(entries), entries, start.method, Pipeline())
    also = analysed(list(other_paths), start)

    runs = []
    for seen, unseen in held_out(own.entries, FOLDS):
        if tested := new_to_adapters(unseen, start.method):
            runs.append(Run.of(Corpus(tested), with_trained_term(fit(Corpus(seen), start, also))))
    print("Cross-validated:", pool(run.verdicts.scores() for run in runs))

    fitted = with_trained_term(fit(own, start, also))
    seen_by_any = fitted.tuned_on | learned_from(SHIPPED)
    comments = [
        "Fitted by scripts/build_neural_scores.py on GUM train, LitBank train and GAP development.",
        "Three scores are for he/she, it and they. Longer lists are for the kinds of mention.",
    ]
    fitted = replace(fitted, calibration=calibrate(runs, TEMPERATURES), tuned_on=seen_by_any)
    for_chains = in_scope(fitted, Scope.ALL)
    run = Run.of(new_to_all(own_path, for_chains), for_chains)
    fitted = replace(fitted, mention_calibration=calibrate_mentions([run]))
    save_preset(DATA / "neural.toml", fitted, comments)


if __name__ == "__main__":
    main(*sys.argv[1:])
