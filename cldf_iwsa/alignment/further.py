"""Aligning one new set after another, quickly, with what a dataset's sets have taught."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from .._compute.arrays import Array, offsets_of
from ..pairwise.pairs import Pairs
from .features import describe
from .multiple import align_one_set
from .sequences import Sequences, pronounced
from .trained import TrainedAligner


class FurtherAligner:
    """`taught` are words in which `pairs` are cognate."""

    def __init__(self, taught: Sequences, pairs: Pairs) -> None:
        self._aligner = TrainedAligner(taught)
        self._aligner.learn_from(pairs)
        alphabet = self._aligner.sequences.spelt.alphabet
        symbol_of = {describe(symbol): number for number, symbol in enumerate(alphabet)}
        symbols = {each: symbol_of.get(describe(pronounced(each))) for each in taught.types}
        self._symbols = {segment: symbol for segment, symbol in symbols.items() if symbol}

    def columns(self, words: Sequence[Sequence[str]]) -> list[Array]:
        """For each word, the column of each of its segments. Earlier words win ties."""
        distinct = sorted(dict.fromkeys(map(tuple, words)), key=len, reverse=True)
        offsets = offsets_of([len(word) + 1 for word in distinct]).astype(np.int32)
        if all(map(self._symbols.__contains__, chain.from_iterable(distinct))):
            led = ((0, *map(self._symbols.__getitem__, word)) for word in distinct)
            aligner = self._aligner.for_symbols(np.array([*chain(*led), 0], np.int32), offsets)
        else:
            aligner = self._aligner.for_sequences(Sequences.of_words(distinct))
        column_at = align_one_set(aligner)
        starts = dict(zip(distinct, offsets.tolist(), strict=False))
        return [column_at[starts[tuple(word)] + 1 :][: len(word)] for word in words]
