"""A wordlist encoded for the kernels, in an order that no name and no row order affects."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np

from .._compute.arrays import Array, mix, offsets_of, ranges, row_sums
from ..data.wordlist import GAP, Spans, Wordlist
from ..errors import InputError
from ..phonetics import sounds

MAX_SYMBOLS = 2_000
MAX_FORMS_IN_CONCEPT = 5_000

Speller = Callable[[sounds.Sound], list[str]]


class Inventories(NamedTuple):
    """Each language's own symbols, gap first, numbered through all languages."""

    symbols: Array  # for each number, its index in the alphabet
    starts: Array  # each language's first number
    codes: Array  # for each position of `Words.symbols`, its number


@dataclass(frozen=True, eq=False)
class Words:
    """Words sorted by concept, then language. Each begins with one gap, symbol 0.

    That gap lets a position in `symbols` stand for either side of any alignment column.
    """

    alphabet: Sequence[str]
    symbols: Array
    offsets: Array
    segment: Array  # for each position, the one in the wordlist's `segments` that it came from
    spans: Spans
    language: Array  # numbered in the order here, like `concept`
    concept: Array
    languages: Array  # for each language here, its index in the wordlist
    concepts: Array
    teaches: Array  # whether models learn from the word, or only score it

    def __len__(self) -> int:
        return len(self.language)

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.offsets) - np.int32(1)

    @cached_property
    def word_at(self) -> Array:
        """For each position, its word."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths + 1)

    @cached_property
    def concept_starts(self) -> Array:
        return offsets_of(np.bincount(self.concept, minlength=len(self.concepts)))

    @cached_property
    def by_language(self) -> tuple[Array, Array]:
        """All words sorted by language, and where each language starts among them."""
        order = np.argsort(self.language, kind="stable").astype(np.int32)
        return order, offsets_of(np.bincount(self.language, minlength=len(self.languages)))

    def of_language(self, language: int) -> Array:
        order, starts = self.by_language
        return order[starts[language] : starts[language + 1]]

    def take(self, kept: Array) -> Words:
        """The words that are marked. Languages keep their numbers."""
        at, (concepts, concept) = kept[self.word_at], np.unique(self.concept[kept], False, True)
        offsets = offsets_of(self.lengths[kept] + 1).astype(np.int32)
        return Words(
            self.alphabet, self.symbols[at], offsets, self.segment[at],
            Spans(*(column[kept] for column in self.spans)), self.language[kept],
            concept.astype(np.int32), self.languages, self.concepts[concepts], self.teaches[kept],
        )  # fmt: skip

    @cached_property
    def inventories(self) -> Inventories:
        size = len(self.alphabet)
        keys = self.language[self.word_at] * np.int64(size) + self.symbols
        present = np.bincount(keys, minlength=len(self.languages) * size) > 0
        numbers = offsets_of(present).astype(np.int32)
        return Inventories(np.flatnonzero(present) % size, numbers[::size].copy(), numbers[keys])


def encode(
    wordlist: Wordlist, spell: Speller, spans: Spans | None = None, teaches: Array | None = None
) -> Words:
    """Spell each span with symbols. `teaches` marks the forms to learn from; by default, all."""
    spans = Spans.whole_forms(wordlist) if spans is None else spans
    teaching = np.ones(len(spans.form), bool) if teaches is None else teaches[spans.form]
    alphabet, symbols, segment, offsets = _spell(wordlist, spell, spans)
    languages, language = np.unique(wordlist.language[spans.form], return_inverse=True)
    concepts, concept = np.unique(wordlist.concept[spans.form], return_inverse=True)
    _check_concept_sizes(wordlist, concepts, concept)

    content = _fingerprints(alphabet, symbols, offsets)
    language_order, concept_order = _canonical_orders(content, language, concept, teaching)
    language = np.argsort(language_order)[language]
    concept = np.argsort(concept_order)[concept]
    order = np.lexsort((_written_fingerprints(wordlist, spans), content, language, concept))

    lengths = np.diff(offsets)[order] + 1
    positions = ranges(offsets[order] - 1, lengths)
    new_offsets = offsets_of(lengths).astype(np.int32)
    symbols, segment = symbols[positions], segment[positions]
    symbols[new_offsets[:-1]] = 0
    segment[new_offsets[:-1]] = -1
    numbers = language[order].astype(np.int32), concept[order].astype(np.int32)
    orders = languages[language_order], concepts[concept_order]
    spans = Spans(*(column[order] for column in spans))
    return Words(alphabet, symbols, new_offsets, segment, spans, *numbers, *orders, teaching[order])


def _spell(
    wordlist: Wordlist, spell: Speller, spans: Spans
) -> tuple[list[str], Array, Array, Array]:
    positions = ranges(spans.start, spans.stop - spans.start)
    types = wordlist.segments[positions]
    used = np.bincount(types, minlength=len(wordlist.segment_types)) > 0
    spellings = [
        [symbol for sound in sounds.parse(segment) for symbol in spell(sound)] if is_used else []
        for segment, is_used in zip(wordlist.segment_types, used, strict=True)
    ]
    alphabet = [GAP, *sorted(set(chain.from_iterable(spellings)))]
    if len(alphabet) > MAX_SYMBOLS:
        raise InputError(
            f"The wordlist has {len(alphabet):,} different sounds; the limit is {MAX_SYMBOLS:,}."
        )
    index = {symbol: number for number, symbol in enumerate(alphabet)}
    flat = np.array([index[symbol] for symbol in chain.from_iterable(spellings)], np.int32)
    type_offsets = offsets_of([len(spelling) for spelling in spellings])
    counts = np.diff(type_offsets)[types]
    symbols = flat[ranges(type_offsets[types], counts)]
    offsets = offsets_of(row_sums(counts, offsets_of(spans.stop - spans.start)))
    return alphabet, symbols, np.repeat(positions.astype(np.int32), counts), offsets


def _check_concept_sizes(wordlist: Wordlist, concepts: Array, concept: Array) -> None:
    sizes = np.bincount(concept)
    if sizes.max() > MAX_FORMS_IN_CONCEPT:
        name = wordlist.concepts.names[concepts[sizes.argmax()]]
        raise InputError(
            f"The concept {name!r} has {sizes.max():,} forms; the limit is "
            f"{MAX_FORMS_IN_CONCEPT:,}. Is the concept column the right one?"
        )


def _fingerprints(names: Sequence[str], items: Array, offsets: Array) -> Array:
    """A hash of each row of `items`, which depends on the items' names and not their numbers."""
    hashes = mix(np.array([crc32(name.encode()) for name in names]))
    places = mix(np.arange(np.diff(offsets).max())) | np.uint64(1)
    within = np.arange(len(items)) - np.repeat(offsets[:-1], np.diff(offsets))
    return np.add.reduceat(hashes[items] * places[within], offsets[:-1])


def _written_fingerprints(wordlist: Wordlist, spans: Spans) -> Array:
    """What still tells two synonyms apart once they are spelt alike: their tones, say."""
    lengths = np.diff(wordlist.offsets)[spans.form]
    whole = wordlist.segments[ranges(wordlist.offsets[spans.form], lengths)]
    names = [repr(sounds.parse(segment)) for segment in wordlist.segment_types]
    place = (spans.start - wordlist.offsets[spans.form]).astype(np.uint64)
    return _fingerprints(names, whole, offsets_of(lengths)) + place


def _canonical_orders(
    content: Array, language: Array, concept: Array, teaches: Array
) -> tuple[Array, Array]:
    """Order languages and concepts by what they hold, each refining the other's hash."""

    def totals(groups: Array, others: Array) -> Array:
        sums = np.zeros(groups.max() + 1, np.uint64)
        np.add.at(sums, groups, mix(content + others) * teaches)
        return sums

    language_hash = totals(language, np.zeros_like(content))
    for _ in range(2):
        concept_hash = totals(concept, language_hash[language])
        language_hash = totals(language, concept_hash[concept])
    return np.argsort(language_hash, kind="stable"), np.argsort(concept_hash, kind="stable")
