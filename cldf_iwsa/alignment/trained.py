"""Our own aligner: sounds in their contexts, scored by weights learnt from gold alignments."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, mix, ranges
from ..formats.files.archive import read_archive
from ..methods.sound_scores import MODELS
from ..pairwise.pairs import Pairs
from . import features, lattice
from .aligner import FIRST, MATCH, SECOND, Aligner, Paths, Votes
from .features import letter_groups
from .sequences import Sequences, pronounced

ALIGNER_KIND = "aligner"
# Sums over all alignments of more sounds than this could leave the range of a float.
_MOST_SUMMED_SOUNDS = 50
_LEAST_TEACHING_PAIRS, _MOST_TEACHING_PAIRS = 20, 3_000
# Languages that training never saw have sound changes that it never saw, so matches get a bonus.
_BOLDNESS = 2.0
_SAME_SIGN = 3.0
_DISTANCE_SCALE, _DISTRUST = 5.0, 4.0


class Tables(NamedTuple):
    """The scores that `lattice` describes, or anything else of their shapes."""

    sound: Array
    place: Array
    steps: Array
    echo: Array


@dataclass(frozen=True, eq=False)
class Weights:
    names: Sequence[str]  # of the segments' traits
    traits: Array  # for each of the three sound tables, a weight for each two traits
    letters: Array  # for each two of `features.LETTERS`, a score in each sound table
    contexts: Array  # for each of the two place tables, a weight for each two traits of contexts
    steps: Array
    echo: Array  # of `lattice.ECHO_SHAPE`

    def sound_scores(self, traits: Array, letters: Array) -> Array:
        """The sound tables for symbols with these rows of traits and these letters."""
        partners = (self.traits @ traits.T).transpose(1, 2, 0).reshape(len(self.names), -1)
        scores = (traits @ partners).reshape(len(traits), len(traits), -1)
        scores += self.letters.take(letters, axis=1).take(letters, axis=0)
        return scores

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


def _simplified(sequences: Sequences) -> Sequences:
    """With one spelling for all segments that are described alike, which keeps tables small."""
    names = list(map(pronounced, sequences.types))
    standard = {features.describe(name): name for name in sorted(names, reverse=True)}
    return replace(sequences, types=[standard[features.describe(name)] for name in names])


class TrainedAligner(Aligner):
    def __init__(self, sequences: Sequences, weights: Weights | None = None) -> None:
        super().__init__(_simplified(sequences))
        alphabet = self.sequences.spelt.alphabet
        weights = weights or shipped_weights()
        self.traits = features.trait_matrix(alphabet, weights.names)
        self.letters = np.array([features.describe(symbol).letter for symbol in alphabet])
        self._lay_out()
        self._lessons: list[tuple[Array, Array]] = []
        self.use(weights)
        sorts = features.letter_groups()[1]
        self._favour(_BOLDNESS * (sorts[:, None] == sorts))
        signs = np.flatnonzero(self.letters == features.OTHER_SIGN)
        self.scores.sound[signs, signs, MATCH] += _SAME_SIGN

    def _lay_out(self) -> None:
        _, symbols, offsets = self.sequences.spelt
        contexts = np.zeros(len(symbols), np.uint32)
        lattice.find_contexts(self.sequences.kinds, contexts)
        self._longest = int(self.sequences.lengths.max())
        runs, families = np.zeros(len(symbols), np.int64), features.letter_families()[self.letters]
        lattice.find_runs(symbols, self.sequences.kinds, families, runs)
        self.words = symbols.view(np.uint32), contexts, runs, offsets

    def for_sequences(self, sequences: Sequences) -> TrainedAligner:
        """An aligner for other words, which has learnt what this one has."""
        other = TrainedAligner(sequences, self._weights)
        for lesson in self._lessons:
            other._take_in(*lesson)
        return other

    def for_symbols(self, symbols: Array, offsets: Array) -> TrainedAligner:
        """The same for words in this one's alphabet, whose tables can then be shared."""
        self._exponentiated()
        other = copy(self)
        vars(other).pop("_selves", None)
        other.sequences = self.sequences.respelt(symbols, offsets)
        other._lay_out()
        return other

    def use(self, weights: Weights) -> None:
        """Score by these weights and nothing else."""
        sound = weights.sound_scores(self.traits, self.letters)
        self.scores = Tables(sound, weights.place_scores, weights.steps, weights.echo.ravel())
        self._weights = weights
        self._factors: Tables | None = None

    def paths(self, pairs: Pairs) -> Paths:
        count = len(pairs.first)
        moves = np.empty(self._sounds_in(pairs).sum(), np.int8)
        found = Paths(np.empty(count, np.float32), np.empty(count, np.int32), moves)
        lattice.best_paths(*self.words, *self.scores, *pairs, self._longest, *found)
        return found._replace(moves=found.moves[: found.lengths.sum()])

    def learn_from(self, pairs: Pairs) -> None:
        """Favour the matches and the gaps that these words often have."""
        pairs = self._sample(pairs)
        if len(pairs.first) < _LEAST_TEACHING_PAIRS:
            return
        symbols, *_, offsets = self.words
        first, second = (
            self.letters[symbols[ranges(offsets[words] + 1, self.sequences.lengths[words])]]
            for words in pairs
        )
        self._take_in(*letter_bonuses(first, second, self.paths(pairs).moves))

    def _take_in(self, matches: Array, gaps: Array) -> None:
        self._lessons.append((matches, gaps))
        self.scores.sound[:, :, 1] += gaps[self.letters, None].astype(np.float32)
        self._favour(matches)

    def _favour(self, by_letter: Array) -> None:
        bonus = by_letter.astype(np.float32).take(self.letters, axis=1).take(self.letters, axis=0)
        self.scores.sound[:, :, MATCH] += bonus
        self._factors = None

    def _sample(self, pairs: Pairs) -> Pairs:
        """Distinct pairs, chosen and ordered by their sounds alone."""
        a, b = (self.identities[words] for words in pairs)
        keys = mix(a + b)
        share = min(1.0, _MOST_TEACHING_PAIRS / max(len(keys), 1))
        chosen = np.flatnonzero(keys >> np.uint64(32) < share * 2**32)
        chosen = chosen[np.unique(keys[chosen], return_index=True)[1]]
        first, second = pairs.where(chosen)
        is_turned = a[chosen] > b[chosen]
        return Pairs(np.where(is_turned, second, first), np.where(is_turned, first, second))

    @cached_property
    def _selves(self) -> Array:
        """Each word's score with itself. Echoes are left out, so that they bring words closer."""
        symbols, contexts, _, offsets = self.words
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
            cells[places] = self.votes_for(pairs.where(is_long), paths)
            scores[is_long] = paths.scores
        # Close words are aligned more surely, and distant ones are best joined through them.
        distances = (self._selves[pairs.first] + self._selves[pairs.second]) / 2 - scores
        weights = (1 + np.maximum(distances, 0) / _DISTANCE_SCALE) ** -_DISTRUST
        return Votes(cells, starts, weights.astype(np.float32))

    def _exponentiated(self) -> Tables:
        if self._factors is None:
            sound, _, steps, echo = self.scores
            place = self._weights.place_factors
            self._factors = Tables(np.exp(sound), place, np.exp(steps), np.exp(echo))
        return self._factors

    def expectations(self, pairs: Pairs, starts: Array) -> tuple[Array, Array, Array]:
        """The votes, each pair's sum over its alignments, and the expected number of each step."""
        found = np.empty((starts[-1], 3), np.float32), np.empty(len(pairs.first)), np.zeros(2)
        factors = self._exponentiated()
        lattice.column_probabilities(*self.words, *factors, *pairs, self._longest, *found)
        return found

    def _sounds_in(self, pairs: Pairs) -> Array:
        return self.sequences.lengths[pairs.first] + self.sequences.lengths[pairs.second]


