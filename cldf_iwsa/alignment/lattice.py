"""Kernels of the trained aligner, a conditional random field over alignments of two words.

A column of the sounds a and b scores `sound[a, b, 0] + place[p, q, 0]`, where p and q are their
contexts. A sound a opposite a gap between b and c scores `sound[a, b, 1] + sound[a, c, 2] +
place[p, q, 1]`. A gap that follows one in the same word adds `steps[0]`; in the other, `steps[1]`.

A run is two sounds in a row, and runs are alike if their sounds are of the same families. A column
that begins two like runs adds an entry of `echo`. That is the evidence for a shared root: without
it, many poor matches of affix and root outweigh the few good ones of root and root.
"""

import numpy as np

from .._compute.arrays import Array
from .._compute.jit import helper, kernel
from .aligner import FIRST, MATCH, SECOND
from .features import AS_NEIGHBOUR, NEIGHBOURS, VOWEL

_NEVER = np.float32(-1e30)
# An echo depends on how many of the runs' sounds are the same; on how many matches are forgone by
# shifting the words so far; and on which ends touch an edge, a boundary or a tone in either word.
ECHO_SHAPE = (3, 5, 4)
_MOST_FORGONE = ECHO_SHAPE[1] - 1
# A run is a number: from the top, two families and two symbols of 13 bits each, and two ends.
_FIELD, _ENDS = 13, 2
_FAMILIES_FROM = 2 * _FIELD + _ENDS


@helper
def _at(index: int) -> np.uint64:
    """An index that numba need not check for being negative."""
    return np.uint64(index)


@kernel
def find_contexts(kinds: Array, contexts: Array) -> None:
    """A tone or a boundary hides the vowels beyond it, as a word's edge does."""
    before = has_vowel = 0
    for position in range(len(kinds) - 1):
        kind, after = kinds[position], AS_NEIGHBOUR[kinds[position + 1]]
        before, has_vowel = before * (kind > 0), has_vowel * (kind >= VOWEL)
        contexts[position] = ((kind * NEIGHBOURS + before) * NEIGHBOURS + after) * 4 + has_vowel * 2
        before, has_vowel = AS_NEIGHBOUR[kind], has_vowel | (kind == VOWEL)
    has_vowel = 0
    for position in range(len(kinds) - 2, -1, -1):
        kind = kinds[_at(position)]
        contexts[_at(position)] += has_vowel
        has_vowel = (has_vowel | (kind == VOWEL)) * (kind >= VOWEL)


@kernel
def find_runs(symbols: Array, kinds: Array, families: Array, runs: Array) -> None:
    """Describe the run that begins at each position, and leave 0 where none does."""
    for position in range(1, len(symbols) - 2):
        if kinds[position] >= VOWEL and kinds[position + 1] >= VOWEL:
            a, b = symbols[position], symbols[position + 1]
            run = np.int64(families[a])
            for field in (np.int64(families[b]), np.int64(a), np.int64(b)):
                run = run << _FIELD | field
            opens, closes = kinds[position - 1] < VOWEL, kinds[position + 2] < VOWEL
            runs[position] = run << _ENDS | 2 * opens | closes


@helper
def are_like(run: int, other: int) -> bool:
    return (run ^ other) >> _FAMILIES_FROM == 0 and run != 0


@helper
def echo_of(run: int, other: int, i: int, j: int, height: int, width: int) -> int:
    """A flat index into `ECHO_SHAPE`, for like runs that meet in the cell (i, j) of a grid."""
    differences = (run ^ other) >> _ENDS
    same = int(differences >> _FIELD == 0) + int(differences & (2**_FIELD - 1) == 0)
    forgone = min(height, width) - min(i, j) - min(height - i, width - j)
    ends = (run | other) & (2**_ENDS - 1)
    return _at((same * ECHO_SHAPE[1] + min(forgone, _MOST_FORGONE)) * ECHO_SHAPE[2] + ends)


