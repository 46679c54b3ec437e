"""What can be asked of a mention, in a query or a breakdown. Each fact is one small function."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from marscope.annotate.verbs import government
from marscope.core.arrays import Bools
from marscope.core.document import Category, Document
from marscope.corpus.merges import awaits_merge
from marscope.evaluation.case import Case, pronoun_cases
from marscope.evaluation.chains.heads import MentionKind
from marscope.evaluation.key import State
from marscope.evaluation.run import Run
from marscope.language.arguments import Role
from marscope.language.syntax import ROLES
from marscope.scoring.declaring import Phenomenon
from marscope.studies.diagnosis.causes import Cause, Diagnosis, diagnoses
from marscope.studies.diagnosis.phenomena import PHENOMENA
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
# The attributes that figures are given by, each with its title.
BREAKDOWNS = {
    "form": "pronoun",
    "dist": "distance",
    "role": "role",
    "verb": "verb class",
    "doc": "document",
    "genre": "genre",
}
# A mention may have several of these, or none.
OVERLAPPING = {"phenomenon": "phenomenon", "tag": "tag"}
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
    may give a part. A mention may have a list of words.
    """

    about: str
    value: Callable[[Case], str | float | list[str]]
    choices: Sequence[str] = ()
    is_number: bool = False
    is_word: bool = False


class Flag(NamedTuple):
    """A fact that holds or does not, which a query writes as its bare name."""

    about: str
    holds: Callable[[Case], bool]


def _form(case: Case) -> str:
    return case.entry.document.prose.quote(case.mention.heads[0]).lower()


def _kind(case: Case) -> str:
    return case.entry.placer.kind(case.entry.placer.place(case.mention))


def _diagnosis(case: Case) -> Diagnosis | None:
    return None if case.number is None else diagnoses(case.run).get(case.number)


def _cause(case: Case) -> str:
    return found.cause if (found := _diagnosis(case)) else ""


def _blamed_rule(case: Case) -> str:
    return found.rules[0] if (found := _diagnosis(case)) and found.rules else ""


def _distance(case: Case) -> float:
    """Sentences back to the entity's last mention; NaN with no antecedent."""
    if case.entity is None or case.state is not State.LINKED:
        return np.nan
    syntax, mentions = case.entry.analysis.syntax, case.entry.key.gold.mentions(case.entity)
    number = bisect_left(mentions, case.mention.spans, key=lambda mention: mention.spans)
    words = syntax.words_in(*mentions[max(number - 1, 0)].spans) or [case.word]
    return max(float(syntax.word_sentence[case.word] - syntax.word_sentence[words[-1]]), 0)


def _role(case: Case) -> str:
    if case.phrase is None:
        return NONE
    return ROLE_NAMES[ROLES[case.entry.analysis.syntax.phrase_role[case.phrase]]]


def _verb_class(case: Case) -> str:
    governed = government(case.entry, case.phrase)
    return (governed.sense.verb_class if governed else None) or NONE


def _verb_lemma(case: Case) -> str:
    return (case.phrase is not None and case.entry.analysis.syntax.governor(case.phrase)) or NONE


def _of_document(name: str) -> Callable[[Case], str]:
    return lambda case: OF_DOCUMENTS[name](case.entry.document)


def _class(case: Case) -> str:
    return _class_name(case.truth.category if case.truth else None)


def _class_name(category: Category | None) -> str:
    """The first word only, so that a query needs no quotation marks."""
    return category.split()[0] if category else NONE


def _confidence(case: Case) -> float:
    return np.nan if case.confidence is None else 100 * case.confidence


def _is_suspect(case: Case) -> bool:
    """Gold goes against the resolver, though it is confident or every other system agrees."""
    run, *systems = case.run.derived(_runs_of_all_systems)
    own = Case(run, case.document, case.mention)
    if not own.is_wrong:
        return False
    heads = [_head_of_answer(Case(other, case.document, case.mention)) for other in systems]
    if heads and all(head == _head_of_answer(own) for head in heads):
        return True
    least = CONFIDENT if own.pronoun is None else run.derived(_least_confident)
    return own.answer is not None and (own.confidence or 0) >= least


def _runs_of_all_systems(run: Run) -> list[Run]:
    """The resolver's comes first."""
    systems = [None, *run.corpus.entries[0].systems]
    return [run if s == run.system else Run.of(run.corpus, run.preset, s) for s in systems]


def _head_of_answer(case: Case) -> list[int]:
    return case.entry.analysis.syntax.words_in(case.answer.heads[0])[:1] if case.answer else []


def _least_confident(run: Run) -> float:
    """A resolver that is seldom confident has its surest tenth, if those are more often right."""
    return float(np.clip(np.quantile(run.confidences, CONFIDENT), 0.5, CONFIDENT))


def _phenomena(case: Case) -> list[str]:
    return phenomena_of(case, (*PHENOMENA, *case.entry.phenomena))


