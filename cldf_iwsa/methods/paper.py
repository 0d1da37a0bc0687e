"""Dellert's distances: PMI scores for sounds, globally and for each pair of languages."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from .._compute.arrays import Array
from .._compute.jit import kernel
from .._compute.parallel import Workers
from ..options import Options
from ..pairwise.layout import Layout
from ..pairwise.pairs import Pairs, PairStore, Tile, sample_same_concept
from ..pairwise.words import Words

SMOOTHING = 0.2
ROUNDS = 3  # the first of the global ones aligns by edit distance
FIRST_CANDIDATES = 0.35  # an edit distance
GLOBAL_CANDIDATES = 0.6
GLOBAL_PAIRS = 1_000_000
RANDOM_PAIRS = 2_000
# A small wordlist has too few pairs of its own to show what chance looks like.
_LEAST_RANDOM_GLOBAL_PAIRS = 20_000
_PAIRS_IN_JOB = 10_000


def unit_weights(words: Words) -> Array:
    return (words.symbols > 0).astype(np.float32)


def edit_costs(size: int) -> Array:
    return np.eye(size, dtype=np.float32) - 1


def edit_distances(unweighted: Layout, costs: Array, pairs: Pairs) -> Array:
    offsets = unweighted.offsets
    longer = np.maximum(*(offsets[words + 1] - offsets[words] for words in pairs)) - 1
    return np.abs(unweighted.align(costs, pairs).scores) / longer.astype(np.float32)


def distances(layout: Layout, table: Array, pairs: Pairs, selves: Array) -> Array:
    """One less the score for each column, relative to the two words' scores with themselves."""
    scores, lengths, _ = layout.align(table, pairs)
    return _relative_distances(scores, lengths, *pairs, selves)


def self_scores(layout: Layout, table: Array, words: Array) -> Array:
    scores, lengths, _ = layout.align(table, Pairs(words, words))
    return scores / lengths.astype(np.float32)


def for_clustering(distance: Array) -> Array:
    """The paper's scale for thresholds: squared, and from 0 to 1."""
    return np.minimum(np.square(np.maximum(distance, 0)), np.float32(1.5)) / np.float32(1.5)


def pmi(observed: Array, expected: Array, starts: Array, columns: int) -> Array:
    """Smoothed log odds for each block of rows that `starts` marks off; 0 where none was seen."""
    scores = np.ones(observed.shape, np.float32)
    _odds(observed, expected, starts, columns, scores)
    return np.log(scores, out=scores)


