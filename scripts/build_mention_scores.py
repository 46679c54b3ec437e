"""Fit what all presets share for whole chains: build_mention_scores.py GUM_TRAIN

First come the weights that choose each mention's words, and then the scores of links. Those are
fitted and calibrated on the spans of weights that have not seen the document.
"""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from marscope.core.clusters import Convention
from marscope.core.document import Document
from marscope.corpus.loading import read_documents
from marscope.evaluation.chains.metrics import pool_chains
from marscope.evaluation.corpus import Corpus, CorpusEntry
from marscope.evaluation.folds import held_out
from marscope.evaluation.key import Key
from marscope.evaluation.run import Run
from marscope.language.discourse import Discourse
from marscope.models.spans import SPAN_WEIGHTS, choose_spans, chosen_spans
from marscope.pipeline.analysing import Pipeline, analysis_of
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import MENTION_SCORES, load_preset, save_preset
from marscope.rules.presets import MENTIONS, UNFITTED
from marscope.scoring.preset import Method, Preset
from marscope.studies.training.mentions import calibrate_mentions, fit_mentions
from marscope.studies.training.spans import choices_in, fit_spans

FOLDS = 5

# The documents to learn from, and those that are held out.
Fold = tuple[Sequence[Document], Sequence[Document]]


def with_unseen_spans(
    texts: dict[Document, Discourse], folds: Iterable[Fold], method: Method
) -> list[CorpusEntry]:
    """The held-out documents. On those that they have seen, weights would be trusted too much."""
    choices = {d: list(choices_in(text, d.annotation)) for d, text in texts.items()}
    entries = []
    for seen, unseen in folds:
        weights = fit_spans(choice for document in seen for choice in choices[document])
        for document in unseen:
            text = Pipeline().discourse(document, method) if method.is_neural else texts[document]
            text.supply(chosen_spans, choose_spans(text, weights))
            analysis = analysis_of(document, text, method)
            key = Key(document.annotation, analysis)
            entries.append(CorpusEntry(document, analysis, key, convention=Convention()))
    return sorted(entries, key=lambda entry: entry.document.id)


def texts_in(path: str) -> dict[Document, Discourse]:
    documents, pipeline = read_documents(Inputs([Path(path)], edits=False)), Pipeline()
    return {document: pipeline.discourse(document) for document in documents}


def start() -> Preset:
    """The entities that the rules read have the pronouns of plus."""
    plus = load_preset("plus")
    return replace(plus, method=replace(plus.method, mentions=MENTIONS), tuned_on=frozenset())


def main(path: str) -> None:
    texts = texts_in(path)
    choices = (one for d, text in texts.items() for one in choices_in(text, d.annotation))
    fit_spans(choices).save(SPAN_WEIGHTS)
    entries = with_unseen_spans(texts, held_out(list(texts), FOLDS), start().method)
    folds = held_out(entries, FOLDS)
    runs = [Run.of(Corpus(unseen), fit_mentions(seen, start())) for seen, unseen in folds]
    if scores := pool_chains([run.chains for run in runs if run.chains]):
        print(f"Cross-validated CoNLL F1, with pronouns that plus has seen: {scores.CoNLL:.1f}")

    fitted = fit_mentions(entries, start())
    shared = replace(
        UNFITTED["recent"],
        rescored={rule.id: fitted.own_scores(rule) for rule in MENTIONS.indicators},
        mention_calibration=calibrate_mentions(runs),
        tuned_on=fitted.tuned_on,
    )
    comments = [
        f"Fitted by scripts/build_mention_scores.py on {len(entries)} documents; "
        f"{Pipeline().parser_name}.",
        "Only the scores, their calibration and the digests are read. A list goes by kind.",
    ]
    save_preset(MENTION_SCORES, shared, comments)


if __name__ == "__main__":
    main(sys.argv[1])
