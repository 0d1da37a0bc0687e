"""Each pair's probability, revised in the light of all other words for its concept."""

import numpy as np

from ..arrays import Array
from ..clustering import upgma_merges
from ..jit import helper, kernel
from ..lanes import LANES, floats, load, maximum, minimum, store
from .network import ROWS, Network, logistic, predict, scratch_for

# Features of the two words come as the lesser and the greater, so their order does not matter.
_OF_EACH_WORD = (
    "neighbours' log odds", "neighbours' probability", "relatives' probability", "degree",
    "nearest", "length", "merged size", "language's likeness",
)  # fmt: skip
FEATURES = (
    *(f"{which} {name}" for name in _OF_EACH_WORD for which in ("lesser", "greater")),
    "log odds", "probability", "best path", "shared neighbours", "merge distance", "merge log odds",
    "likeness", "same language", "words", "mean probability", "stability", "sets",
    "dataset's likeness", "rival synonym", "overlap", "mean log odds",
)  # fmt: skip
_ROWS_IN_BLOCK = 32
_LIMIT = 8.0  # on log odds, so that no single pair decides a mean


@helper
def _merge_features(probability: Array, count: int) -> tuple[Array, Array]:
    """For each pair i < j: the distance at which UPGMA joins it, and the sizes of the two sets."""
    distances = np.empty((count, count), np.float32)
    for i in range(count):
        for j in range(count):
            distances[i, j] = 1 - probability[i, j]
    merges, heights = upgma_merges(distances, 2.0)
    steps = np.empty((len(merges), 4), np.float32)
    following, last, sizes = (
        np.empty(count, np.int32),
        np.empty(count, np.int32),
        np.empty(count, np.int32),
    )
    for item in range(count):
        following[item], last[item], sizes[item] = -1, item, 1
    step_of = np.empty((count, count), np.int16)
    for step in range(len(merges)):
        kept, gone = merges[step, 0], merges[step, 1]
        steps[step, 0] = heights[step]
        steps[step, 1] = np.log((1.002 - heights[step]) / (heights[step] + 0.002))
        steps[step, 2], steps[step, 3] = np.log(sizes[kept]), np.log(sizes[gone])
        i = kept
        while i >= 0:
            j = gone
            while j >= 0:
                step_of[min(i, j), max(i, j)] = step
                j = following[j]
            i = following[i]
        following[last[kept]], last[kept] = gone, last[gone]
        sizes[kept] += sizes[gone]
    return step_of, steps


