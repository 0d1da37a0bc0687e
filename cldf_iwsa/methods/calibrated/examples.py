"""What the networks see of pairs that experts have judged, to learn from."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..._compute.arrays import Array, mix, ranges
from ...data.judgements import UNJUDGED
from ...pairwise.layout import Layout
from ...pairwise.pairs import Pairs, PairStore, Tile, concept_groups, sample_same_concept, tiles_of
from ...pairwise.words import Words
from ..paper import unit_weights
from .scorer import CalibratedScorer

_PARTNERS_IN_TILE = 16
_ENOUGH_ROWS = 200_000


class Examples(NamedTuple):
    features: Array
    labels: Array
    weights: Array

    @classmethod
    def joined(cls, parts: Iterable[Examples]) -> Examples:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def standardisation(features: Array) -> tuple[Array, Array]:
    """Each feature's mean and spread. One that never varies gets an infinite spread, and no say."""
    features = features[:: len(features) // _ENOUGH_ROWS + 1]
    spread = features.std(axis=0, dtype=np.float64).astype(np.float32)
    spread[spread < 1e-4] = np.inf
    return features.mean(axis=0, dtype=np.float64).astype(np.float32), spread


@dataclass(frozen=True, eq=False)
class Lesson:
    """Words with their expert sets, and about how many of their judged pairs to draw."""

    words: Words
    labels: Array
    wanted: float
    seed: int
    importance: float = 1

    @cached_property
    def judged_pairs(self) -> int:
        sizes = np.bincount(self.words.concept, self.labels != UNJUDGED)
        return int(sizes @ (sizes - 1)) // 2

    def _draw(self, pairs: Pairs, wanted: float) -> tuple[Array, Array, Array]:
        """Which pairs are drawn, whatever their order; whether those are cognate; their weights."""
        first, second = self.labels[pairs.first], self.labels[pairs.second]
        rate = wanted / max(self.judged_pairs, 1)
        key = (pairs.first.astype(np.int64) * len(self.words) + pairs.second).astype(np.uint64)
        chance = mix(key + mix(np.array([self.seed % 2**63]))) / 2.0**64
        drawn = (first != UNJUDGED) & (second != UNJUDGED) & (chance < rate)
        # A lesson with fewer pairs than are wanted counts for less, but not in proportion.
        weight = self.importance * max(rate, 1) ** 0.5
        return drawn, (first == second)[drawn], np.full(drawn.sum(), weight)

    def cognate_columns(self, words: Words, table: Array) -> Array:
        """How often each two symbols face each other in cognates. `words` may be respelt."""
        pairs = sample_same_concept(words, 5 * int(self.wanted), np.random.default_rng(self.seed))
        drawn, is_cognate, _ = self._draw(pairs, self.judged_pairs)
        layout, counts = Layout.over_alphabet(words, unit_weights(words)), np.zeros_like(table)
        layout.count(
            layout.align(table, pairs.where(drawn).where(is_cognate), trace=True).path, counts
        )
        return counts + counts.T

    def pair_examples(self, scorer: CalibratedScorer) -> tuple[Examples, Array, Array]:
        """The pair network's inputs, the column layer's, and the number of columns of each pair."""

        def record(tile: Tile) -> tuple[Examples, Array, Array] | None:
            pairs = tile.pairs(self.words)
            drawn, *rest = self._draw(pairs, self.wanted)
            if not drawn.any() and tile != tiles[0]:  # The first gives the arrays their shapes.
                return None
            _, aligned, columns, inputs = scorer.weigh(tile, pairs, np.flatnonzero(drawn))
            return Examples(inputs, *rest), columns, aligned.lengths[drawn]

        count = len(self.words.languages)
        tiles = [tile for each in range(count) for tile in tiles_of(each, count, _PARTNERS_IN_TILE)]
        found = filter(None, scorer.workers.map(record, tiles, "Learning from pairs"))
        examples, columns, lengths = zip(*found, strict=True)
        return Examples.joined(examples), np.concatenate(columns), np.concatenate(lengths)

    def graph_examples(self, scorer: CalibratedScorer, logits: PairStore) -> Examples:
        words = self.words

        def record(concepts: range) -> Examples:
            members = np.arange(*words.concept_starts[[concepts.start, concepts.stop]])
            later = words.concept_starts[words.concept[members] + 1] - members - 1
            drawn, *rest = self._draw(
                Pairs(np.repeat(members, later), ranges(members + 1, later)), 2 * self.wanted
            )
            return Examples(
                scorer.revise(concepts, logits.read(concepts), record=True)[1][drawn], *rest
            )

        judged = np.bincount(words.concept, self.labels != UNJUDGED)
        groups = [each for each in concept_groups(words) if not each.start or judged[each].any()]
        return Examples.joined(scorer.workers.map(record, groups, "Learning from concepts"))
