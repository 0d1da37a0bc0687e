"""Sounds that the other sets do not lead one to expect, and the patterns that say so."""

from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, offsets_of
from .._compute.jit import kernel
from ..alignment.features import TONE, VOWEL
from .cover import ABSENT, Cover
from .forecast import Forecaster
from .inputs import INPUT, resemblance
from .precedents import TRAIT, Answers
from .predictor import Judged, Predictor
from .sites import SILENT, Blocks

LEAST_WORDS = 10  # that a language must share, for its own to be checked
IRREGULAR = 2.0  # the least surprise of an irregular sound
_LEAST_EXPECTATION = 0.5
_PATTERNS = 300  # with the expected sound, among which one is sought; the best attested
# Surprise is the log odds of the expected sound against the one that is found.
# What good cognates often differ by surprises less: a vowel or a tone, a sound more or less, a
# like sound, and a column that most languages lack, as that of an affix.
_FOR_VOWEL, _FOR_GAP, _FOR_LIKENESS, _FOR_EMPTY_COLUMN = 1.5, 3.0, 3.0, 2.0
# The share of "any other answer" that falls to one sound: at least, and if a witness has it.
_LEAST_SHARE, _SHARE_OF_LIKE = 0.0075, 0.15


class Deviations(NamedTuple):
    """The irregular cells of the blocks, and each row's greatest surprise, or NaN."""

    cell: Array
    expected: Array
    surprise: Array
    pattern: Array
    of_rows: Array


def find_deviations(forecaster: Forecaster, cover: Cover) -> Deviations:
    sites, index, likeness = forecaster.sites, forecaster.index, resemblance()
    blocks = sites.blocks
    of_rows = np.full(len(sites.row), np.nan)

    def of_language(language: int) -> list[tuple[Array, ...]]:
        predictor = Predictor(sites, index, language, forecaster.ranker, quickly=True)
        own = cover.sounds[:, language]
        having = np.flatnonzero(own != ABSENT)
        having = having[np.argsort(own[having], kind="stable")]
        starts = offsets_of(np.bincount(own[having], minlength=len(sites.sounds)))
        found: list[tuple[Array, ...]] = []
        for judged in predictor.judged():
            asked = judged.questions
            owner = np.repeat(np.arange(len(judged.rows)), np.diff(asked.starts))
            cell, witnesses = (
                blocks.cells[judged.rows[owner]] + asked.places,
                asked.witnesses[owner],
            )
            heard = blocks.sound[
                blocks.cells[witnesses.clip(0)] + asked.places[:, None] * (witnesses >= 0)
            ]
            expected, expectation, surprise = _surprises(
                judged, predictor.lessons.answers, blocks.sound[cell], heard, index.traits, likeness
            )
            of_rows[judged.rows] = np.maximum.reduceat(surprise, asked.starts[:-1])
            odd = np.flatnonzero((surprise >= IRREGULAR) & (expectation >= _LEAST_EXPECTATION))
            pattern = np.zeros(len(odd), np.int64)
            _find_patterns(
                blocks, witnesses[odd], heard[odd], expected[odd], cover, having, starts, pattern
            )
            odd = odd[pattern > 0]
            found.append((cell[odd], expected[odd], surprise[odd], pattern[pattern > 0]))
        return found

    languages = np.flatnonzero(forecaster.shared_words >= LEAST_WORDS).tolist()
    results = forecaster.study.workers.map(of_language, languages, "Checking words")
    parts = [(np.zeros(0, np.int64),) * 4, *(part for each in results for part in each)]
    cell, expected, surprise, pattern = map(np.concatenate, zip(*parts, strict=True))
    return Deviations(cell, expected, surprise, pattern, of_rows)


def _surprises(
    judged: Judged, answers: Answers, found: Array, heard: Array, traits: Array, likeness: Array
) -> tuple[Array, Array, Array]:
    """For each place: the expected sound, its probability, and the surprise at the found one."""
    chances, slot = judged.probabilities, judged.candidates.inputs[:, 0]
    firsts = np.concatenate([answers.sounds[answers.starts[:-1]], np.arange(len(traits)), [-1]])
    sounds = firsts[judged.candidates.answer]
    expected = sounds[np.arange(len(sounds)), chances[:, 1:].argmax(axis=1) + 1]
    of_expected, of_found = (
        (chances * (sounds == s[:, None])).sum(axis=1) for s in (expected, found)
    )
    letter, kind = traits[:, TRAIT.letter], traits[found, TRAIT.kind]
    support = likeness[letter[found, None], letter[heard]].max(axis=1)
    of_found += chances[:, 0] * (_LEAST_SHARE + _SHARE_OF_LIKE * support)
    surprise = np.log((of_expected + 1e-9) / (of_found + 1e-9), dtype=np.float64)
    surprise -= _FOR_VOWEL * ((kind == VOWEL) | (kind == TONE))
    surprise -= _FOR_GAP * ((found == 0) | (expected == 0))
    surprise -= _FOR_LIKENESS * likeness[letter[found], letter[expected]]
    surprise -= _FOR_EMPTY_COLUMN * slot[:, INPUT.gaps]
    is_plain = judged.candidates.choices == 0
    surprise[is_plain | (found == expected) | (found == SILENT) | (expected == SILENT)] = -np.inf
    return expected, of_expected, surprise


@kernel
def _find_patterns(
    blocks: Blocks, witnesses: Array, heard: Array, expected: Array, cover: Cover, having: Array,
    starts: Array, out: Array,
) -> None:  # fmt: skip
    """Of the patterns with the expected sound, the one that fits the witnesses best, or 0."""
    for number, sound in enumerate(expected):
        best = 0.0
        for entry in range(starts[sound], min(starts[sound + 1], starts[sound] + _PATTERNS)):
            pattern, agreeing, differing, is_heard = having[entry], 0, 0, False
            for witness in range(witnesses.shape[1]):
                row, own = witnesses[number, witness], heard[number, witness]
                if row >= 0 and cover.sounds[pattern, blocks.language[row]] != ABSENT:
                    agrees = cover.sounds[pattern, blocks.language[row]] == own * (own > SILENT)
                    agreeing, differing = agreeing + agrees, differing + (not agrees)
                    is_heard |= agrees and own > SILENT
            fit = (agreeing - differing) * cover.sets[pattern] / 30.0**differing
            if is_heard and fit > best:
                best, out[number] = fit, pattern
