"""What is known about each sound of each word before any two words are compared."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .. import sounds
from ..arrays import Array, factorise, offsets_of
from ..jit import kernel
from ..lanes import LANES, load, store
from ..wordlist import Wordlist
from ..words import GAP, Words

_KINDS = {
    "vowel": "ieE3auo",
    "nasal": "mn5N",
    "stop": "pbtdTkgqG",
    "sibilant": "szcSZCj",
    "liquid": "rlL",
    "glide": "wy",
    "glottal": "7h",
}
FEATURES = (
    *_KINDS, "gap", "frequency", "information", "high information", "first", "last",
    "first consonant", "second consonant", "place in word",
)  # fmt: skip
_FROM_CLASS = len(_KINDS) + 1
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


def position_features(words: Words, classes: Array, information: Array) -> Array:
    """A row of `FEATURES` for each position."""
    kinds = np.zeros((len(CLASSES), len(FEATURES)), np.float32)
    kinds[:, :_FROM_CLASS] = [[c in kind for kind in (*_KINDS.values(), GAP)] for c in CLASSES]
    _, starts, codes = words.inventories
    counts = np.bincount(codes, words.teaches[words.word_at])
    counts[starts[:-1]] = 0
    in_language = np.repeat(np.add.reduceat(counts, starts[:-1]), np.diff(starts))
    frequency = np.log(np.maximum(counts, 1) / in_language).astype(np.float32)
    features = np.empty((len(classes), len(FEATURES)), np.float32)
    _describe(words.offsets, classes, kinds, codes, frequency, information, features)
    return features


@kernel
def _describe(
    offsets: Array, classes: Array, kinds: Array, codes: Array, frequency: Array,
    information: Array, features: Array,
) -> None:  # fmt: skip
    for word in range(len(offsets) - 1):
        first, stop, consonants = offsets[word] + 1, offsets[word + 1], 0
        store(features, (first - 1) * LANES, load(kinds, 0))
        for position in range(first, stop):
            is_consonant = classes[position] < FIRST_VOWEL
            consonants += is_consonant
            store(features, position * LANES, load(kinds, classes[position] * LANES))
            out = features[position, _FROM_CLASS:]
            out[0], out[1] = frequency[codes[position]], information[position]
            out[2] = max(information[position] - 1.5, 0)
            out[3], out[4] = position == first, position == stop - 1
            out[5], out[6] = is_consonant and consonants == 1, is_consonant and consonants == 2
            out[7] = (position - first + 0.5) / (stop - first)
