"""Many pairs of words aligned under one table of scores: the one caller of the kernels."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array
from . import kernels
from .pairs import Pairs, Tile
from .words import Inventories, Words


class Aligned(NamedTuple):
    scores: Array
    lengths: Array  # the number of columns
    path: Array  # two positions for each column, if they were asked for


@dataclass(frozen=True, eq=False)
class Layout:
    """Where a table keeps the score of a first word's position p and a second word's q.

    A table has a column for each symbol of first words, and a row for each of second words.
    """

    across: Array  # for each position, its column
    down: Array  # for each position, the start of its row
    weights: Array
    offsets: Array  # of the words, each of which is led by a gap
    longest: int
    width: int  # of a row of the table
    origin: int = 0  # where the table begins, if it holds only some rows
    inventories: Inventories | None = None

    @classmethod
    def of_symbols(cls, symbols: Array, weights: Array, offsets: Array, size: int) -> Layout:
        """For square tables over an alphabet of this size."""
        longest = int(np.diff(offsets).max()) - 1
        return cls(symbols, symbols * np.int32(size), weights, offsets, longest, size)

    @classmethod
    def over_alphabet(cls, words: Words, weights: Array) -> Layout:
        return cls.of_symbols(words.symbols, weights, words.offsets, len(words.alphabet))

    @classmethod
    def over_inventories(cls, words: Words, weights: Array) -> Layout:
        """For the tables of tiles, which stay small by using the languages' own symbols."""
        inventories = words.inventories
        own = inventories.codes - inventories.starts[words.language][words.word_at]
        width, longest = int(np.diff(inventories.starts).max()), int(words.lengths.max())
        rows = inventories.codes * np.int32(width)
        return cls(own, rows, weights, words.offsets, longest, width, 0, inventories)

    def for_tile(self, tile: Tile, table: Array) -> tuple[Layout, Array]:
        """This layout for one tile, and the part of an alphabet-wide table that it covers."""
        assert self.inventories
        symbols, starts, _ = self.inventories
        own = symbols[starts[tile.language] : starts[tile.language + 1]]
        own = np.append(own, np.zeros(self.width - len(own), own.dtype))
        part = np.ascontiguousarray(table[:, own][symbols[starts[tile.start] : starts[tile.stop]]])
        return replace(self, origin=int(starts[tile.start]) * self.width), part

    def reweighted(self, weights: Array) -> Layout:
        return replace(self, weights=weights)

    def align(self, table: Array, pairs: Pairs, trace: bool = False) -> Aligned:
        return Aligned(*kernels.align(*self._for_kernels, table.ravel(), *pairs, trace))

    def local_scores(self, table: Array, pairs: Pairs, gap: float) -> Array:
        return kernels.local_scores(*self._for_kernels, table.ravel(), *pairs, gap)

    @property
    def _for_kernels(self) -> tuple[Array, Array, int, Array, Array, int]:
        return self.across, self.down, self.origin, self.weights, self.offsets, self.longest

    def count(self, path: Array, counts: Array) -> None:
        kernels.count_columns(
            self.across, self.down, self.origin, self.weights, path, counts.ravel()
        )
