"""The column PATTERNS of an EDICTOR file: a pattern's number for each column of ALIGNMENT.

EDICTOR reads it from the first row of a set, so all rows have the same numbers. It counts no
bracketed column, and takes 0 for no pattern. The file must show the alignments of `study.aligned`.
"""

from collections.abc import Iterable, Sized
from itertools import pairwise

from .._compute.arrays import offsets_of
from .api import Patterns


class PatternsColumn:
    def __init__(self, found: Patterns) -> None:
        traces = found.study.traces
        is_shown = ~traces.bracketed
        numbers = list(map(str, found.of_cells[is_shown].tolist()))
        bounds = pairwise(offsets_of(is_shown)[traces.offsets].tolist())
        self.of_rows = [" ".join(numbers[start:stop]) for start, stop in bounds]

    def cell(self, units: Iterable[tuple[int | None, Sized]]) -> str:
        """For each morpheme of a line, or for its whole form: its row, if any, and its tokens."""
        return " + ".join(
            row is not None and self.of_rows[row] or " ".join("0" * len(tokens))
            for row, tokens in units
        )
