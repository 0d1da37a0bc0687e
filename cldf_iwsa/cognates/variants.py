"""Words that one language has for one concept, and that are the same or nearly so.

Clustering goes by mean distances, so it parts two of them when only one resembles other
languages' words. They are therefore joined first.
"""

from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, factorise, offsets_of
from .._compute.jit import helper, kernel
from ..data.wordlist import Wordlist
from ..phonetics import sounds

_SEGMENTS_FOR_AN_EDIT = 3


class Spelling(NamedTuple):
    """The wordlist's `segments`, with one number for all ways to write the same sounds."""

    sounds: Array
    spoken_before: Array  # for each, how many earlier ones are no tone or boundary

    @classmethod
    def of(cls, wordlist: Wordlist) -> Spelling:
        parsed = list(map(sounds.parse, wordlist.segment_types))
        is_spoken = np.array([any(sound.is_spoken for sound in each) for each in parsed])
        return cls(
            factorise(parsed)[1][wordlist.segments], offsets_of(is_spoken[wordlist.segments])
        )


@kernel
def first_variants(
    distances: Array, limit: float, language: Array, spelling: Spelling, start: Array, stop: Array
) -> Array:
    """For each word of a concept, the first of its variants.

    Words that are not the same count as variants only at a distance under `limit`.
    """
    first, own_start = np.arange(len(language)), 0
    spoken = spelling.spoken_before[stop] - spelling.spoken_before[start]
    words = [spelling.sounds[start[word] : stop[word]] for word in range(len(language))]
    for j in range(1, len(language)):
        own_start = own_start if language[j] == language[j - 1] else j
        for i in range(own_start, j):
            if _is_within_edits(words[i], words[j], 0):
                first[j] = first[i]
        for i in range(own_start, j):
            kept, gone = min(first[i], first[j]), max(first[i], first[j])
            if (
                kept != gone
                and distances[i, j] < limit
                # A tone does not make `pa` and `ma` alike.
                and max(spoken[i], spoken[j]) >= _SEGMENTS_FOR_AN_EDIT
                and _are_alike(words[i], words[j], _SEGMENTS_FOR_AN_EDIT)
                # No chain may lead from one word to a wholly different one.
                and _are_alike(words[kept], words[gone], 2)
            ):
                for word in range(gone, j + 1):
                    first[word] = kept if first[word] == gone else first[word]
    return first


@helper
def _are_alike(a: Array, b: Array, segments_for_an_edit: int) -> bool:
    return bool(_is_within_edits(a, b, max(len(a), len(b)) // segments_for_an_edit))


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
