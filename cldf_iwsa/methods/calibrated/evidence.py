"""The evidence in each aligned pair of words, and the network that weighs it.

One layer reads each alignment column. Its sums over the columns join features of the whole pair
as the input of a second network. A pair's own share is left out of the counts that support it,
so that a chance match cannot confirm itself.
"""

from typing import NamedTuple

import numpy as np

from ..._compute.arrays import Array
from ..._compute.jit import inner_loop, kernel, slots
from ..._compute.lanes import (
    LANES,
    floats,
    lane_numbers,
    load,
    maximum,
    prefetch,
    rough_log2,
    store,
    where,
)
from . import positions
from .network import ROWS, Network, copy_rows, layer, logistic, predict, scratch_for

_COUNTS = ("in_cognates", "in_others", "of_rarer", "of_commoner")
COLUMN_FEATURES = slots(
    *positions.FEATURES._fields,
    *(f"{channel}_{name}" for channel in ("sounds", "contexts") for name in _COUNTS),
    "prior", "weighted_prior", "previous_prior", "next_prior", "same_sound", "outer_gap",
    "within_language",
)  # fmt: skip
PAIR_FEATURES = slots(
    "score", "relative_score", "local", "relative_local", "best_run", "belief", "shorter", "longer",
    "columns", "lesser_self", "greater_self", "identical", "same_language", "languages_share",
    "languages_score", "cognates_score", "list_length", "same_share", "lesser_worst_morpheme",
    "greater_worst_morpheme", "lesser_morphemes", "greater_morphemes",
)  # fmt: skip
# What is found out about each pair of languages.
LIKENESS = ("mean probability", "cognate share", "relative score")

_GROW_WITH_LENGTH = tuple(
    getattr(PAIR_FEATURES, name)
    for name in (
        "score", "local", "best_run", "shorter", "longer", "columns", "lesser_self", "greater_self"
    )
)  # fmt: skip
_OF_POSITIONS = len(positions.FEATURES)
_ALL_COUNTS = 2 * len(_COUNTS)
_PAIRS_IN_BLOCK, _PAIRS_AHEAD = 16, 4
_SHARED_MORPHEME, _MOST_BREAKS = np.float32(8), 3  # A higher score, or more, tell nothing new.
# Longer lists are counted as if they had this many pairs: the networks never saw larger counts.
_MOST_PAIRS = np.float32(200)
# Two languages with few words in common are taken to be middling relatives.
_TYPICAL_SHARE, _TYPICAL_WEIGHT = 0.35, 3.0


class WordArrays(NamedTuple):
    offsets: Array
    language: Array
    say: Array  # 1 if the word is learnt from, else 0
    label: Array  # a word's expert set where it may be learnt from, else negative
    selves: Array  # a word's score with itself
    list_length: Array  # the logarithm of the number of concepts in its language
    symbols: Array  # these three have a row for each position
    features: Array
    weights: Array


class Channel(NamedTuple):
    """One way to spell the words, with the places of its tile's table (see `Layout`)."""

    across: Array
    down: Array
    origin: int
    width: int
    size: int


class Alignments(NamedTuple):
    """A tile's pairs, and all that is known of each before the network sees it."""

    first: Array
    second: Array
    scores: Array
    local_scores: Array
    lengths: Array
    path: Array
    belief: Array  # a rough probability, from the scores alone
    as_cognate: Array  # how much the pair counts among cognates
    as_other: Array  # and among the other pairs


class Tallies(NamedTuple):
    """What `tabulate` counted in a tile, with the prior scores in the places of `sounds`."""

    sounds: Channel
    sound_counts: Array
    contexts: Channel
    context_counts: Array
    prior: Array


