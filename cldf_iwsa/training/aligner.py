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
from .._compute.arrays import Array, factorise, offsets_of
from .._compute.jit import kernel
from ..alignment import features
from ..alignment.aligner import MATCH, Paths, moves_of
from ..alignment.sequences import Sequences
from ..alignment.trained import ALIGNER_KIND, TrainedAligner, Weights
from ..data.wordlist import GAP
from ..formats.bdpa import read_alignments
from ..formats.files.archive import write_archive
from ..methods.sound_scores import sound_similarities
from ..pairwise.pairs import Pairs
from ..phonetics.sounds import head_sound
from ..phonetics.vectors import chart_distance

Rows = Sequence[Sequence[str]]

PAIRS_IN_ALIGNMENT = 100
PENALTIES = (500.0, 5.0, 300.0, 5.0)  # on the squares of each kind of `Weights`
ITERATIONS = 60
FOREIGN_MATCH, TONE_MATCH, TONE_WITHIN_SYLLABLE = -10, 3, -6
CREDIT = (
    "List, Johann-Mattis and Jelena Prokić. 2014. A benchmark database of phonetic alignments in "
    "historical linguistics and dialectology. Proceedings of LREC 2014. CC-BY."
)


def train_aligner(alignments: Iterable[Rows], seed: int = 0) -> Weights:
    """The weights under which pairs of rows of these alignments are most probable."""
    sequences, pairs, gold = _examples(alignments, np.random.default_rng(seed))
    described = map(features.describe, sequences.spelt.alphabet)
    names = sorted({name for each in described for name, _ in each.traits})
    likenesses, prior = _likenesses(), _prior_scores()
    contexts = features.context_traits()
    shapes = (
        (3, len(names), len(names)),
        (likenesses.shape[-1], 3),
        (2, contexts.shape[1], contexts.shape[1]),
        (2,),
    )
    bounds = offsets_of([int(np.prod(shape)) for shape in shapes])
    penalty = np.repeat(PENALTIES, np.diff(bounds))

    def unpack(flat: Array) -> Weights:
        parts = np.split(flat.astype(np.float32), bounds[1:-1])
        traits, by_likeness, by_context, steps = map(np.reshape, parts, shapes)
        return Weights(names, traits, likenesses @ by_likeness + prior, by_context, steps)

    aligner = TrainedAligner(sequences, unpack(np.zeros(bounds[-1])))

    letters = np.eye(len(features.LETTERS), dtype=np.float32)[aligner.letters]

    def feature_sums(votes: Array, steps: Array) -> Array:
        counts = np.zeros_like(aligner.scores.sound), np.zeros_like(aligner.scores.place)
        _count_votes(*aligner.words, *pairs, votes, *counts)
        sound, place = (np.ascontiguousarray(table.transpose(2, 0, 1)) for table in counts)
        by_traits = aligner.traits.T @ sound @ aligner.traits
        by_contexts = contexts.T @ place @ contexts
        for sums in (by_traits, by_contexts):  # Which word comes first must not matter.
            sums[MATCH] = (sums[MATCH] + sums[MATCH].T) / 2
        by_likeness = np.tensordot(likenesses, letters.T @ sound @ letters, ((0, 1), (1, 2)))
        parts = by_traits, by_likeness, by_contexts, steps
        return np.concatenate([part.ravel() for part in parts])

    wanted = feature_sums(aligner.votes_for(pairs, gold), _count_steps(gold))
    starts = aligner.cell_starts(pairs)

    def loss(flat: Array) -> tuple[float, Array]:
        aligner.use(unpack(flat))
        votes, totals, steps = aligner.expectations(pairs, starts)
        expected = feature_sums(votes, steps)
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


def _likenesses() -> Array:
    """For each two letters, several ways in which they can be alike."""
    letters = features.LETTERS
    manner, zone, voice = zip(
        *(features.articulation_of(head_sound(x)) for x in letters), strict=True
    )
    both = zip(manner, zone, strict=True)
    groupings = letters, features.letter_groups()[0], manner, zone, both, voice
    groups = [factorise(grouping)[1] for grouping in groupings]
    distances = np.array([[chart_distance(a, b) for b in letters] for a in letters])
    graded = np.exp(-distances / 2), sound_similarities("pmi", letters) / 3
    return np.stack([*(g[:, None] == g for g in groups), *graded], axis=-1).astype(np.float32)


def _prior_scores() -> Array:
    """What holds without training, which may see no tones.

    A tone or a boundary belongs with its like, and a tone with no partner follows a whole syllable.
    """
    sorts = np.minimum(features.letter_groups()[1], features.VOWEL)
    is_tone, is_spoken = sorts == features.TONE, sorts == features.VOWEL
    scores = np.zeros((len(sorts), len(sorts), 3), np.float32)
    scores[sorts[:, None] != sorts, MATCH] = FOREIGN_MATCH
    scores[is_tone, is_tone, MATCH] = TONE_MATCH
    scores[is_tone, is_spoken, 1] = TONE_WITHIN_SYLLABLE
    return scores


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
        waits = random.exponential(size=len(keys)) * np.bincount(keys)[keys]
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


@kernel
def _count_votes(
    symbols: Array, contexts: Array, offsets: Array, first: Array, second: Array, votes: Array,
    sound: Array, place: Array,
) -> None:  # fmt: skip
    """Add each vote to the entries of `sound` and `place` that score its column."""
    cell = 0
    for pair in range(len(first)):
        for p in range(offsets[first[pair]], offsets[first[pair] + 1]):
            a, next_a, here = symbols[p], symbols[p + 1], contexts[p]
            for q in range(offsets[second[pair]], offsets[second[pair] + 1]):
                b, next_b, there = symbols[q], symbols[q + 1], contexts[q]
                both, own, other = votes[cell, 0], votes[cell, 1], votes[cell, 2]
                sound[a, b, 0] += both
                place[here, there, 0] += both
                sound[a, b, 1] += own
                sound[a, next_b, 2] += own
                place[here, there, 1] += own
                sound[b, a, 1] += other
                sound[b, next_a, 2] += other
                place[there, here, 1] += other
                cell += 1


def save_weights(weights: Weights, path: Path) -> None:
    arrays = {key: getattr(weights, key) for key in ("traits", "letters", "contexts", "steps")}
    about = {"trained by": f"cldf_iwsa {__version__}", "data": CREDIT, "traits": weights.names}
    write_archive(path, ALIGNER_KIND, about, arrays, force=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    blocks = (read_alignments(path).blocks[0] for path in sorted(args.folder.glob("*.msa")))
    save_weights(train_aligner([row.cells for row in each.rows] for each in blocks), args.output)
