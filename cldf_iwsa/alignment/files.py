"""The words of a .psa or .msa file, aligned anew."""

from collections.abc import Sequence
from dataclasses import replace

from ..formats.bdpa import AlignmentFile, Block
from ..scoring.similarities import Scorer
from .api import Alignment, align, align_pairs
from .trained import Weights


def align_file(
    file: AlignmentFile, scorer: Scorer | Weights | None = None, threads: int | None = None
) -> AlignmentFile:
    words = [[row.segments for row in block.rows] for block in file.blocks]
    languages = [[row.language for row in block.rows] for block in file.blocks]
    found: Sequence[Alignment]
    if file.is_pairwise:
        found = align_pairs(words, scorer, languages=languages, threads=threads)
    else:
        found = [align(words[0], scorer=scorer, languages=languages[0])]
    return replace(file, blocks=list(map(_with_rows, file.blocks, found)))


def _with_rows(block: Block, alignment: Alignment) -> Block:
    rows = [row._replace(cells=cells) for row, cells in zip(block.rows, alignment, strict=True)]
    return Block(block.title, rows, alignment.score or 0.0)
