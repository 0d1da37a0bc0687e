"""Every sound scorer behind one call."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from .._compute.arrays import Array
from .._compute.parallel import Workers
from ..data.wordlist import GAP
from ..errors import InputError
from ..formats.files.archive import read_archive
from ..formats.vectors import read_features, read_vectors
from ..options import EMBEDDINGS, SOUND_SCORERS, FilePath
from ..pairwise.words import Words
from ..phonetics import sounds
from ..phonetics.sounds import head_sound
from ..phonetics.vectors import SoundVectors
from .calibrated.positions import CLASSES
from .paper import learn_global_scores

# From symbols to their scores with each other and with the gap.
_Scoring = Callable[[Sequence[str]], tuple[Array, Array | float]]

MODELS = Path(__file__).parent.parent / "models"
PMI_KIND = "PMI matrix"
# The paper's costs are 1 - cosine and 1 for a gap. Adding 0.5 for each sound changes no alignment.
_COSINE_GAP = -0.5
_SCA_GAP = -1.0


def sound_similarities(scorer: FilePath, alphabet: Sequence[str]) -> Array:
    """A symmetric table in which higher means more alike, on the scorer's own scale.

    The alphabet's first symbol is the gap: its row and column hold the gap scores.
    `scorer` is one of `SOUND_SCORERS`, `phoible:TABLE`, or a file in word2vec's text format.
    """
    table = np.zeros((len(alphabet), len(alphabet)), np.float32)
    table[1:, 1:], gaps = _scorer_named(os.fspath(scorer))(alphabet[1:])
    table[0, 1:] = table[1:, 0] = gaps
    return table


def _scorer_named(name: str) -> _Scoring:
    if name in EMBEDDINGS:
        return lambda symbols: _cosines(_shipped_vectors(name), symbols)
    if name.partition(":")[0] == "phoible":
        if not (table := name.partition(":")[2]):
            raise InputError(
                "The scorer phoible needs PHOIBLE's feature table, which https://phoible.org "
                "offers. Name your copy as phoible:FILE."
            )
        features = SoundVectors(read_features(Path(table).expanduser()))
        return lambda symbols: (_dot_products(features.matrix(symbols)), 0.0)
    if name in SOUND_SCORERS:
        by_name: dict[str, _Scoring] = {"one-hot": _one_hot, "pmi": _pmi, "sca": _sca}
        return by_name[name]
    if not Path(name).is_file():
        raise InputError(
            f"There is no scorer or file {name!r}. Sound scorers are {', '.join(SOUND_SCORERS)}."
        )
    return lambda symbols: _cosines(SoundVectors(read_vectors(Path(name))), symbols)


def _one_hot(symbols: Sequence[str]) -> tuple[Array, float]:
    return 2 * np.eye(len(symbols)) - 1, -1.0


def _dot_products(rows: Array) -> Array:
    return rows @ rows.T


@cache
def _shipped_vectors(method: str) -> SoundVectors:
    return SoundVectors(read_vectors(MODELS / f"{method}.txt"))


def _cosines(vectors: SoundVectors, symbols: Sequence[str]) -> tuple[Array, float]:
    rows = vectors.matrix(symbols)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return _dot_products(rows / np.where(lengths > 0, lengths, 1)), _COSINE_GAP


@cache
def _shipped_pmi() -> Array:
    return read_archive(MODELS / "pmi.zip", PMI_KIND)[1]["scores"]


def _pmi(symbols: Sequence[str]) -> tuple[Array, Array]:
    """Segments score as their first sound's class; what has no class matches only its like."""
    scores = _shipped_pmi()
    heads = [head_sound(symbol) for symbol in symbols]
    names = [sounds.ASJP_CLASS[s.letter] if s.is_spoken else GAP for s in heads]
    classes = np.array([CLASSES.index(name) for name in names], np.int64)
    kinds = np.array([s.letter if s.kind == "unknown" else s.kind for s in heads], str)
    alike = np.where(kinds[:, None] == kinds, np.median(scores.diagonal()), 2 * scores.min())
    table = np.where(np.outer(classes, classes) > 0, scores[np.ix_(classes, classes)], alike)
    return table, np.where(classes > 0, scores[0, classes], np.median(scores[0]))


def _sca(symbols: Sequence[str]) -> tuple[Array, float]:
    from lingpy.sequence.sound_classes import token2class
    from lingpy.settings import rcParams

    model = rcParams["sca"]
    classes = [token2class(symbol, model) for symbol in symbols]
    places = np.array([model.scorer.chars2int[each] for each in classes], np.int64)
    return np.array(model.scorer.matrix)[np.ix_(places, places)], _SCA_GAP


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
    same = [share @ each.diagonal() for each in (table, like)]
    chance = [share @ each @ share for each in (table, like)]
    stretch = (same[1] - chance[1]) / max(same[0] - chance[0], 1e-6)
    scaled = np.clip((table - chance[0]) * stretch + chance[1], like.min(), like.max())
    scaled[0] = scaled[:, 0] = like[0]
    return scaled.astype(np.float32)
