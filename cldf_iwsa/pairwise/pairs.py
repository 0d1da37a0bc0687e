"""Lists of word pairs, and a store for one value of each same-concept pair."""

import tempfile
import threading
import weakref
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, offsets_of
from .._compute.jit import kernel
from .._compute.parallel import Workers
from .words import Words

PAIRS_IN_TILE = 10_000
_MOST_PARTNERS_IN_TILE = 48
PAIRS_IN_MEMORY = 16_000_000
_LENGTH_CLASSES = 32


class Pairs(NamedTuple):
    first: Array
    second: Array

    def where(self, chosen: Array) -> Pairs:
        return Pairs(self.first[chosen], self.second[chosen])

    def by_length(self, words: Words) -> Pairs:
        """The same pairs with like lengths together, so that few lanes idle."""
        return Pairs(*_sort_by_length(self.first, self.second, words.lengths))


class Tile(NamedTuple):
    """One language against a run of languages: itself alone, or later ones."""

    language: int
    start: int
    stop: int

    @classmethod
    def own(cls, language: int) -> Tile:
        return cls(language, language, language + 1)

    @property
    def is_own(self) -> bool:
        return self.start == self.language

    def pairs(self, words: Words) -> Pairs:
        """Its same-concept pairs, each with the earlier word first."""
        own = words.of_language(self.language)
        found = _tile_pairs(
            own, words.language, words.concept, words.concept_starts, self.start, self.stop
        )
        return Pairs(*found).by_length(words)


def tiles_of(language: int, languages: int, step: int) -> list[Tile]:
    starts = range(language + 1, languages, step)
    later = [Tile(language, start, min(start + step, languages)) for start in starts]
    return [*later, Tile.own(language)]


def sample_same_concept(words: Words, most: int, random: np.random.Generator) -> Pairs:
    """Same-concept pairs of teaching words of different languages: all, or `most` at random."""
    teachers = np.flatnonzero(words.teaches).astype(np.int32)
    concept = words.concept[teachers]
    cell = concept * np.int64(len(words.languages)) + words.language[teachers]
    partners_from = np.searchsorted(cell, cell, side="right")
    row_starts = offsets_of(np.searchsorted(concept, concept, side="right") - partners_from)
    total = row_starts[-1]
    picked = np.arange(min(total, most))
    if total > most:  # One from each of `most` equal stretches.
        picked = ((picked + random.random(most)) * (total / most)).astype(np.int64)
    row = np.repeat(np.arange(len(teachers)), np.diff(np.searchsorted(picked, row_starts)))
    return Pairs(teachers[row], teachers[partners_from[row] + picked - row_starts[row]])


