"""Bring analyses up to date with a user's rules, running only those that have changed."""

from marscope.core.document import Document
from marscope.language.discourse import Discourse
from marscope.pipeline.analysing import Pipeline, analysis_of
from marscope.rules.neural.trained import adapters_of
from marscope.scoring.analysis import Analysis
from marscope.scoring.preset import Method


class Reviser:
    """Keeps the linked words and the rows of each document, which take longer to build than most
    rules do to run."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._texts: dict[tuple[Document, bool, str | None], Discourse] = {}

    def prepare(self, document: Document, analysis: Analysis, method: Method) -> None:
        """Do beforehand what the next revision would have to do first."""
        self.revised(document, analysis, method, method)

    def revised(self, document: Document, analysis: Analysis, old: Method, new: Method) -> Analysis:
        """The `old` method made the analysis, and the `new` one differs only in its rules."""
        known = []
        for before, after, tables in zip(old.stages, new.stages, analysis.stages, strict=True):
            versions = {(rule.id, rule.fingerprint) for rule in before.rules_and_ties}
            same = (
                rule for rule in after.rules_and_ties if (rule.id, rule.fingerprint) in versions
            )
            known.append({rule.id: tables.columns[rule.id] for rule in same})
        reading = document, new.is_neural, adapters_of(new)
        if reading not in self._texts:
            self._texts[reading] = self._pipeline.discourse(document, new)
        return analysis_of(document, self._texts[reading], new, known)
