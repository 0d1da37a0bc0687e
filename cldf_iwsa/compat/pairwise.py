"""Two rows of a LingPy table aligned token by token, under the scores of `cscorer`."""

from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array
from ..data.wordlist import Wordlist
from ..pairwise import kernels


class PairAlignment(NamedTuple):
    first: list[int]  # for each column a token's place in its form, or -1 for a gap
    second: list[int]
    column_scores: list[float]
    score: float


class TokenAligner:
    """`table` scores characters; `codes` has each segment's, and `gaps` each language's gap."""

    def __init__(self, wordlist: Wordlist, table: Array, codes: Array, gaps: Array) -> None:
        self.table = table
        # As in `Words`, each form begins with a gap.
        self._codes = np.insert(codes, wordlist.offsets[:-1], gaps[wordlist.language]).astype(
            np.int32
        )
        self._offsets = (wordlist.offsets + np.arange(len(wordlist) + 1)).astype(np.int32)
        self._rows = self._codes * np.int32(len(table))
        self._weights = np.ones(len(self._codes), np.float32)
        self._longest = int(np.diff(wordlist.offsets).max())

    def align(self, first: int, second: int) -> PairAlignment:
        forms = np.array([first, second], np.int32)
        scores, _, path = self._run(forms[:1], forms[1:], True)
        column_scores = self.table[self._codes[path[:, 0]], self._codes[path[:, 1]]]
        first_places, second_places = (path - self._offsets[forms] - 1).T.tolist()
        return PairAlignment(first_places, second_places, column_scores.tolist(), scores.item(0))

    def distance(self, first: int, second: int) -> float:
        """One less the score relative to each form's with itself, kept between 0 and 1."""
        forms = np.array([[first, first, second], [second, first, second]], np.int32)
        score, *selves = self._run(forms[0], forms[1], False)[0].tolist()
        return min(max(1 - 2 * score / sum(selves), 0.0), 1.0) if sum(selves) > 0 else 1.0

    def _run(self, first: Array, second: Array, trace: bool) -> tuple[Array, Array, Array]:
        return kernels.align(
            self._codes, self._rows, 0, self._weights, self._offsets, self._longest,
            self.table.ravel(), first, second, trace,
        )  # fmt: skip
