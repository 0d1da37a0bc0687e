"""The evidence in each aligned pair of words, and the network that weighs it.

One layer reads each alignment column. Its sums over the columns join features of the whole pair
as the input of a second network. A pair's own columns are left out of the counts that support it,
so that a chance match cannot confirm itself.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..jit import kernel
from ..lanes import LANES, floats, load, maximum, rough_log2, store
from . import positions
from .network import ROWS, Network, layer, logistic, predict, scratch_for

_COUNTS = ("in cognates", "in other pairs", "of the rarer symbol", "of the commoner symbol")
COLUMN_FEATURES = (
    *positions.FEATURES,
    *(f"sounds {name}" for name in _COUNTS),
    *(f"contexts {name}" for name in _COUNTS),
    "all columns of cognates", "all columns of other pairs", "prior", "weighted prior",
    "previous prior", "next prior", "same sound", "outer gap",
)  # fmt: skip
PAIR_FEATURES = (
    "score", "relative score", "local score", "relative local score", "shorter length",
    "longer length", "columns", "cognate share", "pairs of the languages", "same language",
    "mean relative score", "best run", "lesser self-score", "greater self-score", "earlier",
    "identical",
)  # fmt: skip
_PAIRS_IN_BLOCK = 32


class Channel(NamedTuple):
    """One way to spell the words, with the places of its tile's table (see `Layout`)."""

    across: Array
    down: Array
    origin: int
    width: int
    size: int


class WordArrays(NamedTuple):
    offsets: Array
    language: Array
    teaches: Array
    symbols: Array
    features: Array
    weights: Array
    selves: Array


@kernel
def first_beliefs(
    words: WordArrays, first: Array, second: Array, scores: Array, local: Array
) -> tuple[Array, Array]:
    """A rough probability for each pair, to count its columns by; and 1 if it may be counted."""
    belief, taught = np.empty(len(first), np.float32), np.empty(len(first), np.float32)
    for pair in range(len(first)):
        a, b = first[pair], second[pair]
        relative = (scores[pair] + local[pair]) / (words.selves[a] + words.selves[b])
        belief[pair] = logistic(7 * (relative - 0.25))
        taught[pair] = words.teaches[a] and words.teaches[b]
    return belief, taught


@kernel
def tabulate(
    channel: Channel, partner_rows: Array, lengths: Array, path: Array,
    belief: Array, taught: Array,
) -> Array:  # fmt: skip
    """For each two symbols of a tile, the four `_COUNTS`."""
    table = np.zeros((channel.size, 4), np.float32)
    column = 0
    for pair in range(len(lengths)):
        cognate = belief[pair] * taught[pair]
        for _ in range(lengths[pair]):
            p, q = np.uint32(path[column, 0]), np.uint32(path[column, 1])
            cell = np.uint32(channel.across[p] + channel.down[q] - channel.origin)
            table[cell, 0] += cognate
            table[cell, 1] += taught[pair] - cognate
            column += 1
    width = channel.width
    column_sums = np.empty(width, np.float32)
    for partner in range(len(partner_rows) - 1):
        rows = range(partner_rows[partner], partner_rows[partner + 1])
        for x in range(width):
            column_sums[x] = 0
        for row in rows:
            row_sum = np.float32(0)
            for x in range(width):
                row_sum += table[row * width + x, 0]
                column_sums[x] += table[row * width + x, 0]
            table[row * width, 3] = row_sum
        for row in rows:
            row_sum = table[row * width, 3]
            for x in range(width):
                table[row * width + x, 2] = min(row_sum, column_sums[x])
                table[row * width + x, 3] = max(row_sum, column_sums[x])
    return table


