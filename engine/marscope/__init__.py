"""Pronoun resolution with MARS, and its evaluation. Only the names in `__all__` are public."""

from marscope.answers import Answer
from marscope.api import evaluate, read, resolve, resolve_text
from marscope.document import Document
from marscope.errors import MarscopeError
from marscope.evaluation.measures import Scores
from marscope.evaluation.summary import Evaluation
from marscope.version import __version__

__all__ = [
    "Answer",
    "Document",
    "Evaluation",
    "MarscopeError",
    "Scores",
    "__version__",
    "evaluate",
    "read",
    "resolve",
    "resolve_text",
]
