"""From distances to a tree, and its support among trees from resampled concepts."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from .._compute.arrays import Array
from .._compute.jit import kernel
from .._compute.parallel import Workers
from ..clustering import upgma_merges
from .distances import FormDistances, completed, weighted_distances
from .sample import Sample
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


@kernel
def neighbour_joins(matrix: Array, children: Array, lengths: Array) -> None:
    """Fill in each inner node's two children, and each node's branch. The matrix is used up.

    This is Saitou and Nei (1987), in the cubic form of Studier and Keppler (1988).
    The last join halves the one remaining branch. The live nodes are kept in the first rows.
    """
    size = len(matrix)
    node = np.empty(size, np.int64)
    sums = np.zeros(size)
    for i in range(size):
        node[i] = i
        for j in range(size):
            sums[i] += matrix[i, j]
    for live in range(size, 1, -1):
        a, b, best = 0, 1, np.inf
        for i in range(1, live):
            row, own = matrix[i], sums[i]
            better = 0
            for j in range(i):  # Counting vectorises; finding the place does not.
                better += (live - 2) * row[j] - sums[j] - own < best
            for j in range(i if better else 0):
                criterion = (live - 2) * row[j] - sums[j] - own
                if criterion < best:
                    a, b, best = j, i, criterion
        between = matrix[a, b]
        lean = (sums[a] - sums[b]) / (live - 2) if live > 2 else 0.0
        lengths[node[a]], lengths[node[b]] = (between + lean) / 2, (between - lean) / 2
        children[size - live, 0], children[size - live, 1] = node[a], node[b]
        node[a], total = 2 * size - live, 0.0
        for k in range(live):
            if k != a and k != b:
                joined = (matrix[a, k] + matrix[b, k] - between) / 2
                sums[k] += joined - matrix[a, k] - matrix[b, k]
                matrix[a, k] = matrix[k, a] = joined
                total += joined
        sums[a] = total
        last = live - 1
        for k in range(last):
            matrix[b, k] = matrix[k, b] = matrix[last, k]
        matrix[b, b], sums[b], node[b] = 0, sums[last], node[last]


# A shorter branch is rounding error: the data did not decide it, the languages' order did.
_SHORTEST_BRANCH = 1e-6


def resampled_trees(
    sample: Sample, forms: FormDistances, algorithm: str, count: int, seed: int, workers: Workers
) -> Iterator[Topology]:
    concepts = len(sample.concepts)
    weights = np.random.default_rng(seed).multinomial(concepts, [1 / concepts] * concepts, count)
    for matrices in weighted_distances(sample, forms, weights):
        yield from workers.map(lambda matrix: build(matrix, algorithm), list(matrices), "Bootstrap")


def support(tree: Topology, replicates: Sequence[Topology], rooted: bool) -> dict[int, int]:
    """For each inner branch, the per cent of replicates with its clade or, unrooted, its split."""
    seen: Counter[int] = Counter()
    for replicate in replicates:
        groups = replicate.clades if rooted else replicate.splits
        lengths = zip(groups, replicate.lengths, strict=True)
        seen.update({group for group, length in lengths if length > _SHORTEST_BRANCH})
    groups = tree.clades if rooted else tree.splits
    return {
        node: 100 * seen[groups[node]] // len(replicates)
        for node in range(tree.tips, tree.root)
        # Unrooted, every tree parts one language from all others.
        if replicates and (rooted or tree.clades[node].bit_count() < tree.tips - 1)
    }
