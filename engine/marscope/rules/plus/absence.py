"""The terms of the candidate "no antecedent". Each facet is shown all the pronoun's candidates."""

from marscope.core.pronouns import FAMILY_OF, Family, Number
from marscope.language.arguments import SUBJECTS, Role
from marscope.language.discourse import Discourse
from marscope.language.phrases import OTHER_PERSONS, Phrase
from marscope.language.profiles import PEOPLE, may_be_called, profiles
from marscope.language.shapes import Binding, binding_of
from marscope.language.ungendered import lone_people
from marscope.language.uses_of_it import Predicate, Use, predicate_of, use_of
from marscope.scoring.facets import Against, Bands, For, compound, facet, id_of, labels_of

FORMS = {
    "subject": "[the pronoun is a subject]",
    "possessive": "the pronoun is a possessive",
    "reflexive": Against("the pronoun is a reflexive"),
    "emphatic": "the pronoun only adds stress",
    "other": "[the pronoun is not a subject]",
}


@facet(FORMS)
def _form(pronoun: Phrase, candidates: list[Phrase], text: Discourse) -> str:
    if pronoun.is_reflexive:
        return "emphatic" if pronoun.head.dep in ("appos", "npadvmod") else "reflexive"
    if pronoun.is_possessive:
        return "possessive"
    return "subject" if pronoun.role is Role.SUBJECT else "other"


UNFIT = {
    "nothing_fits": For("no candidate can be what the pronoun stands for"),
    "loose_fit": For("the candidates agree only loosely, if at all"),
}
NEAREST = Bands(
    "nearest",
    "the nearest phrase that agrees is {} sentence{s} back",
    *(0, 1, 2, 4),
    zero="the nearest phrase that agrees is in this sentence",
)
BOUND = (Binding.COARGUMENT, Binding.CONTAINER)


@facet(UNFIT, NEAREST)
def _best_fit(pronoun: Phrase, candidates: list[Phrase], text: Discourse) -> str | None:
    known, family = text.derived(profiles), FAMILY_OF[pronoun.head.lower]
    outcome = "nothing_fits"
    for candidate in reversed(candidates):
        is_lone = candidate in text.derived(lone_people)[pronoun]
        if not (is_lone or may_be_called(family, candidate, known[candidate])):
            continue
        if binding_of(pronoun, candidate) in BOUND:
            continue
        if is_lone or family in known[candidate].fits:
            return NEAREST.of(pronoun.sentence - candidate.sentence)
        outcome = "loose_fit"
    return outcome


CHOICES = Bands("choices", "{} noun phrase{s} to choose from", 1, 2, 4, 8)


@facet(CHOICES)
def _choices(pronoun: Phrase, candidates: list[Phrase], text: Discourse) -> str | None:
    known, family = text.derived(profiles), FAMILY_OF[pronoun.head.lower]
    return CHOICES.of(sum(family in known[c].fits and not c.is_pronoun for c in candidates))


OTHER_REFERENTS = {
    "ahead": For("the pronoun comes before a main subject that agrees with it"),
    "split": For("two people are named apart just before, and no plural"),
}


@facet(OTHER_REFERENTS)
def _other_referent(pronoun: Phrase, candidates: list[Phrase], text: Discourse) -> str | None:
    known, family = text.derived(profiles), FAMILY_OF[pronoun.head.lower]
    subject = _later_main_subject(pronoun, text)
    if subject and not subject.is_pronoun and family in known[subject].fits:
        return "ahead"
    if text.derived(lone_people)[pronoun]:
        return None
    near = [phrase for phrase in candidates if pronoun.sentence - phrase.sentence <= 1]
    if family is not Family.THEY or any(phrase.number is Number.PLURAL for phrase in near):
        return None
    people = {p.noun for p in near if p.gender or known[p].semantic_class in PEOPLE} - {"it"}
    return "split" if len(people) > 1 else None


def _later_main_subject(pronoun: Phrase, text: Discourse) -> Phrase | None:
    """If the pronoun is in a phrase or clause that opens its sentence."""
    path = [pronoun.head, *pronoun.head.ancestors()]
    if len(path) < 3:
        return None
    *_, below_root, root = path
    if below_root.dep not in ("advcl", "prep"):
        return None
    subject = root.child(*SUBJECTS)
    if subject and subject.index > pronoun.head.index:
        return text.phrase_headed_by(subject)
    return None


TALK = Bands(
    "talk",
    "{} use{s} of “I”, “we” or “you” in the last 60 words",
    *(0, 1, 3, 6),
    zero="[no “I”, “we” or “you” in the last 60 words]",
)
TALK_REACH = 60


@facet(TALK)
def _talk(pronoun: Phrase, candidates: list[Phrase], text: Discourse) -> str | None:
    """In talk, much that is meant is seen or understood, and never named."""
    before = text.words[max(pronoun.head.index - TALK_REACH, 0) : pronoun.head.index]
    return TALK.of(sum(word.lower in OTHER_PERSONS and word.pos == "PRON" for word in before))


absence = compound(
    "NONE",
    "no antecedent",
    "“No antecedent” gains where no candidate fits the pronoun, and where the pronoun may point "
    "ahead or stand for two.",
    _form,
    _best_fit,
    _choices,
    _other_referent,
    _talk,
    # Corpora have few pronouns with little or nothing to choose from, so fitting needs a start.
    nothing_fits=8,
    ahead=1,
    reflexive=-1,
    choices_1=-1.5,
    choices_2=-0.75,
)


@facet({id_of(use): For(use.value) for use in Use})
def _use(pronoun: Phrase, candidates: list[Phrase], text: Discourse) -> str | None:
    use = use_of(pronoun.head, text.words) if pronoun.head.lower == "it" else None
    return id_of(use) if use else None


@facet(labels_of(Predicate))
def _predicate(pronoun: Phrase, candidates: list[Phrase], text: Discourse) -> str | None:
    predicate = predicate_of(pronoun.head) if pronoun.head.lower == "it" else None
    return id_of(predicate) if predicate else None


empty_it = compound(
    "USE",
    "use of it",
    "An “it” of the weather, the time, an idiom or a later clause stands for no noun phrase, and "
    "one that is “regretted” or “happens” often stands for a clause.",
    _use,
    _predicate,
    # Fitting starts from what grammar says, since corpora have few instances of each.
    weather=6,
    time=5,
    ambient=5,
    idiom=5,
    extraposed=4.5,
    impersonal=3,
    cleft=4,
    explaining=2,
    clausal=5,
)
