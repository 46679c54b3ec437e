"""Phases 2 to 4 of MARS, less the scores: every rule's outcome for every pronoun and candidate."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from marscope.arrays import NOTHING, Ints
from marscope.document import Span
from marscope.mars.discourse import Discourse
from marscope.mars.settings import Method
from marscope.mars.tables import Tables
from marscope.progress import Reached, unwatched
from marscope.syntax.arguments import Position
from marscope.syntax.outline import Outline, outline, verb_lemmas
from marscope.verbs.classes import Corrections, Theta, role_given, ruling_on


@dataclass(frozen=True, eq=False)
class Analysis:
    """One document's tables, with the words that explain them.

    The three `…_reasons` have the shapes of the tables' `screened`, `vetoed` and `outcomes`, and
    index `reasons`, where 0 is no reason.
    """

    outline: Outline
    tables: Tables
    nouns: list[str]
    verbs: list[str]
    reasons: list[str]
    screen_reasons: Ints
    veto_reasons: Ints
    outcome_reasons: Ints

    def pronoun_word(self, pronoun: int) -> int:
        return int(self.outline.phrase_head[self.tables.pronoun_phrase[pronoun]])

    def pronoun_span(self, pronoun: int) -> Span:
        return self.outline.word_span(self.pronoun_word(pronoun))

    def governor(self, phrase: int) -> str:
        """The lemma of the verb that governs a phrase, if one does."""
        word = self.outline.phrase_verb[phrase]
        return "" if word == NOTHING else self.verbs[self.outline.word_verb[word]]

    def corrected(self, corrections: Corrections) -> "Analysis":
        """With the thematic roles that follow from a user's classes of verbs."""
        roles = _thetas(self.outline, self.verbs, corrections)
        return replace(self, tables=replace(self.tables, phrase_theta=roles))


def analyse(text: Discourse, method: Method, reached: Reached = unwatched) -> Analysis:
    """Apply every fixed rule."""
    reasons: dict[str | None, int] = defaultdict(count(1).__next__, {None: 0})
    nouns: dict[str, int] = defaultdict(count().__next__)
    number = {phrase: index for index, phrase in enumerate(text.phrases)}
    judges = [
        (rule.judge, {name: i for i, name in enumerate(rule.scores)}) for rule in method.fixed
    ]

    rank = method.ties.precedence
    nominal = np.ones(len(text.pronouns))
    screens: list[int] = []
    rows: list[int] = []
    vetoes: list[int] = []
    findings: list[int] = []
    for index, pronoun in enumerate(text.pronouns):
        reached(pronoun.head.span.start)
        for screening in (rule.screen(pronoun, text) for rule in method.pronoun_filters):
            screens += (screening.is_out, reasons[screening.reason]) if screening else (0, 0)
            nominal[index] *= screening.nominal if screening else 1
        for candidate in text.candidates(pronoun, method.window):
            rows += index, number[candidate], rank(pronoun, candidate, text) if rank else 0
            for rule in method.candidate_filters:
                vetoes.append(reasons[rule.veto(pronoun, candidate, text)])
            for judge, outcomes in judges:
                found = judge(pronoun, candidate, text)
                findings += (outcomes[found.outcome], reasons[found.reason]) if found else (0, 0)

    size = len(rows) // 3
    screen_array = _array(screens, len(text.pronouns), len(method.pronoun_filters), 2)
    veto_reasons = _array(vetoes, size, len(method.candidate_filters))
    found_array = _array(findings, size, len(judges), 2)
    phrase_noun = np.array([nouns[phrase.noun] for phrase in text.phrases], int)
    shape, verbs = outline(text.words, text.phrases), verb_lemmas(text.words)
    tables = Tables(
        noun_document=np.zeros(len(nouns), int),
        phrase_noun=phrase_noun,
        phrase_paragraph=np.array([text.paragraph(phrase) for phrase in text.phrases], int),
        phrase_theta=_thetas(shape, verbs, {}),
        pronoun_phrase=np.array([number[pronoun] for pronoun in text.pronouns], int),
        pronoun_nominal=nominal,
        screened=screen_array[..., 0] > 0,
        row_pronoun=np.array(rows[0::3], int),
        row_phrase=np.array(rows[1::3], int),
        row_precedence=np.array(rows[2::3], np.int16),
        vetoed=veto_reasons > 0,
        outcomes=found_array[..., 0].astype(np.int8),
    )
    return Analysis(
        shape,
        tables,
        list(nouns),
        verbs,
        [reason or "" for reason in reasons],
        screen_array[..., 1].copy(),
        veto_reasons,
        found_array[..., 1].copy(),
    )


def _thetas(shape: Outline, verbs: list[str], corrections: Corrections) -> Ints:
    classes = [ruling_on(verb, corrections).verb_class for verb in verbs]
    roles = np.array([[role_given(c, p) for p in Position] for c in (*classes, None)], np.int8)
    found = roles[shape.word_verb[shape.phrase_verb], shape.phrase_position]
    return np.where(shape.phrase_verb == NOTHING, Theta.NONE, found).astype(np.int8)


def _array(values: Sequence[int], *shape: int) -> Ints:
    return np.array(values, np.int32).reshape(shape)
