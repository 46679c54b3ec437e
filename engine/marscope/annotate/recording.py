"""Making and taking back the edits of a review. Each is saved to the log first, and only then
does the session follow. Each function returns what it did, in words."""

from dataclasses import replace

from marscope.annotate import moving
from marscope.annotate.session import Session
from marscope.core.edits import Edit
from marscope.verbs.classes import Correction


def record(session: Session, *edits: Edit) -> str:
    """Save edits to the current document as one step."""
    if session.hides_gold:
        edits = tuple(replace(edit, blind=True) for edit in edits)
    if session.team:
        edits = tuple(map(session.team.adjudication(session.entry).stamped, edits))
    step = session.log.add(session.entry.document, *edits)
    session.follow_log()
    return f"✓ saved: {step}"


def correct(session: Session, correction: Correction) -> str:
    step = session.log.correct(session.entry.document, correction)
    session.follow_log()
    return f"✓ saved: {step}"


def undo(session: Session) -> str:
    if session.untuned:
        session.apply(session.untuned)
        return "Tuned scores taken back"
    step = session.log.undo()
    if step is None:
        return "Nothing to undo"
    session.follow_log()
    moving.visit(session, step)
    return f"Undone: {step}"


def redo(session: Session) -> str:
    step = session.log.redo()
    if step is None:
        return "Nothing to redo"
    session.follow_log()
    moving.visit(session, step)
    return f"Redone: {step}"
