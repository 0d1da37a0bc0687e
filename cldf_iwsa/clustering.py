"""From one concept's distances to its sets, by UPGMA or Infomap."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ._compute.arrays import Array, components
from ._compute.jit import kernel
from .errors import InputError

if TYPE_CHECKING:
    import networkx
    from infomap import Options

_INFOMAP_TRIALS = 5
_PLAINLY_ONE = 0.9  # With this share of its possible links, a component is hardly ever split.


def upgma(graph: "networkx.Graph", threshold: float = 0.55) -> list[set[Hashable]]:
    """Merge sets of a graph's nodes while their mean distance is at most `threshold`.

    An edge has a `distance`, or else a `weight` of 1 less it; a missing edge has the distance 1.
    Returns the sets of nodes, the largest first.
    """
    return _cluster_graph(graph, lambda matrix: upgma_labels(matrix, float(threshold)))


def infomap(graph: "networkx.Graph", threshold: float = 0.55, seed: int = 0) -> list[set[Hashable]]:
    """Infomap's communities (Rosvall and Bergstrom 2008) among a graph's edges up to `threshold`.

    An edge has a `distance`, or else a `weight` of 1 less it. `seed` fixes the result.
    Returns the sets of nodes, the largest first.
    """
    return _cluster_graph(graph, lambda matrix: infomap_labels(matrix, threshold, seed))


def similarity_graph(
    nodes: Sequence[tuple[Hashable, dict[str, Any]]], matrix: Array
) -> "networkx.Graph":
    """The complete graph, with a `distance` and a `weight` of 1 − distance on each edge."""
    import networkx

    graph = networkx.Graph()
    graph.add_nodes_from(nodes)
    for i, row in enumerate(matrix.tolist()):
        graph.add_edges_from(
            (nodes[i][0], nodes[j][0], {"distance": row[j], "weight": 1 - row[j]})
            for j in range(i + 1, len(row))
        )
    return graph


def _cluster_graph(
    graph: "networkx.Graph", labels_of: Callable[[Array], Array]
) -> list[set[Hashable]]:
    index = {node: number for number, node in enumerate(graph)}
    matrix = 1 - np.eye(len(index), dtype=np.float32)
    for a, b, data in graph.edges(data=True):
        distance = data["distance"] if "distance" in data else 1 - data.get("weight", np.nan)
        if not np.isfinite(distance):
            raise InputError(f"The edge {a!r}–{b!r} needs a finite `distance` or `weight`.")
        if a != b:
            matrix[index[a], index[b]] = matrix[index[b], index[a]] = distance
    sets: dict[int, set[Hashable]] = {}
    for node, label in zip(index, labels_of(matrix).tolist(), strict=True):
        sets.setdefault(label, set()).add(node)
    return sorted(sets.values(), key=len, reverse=True)


@kernel
def square(condensed: Array, size: int) -> Array:
    """The symmetric matrix, with a diagonal of zeros."""
    matrix = np.zeros((size, size), np.float32)
    pair = 0
    for i in range(size):
        for j in range(i + 1, size):
            matrix[i, j] = matrix[j, i] = condensed[pair]
            pair += 1
    return matrix


@kernel
def upgma_merges(distances: Array, threshold: float) -> tuple[Array, Array]:
    """Each merge up to the threshold, as the first items of its two sets, and its distance.

    Chains of nearest neighbours keep this quadratic. A set's own merges come before its next.
    """
    count = len(distances)
    matrix = distances.copy()
    limit = np.float32(threshold)
    merges, heights, merged = np.empty((count, 2), np.int32), np.empty(count, np.float32), 0
    sizes = np.empty(count, np.float32)
    active, chain = np.empty(count, np.int32), np.empty(count + 1, np.int32)
    for item in range(count):
        sizes[item], active[item] = 1, item
        matrix[item, item] = np.inf
    remaining, depth = count, 0
    while remaining:
        if depth == 0:
            chain[0], depth = active[0], 1
        a = chain[depth - 1]
        # The previous link wins ties, or the chain could run in a circle.
        b = chain[depth - 2] if depth > 1 else a
        nearest = matrix[a, b]
        for other in active[:remaining]:
            if matrix[a, other] < nearest:
                b, nearest = other, matrix[a, other]
        if b == a or not nearest <= limit:
            gone, depth = a, depth - 1  # Averaging never brings anything closer, so it is finished.
        elif depth > 1 and b == chain[depth - 2]:
            kept, gone, depth = min(a, b), max(a, b), depth - 2
            share = sizes[gone] / (sizes[kept] + sizes[gone])
            for other in active[:remaining]:
                mean = matrix[kept, other] + share * (matrix[gone, other] - matrix[kept, other])
                matrix[kept, other] = matrix[other, kept] = mean
            matrix[kept, kept] = np.inf
            sizes[kept] += sizes[gone]
            merges[merged, 0], merges[merged, 1], heights[merged] = kept, gone, nearest
            merged += 1
        else:
            chain[depth], depth = b, depth + 1
            continue
        remaining -= 1
        for place in range(remaining):
            active[place] = active[place + (active[place] >= gone)]
    return merges[:merged], heights[:merged]


@kernel
def upgma_labels(distances: Array, threshold: float) -> Array:
    """For each item, the first item of its set."""
    merges, _ = upgma_merges(distances, threshold)
    labels = np.empty(len(distances), np.int32)
    for item in range(len(labels)):
        labels[item] = item
    for merge in range(len(merges) - 1, -1, -1):
        labels[merges[merge, 1]] = labels[merges[merge, 0]]
    return labels


def infomap_labels(distances: Array, threshold: float, seed: int) -> Array:
    """As `upgma_labels`. Each connected component runs alone, so none is joined to another."""
    from infomap import Network

    linked = distances <= np.float32(threshold)
    labels = _components(linked)
    sizes, links = np.bincount(labels), np.bincount(labels, linked.sum(axis=1) - linked.diagonal())
    for component in np.flatnonzero((sizes > 3) & (links < _PLAINLY_ONE * sizes * (sizes - 1))):
        members = np.flatnonzero(labels == component)
        part = np.ix_(members, members)
        first, second = np.nonzero(np.triu(linked[part], 1))
        weights = np.maximum(1 - distances[part][first, second], 1e-6)
        network = Network()
        network.add_links(np.column_stack([first, second, weights]))
        module_of = network.run(options=_infomap_options(seed)).modules()
        modules = np.array([module_of[node] for node in range(len(members))])
        _, first_members, module = np.unique(modules, return_index=True, return_inverse=True)
        labels[members] = members[first_members[module]]
    return labels


@cache
def _infomap_options(seed: int) -> "Options":
    from infomap import Options

    return Options(silent=True, two_level=True, seed=seed % 2**31 + 1, num_trials=_INFOMAP_TRIALS)


def _components(linked: Array) -> Array:
    return components(len(linked), *np.nonzero(linked)).astype(np.int32)