def learn_global_scores(words: Words, weights: Array, seed: int, workers: Workers) -> Array:
    """One symmetric table for all languages, from words that look cognate against random ones."""
    size = len(words.alphabet)
    layout = Layout.over_alphabet(words, weights)
    unweighted, costs = layout.reweighted(unit_weights(words)), edit_costs(size)
    random = np.random.default_rng(seed)
    compared = sample_same_concept(words, GLOBAL_PAIRS, random)
    teachers = np.flatnonzero(words.teaches).astype(np.int32)
    count = max(len(compared.first), _LEAST_RANDOM_GLOBAL_PAIRS)
    drawn = Pairs(*teachers[random.integers(len(teachers), size=(2, count), dtype=np.int32)])

    def jobs_of(pairs: Pairs) -> list[Pairs]:
        first, second = pairs.by_length(words)
        step = max(_PAIRS_IN_JOB, size * size // 4)
        runs = (slice(start, start + step) for start in range(0, len(first), step))
        return [Pairs(first[run], second[run]) for run in runs]

    def count_columns(jobs: list[Pairs], path_of: Callable[[Pairs], Array]) -> Array:
        def count_job(pairs: Pairs) -> Array:
            counts = np.zeros((size, size), np.float32)
            layout.count(path_of(pairs), counts)
            return counts

        total = sum(workers.map(count_job, jobs), np.zeros((size, size), np.float32))
        return total + total.T

    def edit_path(pairs: Pairs) -> Array:
        return unweighted.align(costs, pairs, trace=True).path

    def first_candidates(pairs: Pairs) -> Array:
        return edit_path(pairs.where(edit_distances(unweighted, costs, pairs) < FIRST_CANDIDATES))

    def later_candidates(pairs: Pairs) -> Array:
        close = distances(layout, table, pairs, selves) < GLOBAL_CANDIDATES
        return layout.align(table, pairs.where(close), trace=True).path

    def scores_from(observed: Array) -> Array:
        if not observed.any():  # Nothing looks cognate: all that is known is that like is like.
            return 2 * costs + 1
        return pmi(observed, expected, np.array([0, size], np.int32), size)

    jobs = jobs_of(compared)
    expected = count_columns(jobs_of(drawn), edit_path)
    table = scores_from(count_columns(jobs, first_candidates))
    everything = np.argsort(words.lengths, kind="stable").astype(np.int32)
    selves = np.empty(len(words), np.float32)
    for _ in range(ROUNDS - 1):
        selves[everything] = self_scores(layout, table, everything)
        gaps = table[0]
        table = scores_from(count_columns(jobs, later_candidates))
        # Gaps in `expected` come from edit alignments, so only the first round's compare with
        # them. Estimated again, gaps get cheaper each round, until no two vowels are ever aligned.
        table[0] = table[:, 0] = gaps
    return table


class PaperScorer:
    """The distances of one of the paper's five methods."""

    parameters = None

    def __init__(
        self, words: Words, information: Array, options: Options, workers: Workers,
        global_scores: Array | None = None,
    ) -> None:  # fmt: skip
        self.words, self._options, self._workers = words, options, workers
        switches = options.switches
        weights = information if switches.weighted else unit_weights(words)
        self._global = Layout.over_alphabet(words, weights)
        self._local = Layout.over_inventories(words, weights)
        if global_scores is None and switches.learns_sounds:
            global_scores = learn_global_scores(words, weights, options.seed, workers)
        self.global_scores = (
            edit_costs(len(words.alphabet)) if global_scores is None else global_scores
        )

    def score(self) -> PairStore:
        store = PairStore(self.words)
        switches = self._options.switches
        if switches.learns_sounds:
            _ = self._selves  # Computed here, once, and not by every thread that comes first.
        store.fill(self._tile_distances, self._workers, "Comparing languages")
        return store

    def distances(self, stored: Array) -> Array:
        return for_clustering(stored) if self._options.switches.learns_sounds else stored

    def tile_scores(self, tile: Tile) -> Array:
        if self._options.switches.pair_models:
            return self._learn_tile(tile, tile.pairs(self.words))[1]
        return self._local.for_tile(tile, self.global_scores)[1]

    def _tile_distances(self, tile: Tile, pairs: Pairs, _: Array) -> Array:
        if not self._options.switches.learns_sounds:
            return edit_distances(self._global, self.global_scores, pairs)
        if not self._options.switches.pair_models:
            return distances(self._global, self.global_scores, pairs, self._selves)
        if tile.is_own:
            return self._own_models[1][tile.language]
        return distances(*self._learn_tile(tile, pairs), pairs, self._selves)

    @cached_property
    def _global_selves(self) -> Array:
        every = np.arange(len(self.words), dtype=np.int32)
        return self_scores(self._global, self.global_scores, every)

    @property
    def _selves(self) -> Array:
        return self._own_models[0] if self._options.switches.pair_models else self._global_selves

    @cached_property
    def _own_models(self) -> tuple[Array, list[Array]]:
        """Self-scores, and the distances of synonyms, under each language's model of itself."""
        selves = self._global_selves.copy()

        def learn(language: int) -> Array:
            tile, own = Tile.own(language), self.words.of_language(language)
            synonyms = tile.pairs(self.words)
            layout, table = self._learn_tile(tile, synonyms)
            selves[own] = self_scores(layout, table, own)
            return distances(layout, table, synonyms, selves)

        return selves, list(self._workers.map(learn, range(len(self.words.languages))))

    @cached_property
    def _teachers(self) -> tuple[Array, Array]:
        """The teaching words by language and then length, and where each language starts."""
        words = self.words
        order = np.lexsort((words.lengths, words.language)).astype(np.int32)
        order = order[words.teaches[order]]
        return order, np.searchsorted(words.language[order], np.arange(len(words.languages) + 1))

    def _learn_tile(self, tile: Tile, pairs: Pairs) -> tuple[Layout, Array]:
        words = self.words
        layout, prior = self._local.for_tile(tile, self.global_scores)
        starts = words.inventories.starts
        blocks = starts[tile.start : tile.stop + 1] - starts[tile.start]
        columns = int(starts[tile.language + 1] - starts[tile.language])

        def count_columns(table: Array, counted: Pairs) -> Array:
            counts = np.zeros_like(prior)
            layout.count(layout.align(table, counted, trace=True).path, counts)
            return counts

        drawn = Pairs(*_draw_pairs(*self._teachers, *tile, self._options.seed % 2**31))
        expected = count_columns(prior, drawn.by_length(words))
        if tile.is_own:
            own = words.of_language(tile.language)
            pairs = Pairs(
                np.concatenate([own, pairs.first, pairs.second]),
                np.concatenate([own, pairs.second, pairs.first]),
            )
        if len(self._teachers[0]) < len(words):
            pairs = pairs.where(words.teaches[pairs.first] & words.teaches[pairs.second])
        table, selves = prior, self._global_selves
        for _ in range(ROUNDS):
            close = distances(layout, table, pairs, selves) < self._options.pair_candidates
            table = pmi(count_columns(table, pairs.where(close)), expected, blocks, columns)
            table += prior
            table /= 2
            selves = self._global_selves if tile.is_own else self._selves
        return layout, table


@kernel
def _relative_distances(
    scores: Array, lengths: Array, first: Array, second: Array, selves: Array
) -> Array:
    for pair in range(len(scores)):
        # Below this, a self-score says that the word's sounds were never seen to match at all.
        mean_self = max((selves[first[pair]] + selves[second[pair]]) / 2, 1e-3)
        scores[pair] = 1 - scores[pair] / (lengths[pair] * mean_self)
    return scores


@kernel
def _odds(observed: Array, expected: Array, starts: Array, columns: int, odds: Array) -> None:
    for block in range(len(starts) - 1):
        rows = range(starts[block], starts[block + 1])
        seen = chance = 0.0
        for row in rows:
            for column in range(columns):
                seen += observed[row, column]
                chance += expected[row, column]
        if seen > 0 and chance > 0:
            bonus = np.float32(SMOOTHING / (len(rows) * columns))
            per_seen, per_chance = np.float32(1 / seen), np.float32(1 / chance)
            for row in rows:
                for column in range(columns):
                    odds[row, column] = (observed[row, column] * per_seen + bonus) / (
                        expected[row, column] * per_chance + bonus
                    )


@kernel
def _draw_pairs(
    words: Array, starts: Array, language: int, start: int, stop: int, seed: int
) -> tuple[Array, Array]:
    """Random pairs for each pair of languages in a tile, the same whatever the tile's extent."""
    first = np.empty((stop - start) * RANDOM_PAIRS, np.int32)
    second = np.empty((stop - start) * RANDOM_PAIRS, np.int32)
    filled = 0
    own = starts[language + 1] - starts[language]
    for partner in range(start, stop):
        others = starts[partner + 1] - starts[partner]
        state = (seed * 1_000_003 + language) * 1_000_003 + partner
        for _ in range(RANDOM_PAIRS if own and others else 0):
            state = state * 6364136223846793005 + 1442695040888963407  # Knuth's MMIX generator
            first[filled] = words[starts[language] + (((state >> 40) & 0xFFFFFF) * own >> 24)]
            state = state * 6364136223846793005 + 1442695040888963407
            second[filled] = words[starts[partner] + (((state >> 40) & 0xFFFFFF) * others >> 24)]
            filled += 1
    return first[:filled], second[:filled]
