"""What both kinds of loan are judged by: how alike two words are, and what their sounds betray."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._compute.arrays import Array, mix
from .._compute.parallel import Workers
from ..methods.calibrated import positions
from ..methods.calibrated.parameters import LONGEST
from ..methods.calibrated.scorer import LOCAL_GAP
from ..pairwise.layout import Layout
from ..pairwise.pairs import Pairs
from ..pairwise.words import Words

Features = dict[str, Array]

_PRIOR_COUNT = 3.0


@dataclass(frozen=True, eq=False)
class Compared:
    """Whole forms, as the calibrated method compared them."""

    words: Words
    information: Array
    weights: Array  # for each position, `positions.alignment_weights`
    scores: Array  # for each two symbols
    likeness: Array  # for each two languages, `evidence.LIKENESS`
    matrix: Callable[[int], tuple[Array, Array]]  # a concept's words and their distances
    family: Array  # for each of the words' languages a number, or `NO_FAMILY`
    workers: Workers

    @cached_property
    def classes(self) -> Array:
        return positions.classes_of(self.words.alphabet)[self.words.symbols]

    @cached_property
    def layout(self) -> Layout:
        return Layout.over_alphabet(self.words, self.weights)

    @cached_property
    def selves(self) -> Array:
        return positions.self_scores(self.words, self.scores, self.weights)

    def relative(self, pairs: Pairs, scores: Array | None = None) -> Array:
        """The alignment scores of pairs, where that of a word with itself is 1."""
        scores = self.layout.align(self.scores, pairs).scores if scores is None else scores
        return 2 * scores / (self.selves[pairs.first] + self.selves[pairs.second])

    def describe(self, pairs: Pairs) -> tuple[Features, Array, Array]:
        """How alike each two words are; their aligned columns; and for each column, its pair."""
        scores, lengths, path = self.layout.align(self.scores, pairs, trace=True)
        local = self.layout.local_scores(self.scores, pairs, LOCAL_GAP)
        pair = np.repeat(np.arange(len(scores)), lengths)
        first, second = self.classes[path.T]
        is_consonant = (first > 0) & (first < positions.FIRST_VOWEL)
        shrunk = np.minimum(1, LONGEST / lengths)
        sizes = self.words.lengths[np.array(pairs)] * shrunk

        def total(marked: Array) -> Array:
            return np.bincount(pair, marked, len(scores)) * shrunk

        features = {
            "score": scores * shrunk,
            "relative_score": self.relative(pairs, scores),
            "local": local * shrunk,
            "first_local": local / self.selves[pairs.first],
            "second_local": local / self.selves[pairs.second],
            "first_length": sizes[0],
            "second_length": sizes[1],
            "same_classes": total(first == second) / sizes.max(axis=0),
            "same_symbols": total(np.equal(*self.words.symbols[path.T])) / sizes.max(axis=0),
            "same_consonants": total((first == second) & is_consonant),
            "other_sounds": total((first != second) & (first > 0) & (second > 0)),
        }
        return features, path, pair


def numbered(*columns: Array) -> Array:
    """For each row of these columns of integers a number, from 0, that equal rows share."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        keys = mix(keys + column.astype(np.uint64))
    return np.unique(keys, return_inverse=True)[1]


def of_others(values: Array, group: Array) -> Array:
    """For each item the sum over the rest of its group, so that nothing confirms itself."""
    return np.bincount(group, values)[group] - values


def odds_of_signs(signs: Array, owner: Array, group: Array, belief: Array) -> Array:
    """For each item, the log odds that its signs give for a loan, by naive Bayes.

    Each sign has an item as its `owner`. It is counted among the other items of that one's
    `group`, each as much a loan as its `belief` says.
    """
    once = np.unique(numbered(signs, owner), return_index=True)[1]
    owner = owner[once]
    own, group = belief[owner], group[owner]
    sign = numbered(signs[once], group)
    rate = ((np.bincount(group, own) + 1) / (np.bincount(group) + 2))[group]
    in_loans = of_others(own, sign) + _PRIOR_COUNT * rate
    in_others = of_others(1 - own, sign) + _PRIOR_COUNT * (1 - rate)
    return np.bincount(owner, np.log(in_loans / in_others * (1 - rate) / rate), len(belief))


def logit(probability: Array) -> Array:
    probability = probability.clip(1e-3, 1 - 1e-3)
    return np.log(probability / (1 - probability))
