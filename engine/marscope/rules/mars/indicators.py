"""The fourteen antecedent indicators of MARS (sections 1 and 2.2.1 of the paper).

Each declares its outcomes with their scores, and returns the outcome with its evidence.
"""

import numpy as np

from marscope.core.arrays import Ints
from marscope.language.arguments import Role, is_imperative, is_purpose_opener
from marscope.language.discourse import Discourse, slot_of
from marscope.language.phrases import Phrase
from marscope.language.quoting import noun_as_written
from marscope.rules.mars import counting
from marscope.scoring.decisions import Decisions
from marscope.scoring.declaring import indicator, live_indicator
from marscope.scoring.indicators import Finding
from marscope.scoring.tables import Column

INDICATING_VERBS = frozenset(
    """analyse analyze assess check consider cover deal define describe develop discuss examine
    explore highlight identify illustrate investigate outline present report review show study
    summarise summarize survey synthesise synthesize""".split()
)
CONNECTIVES = frozenset({"and", "or", "before", "after", "until", "then", ","})
OBLIQUENESS = {Role.SUBJECT: "subject", Role.OBJECT: "object", Role.INDIRECT_OBJECT: "indirect"}
DISTANCES = (
    Finding("same", "in the same sentence"),
    Finding("one", "one sentence back"),
    Finding("two", "two sentences back"),
)


@indicator("OBL", "obliqueness", other=-1, indirect=0, object=1, subject=2)
def obliqueness(candidate: Phrase, text: Discourse) -> Finding:
    """Subjects rank first, then direct objects, then indirect objects, then the rest."""
    if candidate.role not in OBLIQUENESS:
        return Finding("other", "neither subject nor object of a verb")
    verb = f" of “{candidate.verb.form}”" if candidate.verb else ""
    return Finding(OBLIQUENESS[candidate.role], candidate.role + verb)


@indicator("INDEF", "indefiniteness", no=0, yes=-1)
def indefiniteness(candidate: Phrase, text: Discourse) -> Finding | None:
    """A phrase with no definite article, demonstrative or possessive is less likely, unless its
    whole paragraph does without them."""
    if candidate.is_definite or text.paragraph(candidate) not in text.paragraphs_with_definites:
        return None
    return Finding("yes", "its noun has no “the”, “this” or possessive")


@indicator("IV", "indicating verbs", no=0, yes=1)
def indicating_verbs(candidate: Phrase, text: Discourse) -> Finding | None:
    """The first noun phrase after a verb such as “discuss”, “check” or “show” is a likely topic."""
    verb = text.verb_before(candidate)
    if verb and verb.lemma in INDICATING_VERBS:
        return Finding("yes", f"first noun phrase after “{verb.form}”")
    return None


@live_indicator(
    "REI",
    "reiteration",
    reads_answers=True,
    prepare=counting.paragraphs,
    no=(0, ""),
    once=(1, "“{head}” is mentioned twice in this paragraph"),
    more=(2, "“{head}” is mentioned three times or more in this paragraph"),
)
def lexical_reiteration(decisions: Decisions, rows: Ints, column: Column) -> Ints:
    """A noun that recurs in the pronoun's paragraph is salient. Pronouns already resolved to it
    count as the noun."""
    return np.clip(counting.mentions_in_paragraph(decisions, rows, column) - 1, 0, 2)


@indicator("SH", "section heading", no=0, yes=1)
def section_heading(pronoun: Phrase, candidate: Phrase, text: Discourse) -> Finding | None:
    """A noun that occurs in the heading of the pronoun's section is what the section is about."""
    if candidate.noun in text.heading_nouns(pronoun):
        return Finding("yes", f"“{noun_as_written(candidate)}” is in the section's heading")
    return None


@indicator("CM", "collocation match", no=0, yes=2)
def collocation_match(pronoun: Phrase, candidate: Phrase, text: Discourse) -> Finding | None:
    """Somewhere in the document, the noun stands in the pronoun's place beside the same verb."""
    slot = slot_of(pronoun)
    if slot and (matches := text.collocations.get((slot, candidate.noun))):
        match = matches[0]
        return Finding("yes", f"“{collocation(match)}” occurs in sentence {match.sentence + 1}")
    return None


