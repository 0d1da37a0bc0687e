"""What every aligner does, and the aligner for a plain table of sound scores."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, offsets_of
from ..pairwise.layout import Layout
from ..pairwise.pairs import Pairs
from .sequences import Sequences

# The three kinds of column: two sounds, the first word's alone, the second word's alone.
MATCH, FIRST, SECOND = 0, 1, 2


class Paths(NamedTuple):
    """The best alignment of each of some pairs."""

    scores: Array
    lengths: Array  # the number of columns
    moves: Array  # the kind of each column, pair after pair


class Votes(NamedTuple):
    """What some pairs say of their columns.

    Each pair has a grid, in whose cell (i, j) are the probabilities that a column of each kind
    ends after i sounds of the first word and j of the second.
    """

    cells: Array
    starts: Array  # of each grid
    weights: Array  # how far each pair is to be trusted


class Aligner(ABC):
    """Aligns pairs of the sequences that it was made for."""

    def __init__(self, sequences: Sequences) -> None:
        self.sequences = sequences

    @property
    def identities(self) -> Array:
        """For each word, a hash that is equal for words that this aligner cannot tell apart."""
        return self.sequences.fingerprints

    @abstractmethod
    def paths(self, pairs: Pairs) -> Paths: ...

    def learn_from(self, pairs: Pairs) -> None:  # noqa: B027
        """Take note of pairs that are known to be related."""

    def cell_starts(self, pairs: Pairs) -> Array:
        lengths = self.sequences.lengths
        return offsets_of((lengths[pairs.first] + 1) * (lengths[pairs.second] + 1))

    def votes(self, pairs: Pairs) -> Votes:
        weights = np.ones(len(pairs.first), np.float32)
        return Votes(self.votes_for(pairs, self.paths(pairs)), self.cell_starts(pairs), weights)

    def votes_for(self, pairs: Pairs, paths: Paths) -> Array:
        """The votes of one who is certain of these paths."""
        starts = self.cell_starts(pairs)
        width = np.repeat(self.sequences.lengths[pairs.second] + 1, paths.lengths)
        walked = np.cumsum((paths.moves != SECOND) * width + (paths.moves != FIRST))
        # A path ends in its grid's last cell, one short of the next grid.
        cells = walked + np.repeat(np.arange(len(paths.lengths)), paths.lengths)
        votes = np.zeros((starts[-1], 3), np.float32)
        votes[cells, paths.moves] = 1
        return votes


class TableAligner(Aligner):
    """Needleman–Wunsch under a square table over the alphabet, whose first symbol is the gap."""

    def __init__(self, sequences: Sequences, table: Array) -> None:
        super().__init__(sequences)
        _, symbols, offsets = sequences.spelt
        self._layout = Layout.of_symbols(
            symbols, (symbols > 0).astype(np.float32), offsets, len(table)
        )
        self._table = np.ascontiguousarray(table.T, np.float32)

    def scores(self, pairs: Pairs) -> Array:
        return self._layout.align(self._table, pairs).scores

    def paths(self, pairs: Pairs) -> Paths:
        scores, lengths, positions = self._layout.align(self._table, pairs, trace=True)
        return Paths(scores, lengths, moves_of(self._layout.across[positions]))


def moves_of(symbols: Array) -> Array:
    """The kinds of columns that are given as two symbols each."""
    return (FIRST * (symbols[:, 1] == 0) + SECOND * (symbols[:, 0] == 0)).astype(np.int8)