@kernel
def rough_beliefs(
    words: WordArrays, first: Array, second: Array, scores: Array, local: Array,
    first_partner: int, partners: int,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """The last three fields of `Alignments`."""
    found = np.empty((3, len(first)), np.float32)
    taught_pairs = np.zeros(partners, np.float32)
    for pair in range(len(first)):
        a, b = np.uint32(first[pair]), np.uint32(second[pair])
        taught_pairs[words.language[b] - first_partner] += words.say[a] * words.say[b]
    for pair in range(len(first)):
        a, b = np.uint32(first[pair]), np.uint32(second[pair])
        relative = (scores[pair] + local[pair]) / (words.selves[a] + words.selves[b])
        found[0, pair] = counted = logistic(6 * (relative - 0.12))
        if words.label[a] >= 0 and words.label[b] >= 0:
            counted = np.float32(words.label[a] == words.label[b])
        weight = words.say[a] * words.say[b]
        weight *= _MOST_PAIRS / max(taught_pairs[words.language[b] - first_partner], _MOST_PAIRS)
        found[1, pair], found[2, pair] = counted * weight, weight - counted * weight
    return found[0], found[1], found[2]


@kernel
def tabulate(channel: Channel, partner_rows: Array, pairs: Alignments) -> Array:
    """For each two symbols of a tile, the four `_COUNTS`."""
    table = np.zeros((channel.size, 4), np.float32)
    column = 0
    for pair in range(len(pairs.lengths)):
        for _ in range(pairs.lengths[pair]):
            p, q = pairs.path[np.uint32(column), 0], pairs.path[np.uint32(column), 1]
            cell = np.uint32(
                channel.across[np.uint32(p)] + channel.down[np.uint32(q)] - channel.origin
            )
            table[cell, 0] += pairs.as_cognate[pair]
            table[cell, 1] += pairs.as_other[pair]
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
                row_sum += table[np.uint32(row * width + x), 0]
                column_sums[x] += table[np.uint32(row * width + x), 0]
            table[row * width, 3] = row_sum
        for row in rows:
            row_sum = table[row * width, 3]
            for x in range(width):
                table[np.uint32(row * width + x), 2] = min(row_sum, column_sums[x])
                table[np.uint32(row * width + x), 3] = max(row_sum, column_sums[x])
    return table


@inner_loop
def _describe_columns(
    words: WordArrays, tallies: Tallies, pairs: Alignments, pair: int, first_column: int,
    columns: Array, first_row: int, whole: Array,
) -> None:  # fmt: skip
    """Write one pair's `COLUMN_FEATURES`, counts not yet as logarithms, and into `whole` those of
    its `PAIR_FEATURES` that come from its columns."""
    at, index, sounds, contexts = COLUMN_FEATURES, np.uint32, tallies.sounds, tallies.contexts
    a, b, own = index(pairs.first[pair]), index(pairs.second[pair]), pairs.as_cognate[pair]
    # Each count loses this pair's share, and gains a little so that it has a logarithm.
    in_cognates, in_margins = np.float32(0.25) - own, np.float32(1) - own
    in_others = np.float32(0.5) - pairs.as_other[pair]
    gap_a, gap_b = words.offsets[a], words.offsets[b]
    last_a, last_b = words.offsets[index(a + 1)] - 1, words.offsets[index(b + 1)] - 1
    zero, is_within = np.float32(0), words.language[a] == words.language[b]
    previous = run = best_run = morpheme_a = morpheme_b = zero
    worst_a = worst_b = np.float32(np.inf)
    same, reached_a, reached_b, breaks_a, breaks_b = 0, gap_a, gap_b, 0, 0
    for step in range(pairs.lengths[pair]):
        row, column = index(first_row + step), index(first_column + step)
        p, q = index(pairs.path[column, 0]), index(pairs.path[column, 1])
        # The counts overwrite what a vector holds of the next positions' features.
        both = load(words.features, p * _OF_POSITIONS) + load(words.features, q * _OF_POSITIONS)
        store(columns, row * len(COLUMN_FEATURES), both)
        cell = index(sounds.across[p] + sounds.down[q] - sounds.origin)
        context = index(contexts.across[p] + contexts.down[q] - contexts.origin)
        out = columns[row]
        seen, in_context = tallies.sound_counts[cell], tallies.context_counts[context]
        for count, rest in enumerate((in_cognates, in_others, in_margins, in_margins)):
            out[at.sounds_in_cognates + count] = seen[count] + rest
            out[at.contexts_in_cognates + count] = in_context[count] + rest
        score, is_same = tallies.prior[cell], words.symbols[p] == words.symbols[q]
        columns[index(first_row + max(step - 1, 0)), at.next_prior] = score
        out[at.prior], out[at.weighted_prior] = score, score * (words.weights[p] + words.weights[q])
        out[at.previous_prior], out[at.next_prior], out[at.same_sound] = previous, 0, is_same
        reached_a, reached_b = max(reached_a, p), max(reached_b, q)
        outside_a = (p == gap_a) & ((reached_a == gap_a) | (reached_a == last_a))
        outside_b = (q == gap_b) & ((reached_b == gap_b) | (reached_b == last_b))
        out[at.outer_gap] = outside_a | outside_b
        out[at.within_language], run = is_within, max(run + score, zero)
        if out[at.begins_later_morpheme]:
            if words.features[p, at.begins_later_morpheme]:
                worst_a, morpheme_a, breaks_a = min(worst_a, morpheme_a), zero, breaks_a + 1
            if words.features[q, at.begins_later_morpheme]:
                worst_b, morpheme_b, breaks_b = min(worst_b, morpheme_b), zero, breaks_b + 1
        morpheme_a += score * np.float32(p != gap_a)
        morpheme_b += score * np.float32(q != gap_b)
        previous, best_run, same = score, max(best_run, run), same + is_same
    of = PAIR_FEATURES
    whole[of.best_run], whole[of.identical] = best_run, same == pairs.lengths[pair]
    whole[of.same_share] = np.float32(same) / np.float32(max(last_a - gap_a, last_b - gap_b))
    # A word with no marks has no worst morpheme.
    worst_a = min(worst_a, morpheme_a, _SHARED_MORPHEME) * (breaks_a > 0)
    worst_b = min(worst_b, morpheme_b, _SHARED_MORPHEME) * (breaks_b > 0)
    whole[of.lesser_worst_morpheme] = min(worst_a, worst_b)
    whole[of.greater_worst_morpheme] = max(worst_a, worst_b)
    whole[of.lesser_morphemes] = min(breaks_a, breaks_b, _MOST_BREAKS)
    whole[of.greater_morphemes] = min(max(breaks_a, breaks_b), _MOST_BREAKS)


@inner_loop
def _describe_pair(
    words: WordArrays, pairs: Alignments, pair: int, sums: Array, out: Array
) -> None:
    """Write the rest of a pair's `PAIR_FEATURES`. `sums` are its languages' `partner_sums`."""
    a, b = np.uint32(pairs.first[pair]), np.uint32(pairs.second[pair])
    score, local = pairs.scores[pair], pairs.local_scores[pair]
    lesser, greater = min(words.selves[a], words.selves[b]), max(words.selves[a], words.selves[b])
    length_a = words.offsets[np.uint32(a + 1)] - words.offsets[a] - 1
    length_b = words.offsets[np.uint32(b + 1)] - words.offsets[b] - 1
    at, own = PAIR_FEATURES, pairs.as_cognate[pair]
    out[at.score], out[at.relative_score] = score, (score + score) / (lesser + greater)
    out[at.local], out[at.relative_local] = local, local / lesser
    out[at.belief], out[at.columns] = pairs.belief[pair], pairs.lengths[pair]
    out[at.shorter], out[at.longer] = min(length_a, length_b), max(length_a, length_b)
    out[at.lesser_self], out[at.greater_self] = lesser, greater
    out[at.same_language] = words.language[a] == words.language[b]
    out[at.list_length] = min(words.list_length[a], words.list_length[b])
    out[at.languages_share] = (sums[1] - own) / (sums[0] - own - pairs.as_other[pair])
    out[at.languages_score] = sums[2] / sums[0]
    out[at.cognates_score] = (sums[4] - own * out[at.relative_score]) / (sums[1] - own)


@kernel
def partner_sums(words: WordArrays, pairs: Alignments, first_partner: int, partners: int) -> Array:
    """For each partner: its pairs, its cognates, its relative scores, room for one more sum,
    and its cognates' relative scores."""
    sums = np.zeros((partners, 5), np.float32)
    for partner in range(partners):
        sums[partner, 0] = _TYPICAL_WEIGHT
        sums[partner, 1] = sums[partner, 3] = _TYPICAL_WEIGHT * _TYPICAL_SHARE
    for pair in range(len(pairs.first)):
        a, b = np.uint32(pairs.first[pair]), np.uint32(pairs.second[pair])
        partner = words.language[b] - first_partner
        taught = pairs.as_cognate[pair] + pairs.as_other[pair]
        sums[partner, 0] += taught
        sums[partner, 1] += pairs.as_cognate[pair]
        relative = 2 * pairs.scores[pair] / (words.selves[a] + words.selves[b])
        sums[partner, 2] += taught * relative
        sums[partner, 4] += pairs.as_cognate[pair] * relative
    return sums


@inner_loop
def _fetch_words(words: WordArrays, tallies: Tallies, pairs: Alignments, pair: int) -> None:
    """A long list's words do not fit in the cache, and a tile takes them in no order."""
    for word in (np.uint32(pairs.first[pair]), np.uint32(pairs.second[pair])):
        start, stop = words.offsets[word], words.offsets[np.uint32(word + 1)]
        for place in range(start * _OF_POSITIONS, stop * _OF_POSITIONS + LANES, LANES):
            prefetch(words.features, place)
        prefetch(words.symbols, start)
        prefetch(words.weights, start)
        prefetch(tallies.sounds.down, start)
        prefetch(tallies.contexts.down, start)


@inner_loop
def _describe_block(
    words: WordArrays, tallies: Tallies, pairs: Alignments, sums: Array, first_partner: int,
    chosen: Array, size: int, path_starts: Array, columns: Array, inputs: Array,
) -> int:  # fmt: skip
    """Write the features of the first chosen pairs, and return the number of their columns."""
    filled = 0
    for member in range(size):
        pair = chosen[member]
        _fetch_words(words, tallies, pairs, chosen[min(member + _PAIRS_AHEAD, len(chosen) - 1)])
        _describe_columns(
            words, tallies, pairs, pair, path_starts[pair], columns, filled, inputs[member]
        )
        partner = words.language[np.uint32(pairs.second[pair])] - first_partner
        _describe_pair(words, pairs, pair, sums[partner], inputs[member])
        filled += pairs.lengths[pair]
    is_count = lane_numbers() < _ALL_COUNTS
    for place in range(_OF_POSITIONS, filled * len(COLUMN_FEATURES), len(COLUMN_FEATURES)):
        features = load(columns, place)
        store(columns, place, where(is_count, rough_log2(maximum(features, 0.125)), features))
    return filled


@kernel
def weigh(
    words: WordArrays, tallies: Tallies, pairs: Alignments, sums: Array, first_partner: int,
    chosen: Array, column_layer: Array, network: Network, longest: float, record: bool,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """The log odds of the chosen pairs; with `record`, both layers' inputs.

    A pair of more than `longest` columns is shrunk to that length, in all its proportions.
    """
    count, units, lengths = len(chosen), column_layer.shape[1], pairs.lengths
    room, path_starts = ROWS, np.zeros(len(lengths) + 1, np.int32)
    for pair in range(len(lengths)):
        room = max(room, _PAIRS_IN_BLOCK * lengths[pair] + ROWS)
        path_starts[pair + 1] = path_starts[pair] + lengths[pair]
    columns = np.zeros((room, len(COLUMN_FEATURES)), np.float32)
    hidden = np.empty((room, units), np.float32)
    stride = len(PAIR_FEATURES) + units
    inputs = np.zeros((_PAIRS_IN_BLOCK + ROWS, stride), np.float32)
    scratch, logits = scratch_for(network, _PAIRS_IN_BLOCK), np.empty(count, np.float32)
    recorded = 0
    for pair in chosen[: count * record]:
        recorded += lengths[pair]
    all_columns = np.empty((recorded, len(COLUMN_FEATURES)), np.float32)
    all_inputs = np.empty((count if record else 0, stride), np.float32)
    done = 0
    for block in range(0, count, _PAIRS_IN_BLOCK):
        size = min(_PAIRS_IN_BLOCK, count - block)
        filled = _describe_block(
            words, tallies, pairs, sums, first_partner, chosen[block:], size, path_starts, columns,
            inputs,
        )  # fmt: skip
        layer(columns, filled, column_layer, hidden)
        start = 0
        for member in range(size):
            length = lengths[chosen[block + member]]
            scale = np.float32(min(1, longest / length))
            for extent in _GROW_WITH_LENGTH:
                inputs[member, extent] *= scale
            for unit in range(0, units, LANES):
                pooled = floats(0)
                for row in range(start, start + length):
                    pooled += load(hidden, row * units + unit)
                store(inputs, member * stride + len(PAIR_FEATURES) + unit, pooled * scale)
            start += length
        predict(network, inputs, size, scratch, logits[block:])
        if record:
            copy_rows(all_columns, done, columns, filled)
            copy_rows(all_inputs, block, inputs, size)
        done += filled
    return logits, all_columns, all_inputs


@kernel
def likeness(
    words: WordArrays, pairs: Alignments, logits: Array, sums: Array, first_partner: int
) -> Array:
    """Each partner's `LIKENESS`."""
    for pair in range(len(logits)):
        taught = pairs.as_cognate[pair] + pairs.as_other[pair]
        partner = words.language[np.uint32(pairs.second[pair])] - first_partner
        sums[partner, 3] += logistic(logits[pair]) * taught
    found = np.empty((len(sums), len(LIKENESS)), np.float32)
    for partner in range(len(sums)):
        for place, summed in enumerate((3, 1, 2)):
            found[partner, place] = sums[partner, summed] / sums[partner, 0]
    return found
