"""How far each annotator has come with each document."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from marscope.agreement.adjudication import SETTLED_FILE, SIDES_JOINED_BY, Adjudication
from marscope.agreement.disputes import Dispute
from marscope.agreement.sides import AnnotatorGold, Comparison, as_annotated
from marscope.core.document import Document, Scope
from marscope.core.edits import DECISIONS, Action, Edit
from marscope.evaluation.corpus import Corpus, CorpusEntry
from marscope.evaluation.run import Run
from marscope.pipeline.inputs import Inputs
from marscope.scoring.preset import Preset
from marscope.store.locations import REVIEW_FILE, folder_of
from marscope.store.log import Log

# In place of an annotator, for the file in which disputes are settled.
JUDGE = "(adjudicated)"


class Standing(NamedTuple):
    """`annotator` and `review` are None for a document that nobody has begun. `disputed` counts the
    open disputes in which the annotator has a side."""

    annotator: str | None
    review: Path | None
    decided: int
    total: int
    unsure: int = 0
    disputed: int = 0
    signed_off: Scope | None = None
    changed_since: bool = False
    blind: bool = False


class Contribution(NamedTuple):
    """One gold of a document, with the edits that each of its annotators has in it."""

    review: Path
    entry: CorpusEntry
    edits: dict[str, list[Edit]]

    @property
    def is_judges(self) -> bool:
        return JUDGE in self.edits


def team_logs(inputs: Inputs, documents: Sequence[Document], named: Sequence[Path]) -> list[Log]:
    """The documents' own review files, the others that lie beside them or in a folder that was
    opened, the judge's in the current folder, and those that are `named`."""
    folders = {*map(folder_of, documents), *(path for path in inputs.paths if path.is_dir())}
    found = {file.resolve() for folder in folders for file in folder.glob("*.marscope")}
    files = {file for file in found if file.name != REVIEW_FILE and file.is_file()}
    files |= {path.resolve() for path in (*named, Path(SETTLED_FILE)) if path.is_file()}
    own = Log(documents, opened=inputs.paths, encoding=inputs.encoding)
    others = sorted(files - set(own.homes.values()))
    return [own, *(Log(documents, file, encoding=inputs.encoding) for file in others)]


def standings(
    entry: CorpusEntry, logs: Sequence[Log], inputs: Inputs, preset: Preset
) -> list[Standing]:
    """`entry` was analysed with the preset, whose scope is the one that is counted."""
    scope = preset.method.scope
    works = [work for log in logs for work in _contributions(entry, log, inputs)]
    if not works:
        _, total = _progress(as_annotated(entry, [], inputs.completeness), [], preset)
        return [Standing(None, None, 0, total)]

    sides = [work for work in works if not work.is_judges]
    judges = [work for work in works if work.is_judges]
    disputes = _open_disputes(sides, judges, scope)
    found = []
    for side, work in enumerate(sides):
        disputed = sum(1 for dispute in disputes if dispute.statements[side])
        found += [_standing(name, work, disputed, preset) for name in work.edits]
    found += [_standing(JUDGE, work, len(disputes), preset) for work in judges]
    return found


def _standing(annotator: str, work: Contribution, disputed: int, preset: Preset) -> Standing:
    gold = work.entry.key.gold
    edits = work.edits[annotator]
    decided, total = _progress(work.entry, edits, preset)
    flagged = {edit.head for edit in edits if edit.action is Action.REMARK and edit.unsure}
    signed_off = None
    if any(edit.action is Action.SIGN_OFF for edit in edits):
        signed_off = Scope.ALL if gold.sign_offs(Scope.ALL) else Scope.PRONOUNS
    return Standing(
        annotator,
        work.review,
        decided,
        total,
        unsure=sum(remark.unsure for word, remark in gold.remarks.items() if word in flagged),
        disputed=disputed,
        signed_off=signed_off,
        changed_since=signed_off is not None and gold.has_changed_since_sign_off(signed_off),
        blind=all(edit.blind for edit in edits),
    )


def _contributions(entry: CorpusEntry, log: Log, inputs: Inputs) -> Iterator[Contribution]:
    """Those who review blind work apart. The others in one review file build one gold."""
    document = entry.document
    review, names = log.homes[document], log.annotators(document)
    if not names:
        return
    if review.name == SETTLED_FILE or any(SIDES_JOINED_BY in name for name in names):
        edits = log.edits(document)
        yield Contribution(review, as_annotated(entry, edits, inputs.completeness), {JUDGE: edits})
        return

    together: dict[str, list[Edit]] = {}
    for name in names:
        edits = log.edits(document, name)
        if all(edit.blind for edit in edits):
            yield Contribution(
                review, as_annotated(entry, edits, inputs.completeness), {name: edits}
            )
        else:
            together[name] = edits
    if together:
        theirs = {id(edit) for edits in together.values() for edit in edits}
        edits = [edit for edit in log.edits(document) if id(edit) in theirs]
        yield Contribution(review, as_annotated(entry, edits, inputs.completeness), together)


def _open_disputes(
    sides: Sequence[Contribution], judges: Sequence[Contribution], scope: Scope
) -> list[Dispute]:
    if len(sides) < 2:
        return []
    golds = [AnnotatorGold(work.entry, is_review=True) for work in sides]
    disputes = Adjudication(Comparison(sides[0].entry, golds), scope).disputes
    return [d for d in disputes if not any(d.is_settled(judge.entry.key) for judge in judges)]


def _progress(entry: CorpusEntry, edits: Sequence[Edit], preset: Preset) -> tuple[int, int]:
    """Of the mentions in scope, those that these edits have decided, and all."""
    key = entry.key
    heads = {edit.head for edit in edits if edit.action in DECISIONS}
    if preset.method.scope is Scope.PRONOUNS:
        return sum(key.pronouns[n].heads[0] in heads for n in key.reviewed), len(key.pronouns)
    run = Run.of(Corpus([replace(entry, systems={})]), preset)
    markables = run.markables(0)
    return sum(key.gold.decisions[spans].head in heads for spans in markables.decided), len(
        markables
    )