@kernel
def best_paths(
    symbols: Array, contexts: Array, runs: Array, offsets: Array, sound: Array, place: Array,
    steps: Array, echo: Array, first: Array, second: Array, longest: int, scores: Array,
    lengths: Array, moves: Array,
) -> None:  # fmt: skip
    """Viterbi's algorithm, which fills the last three arrays."""
    # For each cell and kind of next column: the best score so far, and the kind of its last column.
    row = np.empty((longest + 1, 2), np.float32)
    came = np.empty(((longest + 1) * (longest + 1), 3), np.int8)
    extend, switch = steps[0], steps[1]
    filled = 0
    for pair in range(len(first)):
        start_a, start_b = offsets[first[pair]], offsets[second[pair]]
        height, width = offsets[first[pair] + 1] - start_a, offsets[second[pair] + 1] - start_b
        for j in range(width):
            row[_at(j), 0] = row[_at(j), 1] = _NEVER
        for i in range(height):
            p = _at(start_a + i)
            a, next_a, here, run = symbols[p], symbols[_at(start_a + i + 1)], contexts[p], runs[p]
            # Every path starts from the two leading gaps, whose own score must not count.
            start = -(sound[0, 0, 0] + place[here, contexts[_at(start_b)], 0])
            corner, left = _NEVER if i else start, _NEVER
            for j in range(width):
                q = _at(start_b + j)
                b, next_b, there = symbols[q], symbols[_at(start_b + j + 1)], contexts[q]
                both = corner + (sound[a, b, 0] + place[here, there, 0])
                if are_like(run, runs[q]):
                    both += echo[echo_of(run, runs[q], i, j, height, width)]
                own = row[_at(j), 1] + (
                    sound[a, b, 1] + sound[a, next_b, 2] + place[here, there, 1]
                )
                other = left + (sound[b, a, 1] + sound[b, next_a, 2] + place[there, here, 1])
                corner, cell = row[_at(j), 0], _at(i * width + j)
                row[_at(j), 0], came[cell, MATCH] = _best(both, own, other)
                row[_at(j), 1], came[cell, FIRST] = _best(both, own + extend, other + switch)
                left, came[cell, SECOND] = _best(both, own + switch, other + extend)
        scores[pair] = row[width - 1, 0]
        end, cell, kind = filled, height * width - 1, MATCH
        while cell > 0:
            kind = came[_at(cell), _at(kind)]
            moves[_at(end)] = kind
            cell -= width * (kind != SECOND) + (kind != FIRST)
            end += 1
        for step in range((end - filled) // 2):
            low, high = _at(filled + step), _at(end - 1 - step)
            moves[low], moves[high] = moves[high], moves[low]
        lengths[pair], filled = end - filled, end


@helper
def _best(both: float, own: float, other: float) -> tuple[float, int]:
    top = own if own > both else both
    beaten = other > top
    return other if beaten else top, SECOND * beaten + FIRST * ((own > both) & (not beaten))


@kernel
def column_probabilities(
    symbols: Array, contexts: Array, runs: Array, offsets: Array, sound: Array, place: Array,
    steps: Array, echo: Array, first: Array, second: Array, longest: int, votes: Array,
    totals: Array, step_counts: Array,
) -> None:  # fmt: skip
    """The forward–backward algorithm, on the exponentials of the scores.

    It fills `votes` (see `Votes`) and each pair's sum over all alignments, and adds up
    how often each of the `steps` is expected.
    """
    grid = np.empty(((longest + 1) * (longest + 1), 6))  # three columns' factors, and forward sums
    row = np.empty((longest + 1, 2))
    extend, switch = np.float64(steps[0]), np.float64(steps[1])
    filled, extensions, switches = 0, 0.0, 0.0
    for pair in range(len(first)):
        start_a, start_b = offsets[first[pair]], offsets[second[pair]]
        height, width = offsets[first[pair] + 1] - start_a, offsets[second[pair] + 1] - start_b
        for j in range(width):
            row[_at(j), 0] = row[_at(j), 1] = 0
        for i in range(height):
            p = _at(start_a + i)
            a, next_a, here, run = symbols[p], symbols[_at(start_a + i + 1)], contexts[p], runs[p]
            start = np.float64(sound[0, 0, 0] * place[here, contexts[_at(start_b)], 0])
            corner, left = 0.0 if i else 1 / start, 0.0
            for j in range(width):
                q, cell = _at(start_b + j), _at(i * width + j)
                b, next_b, there = symbols[q], symbols[_at(start_b + j + 1)], contexts[q]
                both = np.float64(sound[a, b, 0] * place[here, there, 0])
                if are_like(run, runs[q]):
                    both *= echo[echo_of(run, runs[q], i, j, height, width)]
                grid[cell, 0] = both
                grid[cell, 1] = own = np.float64(
                    sound[a, b, 1] * sound[a, next_b, 2] * place[here, there, 1]
                )
                grid[cell, 2] = other = np.float64(
                    sound[b, a, 1] * sound[b, next_a, 2] * place[there, here, 1]
                )
                both, own, other = both * corner, own * row[_at(j), 1], other * left
                grid[cell, 3], grid[cell, 4], grid[cell, 5] = both, own, other
                corner = row[_at(j), 0]
                row[_at(j), 0] = both + own + other
                row[_at(j), 1] = both + own * extend + other * switch
                left = both + own * switch + other * extend
        totals[pair] = row[width - 1, 0]

        for j in range(width):
            row[_at(j), 0] = row[_at(j), 1] = 0
        corner = 1 / totals[pair]
        for i in range(height - 1, -1, -1):
            right = 0.0
            for j in range(width - 1, -1, -1):
                cell, vote, below = _at(i * width + j), _at(filled + i * width + j), row[_at(j), 1]
                both = corner + below + right
                own = corner + below * extend + right * switch
                other = corner + below * switch + right * extend
                votes[vote, MATCH] = grid[cell, 3] * both
                votes[vote, FIRST] = grid[cell, 4] * own
                votes[vote, SECOND] = grid[cell, 5] * other
                extensions += grid[cell, 4] * below + grid[cell, 5] * right
                switches += grid[cell, 4] * right + grid[cell, 5] * below
                corner = row[_at(j), 0]
                row[_at(j), 0], row[_at(j), 1] = grid[cell, 0] * both, grid[cell, 1] * own
                right = grid[cell, 2] * other
            corner = 0.0
        votes[filled, MATCH] = 0
        filled += height * width
    step_counts[0] += extensions * extend
    step_counts[1] += switches * switch
