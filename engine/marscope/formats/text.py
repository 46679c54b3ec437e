"""Bytes to text."""

import re

from charset_normalizer import from_bytes

from marscope.errors import MarscopeError

# In order of preference. Among all encodings, the library misreads short Western texts.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode(source: bytes, encoding: str | None = None) -> str:
    try:
        text = source.decode(encoding) if encoding else _likeliest(source)
    except (LookupError, UnicodeError) as error:
        raise MarscopeError(f"cannot be read as {encoding}; check --encoding") from error
    if text is None or re.search(r"[\0-\6]", text):
        raise MarscopeError(
            "not text in UTF-8, UTF-16 or Windows-1252; save it as text, or name its --encoding"
        )
    return text.removeprefix("\ufeff")


def _likeliest(source: bytes) -> str | None:
    """The library's own ranking takes UTF-8 with a few Greek letters for Windows-1252."""
    readings = from_bytes(source, cp_isolation=ENCODINGS, threshold=1)
    return next((str(r) for e in ENCODINGS for r in readings if e in r.could_be_from_charset), None)
