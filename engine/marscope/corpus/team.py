"""All the review files of some documents: each annotator's work, the judge's, and final gold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from marscope.agreement.adjudication import Adjudication, Final, Point
from marscope.agreement.sides import AnnotatorGold, Comparison, as_annotated
from marscope.core.clusters import Convention
from marscope.core.document import Document, Scope
from marscope.core.edits import DECISIONS, Edit
from marscope.core.progress import silent
from marscope.core.project import find_project
from marscope.corpus.annotators import Annotator
from marscope.corpus.judge import Judge, is_judges
from marscope.corpus.loading import read_log, rest_of_project, some, with_edits
from marscope.evaluation.corpus import CorpusEntry
from marscope.formats.finding import STANDARD_INPUT
from marscope.pipeline.inputs import Inputs
from marscope.store.history import Step
from marscope.store.locations import (
    JUDGES_FILE,
    NAMES_JOINED_BY,
    REVIEW_FILE,
    folder_of,
    with_copies,
)
from marscope.store.log import Log
from marscope.verbs.classes import VerbClass


class Work(NamedTuple):
    """One gold of a document: that of one annotator, or of several who build it together."""

    name: str
    log: Log
    annotators: list[str]
    edits: list[Edit]


class Team:
    """The files that the inputs name, or if they name only a judge's or none, all that are found.
    `further` files are read beside those. The app gives the `judge`'s log that it writes to."""

    def __init__(
        self,
        inputs: Inputs,
        documents: Sequence[Document],
        further: Sequence[Path] = (),
        judge: Log | None = None,
    ) -> None:
        self._inputs = inputs
        self._documents = documents
        self._warnings: list[str] = []
        self._foreign = cache(self._read_foreign)
        self._is_in_app = judge is not None
        self._adjudications: dict[Document, Adjudication] = {}
        self._points: dict[Document, list[Point]] = {}
        self._judges: list[Judge] = []
        self._annotators: list[Log] = []
        if not inputs.edits:
            return
        for log in [judge] if judge else map(self._open_named, inputs.reviews):
            self._add(log, log.warnings() if log is not judge else [])
        if not self._annotators and not any(each.sides for each in self._judges):
            self._find_files(further)
        for each in list(self._judges):
            self._add_reviews_named_by(each)

    @property
    def logs(self) -> list[Log]:
        return [*self._annotators, *(judge.log for judge in self._judges)]

    @property
    def judges_file(self) -> Path | None:
        return self._judges[0].log.files[0] if self._judges else None

    @property
    def has_open_disputes(self) -> bool:
        points = (point for points in self._points.values() for point in points)
        return any(point.is_open and not point.outdated for point in points)

    def warnings(self) -> list[str]:
        """Ask once final gold has been worked out, since they count its disputes."""
        still_open = [(d, p) for d, points in self._points.items() for p in points if p.is_open]
        points = [point for _, point in still_open]
        changed = sum(point.outdated is not None for point in points)
        where = some([document.id for document in dict(still_open)] or [""])
        mend = "settle that with “marscope agree --adjudicate”"
        found = list(dict.fromkeys(self._warnings))
        if disputed := len(points) - changed:
            what = "1 dispute is open" if disputed == 1 else f"{disputed:,} disputes are open"
            found.append(f"{where}: {what}, and what is disputed counts as unknown; {mend}")
        if changed:
            found.append(
                f"{where}: annotators have since changed {changed:,} of the judge's decisions, "
                f"which still hold; {mend}"
            )
        return found

    # One document

    def has_edits(self, document: Document) -> bool:
        is_reviewed = any(log.annotators(document) for log in self.logs)
        return is_reviewed or bool(self._foreign_golds(document))

    def works(self, document: Document) -> list[Work]:
        """Those who review blind work apart. The others in one review file build one gold."""
        works = []
        for log in self._annotators:
            names = log.annotators(document)
            blind = [name for name in names if all(e.blind for e in log.edits(document, name))]
            groups = [[name] for name in blind] + [[name for name in names if name not in blind]]
            for group in filter(None, groups):
                edits = log.edits_by(document, group.__contains__)
                works.append(Work(", ".join(group), log, group, edits))
        names = [work.name for work in works]
        for number, work in enumerate(works):
            home = work.log.homes[document].resolve()
            if home in self._names_given and sum(w.log is work.log for w in works) == 1:
                works[number] = work._replace(name=self._names_given[home])
            elif names.count(work.name) > 1:
                works[number] = work._replace(name=f"{work.name} ({home.stem})")
        return sorted(works, key=lambda work: (work.name, work.log.homes[document]))

    def judges_logs(self, document: Document) -> list[Log]:
        return [judge.log for judge in self._judges if judge.is_about(document)]

    def judged(self, document: Document) -> list[Edit]:
        """The judge's own edits."""
        return [
            edit
            for log in self.judges_logs(document)
            for edit in log.edits_by(document, lambda name: NAMES_JOINED_BY not in name)
        ]

    def golds(self, entry: CorpusEntry) -> list[AnnotatorGold]:
        golds = self._foreign_golds(entry.document)
        for work in [*self.works(entry.document), *self._copies(entry.document)]:
            annotated = as_annotated(entry, work.edits, self._inputs.completeness)
            golds.append(AnnotatorGold(annotated, is_review=True, name=work.name))
        given = [side.name for judge in self._judges for side in judge.sides]
        return sorted(golds, key=lambda g: given.index(g.name) if g.name in given else len(given))

    def adjudication(self, entry: CorpusEntry) -> Adjudication:
        if entry.document in self._adjudications:
            return self._adjudications[entry.document]
        golds = self.golds(entry)
        comparison = Comparison(entry, golds)
        # Files of gold do not tell what was worked on, so there it is what the judge asked for.
        has_files = any(not gold.is_review for gold in golds)
        is_all = has_files and any(judge.scope is Scope.ALL for judge in self._judges)
        adjudication = Adjudication(
            comparison,
            Scope.ALL if is_all else comparison.scope,
            completeness=self._inputs.completeness,
            outdated=set(self._outdated(entry.document)),
        )
        if self._is_in_app:
            self._adjudications[entry.document] = adjudication
        return adjudication

    def final(self, entry: CorpusEntry) -> CorpusEntry:
        """The entry with final gold."""
        corrections: dict[str, VerbClass | None] = {}
        for log in self.logs:
            corrections.update(log.corrections(entry.document))
        edits, points = self._final(entry)
        if self._is_in_app or any(point.is_open for point in points):
            self._points[entry.document] = points
        return with_edits(entry, edits, corrections)

    def points(self, document: Document) -> list[Point]:
        """As `final` last left them. Outside the app, there are none unless one is open."""
        return self._points.get(document, [])

    def _final(self, entry: CorpusEntry) -> Final:
        document = entry.document
        works, judged, copies = self.works(document), self.judged(document), self._copies(document)
        if not self._foreign_golds(document):
            if copies and not works:
                return Final(copies[0].log.edits(document), [])
            if len(works) < 2 and not judged and not copies:
                return Final(works[0].edits if works else [], [])
        return self.adjudication(entry).final(judged)

    def _copies(self, document: Document) -> list[Work]:
        """They serve only where some annotator's own file is not at hand."""
        return [
            Work(name, judge.log, [name], judge.log.edits(document, name))
            for judge in self._judges
            for name in judge.log.annotators(document)
            if NAMES_JOINED_BY in name and not judge.sides
            if not self._at_hand.issuperset(name.split(NAMES_JOINED_BY))
        ]

    @cached_property
    def _names_given(self) -> dict[Path, str]:
        """Of the review files that a judge was given."""
        sides = ((judge, side) for judge in self._judges for side in judge.sides)
        named = [(judge.paths(side.review), side.name) for judge, side in sides]
        files = [file for found, _ in named for file in found]
        return {file: name for found, name in named for file in found if files.count(file) == 1}

    @cached_property
    def _at_hand(self) -> set[str]:
        """The names that the sides of an adjudication may have gone by."""
        files = [file.resolve() for log in self._annotators for file in log.files if file.exists()]
        names = {name for file in files for name in (file.name, file.parent.name)}
        return names.union(*(log.everyone() for log in self._annotators))

    def _outdated(self, document: Document) -> Iterator[Edit]:
        unstamped = [
            (step.record.time, edit)
            for log in self.judges_logs(document)
            for step in log.steps_of(document)
            for edit in step.edits
            if not edit.seen and edit.action in DECISIONS
        ]
        logs = self._annotators if unstamped else []
        steps = sorted((s for log in logs for s in log.steps_of(document)), key=_time)
        last = {e.head: _time(s) for s in steps for e in s.edits if e.action in DECISIONS}
        return (edit for time, edit in unstamped if last.get(edit.head, "") > time)

    # Finding the files

    def _open_named(self, file: Path) -> Log:
        return read_log(replace(self._inputs, review=file), self._documents, self._unopened)

    @cached_property
    def _unopened(self) -> list[Document]:
        return rest_of_project(self._inputs, self._documents)

    def _add(self, log: Log, warnings: Sequence[str]) -> None:
        self._warnings += warnings
        if is_judges(log):
            self._judges.append(Judge.of(log))
        else:
            self._annotators.append(log)

    def _find_files(self, further: Sequence[Path]) -> None:
        """Those beside the documents, in a folder that was opened and in the project, and the
        judge's in the current folder. If a judge's was named, no other judge's counts."""
        inputs, has_judge = self._inputs, bool(self._judges)
        documents = [d for d in self._documents if d.path != STANDARD_INPUT]
        folders = {*map(folder_of, documents), *(p.resolve() for p in inputs.paths if p.is_dir())}
        files = with_copies(_review_files_in(folders))
        project = find_project(path for path in inputs.paths if path != STANDARD_INPUT)
        in_project = with_copies(_review_files_in([project.reviews] if project else []), True)
        files |= in_project
        loose = [*further, Path(JUDGES_FILE)] if documents else further
        files = {file.resolve(): [] for file in loose if file.is_file()} | files

        beside = read_log(replace(inputs, review=None), self._documents)
        self._annotators.append(beside)
        for file, copies in sorted(files.items()):
            is_read = file.name == REVIEW_FILE and file in beside.files
            if file in self._read and not is_read:
                continue
            log = beside if is_read else self._open_named(file)
            for copy in copies:
                log.take_in(file, copy)
            if not is_read and not (has_judge and is_judges(log)):
                self._add(log, log.warnings() if file in in_project else log.edit_warnings())
        self._warnings += beside.warnings()

    @property
    def _read(self) -> set[Path]:
        return {file.resolve() for log in self.logs for file in log.files}

    # The sides that a judge's file names

    def _add_reviews_named_by(self, judge: Judge) -> None:
        names = set[str]().union(*(log.everyone() for log in self._annotators))
        for side in judge.sides:
            paths = judge.paths(side.review, *side.documents)
            missing = [path for path in paths if not path.exists()]
            if missing and side.name not in names:
                self._warnings.append(
                    f"{missing[0]} was adjudicated but is gone, so final gold lacks the work of "
                    f"{side.name}; put it back"
                )
            elif not missing and not side.documents and paths[0] not in self._read:
                log = self._open_named(paths[0])
                self._add(log, log.edit_warnings())

    def _foreign_golds(self, document: Document) -> list[AnnotatorGold]:
        """Of the sides that have documents of their own."""
        judges = (n for n, judge in enumerate(self._judges) if judge.is_about(document))
        found = (golds.get(document) for number in judges for golds in self._foreign(number))
        return list(filter(None, found))

    def _read_foreign(self, number: int) -> list[dict[Document, AnnotatorGold]]:
        judge, found = self._judges[number], []
        plain = replace(self._inputs, convention=Convention(), systems=(), assigned=())
        for side in judge.sides:
            paths, review = judge.paths(*side.documents), next(iter(judge.paths(side.review)), None)
            if paths and all(path.exists() for path in judge.paths(side.review, *side.documents)):
                inputs = replace(plain, paths=paths, review=review, edits=bool(review))
                annotator = Annotator(side.name, inputs, is_review=bool(review))
                entries = annotator.entries(silent, self._warnings.extend)
                found.append(annotator.golds_of(self._documents, entries))
        return found


def _review_files_in(folders: Iterable[Path]) -> list[Path]:
    files = (file for folder in folders for file in folder.glob("*.marscope"))
    return [file.resolve() for file in files if file.is_file() and not file.name.startswith(".")]


def _time(step: Step) -> str:
    return step.record.time
