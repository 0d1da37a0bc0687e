"""The one alignment type, and the one test of whether a stored alignment is valid."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, offsets_of, ranges
from ..phonetics.sounds import spoken_part
from .wordlist import GAP

# What a cell holds if not a segment. EDICTOR puts brackets round columns that cannot be aligned.
NO_SEGMENT, OPENS, CLOSES = -1, -2, -3
SIGNS = {")": CLOSES, "(": OPENS, GAP: NO_SEGMENT}  # in this order they can end a list of texts

Trace = list[int]  # for each column, a segment's position or one of `SIGNS`


class Traces(NamedTuple):
    """Aligned rows, one after another. Those of one alignment are equally long."""

    cells: Array
    offsets: Array

    @classmethod
    def of(cls, rows: Sequence[Trace]) -> Traces:
        widths = np.fromiter(map(len, rows), np.int64, len(rows))
        return cls(np.fromiter(chain.from_iterable(rows), np.int64), offsets_of(widths))

    @classmethod
    def in_columns(cls, columns: Array, lengths: Array, widths: Array) -> Traces:
        """Words of these `lengths` in rows of these `widths`, given each segment's column."""
        offsets = offsets_of(widths)
        cells = np.full(offsets[-1], NO_SEGMENT, np.int32)
        cells[np.repeat(offsets[:-1], lengths) + columns] = np.arange(len(columns))
        return cls(cells, offsets)

    @property
    def widths(self) -> Array:
        return np.diff(self.offsets)

    @property
    def bracketed(self) -> Array:
        """For each cell, whether it is a bracket or follows one that its row has not closed."""
        position, is_bracket = np.arange(len(self.cells)), self.cells <= OPENS
        last = np.maximum.accumulate(np.where(is_bracket, position, -1))
        is_own = last >= np.repeat(self.offsets[:-1], self.widths)
        return is_bracket | is_own & (self.cells[last] == OPENS)

    def take(self, rows: Array) -> Traces:
        widths = self.widths[rows]
        return Traces(self.cells[ranges(self.offsets[rows], widths)], offsets_of(widths))

    def spelt(self, types: Sequence[str], segments: Array) -> Array:
        """The text of each cell. The positions are those of `segments`, which index `types`."""
        codes = np.append(segments, list(SIGNS.values()))[self.cells]
        return np.array([*types, *SIGNS], object)[codes]

    def texts(self, types: Sequence[str], segments: Array) -> list[str]:
        # One join and one split of the whole are several times as fast as a join for each row.
        cells = np.insert(self.spelt(types, segments), self.offsets[1:-1], "\n")
        return " ".join(cells.tolist()).split(" \n ")


def trace(cells: Sequence[str], segments: Sequence[str]) -> Trace | None:
    """A stored row as the numbers of its segments; None if it aligns other segments."""
    found, placed = [], 0
    for cell in cells:
        # Many datasets align only the sound of a `spelling/sound` segment.
        if placed < len(segments) and (
            cell == segments[placed]
            or ("/" in segments[placed] and GAP != cell == spoken_part(segments[placed]))
        ):
            found.append(placed)
            placed += 1
        elif cell in SIGNS:
            found.append(SIGNS[cell])
        else:
            return None
    return found if segments and placed == len(segments) else None


def respell(cells: Sequence[str], old: Sequence[str], new: Sequence[str]) -> list[str] | None:
    """An alignment of `old` as one of `new`; None if it does not align `old`."""
    traced = trace(cells, old)
    if traced is None:
        return None
    return [cell if n < 0 else new[n] for cell, n in zip(cells, traced, strict=True)]


def fitting(rows: Mapping[int, Trace | None]) -> dict[int, Trace]:
    """The rows of a set that are aligned with each other.

    Where they differ in length, only a gap or a bracket shows that somebody has aligned a row:
    EDICTOR stores a word that nobody has as its bare segments.
    """
    valid = {row: traced for row, traced in rows.items() if traced}
    if len(set(map(len, valid.values()))) < 2:
        return valid
    widths = Counter(len(traced) for traced in valid.values() if min(traced) < 0)
    width = max(widths, key=lambda each: (widths[each], each), default=0)
    return {row: traced for row, traced in valid.items() if len(traced) == width}
