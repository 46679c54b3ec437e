"""A clause as the antecedent of a demonstrative."""

from marscope.language.mentions import Kind
from marscope.language.uses_of_it import Predicate
from marscope.rules.mentions.questions import Conditions, array_facet, in_bands, labelled, which
from marscope.rules.mentions.traits import Traits, code
from marscope.scoring.facets import Bands, compound

CLAUSES = {
    "likeliest": "the likeliest clause for the anaphor to stand for",
    "second": "the second likeliest clause for the anaphor to stand for",
}


@array_facet(CLAUSES)
def _clause(anaphor: Traits, candidate: Traits) -> Conditions:
    return {
        "likeliest": anaphor.clauses[:, 0] == candidate.number,
        "second": anaphor.clauses[:, 1] == candidate.number,
    }


LENGTH = Bands("words", "[a clause ]{} word{s} long", 1, 3, 6, 12, 24)


@array_facet(LENGTH)
def _length_of_clause(anaphor: Traits, candidate: Traits) -> Conditions:
    words = candidate.last - candidate.first + 1
    return in_bands(LENGTH, words, candidate.kind == code(Kind.CLAUSE))


GAP = Bands("gap", "{} word{s} since the clause ended", 0, 2, 4, 8, 16)


@array_facet(GAP)
def _gap(anaphor: Traits, candidate: Traits) -> Conditions:
    words = anaphor.first - candidate.last - 1
    return in_bands(GAP, words, candidate.kind == code(Kind.CLAUSE))


SAID = labelled(Predicate, "said", "[a clause, and ]{}")


@array_facet(SAID)
def _said_of_clause(anaphor: Traits, candidate: Traits) -> Conditions:
    return which(SAID, anaphor.predicate, candidate.kind == code(Kind.CLAUSE))


clause = compound(
    "CLAUSE",
    "clause as antecedent",
    "“This” and “that” may stand for what a clause has just said.",
    _clause,
    _length_of_clause,
    _gap,
    _said_of_clause,
)
