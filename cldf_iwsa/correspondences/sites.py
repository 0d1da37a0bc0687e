"""Aligned sets as evidence: without loans and bracketed columns, and in an order of their own.

Sounds are sorted, and languages, sets and rows go by hashes of their sounds, so that nothing that
is computed from them depends on the order or the names in a dataset.
"""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, factorise, mix, offsets_of, ranges
from ..data.judgements import Judgements
from ..data.traces import Traces
from ..data.wordlist import Wordlist
from ..phonetics.sounds import is_boundary, spoken_part

NOTHING, BOUNDARY = "∅", "+"
_NO_SIGNS = str.maketrans("", "", "*ˈˌ")


@lru_cache(maxsize=1 << 16)
def sound_name(segment: str) -> str:
    """A segment without the spelling of `spelling/sound`, stress, or a reconstruction's star."""
    name = unicodedata.normalize("NFC", spoken_part(segment)).translate(_NO_SIGNS).strip(".")
    if name in ("", "-", "Ø"):
        return NOTHING
    return BOUNDARY if is_boundary(name) else name


def number_sounds(segments: Iterable[str]) -> tuple[list[str], Array]:
    """`NOTHING`, `BOUNDARY` and the sorted sounds; and the one that each segment stands for."""
    names = list(map(sound_name, segments))
    sounds = [NOTHING, BOUNDARY, *sorted(set(names) - {NOTHING, BOUNDARY})]
    return sounds, factorise([*sounds, *names])[1][len(sounds) :]


SILENT = 1  # the last of the two sounds that are not heard


class Blocks(NamedTuple):
    """Alignments, one after another. Each has an empty slot before and after its columns."""

    rows: Array  # where each set's rows begin
    slots: Array  # where each set's slots begin
    cells: Array  # where each row's cells begin
    language: Array  # of each row
    is_voice: Array  # of a language's rows in a set, one speaks for it
    sound: Array  # of each cell


@dataclass(frozen=True, eq=False)
class Sites:
    sounds: list[str]
    blocks: Blocks
    languages: Array  # for each language of `blocks`, the wordlist's
    row: Array  # for each row of `blocks`, that of the judgements
    column: Array  # for each slot, its column in the set's alignment; -1 for the two empty ones
    slot_of_trace: Array  # for each cell of the traces; -1 if its column is no evidence

    @cached_property
    def set_of_row(self) -> Array:
        return _owners(self.blocks.rows)

    @cached_property
    def set_of_slot(self) -> Array:
        return _owners(self.blocks.slots)

    @cached_property
    def row_of_cell(self) -> Array:
        return _owners(self.blocks.cells)

    @cached_property
    def slot_of_cell(self) -> Array:
        return ranges(self.blocks.slots[self.set_of_row], np.diff(self.blocks.cells))

    @cached_property
    def is_shared(self) -> Array:
        """For each row, whether its set has another language."""
        return np.bincount(self.set_of_row, self.blocks.is_voice)[self.set_of_row] > 1


def _owners(offsets: Array) -> Array:
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def _sums(values: Array, groups: Array, size: int) -> Array:
    sums = np.zeros(size, np.uint64)
    np.add.at(sums, groups, values)
    return sums


def find_sites(wordlist: Wordlist, judgements: Judgements, traces: Traces, counts: Array) -> Sites:
    """`counts` says for each form whether it is evidence."""
    sounds, sound_of_type = number_sounds(wordlist.segment_types)
    names, set_ = factorise(judgements.cognateset)
    widths, owner = traces.widths, _owners(traces.offsets)
    set_widths = np.zeros(len(names), np.int64)
    np.maximum.at(set_widths, set_, widths)
    starts = offsets_of(set_widths)
    column = ranges(starts[set_], widths)
    is_open = np.bincount(column, traces.bracketed, starts[-1]) == 0
    is_read = (traces.cells >= 0) & is_open[column] & counts[judgements.form][owner]
    sound = np.zeros(len(column), np.int32)
    sound[is_read] = sound_of_type[wordlist.segments[traces.cells[is_read]]]
    is_row = np.bincount(owner, sound > SILENT, len(judgements)) > 0
    filled = np.flatnonzero((sound > 0) & is_row[owner])
    owner, sound = owner[filled], sound[filled]

    is_column = np.bincount(column[filled], minlength=starts[-1]) > 0
    earlier = offsets_of(is_column)
    place = earlier[1:] - np.repeat(earlier[starts[:-1]], set_widths)  # after the empty slot
    own_place = place[column[filled]]
    # A sound's number depends on words that are no evidence, and its rank among these does not.
    heard = offsets_of(np.bincount(sound, minlength=len(sounds)) > 0)[sound]
    row_hash = mix(_sums(mix(heard << 32 | own_place), owner, len(judgements)))

    rows = np.flatnonzero(is_row)
    language = wordlist.language[judgements.form[rows]]
    languages, set_rank = _ranks(row_hash[rows], language, set_[rows], len(wordlist.languages))
    language = np.argsort(languages).astype(np.int32)[language]
    typical = _typicality(owner, column[filled] * len(sounds) + sound, len(judgements))
    order = np.lexsort((row_hash[rows], -typical[rows], language, set_rank))
    rows, language, set_rank = rows[order], language[order], set_rank[order]
    is_voice = np.diff(set_rank * len(languages) + language, prepend=-1) != 0

    set_rows = offsets_of(np.bincount(set_rank))
    sets = set_[rows[set_rows[:-1]]]
    sizes = np.diff(earlier[starts])[sets] + 2
    slots, cells = offsets_of(sizes), offsets_of(sizes[set_rank])
    first_cell, first_slot = np.zeros(len(judgements), np.int64), np.zeros(len(names), np.int64)
    first_cell[rows], first_slot[sets] = cells[:-1], slots[:-1]
    laid_out = np.zeros(cells[-1], np.int32)
    laid_out[first_cell[owner] + own_place] = sound
    slot = np.where(is_column, np.repeat(first_slot, set_widths) + place, -1)
    columns = np.full(slots[-1], -1)
    columns[slot[is_column]] = ranges(set_widths * 0, set_widths)[is_column]
    blocks = Blocks(set_rows, slots, cells, language, is_voice, laid_out)
    return Sites(sounds, blocks, languages, rows, columns, slot[column])


def _ranks(row_hash: Array, language: Array, set_: Array, size: int) -> tuple[Array, Array]:
    """The languages in the order of their hashes, and for each row the rank of its set."""
    sets, set_ = np.unique(set_, return_inverse=True)
    set_hash = _sums(row_hash, set_, len(sets))
    language_hash = _sums(mix(row_hash + mix(set_hash)[set_]), language, size)
    set_hash = _sums(mix(row_hash + mix(language_hash)[language]), set_, len(sets))
    set_rank = np.argsort(np.argsort(set_hash, kind="stable"))
    return np.argsort(language_hash, kind="stable"), set_rank[set_]


def _typicality(row: Array, key: Array, size: int) -> Array:
    """For each row, how often its sounds recur in their columns, less a little for each sound."""
    _, which, counts = np.unique(key, return_inverse=True, return_counts=True)
    return np.bincount(row, counts[which] - 1.5, size)
