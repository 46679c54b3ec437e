"""What can be asked of a pronoun, in a query or a breakdown.

Each fact is one small function, which gives a value for every pronoun of a run.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from marscope.annotate.verbs import government
from marscope.core.arrays import NOTHING, Bools
from marscope.core.document import Category, Document, Entity
from marscope.core.pronouns import PRONOUNS
from marscope.corpus.merges import awaiting_merge
from marscope.evaluation.key import State, Truth
from marscope.evaluation.run import Run
from marscope.language.arguments import Role
from marscope.language.outline import ROLES
from marscope.scoring.analysis import Analysis
from marscope.studies.diagnosis.causes import Cause, diagnoses
from marscope.verbs.classes import VerbClass

NONE = "none"
CONFIDENT = 0.9
# In a breakdown, all distances above this share a row.
FARTHEST_SHOWN = 3
# The attributes that a whole document has, whether or not it has pronouns.
OF_DOCUMENTS: dict[str, Callable[[Document], str]] = {
    "doc": lambda document: document.id,
    "genre": lambda document: document.genre or NONE,
}
ROLE_NAMES = {
    Role.SUBJECT: "subject",
    Role.OBJECT: "object",
    Role.INDIRECT_OBJECT: "indirect",
    Role.COMPLEMENT: "complement",
    Role.PREPOSITIONAL: "prepositional",
    Role.POSSESSOR: "possessor",
    Role.NONE: NONE,
}


class Attribute(NamedTuple):
    """A fact with a value, which a query writes as `name:value`.

    The value is one of the `choices`, or a number, or a word, or else free text, of which a query
    may give a part.
    """

    about: str
    values: Callable[[Run], Sequence[str] | Sequence[float]]
    choices: Sequence[str] = ()
    is_number: bool = False
    is_word: bool = False


class Flag(NamedTuple):
    """A fact that holds or does not, which a query writes as its bare name."""

    about: str
    holds: Callable[[Run], Sequence[bool] | Bools]


def _forms(run: Run) -> list[str]:
    return [
        entry.document.prose.quote(entry.key.pronouns[pronoun].heads[0]).lower()
        for entry, pronoun in run.corpus.each()
    ]


def _causes(run: Run) -> list[str]:
    causes = [""] * len(run.truths)
    for pronoun, diagnosis in diagnoses(run).items():
        causes[pronoun] = diagnosis.cause
    return causes


def _blamed_rules(run: Run) -> list[str]:
    rules = [""] * len(run.truths)
    for pronoun, diagnosis in diagnoses(run).items():
        if diagnosis.rules:
            rules[pronoun] = diagnosis.rules[0]
    return rules


def _distances(run: Run) -> list[float]:
    distances: list[float] = []
    for document, entry in enumerate(run.corpus.entries):
        distances += _distances_in(entry.analysis, run.truths[run.corpus.pronouns_of(document)])
    return distances


def _distances_in(analysis: Analysis, truths: list[Truth]) -> Iterator[float]:
    """Sentences back to the entity's last noun phrase or pronoun; NaN with no antecedent."""
    sentence_of = analysis.outline.word_sentence
    last_pronoun: dict[Entity | None, int] = {}
    for pronoun, truth in enumerate(truths):
        word = analysis.anaphor_word(pronoun)
        if truth.heads:
            earlier_heads = [head for head in truth.heads if head < word]
            last_mention = max([last_pronoun.get(truth.entity, 0), *earlier_heads])
            yield float(sentence_of[word] - sentence_of[last_mention])
        else:
            yield np.nan
        last_pronoun[truth.entity] = word


def _roles(run: Run) -> list[str]:
    names = []
    for entry in run.corpus.entries:
        roles = entry.analysis.outline.phrase_role[entry.analysis.tables.anaphor_phrase]
        names += [ROLE_NAMES[ROLES[role]] for role in roles.tolist()]
    return names


def _verb_classes(run: Run) -> list[str]:
    names = []
    for entry, pronoun in run.corpus.each():
        governed = government(entry, int(entry.analysis.tables.anaphor_phrase[pronoun]))
        verb_class = governed.sense.verb_class if governed else None
        names.append(verb_class or NONE)
    return names


def _verb_lemmas(run: Run) -> list[str]:
    return [
        entry.analysis.outline.governor(int(entry.analysis.tables.anaphor_phrase[pronoun])) or NONE
        for entry, pronoun in run.corpus.each()
    ]


def _document_ids(run: Run) -> list[str]:
    return [OF_DOCUMENTS["doc"](entry.document) for entry, _ in run.corpus.each()]


