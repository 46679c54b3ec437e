"""Find words in a text."""

import re

from marscope.core.document import Span


def occurrences(words: str, text: str) -> list[Span]:
    """Wherever a word begins with these words, whatever their case and the spaces between them."""
    if not words.strip():
        return []
    pattern = r"(?<!\w)" + r"\s+".join(map(_either_apostrophe, words.split()))
    return [Span(*match.span()) for match in re.finditer(pattern, text, re.IGNORECASE)]


def _either_apostrophe(word: str) -> str:
    return re.sub("['’]", "['’]", re.escape(word))
