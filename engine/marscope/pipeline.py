"""From prose to its analysis, through both layers of the cache."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from marscope import cache
from marscope.document import Document, Prose
from marscope.mars.analysis import Analysis, analyse
from marscope.mars.discourse import Discourse
from marscope.mars.settings import Method
from marscope.progress import Progress, Reached, silent, unwatched
from marscope.syntax.model import DEFAULT_MODEL, find_model
from marscope.syntax.parser import Parser
from marscope.syntax.tree import Token

# About how the time for a new document divides between spaCy and the rules.
PARSING_SHARE = 0.85


# Loading takes a second or two, which a program that resolves text after text must not repeat.
_parser = lru_cache(maxsize=1)(Parser)


class Pipeline:
    """Loads the parser only if some text has not been parsed before."""

    def __init__(self, model: str = DEFAULT_MODEL, progress: Progress = silent) -> None:
        self.progress = progress
        self.model = find_model(model, progress)

    def analyses(self, documents: Sequence[Document], method: Method) -> Iterator[Analysis]:
        total, done = sum(len(document.text) for document in documents) or 1, 0
        for document in documents:

            def reached(offset: float, task: str = document.id, base: int = done) -> None:
                self.progress(f"Analysing {task}", (base + offset) / total)

            reached(0)
            yield self._analyse(document.prose, method, reached)
            done += len(document.text)

    def _analyse(self, prose: Prose, method: Method, reached: Reached) -> Analysis:
        key = cache.analysis_key(cache.parse_key(prose, self.model), method)
        if analysis := cache.load_analysis(key):
            return analysis
        tokens = self.parse(prose, lambda offset: reached(offset * PARSING_SHARE))
        parsed = len(prose.text) * PARSING_SHARE
        analysis = analyse(
            Discourse(prose, tokens),
            method,
            lambda offset: reached(parsed + offset * (1 - PARSING_SHARE)),
        )
        cache.save_analysis(key, analysis)
        return analysis

    def parse(self, prose: Prose, reached: Reached = unwatched) -> list[Token]:
        key = cache.parse_key(prose, self.model)
        if (tokens := cache.load_parse(key)) is None:
            tokens = _parser(self.model).parse(prose, reached)
            cache.save_parse(key, tokens)
        return tokens
