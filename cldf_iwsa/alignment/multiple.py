"""Multiple alignments that agree best with the pairwise alignments of their words.

A set's distinct words are sorted by length, and each is paired with some near it and a few far
off. Each pair votes for its columns. The words then join the alignment one by one, each where
it gains most votes, and are taken out and put back until none moves.
"""

from functools import cache

import numpy as np

from .._compute.arrays import Array, offsets_of, ranges
from .._compute.jit import inner_loop, kernel
from .._compute.parallel import Workers
from ..data.traces import Traces
from ..pairwise.pairs import Pairs
from .aligner import FIRST, MATCH, SECOND, Aligner, Votes
from .features import AS_NEIGHBOUR

# How far apart, in a set's order, two words are that vote.
_NEAR = 24
_STRIDES = np.unique(np.append(np.arange(1, _NEAR), _NEAR * 1.4 ** np.arange(20)).astype(np.int64))
_CELLS_IN_JOB = 400_000
_MOST_CELLS_IN_SET = 8_000_000
_MATCH_WEIGHT = 4.0
_PASSES = 3
_TIE_BREAK = 1e-6
_NO_VOTES = Votes(np.zeros((0, 3), np.float32), np.zeros(1, np.int64), np.zeros(0, np.float32))


def align_sets(aligner: Aligner, sets: Array, workers: Workers) -> Traces:
    """Align the aligner's sequences. `sets` numbers each one's set, leaving no number out."""
    sequences = aligner.sequences
    lengths, identities = sequences.lengths, aligner.identities
    order = np.lexsort((identities, -lengths, sets))
    is_new = np.ones(len(order), bool)
    is_new[1:] = (np.diff(sets[order]) != 0) | (np.diff(identities[order]) != 0)
    words = order[is_new].astype(np.int32)
    twin = np.empty(len(order), np.int64)
    twin[order] = words[np.cumsum(is_new) - 1]

    sizes = np.bincount(sets[words])
    starts = offsets_of(sizes)
    cells = np.add.reduceat((lengths[words] + 1) ** 2, starts[:-1])
    strides = np.minimum(
        np.maximum(_MOST_CELLS_IN_SET // cells, 1), np.searchsorted(_STRIDES, sizes)
    )
    later = np.repeat(starts[1:], sizes) - np.arange(len(words))
    partners = np.minimum(np.searchsorted(_STRIDES, later), np.repeat(strides, sizes))
    pair_starts = offsets_of(partners)
    own = np.repeat(np.arange(len(words)), partners)
    pairs = Pairs(words[own], words[own + _STRIDES[ranges(partners * 0, partners)]])
    aligner.learn_from(pairs)

    offsets = sequences.spelt.offsets
    broad_kinds = AS_NEIGHBOUR[sequences.kinds]
    column_at, widths = np.zeros(offsets[-1], np.int32), np.zeros(len(sizes), np.int32)

    def align_some(job: tuple[int, int]) -> None:
        start, stop = job
        low, high = pair_starts[starts[[start, stop]]]
        some = Pairs(pairs.first[low:high], pairs.second[low:high])
        _merge(
            starts[start : stop + 1], words, offsets, broad_kinds, pair_starts, _STRIDES,
            *(aligner.votes(some) if high > low else _NO_VOTES), _MATCH_WEIGHT, _PASSES, column_at,
            widths[start:stop],
        )  # fmt: skip

    firsts = np.unique(offsets_of(cells * strides)[:-1] // _CELLS_IN_JOB, return_index=True)[1]
    bounds = [*firsts.tolist(), len(sizes)]
    workers.run(align_some, list(zip(bounds, bounds[1:], strict=False)), "Aligning")
    return Traces.in_columns(column_at[ranges(offsets[twin] + 1, lengths)], lengths, widths[sets])


def align_one_set(aligner: Aligner) -> Array:
    """For each position of a few distinct words, of which the first is longest, its column."""
    sequences = aligner.sequences
    words, pairs, pair_starts = _all_pairs(len(sequences))
    offsets = sequences.spelt.offsets
    column_at = np.zeros(offsets[-1], np.int32)
    _merge(
        np.array([0, len(words)]), words, offsets, AS_NEIGHBOUR[sequences.kinds], pair_starts,
        _STRIDES, *(aligner.votes(pairs) if len(words) > 1 else _NO_VOTES), _MATCH_WEIGHT, _PASSES,
        column_at, np.zeros(1, np.int32),
    )  # fmt: skip
    return column_at


@cache
def _all_pairs(size: int) -> tuple[Array, Pairs, Array]:
    assert size <= _NEAR
    words = np.arange(size, dtype=np.int32)
    first, second = np.triu_indices(size, 1)
    return words, Pairs(words[first], words[second]), offsets_of(size - 1 - words)


@kernel
def _merge(
    starts: Array, words: Array, offsets: Array, kinds: Array, pair_starts: Array, strides: Array,
    votes: Array, cell_starts: Array, trust: Array, match_weight: float, passes: int,
    column_at: Array, widths: Array,
) -> None:  # fmt: skip
    """Fill `column_at` and `widths` for the sets that `starts` marks off in `words`."""
    first_pair = pair_starts[starts[0]]
    gains, came = np.empty(0, np.float32), np.empty(0, np.int8)
    for set_ in range(len(widths)):
        low, high = starts[set_], starts[set_ + 1]
        longest = offsets[words[low] + 1] - offsets[words[low]] - 1
        # A column keeps its number while others come and go; `order` lists the present ones.
        room = longest * (high - low + 1)
        state = np.zeros((5, room + 1), np.int32)
        order, spare, rank, members, column_kind = state[0], state[1], state[2], state[3], state[4]
        width, placed, unmoved, unused = 0, low, 0, 0
        for turn in range((high - low) * (1 + passes * (high - low > 2))):
            index = low + turn % (high - low)
            start = offsets[words[index]]
            height = offsets[words[index] + 1] - start
            if index < placed:
                for position in range(start + 1, start + height):
                    members[column_at[position]] -= 1
            placed = max(placed, index + 1)
            kept = 0
            for place in range(width):
                if members[order[place]]:
                    spare[kept] = order[place]
                    kept += 1
                    rank[order[place]] = kept
            if len(came) < height * (kept + 1):
                came = np.empty(2 * height * (kept + 1), np.int8)
                gains = np.empty(3 * len(came), np.float32)

            for place in range(kept + 1):
                for i in range(height):
                    cell = 3 * (place * height + i)
                    is_like = place > 0 and column_kind[spare[place - 1]] == kinds[start + i]
                    gains[cell + MATCH] = _TIE_BREAK if is_like else -_TIE_BREAK
                    gains[cell + FIRST] = gains[cell + SECOND] = 0
            for stride in range(len(strides)):
                if strides[stride] >= high - low:
                    break
                for is_first in range(2):
                    other = index + strides[stride] * (2 * is_first - 1)
                    pair = pair_starts[max(min(index, other), low)] + stride
                    if low <= other < placed and pair < pair_starts[min(index, other) + 1]:
                        _add_votes(
                            votes, cell_starts[pair - first_pair], is_first, height,
                            offsets[words[other]], offsets[words[other] + 1], column_at, rank,
                            kept, trust[pair - first_pair], match_weight, gains,
                        )  # fmt: skip
            width = _best_way(gains, came, height, kept)

            i, place, has_moved = height - 1, kept, turn < high - low
            for target in range(width - 1, -1, -1):
                move = came[place * height + i]
                if move == FIRST:
                    column = column_at[start + i]
                    if turn < high - low or members[column]:
                        while members[unused] or _is_held(
                            column_at, start, i, turn < high - low, unused
                        ):
                            unused = (unused + 1) % room
                        column = unused
                    column_kind[column] = kinds[start + i]
                else:
                    place -= 1
                    column = spare[place]
                if move != SECOND:
                    has_moved |= column != column_at[start + i]
                    column_at[start + i] = column
                    members[column] += 1
                    i -= 1
                order[target] = column
            unmoved = 0 if has_moved else unmoved + 1
            if unmoved >= high - low - 1 and placed == high:
                break

        widths[set_] = width
        for place in range(width):
            rank[order[place]] = place
        for index in range(low, high):
            for position in range(offsets[words[index]] + 1, offsets[words[index] + 1]):
                column_at[position] = rank[column_at[position]]


@inner_loop
def _is_held(column_at: Array, start: int, sounds: int, is_new: bool, column: int) -> bool:
    """Whether one of a word's first sounds may yet return to this column."""
    for position in range(start + 1, start + 1 + (0 if is_new else sounds)):  # noqa: SIM110
        if column_at[position] == column:
            return True
    return False


@inner_loop
def _add_votes(
    votes: Array, grid: int, is_first: int, height: int, start: int, stop: int, column_at: Array,
    rank: Array, columns: int, trust: float, match_weight: float, gains: Array,
) -> None:  # fmt: skip
    """Add what the word from `start` to `stop` says of each move at each column."""
    own, other = (FIRST, SECOND) if is_first else (SECOND, FIRST)
    down, across = (stop - start, 1) if is_first else (1, height)
    position = start
    for place in range(columns + 1):
        is_here = position + 1 < stop and rank[column_at[position + 1]] == place
        position += is_here
        joined, weight = (MATCH, np.float32(match_weight) * trust) if is_here else (own, trust)
        skipped = trust if is_here else np.float32(0)
        for i in range(height):
            vote = np.uint64(grid + i * down + (position - start) * across)
            cell = 3 * (place * height + i)
            gains[np.uint64(cell + MATCH)] += weight * votes[vote, np.uint64(joined)]
            gains[np.uint64(cell + FIRST)] += trust * votes[vote, np.uint64(own)]
            gains[np.uint64(cell + SECOND)] += skipped * votes[vote, np.uint64(other)]


@inner_loop
def _best_way(gains: Array, came: Array, height: int, columns: int) -> int:
    """Fill `came` with the best move into each cell, and return the length of the best way.

    A sound joins a column (MATCH) or founds one (FIRST), or the word skips a column (SECOND).
    """
    gains[0] = 0
    for place in range(columns + 1):
        for i in range(place == 0, height):
            cell = place * height + i
            best, move = -np.inf, MATCH
            if place and i:
                best = gains[3 * (cell - height - 1)] + gains[3 * cell + MATCH]
            if i and gains[3 * (cell - 1)] + gains[3 * cell + FIRST] > best:
                best, move = gains[3 * (cell - 1)] + gains[3 * cell + FIRST], FIRST
            if place and gains[3 * (cell - height)] + gains[3 * cell + SECOND] > best:
                best, move = gains[3 * (cell - height)] + gains[3 * cell + SECOND], SECOND
            gains[3 * cell], came[cell] = best, move
    length, cell = 0, (columns + 1) * height - 1
    while cell:
        cell -= height * (came[cell] != FIRST) + (came[cell] != SECOND)
        length += 1
    return length
