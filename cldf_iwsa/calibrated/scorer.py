"""The calibrated method: weigh each pair's evidence, then revise it within its concept."""

from typing import NamedTuple

import numpy as np

from ..alignment.batch import Layout
from ..arrays import Array
from ..pairs import Pairs, PairStore, Tile, concept_groups
from ..parallel import Workers
from ..wordlist import Wordlist
from ..words import Words
from . import evidence, graph, positions
from .parameters import Parameters

_LOCAL_GAP = -2.0
_SAME_SYMBOL = 0.5  # on top of the score of its class with itself
X = {"w": 0.5, "adapt": 0, "k": 3, "a": 6.0, "b": 0.12}


def prior_scores(alphabet: list[str], prior: Array) -> Array:
    """The scores of sound classes, spread over an alphabet."""
    classes = positions.classes_of(alphabet)
    return prior[np.ix_(classes, classes)] + _SAME_SYMBOL * np.eye(len(classes), dtype=np.float32)


class Weighed(NamedTuple):
    logits: Array
    lengths: Array
    path: Array
    column_features: Array  # these two are empty unless they were asked for
    pair_features: Array


class CalibratedScorer:
    def __init__(
        self, wordlist: Wordlist, words: Words, information: Array, parameters: Parameters,
        workers: Workers, global_scores: Array | None = None,
    ) -> None:  # fmt: skip
        self.words, self.parameters, self._workers = words, parameters, workers
        if global_scores is None:
            global_scores = prior_scores(list(words.alphabet), parameters.prior)
        self.global_scores = global_scores
        classes = positions.classes_of(words.alphabet)[words.symbols]
        starts = positions.morpheme_starts(wordlist, words)
        features = positions.position_features(words, classes, information)
        weights = _tempered(words, information)
        selves = np.add.reduceat(
            global_scores.diagonal()[words.symbols] * weights, words.offsets[:-1]
        )
        self._arrays = evidence.WordArrays(
            words.offsets, words.language, words.teaches, words.symbols, features, weights,
            np.maximum(selves, 0.5),
        )  # fmt: skip
        if X["adapt"]:
            from ..pairs import sample_same_concept

            pairs = sample_same_concept(words, 50000, np.random.default_rng(0)).by_length(words)
            lay = Layout.over_alphabet(words, weights)
            sc, ln, path = lay.align(global_scores, pairs, trace=True)
            bel, ta = evidence.first_beliefs(
                self._arrays,
                *pairs,
                sc,
                lay.local_scores(global_scores, pairs, _LOCAL_GAP),
                X["a"],
                X["b"],
            )
            K = len(words.alphabet)
            seen = np.bincount(
                lay.across[path[:, 0]] + lay.down[path[:, 1]], np.repeat(bel, ln), K * K
            ).reshape(K, K)
            seen = (seen + seen.T) * (len(words) / len(ln) / 4)
            m = seen.sum(1)
            m[0] = seen.sum()
            e = np.outer(m, m) / seen.sum()
            new = np.log((seen + X["k"]) / (e + X["k"] * np.exp(-global_scores)))
            new[0] = new[:, 0] = global_scores[0]
            self.global_scores = (global_scores + X["adapt"] * (new - global_scores)).astype(
                np.float32
            )
        self._sounds = Layout.over_inventories(words, weights)
        contexts = positions.in_context(wordlist, words, classes, starts)
        self._contexts = Layout.over_inventories(contexts, weights)
        # For two languages, the mean probability of their word pairs.
        self._likeness = np.zeros((len(words.languages),) * 2, np.float32)

    def score(self) -> PairStore:
        store = self.weigh_all()

        def revise(concepts: range) -> None:
            store.write(concepts, self.revise(concepts, store.read(concepts))[0])

        self._workers.run(revise, concept_groups(self.words), "Comparing within concepts")
        return store

    def distances(self, stored: Array) -> Array:
        return stored

    def weigh_all(self) -> PairStore:
        """Each pair's log odds, before its concept's other words are heard."""
        store = PairStore(self.words)
        store.fill(
            lambda tile, pairs, _: self.weigh(tile, pairs).logits,
            self._workers,
            "Comparing languages",
        )
        others = self._likeness.sum(axis=1) - self._likeness.diagonal()
        self._mean_likeness = others / np.float32(max(len(others) - 1, 1))
        return store

    def weigh(self, tile: Tile, pairs: Pairs, record: bool = False) -> Weighed:
        layout, prior = self._sounds.for_tile(tile, self.global_scores)
        scores, lengths, path = layout.align(prior, pairs, trace=True)
        local = layout.local_scores(prior, pairs, _LOCAL_GAP)
        belief, taught = evidence.first_beliefs(self._arrays, *pairs, scores, local, X["a"], X["b"])
        tallies = evidence.Tallies(
            *_tabulate(self._sounds, tile, lengths, path, belief, taught),
            *_tabulate(self._contexts, tile, lengths, path, belief, taught),
            prior.ravel(),
        )
        logits, likeness, *recorded = evidence.weigh(
            self._arrays,
            tallies,
            evidence.Alignments(*pairs, scores, local, lengths, path, belief, taught),
            tile.start,
            tile.stop - tile.start,
            self.parameters.column_layer,
            self.parameters.pair_network,
            record,
        )
        self._likeness[tile.language, tile.start : tile.stop] = likeness
        self._likeness[tile.start : tile.stop, tile.language] = likeness
        return Weighed(logits, lengths, path, *recorded)

    def revise(self, concepts: range, logits: Array, record: bool = False) -> tuple[Array, Array]:
        """The distances of these concepts' pairs, and with `record` their features."""
        words = self.words
        starts = words.concept_starts[concepts.start : concepts.stop + 1]
        return graph.revise_concepts(
            logits, starts, words.language, words.lengths, self._likeness, self._mean_likeness,
            self.parameters.graph_network, record,
        )  # fmt: skip

    def tile_scores(self, tile: Tile) -> Array:
        """The prior scores of a tile, updated by the columns of its likely cognates."""
        pairs = tile.pairs(self.words)
        _, prior = self._sounds.for_tile(tile, self.global_scores)
        logits, lengths, path, _, _ = self.weigh(tile, pairs)
        taught = (self.words.teaches[pairs.first] & self.words.teaches[pairs.second]).astype(
            np.float32
        )
        belief = (1 + np.tanh(logits / 2)) / 2
        seen = _tabulate(self._sounds, tile, lengths, path, belief, taught)[1][:, 0].reshape(
            prior.shape
        )
        starts = self.words.inventories.starts[tile.start : tile.stop + 1]
        expected = np.empty_like(seen)
        for start, stop in zip(starts[:-1] - starts[0], starts[1:] - starts[0], strict=True):
            block = seen[start:stop]
            down, across = block.sum(axis=1), block.sum(axis=0)
            # As in the prior, a gap's score is the log of how often its symbol faces one.
            down[0] = across[0] = columns = max(block.sum(), 1)
            expected[start:stop] = np.outer(down, across) / columns
        # The mean of a gamma posterior, whose prior is worth one observation.
        return np.log((seen + 1) / (expected + np.exp(-prior)))


def _tempered(words: Words, information: Array) -> Array:
    """Weights for aligning: halfway between equal ones and information content, with a mean of 1."""
    language = words.language[words.word_at]
    teaches = words.teaches[words.word_at] & (words.symbols > 0)
    mean = np.bincount(language, information * teaches) / np.bincount(language, teaches)
    return information / mean.astype(np.float32)[language] * X["w"] + (
        words.symbols > 0
    ) * np.float32(1 - X["w"])


def _tabulate(
    layout: Layout, tile: Tile, lengths: Array, path: Array, belief: Array, taught: Array
) -> tuple[evidence.Channel, Array]:
    rows = layout.words.inventories.starts[tile.start : tile.stop + 1]
    start, stop = int(rows[0]) * layout.width, int(rows[-1]) * layout.width
    channel = evidence.Channel(layout.across, layout.down, start, layout.width, stop - start)
    return channel, evidence.tabulate(channel, rows - rows[0], lengths, path, belief, taught)
