"""LingPy's files of pairwise (.psa) and multiple (.msa) alignments, as the BDPA has them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..data.wordlist import GAP, MAX_SEGMENTS
from ..errors import InputError
from .files.destination import new_file
from .files.tables import read_text

SUFFIXES = (".psa", ".msa")
# Rows that describe the columns of an alignment, and so do not outlast it.
_ANNOTATIONS = {"LOCAL", "SWAPS", "CROSSED", "MERGE", "COMPLEX", "COLUMNID", "CONSENSUS", "IGNORE"}


class Row(NamedTuple):
    label: str  # as written: with its padding, and with its ID where the file has those
    cells: Sequence[str]

    @property
    def language(self) -> str:
        return self.label.rpartition("\t")[2].rstrip(". ")

    @property
    def segments(self) -> list[str]:
        return [cell for cell in self.cells if cell != GAP]


class Block(NamedTuple):
    """One alignment."""

    title: str
    rows: list[Row]
    score: float = 0.0


@dataclass(frozen=True)
class AlignmentFile:
    is_pairwise: bool
    dataset: str
    blocks: list[Block]


def read_alignments(path: Path) -> AlignmentFile:
    lines = list(enumerate(read_text(path).replace("\r\n", "\n").split("\n"), 1))
    is_pairwise = path.suffix.lower() == ".psa"
    if not is_pairwise:
        lines = [(number, line) for number, line in lines if line.strip() and line[0] not in "#:"]
    if lines and "\t" in lines[0][1].strip():
        raise InputError(f"{path}, line {lines[0][0]}: the file must begin with a dataset's name.")
    blocks = _pairs(path, lines[1:]) if is_pairwise else _multiple(path, lines[1:])
    if not (blocks and blocks[0].rows):
        raise InputError(f"{path} has no words. Each is a line of a name and segments, with tabs.")
    return AlignmentFile(is_pairwise, lines[0][1], blocks)


def _row(path: Path, number: int, line: str, label_cells: int = 1) -> Row:
    cells = line.split("\t")
    row = Row("\t".join(cells[:label_cells]), " ".join(cells[label_cells:]).split())
    if not 0 < len(row.segments) <= MAX_SEGMENTS:
        raise InputError(
            f"{path}, line {number}: expected a name, a tab and from 1 to {MAX_SEGMENTS} "
            f"segments, but found {len(row.segments)}."
        )
    return row


def _pairs(path: Path, lines: list[tuple[int, str]]) -> list[Block]:
    blocks: list[Block] = []
    starts = []
    is_open = False
    for number, line in lines:
        if not line.strip() or line[0] == "#" and "\t" not in line:
            is_open = is_open and bool(line.strip()) and not blocks[-1].rows
            continue
        is_title = "\t" not in line.strip()
        if not is_open or is_title and len(blocks[-1].rows) == 2:
            blocks.append(Block(line if is_title else "", []))
            starts.append(number)
            is_open = True
            if is_title:
                continue
        blocks[-1].rows.append(_row(path, number, line))
    for number, block in zip(starts, blocks, strict=True):
        if len(block.rows) != 2:
            raise InputError(f"{path}, line {number}: a pair has two words, not {len(block.rows)}.")
    return blocks


def _multiple(path: Path, lines: list[tuple[int, str]]) -> list[Block]:
    title = lines.pop(0)[1] if lines and "\t" not in lines[0][1].strip() else ""
    # LingPy may write a numeric ID before each name.
    has_ids = all(line.partition("\t")[0].strip().isdecimal() for _, line in lines)
    labels = 2 if has_ids else 1
    words = [
        _row(path, number, line, labels)
        for number, line in lines
        if "".join(line.split("\t")[labels - 1 : labels]).rstrip(". ") not in _ANNOTATIONS
    ]
    return [Block(title, words)]


def write_alignments(path: Path, file: AlignmentFile, force: bool) -> None:
    lines = [file.dataset]
    for block in file.blocks:
        lines += [block.title or "-", *("\t".join([row.label, *row.cells]) for row in block.rows)]
        if file.is_pairwise:
            lines += [f"# {block.score:.2f}", ""]
    with new_file(path, force) as draft:
        draft.write_text("\n".join(lines) + "\n", encoding="utf-8")
