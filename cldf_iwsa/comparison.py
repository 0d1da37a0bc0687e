"""A wordlist with the distances between its same-concept words."""

import numpy as np

from . import sounds
from .arrays import Array
from .calibrated.scorer import CalibratedScorer
from .clustering import square
from .information import information_content
from .model import Model, shipped_parameters
from .morphemes import morpheme_spans
from .options import CALIBRATED, Options
from .parallel import Workers
from .scoring.correspondences import PaperScorer
from .wordlist import Wordlist
from .words import encode


class Comparison:
    """Learns from the words, or takes what a `Model` has learnt, and scores every pair."""

    def __init__(
        self, wordlist: Wordlist, options: Options, workers: Workers, model: Model | None = None
    ) -> None:
        self.wordlist, self.options = wordlist, options
        self.parameters = model and model.parameters or shipped_parameters()
        fitted = model if model and model.entries else None
        # The wordlist's own forms come first here; the model's follow, and are never judged.
        self.known, teaches = fitted.joined_with(wordlist) if fitted else (wordlist, None)
        is_calibrated = options.method == CALIBRATED
        spell = sounds.detailed_symbols if is_calibrated else sounds.simplified_symbols
        spans = morpheme_spans(self.known) if options.partial else None
        self.words = words = encode(self.known, spell, spans, teaches)
        self.information = information_content(words)
        self.scorer: CalibratedScorer | PaperScorer
        if is_calibrated:
            self.scorer = CalibratedScorer(
                self.known, words, self.information, self.parameters, workers
            )
        else:
            scores = fitted.scores_for(words.alphabet) if fitted else None
            self.scorer = PaperScorer(words, self.information, options, workers, scores)
        self._store = self.scorer.score()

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
        if self.options.method == CALIBRATED:
            return Model(CALIBRATED, self.parameters, entries)
        return Model(
            self.options.method, None, entries, self.words.alphabet, self.scorer.global_scores
        )
