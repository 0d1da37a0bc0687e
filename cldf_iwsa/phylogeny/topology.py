"""A rooted binary tree as flat lists, so that no depth of nesting needs recursion."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

Branch = tuple[int, float]  # the node below a branch, and the distance from it along the branch


@dataclass(frozen=True, eq=False)
class Topology:
    """The tips are numbered first. Each inner node follows its children, so the root is last."""

    children: Sequence[Sequence[int]]  # of each inner node
    lengths: Sequence[float]  # of the branch above each node

    @property
    def tips(self) -> int:
        return len(self.children) + 1

    @property
    def root(self) -> int:
        return 2 * len(self.children)

    @cached_property
    def clades(self) -> list[int]:
        """For each node, a bit for each tip below it."""
        clades = [1 << tip for tip in range(self.tips)]
        for a, b in self.children:
            clades.append(clades[a] | clades[b])
        return clades

    @cached_property
    def splits(self) -> list[int]:
        """As `clades`, but the same wherever the root is: the side without the first tip."""
        everything = self.clades[-1]
        return [clade ^ everything if clade & 1 else clade for clade in self.clades]

    @cached_property
    def parents(self) -> dict[int, int]:
        return {child: node for node, pair in enumerate(self.children, self.tips) for child in pair}

    def below(self, node: int) -> list[int]:
        """A node's children, the smaller clade first."""
        pair = self.children[node - self.tips] if node >= self.tips else ()
        return sorted(pair, key=lambda child: (self.clades[child].bit_count(), self.clades[child]))

    def descending(self) -> Iterator[int]:
        """Each node before its children, and the tips in the order in which they are drawn."""
        waiting = [self.root]
        while waiting:
            yield (node := waiting.pop())
            waiting += self.below(node)[::-1]

    @property
    def leaf_order(self) -> list[int]:
        return [node for node in self.descending() if node < self.tips]

    @cached_property
    def depths(self) -> list[float]:
        """Each node's distance from the root."""
        depths = [0.0] * len(self.lengths)
        for node in reversed(range(self.root)):
            depths[node] = depths[self.parents[node]] + self.lengths[node]
        return depths

    def midpoint(self) -> Branch:
        """The place halfway between the two tips that are farthest apart."""
        farthest = [(0.0, tip) for tip in range(self.tips)]  # below each node
        longest, node = 0.0, 0
        for pair in self.children:
            near, far = sorted((farthest[c][0] + self.lengths[c], farthest[c][1]) for c in pair)
            farthest.append(far)
            if near[0] + far[0] > longest:
                longest, node = near[0] + far[0], far[1]
        remaining = longest / 2
        while remaining > self.lengths[node] and self.parents[node] != self.root:
            remaining -= self.lengths[node]
            node = self.parents[node]
        return node, min(remaining, self.lengths[node])

    def rooted_at(self, place: Branch) -> Topology:
        node, offset = place
        children: list[tuple[int, int]] = []
        lengths = [0.0] * len(self.lengths)
        # The old root goes, and its two branches become one.
        neighbours: dict[int, dict[int, float]] = {each: {} for each in range(self.root)}
        for child, parent in self.parents.items():
            length = self.lengths[child]
            if parent == self.root:
                parent = sum(self.children[-1]) - child
                length += self.lengths[parent]
            neighbours[child][parent] = neighbours[parent][child] = length
        above = self.parents[node]
        above = sum(self.children[-1]) - node if above == self.root else above
        visits = [(node, above, offset), (above, node, neighbours[node][above] - offset)]
        for here, origin, _ in visits:
            visits += [
                (to, here, length) for to, length in neighbours[here].items() if to != origin
            ]
        number = {tip: tip for tip in range(self.tips)}
        for here, origin, length in reversed(visits):
            if here >= self.tips:
                a, b = (number[to] for to in neighbours[here] if to != origin)
                number[here] = self.tips + len(children)
                children.append((a, b))
            lengths[number[here]] = length
        return Topology([*children, (number[node], number[above])], lengths)
