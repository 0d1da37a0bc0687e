"""Information-weighted global alignment of many word pairs, sixteen side by side.

Words are rows of flat arrays, each led by a gap (see `Words`). A column of positions p and q
scores `table[across[p] + down[q] - origin]`, times the quadratic mean of the two weights, or
times the one weight if the other side is a gap. Pairs run fastest when sorted by length.
"""

from typing import Any

# ruff: noqa: I001
import numpy as np

from .._compute.arrays import Array
from .._compute.jit import helper, kernel
from .._compute.lanes import (
    LANES,
    floats,
    gather,
    ints,
    lane_numbers,
    largest,
    load,
    maximum,
    minimum,
    sqrt,
    store,
    where,
)

DIAGONAL, UP, LEFT = 0, 1, 2


@helper
def _locate(offsets: Array, words: Array, batch: int) -> tuple[Any, Any]:
    """The starts and lengths of sixteen words; past the end, the last word repeats."""
    word = gather(words, minimum(lane_numbers() + batch, len(words) - 1))
    start = gather(offsets, word)
    return start, gather(offsets, word + 1) - start - 1


@helper
def _pack(
    codes: Array, weights: Array, start: Any, length: Any, packed: Array, scaled: Array
) -> int:
    """Lay sixteen words side by side; the shorter ones repeat their last sound."""
    longest = largest(length)
    for i in range(longest + 1):
        position = start + minimum(length, i)
        store(packed, i * LANES, gather(codes, position))
        store(scaled, i * LANES, gather(weights, position))
    return longest


