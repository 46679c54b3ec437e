"""What each pronoun stands for, as far as the links are likely, and which mention names that."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from marscope.core.arrays import NOTHING, ends_of
from marscope.core.document import Form
from marscope.core.pronouns import FAMILY_OF
from marscope.language.discourse import Discourse
from marscope.language.epithets import epithets
from marscope.language.mentions import all_mentions, mention_numbers
from marscope.language.phrases import Phrase
from marscope.language.profiles import may_be_called, profiles
from marscope.language.shapes import is_name
from marscope.language.tree import Word
from marscope.pipeline.answers import confidence_of
from marscope.rewriting.capitals import is_given_name
from marscope.rewriting.wordings import bearer_of, content_of, proper_name
from marscope.scoring.chains import Chains

# A wrong name does more harm than a pronoun, so an answer must be more likely right than wrong.
MIN_CONFIDENCE = 0.5
# It does more harm than a plain noun too, so each link from that noun to the name must have this.
LIKELY_LINK = 0.8
# A longer name than this has often taken in its neighbours.
LONGEST_FULL_NAME = 3


class Referents(NamedTuple):
    """`antecedents` has the noun phrase of each pronoun that may be replaced. `chains` has, for a
    noun phrase, all those that likely links join it to, in the order of the text."""

    antecedents: Mapping[Word, Phrase]
    chains: Mapping[Phrase, Sequence[Phrase]]

    def naming_mention(self, pronoun: Word, text: Discourse) -> Phrase | None:
        """Its antecedent, or an earlier mention that says better who that is. A later name
        would give away what the text has yet to tell."""
        antecedent = self.antecedents.get(pronoun)
        if antecedent is None or antecedent.form is not Form.NOUN_PHRASE:
            return antecedent
        family, profile_of = FAMILY_OF[pronoun.lower], text.derived(profiles)
        earlier = [
            mention
            for mention in self.chains.get(antecedent, ())
            if mention.head.index < pronoun.index
            and may_be_called(family, mention, profile_of[mention])
        ]
        return best_named(antecedent, earlier, text)


def referents_in(text: Discourse, chains: Chains, min_confidence: float) -> Referents:
    mentions = list(text.derived(all_mentions))
    syntax = chains.analysis.syntax
    antecedents = {
        mentions[pronoun].head: mentions[chains.antecedents[pronoun]]
        for pronoun in chains.analysis.tables.anaphor_phrase.tolist()
        if chains.antecedents[pronoun] != NOTHING
        and confidence_of(pronoun, chains) >= min_confidence
    }
    is_likely = chains.confidences >= max(LIKELY_LINK, min_confidence)
    links = np.where(is_likely, chains.links, NOTHING)
    numbers = text.derived(mention_numbers)
    for epithet, name in epithets(text).items():
        links[numbers[epithet]] = numbers[name]
    ends = ends_of(links)
    by_end: dict[int, list[Phrase]] = defaultdict(list)
    for number in sorted(set(syntax.noun_phrases.tolist())):
        if not mentions[number].is_pronoun:
            by_end[ends[number]].append(mentions[number])
    return Referents(antecedents, {noun: chain for chain in by_end.values() for noun in chain})


def best_named(mention: Phrase, chain: Sequence[Phrase], text: Discourse) -> Phrase:
    """For "the scientist" or "Curie", that is "Marie Curie". Another description would be no
    better than its own, and is often of another thing."""
    nouns = [other for other in (mention, *chain) if other.form is Form.NOUN_PHRASE]
    # The tagger takes "Freezer" in a heading for a name, where the text has "the freezer".
    common = {noun.noun for noun in nouns if not is_name(noun.head)}
    names = [noun for noun in nouns if is_name(noun.head) and noun.noun not in common]
    has_name = is_name(mention.head) or is_given_name(mention.head)
    first = mention if has_name else next(iter(names), None)
    return _in_full(first, names, text) if first else mention


def _in_full(name: Phrase, names: Sequence[Phrase], text: Discourse) -> Phrase:
    """A name of one word gives way to the commonest of those that have more beside that word."""
    own = text.derived(_name_words, name.head)
    if len(own) > 1:
        return name
    wordings = [text.derived(_name_words, other.head) for other in names]
    fuller = Counter(words for words in wordings if own < words and len(words) <= LONGEST_FULL_NAME)
    # The last to be so worded, since the first may be in a heading's capitals.
    mention_with = dict(zip(wordings, names, strict=True))
    return mention_with[max(fuller, key=fuller.__getitem__)] if fuller else name


def _name_words(text: Discourse, head: Word) -> frozenset[str]:
    return content_of(proper_name(bearer_of(head, text), text))
