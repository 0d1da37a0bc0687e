"""What is known about each sound of each word before any two words are compared."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .. import sounds
from ..arrays import Array, factorise, offsets_of
from ..jit import kernel
from ..wordlist import Wordlist
from ..words import GAP, Words

FEATURES = (
    "gap", "vowel", "information", "first", "last", "first consonant", "second consonant",
    "place in word",
)  # fmt: skip
CLASSES = (GAP, *sounds.ASJP_CLASSES)
FIRST_VOWEL = CLASSES.index("i")


def classes_of(alphabet: Sequence[str]) -> Array:
    """For each symbol, the index of its letter's class in `CLASSES`."""
    letters = ("".join(c for c in symbol if not sounds.is_mark(c)) for symbol in alphabet)
    return np.array([CLASSES.index(sounds.ASJP_CLASS.get(each, GAP)) for each in letters], np.int32)


def _per_segment(wordlist: Wordlist, values: list[bool] | Array) -> Array:
    return np.asarray(values)[wordlist.segments]


def _morpheme_starts(wordlist: Wordlist, words: Words) -> Array:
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


def in_context(wordlist: Wordlist, words: Words, classes: Array) -> Words:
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
    starts = _morpheme_starts(wordlist, words)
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


def alignment_weights(words: Words, information: Array) -> Array:
    """Halfway between equal weights and information content, with a mean of 1 in each language."""
    order, starts = words.by_language
    of_words = np.add.reduceat(information, words.offsets[:-1]) * words.teaches
    content = np.add.reduceat(of_words[order], starts[:-1])
    sounds_ = np.add.reduceat((words.lengths * words.teaches)[order], starts[:-1])
    scale = (sounds_ / np.maximum(content, 1e-3)).astype(np.float32)
    return (
        information * np.repeat(scale[words.language], words.lengths + 1) + (words.symbols > 0)
    ) / 2


@kernel
def describe(offsets: Array, classes: Array, information: Array) -> Array:
    """A row of `FEATURES` for each position, and a spare one for a vector to run over into."""
    features = np.zeros((len(classes) + 1, len(FEATURES)), np.float32)
    for word in range(len(offsets) - 1):
        first, stop, consonants = offsets[word] + 1, offsets[word + 1], 0
        features[first - 1, 0] = 1
        for position in range(first, stop):
            is_consonant = classes[position] < FIRST_VOWEL
            consonants += is_consonant
            out = features[position]
            out[1], out[2] = not is_consonant, information[position]
            out[3], out[4] = position == first, position == stop - 1
            out[5], out[6] = is_consonant and consonants == 1, is_consonant and consonants == 2
            out[7] = (position - first + 0.5) / (stop - first)
    return features