def phenomena_of(case: Case, among: Sequence[Phenomenon]) -> list[str]:
    mention, is_english = case.in_gold, case.entry.document.prose.is_english
    found = (
        one.id for one in among if (is_english or not one.needs_english) and one.holds(mention)
    )
    return list(dict.fromkeys(found))


def _only_right_one(case: Case) -> str:
    compared = case.compared
    right = [name for name, own in compared.items() if own.is_right_in_chains]
    return right[0] if len(right) == 1 < len(compared) else ""


def _are_all_wrong(case: Case) -> bool:
    return all(own.is_right_in_chains is False for own in case.compared.values())


def _do_differ(case: Case) -> bool:
    """Two mentions of one entity in gold are the same answer."""
    key, meant = case.entry.key, set[object]()
    for own in case.compared.values():
        answer = own.answer_in_chains
        in_gold = answer and key.counterpart(answer)
        meant.add(key.gold.entity_of(in_gold) if in_gold else answer and key.placed(answer).heads)
    return len(meant) > 1


def sentence(case: Case) -> str:
    return case.entry.document.prose.quote(case.entry.analysis.syntax.sentence_span(case.word))


CLASS_NAMES = [_class_name(category) for category in (*Category, None)]
ATTRIBUTES = {
    "form": Attribute("the pronoun, or the head word", _form, is_word=True),
    "kind": Attribute("the kind of mention", _kind, list(MentionKind)),
    "cause": Attribute("the cause of a pronoun's error", _cause, list(Cause)),
    "by": Attribute("the filter or indicator most to blame", _blamed_rule),
    "dist": Attribute("sentences back to the last mention in gold", _distance, is_number=True),
    "role": Attribute("its syntactic role", _role, list(ROLE_NAMES.values())),
    "verb": Attribute("the class of its verb", _verb_class, [*VerbClass, NONE]),
    "lemma": Attribute("the lemma of its verb", _verb_lemma, is_word=True),
    "doc": Attribute("the document's id", _of_document("doc")),
    "genre": Attribute("the genre", _of_document("genre")),
    "gold": Attribute("its state in gold", lambda case: case.state, list(State)),
    "class": Attribute("its class, if it has no antecedent", _class, CLASS_NAMES),
    "conf": Attribute("the resolver's confidence, in percent", _confidence, is_number=True),
    "note": Attribute("your note", lambda case: case.remark.note),
    "tag": Attribute("a tag of yours", lambda case: case.remark.tags, is_word=True),
    "phenomenon": Attribute("what is so in the text and its gold", _phenomena, is_word=True),
    "only": Attribute("the one system or preset that is right", _only_right_one),
}
FLAGS = {
    "wrong": Flag("the answer is wrong", lambda case: case.is_wrong),
    "correct": Flag("the answer is right", lambda case: bool(case.is_correct)),
    "fixed": Flag("the last change fixed it", lambda case: case.is_fixed),
    "broken": Flag("the last change broke it", lambda case: case.is_broken),
    "reviewed": Flag("it has an edit", lambda case: case.is_decided),
    "unreviewed": Flag("it has no edit", lambda case: not case.is_decided),
    "unsure": Flag("it is flagged", lambda case: case.remark.unsure),
    "noted": Flag("it has a note", lambda case: bool(case.remark.note)),
    "unmerged": Flag("the pick and the answer seem one entity, yet to be merged", awaits_merge),
    "suspect": Flag("gold may be what is wrong", _is_suspect),
    "differ": Flag("the systems give different answers", _do_differ),
    "one-right": Flag("only one of the systems is right", lambda case: bool(_only_right_one(case))),
    "all-wrong": Flag("all the systems are wrong", _are_all_wrong),
}


def values_of(value: str | float | list[str]) -> list[str]:
    return value if isinstance(value, list) else [str(value)]


def groups(run: Run, name: str, among: Bools) -> dict[str, list[int]]:
    """The pronouns with gold."""
    found = run.derived(pronoun_cases)
    return grouped({n: found[n] for n in np.flatnonzero(among & run.verdicts.known).tolist()}, name)


def grouped(cases: Mapping[int, Case], name: str) -> dict[str, list[int]]:
    """Numbered cases, by their value of an attribute as a query writes it.

    Numbers come in their own order, and other values with the largest group first.
    """
    attribute = ATTRIBUTES[name]
    by_value = defaultdict(list)
    for number, case in cases.items():
        value = attribute.value(case)
        if isinstance(value, str | list):
            for one in values_of(value):
                by_value[one].append(number)
        elif value >= FARTHEST_SHOWN + 1:
            by_value[f">{FARTHEST_SHOWN}"].append(number)
        elif not np.isnan(value):
            by_value[f"{value:g}"].append(number)
    order = sorted(by_value)
    if not attribute.is_number:
        order.sort(key=lambda value: len(by_value[value]), reverse=True)
    return {value: by_value[value] for value in order}
