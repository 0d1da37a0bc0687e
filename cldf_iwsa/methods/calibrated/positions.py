"""What is known about each sound of each word before any two words are compared."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..._compute.arrays import Array, mix, offsets_of
from ..._compute.jit import kernel, slots
from ...data.wordlist import GAP
from ...pairwise.words import Words
from ...phonetics import sounds

FEATURES = slots(
    "gap", "vowel", "information", "first", "last", "first_consonant", "second_consonant", "place",
    "in_compound", "begins_later_morpheme", "in_later_morpheme", "common_morpheme",
)  # fmt: skip
CLASSES = (GAP, *sounds.ASJP_CLASSES)
FIRST_VOWEL = CLASSES.index("i")
# A morpheme is as likely an affix as not when this share of a language's concepts has it.
_SHARE_OF_AN_AFFIX = 0.015
_LEAST_SELF_SCORE = 0.5


def classes_of(alphabet: Sequence[str]) -> Array:
    """For each symbol, the index of its letter's class in `CLASSES`."""
    letters = ("".join(c for c in symbol if not sounds.is_mark(c)) for symbol in alphabet)
    return np.array([CLASSES.index(sounds.ASJP_CLASS.get(each, GAP)) for each in letters], np.int32)


def morpheme_starts(words: Words, opens: Array, closes: Array) -> Array:
    """For each position, whether a word or a morpheme begins there, given the `boundaries`."""
    boundaries_before = offsets_of(closes)[:-1] + offsets_of(opens)[1:]
    begins = np.diff(boundaries_before[words.segment], prepend=0) > 0
    begins[words.offsets[:-1]] = begins[words.offsets[:-1] + 1] = True
    return begins


def in_context(words: Words, classes: Array, begins: Array) -> Words:
    """The same words in other symbols: a sound's class, and its place in its morpheme.

    They find the correspondences that hold only at the start, in the middle or at the end.
    """
    ends = np.roll(begins, -1)
    place = np.where(begins, np.int32(0), 1 + ends.astype(np.int32))
    alphabet = [
        before + name + after
        for before, after in (("#", ""), ("", ""), ("", "#"))
        for name in CLASSES
    ]
    return replace(words, alphabet=alphabet, symbols=classes + np.int32(len(CLASSES)) * place)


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


def self_scores(words: Words, table: Array, weights: Array) -> Array:
    """Each word's score with itself."""
    selves = np.add.reduceat(table.diagonal()[words.symbols] * weights, words.offsets[:-1])
    return np.maximum(selves, _LEAST_SELF_SCORE)


def describe(
    words: Words, classes: Array, begins: Array, information: Array, list_lengths: Array
) -> Array:
    """A row of `FEATURES` for each position, and a spare one for a vector to run over into."""
    features = _describe_places(words.offsets, classes, begins, information)
    if (in_compound := features[:-1, FEATURES.in_compound]).any():
        commonness = _commonness(words, classes, begins, list_lengths)
        features[:-1, FEATURES.common_morpheme] = commonness * in_compound
    return features


def _commonness(words: Words, classes: Array, begins: Array, list_lengths: Array) -> Array:
    """For each position, from 0 to 1: how many other concepts have its morpheme in its language."""
    starts = np.flatnonzero(begins)
    lengths, word = np.diff(starts, append=len(begins)), words.word_at[starts]
    place = np.arange(len(begins)) - np.repeat(starts, lengths)
    language, teaches = words.language[word], words.teaches[word]
    spellings = np.add.reduceat(mix(classes + len(CLASSES) * place), starts)
    morpheme = np.unique(spellings + language.astype(np.uint64), return_inverse=True)[1]
    uses = np.unique((morpheme * len(words.concepts) + words.concept[word])[teaches])
    concepts = np.bincount(uses // len(words.concepts), minlength=len(starts))
    others = concepts[morpheme] - teaches
    return np.repeat(others / (others + _SHARE_OF_AN_AFFIX * list_lengths[language] + 0.5), lengths)


@kernel
def _describe_places(offsets: Array, classes: Array, begins: Array, information: Array) -> Array:
    features = np.zeros((len(classes) + 1, len(FEATURES)), np.float32)
    at = FEATURES
    for word in range(len(offsets) - 1):
        first, stop, consonants, morphemes = offsets[word] + 1, offsets[word + 1], 0, 0
        features[first - 1, at.gap] = 1
        for position in range(first, stop):
            is_consonant = classes[position] < FIRST_VOWEL
            consonants, morphemes = consonants + is_consonant, morphemes + begins[position]
            out = features[position]
            out[at.vowel], out[at.information] = not is_consonant, information[position]
            out[at.first], out[at.last] = position == first, position == stop - 1
            out[at.first_consonant] = is_consonant and consonants == 1
            out[at.second_consonant] = is_consonant and consonants == 2
            out[at.place] = (position - first + 0.5) / (stop - first)
            out[at.in_later_morpheme] = morphemes > 1
            out[at.begins_later_morpheme] = morphemes > 1 and begins[position]
        for position in range(first, stop):
            features[position, at.in_compound] = morphemes > 1
    return features
