"""Names for the kinds of array that the engine passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

# In an array of indices: no anaphor, phrase or row. NumPy would take it for the last element, so
# such an array is used through `look_up`, or after a mask.
NOTHING = -1


def look_up(values: Array, indices: Ints, missing: Any = NOTHING) -> Array:
    """`values[indices]`, with `missing` wherever the index is NOTHING."""
    if not len(values):
        return np.full(len(indices), missing, values.dtype)
    return np.where(indices == NOTHING, missing, values.take(indices, mode="clip"))


def ends_of(links: Ints) -> Ints:
    """Where following the links from each element ends. A circle ends at its first element."""
    lowest = np.arange(len(links))
    ends = np.where(links == NOTHING, lowest, links)
    for _ in range(len(links).bit_length()):  # Each round doubles the links that were followed.
        lowest = np.minimum(lowest, lowest[ends])
        ends, before = ends[ends], ends
        if np.array_equal(ends, before):
            break
    return np.asarray(lowest[ends])
