"""Edits of whole entities and of many mentions, each made as one step."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from marscope.annotate.choices import Choice
from marscope.annotate.edits import clause_at, joining, linking_to_clause, marked
from marscope.annotate.question import Question
from marscope.annotate.session import Session
from marscope.core.document import Mention, Scope, Span
from marscope.core.edits import Action, Edit
from marscope.core.errors import MarscopeError
from marscope.evaluation.case import cases


def undecided(session: Session, part: Span) -> list[Question]:
    """The mentions in scope that begin in a part of the text, and of which gold says nothing."""
    following = cases(session.run, session.document, (Span(part.start, 0),))
    within = takewhile(lambda case: case.span.start < part.end, following)
    return [session.question_about(case.mention) for case in within if case.is_open]


def accepting(session: Session, part: Span) -> list[Edit]:
    return [question.acceptance() for question in undecided(session, part)]


def picking(session: Session, choice: Choice) -> Edit:
    """After some rows were kept, this one is the last part of a split antecedent."""
    case = session.question
    assert case
    if not session.kept:
        return case.edit_for(choice)
    last = [] if is_kept(session, choice) else [_as_part(choice)]
    return joining(session.entry.key, case.mention, *session.kept, *last)


def keep(session: Session, choice: Choice) -> None:
    """Keep a row as one part of a split antecedent, or let go of it if it is one."""
    part = _as_part(choice)
    others = [kept for kept in session.kept if not _are_one(session, kept, part)]
    session.kept = [*others, part] if others == session.kept else others


def is_kept(session: Session, choice: Choice) -> bool:
    part = choice.mention
    return part is not None and any(_are_one(session, kept, part) for kept in session.kept)


def _as_part(choice: Choice) -> Mention:
    if choice.mention is None:
        raise MarscopeError(f"“{choice.text}” cannot be a part of a split antecedent.")
    return choice.mention


def merging(session: Session, choice: Choice) -> list[Edit]:
    """Join a row's entity with the mention's own, which is its proposed one if it has no gold.
    The row of the mention's own entity stands for the answer's."""
    case, gold = session.question, session.entry.key.gold
    assert case
    answer = next((row for row in case.choices if row.is_answer and row.mention), None)
    own = gold.entity_of(case.mention)
    if choice.mention and own and gold.entity_of(choice.mention) is own and answer:
        choice = answer
    if choice.mention is None:
        raise MarscopeError("Highlight the entity to merge with, or find it with C.")
    merge = Edit(Action.MERGE, case.mention, (choice.mention,))
    if own:
        if gold.entity_of(choice.mention) is own:
            raise MarscopeError("That is this mention's own entity: highlight the other one.")
        return [merge]
    if answer is None or _are_one(session, answer.mention, choice.mention):
        raise MarscopeError("This mention has no other entity to merge with: ⏎ links it.")
    return [case.edit_for(answer), merge]


def _are_one(session: Session, *mentions: Mention | None) -> bool:
    return len({session.overview.referent(m).identity for m in mentions if m}) == 1


def splitting(session: Session, mentions: Sequence[Mention], later: bool) -> Edit:
    in_order = sorted(mentions, key=lambda mention: mention.spans)
    first, *others = map(session.overview.markables.current, in_order)
    return Edit(Action.SPLIT, first, tuple(others), later=later)


def linking_to_spans(
    session: Session, mention: Mention, spans: Sequence[Span], as_clause: bool
) -> Edit:
    """Several spans make a split antecedent, and so does one with the rows that are kept."""
    key, markables = session.entry.key, session.overview.markables
    pronoun = key.pronoun_in(mention)
    if pronoun is not None and session.scope is Scope.PRONOUNS and not as_clause:
        parts = (marked(session.entry, pronoun, span) for span in spans)
        return joining(key, mention, *session.kept, *parts)
    if any((span,) == mention.spans for span in spans):
        raise MarscopeError("That is the mention itself: mark its antecedent.")
    if as_clause:
        return linking_to_clause(key, mention, clause_at(key, _exactly(session, spans).spans))
    parts = (markables.current(key.marked(span)) for span in spans)
    return joining(key, mention, *session.kept, *parts)


def adding(session: Session, spans: Sequence[Span]) -> Edit:
    """Several spans make a discontinuous mention."""
    mention = _exactly(session, spans)
    if session.entry.key.gold.entity_of(mention):
        raise MarscopeError("That is a mention already.")
    return Edit(Action.ADD, session.overview.markables.current(mention))


def resizing(session: Session, old: Mention, spans: Sequence[Span]) -> Edit:
    new = _exactly(session, spans)
    if new.spans == old.spans:
        raise MarscopeError("These are its words now: [ ] grow it, and { } shrink it.")
    if session.entry.key.gold.entity_of(new):
        raise MarscopeError("That is another mention already.")
    return Edit(Action.RESIZE, old, (new,))


def _exactly(session: Session, spans: Sequence[Span]) -> Mention:
    if any(first.end > second.start for first, second in pairwise(spans)):
        raise MarscopeError("The parts of a mention must not overlap.")
    return session.entry.key.placed(Mention(tuple(spans)))
