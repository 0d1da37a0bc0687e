"""The alignments of a dataset's cognate sets."""

from dataclasses import replace

import numpy as np

from .._compute.arrays import Array, factorise, offsets_of, row_sums
from .._compute.parallel import Workers
from ..data.judgements import Judgements
from ..data.wordlist import GAP, MAX_SEGMENTS, Wordlist
from ..methods.sound_scores import Scorer
from .choice import aligner_for
from .multiple import align_sets, gapped
from .sequences import Sequences


def align_judgements(
    wordlist: Wordlist, judgements: Judgements, workers: Workers, scorer: Scorer | None = None,
    keep: bool = False,
) -> Judgements:  # fmt: skip
    """The same rows with alignments; those of no segments, or of too many, get none.

    With `keep`, a set whose rows all have a valid alignment stays as it is.
    A segment `-` cannot be told from a gap, and so is read as one.
    """
    rows, sequences = _sequences(wordlist, judgements)
    alignments = np.full(len(judgements), "", object)
    if len(rows):
        sets = np.unique(factorise(judgements.cognateset)[1][rows], return_inverse=True)[1]
        columns, widths = align_sets(aligner_for(sequences, scorer), sets, workers)
        alignments[rows] = _as_text(sequences, columns, widths[sets])
        if keep:
            _restore_valid(np.array(judgements.alignment, object), alignments, rows, sets)
    return replace(judgements, alignment=alignments.tolist())


def _sequences(wordlist: Wordlist, judgements: Judgements) -> tuple[Array, Sequences]:
    """The rows that can be aligned, and their segments."""
    form = judgements.form
    positions, lengths = judgements.positions(wordlist, judgements.is_partial)
    segments = wordlist.segments[positions]
    is_kept = np.array([each != GAP for each in wordlist.segment_types], bool)[segments]
    counts = row_sums(is_kept, offsets_of(lengths))
    fits = (counts > 0) & (counts <= MAX_SEGMENTS)
    return np.flatnonzero(fits), Sequences(
        wordlist.segment_types,
        segments[is_kept & np.repeat(fits, lengths)],
        offsets_of(counts[fits]),
        wordlist.language[form[fits]],
        wordlist.concept[form[fits]],
    )


def _as_text(sequences: Sequences, columns: Array, widths: Array) -> list[str]:
    # One join and one split of the whole are several times as fast as a join for each row.
    cells = gapped(sequences.segments, sequences.lengths, columns, widths + 1, -1)
    cells[np.cumsum(widths + 1) - 1] = -2
    texts = np.array([*sequences.types, "\n", GAP], object)
    return " ".join(texts[cells[:-1]].tolist()).split(" \n ")


def _restore_valid(given: Array, alignments: Array, rows: Array, sets: Array) -> None:
    order = np.argsort(sets, kind="stable")
    for members in np.split(rows[order], np.cumsum(np.bincount(sets))[:-1]):
        old = [text.split() for text in given[members]]
        new = [text.split() for text in alignments[members]]
        if (
            len(set(map(len, old))) == 1
            and _without_gaps(old) == _without_gaps(new)
            and all(set(column) != {GAP} for column in zip(*old, strict=True))
        ):
            alignments[members] = given[members]


def _without_gaps(rows: list[list[str]]) -> list[list[str]]:
    return [[cell for cell in row if cell != GAP] for row in rows]
