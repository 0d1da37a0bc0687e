"""PHOIBLE's table of distinctive features."""

from pathlib import Path

import numpy as np

from ..arrays import Array
from ..errors import InputError
from .tables import make_table, read_text, split_rows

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
