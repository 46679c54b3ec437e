"""HTML. The document's text is its prose: no markup, scripts, code blocks or navigation."""

import re
from collections import Counter
from html.parser import HTMLParser

from marscope.core.document import Document
from marscope.core.errors import FormatError
from marscope.formats.layout import TextPassage, from_passages, passage

HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
BLOCKS = HEADINGS | frozenset(
    """address article aside blockquote body button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form header hgroup hr legend li main menu nav ol p pre section
    summary table td th tr ul""".split()
)
NOT_PROSE = frozenset(
    "math nav noscript pre script select style svg template textarea title".split()
)
# How a comment, a CDATA section and a tag open, and a pattern for how each closes.
DELIMITERS = (("<!--", r"--(?:!|\s*)>"), ("<![CDATA[", r"]\s*]\s*>"), ("<", r">"))
MOST_UNCLOSED_TAGS = 10


def read(text: str, name: str) -> list[Document]:
    page = _page(text)
    return [Document(name, from_passages(page.passages)).in_language(page.language)]


def passages_of(text: str) -> list[TextPassage]:
    return _page(text).passages


def _page(text: str) -> "PageParser":
    reader = PageParser()
    reader.feed(_made_safe(text))
    reader.close()
    reader.end_block()
    return reader


def _made_safe(text: str) -> str:
    """The page, without what makes Python's parser fail or search on and on."""
    # To a browser "<![x]>" is a comment. The parser raises on it, but not on "<!_x]>".
    text = re.sub(r"<!\[(?!CDATA\[)", "<!_", text)
    # What never closes is text. For each, the parser would first search to the page's end.
    for opening, closing in DELIMITERS:
        rest = max((found.end() for found in re.finditer(closing, text)), default=0)
        text = text[:rest] + text[rest:].replace(opening, "&lt;" + opening[1:])
    return text


class PageParser(HTMLParser):
    """Any block's tag ends the passage before it, so end tags may be left out as HTML allows."""

    def __init__(self) -> None:
        super().__init__()
        self.passages: list[TextPassage] = []
        self.language: str | None = None
        self._unclosed_tags = 0
        self._pieces: list[str] = []
        # The open elements whose content is not prose. Counting them saves searching the list.
        self._hidden: list[str] = []
        self._hidden_counts: Counter[str] = Counter()
        # For each open list, the number of its last item, or None if it has bullets.
        self._lists: list[int | None] = []
        self._is_heading = False
        self._bullet = ""

    def parse_starttag(self, i: int) -> int:
        """For each tag that never closes, the parser has searched to the page's end."""
        end = super().parse_starttag(i)
        if end < 0:
            self._unclosed_tags += 1
        if self._unclosed_tags > MOST_UNCLOSED_TAGS:
            line, _ = self.getpos()
            raise FormatError(line, "many tags open and never close; end each with “>”")
        return end

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "html":
            self.language = dict(attrs).get("lang") or dict(attrs).get("xml:lang")
        if tag in BLOCKS and not self._hidden:
            self.end_block()
            self._is_heading = tag in HEADINGS or (self._is_heading and tag == "div")
        if tag in NOT_PROSE:
            self._hidden.append(tag)
            self._hidden_counts[tag] += 1
        elif self._hidden:
            return
        elif tag == "br":
            self._pieces.append(" ")
        elif tag in ("ol", "ul"):
            self._lists.append(0 if tag == "ol" else None)
        elif tag == "li":
            self._bullet = self._next_bullet()

    def handle_endtag(self, tag: str) -> None:
        if self._hidden_counts[tag]:
            self._close_hidden(tag)
        elif tag in BLOCKS and not self._hidden:
            self.end_block()
            if tag in HEADINGS:
                self._is_heading = False
            if tag in ("li", "ol", "ul"):
                self._bullet = ""
            if tag in ("ol", "ul") and self._lists:
                self._lists.pop()

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self._pieces.append(data.replace("\N{SOFT HYPHEN}", ""))

    def end_block(self) -> None:
        words = " ".join("".join(self._pieces).split())
        self._pieces = []
        if words:
            self.passages.append(passage(words, self._is_heading, self._bullet))
            self._bullet = ""

    def _next_bullet(self) -> str:
        last_number = self._lists[-1] if self._lists else None
        if last_number is None:
            return "•"
        self._lists[-1] = last_number + 1
        return f"{last_number + 1}."

    def _close_hidden(self, tag: str) -> None:
        """The elements that were left open inside it end with it."""
        closed = None
        while closed != tag:
            closed = self._hidden.pop()
            self._hidden_counts[closed] -= 1
