"""LingPy's tables of scores for `language.class.context` characters, built when first read."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from lingpy.algorithm.cython._misc import ScoreDict
from lingpy.compare.lexstat import char_from_charstring

from .._compute.arrays import Array, factorise, ranges
from ..pairwise.pairs import tiles_of
from .analysis import Analysis

Matrix = list[list[float]]

# LexStat scores by the binary log of squared odds, and LingPy's gap costs are made for that scale.
_TO_LEXSTAT_SCALE = 2 / np.log(2)
_GAP_FOR_TONES = -1.5  # the mean of LexStat's own gap costs
_UNKNOWN_PAIR = ScoreDict([], [])["", ""]
_LANGUAGES_IN_TILE = 16


class LazyScorer(ScoreDict):
    def __init__(self, chars: Sequence[str], build: Callable[[], Matrix]) -> None:
        self.chars2int = {char: number for number, char in enumerate(chars)}
        self._build = build

    @cached_property
    def matrix(self) -> Matrix:
        return self._build()

    def __getitem__(self, pair: tuple[str, str]) -> float:
        matrix = self.matrix  # The base class would swallow any error in building it.
        try:
            return matrix[self.chars2int[pair[0]]][self.chars2int[pair[1]]]
        except KeyError:
            return _UNKNOWN_PAIR

    def __reduce__(self) -> tuple[Any, ...]:
        return ScoreDict, (list(self.chars2int), self.matrix)


def class_matrix(chars: Sequence[str], model: Any) -> Matrix:
    """The sound class model's scores: LingPy's `bscorer` and `rscorer`."""
    table, classes = _class_table(chars, model)
    rows = table[:, classes].tolist()
    return [list(rows[each]) for each in classes]


def _class_table(chars: Sequence[str], model: Any) -> tuple[Array, Array]:
    names, classes = factorise(map(char_from_charstring, chars))
    return np.array([[model(a, b) for b in names] for a in names], object), classes


def learnt_table(
    analysis: Analysis, chars: Sequence[str], codes: Array, gaps: Array, model: Any
) -> Array:
    """Our sound correspondences, pooled by character. Tones and boundaries keep the model's scores.

    `codes` has the character of each of the wordlist's segments, `gaps` each language's gap.
    """
    classes, class_of = _class_table(chars, model)
    table = classes.astype(np.float32)[np.ix_(class_of, class_of)]
    table[gaps] = table[:, gaps] = _GAP_FOR_TONES
    count = len(analysis.words.languages)
    shares = [_sound_shares(analysis, language, codes, gaps) for language in range(count)]
    starts = analysis.words.inventories.starts
    for language, (own_chars, own_shares) in enumerate(shares):
        for tile in tiles_of(language, count, _LANGUAGES_IN_TILE):
            scores = analysis.comparison.scorer.tile_scores(tile)[:, : own_shares.shape[1]]
            odds = np.exp(scores, dtype=np.float64) @ own_shares.T
            blocks = np.split(odds, starts[tile.start + 1 : tile.stop] - starts[tile.start])
            for (other_chars, other_shares), block in zip(
                shares[tile.start :], blocks, strict=False
            ):
                pooled = np.log(other_shares @ block) * _TO_LEXSTAT_SCALE
                if tile.is_own:
                    pooled = (pooled + pooled.T) / 2
                table[other_chars[:, None], own_chars] = pooled
                table[own_chars[:, None], other_chars] = pooled.T
    return table


def _sound_shares(
    analysis: Analysis, language: int, codes: Array, gaps: Array
) -> tuple[Array, Array]:
    """A language's characters, and for each how often it stands for each of our symbols."""
    words = analysis.words
    own = words.of_language(language)
    positions = ranges(words.offsets[own], words.lengths[own] + 1)
    # A segment counts as its first sound, as it does for LingPy.
    positions = positions[words.segment[positions] != words.segment[positions - 1]]
    segments = words.segment[positions]
    char = np.where(segments < 0, gaps[words.languages[language]], codes[segments])
    chars, row = np.unique(char, return_inverse=True)
    start, stop = words.inventories.starts[language : language + 2]
    counts = np.zeros((len(chars), stop - start))
    np.add.at(counts, (row, words.inventories.codes[positions] - start), 1)
    return chars, counts / counts.sum(axis=1, keepdims=True)


def rounded_matrix(table: Array) -> Matrix:
    """To the two decimals that LingPy writes. Equal cells share a float, or they would take GBs."""
    hundredths = np.rint(table * 100).astype(np.int32)
    lowest = hundredths.min()
    floats = (np.arange(lowest, hundredths.max() + 1) / 100).astype(object)
    return [floats[row - lowest].tolist() for row in hundredths]


def scorer_block(name: str, scorer: ScoreDict) -> str:
    """A scorer as LingPy keeps it in a wordlist file."""
    chars = sorted(scorer.chars2int)
    places = [scorer.chars2int[char] for char in chars]
    text = cache("\t{:.2f}".format)
    rows = (
        char + "".join(map(text, map(scorer.matrix[place].__getitem__, places))) + "\n"
        for char, place in zip(chars, places, strict=True)
    )
    return f'<scorer id="{name}">\n{"".join(rows)}</scorer>\n'
