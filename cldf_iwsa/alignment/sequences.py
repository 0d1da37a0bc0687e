"""Words to be aligned segment by segment."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, mix, offsets_of, ranges
from .._compute.jit import kernel
from ..data.wordlist import GAP, Wordlist
from ..errors import InputError
from ..phonetics.sounds import spoken_part
from .features import describe

MAX_SEGMENT_TYPES = 5_000


@lru_cache(maxsize=1 << 16)
def pronounced(segment: str) -> str:
    """A segment in decomposed Unicode, without the spelling of a `spelling/sound` pair."""
    text = unicodedata.normalize("NFD", spoken_part(segment))
    return "+" if text == GAP else text or "∅"


class Spelt(NamedTuple):
    """Sequences as the kernels take them: each led by a gap, as in `Words`, and one at the end."""

    alphabet: list[str]  # the gap, and then sorted, so that no row order affects it
    symbols: Array
    offsets: Array


@dataclass(frozen=True, eq=False)
class Sequences:
    """Unlike `Words`, these keep every segment, whole, and stay in the order given."""

    types: Sequence[str]  # exactly as the user wrote them
    segments: Array  # indices into `types`, word after word
    offsets: Array
    language: Array
    concept: Array

    @classmethod
    def of_forms(cls, wordlist: Wordlist, forms: Array) -> Sequences:
        lengths = np.diff(wordlist.offsets)[forms]
        segments = wordlist.segments[ranges(wordlist.offsets[forms], lengths)]
        columns = wordlist.language[forms], wordlist.concept[forms]
        return cls(wordlist.segment_types, segments, offsets_of(lengths), *columns)

    @classmethod
    def of_words(cls, words: Sequence[Sequence[str]]) -> Sequences:
        """Words of one concept, each in a language of its own."""
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        offsets = offsets_of(np.fromiter(map(len, words), np.int64, len(words)))
        flat = map(numbers.__getitem__, chain.from_iterable(words))
        segments = np.fromiter(flat, np.int32, offsets[-1])
        language = np.arange(len(words), dtype=np.int32)
        return cls(list(numbers), segments, offsets, language, np.zeros_like(language))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    @cached_property
    def spelt(self) -> Spelt:
        used = np.flatnonzero(np.bincount(self.segments)).tolist()
        names = [pronounced(self.types[index]) for index in used]
        alphabet = [GAP, *sorted(set(names))]
        if len(alphabet) > MAX_SEGMENT_TYPES:
            raise InputError(
                f"The words have {len(alphabet):,} different segments; the limit is "
                f"{MAX_SEGMENT_TYPES:,}. Are they parted by spaces?"
            )
        index = {name: number for number, name in enumerate(alphabet)}
        symbol_of = np.zeros(len(self.types), np.int32)
        symbol_of[used] = [index[name] for name in names]
        offsets = (self.offsets + np.arange(len(self) + 1)).astype(np.int32)
        symbols = np.zeros(offsets[-1] + 1, np.int32)
        _spell(self.segments, symbol_of, offsets, symbols)
        return Spelt(alphabet, symbols, offsets)

    @cached_property
    def kinds(self) -> Array:
        """For each position of `spelt`, an index into `features.KINDS`."""
        return self._symbol_kinds[self.spelt.symbols]

    @cached_property
    def _symbol_kinds(self) -> Array:
        return np.array([describe(symbol).kind for symbol in self.spelt.alphabet], np.uint8)

    def respelt(self, symbols: Array, offsets: Array) -> Sequences:
        """Other words of one concept in the same alphabet, given as in `Spelt`."""
        alphabet, words = self.spelt.alphabet, np.arange(len(offsets))
        others = Sequences(
            alphabet, symbols[symbols > 0], offsets - words, words[:-1], 0 * words[1:]
        )
        vars(others).update(
            spelt=Spelt(alphabet, symbols, offsets), _symbol_kinds=self._symbol_kinds
        )
        return others

    @cached_property
    def fingerprints(self) -> Array:
        """For each word, a hash that is equal for words that sound the same."""
        alphabet, symbols, offsets = self.spelt
        hashes = np.zeros(len(self), np.uint64)
        _hash_words(symbols, offsets, mix(np.arange(len(alphabet))), hashes)
        return mix(hashes)


@kernel
def _spell(segments: Array, symbol_of: Array, offsets: Array, symbols: Array) -> None:
    for word in range(len(offsets) - 1):
        for position in range(offsets[word] + 1, offsets[word + 1]):
            symbols[position] = symbol_of[segments[position - word - 1]]


@kernel
def _hash_words(symbols: Array, offsets: Array, of_symbol: Array, hashes: Array) -> None:
    for word in range(len(hashes)):
        for position in range(offsets[word], offsets[word + 1]):
            hashes[word] = (hashes[word] ^ of_symbol[symbols[position]]) * np.uint64(1099511628211)
