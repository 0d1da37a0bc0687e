"""Information content: how unexpected each sound is, given two neighbours on either side."""

import numpy as np

from .._compute.arrays import Array
from .._compute.jit import helper, kernel
from ..data.wordlist import Wordlist
from .words import Words

SMOOTHING = 0.2


def information_content(words: Words) -> Array:
    """Dellert's gappy-trigram surprisal for each position, from its own language's words."""
    order, starts = words.by_language
    inventories = words.inventories
    content = np.zeros(len(words.symbols), np.float32)
    for language, first_code in enumerate(inventories.starts[:-1].tolist()):
        _fill_language(
            inventories.codes,
            words.offsets,
            order[starts[language] : starts[language + 1]],
            words.teaches,
            first_code,
            int(inventories.starts[language + 1]) - first_code,
            content,
        )
    return content


@helper
def _symbol(codes: Array, start: int, stop: int, position: int, first_code: int) -> int:
    # The gap's code, 0, doubles as the word boundary.
    return codes[position] - first_code if start < position < stop else 0


@helper
def _slot(keys: Array, key: int) -> int:
    """Where a trigram is or belongs in an open hash table; a dense one would be cubic in size."""
    slot = (key * 2654435761 >> 8) & (len(keys) - 1)
    while keys[slot] != key and keys[slot] != 0:
        slot = (slot + 1) & (len(keys) - 1)
    return slot


@kernel
def _fill_language(
    codes: Array, offsets: Array, words: Array, teaches: Array, first_code: int, size: int,
    content: Array,
) -> None:  # fmt: skip
    positions = 0
    for word in words:
        positions += offsets[word + 1] - offsets[word] + 1
    capacity = 16
    while capacity < 2 * positions:
        capacity *= 2
    keys, counts = np.zeros(capacity, np.int64), np.zeros(capacity, np.int64)
    gappy = np.zeros(3 * size * size, np.int64)  # abX, then aXc, then Xbc
    seen = np.zeros(size, np.int64)
    total = 0
    for word in words:
        start, stop = offsets[word], offsets[word + 1]
        a = b = 0
        for position in range(start + 1, stop + 2 if teaches[word] else 0):
            c = _symbol(codes, start, stop, position, first_code)
            key = (a * size + b) * size + c
            slot = _slot(keys, key)
            keys[slot] = key
            counts[slot] += 1
            gappy[a * size + b] += 1
            gappy[(size + a) * size + c] += 1
            gappy[(2 * size + b) * size + c] += 1
            seen[c] = 1
            total += 1
            a, b = b, c
    symbols = 0
    for symbol in range(size):
        symbols += seen[symbol]
    if not total:  # With nothing to learn from, all the language's sounds are equally likely.
        total, symbols = 1, size
    gappy_bonus = 3 * SMOOTHING * total / (symbols * symbols)
    for word in words:
        start, stop = offsets[word], offsets[word + 1]
        a = b = 0
        for position in range(start + 1, stop):
            c = codes[position] - first_code
            d = _symbol(codes, start, stop, position + 1, first_code)
            e = _symbol(codes, start, stop, position + 2, first_code)
            full = (
                counts[_slot(keys, (a * size + b) * size + c)]
                + counts[_slot(keys, (b * size + c) * size + d)]
                + counts[_slot(keys, (c * size + d) * size + e)]
            )
            around = (
                gappy[a * size + b]
                + gappy[(size + b) * size + d]
                + gappy[(2 * size + d) * size + e]
            )
            content[position] = -np.log(
                (full + gappy_bonus / symbols) / ((1 + SMOOTHING) * around + gappy_bonus)
            )
            a, b = b, c


def by_segment(wordlist: Wordlist, words: Words, content: Array) -> Array:
    """For each of the wordlist's segments, the sum over its symbols; NaN where it has none."""
    spelt, size = words.segment >= 0, len(wordlist.segments)
    sums = np.bincount(words.segment[spelt], content[spelt], size)
    return np.where(np.bincount(words.segment[spelt], minlength=size) > 0, sums, np.nan)