@kernel
def align(
    across: Array, down: Array, origin: int, weights: Array, offsets: Array, longest: int,
    table: Array, first: Array, second: Array, trace: bool,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """The score and the number of columns of each pair's best alignment, and with `trace` those
    columns: rows of two positions, pair after pair. Ties prefer a match, then a gap in `second`.
    """
    pairs = len(first)
    scores = np.empty(pairs + LANES, np.float32)
    lengths = np.empty(pairs + LANES, np.int32)
    room = 0
    for pair in range(pairs if trace else 0):
        a, b = first[pair], second[pair]
        room += offsets[a + 1] - offsets[a] + offsets[b + 1] - offsets[b]
    path = np.empty((room, 2), np.int32)
    filled = 0

    side = (longest + 1) * LANES
    codes_a, codes_b = np.empty(side, np.int32), np.empty(side, np.int32)
    weights_a, weights_b = np.empty(side, np.float32), np.empty(side, np.float32)
    insertions, best = np.empty(side, np.float32), np.empty(side, np.float32)
    steps = np.empty(side, np.int32)
    moves = np.empty(side * (longest + 1), np.int32)

    for batch in range(0, pairs, LANES):
        start_a, length_a = _locate(offsets, first, batch)
        start_b, length_b = _locate(offsets, second, batch)
        height = _pack(across, weights, start_a, length_a, codes_a, weights_a)
        width = _pack(down, weights, start_b, length_b, codes_b, weights_b)
        stride = (width + 1) * LANES

        score, count = floats(0), ints(0)
        store(best, 0, score)
        store(steps, 0, count)
        for j in range(LANES, stride, LANES):
            weight = load(weights_b, j)
            insertion = gather(table, load(codes_a, 0) - origin + load(codes_b, j)) * weight
            score, count = score + insertion, count + 1
            store(insertions, j, insertion)
            store(weights_b, j, weight * weight * 0.5)
            store(best, j, score)
            store(steps, j, count)
            store(moves, j, ints(LEFT))

        final_score, final_count = score, count
        for i in range(1, height + 1):
            code, weight = load(codes_a, i * LANES) - origin, load(weights_a, i * LANES)
            deletion = gather(table, code + load(codes_b, 0)) * weight
            half_square = weight * weight * 0.5
            corner, corner_count = load(best, 0), load(steps, 0)
            score, count = corner + deletion, corner_count + 1
            store(best, 0, score)
            store(steps, 0, count)
            store(moves, i * stride, ints(UP))
            last_column = where(length_a == i, length_b * LANES, -1)
            for j in range(LANES, stride, LANES):
                above, above_count = load(best, j), load(steps, j)
                match = gather(table, code + load(codes_b, j))
                diagonal = corner + match * sqrt(half_square + load(weights_b, j))
                up, left = above + deletion, score + load(insertions, j)
                goes_up = up > diagonal
                score = maximum(up, diagonal)
                goes_left = left > score
                score = maximum(left, score)
                count = where(goes_left, count, where(goes_up, above_count, corner_count)) + 1
                store(best, j, score)
                store(steps, j, count)
                if trace:
                    move = where(goes_left, LEFT, where(goes_up, ints(UP), DIAGONAL))
                    store(moves, i * stride + j, move)
                final_score = where(last_column == j, score, final_score)
                final_count = where(last_column == j, count, final_count)
                corner, corner_count = above, above_count
        store(scores, batch, final_score)
        store(lengths, batch, final_count)

        for lane in range(min(LANES, pairs - batch) if trace else 0):
            a, b = first[batch + lane], second[batch + lane]
            gap_a, gap_b = offsets[a], offsets[b]
            i, j = offsets[a + 1] - gap_a - 1, offsets[b + 1] - gap_b - 1
            for column in range(filled + lengths[batch + lane] - 1, filled - 1, -1):
                taken = moves[np.uint64(i * stride + j * LANES + lane)]
                uses_a, uses_b = taken != LEFT, taken != UP
                path[np.uint64(column), 0] = gap_a + i * uses_a
                path[np.uint64(column), 1] = gap_b + j * uses_b
                i, j = i - uses_a, j - uses_b
            filled += lengths[batch + lane]
    return scores[:pairs], lengths[:pairs], path[:filled]


@kernel
def local_scores(
    across: Array, down: Array, origin: int, weights: Array, offsets: Array, longest: int,
    table: Array, first: Array, second: Array, gap: float,
) -> Array:  # fmt: skip
    """Each pair's best stretch (Smith–Waterman), under mean weights and one gap score."""
    scores = np.empty(len(first) + LANES, np.float32)
    side = (longest + 1) * LANES
    codes_a, codes_b = np.empty(side, np.int32), np.empty(side, np.int32)
    weights_a, weights_b = np.empty(side, np.float32), np.empty(side, np.float32)
    best = np.empty(side, np.float32)
    for batch in range(0, len(first), LANES):
        start_a, length_a = _locate(offsets, first, batch)
        start_b, length_b = _locate(offsets, second, batch)
        height = _pack(across, weights, start_a, length_a, codes_a, weights_a)
        width = _pack(down, weights, start_b, length_b, codes_b, weights_b)
        top = floats(0)
        for j in range(width + 1):
            store(best, j * LANES, top)
        for i in range(1, height + 1):
            code, weight = load(codes_a, i * LANES) - origin, load(weights_a, i * LANES)
            last_column = where(length_a >= i, length_b * LANES, 0)
            score = corner = floats(0)
            for j in range(LANES, (width + 1) * LANES, LANES):
                above = load(best, j)
                match = gather(table, code + load(codes_b, j)) * (weight + load(weights_b, j))
                score = maximum(maximum(corner + match * 0.5, 0), maximum(above, score) + gap)
                store(best, j, score)
                top = where(last_column >= j, maximum(top, score), top)
                corner = above
        store(scores, batch, top)
    return scores[: len(first)]


@kernel
def count_columns(
    across: Array, down: Array, origin: int, weights: Array, path: Array, counts: Array
) -> None:
    """Add each column to the flat table `counts`, with its combined weight."""
    for column in range(len(path)):
        p, q = np.uint32(path[column, 0]), np.uint32(path[column, 1])
        # A gap's own weight is 0.
        share = np.float32(0.5) if weights[p] * weights[q] > 0 else np.float32(1)
        combined = np.sqrt(share * (weights[p] * weights[p] + weights[q] * weights[q]))
        counts[np.uint32(across[p] + down[q] - origin)] += combined
