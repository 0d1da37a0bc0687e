"""Predictions by name: for words that a user gives, and for the sets that a language lacks."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, offsets_of
from ..alignment.api import Word
from ..alignment.further import FurtherAligner
from ..alignment.sequences import Sequences
from ..cognates.study import Study
from ..data.morphemes import marked_morphemes
from ..data.wordlist import MAX_SEGMENTS, unrelated
from ..errors import InputError, count
from ..methods.calibrated.network import Network
from ..pairwise.pairs import Pairs
from ..phonetics.segmentation import segment_ipa
from .precedents import WITNESSES, Index, ask, index_of, traits_of
from .predictor import Predictor
from .sites import BOUNDARY, NOTHING, Blocks, Sites, sound_name

_LEAST_WORDS = 5
_KEPT_PREDICTORS = 32
_TEACHING_STRIDES = (1, 2, 3, 5, 8)


class Prediction(NamedTuple):
    """A word that nobody has attested, and the probability that it is right in every sound."""

    segments: list[str]
    probability: float


class Missing(NamedTuple):
    """A set in which a language has no word."""

    language: str
    cognateset: str
    predictions: list[Prediction]  # the likeliest first
    matches: list[list[str]]  # for each prediction, the IDs of the language's forms that sound so
    witnesses: list[int]  # the rows of `study.aligned` that were asked, the most telling first


class Forecaster:
    def __init__(self, study: Study, sites: Sites, ranker: Network) -> None:
        self.study, self.sites, self.ranker = study, sites, ranker
        self._place: list[int] = np.argsort(sites.languages).tolist()
        self._predictors: dict[int, Predictor] = {}
        self._number = {sound: number for number, sound in enumerate(sites.sounds)}

    @cached_property
    def index(self) -> Index:
        return index_of(self.sites)

    @cached_property
    def shared_words(self) -> Array:
        """For each language of the blocks, in how many sets it meets another."""
        blocks = self.sites.blocks
        return np.bincount(
            blocks.language[blocks.is_voice & self.sites.is_shared], minlength=len(self._place)
        )

    def _language(self, name: str) -> int:
        return self._place[self.study.wordlist.languages.index(name, "language")]

    def target(self, name: str) -> int:
        """The language of the blocks that has this name, if there is enough to learn from."""
        language = self._language(name)
        if (words := int(self.shared_words[language])) < _LEAST_WORDS:
            raise InputError(
                f"{name} has too few words to learn from: it shares {count(words, 'set')} with "
                f"other chosen languages, not counting loans, and {_LEAST_WORDS} are needed."
            )
        return language

    def _predictor(self, language: int) -> Predictor:
        if (found := self._predictors.get(language)) is None:
            if len(self._predictors) >= _KEPT_PREDICTORS:
                self._predictors = {}
            found = Predictor(self.sites, self.index, language, self.ranker)
            self._predictors[language] = found
        return found

    @cached_property
    def _aligner(self) -> FurtherAligner:
        blocks, set_ = self.sites.blocks, self.sites.set_of_row
        offsets = offsets_of(blocks.sound > 0)[blocks.cells]
        words = Sequences(
            self.sites.sounds, blocks.sound[blocks.sound > 0], offsets, blocks.language, set_
        )
        firsts = [np.flatnonzero(set_[:-n] == set_[n:]) for n in _TEACHING_STRIDES]
        seconds = [first + n for first, n in zip(firsts, _TEACHING_STRIDES, strict=True)]
        pairs = (np.concatenate(each).astype(np.int32) for each in (firsts, seconds))
        return FurtherAligner(words, Pairs(*pairs))

    def predict(self, words: Mapping[str, Word], language: str) -> list[Prediction]:
        target = self.target(language)
        predictor = self._predictor(target)
        given = self._witnesses(words, target)
        rating = predictor.lessons.target.rating
        languages = sorted(sorted(given, key=lambda each: (-rating[each], each))[:WITNESSES])
        rows = [given[each] for each in languages]
        sounds, number, traits = self.sites.sounds, self._number, None
        if unseen := sorted({sound for row in rows for sound in row if sound not in number}):
            number = number | {sound: n for n, sound in enumerate(unseen, len(sounds))}
            sounds, traits = sounds + unseen, np.vstack([self.index.traits, traits_of(unseen)])
        blocks = _one_set(
            languages,
            [[number[sound] for sound in row] for row in rows],
            self._aligner.columns(rows),
        )
        return _spelt(next(predictor.words(blocks, np.zeros(1, np.int32), traits)), sounds)

    def _witnesses(self, words: Mapping[str, Word], target: int) -> dict[int, list[str]]:
        if not isinstance(words, Mapping) or not words:
            raise InputError("Give at least one cognate word, as in {'German': 'h a n t'}.")
        given: dict[int, list[str]] = {}
        for name, word in words.items():
            language = self._language(name)
            if language == target:
                raise InputError(f"The word of {name} is to be predicted, so it cannot be given.")
            if language in given:
                raise InputError(f"{name} is given twice. Give one word for each language.")
            if not self.shared_words[language]:
                raise InputError(f"{name} shares no set with the other languages, so says nothing.")
            given[language] = _sounds_in(word, name, self._number)
        return given

    def missing(self, language: int) -> Iterator[Missing]:
        """For a target, in the order of the dataset's sets."""
        sites, wordlist, judgements = self.sites, self.study.wordlist, self.study.aligned
        own, predictor = sites.languages[language], self._predictor(language)
        own_rows = np.flatnonzero(wordlist.language[judgements.form] == own).tolist()
        attested = {judgements.cognateset[row] for row in own_rows}
        is_telling = (self.shared_words > 0) & ~unrelated(wordlist.family)[own, sites.languages]
        telling = np.flatnonzero(is_telling[sites.blocks.language])
        rows = zip(sites.row[telling].tolist(), sites.set_of_row[telling].tolist(), strict=True)
        number = {judgements.cognateset[row]: set_ for row, set_ in rows}
        names = [id_ for id_ in judgements.rows_of_sets if id_ in number and id_ not in attested]
        sets = np.array([number[name] for name in names], np.int32)
        witnesses = ask(sites.blocks, sets, predictor.lessons.target.rating).witnesses
        forms, found = self._forms_by_sound(own), predictor.words(sites.blocks, sets)
        for name, words, best in zip(names, found, witnesses, strict=True):
            predictions = _spelt(words, sites.sounds)
            matches = [list(forms.get(_heard(each.segments), ())) for each in predictions]
            sources = sites.row[best[best >= 0]].tolist()
            yield Missing(wordlist.languages.ids[own], name, predictions, matches, sources)

    def _forms_by_sound(self, language: int) -> dict[tuple[str, ...], dict[str, None]]:
        """The inherited forms of a language, by their sounds and by those of their morphemes."""
        wordlist, judgements = self.study.wordlist, self.study.aligned
        is_own = (wordlist.language == language) & ~self.study.is_loan
        slices = defaultdict(list)
        for row in np.flatnonzero(is_own[judgements.form]).tolist():
            slices[judgements.form[row]].append(judgements.slice[row])
        found: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
        for form in np.flatnonzero(is_own).tolist():
            segments = wordlist.segments_of(form)
            sounds = list(map(sound_name, segments))
            for part in (range(len(sounds)), *marked_morphemes(segments), *slices[form]):
                found[_heard([sounds[place] for place in part])][wordlist.form_ids[form]] = None
        return found


