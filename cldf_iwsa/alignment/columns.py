"""The alignments of cognate sets as columns, each cell tied to the segment that fills it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, factorise, offsets_of
from .._compute.parallel import Workers, paused_collector
from ..data.judgements import Judgements
from ..data.wordlist import GAP, Wordlist
from .sets import align_judgements

# EDICTOR puts these round columns that an expert finds unalignable.
BRACKETS = ("(", ")")
NO_SEGMENT = -1


class Columns(NamedTuple):
    """For each row of some judgements, its cells. The rows of a set are equally long."""

    cells: Array  # a position in the wordlist's `segments`, or `NO_SEGMENT`
    offsets: Array


def judged_positions(wordlist: Wordlist, judgements: Judgements) -> list[Sequence[int]]:
    """For each row, the positions in the wordlist's `segments` that it aligns."""
    starts = wordlist.offsets.tolist()
    rows: list[Sequence[int]] = [
        [starts[form] + place for place in part] if part else range(starts[form], starts[form + 1])
        for form, part in zip(judgements.form.tolist(), judgements.slice, strict=True)
    ]
    if GAP not in wordlist.segment_types:
        return rows
    is_kept = (wordlist.segments != wordlist.segment_types.index(GAP)).tolist()
    return [[position for position in row if is_kept[position]] for row in rows]


def trace(cells: Sequence[str], segments: Sequence[str]) -> list[int] | None:
    """For each cell its segment's number, or `NO_SEGMENT`; None if it aligns other segments."""
    found, placed = [], 0
    for cell in cells:
        # Many datasets align only the sound of a `spelling/sound` segment.
        if placed < len(segments) and (
            cell == segments[placed] or GAP != cell == segments[placed].rpartition("/")[2]
        ):
            found.append(placed)
            placed += 1
        elif cell == GAP or cell in BRACKETS:
            found.append(NO_SEGMENT)
        else:
            return None
    return found if placed == len(segments) else None


def columns_of(wordlist: Wordlist, judgements: Judgements, workers: Workers) -> Columns:
    """The stored alignments. A set whose rows lack one, or do not fit together, is aligned anew."""
    written = list(map(wordlist.segment_types.__getitem__, wordlist.segments.tolist()))

    def cells_of(rows: Judgements) -> list[list[int]]:
        found = []
        for alignment, positions in zip(
            rows.alignment, judged_positions(wordlist, rows), strict=True
        ):
            traced = alignment and trace(alignment.split(), [written[p] for p in positions])
            found.append([positions[n] if n >= 0 else n for n in traced] if traced else [])
        return found

    with paused_collector():
        cells = cells_of(judgements)
        widths = np.fromiter(map(len, cells), np.int64, len(cells))
        _, sets = factorise(judgements.cognateset)
        widest = np.zeros(len(sets), np.int64)
        np.maximum.at(widest, sets, widths)
        unfit = np.flatnonzero(np.isin(sets, sets[(widths == 0) | (widths != widest[sets])]))
        if len(unfit):
            blank = replace(judgements.take(unfit), alignment=[""] * len(unfit))
            fresh = cells_of(align_judgements(wordlist, blank, workers))
            for row, row_cells in zip(unfit.tolist(), fresh, strict=True):
                cells[row] = row_cells
        flat = np.fromiter(chain.from_iterable(cells), np.int64)
    return Columns(flat, offsets_of([len(row) for row in cells]))
