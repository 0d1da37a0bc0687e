"""Each pair's probability, revised in the light of all other words for its concept."""

from typing import NamedTuple

import numpy as np

from ..._compute.arrays import Array
from ..._compute.jit import helper, inner_loop, kernel, slots
from ..._compute.lanes import LANES, floats, load, maximum, minimum, store
from ...clustering import upgma_merges
from .network import ROWS, Network, copy_rows, logistic, predict, scratch_for

# Features of the two words come as the lesser and the greater, so their order does not matter.
_OF_EACH_WORD = (
    "neighbours_odds", "neighbours_probability", "relatives_probability", "degree", "nearest",
    "length", "merged_size", "language_likeness", "has_synonym",
)  # fmt: skip
# Pairs count by their languages' likeness here, so that adding unrelated languages changes little.
_OF_THE_CONCEPT = slots("concept_probability", "concept_stability", "concept_likeness")
FEATURES = slots(
    *(f"{which}_{name}" for name in _OF_EACH_WORD for which in ("lesser", "greater")),
    "odds", "probability", "best_path", "shared_neighbours", "overlap", "rival_synonym",
    "merge_distance", "merge_odds", "likeness", "likeness_by_share", "likeness_by_score",
    "same_language", *_OF_THE_CONCEPT._fields, "lesser_usual_odds", "greater_usual_odds",
    "lesser_by_variant", "greater_by_variant",
)  # fmt: skip
_ROWS_IN_BLOCK = 32
_PATH_SUMS = 6
_LIMIT = 8.0  # on log odds, so that no single pair decides a mean


class Languages(NamedTuple):
    likeness: Array  # for each two, `evidence.LIKENESS`
    mean_likeness: Array  # for each, that of its relatives


class _Graph(NamedTuple):
    """One concept. The matrices have zeros on the diagonal, and rows padded to whole vectors."""

    language: Array
    lengths: Array
    probability: Array
    odds: Array
    kinship: Array  # close to 1 only for words of closely related languages
    degree: Array  # the sums of rows of `probability`
    log_degree: Array
    nearest: Array
    kin: Array  # the sums of rows of `kinship`
    usual_odds: Array  # those of each word with its likely cognates


