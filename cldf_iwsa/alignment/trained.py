"""Our own aligner: sounds in their contexts, scored by weights learnt from gold alignments."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array, factorise, mix, ranges
from ..formats.archive import read_archive
from ..pairs import Pairs
from ..scoring.similarities import MODELS
from . import features, lattice
from .aligner import MATCH, Aligner, Paths, Votes
from .sequences import Sequences

ALIGNER_KIND = "aligner"
# Sums over all alignments of more sounds than this could leave the range of a float.
_MOST_SUMMED_SOUNDS = 50
_LEAST_TEACHING_PAIRS, _MOST_TEACHING_PAIRS = 20, 3_000
_ADAPTATION, _SMOOTHING, _CHANCE_OF_UNLIKE = 0.5, 2.0, 0.03
# Languages that training never saw have sound changes that it never saw, so matches get a bonus.
_BOLDNESS = 1.5
_FLOOR = -9.0
_DISTANCE_SCALE, _DISTRUST = 5.0, 3.0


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

    def sound_scores(self, traits: Array, likenesses: Array) -> Array:
        scores = traits @ self.traits @ traits.T
        scores += (self.likenesses @ likenesses).reshape(scores.shape)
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
        lattice.find_contexts(sequences.kinds, contexts)
        self._words = symbols.view(np.uint32), contexts, offsets
        self._longest = int(sequences.lengths.max())
        weights = weights or shipped_weights()
        self.traits = features.trait_matrix(alphabet, weights.names)
        self.likenesses = features.likenesses(alphabet)
        self._prior = features.prior_scores(alphabet)
        self.use(weights)
        described = list(map(features.describe, alphabet))
        self._classes = factorise(each.groups[features.BY_CLASS] for each in described)[1]
        # Tones, vowels, consonants and so on: the sort of each class.
        sorts = np.zeros(self._classes.max() + 1)
        sorts[self._classes] = [min(each.kind, features.VOWEL + 1) for each in described]
        self._are_alike = sorts[:, None] == sorts
        self._favour(_BOLDNESS * self._are_alike)

    def use(self, weights: Weights) -> None:
        sound = weights.sound_scores(self.traits, self.likenesses)
        sound += self._prior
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

    def learn_from(self, pairs: Pairs) -> None:
        """Favour the sound classes that these words pair more often than chance would."""
        pairs = self._sample(pairs)
        if len(pairs.first) < _LEAST_TEACHING_PAIRS:
            return
        cells = self.expectations(pairs, self.cell_starts(pairs))[0]
        members = np.eye(len(self._are_alike), dtype=np.float32)[self._classes]
        seen = members.T @ self.count(pairs, cells)[0][:, :, MATCH] @ members
        seen += seen.T
        totals = seen.sum(axis=1)
        chance = np.outer(totals, totals) * np.where(self._are_alike, 1, _CHANCE_OF_UNLIKE)
        chance *= totals.sum() / max(chance.sum(), 1)
        self._favour(
            _ADAPTATION * np.maximum(np.log((seen + _SMOOTHING) / (chance + _SMOOTHING)), _FLOOR)
        )

    def _favour(self, by_class: Array) -> None:
        matches = self.scores.sound[:, :, MATCH]
        matches += by_class.astype(np.float32)[self._classes][:, self._classes]
        self._factors.sound[:, :, MATCH] = np.exp(matches)

    def _sample(self, pairs: Pairs) -> Pairs:
        """Distinct pairs, chosen and ordered by their sounds alone."""
        a, b = (self.identities[words] for words in pairs)
        keys = mix(a + b)
        share = min(1.0, _MOST_TEACHING_PAIRS / max(len(keys), 1))
        chosen = np.flatnonzero(keys >> np.uint64(32) < share * 2**32)
        chosen = chosen[np.unique(keys[chosen], return_index=True)[1]]
        first, second = pairs.where(chosen)
        is_turned = a[chosen] > b[chosen]
        pairs = Pairs(np.where(is_turned, second, first), np.where(is_turned, first, second))
        return pairs.where(self._sounds_in(pairs) <= _MOST_SUMMED_SOUNDS)

    @cached_property
    def _selves(self) -> Array:
        """Each word's score with itself."""
        symbols, contexts, offsets = self._words
        sound, place = (table[:, :, MATCH].diagonal() for table in self.scores[:2])
        each = np.where(symbols > 0, sound[symbols] + place[contexts], 0)
        return np.add.reduceat(each, offsets[:-1])

    def votes(self, pairs: Pairs) -> Votes:
        starts = self.cell_starts(pairs)
        cells, totals, _ = self.expectations(pairs, starts)
        is_long = self._sounds_in(pairs) > _MOST_SUMMED_SOUNDS
        scores = np.log(np.where(is_long, 1, totals))
        if is_long.any():
            paths = self.paths(pairs.where(is_long))
            places = ranges(starts[:-1][is_long], np.diff(starts)[is_long])
            cells[places], scores[is_long] = (
                self.votes_for(pairs.where(is_long), paths),
                paths.scores,
            )
        # Close words are aligned more surely, and distant ones are best joined through them.
        distances = (self._selves[pairs.first] + self._selves[pairs.second]) / 2 - scores
        weights = (1 + np.maximum(distances, 0) / _DISTANCE_SCALE) ** -_DISTRUST
        return Votes(cells, starts, weights.astype(np.float32))

    def expectations(self, pairs: Pairs, starts: Array) -> tuple[Array, Array, Array]:
        """The votes, each pair's sum over its alignments, and the expected number of each step."""
        found = np.empty((starts[-1], 3), np.float32), np.empty(len(pairs.first)), np.zeros(2)
        lattice.column_probabilities(*self._words, *self._factors, *pairs, self._longest, *found)
        return found

    def count(self, pairs: Pairs, votes: Array) -> tuple[Array, Array]:
        """How often these votes use each sound score and each place score."""
        counts = np.zeros_like(self.scores.sound), np.zeros_like(self.scores.place)
        lattice.count_votes(*self._words, *pairs, votes, *counts)
        return counts

    def _sounds_in(self, pairs: Pairs) -> Array:
        return self.sequences.lengths[pairs.first] + self.sequences.lengths[pairs.second]
