"""A wordlist with the distances between its same-concept words."""

import numpy as np

from .._compute.arrays import Array
from .._compute.parallel import Workers
from ..clustering import square
from ..data.judgements import Judgements
from ..data.morphemes import morpheme_spans
from ..data.wordlist import Wordlist
from ..methods.calibrated.scorer import CalibratedScorer, prior_scores
from ..methods.calibrated.tuning import AdaptingScorer
from ..methods.paper import PaperScorer
from ..model import Model, shipped_parameters
from ..options import CALIBRATED, Options
from ..pairwise.information import information_content
from ..pairwise.words import Words, encode
from ..phonetics import sounds
from .extension import Given


def encode_for(wordlist: Wordlist, options: Options, teaches: Array | None = None) -> Words:
    """The words, spelt as the method reads them."""
    spans = morpheme_spans(wordlist) if options.partial else None
    if options.method != CALIBRATED:
        return encode(wordlist, sounds.simplified_symbols, spans, teaches)
    # A form that no other language has a word for must not sway the rest.
    is_compared = np.zeros(len(wordlist), bool)
    is_compared[wordlist.compared] = True
    teaches = is_compared if teaches is None else teaches & is_compared
    return encode(wordlist, sounds.detailed_symbols, spans, teaches)


class Comparison:
    """Learns from the words, or takes what a `Model` has learnt, and scores every pair."""

    def __init__(
        self, wordlist: Wordlist, options: Options, workers: Workers, model: Model | None = None,
        experts: Judgements | None = None,
    ) -> None:  # fmt: skip
        self.wordlist, self.options, self.workers = wordlist, options, workers
        self.parameters = parameters = model and model.parameters or shipped_parameters()
        fitted = model if model and model.entries else None
        # The wordlist's own forms come first here; the model's follow, and are never judged.
        self.known, teaches = fitted.joined_with(wordlist) if fitted else (wordlist, None)
        self.words = words = encode_for(self.known, options, teaches)
        self.information = information = information_content(words)
        self.given = None if experts is None else Given.of(experts, wordlist, words)
        scores = (
            fitted.scores_for(words.alphabet) if fitted and fitted.alphabet else self._sound_model()
        )
        self.scorer: CalibratedScorer | PaperScorer
        if options.method != CALIBRATED:
            self.scorer = PaperScorer(words, information, options, workers, scores)
        elif self.given is None:
            self.scorer = CalibratedScorer(
                self.known, words, information, parameters, workers, scores
            )
        else:
            self.scorer = AdaptingScorer(
                self.known,
                words,
                information,
                parameters,
                workers,
                scores,
                self.given.labels,
                options.seed,
            )
        self._store = self.scorer.score()

    def _sound_model(self) -> Array | None:
        """The scores of the scorer that was asked for, if it is not the method's own."""
        options = self.options
        if not options.scorer or options.scorer == "iwdsc" and options.method != CALIBRATED:
            return None
        from ..methods.sound_scores import sound_model

        prior = prior_scores(self.words.alphabet, self.parameters.prior)
        return sound_model(
            options.scorer, self.words, self.information, prior, options.seed, self.workers
        )

    def matrix(self, concept: int, raw: bool = False) -> tuple[Array, Array]:
        """The words of a concept, numbered as in `words`, and the distances between them."""
        start, stop = self.words.concept_starts[concept : concept + 2].tolist()
        stored = self._store.read(range(concept, concept + 1))
        matrix = square(stored if raw else self.scorer.distances(stored), stop - start)
        members = np.arange(start, stop)
        if self.known is not self.wordlist:
            judged = self.words.spans.form[members] < len(self.wordlist)
            return members[judged], np.ascontiguousarray(matrix[np.ix_(judged, judged)])
        return members, matrix

    def fitted_model(self) -> Model:
        entries = Model.entries_of(self.known, self.words)
        if isinstance(self.scorer, CalibratedScorer):
            return Model(CALIBRATED, self.scorer.parameters, entries)
        return Model(
            self.options.method, None, entries, self.words.alphabet, self.scorer.global_scores
        )
