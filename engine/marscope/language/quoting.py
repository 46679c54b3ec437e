"""The text's own words for a noun, which rules know by its lemma and reasons quote."""

from collections import defaultdict

from marscope.core.document import Form, Span
from marscope.language.agreement import name_of
from marscope.language.discourse import Discourse
from marscope.language.mentions import all_mentions
from marscope.language.phrases import Phrase, conjuncts_of
from marscope.language.shapes import is_name


def noun_as_written(phrase: Phrase) -> str:
    """Its head, or the heads of a coordination."""
    if phrase.form is not Form.COORDINATION:
        return phrase.head.form
    return " and ".join(word.form for word in (phrase.head, *conjuncts_of(phrase.head)))


def written_nouns(text: Discourse) -> list[str]:
    """For each mention. A name is whole, as in “Mr. Tolland”, unless there is a Mrs. Tolland too:
    what a rule counts under one noun would then be false of either."""
    phrases = text.derived(all_mentions)
    names = {phrase: name for phrase in phrases if (name := _longer_name(phrase, text))}
    bearers = defaultdict(set)
    for phrase, name in names.items():
        bearers[phrase.noun].add(name)
    whole = {phrase: name for phrase, name in names.items() if len(bearers[phrase.noun]) == 1}
    return [whole.get(phrase) or noun_as_written(phrase) for phrase in phrases]


def _longer_name(phrase: Phrase, text: Discourse) -> str:
    if phrase.form is not Form.NOUN_PHRASE or not is_name(phrase.head):
        return ""
    first, *others = name_of(phrase.head)
    return text.prose.quote(Span(first.span.start, others[-1].span.end)) if others else ""
