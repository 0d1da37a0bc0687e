"""Train the default aligner on gold multiple alignments.

python -m cldf_iwsa.training.aligner FOLDER_OF_MSA_FILES OUTPUT
"""

import argparse
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.optimize import Bounds, minimize

from .. import __version__
from .._compute.arrays import Array, factorise, offsets_of
from .._compute.jit import kernel
from ..alignment import features
from ..alignment.aligner import MATCH, Paths, moves_of
from ..alignment.lattice import ECHO_SHAPE, are_like, echo_of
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
Columns = list[tuple[str, str]]  # of two aligned words

PAIRS_IN_ALIGNMENT = 100
PENALTIES = (500.0, 5.0, 300.0, 5.0)  # on the squares of each kind of `Weights`
ITERATIONS = 120
# Echoes have a dozen weights, for which a part of the pairs and a short search are enough.
ECHO_STRIDE, ECHO_PENALTY, ECHO_ITERATIONS = 10, 0.1, 20
INVENTED_FOR_REAL = 4
ROOT_LENGTHS, AFFIX_LENGTHS = (2, 4), (1, 5)
AFFIXED_SHARE, MARKED_SHARE, UNCHANGED_SHARE = 0.5, 0.3, 0.65
FOREIGN_MATCH, TONE_MATCH, TONE_WITHIN_SYLLABLE = -10, 3, -6
CREDIT = (
    "List, Johann-Mattis and Jelena Prokić. 2014. A benchmark database of phonetic alignments in "
    "historical linguistics and dialectology. Proceedings of LREC 2014. CC-BY."
)


def train_aligner(alignments: Iterable[Rows], seed: int = 0) -> Weights:
    """The weights under which pairs of rows of these alignments are most probable."""
    random = np.random.default_rng(seed)
    examples = [pair for rows in alignments for pair in _some_pairs(rows, random)]
    # Gold alignments have few affixes. Invented ones would distort what those say of sounds and
    # gaps, so they teach the echoes only.
    real = examples[::ECHO_STRIDE]
    invented = [_affixed(examples, random) for _ in range(INVENTED_FOR_REAL * len(real))]
    return _with_echoes(_without_echoes(examples), real + invented)


def _without_echoes(examples: Sequence[Columns]) -> Weights:
    sequences, pairs, gold = _encoded(examples)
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
        traits, by_likeness, by_context, steps = map(np.reshape, parts, shapes, strict=True)
        by_letter, echo = likenesses @ by_likeness + prior, np.zeros(ECHO_SHAPE, np.float32)
        return Weights(names, traits, by_letter, by_context, steps, echo)

    aligner = TrainedAligner(sequences, unpack(np.zeros(bounds[-1])))

    letters = np.eye(len(features.LETTERS), dtype=np.float32)[aligner.letters]

    def feature_sums(votes: Array, steps: Array) -> Array:
        counts = np.zeros_like(aligner.scores.sound), np.zeros_like(aligner.scores.place)
        symbols, places, _, offsets = aligner.words
        _count_votes(symbols, places, offsets, *pairs, votes, *counts)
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

    def expect(flat: Array) -> tuple[Array, Array]:
        aligner.use(unpack(flat))
        votes, totals, steps = aligner.expectations(pairs, starts)
        return totals, feature_sums(votes, steps)

    return unpack(_likeliest(expect, wanted, penalty, ITERATIONS))


def _with_echoes(weights: Weights, examples: Sequence[Columns]) -> Weights:
    sequences, pairs, gold = _encoded(examples)
    aligner = TrainedAligner(sequences, weights)
    starts = aligner.cell_starts(pairs)
    *_, runs, offsets = aligner.words
    echoes = np.full(starts[-1], -1)
    _find_echoes(runs, offsets, *pairs, echoes)
    cells, traits = np.flatnonzero(echoes >= 0), _echo_traits()

    def unpack(flat: Array) -> Weights:
        return replace(weights, echo=(traits @ flat).astype(np.float32).reshape(ECHO_SHAPE))

    def feature_sums(votes: Array) -> Array:
        return np.bincount(echoes[cells], votes[cells, MATCH], len(traits)) @ traits

    def expect(flat: Array) -> tuple[Array, Array]:
        aligner.use(unpack(flat))
        votes, totals, _ = aligner.expectations(pairs, starts)
        return totals, feature_sums(votes)

    wanted = feature_sums(aligner.votes_for(pairs, gold))
    penalty = np.full(len(wanted), ECHO_PENALTY)
    return unpack(_likeliest(expect, wanted, penalty, ECHO_ITERATIONS, are_positive=True))


def _echo_traits() -> Array:
    """A row for each echo. With positive weights, one that is surer or forgoes more gains more."""
    same, forgone, ends = np.indices(ECHO_SHAPE).reshape(len(ECHO_SHAPE), -1)
    ends = np.bitwise_count(ends)
    places = 1, ends, forgone, ends * forgone
    return np.array([(same >= n) * each for n in range(ECHO_SHAPE[0]) for each in places]).T


