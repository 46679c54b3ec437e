"""Tell a failure of the machine from a fault in a model's file, which is mended in another way."""

import errno
from collections.abc import Iterator

NO_MEMORY = "there is not enough memory; close other programs, or use the preset plus"
# PyTorch and safetensors say so only in words, which differ by device and by system.
SIGNS_OF_NO_MEMORY = ("out of memory", "allocate memory", "not enough memory")
MENDS = {
    errno.ENOSPC: "the disk is full; make room on it",
    errno.EDQUOT: "your share of the disk is full; make room in it",
    errno.EROFS: "the disk is read-only; set HF_HOME to a folder on another",
}


def machine_failure(error: BaseException) -> str | None:
    """The cause in words, if it lies with the memory, the disk or a permission."""
    for cause in _causes(error):
        words = str(cause).lower()
        if isinstance(cause, MemoryError) or any(sign in words for sign in SIGNS_OF_NO_MEMORY):
            return NO_MEMORY
        if isinstance(cause, OSError) and cause.errno in MENDS:
            return MENDS[cause.errno]
        if isinstance(cause, PermissionError) and cause.filename:
            return f"you have no permission to use {cause.filename}"
        if isinstance(cause, OSError) and cause.errno in (errno.EIO, errno.EMFILE, errno.EFBIG):
            return cause.strerror
    return None


def in_one_line(error: BaseException) -> str:
    """The library's own words for the first thing that went wrong."""
    *_, first = _causes(error)
    return str(first).strip().partition("\n")[0] or type(first).__name__


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__
