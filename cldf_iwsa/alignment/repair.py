"""Keeping a set's alignment whole when words join or leave it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..data.judgements import Judgements
from ..data.wordlist import GAP
from .columns import BRACKETS, NO_SEGMENT, trace

Cells = Sequence[str]


def repaired(
    segments: Mapping[int, Cells], kept: Mapping[int, Cells], fresh: Mapping[int, Cells]
) -> dict[int, list[str]]:
    """Equally long alignments of all `segments`, with no column of gaps alone.

    What shares a column in the `kept` rows still does. The others take those columns, or get new
    ones, as `fresh` suggests: a new alignment of the whole set, needed only if there are others.
    """

    def filled(rows: Mapping[int, Cells], row: int) -> list[int]:
        traced = trace(rows[row], segments[row]) or []
        return [column for column, number in enumerate(traced) if number != NO_SEGMENT]

    # A column is (n, -1) if it is the kept n-th, and (n, m) if the fresh m-th goes after that.
    placed: dict[int, dict[tuple[int, int], str]] = {}
    brackets: dict[tuple[int, int], str] = {}
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for row, cells in kept.items():
        own = filled(kept, row)
        marks = {(n, -1): c for n, c in enumerate(cells) if c in BRACKETS and n not in own}
        placed[row] = {**marks, **{(n, -1): cells[n] for n in own}}
        brackets |= marks
        for new, old in zip(filled(fresh, row) if fresh else [], own, strict=False):
            votes[new][old] += 1
    columns, last = [], -1
    for new in range(max(map(len, fresh.values()), default=0)):
        best = next((old for old, _ in votes[new].most_common() if old > last), None)
        columns.append((last, new) if best is None else (best, -1))
        last = columns[-1][0]
    for row in segments.keys() - kept.keys():
        if own := filled(fresh, row):
            placed[row] = {**brackets, **{columns[n]: fresh[row][n] for n in own}}
    order = sorted({column for each in placed.values() for column in each})
    return {row: [each.get(column, GAP) for column in order] for row, each in placed.items()}


def around_given(given: Judgements, fresh: Judgements) -> Judgements:
    """The `fresh` alignments of the same rows, rebuilt around the valid ones among the `given`."""
    rows_of = defaultdict(list)
    for row, set_ in enumerate(given.cognateset):
        rows_of[set_].append(row)
    alignments = list(fresh.alignment)
    for rows in rows_of.values():
        if not any(given.alignment[row] for row in rows):
            continue
        new = {row: fresh.alignment[row].split() for row in rows}
        segments = {row: [cell for cell in cells if cell != GAP] for row, cells in new.items()}
        old = {row: given.alignment[row].split() for row in rows if given.alignment[row]}
        kept = {row: cells for row, cells in old.items() if trace(cells, segments[row]) is not None}
        if len(set(map(len, kept.values()))) == 1:
            aligned = repaired(segments, kept, new)
            for row in rows:
                alignments[row] = " ".join(aligned.get(row, []))
    return replace(fresh, alignment=alignments)
