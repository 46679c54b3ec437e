"""Fit the scores of the preset neural: build_neural_scores.py GUM_TRAIN DUTCH OTHER_GOLD...

The network knows most of these documents by heart, and beside it no other term would get any
weight. So in English the other terms are fitted without the trained one, and then each side gets a
share. The shares are chosen, and the confidence is calibrated, on the documents that the network
did not learn from. Those are too few to fit every score: in cross-validation that did worse.

The scores for other languages are fitted on the same documents of GUM, read as if they were not
English, and on the Dutch novels. Only those are long enough to teach links beyond the network's
reach.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from build_mention_scores import texts_in, with_unseen_spans

from marscope.core.document import Scope
from marscope.core.folders import DATA
from marscope.corpus.loading import analyse_entries, read_documents
from marscope.evaluation.corpus import Corpus, CorpusEntry
from marscope.evaluation.folds import held_out
from marscope.evaluation.run import Run
from marscope.language.mentions import FOREIGN_KINDS
from marscope.models.adapters import SHIPPED_FILES, learned_from
from marscope.models.encoding import ENGLISH
from marscope.pipeline.analysing import Pipeline
from marscope.pipeline.inputs import Inputs
from marscope.rules.mars.classified import it_filter
from marscope.rules.neural.trained import Trained
from marscope.rules.own.adding import with_stages
from marscope.rules.plus.verdict import as_evidence
from marscope.rules.preset_files import load_preset, save_preset
from marscope.rules.presets import MENTIONS, UNFITTED
from marscope.scoring.preset import Preset
from marscope.studies.training.fitting import fit
from marscope.studies.training.it import with_unseen_verdicts
from marscope.studies.training.mentions import calibrate_mentions, fit_mentions
from marscope.studies.training.scores import calibrate

# The share of the named terms, and the scores of the trained term's outcomes.
NAMED, TRAINED = 0.5, (1.0, 1.0, 0.0)
TEMPERATURES = (0.5, 0.75, 1, 1.5, 2)
FOLDS = 4
KNOWN = learned_from(SHIPPED_FILES[ENGLISH])


def blank() -> Preset:
    start = UNFITTED["neural"]
    registry = start.method.registry.replacing(as_evidence(it_filter("neural")))
    return with_stages(replace(start, method=replace(start.method, registry=registry)), Scope.ALL)


def without_trained_term() -> Preset:
    start = with_stages(blank(), Scope.PRONOUNS)
    registry = start.method.registry.only([r.id for r in start.method.rules if r.id != "LM"])
    return replace(start, method=replace(start.method, registry=registry))


def with_trained_term(named: Preset) -> Preset:
    plus = load_preset("plus", Scope.ALL)
    scores = {
        rule.id: tuple(round(NAMED * score, 3) for score in preset.own_scores(rule))
        for preset, stage in ((named, named.method), (plus, MENTIONS))
        for rule in stage.indicators
    }
    scores["LM"] = TRAINED * len(Trained.kinds)
    return replace(blank(), rescored=scores, tuned_on=named.tuned_on | plus.tuned_on)


def with_foreign_scores(english: Preset, entries: Sequence[CorpusEntry]) -> Preset:
    """Fitting moves the scores of all kinds together, so those for English are put back."""
    fitted, scores = fit_mentions(entries, english), dict(english.rescored)
    for rule in english.method.stages[1].indicators:
        first = -len(FOREIGN_KINDS) * len(rule.outcomes)
        scores[rule.id] = english.own_scores(rule)[:first] + fitted.own_scores(rule)[first:]
    return replace(english, rescored=scores)


def analysed(
    paths: Sequence[str], preset: Preset, language: str | None = None, only_new: bool = False
) -> list[CorpusEntry]:
    scope = preset.method.scope
    inputs = Inputs([Path(path) for path in paths], mentions=scope, language=language, edits=False)
    documents = [d for d in read_documents(inputs) if not (only_new and d.short_digest in KNOWN)]
    return list(analyse_entries(inputs, documents, preset.method))


def new_to_all(path: str, own: Corpus) -> list[CorpusEntry]:
    """The documents that the network did not learn from, with spans and with verdicts on "it" that
    did not either."""
    texts = texts_in(path)
    seen = [document for document in texts if document.short_digest in KNOWN]
    unseen = [document for document in texts if document.short_digest not in KNOWN]
    verdicts = {entry.document.id: entry.analysis.tables.columns["it"] for entry in own.entries}
    entries = []
    for entry in with_unseen_spans(texts, [(seen, unseen)], blank().method):
        columns = {**entry.analysis.tables.columns, "it": verdicts[entry.document.id]}
        entries.append(replace(entry, analysis=entry.analysis.with_columns(columns)))
    return entries


def fit_named(gum: str, others: Sequence[str]) -> tuple[Corpus, Preset, Preset]:
    """GUM, and the named terms as fitted without the network's new documents, and with them."""
    start = without_trained_term()
    entries = analysed([gum], start)
    own = with_unseen_verdicts(Corpus(entries), entries, start.method, Pipeline())
    also = analysed(others, start)
    seen, also_seen = (
        [entry for entry in each if entry.document.short_digest in KNOWN]
        for each in (own.entries, also)
    )
    return own, fit(Corpus(seen), start, also_seen), fit(own, start, also)


def main(gum: str, dutch: str, *others: str) -> None:
    own, on_seen, on_all = fit_named(gum, others)
    trial = with_trained_term(on_seen)
    in_gum = Run.of(Corpus(new_to_all(gum, own)), trial)
    print("Held out:", in_gum.verdicts.scores(), in_gum.chains and in_gum.chains.CoNLL)

    as_foreign, novels = analysed([gum], trial, "xx", only_new=True), analysed([dutch], trial)
    foreign_runs = [
        Run.of(Corpus(unseen), with_foreign_scores(trial, [*seen, *novels]))
        for seen, unseen in held_out(as_foreign, FOLDS)
    ]
    fitted = with_foreign_scores(with_trained_term(on_all), [*as_foreign, *novels])
    fitted = replace(
        fitted,
        calibration=calibrate([in_gum], TEMPERATURES),
        mention_calibration=calibrate_mentions([in_gum, *foreign_runs]),
        tuned_on=fitted.tuned_on.union(*map(learned_from, SHIPPED_FILES.values())),
    )
    comments = [
        "Fitted by scripts/build_neural_scores.py on GUM train, LitBank train, GAP development and",
        "four novels of OpenBoek. Three scores are for he/she, it and they. Longer lists are for",
        "the kinds of mention, and those of LM for both.",
    ]
    save_preset(DATA / "neural.toml", fitted, comments)


if __name__ == "__main__":
    main(*sys.argv[1:])
