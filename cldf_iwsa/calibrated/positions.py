"""What is known about each sound of each word before any two words are compared."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .. import sounds
from ..arrays import Array, factorise, offsets_of
from ..jit import helper, kernel
from ..wordlist import Wordlist
from ..words import GAP, Words

FEATURES = (
    "gap", "vowel", "information", "high information", "first", "last", "first consonant",
    "second consonant", "place in word", "begins a later morpheme", "after a boundary",
    "before a boundary", "frequency", "shared beginning", "shared ending", "shared morpheme",
)  # fmt: skip
CLASSES = (GAP, *sounds.ASJP_CLASSES)
FIRST_VOWEL = CLASSES.index("i")


def classes_of(alphabet: Sequence[str]) -> Array:
    """For each of `detailed_symbols`, its index in `CLASSES`."""
    letters = ("".join(c for c in symbol if not sounds.is_mark(c)) for symbol in alphabet)
    return np.array([CLASSES.index(sounds.ASJP_CLASS.get(each, GAP)) for each in letters], np.int32)


def _per_segment(wordlist: Wordlist, values: list[bool] | Array) -> Array:
    return np.asarray(values)[wordlist.segments]


def morpheme_starts(wordlist: Wordlist, words: Words) -> Array:
    """For each position, whether a boundary mark or a tone letter parts it from the one before."""
    parsed = [sounds.parse(segment) for segment in wordlist.segment_types]
    opens = _per_segment(wordlist, [bool(each) and each[0].kind == "boundary" for each in parsed])
    closes = _per_segment(
        wordlist, [bool(each) and each[-1].kind in ("boundary", "tone") for each in parsed]
    )
    before = offsets_of(closes)[:-1] + offsets_of(opens)[1:]
    starts = np.diff(before[words.segment], prepend=0) > 0
    starts[words.offsets[:-1]] = starts[words.offsets[:-1] + 1] = False
    return starts


def in_context(wordlist: Wordlist, words: Words, classes: Array, starts: Array) -> Words:
    """The same words in other symbols: a consonant's class and place, or a vowel's tone.

    They find the correspondences of tones, and those that hold only at a word's start or end.
    """
    tone_names, tone_of_type = factorise(
        [
            "",
            *(
                "".join(s.letter for s in sounds.parse(t) if s.kind == "tone")
                for t in wordlist.segment_types
            ),
        ]
    )
    ranks = np.argsort(np.argsort(tone_names)).astype(np.int32)
    tones = _per_segment(wordlist, ranks[tone_of_type[1:]])
    symbols = _context_symbols(
        classes, starts, words.offsets, words.segment, words.spans.stop, tones
    )
    alphabet = [str(number) for number in range(3 * len(CLASSES) + len(tone_names))]
    return replace(words, alphabet=alphabet, symbols=symbols)


@kernel
def _context_symbols(
    classes: Array, starts: Array, offsets: Array, segment: Array, stops: Array, tones: Array
) -> Array:
    symbols = np.zeros(len(classes), np.int32)
    for word in range(len(offsets) - 1):
        first, last = offsets[word] + 1, offsets[word + 1] - 1
        tone, looked_from = 0, stops[word]
        for position in range(last, first - 1, -1):
            for each in range(looked_from - 1, segment[position] - 1, -1):
                tone = tones[each] if tones[each] else tone
            looked_from = segment[position]
            if classes[position] >= FIRST_VOWEL and tone:
                symbols[position], tone = 3 * len(CLASSES) + tone, 0
            elif position == first or starts[position]:
                symbols[position] = classes[position]
            else:
                is_last = position == last or starts[position + 1]
                symbols[position] = classes[position] + len(CLASSES) * (2 if is_last else 1)
    return symbols


def position_features(words: Words, classes: Array, starts: Array, information: Array) -> Array:
    """A row of `FEATURES` for each position."""
    features = np.zeros((len(classes), len(FEATURES)), np.float32)
    for language in range(len(words.languages)):
        own = words.of_language(language)
        _describe_language(
            own, words.teaches, words.offsets, words.symbols, classes, starts, information, features
        )
    return features


@helper
def _tally(keys: Array, counts: Array, key: int, add: int) -> int:
    """Add to a key's count in an open hash table, and return its slot."""
    slot = (key >> 20) & (len(keys) - 1)
    while keys[slot] != key and keys[slot] != 0:
        slot = (slot + 1) & (len(keys) - 1)
    keys[slot] = key
    counts[slot] += add
    return slot


