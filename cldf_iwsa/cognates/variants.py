"""Words that one language has for one concept, and that are the same or nearly so.

Clustering goes by mean distances, so it parts two of them when only one resembles other
languages' words. They are therefore joined first.
"""

import numpy as np

from .._compute.arrays import Array
from .._compute.jit import helper, kernel

_SEGMENTS_FOR_AN_EDIT = 3


@kernel
def first_variants(
    distances: Array, limit: float, language: Array, segments: Array, start: Array, stop: Array
) -> Array:
    """For each word of a concept, the first that a chain of variants links it to.

    Words that are not the same count as variants only at a distance under `limit`.
    """
    first = np.arange(len(language))
    for i in range(len(language)):
        for j in range(i + 1, len(language)):
            if language[j] != language[i]:
                break
            a, b = segments[start[i] : stop[i]], segments[start[j] : stop[j]]
            most = max(len(a), len(b)) // _SEGMENTS_FOR_AN_EDIT if distances[i, j] < limit else 0
            if first[i] != first[j] and _is_within_edits(a, b, most):
                kept, gone = min(first[i], first[j]), max(first[i], first[j])
                for word in range(gone, len(first)):
                    first[word] = kept if first[word] == gone else first[word]
    return first


@helper
def _is_within_edits(a: Array, b: Array, most: int) -> bool:
    if abs(len(a) - len(b)) > most:
        return False
    row = np.arange(len(b) + 1)
    for i in range(len(a)):
        corner, row[0] = row[0], i + 1
        least = row[0]
        for j in range(len(b)):
            corner, row[j + 1] = (
                row[j + 1],
                min(corner + (a[i] != b[j]), row[j] + 1, row[j + 1] + 1),
            )
            least = min(least, row[j + 1])
        if least > most:
            return False
    return bool(row[-1] <= most)