def _genres(run: Run) -> list[str]:
    return [OF_DOCUMENTS["genre"](entry.document) for entry, _ in run.corpus.each()]


def _states(run: Run) -> list[str]:
    return [truth.state for truth in run.truths]


def _classes(run: Run) -> list[str]:
    return [_class_name(truth.category) for truth in run.truths]


def _class_name(category: Category | None) -> str:
    """The first word only, so that a query needs no quotation marks."""
    return category.split()[0] if category else NONE


def _confidences(run: Run) -> list[float]:
    return [100 * confidence for confidence in run.confidences.tolist()]


def _notes(run: Run) -> list[str]:
    return [truth.note for truth in run.truths]


def _suspect(run: Run) -> Bools:
    """Gold goes against the resolver, though it is confident or every other system agrees."""
    if not run.truths:
        return np.zeros(0, bool)
    corpus = run.corpus
    answers = corpus.heads(run.resolution)
    others = [corpus.system_heads(system) for system in corpus.entries[0].systems]
    all_agree = np.all([heads == answers for heads in others], axis=0) if others else False
    # A resolver that is seldom that sure has its surest tenth, if those are more often right.
    threshold = np.clip(np.quantile(run.confidences, CONFIDENT), 0.5, CONFIDENT)
    is_confident = (run.confidences >= threshold) & (answers != NOTHING)
    return np.asarray(run.judged(answers).wrong & (all_agree | is_confident))


def sentences(run: Run) -> list[str]:
    """The sentence of each pronoun."""
    found = []
    for entry, pronoun in run.corpus.each():
        span = entry.analysis.outline.sentence_span(entry.analysis.anaphor_word(pronoun))
        found.append(entry.document.prose.quote(span))
    return found


CLASS_NAMES = [_class_name(category) for category in (*Category, None)]
ATTRIBUTES = {
    "form": Attribute("the pronoun", _forms, list(PRONOUNS)),
    "cause": Attribute("the cause of its error", _causes, list(Cause)),
    "by": Attribute("the filter or indicator most to blame", _blamed_rules),
    "dist": Attribute("sentences back to the last mention in gold", _distances, is_number=True),
    "role": Attribute("its syntactic role", _roles, list(ROLE_NAMES.values())),
    "verb": Attribute("the class of its verb", _verb_classes, [*VerbClass, NONE]),
    "lemma": Attribute("the lemma of its verb", _verb_lemmas, is_word=True),
    "doc": Attribute("the document's id", _document_ids),
    "genre": Attribute("the genre", _genres),
    "gold": Attribute("its state in gold", _states, list(State)),
    "class": Attribute("its class, if it has no antecedent", _classes, CLASS_NAMES),
    "conf": Attribute("the resolver's confidence, in percent", _confidences, is_number=True),
    "note": Attribute("your note", _notes),
}
FLAGS = {
    "wrong": Flag("the answer is wrong", lambda run: run.verdicts.wrong),
    "correct": Flag("the answer is right", lambda run: run.verdicts.correct),
    "fixed": Flag("the last change fixed it", lambda run: run.fixed),
    "broken": Flag("the last change broke it", lambda run: run.broken),
    "reviewed": Flag("it has an edit", lambda run: [bool(truth.edit) for truth in run.truths]),
    "unreviewed": Flag("it has no edit", lambda run: [not truth.edit for truth in run.truths]),
    "unsure": Flag("it is flagged", lambda run: [truth.unsure for truth in run.truths]),
    "noted": Flag("it has a note", lambda run: [bool(truth.note) for truth in run.truths]),
    "unmerged": Flag("the pick and the answer seem one entity, yet to be merged", awaiting_merge),
    "suspect": Flag("gold may be what is wrong", _suspect),
}


def groups(run: Run, name: str, among: Bools) -> dict[str, list[int]]:
    """The pronouns with gold, by their value of an attribute as a query writes it.

    Numbers come in their own order, and other values with the largest group first.
    """
    attribute = ATTRIBUTES[name]
    values = attribute.values(run)
    by_value = defaultdict(list)
    for pronoun in np.flatnonzero(among & run.verdicts.known).tolist():
        value = values[pronoun]
        if isinstance(value, str):
            by_value[str(value)].append(pronoun)
        elif value >= FARTHEST_SHOWN + 1:
            by_value[f">{FARTHEST_SHOWN}"].append(pronoun)
        elif not np.isnan(value):
            by_value[f"{value:g}"].append(pronoun)
    order = sorted(by_value)
    if not attribute.is_number:
        order.sort(key=lambda value: len(by_value[value]), reverse=True)
    return {value: by_value[value] for value in order}
