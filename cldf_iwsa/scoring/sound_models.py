"""Any sound scorer as the sound model for cognate detection."""

import numpy as np

from ..arrays import Array
from ..parallel import Workers
from ..words import Words
from .correspondences import learn_global_scores
from .similarities import sound_similarities


def sound_model(
    scorer: str, words: Words, information: Array, like: Array, seed: int, workers: Workers
) -> Array:
    """The scorer's table, put on the scale of the log odds `like`, whose gap scores it takes.

    Both then give the same mean score to a sound with itself, and to two sounds met by chance.
    """
    if scorer == "iwdsc":
        table = learn_global_scores(words, information, seed, workers)
    else:
        table = sound_similarities(scorer, words.alphabet)
    share = np.bincount(words.symbols, minlength=len(table)).astype(float)
    share[0] = 0
    share /= share.sum()
    same, chance = (
        [share @ t.diagonal() for t in (table, like)],
        [share @ t @ share for t in (table, like)],
    )
    stretch = (same[1] - chance[1]) / max(same[0] - chance[0], 1e-6)
    scaled = np.clip((table - chance[0]) * stretch + chance[1], like.min(), like.max())
    scaled[0] = scaled[:, 0] = like[0]
    return scaled.astype(np.float32)
