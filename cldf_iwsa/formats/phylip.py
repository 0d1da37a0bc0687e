"""Relaxed PHYLIP: a name of any length, then spaces, then the row."""

from collections.abc import Iterator, Sequence

from .._compute.arrays import Array


def matrix_lines(taxa: Sequence[str], cells: Array, run: int | None = None) -> Iterator[str]:
    """`cells` holds ASCII codes. A space follows each `run` of them."""
    width, run = max(map(len, taxa)), run or cells.shape[1]
    for taxon, row in zip(taxa, cells, strict=True):
        text = row.tobytes().decode()
        yield " ".join([taxon.ljust(width), *(text[i : i + run] for i in range(0, len(text), run))])


def characters(taxa: Sequence[str], cells: Array) -> Iterator[str]:
    yield f"{len(taxa)} {cells.shape[1]}"
    yield from matrix_lines(taxa, cells)


def distances(taxa: Sequence[str], matrix: Array) -> Iterator[str]:
    yield str(len(taxa))
    # With ten columns for the name, strict PHYLIP readers take short names too.
    width, layout = max(10, *map(len, taxa)), " %.6f" * len(taxa)
    for taxon, row in zip(taxa, matrix, strict=True):
        yield taxon.ljust(width) + layout % tuple(row.tolist())
