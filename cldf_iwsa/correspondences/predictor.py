"""The words that one language is expected to have."""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, offsets_of, ranges
from ..formats.files.archive import damaged, read_archive
from ..methods.calibrated.network import Network
from ..methods.sound_scores import MODELS
from .candidates import ALL_PRECEDENTS, CHOICES, Candidates, find_candidates
from .inputs import INPUT
from .precedents import Index, Questions, ask, learn
from .recall import plain_answers
from .sequence import BEAM, count_sequences, judge, search
from .sites import SILENT, Blocks, Sites

RANKER_KIND, SHIPPED_RANKER = "ranker", MODELS / "ranker.zip"
_QUESTIONS_AT_ONCE, _SAMPLE = 200, 96

Word = tuple[int, ...]


def read_ranker(path: Path) -> Network:
    description, arrays = read_archive(path, RANKER_KIND)
    if description["inputs"] != list(INPUT._fields):  # Kernels check no bounds.
        raise damaged(path, RANKER_KIND, "it has other inputs")
    return Network(**arrays)


@cache
def shipped_ranker() -> Network:
    return read_ranker(SHIPPED_RANKER)


class Judged(NamedTuple):
    """Some of a language's own words, each foretold from the other sets."""

    rows: Array
    questions: Questions
    given: Array  # for each place, the word's answer
    candidates: Candidates
    probabilities: Array  # for each place and choice


class Predictor:
    """One that works `quickly` only judges. It skips plain answers, and samples the precedents."""

    def __init__(
        self, sites: Sites, index: Index, language: int, ranker: Network, quickly: bool = False
    ) -> None:
        self.index, self._blocks, self._ranker = index, sites.blocks, ranker
        self.lessons = learn(sites, index, language, quickly)
        self._quickly = quickly
        self._sequences = count_sequences(sites.blocks, language, index.traits)

    def judged(self, wanted: Array | None = None) -> Iterator[Judged]:
        """`wanted` numbers some of the lessons' rows."""
        target, answers, rows, every, given = self.lessons
        wanted = np.arange(len(rows)) if wanted is None else wanted
        sequences = self._sequences.copy()
        plain = plain_answers(self.index, self.lessons, self._blocks) if self._quickly else None
        most = _SAMPLE if self._quickly else ALL_PRECEDENTS
        for start in range(0, len(wanted), _QUESTIONS_AT_ONCE):
            some = wanted[start : start + _QUESTIONS_AT_ONCE]
            lengths = every.starts[some + 1] - every.starts[some]
            places = ranges(every.starts[some], lengths)
            asked = Questions(
                every.set[some], every.witnesses[some], offsets_of(lengths), every.places[places]
            )
            settled = None if plain is None else plain[places]
            found = find_candidates(
                self.index, target, answers, self._blocks, asked, True, most, settled
            )
            chances = np.zeros((len(places), CHOICES), np.float32)
            judge(
                self._ranker, answers, self.index.traits, sequences, found, asked.starts,
                given[places], self._blocks, rows[some], chances,
            )  # fmt: skip
            yield Judged(rows[some], asked, given[places], found, chances)

    def words(
        self, blocks: Blocks, sets: Array, traits: Array | None = None
    ) -> Iterator[list[tuple[Word, float]]]:
        """For each set, which must lack the language, the likeliest words and their probabilities.

        `traits` describes the blocks' sounds, if they have more than the known ones.
        """
        target, answers = self.lessons[:2]
        index = self.index if traits is None else self.index._replace(traits=traits)
        for start in range(0, len(sets), _QUESTIONS_AT_ONCE):
            asked = ask(blocks, sets[start : start + _QUESTIONS_AT_ONCE], target.rating)
            found = find_candidates(index, target, answers, blocks, asked)
            chosen = np.zeros((len(asked.places), BEAM), np.int32)
            chances = np.zeros((len(asked.set), BEAM))
            search(
                self._ranker, answers, index.traits, self._sequences, found, asked.starts, chosen,
                chances,
            )  # fmt: skip
            for (low, high), own in zip(pairwise(asked.starts.tolist()), chances, strict=True):
                yield self._merged(chosen[low:high].T.tolist(), own.tolist())

    @cached_property
    def _long_answers(self) -> list[list[int]]:
        _, starts, sounds = self.lessons.answers
        return [sounds[start:stop].tolist() for start, stop in pairwise(starts.tolist())]

    def _merged(self, ways: list[list[int]], chances: list[float]) -> list[tuple[Word, float]]:
        """Different answers can spell one word."""
        long, merged = self._long_answers, dict[Word, float]()
        for way, chance in zip(ways, chances, strict=True):
            if not chance:
                break
            sounds: list[int] = []
            for answer in way:
                if answer < len(long):
                    sounds += long[answer]
                elif answer > len(long):
                    sounds.append(answer - len(long))
            if word := _tidy(sounds):
                merged[word] = merged.get(word, 0) + chance
        return sorted(merged.items(), key=lambda each: -each[1])


def _tidy(sounds: list[int]) -> Word:
    """Without a boundary that parts nothing."""
    if SILENT in sounds:
        sounds = [own for last, own in pairwise([SILENT, *sounds]) if max(last, own) > SILENT]
        return tuple(sounds[:-1] if sounds[-1:] == [SILENT] else sounds)
    return tuple(sounds)
