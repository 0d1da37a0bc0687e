"""Whether the languages of a wide table are its columns or its rows."""

from collections.abc import Sequence
from itertools import pairwise

from ...phonetics.cells import is_placeholder
from .clues import IN_COLUMNS, IN_ROWS, basic_concepts
from .sheet import UnclearLayout

_SAMPLE = 60  # rows and columns, whose words show the layout


def layout_by_concepts(header: list[str], labels: list[str]) -> str | None:
    across, down = basic_concepts(header), basic_concepts(labels)
    return None if across and down or len(across | down) < 3 else IN_ROWS if across else IN_COLUMNS


def layout_by_words(name: str, named: str | None, columns: list[list[str]]) -> str:
    """By the header and by the words, since those of one concept are more often alike."""
    pairs = [[_bigrams(cell) for cell in cells[:_SAMPLE]] for cells in columns[:_SAMPLE]]
    across, down = _alike(list(zip(*pairs, strict=True))), _alike(pairs)
    shown = IN_COLUMNS if across > 3 * down + 0.1 else IN_ROWS if down > 3 * across + 0.1 else None
    if len(found := {named, shown} - {None}) == 1:
        return str(found.pop())
    raise UnclearLayout(
        f"{name}: it is not clear whether the languages are its columns or its rows. "
        f"Say which with --layout {IN_COLUMNS} or --layout {IN_ROWS}."
    )


def _bigrams(cell: str) -> set[tuple[str, str]]:
    return set() if is_placeholder(cell) else set(pairwise(f" {cell[:20]} "))


def _alike(lines: Sequence[Sequence[set[tuple[str, str]]]]) -> float:
    """The share of neighbours that have half of their bigrams in common, drawn towards 0."""
    neighbours = (pair for line in lines for pair in pairwise(filter(None, line)))
    alike = [4 * len(a & b) >= len(a) + len(b) for a, b in neighbours]
    return sum(alike) / (len(alike) + 20)
