"""The file in which a project tells its annotators how to decide."""

from pathlib import Path

from marscope.core.errors import MarscopeError, naming
from marscope.core.text import decode, unify_line_ends
from marscope.formats import html

MOST_BYTES = 1_000_000
NOT_TEXT = (".pdf", ".doc", ".docx", ".odt", ".rtf")


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in (".md", ".markdown")


def read_guidelines(path: Path) -> str:
    """Plain text or Markdown as it is written, and of a web page its prose."""
    with naming(path):
        if path.suffix.lower() in NOT_TEXT or path.stat().st_size > MOST_BYTES:
            raise MarscopeError("guidelines must be plain text, Markdown or HTML, of up to 1 MB")
        text = unify_line_ends(decode(path.read_bytes()))
        if path.suffix.lower() in (".html", ".htm"):
            return html.read(text, path.stem)[0].text
        return text