@kernel
def weigh(
    words: WordArrays, sounds: Channel, contexts: Channel, sound_counts: Array,
    context_counts: Array,
    prior: Array, first: Array, second: Array, scores: Array, local: Array, lengths: Array,
    path: Array, belief: Array, taught: Array, first_partner: int, partners: int,
    column_layer: Array, network: Network, record: bool,
) -> tuple[Array, Array, Array, Array]:  # fmt: skip
    """Each pair's log odds and each partner's mean probability; with `record`, the features too."""
    pairs, units = len(first), column_layer.shape[1]
    # For each partner: pairs, cognates, columns of cognates, columns of others, relative scores.
    sums = np.zeros((partners, 5), np.float32)
    most_columns = 0
    for pair in range(pairs):
        a, b = first[pair], second[pair]
        partner, cognate = words.language[b] - first_partner, belief[pair] * taught[pair]
        sums[partner, 0] += taught[pair]
        sums[partner, 1] += cognate
        sums[partner, 2] += cognate * lengths[pair]
        sums[partner, 3] += (taught[pair] - cognate) * lengths[pair]
        sums[partner, 4] += taught[pair] * 2 * scores[pair] / (words.selves[a] + words.selves[b])
        most_columns = max(most_columns, lengths[pair])

    logits = np.empty(pairs, np.float32)
    all_columns = np.empty((len(path) if record else 0, len(COLUMN_FEATURES)), np.float32)
    all_pairs = np.empty((pairs if record else 0, len(PAIR_FEATURES)), np.float32)
    room = _PAIRS_IN_BLOCK * most_columns + ROWS
    columns = np.zeros((room, len(COLUMN_FEATURES)), np.float32)
    hidden = np.empty((room, units), np.float32)
    inputs = np.zeros((_PAIRS_IN_BLOCK + ROWS, len(PAIR_FEATURES) + units), np.float32)
    scratch = scratch_for(network, _PAIRS_IN_BLOCK)
    stride, pair_stride = len(COLUMN_FEATURES), inputs.shape[1]
    done = 0
    for block in range(0, pairs, _PAIRS_IN_BLOCK):
        size, filled = min(_PAIRS_IN_BLOCK, pairs - block), 0
        for member in range(size):
            pair = block + member
            a, b, length = first[pair], second[pair], lengths[pair]
            partner, cognate = words.language[b] - first_partner, belief[pair] * taught[pair]
            other = taught[pair] - cognate
            all_cognate = sums[partner, 2] - cognate * np.float32(length) + np.float32(4)
            all_other = sums[partner, 3] - other * np.float32(length) + np.float32(4)
            previous = run = best_run = np.float32(0)
            same, first_match, last_match = 0, length, -1
            for step in range(length):
                row = np.uint32(filled + step)
                p, q = np.uint32(path[done + row, 0]), np.uint32(path[done + row, 1])
                store(
                    columns,
                    row * stride,
                    load(words.features, p * LANES) + load(words.features, q * LANES),
                )
                cell = np.uint32(sounds.across[p] + sounds.down[q] - sounds.origin)
                context = np.uint32(contexts.across[p] + contexts.down[q] - contexts.origin)
                for place, table, index in (
                    (16, sound_counts, cell),
                    (20, context_counts, context),
                ):
                    columns[row, place] = table[index, 0] - cognate + np.float32(0.25)
                    columns[row, place + 1] = table[index, 1] - other + np.float32(0.5)
                    columns[row, place + 2] = table[index, 2] - cognate + np.float32(1)
                    columns[row, place + 3] = table[index, 3] - cognate + np.float32(1)
                columns[row, 24], columns[row, 25] = all_cognate, all_other
            for step in range(length):
                row = np.uint32(filled + step)
                p, q = np.uint32(path[done + row, 0]), np.uint32(path[done + row, 1])
                place = row * stride + LANES
                store(columns, place, rough_log2(maximum(load(columns, place), 0.125)))
                score = prior[np.uint32(sounds.across[p] + sounds.down[q] - sounds.origin)]
                is_same = words.symbols[p] == words.symbols[q]
                columns[row, 26] = score
                columns[row, 27] = score * (words.weights[p] + words.weights[q])
                columns[row, 28], columns[row, 29] = previous, 0
                if step:
                    columns[row - 1, 29] = score
                columns[row, 30] = is_same
                if words.symbols[p] and words.symbols[q]:
                    first_match, last_match = min(first_match, step), step
                same += is_same
                run = max(run + score, np.float32(0))
                previous, best_run = score, max(best_run, run)
            for step in range(length):
                columns[np.uint32(filled + step), 31] = step < first_match or step > last_match
            filled += length

            length_a = words.offsets[a + 1] - words.offsets[a] - 1
            length_b = words.offsets[b + 1] - words.offsets[b] - 1
            lesser, greater = (
                min(words.selves[a], words.selves[b]),
                max(words.selves[a], words.selves[b]),
            )
            others = sums[partner, 0] - taught[pair] + 1
            out = inputs[member]
            out[0], out[1] = scores[pair], 2 * scores[pair] / (lesser + greater)
            out[2], out[3] = local[pair], local[pair] / lesser
            out[4], out[5], out[6] = min(length_a, length_b), max(length_a, length_b), length
            out[7] = (sums[partner, 1] - cognate + 0.3) / others
            out[8] = 1 / np.sqrt(others)
            out[9] = words.language[a] == words.language[b]
            out[10] = sums[partner, 4] / (sums[partner, 0] + 1)
            out[11], out[12], out[13] = best_run, lesser, greater
            out[14], out[15] = belief[pair], same == length

        layer(columns, filled, column_layer, hidden)
        start = 0
        for member in range(size):
            for unit in range(0, units, LANES):
                pooled = floats(0)
                for step in range(lengths[block + member]):
                    pooled += load(hidden, (start + step) * units + unit)
                store(inputs, member * pair_stride + len(PAIR_FEATURES) + unit, pooled)
            start += lengths[block + member]
        predict(network, inputs, size, scratch, logits[block:])
        if record:
            for place in range(0, filled * stride, LANES):
                store(all_columns, done * stride + place, load(columns, place))
            for member in range(size):
                store(all_pairs, (block + member) * LANES, load(inputs, member * pair_stride))
        done += filled

    likeness = np.zeros(partners, np.float32)
    for pair in range(pairs):
        partner = words.language[second[pair]] - first_partner
        likeness[partner] += logistic(logits[pair]) * taught[pair] / (sums[partner, 0] + 1)
    return logits, likeness, all_columns, all_pairs