@helper
def _build(
    logits: Array, language: Array, lengths: Array, languages: Languages, summary: Array
) -> _Graph:
    """The concept's graph. `summary` is filled with `_OF_THE_CONCEPT`."""
    count = len(language)
    matrices = np.zeros((3, count, (count + LANES - 1) // LANES * LANES), np.float32)
    probability, odds, kinship = matrices[0], matrices[1], matrices[2]
    sums = np.zeros((5, count), np.float32)
    degree, log_degree, nearest, kin, usual = sums[0], sums[1], sums[2], sums[3], sums[4]
    pair, all_probability, all_likeness = 0, 0.0, 1e-6
    related_probability = related_likeness = 0.0
    for i in range(count):
        for j in range(i + 1, count):
            p, alike = logistic(logits[pair]), languages.likeness[language[i], language[j], 0]
            close = alike * alike * alike * alike * np.float32(language[i] != language[j])
            probability[i, j] = probability[j, i] = p
            odds[i, j] = odds[j, i] = min(max(logits[pair], -_LIMIT), _LIMIT)
            kinship[i, j] = kinship[j, i] = close
            for word in (i, j):
                degree[word] += p
                kin[word] += close
                usual[word] += p * odds[i, j]
                nearest[word] = max(nearest[word], p)
            all_probability += p
            all_likeness += alike
            related_probability += p * alike
            related_likeness += alike * alike
            pair += 1
    for i in range(count):
        log_degree[i], usual[i] = np.log(1 + degree[i]), usual[i] / (degree[i] + 0.5)
    summary[_OF_THE_CONCEPT.concept_probability] = related_probability / all_likeness
    summary[_OF_THE_CONCEPT.concept_likeness] = related_likeness / all_likeness
    summary[_OF_THE_CONCEPT.concept_stability] = np.log((all_probability + 1) / (all_likeness + 1))
    of_words = degree, log_degree, nearest, kin, usual
    return _Graph(language, lengths, probability, odds, kinship, *of_words)


@helper
def _merge_steps(probability: Array) -> tuple[Array, Array]:
    """For each pair i < j, the step at which UPGMA joins it; and for each step its distance, that
    as log odds, and the log sizes of the two sets."""
    count = len(probability)
    distances = np.empty((count, count), np.float32)
    links = np.empty((3, count), np.int32)
    following, last, sizes = links[0], links[1], links[2]
    for i in range(count):
        following[i], last[i], sizes[i] = -1, i, 1
        for j in range(count):
            distances[i, j] = 1 - probability[i, j]
    merges, heights = upgma_merges(distances, np.inf)
    step_of, steps = np.zeros((count, count), np.int16), np.zeros((count, 4), np.float32)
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


@inner_loop
def _sum_paths(graph: _Graph, start: int, stop: int, panel: Array, paths: Array) -> None:
    """For some words i and all later j, six sums over the paths i–k–j through a third word."""
    count, padded = graph.probability.shape
    for j in range(start // LANES * LANES, count, LANES):
        # Sixteen columns side by side stay in the cache while all the rows pass over them.
        for k in range(count):
            store(panel, k * 3 * LANES, load(graph.probability, k * padded + j))
            store(panel, (k * 3 + 1) * LANES, load(graph.odds, k * padded + j))
            store(panel, (k * 3 + 2) * LANES, load(graph.kinship, k * padded + j))
        for i in range(start, min(stop, j + LANES - 1)):
            shared = best = odds_to = odds_from = kin_to = kin_from = floats(0)
            for k in range(count):
                from_i, to_j = graph.probability[np.uint32(i), k], load(panel, k * 3 * LANES)
                shared += to_j * from_i
                best = maximum(best, minimum(to_j, from_i))
                odds_to += load(panel, (k * 3 + 1) * LANES) * from_i
                odds_from += to_j * graph.odds[np.uint32(i), k]
                kin_to += load(panel, (k * 3 + 2) * LANES) * from_i
                kin_from += to_j * graph.kinship[np.uint32(i), k]
            place = (i - start) * _PATH_SUMS * padded + j
            for vector in (shared, best, odds_to, odds_from, kin_to, kin_from):
                store(paths, place, vector)
                place += padded


@helper
def _synonym(graph: _Graph, word: int, other: int) -> tuple[np.float32, np.float32]:
    """Whether a word has a synonym, and the best probability of one with the other word."""
    exists = best = np.float32(0)
    for synonym in (word - 1, word + 1):
        if 0 <= synonym < len(graph.language) and graph.language[synonym] == graph.language[word]:
            exists, best = np.float32(1), max(best, graph.probability[other, synonym])
    return exists, best


@helper
def _by_variant(graph: _Graph, word: int, other: int) -> np.float32:
    """The best path from a word to the other through one of its own synonyms."""
    best, language = np.float32(0), graph.language
    for step in (-1, 1):
        synonym = word + step
        while 0 <= synonym < len(language) and language[synonym] == language[word]:
            best = max(best, graph.probability[word, synonym] * graph.probability[other, synonym])
            synonym += step
    return best


@inner_loop
def _describe_row(
    graph: _Graph, languages: Languages, i: int, via: Array, step_of: Array, steps: Array,
    inputs: Array,
) -> None:  # fmt: skip
    """Write the features of word i with each later word."""
    one, tiny = np.float32(1), np.float32(1e-3)
    for later in range(i + 1, len(graph.language)):
        j = np.uint32(later)
        p, odds, step = graph.probability[i, j], graph.odds[i, j], steps[step_of[i, j]]
        others_i, others_j = graph.degree[i] - p + one, graph.degree[j] - p + one
        kin_i, kin_j = graph.kin[i] - graph.kinship[i, j], graph.kin[j] - graph.kinship[i, j]
        language_i, language_j = graph.language[i], graph.language[j]
        synonym_i, rival_i = _synonym(graph, i, later)
        synonym_j, rival_j = _synonym(graph, later, i)
        of_each_word = (
            ((via[2, j] + odds) / others_i, (via[3, j] + odds) / others_j),
            ((via[0, j] + p) / others_i, (via[0, j] + p) / others_j),
            (via[4, j] / (kin_j + tiny), via[5, j] / (kin_i + tiny)),
            (graph.log_degree[i], graph.log_degree[j]),
            (graph.nearest[i], graph.nearest[j]),
            (np.float32(graph.lengths[i]), np.float32(graph.lengths[j])),
            (step[2], step[3]),
            (languages.mean_likeness[language_i], languages.mean_likeness[language_j]),
            (synonym_i, synonym_j),
        )
        out = inputs[np.uint32(later - i - 1)]
        for index in range(len(of_each_word)):
            x, y = of_each_word[index]
            out[2 * index], out[2 * index + 1] = min(x, y), max(x, y)
        at, alike = FEATURES, languages.likeness[language_i, language_j]
        out[at.odds], out[at.probability], out[at.best_path] = odds, p, via[1, j]
        out[at.shared_neighbours], out[at.rival_synonym] = np.sqrt(via[0, j]), max(rival_i, rival_j)
        out[at.overlap] = (via[0, j] + p) / (others_i + others_j - one - via[0, j])
        out[at.merge_distance], out[at.merge_odds] = step[0], step[1]
        out[at.likeness], out[at.same_language] = alike[0], language_i == language_j
        out[at.likeness_by_share], out[at.likeness_by_score] = alike[1], alike[2]
        x, y = graph.usual_odds[i], graph.usual_odds[j]
        out[at.lesser_usual_odds], out[at.greater_usual_odds] = min(x, y), max(x, y)
        x, y = _by_variant(graph, i, later), _by_variant(graph, later, i)
        out[at.lesser_by_variant], out[at.greater_by_variant] = min(x, y), max(x, y)


@kernel
def revise(
    logits: Array, starts: Array, language: Array, lengths: Array, languages: Languages,
    network: Network, record: bool,
) -> tuple[Array, Array]:  # fmt: skip
    """The distances in the concepts whose words begin at `starts`; with `record`, the features."""
    distances = np.empty(len(logits), np.float32)
    recorded = np.empty((len(logits) if record else 0, len(FEATURES)), np.float32)
    summary = np.empty(len(_OF_THE_CONCEPT), np.float32)
    pair = 0
    for concept in range(len(starts) - 1):
        words = slice(starts[concept], starts[concept + 1])
        count = words.stop - words.start
        if count < 2:
            continue
        graph = _build(logits[pair:], language[words], lengths[words], languages, summary)
        step_of, steps = _merge_steps(graph.probability)
        inputs = np.zeros((count + ROWS, len(FEATURES)), np.float32)
        for row in range(count):
            for index in range(len(summary)):
                inputs[row, FEATURES.concept_probability + index] = summary[index]
        scratch, panel = scratch_for(network, count), np.empty((count, 3, LANES), np.float32)
        paths = np.empty((_ROWS_IN_BLOCK, _PATH_SUMS, graph.odds.shape[1]), np.float32)
        for i in range(count - 1):
            if i % _ROWS_IN_BLOCK == 0:
                _sum_paths(graph, i, min(i + _ROWS_IN_BLOCK, count - 1), panel, paths)
            _describe_row(graph, languages, i, paths[i % _ROWS_IN_BLOCK], step_of, steps, inputs)
            predict(network, inputs, count - i - 1, scratch, distances[pair:])
            if record:
                copy_rows(recorded, pair, inputs, count - i - 1)
            for _ in range(count - i - 1):
                distances[pair] = logistic(-distances[pair])
                pair += 1
    return distances, recorded