def collocation(phrase: Phrase) -> str:
    """Its noun and its verb, as the text has them."""
    assert phrase.verb
    noun, verb = noun_as_written(phrase), phrase.verb.form
    if phrase.preposition:
        verb += f" {phrase.preposition.form}"
    return f"{noun} … {verb}" if phrase.head.index < phrase.verb.index else f"{verb} … {noun}"


@indicator("PNP", "prepositional NP", no=0, yes=-1)
def prepositional_noun_phrase(candidate: Phrase, text: Discourse) -> Finding | None:
    """A phrase inside a prepositional phrase is less likely."""
    if candidate.preposition:
        return Finding("yes", "inside a prepositional phrase")
    return None


@indicator("IR", "immediate reference", no=0, yes=2)
def immediate_reference(pronoun: Phrase, candidate: Phrase, text: Discourse) -> Finding | None:
    """In “(you) press the button and (you) hold it”, the first verb's object is the antecedent."""
    if candidate.sentence != pronoun.sentence or not _both_objects(pronoun, candidate):
        return None
    first, second = candidate.verb, pronoun.verb
    if not (first and second and is_imperative(first) and is_imperative(second)):
        return None
    between = text.words[candidate.head.index + 1 : second.index]
    connectives = [word.lower for word in between if word.lower in CONNECTIVES]
    if not connectives:
        return None
    pattern = f"{first.form} … {connectives[-1]} {second.form} {pronoun.head.form}"
    return Finding("yes", f"the object in “{pattern}”")


@indicator("SI", "sequential instructions", no=0, yes=2)
def sequential_instructions(pronoun: Phrase, candidate: Phrase, text: Discourse) -> Finding | None:
    """In “To turn on the printer, … To program it, …”, the first object is the antecedent."""
    if candidate.sentence == pronoun.sentence or not _both_objects(pronoun, candidate):
        return None
    first, second = candidate.verb, pronoun.verb
    if not (first and second and all(is_purpose_opener(v, text.words) for v in (first, second))):
        return None
    pattern = f"To {first.form} … To {second.form} {pronoun.head.form}"
    return Finding("yes", f"the object in “{pattern}”")


def _both_objects(pronoun: Phrase, candidate: Phrase) -> bool:
    return pronoun.role is candidate.role is Role.OBJECT and pronoun.verb is not candidate.verb


@indicator("RD", "distance", further=-1, two=0, one=1, same=2)
def referential_distance(pronoun: Phrase, candidate: Phrase, text: Discourse) -> Finding:
    """The fewer sentences back, the better."""
    distance = pronoun.sentence - candidate.sentence
    if distance < len(DISTANCES):
        return DISTANCES[distance]
    return Finding("further", f"{distance} sentences back")


@indicator("TP", "term preference", no=0, yes=1)
def term_preference(candidate: Phrase, text: Discourse) -> Finding | None:
    """The document's ten most frequent noun phrases are its terms."""
    if candidate.noun in text.terms:
        return Finding("yes", f"“{noun_as_written(candidate)}” is a top-ten term of this text")
    return None


@indicator("BP", "boost pronoun", no=0, yes=1)
def boost_pronoun(candidate: Phrase, text: Discourse) -> Finding | None:
    """What has been called by a pronoun is in focus, and leads on to its noun phrase."""
    return Finding("yes", "a pronoun, so already in focus") if candidate.is_pronoun else None


@indicator("SP", "syntactic parallelism", no=0, yes=1)
def syntactic_parallelism(pronoun: Phrase, candidate: Phrase, text: Discourse) -> Finding | None:
    """A candidate with the pronoun's own syntactic role is more likely."""
    if candidate.role is pronoun.role is not Role.NONE:
        return Finding("yes", "has the same role as the pronoun")
    return None


@live_indicator(
    "FC",
    "frequent candidates",
    reads_answers=False,
    no=(0, ""),
    yes=(1, "“{head}” is one of the three most frequent candidates"),
)
def frequent_candidates(decisions: Decisions, rows: Ints, column: Column) -> Ints:
    """The three noun phrases most often in the document's candidate sets are its spine."""
    ranks = decisions.sets.derived(counting.noun_ranks)
    return np.where(ranks[decisions.tables.row_noun[rows]] < 3, 1, 0)
