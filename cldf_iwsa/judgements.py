"""Cognate judgements, whoever made them, column by column."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from .arrays import Array, factorise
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

    def labels(self, wordlist: Wordlist) -> Array:
        """For each form a number for its first set within its concept, or `UNJUDGED`."""
        _, sets = factorise(zip(wordlist.concept[self.form].tolist(), self.cognateset, strict=True))
        forms, first_rows = np.unique(self.form, return_index=True)
        labels = np.full(len(wordlist), UNJUDGED, np.int64)
        labels[forms] = sets[first_rows]
        return labels
