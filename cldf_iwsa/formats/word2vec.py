"""Vectors in word2vec's text format: a line with their count and size, then one a line."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..errors import InputError
from .atomic import new_file
from .tables import read_text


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
