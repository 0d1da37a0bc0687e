"""The evidence in each aligned pair of words, and the network that weighs it.

One layer reads each alignment column. Its sums over the columns join features of the whole pair
as the input of a second network. A pair's own columns are left out of the counts that support it,
so that a chance match cannot confirm itself.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..jit import helper, inner_loop, kernel
from ..lanes import LANES, floats, lane_numbers, load, maximum, rough_log2, store, where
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
    "longer length", "columns", "cognate share", "equal columns", "same language",
    "mean relative score", "best run", "lesser self-score", "greater self-score", "earlier",
    "identical",
)  # fmt: skip
_PAIRS_IN_BLOCK = 16
# Two languages with few words in common are taken to be middling relatives.
_TYPICAL_SHARE, _TYPICAL_WEIGHT = 0.35, 3.0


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
    words: WordArrays, first: Array, second: Array, scores: Array, local: Array, xa, xb
) -> tuple[Array, Array]:
    """A rough probability for each pair, to count its columns by; and 1 if it may be counted."""
    belief, taught = np.empty(len(first), np.float32), np.empty(len(first), np.float32)
    for pair in range(len(first)):
        a, b = first[pair], second[pair]
        relative = (scores[pair] + local[pair]) / (words.selves[a] + words.selves[b])
        belief[pair] = logistic(xa * (relative - xb))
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


class Tallies(NamedTuple):
    """What `tabulate` counted in a tile, with the prior scores in the places of `sounds`."""

    sounds: Channel
    sound_counts: Array
    contexts: Channel
    context_counts: Array
    prior: Array


class Alignments(NamedTuple):
    """A tile's pairs, and all that is known of each before the network sees it."""

    first: Array
    second: Array
    scores: Array
    local_scores: Array
    lengths: Array
    path: Array
    belief: Array
    taught: Array


@helper
def _partner_sums(words: WordArrays, pairs: Alignments, first_partner: int, partners: int) -> Array:
    """For each partner: its pairs, its cognates, the columns of those and of others, its scores."""
    sums = np.zeros((partners, 5), np.float32)
    for pair in range(len(pairs.first)):
        a, b, taught = pairs.first[pair], pairs.second[pair], pairs.taught[pair]
        partner, cognate = words.language[b] - first_partner, pairs.belief[pair] * taught
        sums[partner, 0] += taught
        sums[partner, 1] += cognate
        sums[partner, 2] += cognate * pairs.lengths[pair]
        sums[partner, 3] += (taught - cognate) * pairs.lengths[pair]
        sums[partner, 4] += taught * 2 * pairs.scores[pair] / (words.selves[a] + words.selves[b])
    return sums


@inner_loop
def _describe_block(
    words: WordArrays, tallies: Tallies, pairs: Alignments, sums: Array, first_partner: int,
    block: int, size: int, done: int, columns: Array, inputs: Array,
) -> int:  # fmt: skip
    """Write the features of some pairs and of their columns, and return the number of columns."""
    index, one = np.uint32, np.float32(1)
    sounds, contexts, stride = tallies.sounds, tallies.contexts, len(COLUMN_FEATURES)
    filled = 0
    for member in range(size):
        pair = index(block + member)
        a, b, length = index(pairs.first[pair]), index(pairs.second[pair]), pairs.lengths[pair]
        partner = index(words.language[b] - first_partner)
        cognate = pairs.belief[pair] * pairs.taught[pair]
        other = pairs.taught[pair] - cognate
        # Each count loses this pair's share, and gains a little so that it has a logarithm.
        in_cognates, in_others = np.float32(0.25) - cognate, np.float32(0.5) - other
        all_cognate = sums[partner, 2] - cognate * np.float32(length) + np.float32(4)
        all_other = sums[partner, 3] - other * np.float32(length) + np.float32(4)
        start_a, start_b = words.offsets[a], words.offsets[b]
        last_a, last_b = words.offsets[index(a + 1)] - 1, words.offsets[index(b + 1)] - 1
        previous = run = best_run = np.float32(0)
        same, reached_a, reached_b = 0, start_a, start_b
        for step in range(length):
            row = index(filled + step)
            p, q = index(pairs.path[index(done + row), 0]), index(pairs.path[index(done + row), 1])
            store(
                columns,
                row * stride,
                load(words.features, p * LANES) + load(words.features, q * LANES),
            )
            cell = index(sounds.across[p] + sounds.down[q] - sounds.origin)
            context = index(contexts.across[p] + contexts.down[q] - contexts.origin)
            for place, counts, at in (
                (16, tallies.sound_counts, cell),
                (20, tallies.context_counts, context),
            ):
                columns[row, place] = counts[at, 0] + in_cognates
                columns[row, place + 1] = counts[at, 1] + in_others
                columns[row, place + 2] = counts[at, 2] + (one - cognate)
                columns[row, place + 3] = counts[at, 3] + (one - cognate)
            columns[row, 24], columns[row, 25] = all_cognate, all_other
            score, is_same = tallies.prior[cell], words.symbols[p] == words.symbols[q]
            columns[row, 26], columns[row, 27] = (
                score,
                score * (words.weights[p] + words.weights[q]),
            )
            columns[index(filled + max(step - 1, 0)), 29] = score
            columns[row, 28], columns[row, 29], columns[row, 30] = previous, 0, is_same
            reached_a, reached_b = max(reached_a, p), max(reached_b, q)
            outside_a = (p == start_a) & ((reached_a == start_a) | (reached_a == last_a))
            outside_b = (q == start_b) & ((reached_b == start_b) | (reached_b == last_b))
            columns[row, 31] = outside_a | outside_b
            same += is_same
            run = max(run + score, np.float32(0))
            previous, best_run = score, max(best_run, run)
        filled += length

        lesser, greater = (
            min(words.selves[a], words.selves[b]),
            max(words.selves[a], words.selves[b]),
        )
        length_a, length_b = last_a - start_a, last_b - start_b
        out, score, local = inputs[index(member)], pairs.scores[pair], pairs.local_scores[pair]
        out[0], out[1], out[2], out[3] = (
            score,
            2 * score / (lesser + greater),
            local,
            local / lesser,
        )
        out[4], out[5], out[6] = min(length_a, length_b), max(length_a, length_b), length
        out[7] = (sums[partner, 1] - cognate + _TYPICAL_WEIGHT * _TYPICAL_SHARE) / (
            sums[partner, 0] - pairs.taught[pair] + _TYPICAL_WEIGHT
        )
        out[8], out[9] = same / length, words.language[a] == words.language[b]
        out[10] = sums[partner, 4] / (sums[partner, 0] + one)
        out[11], out[12], out[13] = best_run, lesser, greater
        out[14], out[15] = pairs.belief[pair], same == length
    for place in range(LANES, filled * stride, stride):
        counted = load(columns, place)
        store(
            columns, place, where(lane_numbers() < 10, rough_log2(maximum(counted, 0.125)), counted)
        )
    return filled