class PairStore:
    """A float for each pair of words of one concept: written by language, read by concept.

    Many languages are taken in bands, which wait in a temporary file.
    """

    def __init__(self, words: Words) -> None:
        self._words = words
        starts = words.concept_starts
        row_lengths = starts[words.concept + 1] - np.arange(len(words)) - 1
        in_language = np.bincount(words.language, row_lengths).astype(np.int64)
        _, band_of = np.unique(offsets_of(in_language)[:-1] // PAIRS_IN_MEMORY, return_inverse=True)
        self._bands = [np.flatnonzero(band_of == band) for band in range(band_of[-1] + 1)]
        # Within a band, a concept's rows lie together, as in its condensed distance matrix.
        self._row_starts = np.zeros(len(words), np.int64)
        self._concept_starts = []
        for band in range(len(self._bands)):
            inside = band_of[words.language] == band
            row_starts = offsets_of(row_lengths * inside)
            self._row_starts[inside] = row_starts[:-1][inside]
            self._concept_starts.append(row_starts[starts])
        self._file_starts = offsets_of([each[-1] for each in self._concept_starts])
        language_pairs = len(words.languages) ** 2 // 2
        fitting = PAIRS_IN_TILE * language_pairs // max(int(in_language.sum()), 1)
        self._partners_in_tile = int(np.clip(fitting, 1, _MOST_PARTNERS_IN_TILE))
        if len(self._bands) == 1:
            self._values = np.zeros(self._file_starts[-1], np.float32)
        else:
            self._lock = threading.Lock()
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)

    def fill(
        self, score: Callable[[Tile, Pairs, Array], Array], workers: Workers, title: str
    ) -> None:
        """Set every value, from its tile, its pair and its present value (at first 0)."""
        count = len(self._words.languages)
        for band, languages in enumerate(self._bands):
            values = self._part(band, range(len(self._words.concepts)))

            def fill_tile(tile: Tile, values: Array = values) -> None:
                pairs = tile.pairs(self._words)
                if len(pairs.first):
                    places = _places(self._row_starts, *pairs)
                    values[places] = score(tile, pairs, values[places])

            step = self._partners_in_tile
            tiles = [tile for each in languages.tolist() for tile in tiles_of(each, count, step)]
            part = f" ({band + 1} of {len(self._bands)})" if len(self._bands) > 1 else ""
            workers.run(fill_tile, tiles, title + part)
            self._save(band, 0, values)

    def read(self, concepts: range) -> Array:
        """Each concept's values as a condensed matrix: a word's row holds its later words."""
        if len(self._bands) == 1:
            return self._part(0, concepts)
        bands = range(len(self._bands))
        return np.concatenate([self._part(b, range(c, c + 1)) for c in concepts for b in bands])

    def write(self, concepts: range, values: Array) -> None:
        """The reverse of `read`."""
        if len(self._bands) == 1:
            self._part(0, concepts)[:] = values
            return
        for concept in concepts:
            for band, starts in enumerate(self._concept_starts):
                size = starts[concept + 1] - starts[concept]
                self._save(band, concept, values[:size])
                values = values[size:]

    def _part(self, band: int, concepts: range) -> Array:
        start, stop = self._concept_starts[band][[concepts.start, concepts.stop]]
        if len(self._bands) == 1:
            return self._values[start:stop]
        part = np.zeros(stop - start, np.float32)
        with self._lock:
            self._file.seek((self._file_starts[band] + start) * part.itemsize)
            self._file.readinto(part.data)
        return part

    def _save(self, band: int, concept: int, values: Array) -> None:
        if len(self._bands) > 1:
            with self._lock:
                start = self._file_starts[band] + self._concept_starts[band][concept]
                self._file.seek(start * values.itemsize)
                self._file.write(values.data)


def concept_groups(words: Words, pairs_in_group: int = 20_000) -> Sequence[range]:
    """Runs of concepts, each enough work to be worth handing to a thread."""
    sizes = np.diff(words.concept_starts)
    group = offsets_of(sizes * (sizes + 1) // 2)[:-1] // pairs_in_group
    starts = [*np.unique(group, return_index=True)[1].tolist(), len(sizes)]
    return [range(start, stop) for start, stop in zip(starts, starts[1:], strict=False)]


@kernel
def _places(row_starts: Array, first: Array, second: Array) -> Array:
    places = np.empty(len(first), np.int64)
    for pair in range(len(first)):
        places[pair] = row_starts[first[pair]] + second[pair] - first[pair] - 1
    return places


@kernel
def _tile_pairs(
    own: Array, language: Array, concept: Array, concept_starts: Array, start: int, stop: int
) -> tuple[Array, Array]:
    bounds = np.empty((len(own), 2), np.int32)
    total = 0
    for index, word in enumerate(own):
        end = concept_starts[concept[word] + 1]
        low = word + 1
        while low < end and language[low] < start:
            low += 1
        high = low
        while high < end and language[high] < stop:
            high += 1
        bounds[index, 0], bounds[index, 1] = low, high
        total += high - low
    first, second = np.empty(total, np.int32), np.empty(total, np.int32)
    pair = 0
    for index, word in enumerate(own):
        for partner in range(bounds[index, 0], bounds[index, 1]):
            first[pair], second[pair] = word, partner
            pair += 1
    return first, second


@kernel
def _sort_by_length(first: Array, second: Array, lengths: Array) -> tuple[Array, Array]:
    last = _LENGTH_CLASSES - 1
    classes = np.empty(len(first), np.int32)
    starts = np.zeros(_LENGTH_CLASSES * _LENGTH_CLASSES + 1, np.int64)
    for pair in range(len(first)):
        height, width = min(lengths[first[pair]], last), min(lengths[second[pair]], last)
        # Widths rise and fall in turn, so that neighbouring classes always look alike.
        classes[pair] = height * _LENGTH_CLASSES + (width if height % 2 else last - width)
        starts[classes[pair] + 1] += 1
    for length_class in range(1, len(starts)):
        starts[length_class] += starts[length_class - 1]
    sorted_first, sorted_second = np.empty(len(first), np.int32), np.empty(len(first), np.int32)
    for pair in range(len(first)):
        place = starts[classes[pair]]
        starts[classes[pair]] += 1
        sorted_first[place], sorted_second[place] = first[pair], second[pair]
    return sorted_first, sorted_second
