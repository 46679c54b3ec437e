"""What the parse says of the phrase itself."""

from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase
from marscope.language.shapes import (
    Attachment,
    Shape,
    attachment_of,
    has_clause,
    is_in_an_aside,
    shape_of,
)
from marscope.scoring.facets import Against, Bands, compound, facet, id_of, labels_of


@facet(labels_of(Shape))
def _shape(candidate: Phrase, text: Discourse) -> str:
    return id_of(shape_of(candidate))


LIGHT_NOUNS = """time way thing lot people one this that those these all some something anything
    nothing everything day year part example kind fact point problem reason idea number other
    person""".split()


@facet({f"light_{noun}": f"a word that says little by itself[: “{noun}”]" for noun in LIGHT_NOUNS})
def _light_noun(candidate: Phrase, text: Discourse) -> str | None:
    return f"light_{candidate.noun}" if candidate.noun in LIGHT_NOUNS else None


LENGTH = Bands("words", "{} word{s} long", 1, 2, 3, 5, 9)
LENGTH_WITH_CLAUSE = Bands("clause_words", "{} word{s} long, with a clause", 1, 5, 9)


@facet(LENGTH, LENGTH_WITH_CLAUSE)
def _length(candidate: Phrase, text: Discourse) -> str | None:
    if candidate.is_pronoun:
        return None
    bands = LENGTH_WITH_CLAUSE if has_clause(candidate.head) else LENGTH
    return bands.of(candidate.last - candidate.first + 1)


form = compound(
    "FORM",
    "form of the phrase",
    "Names, bare plurals, demonstratives, long phrases and light words such as “time” differ in "
    "how often a pronoun takes them up.",
    _shape,
    _light_noun,
    _length,
)


@facet(labels_of(Attachment))
def _attachment(candidate: Phrase, text: Discourse) -> str | None:
    attachment = attachment_of(candidate)
    return id_of(attachment) if attachment else None


PREPOSITIONS = "of in to with for on at about by from as like".split()


@facet({f"after_{word}": f"after “{word}”" for word in PREPOSITIONS})
def _preposition(candidate: Phrase, text: Discourse) -> str | None:
    if candidate.preposition and candidate.preposition.lower in PREPOSITIONS:
        return f"after_{candidate.preposition.lower}"
    return None


CLAUSES = {
    "main": "in a main clause",
    "joined": "in a coordinated clause",
    "relative": "in a clause that describes a noun",
    "adverbial": "in an adverbial clause",
    "reported": "in a complement clause",
    "in_appositive": Against("inside an appositive"),
    "presented": "brought in by “there is”",
}
CLAUSE_OF = {
    "ROOT": "main",
    "conj": "joined",
    "relcl": "relative",
    "acl": "relative",
    "advcl": "adverbial",
    "ccomp": "reported",
    "xcomp": "reported",
}


@facet(CLAUSES)
def _clause(candidate: Phrase, text: Discourse) -> str | None:
    if candidate.verb and candidate.verb.child("expl") and not candidate.preposition:
        return "presented"
    if is_in_an_aside(candidate):
        return "in_appositive"
    clause = candidate.head.clause
    return CLAUSE_OF.get(clause.dep) if clause else None


@facet({"describes_name": Against("only describes the name before it")})
def _description(candidate: Phrase, text: Discourse) -> str | None:
    head = candidate.head
    is_description = head.dep == "appos" and head.pos != "PROPN" and head.head.pos == "PROPN"
    return "describes_name" if is_description else None


embedding = compound(
    "NEST",
    "embedding",
    "A conjunct, an appositive or a phrase inside another is less prominent than the whole.",
    _attachment,
    _preposition,
    _clause,
    _description,
)
