"""What tells one rule or search from another, so that what it found can be reused."""

import hashlib
import uuid
from typing import Any


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()


def unique() -> str:
    """For what may do something else the next time. Nothing that was kept has this digest."""
    return uuid.uuid4().hex


def name_of(code: Any) -> str:
    """A function or a class of the package is known by its name, since the key of an analysis has
    the package's source. Nothing is known of any other."""
    if not str(code.__module__).startswith("marscope."):
        return unique()
    return f"{code.__module__}.{getattr(code, '__qualname__', '')}"
