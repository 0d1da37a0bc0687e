"""The generalised quartet distance (Pompei, Loreto and Tria 2011) to a reference tree.

Of the sets of four languages that the reference splits two against two, it is the share that the
tree splits in another way. So a reference is not held against a tree where it is undecided.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array
from ..errors import InputError
from ..formats.trees import Node
from .topology import Topology

_GLOTTOCODE = re.compile(r"\[([a-z0-9]{4}\d{4})\]")  # as in Glottolog's 'German [stan1295][deu]-l-'


class Reference(NamedTuple):
    matched: Array  # for each language, whether the reference has it
    forks: list[Array]  # for each node that branches, the languages along each of its branches
    resolved: int  # quartets

    def distance(self, tree: Topology) -> float:
        """Counted for each pair of nodes, never quartet by quartet."""
        below = np.eye(2 * tree.tips - 1, tree.tips, dtype=np.float32)
        for node, (a, b) in enumerate(tree.children, tree.tips):
            below[node] = below[a] + below[b]
        left, right = (below[list(side)] for side in zip(*tree.children, strict=True))
        claims = 0
        for fork in self.forks:
            # How many languages lie down each branch of the fork and of each of the tree's nodes.
            x, y = ((fork @ side.T).astype(np.int64) for side in (left, right))
            z = fork.sum(axis=1, dtype=np.int64)[:, None] - x - y
            for pair, c, d in ((x, y, z), (y, z, x), (z, x, y)):
                apart = (c.sum(0) - c) * (d.sum(0) - d) - ((c * d).sum(0) - c * d)
                claims += int((_pairs(pair) * apart).sum())
        return 1 - claims / 2 / self.resolved


def match_reference(
    nodes: Sequence[Node], spellings: Sequence[Sequence[str]], name: str
) -> Reference:
    """`spellings` has a list with a label for each language: their IDs, their names and so on."""
    place = _places(nodes, spellings, name)
    matched = place >= 0
    forks = list(_forks(nodes, place))
    # A quartet ab|cd is seen twice: where a parts from b, and where c parts from d.
    claims = 0
    for fork in forks:
        sizes = fork.sum(axis=1, dtype=np.int64)
        together = _pairs(sizes)
        claims += int((together * (_pairs(sizes.sum() - sizes) - together.sum() + together)).sum())
    if not claims:
        raise InputError(
            f"{name} has {matched.sum():,} of the languages, and splits no four of them two "
            "against two. Its labels must be the languages' IDs, names or Glottocodes."
        )
    return Reference(matched, forks, claims // 2)


def _pairs(counts: Array) -> Array:
    return counts * (counts - 1) // 2


def _places(nodes: Sequence[Node], spellings: Sequence[Sequence[str]], name: str) -> Array:
    """For each language its node, or -1. The spelling that finds most languages is tried first."""
    labelled = defaultdict(list)
    for number, (label, _, is_tip) in enumerate(nodes):
        # On an inner node, a number is a support value.
        if label and (is_tip or not re.fullmatch(r"[\d./]+", label)):
            for key in {label.replace(" ", "_"), *_GLOTTOCODE.findall(label)}:
                labelled[key].append(number)
    keys = [[label.replace(" ", "_") for label in spelling] for spelling in spellings]
    place = np.full(len(keys[0]), -1)
    for spelling in sorted(keys, key=lambda each: -len(labelled.keys() & set(each))):
        taken = set(place.tolist())
        for language, key in enumerate(spelling):
            found = labelled.get(key, [])
            # A subgroup may be named after its main language.
            found = [number for number in found if nodes[number].is_tip] or found
            if place[language] < 0 and found and found[0] not in taken:
                if len(found) > 1:
                    raise InputError(f"{name} has the label {key!r} {len(found)} times.")
                place[language] = found[0]
    return place


def _forks(nodes: Sequence[Node], place: Array) -> Iterator[Array]:
    """A language at an inner node, or one of several at a tip, is a branch of its own there."""
    branches: dict[int, list[list[int]]] = defaultdict(list)
    for language in np.flatnonzero(place >= 0).tolist():
        branches[place[language]].append([language])
    for number in reversed(range(len(nodes))):
        own = branches.pop(number, [])
        if own:
            branches[nodes[number].parent].append([each for branch in own for each in branch])
        if len(own) > 1:
            fork = np.zeros((len(own) + 1, len(place)), np.float32)
            for row, branch in enumerate(own):
                fork[row, branch] = 1
            fork[-1] = (place >= 0) - fork.sum(axis=0)
            yield fork
