"""Where a review was left. It is a convenience, so a failure to keep it is passed over."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from marscope.folders import data_folder, write_atomically

VERSION = 1


class Bookmark(NamedTuple):
    digest: str
    offset: int


def load_bookmark(paths: Sequence[Path]) -> Bookmark | None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads(_file(paths).read_bytes())
        if stored["version"] == VERSION:
            return Bookmark(str(stored["digest"]), int(stored["offset"]))
    return None


def save_bookmark(paths: Sequence[Path], bookmark: Bookmark) -> None:
    with suppress(OSError):
        write_atomically(
            _file(paths), json.dumps({"version": VERSION, **bookmark._asdict()}).encode()
        )


def _file(paths: Sequence[Path]) -> Path:
    name = hashlib.sha256(b"\0".join(bytes(path.resolve()) for path in paths)).hexdigest()[:32]
    return data_folder() / "bookmarks" / f"{name}.json"
