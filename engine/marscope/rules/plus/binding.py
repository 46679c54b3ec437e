"""How the phrase stands to the pronoun in the parse."""

from itertools import product

from marscope.core.pronouns import Gender
from marscope.language.agreement import gender_of
from marscope.language.arguments import Role
from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase
from marscope.language.shapes import Binding, binding_of, neighbours_of
from marscope.language.tree import Word
from marscope.rules.mars.filters import SAME_ENTITY, known_coargument
from marscope.scoring.entity_filters import DisjointFilter
from marscope.scoring.facets import Against, For, compound, facet, id_of, quoting_facet
from marscope.scoring.indicators import Finding

CASES = {"possessive": "a possessive", "subject": "a subject", "object": "a non-subject"}


def _case(pronoun: Phrase) -> str:
    if pronoun.is_possessive:
        return "possessive"
    return "subject" if pronoun.role is Role.SUBJECT else "object"


AGAINST = (Binding.NO_BINDER, Binding.CONTAINER, Binding.COARGUMENT)
FOR = (Binding.BINDER, Binding.OWNER)


def _label(binding: Binding, case: str) -> str:
    if binding in AGAINST:
        return Against(binding.value)
    if binding in FOR:
        return For(binding.value)
    return f"{binding}[, for {CASES[case]}]"


BINDINGS = {
    f"{id_of(binding)}_for_{case}": _label(binding, case)
    for binding, case in product(Binding, CASES)
}


@facet(BINDINGS)
def _binding(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    found = binding_of(pronoun, candidate)
    return f"{id_of(found)}_for_{_case(pronoun)}" if found else None


@quoting_facet({"disjoint": Against("its noun is used beside the pronoun, for something else")})
def _disjoint_noun(pronoun: Phrase, candidate: Phrase, text: Discourse) -> Finding | None:
    """In "Tom met him" and "its lid", no earlier Tom or lid is meant either. But Mr. Tolland
    may meet Mrs. Tolland."""
    for word in text.derived(_neighbours)[pronoun]:
        if word.lemma == candidate.noun and word is not candidate.head:
            if {gender_of(word), candidate.gender} == {Gender.MASCULINE, Gender.FEMININE}:
                return None
            return Finding("disjoint", f"“{word.form}” beside the pronoun names something else")
    return None


def _neighbours(text: Discourse) -> dict[Phrase, list[Word]]:
    return {pronoun: neighbours_of(pronoun) for pronoun in text.pronouns}


binding = compound(
    "BIND",
    "binding",
    "Where the phrase stands in the pronoun's sentence: a possessive favours its clause's subject, "
    "and a plain pronoun shuns the other arguments of its verb.",
    _binding,
    _disjoint_noun,
)

ROLE_IDS = {role: id_of(role) for role in Role}
ROLES = {role: f"a {role}" for role in Role} | {
    Role.INDIRECT_OBJECT: "an indirect object",
    Role.PREPOSITIONAL: "a preposition's object",
    Role.NONE: "a phrase with no role",
}
SENTENCES = {"here": "its own sentence", "earlier": "a later sentence"}
TRANSITIONS = {
    f"{ROLE_IDS[role]}_{place}_for_{case}": (
        f"{ROLES[role]}, taken up by {CASES[case]}[ in {SENTENCES[place]}]"
    )
    for role, case, place in product(Role, CASES, SENTENCES)
}


@facet(TRANSITIONS)
def _transition(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str:
    place = "here" if candidate.sentence == pronoun.sentence else "earlier"
    return f"{ROLE_IDS[candidate.role]}_{place}_for_{_case(pronoun)}"


RANKS = {"subject": "subject", "object": "object", "lesser": "minor role"}
PLACES = {
    "same_for_main": "in the main clause[ of its own sentence]",
    "same_for_other": "[in its own sentence]",
    "last_for_main": "in the main clause of the next sentence",
    "last_for_other": "in the next sentence",
    "further_for_main": "in a main clause further on",
    "further_for_other": "further on",
}
CONTINUATIONS = {
    f"{rank}_{place}": f"[{RANKS[rank]}, taken up ]{PLACES[place]}"
    for rank, place in product(RANKS, PLACES)
}
RANK_OF = {Role.SUBJECT: "subject", Role.OBJECT: "object"}
PLACE_OF = {0: "same", 1: "last"}


@facet(CONTINUATIONS)
def _continuation(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str:
    """The subject of a main clause carries on from the sentence before."""
    rank = RANK_OF.get(candidate.role, "lesser")
    place = PLACE_OF.get(pronoun.sentence - candidate.sentence, "further")
    is_main = pronoun.role is Role.SUBJECT and pronoun.verb and pronoun.verb.head is pronoun.verb
    return f"{rank}_{place}_for_{'main' if is_main else 'other'}"


PARALLELS = {
    "both_copular": "the verb of both is “be”",
    "last_object": "the last third-person object",
    "last_subject": "the last third-person subject",
}


@facet(PARALLELS)
def _parallel(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    verbs = [phrase.verb and phrase.verb.lemma for phrase in (pronoun, candidate)]
    if pronoun.role is candidate.role is Role.SUBJECT and verbs == ["be", "be"]:
        return "both_copular"
    last = text.derived(_last_in_each_role)[pronoun]
    if pronoun.role is Role.OBJECT and last.get(Role.OBJECT) is candidate.head:
        return "last_object"
    return "last_subject" if last.get(Role.SUBJECT) is candidate.head else None


def _last_in_each_role(text: Discourse) -> dict[Phrase, dict[Role, Word]]:
    """For each pronoun, the head of the last phrase before it that has each role."""
    found = {}
    last: dict[Role, Word] = {}
    for phrase in text.phrases:
        if phrase.is_pronoun:
            found[phrase] = dict(last)
        last[phrase.role] = phrase.head.role_bearer
    return found


transition = compound(
    "ROLE",
    "pair of roles",
    "The candidate's role together with the pronoun's, within a sentence and across sentences.",
    _transition,
    _continuation,
    _parallel,
)


def _coargument(pronoun: Phrase, candidate: Phrase, text: Discourse) -> str | None:
    if pronoun.verb and candidate is text.derived(_known_coarguments)[pronoun]:
        return f"another argument of “{pronoun.verb.form}”"
    return None


def _known_coarguments(text: Discourse) -> dict[Phrase, Phrase | None]:
    return {pronoun: known_coargument(pronoun, text) for pronoun in text.pronouns}


disjoint_arguments = DisjointFilter(
    "disjoint",
    "disjoint arguments",
    "In “He feeds him”, the two pronouns stand for two entities.",
    _coargument,
    known_coargument,
    SAME_ENTITY,
)