@kernel
def revise(
    logits: Array, language: Array, lengths: Array, likeness: Array, mean_likeness: Array,
    network: Network, revised: Array, recorded: Array,
) -> None:  # fmt: skip
    """Fill `revised` with one concept's distances, and `recorded`, if it has rows, with
    their features. `language` and `lengths` are those of the concept's words."""
    count = len(language)
    padded = (count + LANES - 1) // LANES * LANES
    probability, odds = np.zeros((count, padded), np.float32), np.zeros((count, padded), np.float32)
    kinship = np.zeros((count, padded), np.float32)
    # For each word: degree, nearest, kinship's sum, log degree, first word of its language.
    degree, nearest, kin = (
        np.zeros(count, np.float32),
        np.zeros(count, np.float32),
        np.zeros(count, np.float32),
    )
    pair, all_probability, all_likeness, all_odds = 0, 0.0, 0.0, 0.0
    for i in range(count):
        probability[i, i] = 1
        for j in range(i + 1, count):
            p, alike = logistic(logits[pair]), likeness[language[i], language[j]]
            probability[i, j] = probability[j, i] = p
            odds[i, j] = odds[j, i] = min(max(logits[pair], -_LIMIT), _LIMIT)
            close = alike * alike * alike * alike if language[i] != language[j] else 0
            kinship[i, j] = kinship[j, i] = close
            degree[i], degree[j] = degree[i] + p, degree[j] + p
            kin[i], kin[j] = kin[i] + close, kin[j] + close
            nearest[i], nearest[j] = max(nearest[i], p), max(nearest[j], p)
            all_probability, all_likeness, all_odds = (
                all_probability + p,
                all_likeness + alike,
                all_odds + odds[i, j],
            )
            pair += 1
    step_of, steps = _merge_features(probability, count)
    sets, dataset_likeness = 0.0, 0.0
    log_degree = np.empty(count, np.float32)
    for i in range(count):
        sets += 1 / (1 + degree[i]) / count
        dataset_likeness += mean_likeness[language[i]] / count
        log_degree[i] = np.log(1 + degree[i])
        probability[i, i] = 0

    paths = np.empty((_ROWS_IN_BLOCK, 6, padded), np.float32)
    inputs = np.zeros((count + ROWS, len(FEATURES)), np.float32)
    for row in range(count):
        out = inputs[row]
        out[24], out[25] = np.log(count), all_probability / pair
        out[26], out[27] = (all_probability - all_likeness) / pair, sets
        out[28], out[31] = dataset_likeness, all_odds / pair
    scratch = scratch_for(network, count)
    panel = np.empty((count, 3, LANES), np.float32)
    pair = 0
    for block in range(0, count, _ROWS_IN_BLOCK):
        rows = range(block, min(block + _ROWS_IN_BLOCK, count - 1))
        for j in range(block // LANES * LANES, count, LANES):
            for k in range(count):
                store(panel, k * 3 * LANES, load(probability, k * padded + j))
                store(panel, (k * 3 + 1) * LANES, load(odds, k * padded + j))
                store(panel, (k * 3 + 2) * LANES, load(kinship, k * padded + j))
            for i in range(block, min(rows.stop, j + LANES - 1)):
                shared = best = odds_to = odds_from = kin_to = kin_from = floats(0)
                for k in range(count):
                    p, to_j = probability[np.uint32(i), k], load(panel, k * 3 * LANES)
                    shared += to_j * p
                    best = maximum(best, minimum(to_j, p))
                    odds_to += load(panel, (k * 3 + 1) * LANES) * p
                    odds_from += to_j * odds[np.uint32(i), k]
                    kin_to += load(panel, (k * 3 + 2) * LANES) * p
                    kin_from += to_j * kinship[np.uint32(i), k]
                place = (i - block) * 6 * padded + j
                for vector in (shared, best, odds_to, odds_from, kin_to, kin_from):
                    store(paths, place, vector)
                    place += padded
        for i in rows:
            via = paths[i - block]
            for j in range(i + 1, count):
                p, own_odds, step = probability[i, j], odds[i, j], step_of[i, j]
                others_i, others_j = degree[i] - p + np.float32(1), degree[j] - p + np.float32(1)
                out = inputs[j - i - 1]
                both = (
                    ((via[2, j] + own_odds) / others_i, (via[3, j] + own_odds) / others_j),
                    ((via[0, j] + p) / others_i, (via[0, j] + p) / others_j),
                    (
                        via[4, j] / (kin[j] - kinship[i, j] + np.float32(1e-3)),
                        via[5, j] / (kin[i] - kinship[i, j] + np.float32(1e-3)),
                    ),
                    (log_degree[i], log_degree[j]),
                    (nearest[i], nearest[j]),
                    (np.float32(lengths[i]), np.float32(lengths[j])),
                    (steps[step, 2], steps[step, 3]),
                    (mean_likeness[language[i]], mean_likeness[language[j]]),
                )
                for index in range(len(both)):
                    x, y = both[index]
                    out[2 * index], out[2 * index + 1] = min(x, y), max(x, y)
                rival = np.float32(0)
                for word, synonym in ((i, j - 1), (i, j + 1), (j, i - 1), (j, i + 1)):
                    if 0 <= synonym < count and language[synonym] == language[i + j - word]:
                        rival = max(rival, probability[word, synonym])
                out[16], out[17], out[18] = own_odds, p, via[1, j]
                out[19] = np.sqrt(via[0, j])
                out[20], out[21] = steps[step, 0], steps[step, 1]
                out[22], out[23] = likeness[language[i], language[j]], language[i] == language[j]
                out[29] = rival
                out[30] = (via[0, j] + p) / (others_i + others_j - np.float32(1) - via[0, j])
            size = count - i - 1
            predict(network, inputs, size, scratch, revised[pair:])
            for place in range(0, size * len(FEATURES) if len(recorded) else 0, LANES):
                store(recorded, pair * len(FEATURES) + place, load(inputs, place))
            for _ in range(size):
                revised[pair] = logistic(-revised[pair])
                pair += 1


@kernel
def revise_concepts(
    logits: Array, starts: Array, language: Array, lengths: Array, likeness: Array,
    mean_likeness: Array, network: Network, record: bool,
) -> tuple[Array, Array]:  # fmt: skip
    """As `revise`, for the concepts whose words begin at `starts`."""
    revised = np.empty(len(logits), np.float32)
    recorded = np.empty((len(logits) if record else 0, len(FEATURES)), np.float32)
    pair = 0
    for concept in range(len(starts) - 1):
        start, stop = starts[concept], starts[concept + 1]
        if stop - start > 1:
            revise(
                logits[pair:], language[start:stop], lengths[start:stop], likeness, mean_likeness,
                network, revised[pair:], recorded[pair:],
            )  # fmt: skip
            pair += (stop - start) * (stop - start - 1) // 2
    return revised, recorded
