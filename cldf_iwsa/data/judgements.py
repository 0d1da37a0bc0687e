"""Cognate judgements, whoever made them, column by column."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from .._compute.arrays import Array, factorise, offsets_of, ranges, row_sums
from .wordlist import GAP, Wordlist

EXPERT = "expert"
UNJUDGED = -1

Slice = tuple[int, ...]

_BY_HAND = re.compile(r"expert|manual|by hand|human|linguist\b|comparative method|gold")
_BY_PROGRAM = re.compile(r"auto|lexstat|lingpy|iwsa|infer|predict|train|\b(?:sca|non?|not|semi)\b")


def names_experts(method: str) -> bool:
    """As `Expert judgement` and `manual (JML)` do, but not `LexStat, with manual checks`."""
    words = method.lower().replace("_", " ")
    return not words or bool(_BY_HAND.search(words) and not _BY_PROGRAM.search(words))


class Column(NamedTuple):
    """How a field of `Judgements` is stored. Numbers and truths are held as arrays."""

    header: str
    term: str | None  # its CLDF property
    empty: object
    csvw: Mapping[str, object] = {}
    parse: Callable[[str], object] = str
    format: Callable[[Any], str] | None = None


def _confidence(cell: str) -> float:
    try:
        number = float(cell) if cell else np.nan
    except ValueError:  # Some datasets have a Confidence column of their own, in words or grades.
        return np.nan
    return number if 0 <= number <= 1 else np.nan


# A new column is a row here and a field below. Readers and writers loop over these, in this order.
COLUMNS = {
    "cognateset": Column("Cognateset_ID", "cognatesetReference", "", {"required": True}),
    "slice": Column("Segment_Slice", "segmentSlice", (), {"separator": " "}),
    "alignment": Column("Alignment", "alignment", "", {"separator": " "}),
    "confidence": Column(
        "Confidence", None, np.nan, {"datatype": {"base": "decimal", "minimum": 0, "maximum": 1}},
        _confidence, lambda value: "" if value != value else f"{value:.3f}",
    ),
    "doubt": Column(
        "Doubt", None, False, {"datatype": "boolean"},
        lambda cell: cell.lower() in ("true", "1", "yes"), ("false", "true").__getitem__,
    ),
    "method": Column(
        "Cognate_Detection_Method", None, EXPERT,
        parse=lambda cell: EXPERT if cell.lower() in ("", EXPERT, "manual") else cell,
    ),
}  # fmt: skip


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
    def of(cls, form: Array | Sequence[int] = (), **given: Any) -> Judgements:
        """Rows for these forms. A column that is not given is empty."""
        columns: dict[str, Any] = {}
        for name, column in COLUMNS.items():
            values = given.pop(name) if name in given else [column.empty] * len(form)
            is_array = isinstance(column.empty, int | float)
            columns[name] = np.asarray(values, type(column.empty)) if is_array else values
        return cls(np.asarray(form, np.int64), **columns, **given)

    @classmethod
    def of_whole_forms(cls, form: Array, cognateset: Sequence[str], method: str) -> Judgements:
        return cls.of(form, cognateset=cognateset, method=[method] * len(form))

    @classmethod
    def joined(cls, first: Judgements, second: Judgements) -> Judgements:
        columns = {name: [*first.listed(name), *second.listed(name)] for name in COLUMNS}
        return cls.of(np.append(first.form, second.form), **columns)

    def listed(self, name: str) -> list[Any]:
        """A copy of a column, as plain Python values."""
        column = getattr(self, name)
        return column.tolist() if isinstance(column, np.ndarray) else list(column)

    def __len__(self) -> int:
        return len(self.form)

    @property
    def is_expert(self) -> Array:
        return np.array([method == EXPERT for method in self.method], bool)

    @property
    def is_partial(self) -> bool:
        return any(self.slice)

    def take(self, rows: Array) -> Judgements:
        """The rows with these indices."""
        listed = rows.tolist()
        columns = [getattr(self, column.name) for column in fields(self)]
        taken: list = [
            column[rows] if isinstance(column, np.ndarray) else [column[row] for row in listed]
            for column in columns
        ]
        return Judgements(*taken)

    @cached_property
    def rows_of_sets(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, set_ in enumerate(self.cognateset):
            rows.setdefault(set_, []).append(row)
        return rows

    @cached_property
    def is_by_morpheme(self) -> bool:
        """Whether any form has several parts judged, and not just a root marked."""
        parts = {pair for pair in zip(self.form.tolist(), self.slice, strict=True) if pair[1]}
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

    def alignable(self, wordlist: Wordlist) -> tuple[Array, Array]:
        """As `positions`, without any segment `-`, which cannot be told from a gap."""
        positions, lengths = self.positions(wordlist, self.is_partial)
        is_kept = np.array([each != GAP for each in wordlist.segment_types], bool)
        is_kept = is_kept[wordlist.segments[positions]]
        return positions[is_kept], row_sums(is_kept, offsets_of(lengths))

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
