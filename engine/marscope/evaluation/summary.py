"""A whole evaluation: the figures of the corpus and of each document."""

from dataclasses import dataclass

import numpy as np

from marscope.errors import MarscopeError
from marscope.evaluation.corpus import Corpus
from marscope.evaluation.key import State
from marscope.evaluation.measures import Scores
from marscope.gold import Category
from marscope.inputs import Inputs
from marscope.mars.resolver import resolve
from marscope.mars.settings import Settings
from marscope.progress import Progress
from marscope.review.log import Log
from marscope.syntax.model import find_model


@dataclass(frozen=True)
class Review:
    """The edits in force, one for each pronoun. Accepting suggestions flatters the system, so
    `suggested` counts the changes to gold that took its answer."""

    confirmed: int
    changed: int
    suggested: int
    before: Scores
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Evaluation(Scores):
    """The corpus's own scores. `split` and `cataphoric` are among the N."""

    split: int
    cataphoric: int
    documents: tuple[tuple[str, Scores], ...]
    review: Review
    preset: str
    off: tuple[str, ...]
    model: str
    gold: str

    def to_json(self) -> dict[str, object]:
        return super().to_json() | {
            "documents": [{"doc": id_, **scores.to_json()} for id_, scores in self.documents],
            "review": vars(self.review) | {"before": self.review.before.to_json()},
        }


def evaluate(inputs: Inputs, settings: Settings, edits: bool, progress: Progress) -> Evaluation:
    if edits and inputs.review and not inputs.review.exists():
        raise MarscopeError(f"{inputs.review}: no such review file; check --review")
    documents = inputs.documents(progress)
    log = Log(documents if edits else [], inputs.review)
    corpus = Corpus(list(inputs.entries(documents, settings.method, progress)))
    resolution = resolve(corpus.tables, settings)
    before, source = corpus.judge(resolution).scores(), corpus.truths
    for entry in corpus.entries:
        entry.key.replay(log.edits(entry.document))
    verdicts, truths = corpus.judge(resolution), corpus.truths
    require_gold(inputs, verdicts.scores(), log)

    changed = np.array([old[:3] != new[:3] for old, new in zip(source, truths, strict=True)])
    suggested = [truth.edit is not None and truth.edit.suggested for truth in truths]
    review = Review(
        confirmed=sum(truth.edit is not None for truth in truths) - int(changed.sum()),
        changed=int(changed.sum()),
        suggested=int((changed & suggested).sum()),
        before=before,
        warnings=tuple(log.stray_warnings()),
    )
    return Evaluation(
        **vars(verdicts.scores()),
        split=sum(truth.state is State.SPLIT for truth in truths),
        cataphoric=sum(truth.category is Category.CATAPHORIC for truth in truths),
        documents=tuple(
            (entry.document.id, verdicts.scores(corpus.pronouns_of(number)))
            for number, entry in enumerate(corpus.entries)
        ),
        review=review,
        preset=settings.name,
        off=tuple(sorted(settings.off)),
        model=find_model(inputs.model).name,
        gold=corpus.reading,
    )


def require_gold(inputs: Inputs, scores: Scores, log: Log) -> None:
    where = ", ".join(map(str, inputs.paths))
    if not scores.P + scores.unknown:
        raise MarscopeError(f"{where}: no third-person pronouns, so nothing to measure")
    if not scores.P:
        raise MarscopeError(
            next(iter(log.stray_warnings()), None)
            or f"{where}: no gold to measure against; annotate with “marscope review”, "
            "or give CoNLL-U with coreference"
        )
