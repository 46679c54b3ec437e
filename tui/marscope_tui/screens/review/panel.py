"""The panel about one mention: its verdict, its candidates, their reasons and their verbs."""

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content

from marscope.annotate.case import Case
from marscope.annotate.mention_case import AnyCase, MentionCase
from marscope.annotate.session import Session
from marscope.core.document import Scope
from marscope.core.printable import harmless
from marscope.evaluation.key import State
from marscope.studies.diagnosis.causes import diagnose
from marscope_tui.screens.review.candidates import CandidateTable
from marscope_tui.screens.review.governors import Governors
from marscope_tui.screens.review.reasons import ReasonsPane
from marscope_tui.wording import shorten

# Text, or text with a style of Textual's.
Part = str | tuple[str, str]
NAME_WIDTH = 40


class PronounPanel(Container):
    def __init__(self) -> None:
        super().__init__()
        self.table = CandidateTable()
        self.reasons = ReasonsPane()
        self.governors = Governors()

    def compose(self) -> ComposeResult:
        yield self.table
        yield self.reasons
        yield self.governors

    def show(self, session: Session, keep_cursor: bool) -> None:
        case = session.question
        text = session.entry.document.text if session.is_by_entity else None
        self.table.foremost = session.settings.own_ids
        self.table.show(case, text, keep_cursor)
        if case:
            self.border_title = _title(session, case)
            self.border_subtitle = _subtitle(session, case, self.app.size.width)
        else:
            is_all = session.scope is Scope.ALL
            self.border_title = (
                "There are no mentions. Press + to add one." if is_all else "No pronouns"
            )
            self.border_subtitle = ""


def _title(session: Session, case: AnyCase) -> Content:
    if session.scope is Scope.ALL:
        stops = session.overview.stops
        # A mention that was just removed is no stop any more.
        number, count = stops.position(case.mention) + 1, len(stops) + (case.mention not in stops)
    else:
        number, count = (session.pronoun or 0) + 1, len(session.entry.key.pronouns)
    parts: list[Part] = [
        (harmless(shorten(case.text, NAME_WIDTH)), "bold"),
        f" · {number} of {count}",
    ]
    if isinstance(case, MentionCase) and case.is_removed:
        parts.append((" · no mention", "$text-warning"))
    elif isinstance(case, MentionCase) and (session.is_by_entity or not session.case):
        if case.is_open and not case.hidden:
            parts.append((" · proposed", "$text-muted"))
    elif session.case:
        parts += _judgement(session, session.case)
    if case.is_decided:
        parts.append(" · ✎ reviewed")
    if case.remark.unsure:
        parts.append((" · ⚑ unsure", "$text-warning"))
    for finding in case.breakdown.objections + case.breakdown.clearances:
        without_evidence, _, _ = finding.reason.partition(" (")
        parts.append((f" · {without_evidence}", "$text-muted"))
    return Content.assemble(*parts)


def _judgement(session: Session, case: Case) -> list[Part]:
    parts: list[Part] = [" · ", _verdict(session, case)]
    if session.run.fixed[session.place] and not case.hidden:
        parts.append(" · fixed")
    if session.run.broken[session.place] and not case.hidden:
        parts.append(" · broken")
    return parts


def _verdict(session: Session, case: Case) -> Part:
    if case.hidden:
        return "blind", "$text-muted"
    if case.truth.state is State.UNKNOWN:
        return "? no gold", "$text-muted"
    if not session.verdicts.known[session.place]:
        return "? right if they are one entity: = merges", "$text-muted"
    if case.correct:
        return "✓ correct", "$text-success"
    diagnosis = diagnose(session.run, session.place)
    return f"✗ wrong: {diagnosis.brief if diagnosis else ''}", "$text-error"


def _subtitle(session: Session, case: AnyCase, width: int) -> Content:
    """The annotator's rows show the answer and gold themselves, and leave room for the note."""
    if not session.is_by_entity:
        return _answer_and_gold(case, width)
    if not case.remark.note:
        return Content()
    return Content.assemble(("Note: ", "$text-warning"), harmless(case.remark.note))


def _answer_and_gold(case: AnyCase, width: int) -> Content:
    room = max(width // 2 - 16, 10)
    parts: list[Part] = [("◆ answer ", "$text-accent"), harmless(shorten(case.answer_text, room))]
    if case.confidence is not None:
        parts.append((f" {case.confidence:.0%}", "$text-muted"))
    if case.gold_text:
        parts += [("  ★ gold ", "$text-warning"), harmless(shorten(case.gold_text, room))]
    return Content.assemble(*parts)