def _likeliest(
    expect: Callable[[Array], tuple[Array, Array]], wanted: Array, penalty: Array, iterations: int,
    are_positive: bool = False,
) -> Array:  # fmt: skip
    """The weights that best explain the `wanted` sums of features.

    For some weights, `expect` gives each pair's sum over its alignments, and the expected sums.
    """
    # Scaling each weight by how often it is used lets the search converge in few steps.
    scale = 0.1 * (np.abs(wanted) / 10 + penalty) ** -0.5

    def loss(point: Array) -> tuple[float, Array]:
        flat = point * scale
        totals, expected = expect(flat)
        value = np.log(totals).sum() - flat @ wanted + (penalty * flat) @ flat / 2
        return value, (expected - wanted + penalty * flat) * scale

    found = minimize(
        loss, np.zeros(len(wanted)), jac=True, method="L-BFGS-B",
        bounds=Bounds(0) if are_positive else None, options={"maxiter": iterations},
    )  # fmt: skip
    return found.x * scale


def _likenesses() -> Array:
    """For each two letters, several ways in which they can be alike."""
    letters = features.LETTERS
    manner, zone, voice = zip(
        *(features.articulation_of(head_sound(x)) for x in letters), strict=True
    )
    both = zip(manner, zone, strict=True)
    classes, families = features.letter_groups()[0], features.letter_families()
    groupings = letters, classes, families, manner, zone, both, voice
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


def _some_pairs(rows: Rows, random: np.random.Generator) -> Iterator[Columns]:
    """Some pairs of an alignment's distinct rows."""
    distinct = sorted(set(map(tuple, rows)))
    possible = np.array(list(combinations(range(len(distinct)), 2)), np.int32).reshape(-1, 2)
    # Most pairs of dialects have no gaps to learn from, so common patterns are drawn less.
    pattern = np.unique(np.array(distinct) != GAP, axis=0, return_inverse=True)[1].ravel()
    keys = np.sort(pattern[possible], axis=1) @ (len(distinct), 1)
    waits = random.exponential(size=len(keys)) * np.bincount(keys)[keys]
    for a, b in possible[np.argsort(waits)[:PAIRS_IN_ALIGNMENT]]:
        yield [each for each in zip(distinct[a], distinct[b], strict=True) if each != (GAP, GAP)]


def _affixed(examples: Sequence[Columns], random: np.random.Generator) -> Columns:
    """An invented pair that shares only a short root. Its morphemes are cut from the examples."""

    def piece(shortest: int, longest: int) -> Columns:
        whole = examples[int(random.integers(len(examples)))]
        matches = [column for column in whole if not {GAP, "_"} & set(column)]
        length = int(random.integers(shortest, longest + 1))
        start = random.integers(max(len(matches) - length, 0) + 1)
        return matches[start : start + length] or piece(shortest, longest)

    def affixes() -> Columns:
        first, second = (
            [a for a, _ in piece(*AFFIX_LENGTHS)] + mark if has_one else []
            for has_one in random.random(2) < AFFIXED_SHARE
        )
        return [(a, GAP) for a in first] + [(GAP, b) for b in second]

    root, mark = piece(*ROOT_LENGTHS), ["+"] * (random.random() < MARKED_SHARE)
    if random.random() < UNCHANGED_SHARE:
        root = [(a, a) for a, _ in root]
    return [*affixes(), *root, *reversed(affixes())]


def _encoded(examples: Sequence[Columns]) -> tuple[Sequences, Pairs, Paths]:
    rows = (row for columns in examples for row in zip(*columns, strict=True))
    words = [[cell for cell in row if cell != GAP] for row in rows]
    moves = moves_of(np.array([(a != GAP, b != GAP) for columns in examples for a, b in columns]))
    gold = Paths(np.zeros(len(examples)), np.array(list(map(len, examples))), moves)
    pairs = Pairs(*np.arange(len(words), dtype=np.int32).reshape(-1, 2).T.copy())
    return Sequences.of_words(words), pairs, gold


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


@kernel
def _find_echoes(runs: Array, offsets: Array, first: Array, second: Array, echoes: Array) -> None:
    """Note the echo of each cell that has one."""
    cell = 0
    for pair in range(len(first)):
        own = runs[offsets[first[pair]] : offsets[first[pair] + 1]]
        other = runs[offsets[second[pair]] : offsets[second[pair] + 1]]
        for i in range(len(own)):
            for j in range(len(other)):
                if are_like(own[i], other[j]):
                    echoes[cell] = echo_of(own[i], other[j], i, j, len(own), len(other))
                cell += 1


def save_weights(weights: Weights, path: Path) -> None:
    keys = "traits", "letters", "contexts", "steps", "echo"
    arrays = {key: getattr(weights, key) for key in keys}
    about = {"trained by": f"cldf_iwsa {__version__}", "data": CREDIT, "traits": weights.names}
    write_archive(path, ALIGNER_KIND, about, arrays, force=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    blocks = (read_alignments(path).blocks[0] for path in sorted(args.folder.glob("*.msa")))
    save_weights(train_aligner([row.cells for row in each.rows] for each in blocks), args.output)
