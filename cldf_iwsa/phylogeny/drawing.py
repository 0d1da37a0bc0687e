"""A tree as text for the terminal, as Newick and as SVG."""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from html import escape

from ..formats.files.escapes import xml_text
from .topology import Topology

_ROW, _MARGIN, _BRANCHES, _FONT = 18, 24, 480, 13  # pixels


def _one_line(name: str) -> str:
    """Without control characters, which would move the cursor or colour the terminal."""
    return "".join(" " if unicodedata.category(c) in ("Cc", "Zl", "Zp") else c for c in name)


def as_text(tree: Topology, names: Sequence[str], support: Mapping[int, int]) -> str:
    """One line for each tip, with the support in per cent on the inner branches."""
    lines, line = [], ""
    indent = {tree.root: ""}  # of the lines below a node's first one
    for node in tree.descending():
        if node != tree.root:
            parent = tree.parents[node]
            is_first = node == tree.below(parent)[0]
            line = f"{line}┬" if is_first else f"{indent[parent]}└"
            stem = f"{support.get(node, ''):─^3}" if support and node >= tree.tips else "─"
            line += stem
            indent[node] = indent[parent] + ("│" if is_first else " ") + " " * len(stem)
        if node < tree.tips:
            lines.append(f"{line} {_one_line(names[node])}")
    return "\n".join(lines)


def as_newick(tree: Topology, taxa: Sequence[str], labels: Mapping[int, object]) -> str:
    """`taxa` need no quotes. `labels` are those of inner nodes."""
    texts = dict(enumerate(taxa))
    for node in range(tree.tips, tree.root + 1):
        parts = (f"{texts.pop(child)}:{tree.lengths[child]:.6f}" for child in tree.below(node))
        texts[node] = f"({','.join(parts)}){labels.get(node, '')}"
    return texts[tree.root] + ";"


def as_svg(tree: Topology, names: Sequence[str], support: Mapping[int, int]) -> str:
    """An <svg> element with branches to scale. In a page it takes the colour of the text."""
    deepest = max(tree.depths) or 1.0
    x = [_MARGIN + depth / deepest * _BRANCHES for depth in tree.depths]
    y = [0.0] * tree.tips
    for row, tip in enumerate(tree.leaf_order):
        y[tip] = _MARGIN + row * _ROW
    paths = []
    for node, (a, b) in enumerate(tree.children, tree.tips):
        y.append((y[a] + y[b]) / 2)
        paths.append(f"M{x[a]:.1f} {y[a]:.1f}H{x[node]:.1f}V{y[b]:.1f}H{x[b]:.1f}")
    texts = [
        f'<text x="{x[tip] + 5:.1f}" y="{y[tip] + 4:.1f}">{escape(xml_text(names[tip]))}</text>'
        for tip in tree.leaf_order
    ]
    texts += [
        f'<text x="{x[node] - 2:.1f}" y="{y[node] - 3:.1f}" font-size="9" text-anchor="end">'
        f"{percent}</text>"
        for node, percent in support.items()
    ]
    unit, bottom = 10 ** math.floor(math.log10(deepest / 2)), _MARGIN + tree.tips * _ROW
    bar = unit / deepest * _BRANCHES
    paths.append(f"M{_MARGIN} {bottom}h{bar:.1f}")
    texts.append(f'<text x="{_MARGIN + bar + 5:.1f}" y="{bottom + 4}">{unit:g}</text>')
    width = math.ceil(max(x[tip] + _text_width(names[tip]) for tip in range(tree.tips))) + _MARGIN
    width, height = max(width, _BRANCHES), bottom + _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="{_FONT}" '
        'fill="currentColor" role="img" aria-label="A tree of the languages">\n'
        f'<path d="{"".join(paths)}" fill="none" stroke="currentColor"/>\n'
        + "\n".join(texts)
        + "\n</svg>"
    )


def _text_width(text: str) -> float:
    """A generous guess, since the viewer chooses the font."""
    return _FONT * sum(1 if unicodedata.east_asian_width(c) in "WF" else 0.7 for c in text)
