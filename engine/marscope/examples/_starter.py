"""My rules for marscope. Each time this file is saved, the app shows what they fix and break."""

from marscope import Discourse, Finding, Phrase, indicator


# An indicator has an id, a name, and a score for each of its outcomes.
# The first outcome stands when the function returns None.
@indicator("MINE", "opens its sentence", no=0, yes=1)
def opens_its_sentence(pronoun: Phrase, candidate: Phrase, text: Discourse) -> Finding | None:
    """What a sentence begins with is often what it is about."""
    if candidate.first == text.sentence_of(candidate)[0].index:
        return Finding("yes", "it opens its sentence")
    return None


# A filter rules a candidate out, by returning the reason. To try it, remove the # signs.
#
# from marscope import candidate_filter
#
# @candidate_filter("FAR", "too far back")
# def too_far_back(pronoun, candidate, text):
#     if pronoun.sentence - candidate.sentence > 2:
#         return "more than two sentences back"

# This kind of rule scores the row "no antecedent", which the presets plus and neural have.
#
# from marscope import no_antecedent
#
# @no_antecedent("ALONE", "no noun before", no=0, yes=3)
# def no_noun_before(pronoun, candidates, text):
#     if all(candidate.is_pronoun for candidate in candidates):
#         return Finding("yes", "only pronouns come before it")

# What a rule can ask:
#
# Phrase      .head .verb .preposition      words; the last two may be None
#             .noun                         the head's lemma
#             .first .last .sentence        numbers, from 0
#             .role                         "subject", "direct object", "possessor", ...
#             .number .gender               "singular", "feminine", ..., or None
#             .is_pronoun .is_definite .is_possessive .is_reflexive
# Word        .form .lower .lemma .pos .tag .dep .index .sentence
#             .head .children .child("det") .ancestors()      a root is its own head
# Discourse   .words .phrases .pronouns .words_of(phrase) .sentence_of(phrase) .paragraph(phrase)
#             .entity(candidate, before=pronoun)      has .mentions .name .gender .number .type
