"""What a dataset's own alignments say of its sound classes."""

import numpy as np

from ..arrays import Array
from .aligner import FIRST, MATCH, SECOND
from .features import letter_groups

_MATCH_SHARE, _MATCH_SMOOTHING, _CHANCE_OF_UNLIKE = 0.7, 2.0, 0.03
_GAP_SHARE, _GAP_SMOOTHING = 0.6, 1.5


def letter_bonuses(first: Array, second: Array, moves: Array) -> tuple[Array, Array]:
    """Bonuses for matching each two letters, and for leaving each letter without a partner.

    The arguments are the letters of some pairs' first and second words, and those pairs' paths.
    """
    classes, sorts = letter_groups()
    size = classes.max() + 1
    sounds = classes[first], classes[second]
    a = sounds[0][moves[moves != SECOND] == MATCH]
    b = sounds[1][moves[moves != FIRST] == MATCH]
    seen = np.bincount(a * size + b, minlength=size * size).reshape(size, size)
    seen = seen + seen.T
    matched = seen.sum(axis=1)
    # Even by chance, vowels meet vowels and consonants meet consonants.
    sort = sorts[np.unique(classes, return_index=True)[1]]
    chance = np.outer(matched, matched) * np.where(sort[:, None] == sort, 1, _CHANCE_OF_UNLIKE)
    chance *= matched.sum() / max(chance.sum(), 1)
    matches = _MATCH_SHARE * np.log((seen + _MATCH_SMOOTHING) / (chance + _MATCH_SMOOTHING))

    alone = np.bincount(np.concatenate(sounds), minlength=size) - matched
    usual = matched * alone.sum() / max(matched.sum(), 1)
    odds = (alone + _GAP_SMOOTHING) / (usual + _GAP_SMOOTHING)
    return matches[classes][:, classes], _GAP_SHARE * np.log(odds)[classes]
