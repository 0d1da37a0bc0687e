"""What every method offers, and the table of all methods. `options.METHODS` has their names."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from .._compute.arrays import Array
from .._compute.parallel import Workers
from ..data.morphemes import morpheme_spans
from ..data.wordlist import Wordlist, unrelated
from ..options import CALIBRATED, METHODS, Options
from ..pairwise.pairs import PairStore, Tile
from ..pairwise.words import Speller, Words, encode
from ..phonetics import sounds
from .calibrated.parameters import Parameters
from .calibrated.scorer import CalibratedScorer
from .calibrated.tuning import AdaptingScorer
from .paper import PaperScorer


class PairScorer(Protocol):
    words: Words
    global_scores: Array  # for each two symbols of the words' alphabet

    @property
    def parameters(self) -> Parameters | None:
        """What it learnt from experts' judgements, if anything."""

    def score(self) -> PairStore:
        """A value for each pair of words of one concept; the lower, the more alike."""

    def distances(self, stored: Array) -> Array:
        """From those values to the scale from 0 to 1 that thresholds are on."""

    def tile_scores(self, tile: Tile) -> Array:
        """The sound scores of some pairs of languages, as `Layout.for_tile` lays them out."""


class Task(NamedTuple):
    wordlist: Wordlist
    words: Words
    information: Array
    parameters: Parameters
    workers: Workers
    global_scores: Array | None  # in place of the method's own


class Method(NamedTuple):
    spell: Speller
    scorer: Callable[[Task, Options, Array | None], PairScorer]  # the last: experts' labels
    gives_probabilities: bool = False
    own_scorer: str | None = None  # the `--scorer` that changes nothing
    learns_from_lone_words: bool = True  # those for a concept that no other language has

    def encode(self, wordlist: Wordlist, partial: bool, teaches: Array | None = None) -> Words:
        if not self.learns_from_lone_words:
            is_compared = np.bincount(wordlist.compared, minlength=len(wordlist)) > 0
            teaches = is_compared if teaches is None else teaches & is_compared
        return encode(wordlist, self.spell, morpheme_spans(wordlist) if partial else None, teaches)


def _calibrated(task: Task, options: Options, labels: Array | None) -> PairScorer:
    if labels is None:
        scorer = CalibratedScorer(*task)
    else:
        scorer = AdaptingScorer(*task, labels, options.seed)
    if not options.across_families:
        wordlist, languages = task.wordlist, task.words.languages
        is_donor = wordlist.languages.chosen(options.donors or [], "language")[languages]
        scorer.strangers = unrelated(wordlist.family[languages]) & ~is_donor & ~is_donor[:, None]
    return scorer


def _paper(task: Task, options: Options, _: Array | None) -> PairScorer:
    return PaperScorer(task.words, task.information, options, task.workers, task.global_scores)


REGISTRY = {
    **dict.fromkeys(METHODS, Method(sounds.simplified_symbols, _paper, own_scorer="iwdsc")),
    CALIBRATED: Method(sounds.detailed_symbols, _calibrated, True, learns_from_lone_words=False),
}
