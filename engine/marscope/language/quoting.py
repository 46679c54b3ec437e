"""The text's own words for a noun, which rules know by its lemma and reasons quote."""

from collections import defaultdict

from marscope.core.document import Form, Span
from marscope.language.agreement import name_of
from marscope.language.discourse import Discourse
from marscope.language.mentions import all_mentions
from marscope.language.phrases import Phrase, conjuncts_of
from marscope.language.shapes import is_name

WORDS_QUOTED = 4


def noun_as_written(phrase: Phrase) -> str:
    """Its head, or the heads of a coordination."""
    if phrase.form is not Form.COORDINATION:
        return phrase.head.form
    return " and ".join(word.form for word in (phrase.head, *conjuncts_of(phrase.head)))


def name_as_written(phrase: Phrase, text: Discourse) -> str:
    """Its first words, as far as they tell it from another with its noun."""
    last = min(phrase.last, phrase.head.index + WORDS_QUOTED)
    first = max(phrase.first, phrase.head.index - WORDS_QUOTED)
    words = text.prose.quote(Span(text.words[first].span.start, text.words[last].span.end))
    return words if last == phrase.last else f"{words} …"


def written_nouns(text: Discourse) -> list[str]:
    """For each mention. A name is whole, as in “Mr. Tolland”, unless two men or two women bear
    it: rules take those for one, so what they find would be false of either."""
    phrases = text.derived(all_mentions)
    names = {phrase: name for phrase in phrases if (name := _longer_name(phrase, text))}
    bearers = defaultdict(set)
    for phrase, name in names.items():
        bearers[phrase.noun, phrase.gender].add(name)
    whole = {p: name for p, name in names.items() if len(bearers[p.noun, p.gender]) == 1}
    return [whole.get(phrase) or noun_as_written(phrase) for phrase in phrases]


def without_first_names(written: str) -> str:
    """Of one of the `written_nouns`, what a count of its noun is true of."""
    return written if " and " in written else written.rpartition(" ")[2]


def _longer_name(phrase: Phrase, text: Discourse) -> str:
    if phrase.form is not Form.NOUN_PHRASE or not is_name(phrase.head):
        return ""
    first, *others = name_of(phrase.head)
    return text.prose.quote(Span(first.span.start, others[-1].span.end)) if others else ""