def _heard(sounds: Sequence[str]) -> tuple[str, ...]:
    return tuple(sound for sound in sounds if sound not in (NOTHING, BOUNDARY))


def _sounds_in(word: Word, language: str, known: Container[str]) -> list[str]:
    if isinstance(word, str):
        parts = word.replace("*", "").split()
        # Spaces part segments, or else the words of a phrase.
        is_phrase = len(parts) == 1 or all(
            e not in known and len(segment_ipa(e)) > 1 for e in parts
        )
        word = segment_ipa(" ".join(parts)) if is_phrase else parts
    if not (isinstance(word, Sequence) and all(isinstance(segment, str) for segment in word)):
        raise InputError(f"The word of {language} is neither a text nor a list of segments.")
    sounds = [_as_known(sound, known) for sound in map(sound_name, word) if sound != NOTHING]
    if not 0 < len(_heard(sounds)) <= len(sounds) <= MAX_SEGMENTS:
        raise InputError(f"The word of {language} must have from 1 to {MAX_SEGMENTS} sounds.")
    return sounds


def _as_known(sound: str, known: Container[str]) -> str:
    """A keyboard's g and colon are the IPA's, and a dataset may have either."""
    spellings = (
        sound,
        *(sound.translate(str.maketrans(*each)) for each in (("g:", "ɡː"), ("ɡː", "g:"))),
    )
    return next((each for each in spellings if each in known), sound)


def _one_set(languages: list[int], words: list[list[int]], columns: list[Array]) -> Blocks:
    width = int(max(each[-1] for each in columns)) + 3
    sound = np.zeros((len(words), width), np.int32)
    for row, word, own in zip(sound[:, 1:], words, columns, strict=True):
        row[own] = word
    return Blocks(
        np.array([0, len(words)]),
        np.array([0, width]),
        np.arange(len(words) + 1) * width,
        np.array(languages, np.int32),
        np.ones(len(words), bool),
        sound.ravel(),
    )


def _spelt(words: list[tuple[tuple[int, ...], float]], sounds: list[str]) -> list[Prediction]:
    return [Prediction([sounds[sound] for sound in word], chance) for word, chance in words]
