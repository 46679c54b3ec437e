"""Stepping through a review. A `direction` is 1 or -1, and each step returns False if there is
nowhere to go."""

from collections.abc import Iterator, Sequence

import numpy as np

from marscope.annotate.session import Place, Session
from marscope.core.arrays import Bools, Ints
from marscope.core.document import Mention, Span, Spans
from marscope.core.edits import Action
from marscope.store.history import Step

# It sorts before the spans of any mention.
BEGINNING: Spans = ()


def step(session: Session, direction: int) -> bool:
    """Go to the next or the previous mention in scope."""
    if session.agenda:
        return _step_among(session, session.agenda(session.corpus, False), direction)
    if session.steps_through_mentions:
        return _step_to_mention(session, direction, only_undecided=False)
    return _step_to_pronoun(session, session.in_slice, direction)


def step_to_unreviewed(session: Session, direction: int) -> bool:
    if session.agenda:
        return _step_among(session, session.agenda(session.corpus, True), direction)
    if session.steps_through_mentions:
        return _step_to_mention(session, direction, only_undecided=True)
    return _step_to_pronoun(session, _unreviewed(session), direction)


def step_to_error(session: Session, direction: int) -> bool:
    return _step_to_pronoun(session, session.verdicts.wrong, direction)


def step_to_changed(session: Session, direction: int) -> bool:
    return _step_to_pronoun(session, session.run.fixed | session.run.broken, direction)


def step_to_doubt(session: Session) -> bool:
    """Go to the least certain answer of those not reviewed, after the one on show."""
    if session.steps_through_mentions:
        has_moved = _open(session, next(_mentions_by_doubt(session), None))
    else:
        has_moved = _go_to_first(session, _pronouns_by_doubt(session))
    if has_moved:
        session.is_reached_by_doubt = True
    return has_moved


def go_on(session: Session, was_decided: bool = True) -> bool:
    """After a decision: in the order of doubt if that is how the user came here. Among all
    mentions, a first pass leaves out those that are decided already."""
    if origin := session.detour_from:
        session.detour_from = None
        follow_mention(session, origin.mention)
        return True
    if session.agenda:
        return step_to_unreviewed(session, 1) or step_to_unreviewed(session, -1)
    if session.is_reached_by_doubt:
        return step_to_doubt(session)
    if session.steps_through_mentions and not was_decided:
        return step_to_unreviewed(session, 1)
    return step(session, 1)


def follow_mention(session: Session, mention: Mention) -> None:
    """Go to a mention, such as one whose words have changed, and keep the way to go on."""
    way_on = session.is_reached_by_doubt, session.detour_from
    session.open_mention(session.document, mention)
    session.is_reached_by_doubt, session.detour_from = way_on


def make_detour(session: Session, mention: Mention) -> None:
    """Go to a mention, and after the next decision come back here."""
    origin = session.detour_from or _here(session)
    follow_mention(session, mention)
    if origin and origin.mention in session.overview.stops and origin != _here(session):
        session.detour_from = origin


def visit(session: Session, step: Step) -> None:
    """Go to the mention that a step is about, if it is about one."""
    if not step.edits:
        return
    edit = next((e for e in step.edits if e.action is not Action.MERGE), step.edits[0])
    for document, entry in enumerate(session.corpus.entries):
        if entry.document is not step.documents[0]:
            continue
        if edit.action is Action.RESIZE and not step.undone:
            session.open_mention(document, edit.antecedents[0])
        elif edit.action is not Action.SIGN_OFF:
            session.open_mention(document, edit.mention)
        elif document != session.document:
            session.open_document(document)


# Among mentions


def _here(session: Session) -> Place | None:
    return Place(session.document, session.mention) if session.mention else None


def _open(session: Session, place: Place | None) -> bool:
    if place is None:
        return False
    session.open_mention(place.document, place.mention)
    return True


def _step_among(session: Session, places: Sequence[Place], direction: int) -> bool:
    def order(place: Place) -> tuple[int, Spans]:
        return place.document, place.mention.spans

    spans = session.mention.spans if session.mention else BEGINNING
    here = session.document, spans
    if direction > 0:
        later = (place for place in places if order(place) > here)
        return _open(session, min(later, key=order, default=None))
    earlier = (place for place in places if order(place) < here)
    return _open(session, max(earlier, key=order, default=None))


def _step_to_mention(session: Session, direction: int, only_undecided: bool) -> bool:
    entries = session.corpus.entries
    beyond_last = len(entries) if direction > 0 else -1
    for document in range(session.document, beyond_last, direction):
        if document == session.document:
            start = session.mention.spans if session.mention else BEGINNING
        elif direction > 0:
            start = BEGINNING
        else:
            end = len(entries[document].document.text)
            start = (Span(end, end),)
        stops = session.overview_of(document).stops
        for mention in stops.walk(start, direction):
            if not only_undecided or mention.spans not in stops.decided:
                return _open(session, Place(document, mention))
    return False


def _mentions_by_doubt(session: Session) -> Iterator[Place]:
    """The undecided mentions that the resolver has answers for, the least certain first."""
    overviews = list(map(session.overview_of, range(len(session.corpus.entries))))
    confidences = [
        o.proposals.chains.confidences if o.proposals else np.zeros(0) for o in overviews
    ]
    # `order` numbers the phrases through all the documents.
    first_phrases = np.cumsum([0, *map(len, confidences)])
    order = np.argsort(np.concatenate(confidences), kind="stable")
    if session.is_reached_by_doubt and session.mention:
        shown = session.overview.stops.phrase_of(session.mention)
        if shown is not None:
            order = _after(first_phrases[session.document] + shown, order)

    documents = np.searchsorted(first_phrases, order, side="right") - 1
    for document, phrase in zip(documents, order - first_phrases[documents], strict=True):
        stops = overviews[document].stops
        mention = stops.current(stops.in_gold[phrase] or stops.phrases[phrase])
        if mention in stops and mention.spans not in stops.decided:
            yield Place(int(document), mention)


# Among the pronouns of the slice


def _step_to_pronoun(session: Session, wanted: Bools, direction: int) -> bool:
    places = np.flatnonzero(np.logical_and(wanted, session.in_slice))
    if direction < 0:
        return _go_to_first(session, places[places < session.place][::-1])
    if session.pronoun is None:
        # Away from a pronoun, the place is already that of the next one.
        return _go_to_first(session, places[places >= session.place])
    return _go_to_first(session, places[places > session.place])


def _pronouns_by_doubt(session: Session) -> Ints:
    """The unreviewed ones, the least certain first."""
    places = np.argsort(session.run.confidences, kind="stable")
    if session.is_reached_by_doubt and session.pronoun is not None:
        places = _after(session.place, places)
    wanted = _unreviewed(session) & session.in_slice
    return places[wanted[places]]


def _unreviewed(session: Session) -> Bools:
    return np.array([not truth.edit for truth in session.run.truths], bool)


def _go_to_first(session: Session, places: Ints) -> bool:
    if len(places) == 0:
        return False
    session.go_to(int(places[0]))
    return True


def _after(number: int, order: Ints) -> Ints:
    position = np.flatnonzero(order == number)[0]
    return order[position + 1 :]