@helper
def _extend(key: int, symbol: int) -> int:
    return (key + symbol + 1) * 6364136223846793005 + (key >> 29)


@kernel
def _describe_language(
    words: Array, teaches: Array, offsets: Array, symbols: Array, classes: Array, starts: Array,
    information: Array, features: Array,
) -> None:  # fmt: skip
    positions = 0
    for word in words:
        positions += offsets[word + 1] - offsets[word] - 1
    capacity = 64
    while capacity < 5 * positions:
        capacity *= 2
    keys, counts = np.zeros(capacity, np.int64), np.zeros(capacity, np.int64)
    # For each position: its symbol, its word up to it, its word from it on, and its morpheme.
    slots = np.empty((positions, 4), np.int64)
    row, teachers, taught = 0, 0, 0
    for word in words:
        first, stop, add = offsets[word] + 1, offsets[word + 1], int(teaches[word])
        teachers, taught = teachers + add, taught + add * (stop - first)
        beginning, ending, morpheme, morpheme_start = 1 << 40, 2 << 40, 3 << 40, 0
        for i in range(stop - first):
            symbol, back = symbols[first + i], stop - first - 1 - i
            beginning, ending = _extend(beginning, symbol), _extend(ending, symbols[first + back])
            morpheme = _extend(morpheme, symbol)
            slots[row + i, 0] = _tally(keys, counts, _extend(0, symbol), add)
            slots[row + i, 1] = _tally(keys, counts, beginning, add)
            slots[row + back, 2] = _tally(keys, counts, ending, add)
            if back == 0 or starts[first + i + 1]:
                slot = _tally(keys, counts, morpheme, add)
                for member in range(morpheme_start, i + 1):
                    slots[row + member, 3] = slot
                morpheme, morpheme_start = 3 << 40, i + 1
        row += stop - first
    logs = np.empty(positions + 2, np.float32)
    for count in range(positions + 2):
        logs[count] = np.log(max(count, 1))

    row = 0
    for word in words:
        first, stop = offsets[word] + 1, offsets[word + 1]
        features[first - 1, 0] = 1
        later_boundaries = earlier_boundaries = consonants = 0
        chance_of_word = chance_so_far = 0.0
        for position in range(first, stop):
            later_boundaries += starts[position]
            chance_of_word += logs[counts[slots[row + position - first, 0]]] - logs[taught]
        for position in range(first, stop):
            is_vowel = classes[position] >= FIRST_VOWEL
            consonants += not is_vowel
            earlier_boundaries += starts[position]
            frequency = logs[counts[slots[row, 0]]] - logs[taught]
            chance_from_here = chance_of_word - chance_so_far
            chance_so_far += frequency
            out = features[position]
            out[1] = is_vowel
            out[2] = information[position]
            out[3] = max(information[position] - 1.5, 0)
            out[4], out[5] = position == first, position == stop - 1
            out[6], out[7] = consonants == 1 and not is_vowel, consonants == 2 and not is_vowel
            out[8] = (position - first + 0.5) / (stop - first)
            out[9], out[10] = starts[position], earlier_boundaries > 0
            out[11] = earlier_boundaries < later_boundaries
            out[12] = frequency
            # An affix begins or ends more words than its sounds' frequencies would have it.
            out[13] = logs[counts[slots[row, 1]]] - max(logs[teachers] + chance_so_far, 0)
            out[14] = logs[counts[slots[row, 2]]] - max(logs[teachers] + chance_from_here, 0)
            out[15] = logs[counts[slots[row, 3]]]
            row += 1
