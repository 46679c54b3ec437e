"""Pronoun resolution with MARS, and its evaluation. Only the names in `__all__` are public."""

from marscope.api import (
    entities,
    evaluate,
    read,
    resolve,
    resolve_text,
    resolve_texts,
    rewrite_text,
)
from marscope.core.document import Document
from marscope.core.errors import MarscopeError
from marscope.evaluation.gold_mention import GoldMention
from marscope.evaluation.measures import Scores
from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase
from marscope.language.tree import Word
from marscope.pipeline.answers import Answer
from marscope.rewriting.entities import Entity
from marscope.scoring.declaring import candidate_filter, indicator, no_antecedent, phenomenon
from marscope.scoring.indicators import Finding
from marscope.studies.summary import Evaluation
from marscope.version import __version__

__all__ = [
    "Answer",
    "Discourse",
    "Document",
    "Entity",
    "Evaluation",
    "Finding",
    "GoldMention",
    "MarscopeError",
    "Phrase",
    "Scores",
    "Word",
    "__version__",
    "candidate_filter",
    "entities",
    "evaluate",
    "indicator",
    "no_antecedent",
    "phenomenon",
    "read",
    "resolve",
    "resolve_text",
    "resolve_texts",
    "rewrite_text",
]
