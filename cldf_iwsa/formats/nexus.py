"""NEXUS in the dialect of each tool. Names come from `phylogeny.names`, so none needs quotes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from .._compute.arrays import Array
from .phylip import matrix_lines

Charsets = Mapping[str, range]  # columns, from 0

# MrBayes reads no word of 100,000 characters.
_LONGEST_RUN = 50_000


def mrbayes(taxa: Sequence[str], cells: Array, charsets: Charsets, coding: str) -> Iterator[str]:
    yield "#NEXUS"
    yield from _data(taxa, cells, "DATATYPE=RESTRICTION", _LONGEST_RUN)
    yield from _block("MRBAYES", *_charsets(charsets), f"lset coding={coding} rates=gamma")


def mrbayes_partition(charsets: Charsets, coding: str) -> Iterator[str]:
    """Choosing a partition resets the model, so none is defined without being chosen and mended."""
    yield "#NEXUS"
    yield from _block(
        "MRBAYES",
        f"partition by_concept = {len(charsets)}: {', '.join(charsets)}",
        "set partition=by_concept",
        f"lset applyto=(all) coding={coding} rates=gamma",
    )


def beast(taxa: Sequence[str], cells: Array, charsets: Charsets) -> Iterator[str]:
    yield "#NEXUS"
    yield from _data(taxa, cells, 'DATATYPE=BINARY SYMBOLS="01"')
    if charsets:
        yield from _block("ASSUMPTIONS", *_charsets(charsets))


def splitstree(taxa: Sequence[str], cells: Array) -> Iterator[str]:
    yield "#NEXUS"
    yield from _block("TAXA", f"DIMENSIONS NTAX={len(taxa)}", "\n".join(["TAXLABELS", *taxa, ""]))
    yield from _block(
        "CHARACTERS",
        f"DIMENSIONS NCHAR={cells.shape[1]}",
        'FORMAT DATATYPE=STANDARD SYMBOLS="01" MISSING=? GAP=-',
        _matrix(taxa, cells),
    )


def _data(taxa: Sequence[str], cells: Array, kind: str, run: int | None = None) -> Iterator[str]:
    return _block(
        "DATA",
        f"DIMENSIONS NTAX={len(taxa)} NCHAR={cells.shape[1]}",
        f"FORMAT {kind} MISSING=? GAP=-",
        _matrix(taxa, cells, run),
    )


def _matrix(taxa: Sequence[str], cells: Array, run: int | None = None) -> str:
    return "\n".join(["MATRIX", *matrix_lines(taxa, cells, run), ""])


def _charsets(charsets: Charsets) -> Iterable[str]:
    return (f"charset {name} = {span.start + 1}-{span.stop}" for name, span in charsets.items())


def _block(name: str, *commands: str) -> Iterator[str]:
    yield f"\nBEGIN {name};"
    yield from (f"{command};" for command in commands)
    yield "END;"
