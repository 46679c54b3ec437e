"""The method of 1998: the indicators that MARS later changed, and its way of breaking ties."""

import math
from collections import Counter

from marscope.language.arguments import is_command
from marscope.language.discourse import Discourse, slot_of
from marscope.language.lexicon import document_frequencies
from marscope.language.phrases import Phrase
from marscope.language.quoting import noun_as_written
from marscope.rules.mars import indicators
from marscope.scoring.declaring import indicator
from marscope.scoring.indicators import Finding
from marscope.scoring.rules import tie_break


@indicator("FNP", "first noun phrase", no=0, yes=1)
def first_noun_phrase(pronoun: Phrase, candidate: Phrase, text: Discourse) -> Finding | None:
    """The first noun phrase of a sentence that is not an instruction is its theme."""
    is_first = candidate.head.index == text.derived(_first_heads)[candidate.sentence]
    if is_first and not is_command(candidate.head):
        return Finding("yes", "first noun phrase of its sentence")
    return None


def _first_heads(text: Discourse) -> dict[int, int]:
    """By sentence, the head of the phrase that begins first, and of those the longest."""
    backwards = sorted(text.phrases, key=lambda phrase: (-phrase.first, phrase.last))
    return {phrase.sentence: phrase.head.index for phrase in backwards}


@indicator("REI", "reiteration", no=0, once=1, more=2)
def explicit_reiteration(pronoun: Phrase, candidate: Phrase, text: Discourse) -> Finding | None:
    """A noun that recurs in the pronoun's paragraph is salient."""
    times = text.derived(_nouns_by_paragraph)[text.paragraph(pronoun), candidate.noun]
    if times < 2:
        return None
    reason = f"“{noun_as_written(candidate)}” occurs {times} times in this paragraph"
    return Finding("once" if times == 2 else "more", reason)


def _nouns_by_paragraph(text: Discourse) -> Counter[tuple[int, str]]:
    return Counter((text.paragraph(phrase), phrase.noun) for phrase in text.nominals)


@indicator("CM", "collocation match", no=0, yes=2)
def local_collocation(pronoun: Phrase, candidate: Phrase, text: Discourse) -> Finding | None:
    """In the pronoun's paragraph, the noun stands in the pronoun's place beside the same verb."""
    slot = slot_of(pronoun)
    matches = text.collocations.get((slot, candidate.noun), ()) if slot else ()
    for match in matches:
        if text.paragraph(match) == text.paragraph(pronoun):
            return Finding("yes", f"“{indicators.collocation(match)}” occurs in this paragraph")
    return None


@indicator("RD", "distance", two=0, near=1, clause=2)
def clause_distance(pronoun: Phrase, candidate: Phrase, text: Discourse) -> Finding:
    """An earlier clause of the pronoun's sentence is best, and then the sentence before."""
    distance = pronoun.sentence - candidate.sentence
    if distance > 1:
        return Finding("two", f"{distance} sentences back")
    if distance == 1:
        return Finding("near", "one sentence back")
    if candidate.head.clause is pronoun.head.clause:
        return Finding("near", "in the same clause")
    return Finding("clause", "in an earlier clause")


@indicator("TP", "term preference", no=0, yes=1)
def significant_term(pronoun: Phrase, candidate: Phrase, text: Discourse) -> Finding | None:
    """The phrase holds one of the document's ten nouns with the highest TF.IDF."""
    terms = text.derived(_significant_nouns)
    inside = [
        w.form for w in text.words[candidate.first : candidate.head.index] if w.lemma in terms
    ]
    if candidate.noun in terms or inside:
        term = noun_as_written(candidate) if candidate.noun in terms else inside[0]
        return Finding("yes", f"“{term}” is a top-ten term by TF.IDF")
    return None


def _significant_nouns(text: Discourse) -> set[str]:
    documents_with = document_frequencies()
    all_documents = documents_with[""]
    counts = Counter(phrase.noun for phrase in text.nominals)
    tf_idf = {
        noun: count * math.log(all_documents / documents_with.get(noun, 1))
        for noun, count in counts.items()
    }
    return set(sorted(tf_idf, key=tf_idf.__getitem__, reverse=True)[:10])


INDICATORS = (
    first_noun_phrase,
    indicators.indefiniteness,
    indicators.indicating_verbs,
    explicit_reiteration,
    indicators.section_heading,
    local_collocation,
    indicators.prepositional_noun_phrase,
    indicators.immediate_reference,
    indicators.sequential_instructions,
    clause_distance,
    significant_term,
)


def _precedence(pronoun: Phrase, candidate: Phrase, text: Discourse) -> int:
    """Each of these outweighs all that follow it."""
    precedence = 0
    if indicators.immediate_reference.judge(pronoun, candidate, text):
        precedence += 4
    if local_collocation.judge(pronoun, candidate, text):
        precedence += 2
    if indicators.indicating_verbs.judge(candidate, text):
        precedence += 1
    return precedence


TIES = tie_break("by IR, then CM, then IV, then recency", _precedence)
