"""Where a pattern usually stands, written as in a sound law: `#_V`, `V_i`, `_[front]`."""

import numpy as np

from .._compute.arrays import Array, factorise
from ..alignment.features import TONE, articulation_of, describe
from ..phonetics.sounds import head_sound
from .cover import Cover
from .sites import BOUNDARY, SILENT, Sites

_USUAL = 0.75
# A sound, its class, and `V` or `C`: how many sites it takes to name each. Few agree by chance.
_LEAST_SITES = (3, 6, 1)


def _names(sound: str) -> tuple[str, str, str]:
    head = head_sound(sound)
    manner, backness, _ = articulation_of(head)
    if head.kind == "vowel":
        return sound, f"[{backness}]", "V"
    return (sound, f"[{manner}]", "C") if head.is_spoken else (sound, "", "")


def _commonest(group: Array, value: Array, size: int) -> tuple[Array, Array]:
    """For each group its most frequent value, the least of equals; and how frequent that is."""
    base = np.int64(value.max(initial=0)) + 1
    keys, counts = np.unique(group * base + value, return_counts=True)
    best = np.zeros(size, np.int64)
    np.maximum.at(best, keys // base, counts * base + base - 1 - keys % base)
    return base - 1 - best % base, best // base


def usual_contexts(sites: Sites, cover: Cover) -> list[str]:
    """For each pattern, from 0. Tones are no neighbours."""
    blocks, size = sites.blocks, len(cover.sets)
    is_tone = np.array([describe(sound).kind == TONE for sound in sites.sounds])
    is_edge = sites.column[sites.slot_of_cell] < 0
    neighbours = np.flatnonzero(is_edge | (blocks.sound > 0) & ~is_tone[blocks.sound])
    is_heard = (blocks.sound > SILENT) & blocks.is_voice[sites.row_of_cell]
    cells = np.flatnonzero(is_heard & (cover.of_slot[sites.slot_of_cell] > 0))
    before = neighbours[np.searchsorted(neighbours, cells) - 1]
    after = neighbours[np.searchsorted(neighbours, cells, side="right")]
    slots, site = np.unique(sites.slot_of_cell[cells], return_inverse=True)
    pattern, voices = cover.of_slot[slots], np.bincount(site)
    all_sites = np.bincount(pattern, minlength=size)
    levels = zip(("#",) * 3, (BOUNDARY,) * 3, *map(_names, sites.sounds[2:]), strict=True)
    sides = np.full((2, size), "", object)
    for names, least in reversed(list(zip(levels, _LEAST_SITES, strict=True))):
        labels, label = factorise(names)
        for side, beside in zip(sides, (before, after), strict=True):
            own, count = _commonest(site, label[blocks.sound[beside]], len(slots))
            is_clear = 2 * count > voices
            usual, count = _commonest(pattern[is_clear], own[is_clear], size)
            is_usual = (count >= least) & (count >= _USUAL * all_sites)
            is_usual &= np.array(list(map(bool, labels)))[usual]
            side[is_usual] = np.array(labels, object)[usual[is_usual]]
    return [f"{left}_{right}" if left or right else "" for left, right in sides.T.tolist()]