_MATCH_SHARE, _MATCH_SMOOTHING, _CHANCE_OF_UNLIKE = 0.7, 2.0, 0.03
_GAP_SHARE, _GAP_SMOOTHING = 0.6, 1.5


def letter_bonuses(first: Array, second: Array, moves: Array) -> tuple[Array, Array]:
    """Bonuses for matching each two letters, and for leaving each letter without a partner.

    The arguments are the letters of some pairs' first and second words, and those pairs' paths.
    """
    classes, sorts = letter_groups()
    size = classes.max() + 1
    sounds = classes[first], classes[second]
    a = sounds[0][moves[moves != SECOND] == MATCH]
    b = sounds[1][moves[moves != FIRST] == MATCH]
    seen = np.bincount(a * size + b, minlength=size * size).reshape(size, size)
    seen = seen + seen.T
    matched = seen.sum(axis=1)
    # Even by chance, vowels meet vowels and consonants meet consonants.
    sort = sorts[np.unique(classes, return_index=True)[1]]
    chance = np.outer(matched, matched) * np.where(sort[:, None] == sort, 1, _CHANCE_OF_UNLIKE)
    chance *= matched.sum() / np.maximum(chance.sum(), 1)
    matches = _MATCH_SHARE * np.log((seen + _MATCH_SMOOTHING) / (chance + _MATCH_SMOOTHING))

    alone = np.bincount(np.concatenate(sounds), minlength=size) - matched
    usual = matched * alone.sum() / max(matched.sum(), 1)
    odds = (alone + _GAP_SMOOTHING) / (usual + _GAP_SMOOTHING)
    return matches[classes][:, classes], _GAP_SHARE * np.log(odds)[classes]
