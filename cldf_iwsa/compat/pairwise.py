"""Two rows of a LingPy table aligned token by token, under the scores of `cscorer`."""

from itertools import pairwise

import numpy as np

from .._compute.arrays import Array, offsets_of
from ..data.traces import Trace
from ..data.wordlist import Wordlist
from ..pairwise.layout import Layout
from ..pairwise.pairs import Pairs


class TokenAligner:
    """`table` scores characters; `codes` has each segment's, and `gaps` each language's gap."""

    def __init__(self, wordlist: Wordlist, table: Array, codes: Array, gaps: Array) -> None:
        self.table = table
        # As in `Words`, each form begins with a gap.
        codes = np.insert(codes, wordlist.offsets[:-1], gaps[wordlist.language]).astype(np.int32)
        offsets = (wordlist.offsets + np.arange(len(wordlist) + 1)).astype(np.int32)
        self._layout = Layout.of_symbols(
            codes, np.ones(len(codes), np.float32), offsets, len(table)
        )

    def align(self, first: int, second: int) -> tuple[list[Trace], list[float], float]:
        """The two forms' traces, each column's score, and their sum."""
        layout, forms = self._layout, np.array([first, second], np.int32)
        scores, _, path = layout.align(self.table, Pairs(forms[:1], forms[1:]), trace=True)
        column_scores = self.table[layout.across[path[:, 0]], layout.across[path[:, 1]]]
        traces = (path - layout.offsets[forms] - 1).T.tolist()
        return traces, column_scores.tolist(), scores.item(0)

    def spelt(self, pairs: Pairs, tokens: Array) -> list[tuple[list[str], list[str]]]:
        """Many alignments at once. `tokens` has each form's texts, led by a gap."""
        _, lengths, path = self._layout.align(self.table, pairs, trace=True)
        first, second = tokens[path.T].tolist()
        return [(first[a:b], second[a:b]) for a, b in pairwise(offsets_of(lengths).tolist())]

    def distance(self, first: int, second: int) -> float:
        """One less the score relative to each form's with itself, kept between 0 and 1."""
        forms = np.array([[first, first, second], [second, first, second]], np.int32)
        score, *selves = self._layout.align(self.table, Pairs(*forms)).scores.tolist()
        return min(max(1 - 2 * score / sum(selves), 0.0), 1.0) if sum(selves) > 0 else 1.0
