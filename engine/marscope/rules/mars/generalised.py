"""The paper's generalisation of collocation match."""

from collections import Counter

from marscope.language.discourse import Discourse, Slot, slot_of
from marscope.language.lexicon import noun_senses, verb_senses
from marscope.language.phrases import Phrase
from marscope.scoring.declaring import indicator
from marscope.scoring.indicators import Finding


@indicator("GCM", "generalised CM", no=0, yes=2)
def generalised_collocation(pronoun: Phrase, candidate: Phrase, text: Discourse) -> Finding | None:
    """Collocation match with each word replaced by the WordNet unique beginner of its first sense,
    for patterns of more than the mean frequency."""
    pattern = _generalised(slot_of(pronoun), candidate.noun)
    count = text.derived(_frequent_patterns).get(pattern) if pattern else None
    if not (pattern and count):
        return None
    slot, noun = pattern
    return Finding("yes", f"the pattern “{slot.holding(noun)}” occurs {count} times")


def _generalised(slot: Slot | None, noun: str) -> tuple[Slot, str] | None:
    if slot and (verb := verb_senses(slot.verb)) and (senses := noun_senses(noun)):
        return slot._replace(verb=f"{verb.beginner} verb"), f"{senses.beginner} noun"
    return None


def _frequent_patterns(text: Discourse) -> dict[tuple[Slot, str], int]:
    counts = Counter(filter(None, (_generalised(slot_of(p), p.noun) for p in text.nominals)))
    mean = counts.total() / len(counts) if counts else 0
    return {pattern: count for pattern, count in counts.items() if count > mean}
