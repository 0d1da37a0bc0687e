"""Aligning words from Python."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import cast, overload

import numpy as np

from .._compute.arrays import Array, factorise, offsets_of
from .._compute.parallel import Workers
from ..data.traces import NO_SEGMENT, Traces
from ..data.wordlist import GAP, MAX_SEGMENTS
from ..errors import InputError
from ..formats.bdpa import AlignmentFile, Block
from ..options import FilePath
from ..pairwise.pairs import Pairs
from ..phonetics.segmentation import segment_ipa
from .aligner import FIRST, SECOND, Paths
from .choice import aligner_for
from .multiple import align_sets
from .sequences import Sequences
from .trained import Weights

Word = str | Sequence[str]
_PAIRS_IN_JOB = 5_000


@dataclass(frozen=True)
class Alignment:
    """Equally long rows of segments and `-`, in the order of the words."""

    rows: list[list[str]]
    score: float | None = None  # of a pair, on its scorer's scale

    @property
    def columns(self) -> list[tuple[str, ...]]:
        return list(zip(*self.rows, strict=True))

    def __iter__(self) -> Iterator[list[str]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, row: int) -> list[str]:
        return self.rows[row]

    def __repr__(self) -> str:
        widths = [max(map(_width, column)) for column in self.columns]
        padded = (
            (cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
            for row in self.rows
        )
        return "\n".join("  ".join(cells).rstrip() for cells in padded)


def _width(text: str) -> int:
    return sum(unicodedata.category(character) not in ("Mn", "Me", "Cf") for character in text)


class PairAlignments(Sequence[Alignment]):
    """The alignments of many pairs. Each becomes lists of strings when it is asked for."""

    def __init__(self, sequences: Sequences, paths: Paths) -> None:
        self._sequences, self._paths = sequences, paths
        self.scores: Array = paths.scores

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        return f"<{len(self):,} pairwise alignments>"

    @overload
    def __getitem__(self, index: int) -> Alignment: ...
    @overload
    def __getitem__(self, index: slice) -> list[Alignment]: ...
    def __getitem__(self, index: int | slice) -> Alignment | list[Alignment]:
        if isinstance(index, slice):
            return [self[pair] for pair in range(len(self))[index]]
        pair = range(len(self))[index]
        starts, first, second = self._cells
        start, stop = starts[pair], starts[pair + 1]
        return Alignment([first[start:stop], second[start:stop]], float(self.scores[pair]))

    @cached_property
    def _cells(self) -> tuple[list[int], list[str], list[str]]:
        sequences, moves = self._sequences, self._paths.moves
        side = np.repeat(np.arange(len(sequences)) % 2, sequences.lengths)
        cells, offsets = np.full((2, len(moves)), NO_SEGMENT), offsets_of(self._paths.lengths)
        cells[0, moves != SECOND], cells[1, moves != FIRST] = (
            np.flatnonzero(side == n) for n in (0, 1)
        )
        first, second = Traces(cells, offsets).spelt(sequences.types, sequences.segments).tolist()
        return offsets.tolist(), first, second


def align(
    *words: Word | Iterable[Word],
    scorer: FilePath | Weights | None = None,
    languages: Iterable[str] | None = None,
) -> Alignment:
    """Align two words or more, and return their rows of segments and gaps.

    words: one by one or in one list. A word is a list of segments, segments parted by spaces, or
        unsegmented IPA. Gaps in it are ignored.
    scorer: `trained` (the default), `iwdsc`, `one-hot`, `phon2vec`, `nn`, `rnn`, `pmi`, `sca`,
        `phoible:FILE`, or a file of sound vectors.
    languages: a name for each word. Only `iwdsc` looks at them.
    """
    is_one_list = len(words) == 1 and not isinstance(words[0], str)
    listed = cast(list[Word], list(words[0] if is_one_list else words))
    if len(listed) == 2:
        return align_pairs([listed], scorer, languages=languages and [tuple(languages)])[0]
    if not listed:
        raise InputError("There are no words to align.")
    sequences = _sequences(listed, languages)
    aligner = aligner_for(sequences, scorer)
    traces = align_sets(aligner, np.zeros(len(listed), np.int64), Workers(1))
    cells = traces.spelt(sequences.types, sequences.segments)
    return Alignment(cells.reshape(len(listed), -1).tolist())


def align_pairs(
    pairs: Iterable[Sequence[Word]], scorer: FilePath | Weights | None = None, *,
    languages: Iterable[Sequence[str]] | None = None, threads: int | None = None,
) -> PairAlignments:  # fmt: skip
    """Align many pairs of words, and return a sequence of alignments with an array of `scores`.

    pairs: each word is a list of segments, segments parted by spaces, or unsegmented IPA.
    scorer: as for `align`. The default learns from the pairs that it is given.
    languages: two names for each pair. Only the scorer `iwdsc` looks at them.
    threads: by default, all cores.
    """
    listed = list(pairs)
    if set(map(len, listed)) - {2} or str in set(map(type, listed)):
        number = next(n for n, p in enumerate(listed, 1) if isinstance(p, str) or len(p) != 2)
        raise InputError(f"Pair {number} is not two words: {listed[number - 1]!r}.")
    names = None if languages is None else chain.from_iterable(languages)
    sequences = _sequences(list(chain.from_iterable(listed)), names)
    if not listed:
        return PairAlignments(sequences, Paths(*np.zeros((3, 0), np.int8)))
    numbers = np.arange(len(sequences), dtype=np.int32)
    if languages is None:
        sequences = replace(sequences, language=numbers % 2)
    aligner = aligner_for(replace(sequences, concept=numbers // 2), scorer)
    first, second = numbers.reshape(-1, 2).T.copy()
    aligner.learn_from(Pairs(first, second))
    runs = (slice(start, start + _PAIRS_IN_JOB) for start in range(0, len(first), _PAIRS_IN_JOB))
    jobs = [Pairs(first[run], second[run]) for run in runs]
    found = Workers(threads).map(aligner.paths, jobs)
    return PairAlignments(sequences, Paths(*map(np.concatenate, zip(*found, strict=True))))


def _segments(word: Word) -> Sequence[str]:
    if not isinstance(word, str):
        return word
    parts = word.split()
    return parts if len(parts) > 1 else segment_ipa(word.replace(GAP, ""))


def _sequences(words: Sequence[Word], languages: Iterable[str] | None) -> Sequences:
    if any(issubclass(kind, str) for kind in set(map(type, words))):
        words = list(map(_segments, words))
    sequences = Sequences.of_words(words)
    if odd := [each for each in sequences.types if not (isinstance(each, str) and each.strip())]:
        raise InputError(f"{odd[0]!r} is not a segment. For many pairs, use align_pairs.")
    if GAP in sequences.types:
        sequences = Sequences.of_words([[s for s in word if s != GAP] for word in words])
    unfit = np.flatnonzero((sequences.lengths == 0) | (sequences.lengths > MAX_SEGMENTS))
    if len(unfit):
        raise InputError(
            f"Word {unfit[0] + 1} has {sequences.lengths[unfit[0]]} segments, "
            f"but must have from 1 to {MAX_SEGMENTS}."
        )
    if languages is None:
        return sequences
    language = factorise(languages)[1]
    if len(language) != len(words):
        raise InputError(f"There are {len(words)} words, but {len(language)} language names.")
    return replace(sequences, language=language)


def align_file(
    file: AlignmentFile, scorer: FilePath | Weights | None = None, threads: int | None = None
) -> AlignmentFile:
    words = [[row.segments for row in block.rows] for block in file.blocks]
    languages = [[row.language for row in block.rows] for block in file.blocks]
    found: Sequence[Alignment]
    if file.is_pairwise:
        found = align_pairs(words, scorer, languages=languages, threads=threads)
    else:
        found = [align(words[0], scorer=scorer, languages=languages[0])]
    return replace(file, blocks=list(map(_with_rows, file.blocks, found, strict=True)))


def _with_rows(block: Block, alignment: Alignment) -> Block:
    rows = [row._replace(cells=cells) for row, cells in zip(block.rows, alignment, strict=True)]
    return Block(block.title, rows, alignment.score or 0.0)
