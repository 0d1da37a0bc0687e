"""Grouping sites into patterns: a greedy clique cover, as List (2019) defines the task.

A site is a column of a set with two languages or more. Sites go together if no language has
different sounds in them, and one has the same.
"""

from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, offsets_of
from .._compute.jit import kernel
from .sites import SILENT, Sites

ABSENT = -1


class Cover(NamedTuple):
    """Patterns are numbered from 1, the best attested first. 0 is no pattern."""

    of_slot: Array
    sounds: Array  # for each pattern and language of the blocks: 0 for a gap, or `ABSENT`
    sets: Array  # how many attest each pattern

    def of_traces(self, sites: Sites) -> Array:
        """For each cell of the traces, the number of its column's pattern."""
        return np.append(self.of_slot, 0)[sites.slot_of_trace]


def find_cover(sites: Sites) -> Cover:
    blocks = sites.blocks
    speaks = (blocks.is_voice & sites.is_shared)[sites.row_of_cell]
    sound = np.where(blocks.sound > SILENT, blocks.sound, 0)
    is_site = np.bincount(sites.slot_of_cell, speaks & (sound > 0), blocks.slots[-1]) > 0
    cells = np.flatnonzero(speaks & is_site[sites.slot_of_cell])
    cells = cells[np.argsort(sites.slot_of_cell[cells], kind="stable")]
    group = offsets_of(is_site)[:-1][is_site]
    sizes = np.bincount(sites.slot_of_cell[cells], minlength=len(is_site))[is_site]
    language, sound = blocks.language[sites.row_of_cell[cells]], sound[cells].astype(np.int32)
    weights, shape = np.ones(len(sizes), np.int64), (len(sites.languages), len(sites.sounds))
    # A pattern that has grown may fit another, so patterns are grouped as sites were.
    while True:
        joined, table = _grouped(sizes, language, sound, weights, shape)
        group, weights = joined[group], np.bincount(joined, weights).astype(np.int64)
        if len(table) == len(sizes):
            break
        owner, language = np.nonzero(table)
        sizes, sound = np.bincount(owner), table[owner, language] - 1
        language = language.astype(np.int32)

    attesting = np.unique(sites.set_of_slot[is_site] * np.int64(len(table)) + group)
    sets = np.bincount(attesting % max(len(table), 1), minlength=len(table))
    order = np.lexsort((-np.count_nonzero(table, axis=1), -sets))
    of_slot = np.zeros(len(is_site), np.int32)
    of_slot[is_site] = np.argsort(order)[group] + 1
    sounds = np.zeros((len(table) + 1, shape[0]), np.int32)
    np.take(table, order, axis=0, out=sounds[1:], mode="clip")
    sounds -= 1
    return Cover(of_slot, sounds, np.append(0, sets[order]))


def _grouped(
    sizes: Array, language: Array, sound: Array, weights: Array, shape: tuple[int, int]
) -> tuple[Array, Array]:
    """Each item's group; and for each group and language, 0 or else 1 more than its sound."""
    keys, key = np.unique(language * np.int64(shape[1]) + sound, return_inverse=True)
    table, group = np.zeros((len(sizes), shape[0]), np.int32), np.empty(len(sizes), np.int64)
    starts = offsets_of(np.bincount(key, minlength=len(keys)))
    order = np.lexsort((-weights, -sizes))
    count = _join(order, offsets_of(sizes), language, sound, key, weights, starts, table, group)
    return group, table[:count]


@kernel
def _join(
    order: Array, offsets: Array, language: Array, sound: Array, key: Array, weights: Array,
    starts: Array, table: Array, group: Array,
) -> int:  # fmt: skip
    """Each item joins the group with which it shares most languages, and then the largest."""
    groups, tried = 0, np.zeros(len(order), np.int64)
    size = np.zeros(len(order), np.int64)
    # For each language's each sound, the groups that have it.
    having, counts = np.zeros(len(key), np.int64), np.zeros(len(starts), np.int64)
    for item in order:
        low, high = offsets[item], offsets[item + 1]
        best, most = groups, 0
        for cell in range(low, high):
            if sound[cell] == 0:
                continue
            for entry in range(starts[key[cell]], starts[key[cell]] + counts[key[cell]]):
                other = having[entry]
                if tried[other] == item + 1:
                    continue
                tried[other], shared = item + 1, 0
                for each in range(low, high):
                    own = table[other, language[each]]
                    if own and own != sound[each] + 1:
                        shared = -1
                        break
                    shared += own > 0
                if shared > most or shared == most and size[other] > size[best]:
                    best, most = other, shared
        groups += best == groups
        group[item] = best
        size[best] += weights[item]
        for cell in range(low, high):
            if not table[best, language[cell]]:
                table[best, language[cell]] = sound[cell] + 1
                having[starts[key[cell]] + counts[key[cell]]] = best
                counts[key[cell]] += 1
    return groups
