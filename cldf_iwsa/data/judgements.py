"""Cognate judgements, whoever made them, column by column."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import chain

import numpy as np

from .._compute.arrays import Array, factorise, ranges
from .wordlist import Wordlist

EXPERT = "expert"
UNJUDGED = -1

Slice = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Judgements:
    """The rows of a CognateTable. A form may have none, one, or one for each morpheme."""

    form: Array  # an index into the wordlist
    cognateset: Sequence[str]
    method: Sequence[str]  # `EXPERT`, or the name of what inferred the row
    slice: Sequence[Slice]  # positions in the form's segments, from 0; empty for a whole form
    alignment: Sequence[str]  # segments and `-`, parted by spaces; empty where there is none
    confidence: Array  # NaN where there is none
    doubt: Array

    @classmethod
    def of_whole_forms(cls, form: Array, cognateset: Sequence[str], method: str) -> "Judgements":
        rows = len(form)
        unknown = np.full(rows, np.nan)
        return cls(
            form,
            cognateset,
            [method] * rows,
            [()] * rows,
            [""] * rows,
            unknown,
            np.zeros(rows, bool),
        )

    @classmethod
    def joined(cls, first: "Judgements", second: "Judgements") -> "Judgements":
        pairs = ((getattr(first, each.name), getattr(second, each.name)) for each in fields(cls))
        columns: list = [
            np.append(a, b) if isinstance(a, np.ndarray) else [*a, *b] for a, b in pairs
        ]
        return cls(*columns)

    def __len__(self) -> int:
        return len(self.form)

    @property
    def is_expert(self) -> Array:
        return np.array([method == EXPERT for method in self.method], bool)

    @property
    def is_partial(self) -> bool:
        return any(self.slice)

    def take(self, rows: Array) -> "Judgements":
        """The rows with these indices."""
        listed = rows.tolist()
        columns = [getattr(self, column.name) for column in fields(self)]
        taken: list = [
            column[rows] if isinstance(column, np.ndarray) else [column[row] for row in listed]
            for column in columns
        ]
        return Judgements(*taken)

    @property
    def is_by_morpheme(self) -> bool:
        """Whether any form has several parts judged, and not just a root marked."""
        parts = {
            (form, part) for form, part in zip(self.form.tolist(), self.slice, strict=True) if part
        }
        return len(parts) > len({form for form, _ in parts})

    def positions(self, wordlist: Wordlist, sliced: bool) -> tuple[Array, Array]:
        """The rows' places in the wordlist's `segments`, row after row, and how many each has.

        Unless `sliced`, each row covers its whole form.
        """
        starts, lengths = wordlist.offsets[self.form], np.diff(wordlist.offsets)[self.form]
        if not sliced:
            return ranges(starts, lengths), lengths
        parts = [part or range(n) for part, n in zip(self.slice, lengths.tolist(), strict=True)]
        lengths = np.fromiter(map(len, parts), np.int64, len(parts))
        within = np.fromiter(chain.from_iterable(parts), np.int64)
        return np.repeat(starts, lengths) + within, lengths

    def row_of_segments(self, wordlist: Wordlist) -> Array:
        """For each of the wordlist's `segments`, the first row that covers it, or `UNJUDGED`."""
        positions, lengths = self.positions(wordlist, self.is_by_morpheme)
        rows = np.full(len(wordlist.segments), len(self))
        np.minimum.at(rows, positions, np.repeat(np.arange(len(self)), lengths))
        return np.where(rows < len(self), rows, UNJUDGED)

    def segment_labels(self, wordlist: Wordlist) -> Array:
        """As `labels`, for each of the wordlist's `segments`."""
        return np.append(self._set_numbers(wordlist), UNJUDGED)[self.row_of_segments(wordlist)]

    def _set_numbers(self, wordlist: Wordlist) -> Array:
        return factorise(zip(wordlist.concept[self.form].tolist(), self.cognateset, strict=True))[1]

    def labels(self, wordlist: Wordlist) -> Array:
        """For each form a number for its first set within its concept, or `UNJUDGED`."""
        forms, first_rows = np.unique(self.form, return_index=True)
        labels = np.full(len(wordlist), UNJUDGED, np.int64)
        labels[forms] = self._set_numbers(wordlist)[first_rows]
        return labels
