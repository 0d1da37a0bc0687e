"""Trees from concepts drawn with replacement, and the support that they give a tree."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from .._compute.parallel import Workers
from .building import build
from .distances import FormDistances, weighted_distances
from .sample import Sample
from .topology import Topology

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