@kernel
def weigh(
    words: WordArrays, tallies: Tallies, pairs: Alignments, first_partner: int, partners: int,
    column_layer: Array, network: Network, record: bool,
) -> tuple[Array, Array, Array, Array]:  # fmt: skip
    """Each pair's log odds and each partner's mean probability; with `record`, the features too."""
    count, units, lengths = len(pairs.first), column_layer.shape[1], pairs.lengths
    sums = _partner_sums(words, pairs, first_partner, partners)
    most_columns = 0
    for length in lengths:
        most_columns = max(most_columns, length)
    logits = np.empty(count, np.float32)
    all_columns = np.empty((len(pairs.path) if record else 0, len(COLUMN_FEATURES)), np.float32)
    all_pairs = np.empty((count if record else 0, len(PAIR_FEATURES)), np.float32)
    room = _PAIRS_IN_BLOCK * most_columns + ROWS
    columns, hidden = (
        np.zeros((room, len(COLUMN_FEATURES)), np.float32),
        np.empty((room, units), np.float32),
    )
    inputs = np.zeros((_PAIRS_IN_BLOCK + ROWS, len(PAIR_FEATURES) + units), np.float32)
    scratch, stride = scratch_for(network, _PAIRS_IN_BLOCK), inputs.shape[1]
    done = 0
    for block in range(0, count, _PAIRS_IN_BLOCK):
        size = min(_PAIRS_IN_BLOCK, count - block)
        filled = _describe_block(
            words, tallies, pairs, sums, first_partner, block, size, done, columns, inputs
        )
        layer(columns, filled, column_layer, hidden)
        start = 0
        for member in range(size):
            for unit in range(0, units, LANES):
                pooled = floats(0)
                for row in range(start, start + lengths[block + member]):
                    pooled += load(hidden, row * units + unit)
                store(inputs, member * stride + len(PAIR_FEATURES) + unit, pooled)
            start += lengths[block + member]
        predict(network, inputs, size, scratch, logits[block:])
        if record:
            for place in range(0, filled * len(COLUMN_FEATURES), LANES):
                store(all_columns, done * len(COLUMN_FEATURES) + place, load(columns, place))
            for member in range(size):
                store(all_pairs, (block + member) * LANES, load(inputs, member * stride))
        done += filled

    likeness = np.zeros(partners, np.float32)
    for pair in range(count):
        likeness[words.language[pairs.second[pair]] - first_partner] += (
            logistic(logits[pair]) * pairs.taught[pair]
        )
    for partner in range(partners):
        likeness[partner] = (likeness[partner] + _TYPICAL_WEIGHT * _TYPICAL_SHARE) / (
            sums[partner, 0] + _TYPICAL_WEIGHT
        )
    return logits, likeness, all_columns, all_pairs
