"""Small tools for flat arrays that hold rows of differing length."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]


def offsets_of(lengths: Array | Sequence[int]) -> Array:
    """Where each row starts, and then where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: Array, lengths: Array) -> Array:
    """`range(start, start + length)` for each row, one after another."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def row_sums(values: Array, offsets: Array) -> Array:
    """The sum of each row of integers or booleans."""
    return np.diff(offsets_of(values)[offsets])


def factorise[Key: Hashable](values: Iterable[Key]) -> tuple[list[Key], Array]:
    """The distinct values in order of appearance, and each value's index among them."""
    items = values if isinstance(values, list) else list(values)
    distinct = list(dict.fromkeys(items))
    index = {value: number for number, value in enumerate(distinct)}
    return distinct, np.fromiter(map(index.__getitem__, items), np.int32, len(items))


def components(size: int, first: Array, second: Array) -> Array:
    """For each of so many items, the lowest that these pairs connect it with."""
    labels = np.arange(size)
    while (labels[first] != labels[second]).any():
        for end in (first, second):
            np.minimum.at(labels, end, np.minimum(labels[first], labels[second]))
        labels = labels[labels]
    return labels


def mix(values: Array) -> Array:
    """Scramble 64-bit integers (the finaliser of SplitMix64)."""
    values = values.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))
