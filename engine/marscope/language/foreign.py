"""Text that is not English. It gets words and sentences, but no parse."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from marscope.core.document import Prose, Spans
from marscope.core.languages import likely_language
from marscope.language.parser import cut_block, tokenise
from marscope.language.tree import Token

if TYPE_CHECKING:
    from spacy.language import Language


def unparsed(prose: Prose) -> list[Token]:
    """Every word hangs from the first of its sentence, and has no part of speech."""
    tokens: list[Token] = []
    for sentence in prose.sentences or _sentences(prose):
        root = len(tokens)
        for word in sentence:
            relation = "ROOT" if len(tokens) == root else "dep"
            tokens.append(Token(*word, "_", "X", "_", relation, root))
    return tokens


def _sentences(prose: Prose) -> Iterator[Spans]:
    nlp = _tokeniser(prose.language or likely_language(prose.text))
    for block in prose.blocks:
        for piece in cut_block(prose.text, block.span):
            doc, words = tokenise(nlp, prose.text, piece)
            for sentence in nlp(doc).sents:
                yield words[sentence.start : sentence.end]


@lru_cache
def _tokeniser(language: str) -> "Language":
    import spacy  # Takes seconds, and a warm start never gets here.

    try:
        nlp = spacy.blank(language or "xx")
    except (ImportError, AttributeError):  # spaCy lacks the language, or a library for it.
        nlp = spacy.blank("xx")
    nlp.add_pipe("sentencizer")
    return nlp
