"""Pack a method, with its rules' very code, for a worker."""

import io
import sys
from functools import lru_cache
from typing import Any

import cloudpickle  # Unlike pickle, it can send a function that no module holds.

from marscope.core.errors import MarscopeError
from marscope.scoring.preset import Method

CACHED_FUNCTION = type(lru_cache(len))


class Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        """cloudpickle sends a function under @cache by its name, and a worker has no rule file
        in which to look that up."""
        if isinstance(thing, CACHED_FUNCTION) and not _is_importable(thing.__module__):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)


def _is_importable(module: str) -> bool:
    return module in sys.modules and module != "__main__"


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def packed(method: Method) -> bytes:
    file = io.BytesIO()
    try:
        Packer(file).dump(method)
    except Exception as error:
        raise MarscopeError(
            f"a rule uses something that cannot be sent to workers ({error}); "
            "leave out --jobs and --scheduler"
        ) from error
    return file.getvalue()
