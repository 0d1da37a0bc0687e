"""The gold alignments, and the measures that every aligner is scored by."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path
from statistics import fmean

from cldf_iwsa.formats.bdpa import Block, read_alignments

Rows = Sequence[Sequence[str]]

BRANCHES = {
    "Andean": ("Andean",),
    "Germanic": ("Dutch", "Germanic", "Norwegian"),
    "Japonic": ("Japanese",),
    "Ob-Ugrian": ("Ob-Ugrian",),
    "Romance": ("French", "Romance"),
    "Sinitic": ("Bai", "Sinitic"),
    "Slavic": ("Bulgarian", "Slavic"),
}
SUBSETS = sorted(subset for subsets in BRANCHES.values() for subset in subsets)


def multiple_alignments(data: Path) -> dict[str, list[Block]]:
    subsets = defaultdict(list)
    for path in sorted((data / "bdpa" / "multiple").glob("*.msa")):
        file = read_alignments(path)
        subsets[file.dataset.strip()] += file.blocks
    return subsets


def pairwise_alignments(data: Path, name: str) -> list[Block]:
    return read_alignments(data / "bdpa" / "pairwise" / f"{name.lower()}.psa").blocks


def subset_of(pair: Block) -> str:
    """A title in global.psa ends with its source, such as `(phonalign_1.msa/Andean)`."""
    return pair.title.strip().rpartition("/")[2].rstrip(")")


def cells(block: Block) -> Rows:
    return [row.cells for row in block.rows]


def words(block: Block) -> list[list[str]]:
    return [row.segments for row in block.rows]


def columns(rows: Rows) -> list[tuple[int, ...]]:
    """Each column as the number of each word's segment in it, or 0; none is all gaps."""
    numbered = []
    for row in rows:
        filled = [cell != "-" for cell in row]
        numbered.append([n * here for n, here in zip(accumulate(filled), filled, strict=True)])
    return [column for column in zip(*numbered, strict=True) if any(column)]


def exact_pairs(gold: Sequence[Block], found: Sequence[Rows]) -> list[bool]:
    """For each distinct pair of languages and words, whether its first answer is a gold one."""
    wanted, answers = defaultdict(list), {}
    for block, rows in zip(gold, found, strict=True):
        key = tuple((row.language, *row.segments) for row in block.rows)
        wanted[key].append(columns(cells(block)))
        answers.setdefault(key, columns(rows))
    return [answers[key] in wanted[key] for key in wanted]


def compare(gold: Rows, found: Rows) -> tuple[bool, float]:
    """Whether a multiple alignment is perfect, and the F-score of its columns."""
    wanted, given = columns(gold), columns(found)
    return wanted == given, 2 * len(set(wanted) & set(given)) / (len(wanted) + len(given))


# The title of each table of multiple alignments, and its cell for the results of `compare`.
SUMMARIES: dict[str, Callable[[Sequence[tuple[bool, float]]], str]] = {
    "Perfect, %": lambda scores: f"{100 * fmean(perfect for perfect, _ in scores):.1f}",
    "Column F": lambda scores: f"{fmean(f_score for _, f_score in scores):.3f}",
}
