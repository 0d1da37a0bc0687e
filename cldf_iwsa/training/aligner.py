"""Train the default aligner on gold multiple alignments.

python -m cldf_iwsa.training.aligner FOLDER_OF_MSA_FILES OUTPUT
"""

import argparse
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from .. import __version__
from ..alignment import features
from ..alignment.aligner import MATCH, Paths, moves_of
from ..alignment.sequences import Sequences
from ..alignment.trained import ALIGNER_KIND, Tables, TrainedAligner, Weights
from ..arrays import Array, offsets_of
from ..formats.archive import write_archive
from ..formats.bdpa import read_alignments
from ..pairs import Pairs
from ..words import GAP

Rows = Sequence[Sequence[str]]

PAIRS_IN_ALIGNMENT = 40
DIVERGENCE = 0.0
EVENNESS = 1.0
PENALTIES = (100.0, 3.0, 200.0, 3.0)  # on the squares of each kind of `Weights`
ITERATIONS = 50
CREDIT = (
    "List, Johann-Mattis and Jelena Prokić. 2014. A benchmark database of phonetic alignments in "
    "historical linguistics and dialectology. Proceedings of LREC 2014. CC-BY."
)


def train_aligner(alignments: Iterable[Rows], seed: int = 0) -> Weights:
    """The weights under which pairs of rows of these alignments are most probable."""
    sequences, pairs, gold = _examples(alignments, np.random.default_rng(seed))
    alphabet = sequences.spelt.alphabet
    names = sorted({name for symbol in alphabet for name in features.describe(symbol).traits})
    contexts = features.context_traits()
    shapes = (
        (3, len(names), len(names)),
        (3, len(features.likenesses(alphabet))),
        (2, contexts.shape[1], contexts.shape[1]),
        (2,),
    )
    bounds = offsets_of([int(np.prod(shape)) for shape in shapes])
    penalty = np.repeat(PENALTIES, np.diff(bounds))

    def unpack(flat: Array) -> Weights:
        parts = np.split(flat.astype(np.float32), bounds[1:-1])
        return Weights(names, *map(np.reshape, parts, shapes))

    aligner = TrainedAligner(sequences, unpack(np.zeros(bounds[-1])))

    def feature_sums(counts: Tables) -> Array:
        sound, place = (np.ascontiguousarray(table.transpose(2, 0, 1)) for table in counts[:2])
        by_traits = aligner.traits.T @ sound @ aligner.traits
        by_contexts = contexts.T @ place @ contexts
        for sums in (by_traits, by_contexts):  # Which word comes first must not matter.
            sums[MATCH] = (sums[MATCH] + sums[MATCH].T) / 2
        by_likeness = sound.reshape(3, -1) @ aligner.likenesses.T
        parts = by_traits, by_likeness, by_contexts, counts.steps
        return np.concatenate([part.ravel() for part in parts])

    wanted = feature_sums(
        Tables(*aligner.count(pairs, aligner.votes_for(pairs, gold)), _count_steps(gold))
    )

    starts = aligner.cell_starts(pairs)

    def loss(flat: Array) -> tuple[float, Array]:
        aligner.use(unpack(flat))
        votes, totals, steps = aligner.expectations(pairs, starts)
        expected = feature_sums(Tables(*aligner.count(pairs, votes), steps))
        value = np.log(totals).sum() - flat @ wanted + (penalty * flat) @ flat / 2
        return value, expected - wanted + penalty * flat

    # Scaling each weight by how often it is used lets the search converge in few steps.
    scale = 0.1 * (np.abs(wanted) / 10 + penalty) ** -0.5

    def scaled_loss(point: Array) -> tuple[float, Array]:
        value, gradient = loss(point * scale)
        return value, gradient * scale

    options = {"maxiter": ITERATIONS}
    found = minimize(
        scaled_loss, np.zeros(bounds[-1]), jac=True, method="L-BFGS-B", options=options
    )
    return unpack(found.x * scale)


def _examples(
    alignments: Iterable[Rows], random: np.random.Generator
) -> tuple[Sequences, Pairs, Paths]:
    """Some pairs of distinct rows from each alignment."""
    words: list[list[str]] = []
    pairs, moves = [], []
    for rows in alignments:
        distinct = sorted(set(map(tuple, rows)))
        filled = np.array(distinct) != GAP
        possible = np.array(list(combinations(range(len(distinct)), 2)), np.int32).reshape(-1, 2)
        # Most pairs of dialects have no gaps to learn from, so common patterns are drawn less.
        pattern = np.unique(filled, axis=0, return_inverse=True)[1].ravel()
        keys = np.sort(pattern[possible], axis=1) @ (len(distinct), 1)
        waits = random.exponential(size=len(keys)) * np.bincount(keys)[keys] ** EVENNESS
        a, b = np.array(distinct)[possible.T]
        waits *= np.exp(
            DIVERGENCE * ((a == b) & (a != GAP)).sum(axis=1) / filled.sum(axis=1).mean()
        )
        for pair in possible[np.argsort(waits)[:PAIRS_IN_ALIGNMENT]]:
            pairs.append(pair + len(words))
            moves.append(moves_of(filled[pair].T[filled[pair].any(axis=0)]))
        words += ([cell for cell in row if cell != GAP] for row in distinct)
    gold = Paths(np.zeros(len(moves)), np.array(list(map(len, moves))), np.concatenate(moves))
    return Sequences.of_words(words), Pairs(*np.array(pairs, np.int32).T.copy()), gold


def _count_steps(paths: Paths) -> Array:
    before, after = paths.moves[:-1], paths.moves[1:]
    gaps = (before != MATCH) & (after != MATCH)
    gaps[np.cumsum(paths.lengths)[:-1] - 1] = False
    return np.array([(gaps & (before == after)).sum(), (gaps & (before != after)).sum()])


def save_weights(weights: Weights, path: Path) -> None:
    arrays = {key: getattr(weights, key) for key in ("traits", "likenesses", "contexts", "steps")}
    about = {"trained by": f"cldf_iwsa {__version__}", "data": CREDIT, "traits": weights.names}
    write_archive(path, ALIGNER_KIND, about, arrays, force=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    blocks = (read_alignments(path).blocks[0] for path in sorted(args.folder.glob("*.msa")))
    save_weights(train_aligner([row.cells for row in each.rows] for each in blocks), args.output)
