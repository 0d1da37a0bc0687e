"""The alignments of a dataset's cognate sets."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from .._compute.arrays import factorise, offsets_of
from .._compute.parallel import Workers, paused_collector
from ..data.judgements import Judgements
from ..data.traces import CLOSES, NO_SEGMENT, OPENS, Trace, Traces, fitting, trace
from ..data.wordlist import GAP, MAX_SEGMENTS, Wordlist
from ..options import FilePath
from .choice import aligner_for
from .multiple import align_sets
from .sequences import Sequences


def align_judgements(
    wordlist: Wordlist, judgements: Judgements, workers: Workers, scorer: FilePath | None = None,
    keep: bool = False,
) -> Judgements:  # fmt: skip
    """The same rows with alignments; those of no segments, or of too many, get none.

    With `keep`, what is aligned already stays as it is written, and other rows are fitted in.
    """
    if not (keep and any(judgements.alignment)):
        return replace(judgements, alignment=_anew(wordlist, judgements, workers, scorer))
    with paused_collector():
        traced = _traced(wordlist, judgements)
        sets = judgements.rows_of_sets.values()
        kept = [fitting({row: traced[row] for row in rows}) for rows in sets]
        unfit = [
            r for rows, own in zip(sets, kept, strict=True) if len(own) < len(rows) for r in rows
        ]
        others = align_judgements(wordlist, judgements.take(np.array(unfit, int)), workers, scorer)
        fresh = dict(zip(unfit, others.alignment, strict=True))
        fresh_traces = dict(zip(unfit, _traced(wordlist, others), strict=True))
        texts = list(judgements.alignment)
        for rows, own in zip(sets, kept, strict=True):
            if len(own) == len(rows) and _has_no_empty_column(own):
                continue
            new = {row: each for row in rows if (each := fresh_traces.get(row))}
            for row, columns in fitted(own, new).items():
                cells = (texts[row] if row in own else fresh[row]).split()
                texts[row] = " ".join(
                    each if isinstance(each, str) else cells[each] for each in columns
                )
    return replace(judgements, alignment=texts)


def traces_of(wordlist: Wordlist, aligned: Judgements) -> Traces:
    """Aligned rows as positions in the wordlist's `segments`. A row with no alignment is empty."""
    with paused_collector():
        cells, offsets = Traces.of([each or [] for each in _traced(wordlist, aligned)])
    positions, lengths = aligned.alignable(wordlist)
    numbers = cells + np.repeat(offsets_of(lengths)[:-1], np.diff(offsets))
    cells[cells >= 0] = positions[numbers[cells >= 0]]
    return Traces(cells, offsets)


def _has_no_empty_column(rows: Mapping[int, Trace]) -> bool:
    return (NO_SEGMENT,) * len(rows) not in zip(*rows.values(), strict=True)


def _traced(wordlist: Wordlist, judgements: Judgements) -> list[Trace | None]:
    positions, lengths = judgements.alignable(wordlist)
    segments = np.array(wordlist.segment_types, object)[wordlist.segments[positions]].tolist()
    rows = zip(judgements.alignment, pairwise(offsets_of(lengths).tolist()), strict=True)
    return [trace(text.split(), segments[start:stop]) for text, (start, stop) in rows]


def _anew(
    wordlist: Wordlist, judgements: Judgements, workers: Workers, scorer: FilePath | None
) -> list[str]:
    positions, lengths = judgements.alignable(wordlist)
    fits = (lengths > 0) & (lengths <= MAX_SEGMENTS)
    texts = np.full(len(judgements), "", object)
    if fits.any():
        form, segments = judgements.form[fits], wordlist.segments[positions[fits.repeat(lengths)]]
        columns = offsets_of(lengths[fits]), wordlist.language[form], wordlist.concept[form]
        aligner = aligner_for(Sequences(wordlist.segment_types, segments, *columns), scorer)
        sets = np.unique(factorise(judgements.cognateset)[1][fits], return_inverse=True)[1]
        texts[fits] = align_sets(aligner, sets, workers).texts(wordlist.segment_types, segments)
    return texts.tolist()


def fitted(kept: Mapping[int, Trace], fresh: Mapping[int, Trace]) -> dict[int, Sequence[int | str]]:
    """For each row and column, a sign, or else the column of the row's own trace that goes there.

    What shares a column in the `kept` rows still does. The others take those columns, or get new
    ones, as `fresh` suggests: a new alignment of the whole set. Outside brackets, a column of gaps
    alone is dropped.
    """

    def filled(row: Trace) -> list[int]:
        return [column for column, cell in enumerate(row) if cell >= 0]

    # A column is (n, -1) if it is the kept n-th, and (n, m) if the fresh m-th goes after that.
    placed: dict[int, dict[tuple[int, int], int | str]] = {}
    brackets: dict[tuple[int, int], int | str] = {
        (column, -1): "(" if cells[0] == OPENS else ")"
        for column, cells in enumerate(zip(*kept.values(), strict=True))
        if set(cells) in ({OPENS}, {CLOSES})
    }
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for row, cells in kept.items():
        placed[row], depth = {}, 0
        for column, cell in enumerate(cells):
            depth += (cell == OPENS) - (cell == CLOSES)
            if cell != NO_SEGMENT or depth > 0:
                placed[row][column, -1] = column
        for new, old in zip(filled(fresh.get(row, [])), filled(cells), strict=False):
            votes[new][old] += 1
    columns, last = [], -1
    for new in range(max(map(len, fresh.values()), default=0)):
        best = next((old for old, _ in votes[new].most_common() if old > last), None)
        columns.append((last, new) if best is None else (best, -1))
        last = columns[-1][0]
    # A word that takes the same fresh columns as a kept one follows that one.
    shaped = {tuple(filled(fresh[row])): filled(kept[row]) for row in kept if row in fresh}
    for row in fresh.keys() - kept.keys():
        own = filled(fresh[row])
        places = [(old, -1) for old in shaped.get(tuple(own), ())] or [columns[new] for new in own]
        placed[row] = brackets | dict(zip(places, own, strict=True))
    order = sorted({column for each in placed.values() for column in each})
    return {row: [each.get(column, GAP) for column in order] for row, each in placed.items()}
