"""A wordlist with the distances between its same-concept words."""

import numpy as np

from . import sounds
from .arrays import Array
from .clustering import square
from .information import information_content
from .model import Model
from .options import Options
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
        # The wordlist's own forms come first here; the model's follow, and are never judged.
        self.known, teaches = model.joined_with(wordlist) if model else (wordlist, None)
        self.words = encode(self.known, sounds.simplified_symbols, teaches=teaches)
        self.information = information_content(self.words)
        global_scores = model.scores_for(self.words.alphabet) if model else None
        self.scorer = PaperScorer(self.words, self.information, options, workers, global_scores)
        self._store = self.scorer.score()

    def matrix(self, concept: int, raw: bool = False) -> tuple[Array, Array]:
        """The words of a concept, numbered as in `words`, and the distances between them."""
        start, stop = self.words.concept_starts[concept : concept + 2].tolist()
        stored = self._store.read(concept)
        matrix = square(stored if raw else self.scorer.distances(stored), stop - start)
        members = np.arange(start, stop)
        if self.known is not self.wordlist:
            judged = self.words.spans.form[members] < len(self.wordlist)
            return members[judged], np.ascontiguousarray(matrix[np.ix_(judged, judged)])
        return members, matrix

    def fitted_model(self) -> Model:
        return Model.fitted(self.options.method, self.known, self.words, self.scorer.global_scores)
