"""Tell gold that has only some kinds of entity, such as people, by what it leaves out."""

import re
from collections.abc import Sequence

from marscope.core.document import Entity

ARTICLE = re.compile(r"\b(?:the|an?)\b", re.IGNORECASE)
IT = re.compile(r"\bit(?:s|self)?\b", re.IGNORECASE)
# A text with fewer is too short to tell.
FEWEST_ARTICLES, FEWEST_ITS = 50, 5
LEAST_SHARE = 1 / 3


def seems_selective(text: str, entities: Sequence[Entity]) -> bool:
    """Gold with many singletons marks a phrase whether or not anything refers to it. If it still
    leaves out many noun phrases, and many an "it", then it chooses them by what they stand for."""
    singletons = sum(len(entity.mentions) == 1 for entity in entities)
    if not entities or singletons < LEAST_SHARE * len(entities):
        return False
    starts = {mention.spans[0].start for entity in entities for mention in entity.mentions}

    def leaves_out_many(words: re.Pattern[str], fewest: int) -> bool:
        left_out = [word.start() not in starts for word in words.finditer(text)]
        return len(left_out) >= fewest and sum(left_out) >= LEAST_SHARE * len(left_out)

    return leaves_out_many(ARTICLE, FEWEST_ARTICLES) and leaves_out_many(IT, FEWEST_ITS)
