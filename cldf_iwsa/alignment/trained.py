"""Our own aligner: sounds in their contexts, scored by weights learnt from gold alignments."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array, ranges
from ..formats.archive import read_archive
from ..pairs import Pairs
from ..scoring.similarities import MODELS
from . import features, lattice
from .aligner import MATCH, Aligner, Paths
from .sequences import Sequences

ALIGNER_KIND = "aligner"
# Sums over all alignments of more sounds than this could leave the range of a float.
_MOST_SUMMED_SOUNDS = 50


class Tables(NamedTuple):
    """The scores that `lattice` describes, or anything else of their shapes."""

    sound: Array
    place: Array
    steps: Array


@dataclass(frozen=True, eq=False)
class Weights:
    names: Sequence[str]  # of the segments' traits
    traits: Array  # for each of the three sound tables, a weight for each two traits
    likenesses: Array  # for each of them, a weight for each likeness
    contexts: Array  # for each of the two place tables, a weight for each two traits of contexts
    steps: Array

    def sound_scores(self, traits: Array, likenesses: Sequence[Array]) -> Array:
        scores = traits @ self.traits @ traits.T
        for likeness, weights in zip(likenesses, self.likenesses.T, strict=True):
            scores += weights[:, None, None] * likeness
        return np.ascontiguousarray(scores.transpose(1, 2, 0))

    @cached_property
    def place_scores(self) -> Array:
        traits = features.context_traits()
        return np.ascontiguousarray((traits @ self.contexts @ traits.T).transpose(1, 2, 0))

    @cached_property
    def place_factors(self) -> Array:
        return np.exp(self.place_scores)


@cache
def shipped_weights() -> Weights:
    description, arrays = read_archive(MODELS / "aligner.zip", ALIGNER_KIND)
    return Weights(description["traits"], **arrays)


class TrainedAligner(Aligner):
    def __init__(self, sequences: Sequences, weights: Weights | None = None) -> None:
        super().__init__(sequences)
        alphabet, symbols, offsets = sequences.spelt
        contexts = np.zeros(len(symbols), np.uint32)
        lattice.find_contexts(sequences.kinds, offsets, contexts)
        self._words = symbols.view(np.uint32), contexts, offsets
        self._longest = int(sequences.lengths.max())
        weights = weights or shipped_weights()
        self.traits = features.trait_matrix(alphabet, weights.names)
        self.likenesses = features.likenesses(alphabet)
        self._prior = features.prior_scores(alphabet)
        self.use(weights)

    def use(self, weights: Weights) -> None:
        sound = weights.sound_scores(self.traits, self.likenesses)
        sound[:, :, MATCH] += self._prior
        self.scores = Tables(sound, weights.place_scores, weights.steps)
        self._factors = Tables(np.exp(sound), weights.place_factors, np.exp(weights.steps))

    def paths(self, pairs: Pairs) -> Paths:
        count = len(pairs.first)
        found = Paths(
            np.empty(count, np.float32),
            np.empty(count, np.int32),
            np.empty(self._sounds_in(pairs).sum(), np.int8),
        )
        lattice.best_paths(*self._words, *self.scores, *pairs, self._longest, *found)
        return found._replace(moves=found.moves[: found.lengths.sum()])

    def votes(self, pairs: Pairs) -> Array:
        votes = self.expectations(pairs)[0]
        if (is_long := self._sounds_in(pairs) > _MOST_SUMMED_SOUNDS).any():
            starts = self.cell_starts(pairs)
            cells = ranges(starts[:-1][is_long], np.diff(starts)[is_long])
            votes[cells] = super().votes(pairs.where(is_long))
        return votes

    def expectations(self, pairs: Pairs) -> tuple[Array, Array, Array]:
        """The votes, each pair's sum over its alignments, and the expected number of each step."""
        votes = np.empty((self.cell_starts(pairs)[-1], 3), np.float32)
        found = votes, np.empty(len(pairs.first)), np.zeros(2)
        lattice.column_probabilities(*self._words, *self._factors, *pairs, self._longest, *found)
        return found

    def count(self, pairs: Pairs, votes: Array) -> tuple[Array, Array]:
        """How often these votes use each sound score and each place score."""
        counts = np.zeros_like(self.scores.sound), np.zeros_like(self.scores.place)
        lattice.count_votes(*self._words, *pairs, votes, *counts)
        return counts

    def _sounds_in(self, pairs: Pairs) -> Array:
        return self.sequences.lengths[pairs.first] + self.sequences.lengths[pairs.second]
