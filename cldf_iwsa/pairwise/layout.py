"""Many pairs of `Words` aligned under one table of scores."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array
from . import kernels
from .pairs import Pairs, Tile
from .words import Words


class Aligned(NamedTuple):
    scores: Array
    lengths: Array  # the number of columns
    path: Array  # two positions for each column, if they were asked for


@dataclass(frozen=True, eq=False)
class Layout:
    """Where a table keeps the score of a first word's position p and a second word's q.

    A table has a column for each symbol of first words, and a row for each of second words.
    """

    words: Words
    across: Array  # for each position, its column
    down: Array  # for each position, the start of its row
    weights: Array
    longest: int
    width: int  # of a row of the table
    origin: int = 0  # where the table begins, if it holds only some rows

    @classmethod
    def over_alphabet(cls, words: Words, weights: Array) -> "Layout":
        """For square tables over the whole alphabet."""
        size = len(words.alphabet)
        rows = words.symbols * np.int32(size)
        return cls(words, words.symbols, rows, weights, int(words.lengths.max()), size)

    @classmethod
    def over_inventories(cls, words: Words, weights: Array) -> "Layout":
        """For the tables of tiles, which stay small by using the languages' own symbols."""
        inventories = words.inventories
        own = inventories.codes - inventories.starts[words.language][words.word_at]
        width = int(np.diff(inventories.starts).max())
        rows = inventories.codes * np.int32(width)
        return cls(words, own, rows, weights, int(words.lengths.max()), width)

    def for_tile(self, tile: Tile, table: Array) -> tuple["Layout", Array]:
        """This layout for one tile, and the part of an alphabet-wide table that it covers."""
        symbols, starts, _ = self.words.inventories
        own = np.zeros(self.width, np.int64)
        own[: starts[tile.language + 1] - starts[tile.language]] = symbols[
            starts[tile.language] : starts[tile.language + 1]
        ]
        part = table[:, own][symbols[starts[tile.start] : starts[tile.stop]]]
        return replace(self, origin=int(starts[tile.start]) * self.width), np.ascontiguousarray(
            part
        )

    def reweighted(self, weights: Array) -> "Layout":
        return replace(self, weights=weights)

    def align(self, table: Array, pairs: Pairs, trace: bool = False) -> Aligned:
        return Aligned(*kernels.align(*self._for_kernels, table.ravel(), *pairs, trace))

    def local_scores(self, table: Array, pairs: Pairs, gap: float) -> Array:
        return kernels.local_scores(*self._for_kernels, table.ravel(), *pairs, gap)

    @property
    def _for_kernels(self) -> tuple[Array, Array, int, Array, Array, int]:
        return self.across, self.down, self.origin, self.weights, self.words.offsets, self.longest

    def count(self, path: Array, counts: Array) -> None:
        kernels.count_columns(
            self.across, self.down, self.origin, self.weights, path, counts.ravel()
        )
