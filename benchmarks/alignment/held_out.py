"""Alignment accuracy beside LingPy. Each branch is scored by weights that never saw it."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from lingpy import Multiple, Pairwise

from cldf_iwsa import align
from cldf_iwsa._compute.parallel import Workers
from cldf_iwsa.alignment.api import align_file
from cldf_iwsa.alignment.multiple import align_sets
from cldf_iwsa.alignment.sequences import Sequences
from cldf_iwsa.alignment.trained import TrainedAligner, Weights
from cldf_iwsa.formats.bdpa import AlignmentFile, Block
from cldf_iwsa.training.aligner import train_aligner

from ..common import parser_for, print_table
from . import gold
from .gold import BRANCHES, SUBSETS, Rows, cells, words


def our_pairs(blocks: list[Block], weights: Weights) -> list[Rows]:
    return list(map(cells, align_file(AlignmentFile(True, "", blocks), weights).blocks))


def our_dataset(blocks: list[Block], weights: Weights) -> list[Rows]:
    """The blocks as the cognate sets of one dataset."""
    sequences = Sequences.of_words([word for block in blocks for word in words(block)])
    sizes = [len(block.rows) for block in blocks]
    sets = np.repeat(np.arange(len(blocks)), sizes)
    traces = align_sets(TrainedAligner(sequences, weights), sets, Workers(1))
    rows = map(str.split, traces.texts(sequences.types, sequences.segments))
    return [[next(rows) for _ in range(size)] for size in sizes]


def our_files(blocks: list[Block], weights: Weights) -> list[Rows]:
    return [align(words(block), scorer=weights).rows for block in blocks]


def lingpy_pairs(blocks: list[Block], mode: str) -> list[Rows]:
    pairs = Pairwise([tuple(map(" ".join, words(block))) for block in blocks])
    pairs.align(mode=mode)
    return [alignment[:2] for alignment in pairs.alignments]


def lingpy_multiple(sets: Sequence[Rows], method: str, iterate: bool = False) -> Iterator[Rows]:
    for rows in sets:
        multiple = Multiple([list(row) for row in rows])
        getattr(multiple, method)()
        if iterate:
            multiple.iterate_similar_gap_sites()
        yield multiple.alm_matrix


def report(title: str, results: dict[str, dict[str, list]], cell: Callable[[list], str]) -> None:
    rows = [[name, *(cell(each[name]) for each in results.values())] for name in SUBSETS]
    rows.append(["All", *(cell(sum(each.values(), [])) for each in results.values())])
    print_table([title, *results], rows)


def held_out_weights(multiple: dict[str, list[Block]]) -> dict[str, Weights]:
    weights = {}
    for left_out in BRANCHES.values():
        blocks = (block for name in SUBSETS if name not in left_out for block in multiple[name])
        weights |= dict.fromkeys(left_out, train_aligner(map(cells, blocks)))
    return weights


def score_pairs(data: Path, weights: dict[str, Weights]) -> None:
    everything = gold.pairwise_alignments(data, "global")
    results: dict[str, dict[str, list]] = {}
    for name in SUBSETS:
        blocks = [block for block in everything if gold.subset_of(block) == name]
        found = {
            "trained": our_pairs(blocks, weights[name]),
            "trained, each pair alone": our_files(blocks, weights[name]),
            **{f"SCA, {mode}": lingpy_pairs(blocks, mode) for mode in ("global", "overlap")},
        }
        for aligner, rows in found.items():
            results.setdefault(aligner, {})[name] = gold.exact_pairs(blocks, rows)
    report("Exact pairs, %", results, lambda hits: f"{100 * np.mean(hits):.1f}")


def score_multiple(multiple: dict[str, list[Block]], weights: dict[str, Weights]) -> None:
    results: dict[str, dict[str, list]] = {}
    for name in SUBSETS:
        blocks = multiple[name]
        peer = partial(lingpy_multiple, list(map(words, blocks)))
        found = {
            "trained": our_dataset(blocks, weights[name]),
            "trained, each set alone": our_files(blocks, weights[name]),
            "prog_align": peer("prog_align"),
            "lib_align": peer("lib_align"),
            "lib_align, iterated": peer("lib_align", True),
        }
        for aligner, rows in found.items():
            scores = list(map(gold.compare, map(cells, blocks), rows, strict=True))
            results.setdefault(aligner, {})[name] = scores
    for title, cell in gold.SUMMARIES.items():
        report(title, results, cell)


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    logging.disable(logging.CRITICAL)
    multiple = gold.multiple_alignments(data)
    weights = held_out_weights(multiple)
    score_pairs(data, weights)
    score_multiple(multiple, weights)


if __name__ == "__main__":
    main()
