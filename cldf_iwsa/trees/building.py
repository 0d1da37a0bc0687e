"""From a distance matrix to a tree."""

import numpy as np

from ..arrays import Array
from ..clustering import upgma_merges
from .distances import completed
from .kernels import neighbour_joins
from .topology import Topology

_ABOVE_ANY_DISTANCE = 1e30


def build(matrix: Array, algorithm: str) -> Topology:
    """The root of a neighbour-joining tree is arbitrary."""
    return (_upgma if algorithm == "upgma" else _neighbour_joining)(completed(matrix))


def _neighbour_joining(matrix: Array) -> Topology:
    children = np.empty((len(matrix) - 1, 2), np.int64)
    lengths = np.zeros(2 * len(matrix) - 1)
    neighbour_joins(matrix.astype(np.float64, order="C"), children, lengths)
    # Distances that fit no tree can give a negative length, which many programs refuse.
    return Topology(children.tolist(), lengths.clip(min=0).tolist())


def _upgma(matrix: Array) -> Topology:
    merges, distances = upgma_merges(np.ascontiguousarray(matrix, np.float32), _ABOVE_ANY_DISTANCE)
    node_of = list(range(len(matrix)))  # for the first tip of each cluster
    heights, lengths = [0.0] * len(matrix), [0.0] * (2 * len(matrix) - 1)
    children = []
    for (kept, gone), distance in zip(merges.tolist(), distances.tolist(), strict=True):
        children.append((node_of[kept], node_of[gone]))
        for child in children[-1]:
            lengths[child] = max(0.0, distance / 2 - heights[child])
        node_of[kept] = len(heights)
        heights.append(distance / 2)
    return Topology(children, lengths)
