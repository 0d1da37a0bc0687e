"""Vectors in word2vec's text format: a line with their count and size, then one a line."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from .._compute.arrays import Array
from ..errors import InputError
from .files.destination import new_file
from .files.tables import make_table, read_text, split_rows


def write_vectors(path: Path, vectors: Mapping[str, Array], force: bool) -> None:
    size = len(next(iter(vectors.values())))
    lines = [f"{len(vectors)} {size}"]
    lines += (" ".join([name, *(f"{x:.4g}" for x in vector)]) for name, vector in vectors.items())
    with new_file(path, force) as draft:
        draft.write_text("\n".join(lines) + "\n", encoding="utf-8")


def read_vectors(path: Path) -> dict[str, Array]:
    header, *lines = [line.split() for line in read_text(path).rstrip().split("\n")]
    if len(header) != 2 or not all(cell.isdecimal() and int(cell) for cell in header):
        raise InputError(
            f"{path}, line 1: word2vec text begins with the number of vectors and their size."
        )
    count, size = map(int, header)
    if len(lines) != count:
        raise InputError(f"{path}, line 1: it announces {count} vectors, but has {len(lines)}.")
    vectors = {}
    for number, cells in enumerate(lines, 2):
        try:
            vector = np.array(cells[1:], np.float64)
        except ValueError:
            vector = np.zeros(0)
        if len(vector) != size or not np.isfinite(vector).all():
            raise InputError(f"{path}, line {number}: expected a sound and {size} numbers.")
        vectors[cells[0]] = vector
    return vectors


_SEGMENT_COLUMNS = ("segment", "Phoneme")
_FIRST_FEATURE = "tone"
_VALUES = {"+": 1, "-": -1, "0": 0, "NA": 0, "N": 0, "": 0}


def read_features(path: Path) -> dict[str, Array]:
    """Each segment's features as -1, 0 and 1. A contour such as `-,+` counts as 1."""
    delimiter = "," if path.suffix.lower() == ".csv" else "\t"
    header, *rows = split_rows(str(path), read_text(path), delimiter=delimiter) or [[]]
    table = make_table(str(path), header, rows, range(2, len(rows) + 2))
    named = [name for name in _SEGMENT_COLUMNS if name in header]
    if not (named and _FIRST_FEATURE in header and table.rows):
        raise InputError(
            f"{path} is not PHOIBLE's feature table, which has a column `segment` or `Phoneme`, "
            f"features from the column `{_FIRST_FEATURE}` on, and a row for each segment."
        )
    start = header.index(_FIRST_FEATURE)
    features = {}
    for row, segment in enumerate(table.column(named[0])):
        cells = table.rows[row][start:]
        if odd := [cell for cell in cells if cell not in _VALUES and "," not in cell]:
            raise table.error(row, f"{odd[0]!r} is not a feature's value, such as +, - or 0.")
        features[segment] = np.array([_VALUES.get(cell, 1) for cell in cells], np.float64)
    return features
