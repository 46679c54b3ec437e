"""A corpus in groups, and the runs on it that several tables share."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from marscope.core.document import Document
from marscope.core.errors import MarscopeError
from marscope.core.progress import Progress
from marscope.evaluation.corpus import Corpus, CorpusEntry
from marscope.evaluation.details import Details, details
from marscope.evaluation.key import State
from marscope.evaluation.measures import Scores
from marscope.pipeline.analysing import pipeline_for
from marscope.pipeline.inputs import Inputs
from marscope.rules.mars import thematic
from marscope.scoring.preset import Preset
from marscope.studies.tuning.genetic import search

# The paper has eight texts. Many more than that make a matrix that nobody reads.
MOST_GROUPS = 12


class Grouping(StrEnum):
    DOCUMENT = "document"
    GENRE = "genre"
    FOLDER = "folder"


class Lab:
    """Documents without gold are left out. Each list of results has one item for each group."""

    def __init__(
        self,
        inputs: Inputs,
        corpus: Corpus,
        preset: Preset,
        by: Grouping | None,
        seed: int,
        progress: Progress,
    ) -> None:
        entries = [entry for entry in corpus.entries if _has_gold(entry)]
        if not any(truth.heads for entry in entries for truth in entry.key.truths):
            raise MarscopeError(
                "no pronoun has an antecedent in gold, so there is nothing to report"
            )
        self.inputs = inputs
        self.preset = preset
        self.seed = seed
        self.progress = progress
        self.corpus = Corpus(entries)

        documents = [entry.document for entry in entries]
        self.by = by or _natural_grouping(documents)
        groups: dict[str, list[CorpusEntry]] = defaultdict(list)
        for name, entry in zip(_group_names(documents, self.by), entries, strict=True):
            groups[name].append(entry)
        self.names = list(groups)
        self.groups = [Corpus(group) for group in groups.values()]
        # By the rules that are off. A search that was cancelled goes on where it stopped.
        self._tuned: dict[frozenset[str], list[Preset]] = defaultdict(list)

    def scores(self, preset: Preset) -> list[Scores]:
        if preset.method == self.preset.method:
            return [group.scores(preset) for group in self.groups]
        return [self._analysed_by(preset, group).scores(preset) for group in self.groups]

    def _analysed_by(self, preset: Preset, group: Corpus) -> Corpus:
        documents = [entry.document for entry in group.entries]
        analyses = pipeline_for(self.inputs, self.progress).analyses(documents, preset.method)
        entries = []
        for entry, analysis in zip(group.entries, analyses, strict=True):
            entries.append(replace(entry, analysis=thematic.corrected(analysis, entry.corrections)))
        return Corpus(entries)

    def tuned(self, off: Sequence[str] = ()) -> list[Preset]:
        """The scores that the search finds for each group on its own, with these filters off."""
        preset = self.preset.switched(off)
        found = self._tuned[preset.off]
        for number in range(len(found), len(self.groups)):
            task = f"Tuning on {self.names[number]}"
            if off:
                task += f", with “{'”, “'.join(off)}” off"
            done = number / len(self.groups)
            found.append(self.search(self.groups[number], preset, task, done))
        return found

    def search(self, corpus: Corpus, preset: Preset, task: str, done: float | None) -> Preset:
        """The preset as it is, where there is nothing to tune."""
        if not (self.can_tune and any(truth.heads for truth in corpus.truths)):
            return preset
        return search(corpus, preset, self.seed, lambda _: self.progress(task, done))

    @property
    def can_tune(self) -> bool:
        return any(rule.is_searched for rule in self.preset.active_indicators)

    @cached_property
    def details(self) -> list[list[Details]]:
        """For each group, those of each of its documents."""
        found = []
        for number, group in enumerate(self.groups):
            self.progress(f"Measuring {self.names[number]}", number / len(self.groups))
            found.append([details(entry, self.preset) for entry in group.entries])
        return found


def _has_gold(entry: CorpusEntry) -> bool:
    return any(truth.state is not State.UNKNOWN for truth in entry.key.truths)


def _natural_grouping(documents: list[Document]) -> Grouping:
    if len(documents) > MOST_GROUPS:
        for by in (Grouping.GENRE, Grouping.FOLDER):
            if len(set(_group_names(documents, by))) > 1:
                return by
    return Grouping.DOCUMENT


def _group_names(documents: list[Document], by: Grouping) -> list[str]:
    """The name of each document's group."""
    if by is Grouping.GENRE:
        return [document.genre or "no genre" for document in documents]
    if by is Grouping.FOLDER:
        folders = [(document.path or Path()).resolve().parent for document in documents]
        if len({folder.drive for folder in folders}) > 1:  # They have no folder in common.
            return [str(folder) for folder in folders]
        root = Path(os.path.commonpath(folders))
        return [
            str(folder.relative_to(root)) if folder != root else root.name for folder in folders
        ]
    times = Counter(document.id for document in documents)
    return [
        document.id if times[document.id] == 1 else f"{document.id} ({document.path})"
        for document in documents
    ]
