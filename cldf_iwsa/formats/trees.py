"""Reading a tree that another program wrote."""

import os
from pathlib import Path
from typing import NamedTuple

import newick

from ..errors import InputError
from .files.tables import read_text


class Node(NamedTuple):
    label: str
    parent: int  # an earlier node; -1 for the root
    is_tip: bool


def read_tree(given: str | os.PathLike[str]) -> list[Node]:
    """The one tree in a Newick or NEXUS file, each node before its children."""
    path = Path(given)
    text = read_text(path).strip()
    try:
        roots = _nexus_trees(text) if text[:6].upper() == "#NEXUS" else newick.loads(text)
    except Exception as error:  # Both parsers raise whatever a malformed file happens to cause.
        raise InputError(f"{path} is not a tree in Newick or NEXUS: {error}") from None
    if len(roots) != 1:
        raise InputError(f"{path} holds {len(roots):,} trees, but exactly one is needed.")
    visits = [(roots[0], -1)]
    for number, (node, _) in enumerate(visits):
        visits += [(child, number) for child in node.descendants]
    return [Node(node.unquoted_name or "", parent, node.is_leaf) for node, parent in visits]


def _nexus_trees(text: str) -> list[newick.Node]:
    from commonnexus import Nexus

    block = Nexus(text).TREES
    return [block.translate(tree) for tree in block.trees] if block else []
