"""From prose to its analysis, through both layers of the cache."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from marscope import cache
from marscope.document import Document
from marscope.mars.analysis import Analysis, analyse
from marscope.mars.discourse import Discourse
from marscope.mars.settings import Method
from marscope.neural.encoding import encoder_name, require_extra
from marscope.progress import Progress, Reached, silent, unwatched
from marscope.syntax.model import DEFAULT_MODEL, find_model
from marscope.syntax.parser import Parser
from marscope.syntax.tree import Token
from marscope.syntax.ud import from_trees

if TYPE_CHECKING:
    from marscope.neural.encoder import Encoder

# About how much of a new document's time has gone when it is parsed, and when it is encoded.
SHARES, NEURAL_SHARES = (0.8, 0.8), (0.15, 0.95)


# Loading takes a second or two, which a program that resolves text after text must not repeat.
_parser = lru_cache(maxsize=1)(Parser)


class Pipeline:
    """Loads the parser only if some text has not been parsed before. With no `model`, it takes
    each file's own trees."""

    def __init__(self, model: str | None = DEFAULT_MODEL, progress: Progress = silent) -> None:
        self.progress = progress
        self.model = find_model(model, progress) if model is not None else None

    def analyses(self, documents: Sequence[Document], method: Method) -> Iterator[Analysis]:
        total, done = sum(len(document.text) for document in documents) or 1, 0
        for document in documents:

            def reached(offset: float, task: str = document.id, base: int = done) -> None:
                self.progress(f"Analysing {task}", (base + offset) / total)

            reached(0)
            yield self._analyse(document, method, reached)
            done += len(document.text)

    def discourse(self, document: Document, reached: Reached = unwatched) -> Discourse:
        return Discourse(document.prose, self.parse(document, reached))

    def parse(self, document: Document, reached: Reached = unwatched) -> list[Token]:
        if self.model is None:
            return from_trees(document)
        key = self._parse_key(document)
        if (tokens := cache.load_parse(key)) is None:
            tokens = _parser(self.model).parse(document.prose, reached)
            cache.save_parse(key, tokens)
        return tokens

    def _parse_key(self, document: Document) -> str:
        parser = self.model.fingerprint if self.model else repr(document.trees)
        return cache.parse_key(document.prose, parser)

    def _analyse(self, document: Document, method: Method, reached: Reached) -> Analysis:
        key = cache.analysis_key(self._parse_key(document), method)
        if analysis := cache.load_analysis(key):
            return analysis
        size = len(document.text)
        parsed, encoded = NEURAL_SHARES if method.is_neural else SHARES

        def stage(start: float, end: float) -> Reached:
            return lambda at: reached(start * size + at * (end - start))

        text = self.discourse(document, stage(0, parsed))
        if method.is_neural:
            self.encode(document, text, stage(parsed, encoded))
        analysis = analyse(text, method, stage(encoded, 1))
        cache.save_analysis(key, analysis)
        return analysis

    def encode(self, document: Document, text: Discourse, reached: Reached = unwatched) -> None:
        """Give the text the language model's reading of it."""
        key = cache.encoding_key(self._parse_key(document))
        if (encoding := cache.load_encoding(key)) is None:
            if not _encoder.cache_info().currsize:
                self.progress("Loading the language model; the first time, 500 MB to fetch", None)
            encoding = _encoder(encoder_name()).encode(text, reached)
            cache.save_encoding(key, encoding)
        text.encoding = encoding


@lru_cache(maxsize=1)
def _encoder(name: str) -> "Encoder":
    require_extra()
    from marscope.neural.encoder import Encoder

    return Encoder(name)
