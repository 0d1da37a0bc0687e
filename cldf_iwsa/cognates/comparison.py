"""A wordlist with the distances between its same-concept words."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from .._compute.arrays import Array
from .._compute.parallel import Workers
from ..clustering import square
from ..data.judgements import UNJUDGED, Judgements
from ..data.wordlist import MAX_LANGUAGES, Wordlist
from ..errors import InputError
from ..methods.calibrated.scorer import prior_scores
from ..methods.registry import REGISTRY, Task
from ..methods.sound_scores import sound_model
from ..model import EDITION, Model, entries_of, shipped_parameters
from ..options import Options
from ..pairwise.information import information_content
from .extension import Given

# These align 2,000 random pairs for each two languages, however few words those have.
MAX_LANGUAGES_WITH_PAIR_MODELS = 1_000


class Encoding:
    """A wordlist's words as a method reads them, and their information content.

    A fitted model's words are learnt from, but are not among `words`.
    """

    def __init__(self, wordlist: Wordlist, options: Options, model: Model | None = None) -> None:
        self.wordlist, self.options, self.method = wordlist, options, REGISTRY[options.method]
        fitted = model.joined_with(wordlist) if model and model.entries else (wordlist, None)
        self._known = fitted[0]
        self.words = self._all_words = self.method.encode(self._known, options.partial, fitted[1])
        self.information = self._all_information = information_content(self.words)
        self._is_own = self.words.spans.form < len(wordlist)
        if not self._is_own.all():
            self.information = self.at_own_words(self.information)
            self.words = self.words.take(self._is_own)

    def at_own_words(self, values: Array) -> Array:
        """Of values for all positions that are learnt from or scored, those in `words`."""
        return values if self._is_own.all() else values[self._is_own[self._all_words.word_at]]


class Comparison(Encoding):
    """Learns from the words, or takes what a `Model` has learnt, and scores every pair."""

    def __init__(
        self, wordlist: Wordlist, options: Options, workers: Workers, model: Model | None = None,
        experts: Judgements | None = None, edition: int = EDITION,
    ) -> None:  # fmt: skip
        _check_languages(wordlist, options)
        super().__init__(wordlist, options, model)
        self.workers, self._model, words = workers, model, self._all_words
        self.parameters = model and model.parameters or shipped_parameters(edition)
        self.given, labels = None, None
        if experts is not None:
            self.given, labels = (
                Given.of(experts, wordlist, self.words),
                np.full(len(words), UNJUDGED),
            )
            labels[self._is_own] = self.given.labels
        # The scorer numbers the model's concepts too.
        self.scorer_concepts = words.concept[self._is_own][self.words.concept_starts[:-1]]
        self._scores = scores = self._sound_scores()
        task = Task(self._known, words, self._all_information, self.parameters, workers, scores)
        self.scorer = self.method.scorer(task, options, labels)
        self._store = self.scorer.score()

    def _sound_scores(self) -> Array | None:
        """The model's, or those of the scorer that was asked for; None for the method's own."""
        words, scorer, seed = self._all_words, self.options.scorer, self.options.seed
        if self._model and self._model.alphabet:
            return self._model.scores_for(words.alphabet)
        if scorer is None or scorer == self.method.own_scorer:
            return None
        prior = prior_scores(words.alphabet, self.parameters.prior)
        return sound_model(scorer, words, self._all_information, prior, seed, self.workers)

    def matrix(self, concept: int, raw: bool = False) -> tuple[Array, Array]:
        """The words of a concept, numbered as in `words`, and the distances between them."""
        place = int(self.scorer_concepts[concept])
        start, stop = self._all_words.concept_starts[place : place + 2].tolist()
        stored = self._store.read(range(place, place + 1))
        matrix = square(stored if raw else self.scorer.distances(stored), stop - start)
        if self.words is self._all_words:
            return np.arange(start, stop), matrix
        own, members = self._is_own[start:stop], self.words.concept_starts[concept : concept + 2]
        return np.arange(*members), np.ascontiguousarray(matrix[np.ix_(own, own)])

    def fitted_model(self) -> Model:
        words, trained = self._all_words, self.scorer.parameters
        entries = entries_of(self._known, np.unique(words.spans.form[words.teaches]).tolist())
        candidates = self.options.pair_candidates
        model = Model(self.options.method, trained, sorted(entries), pair_candidates=candidates)
        return self._with_scores(model) if self.options.scorer or not trained else model

    def starting_model(self) -> Model | None:
        """What it takes to repeat this comparison, beside the words and the options."""
        if not self.options.has_scorer_file or self._model and self._model.alphabet:
            return self._model
        trained = self.parameters if self.scorer.parameters else None
        return self._with_scores(self._model or Model(self.options.method, trained), self._scores)

    def _with_scores(self, model: Model, scores: Array | None = None) -> Model:
        name = self.options.scorer and Path(self.options.scorer).name
        scores = self.scorer.global_scores if scores is None else scores
        return replace(model, alphabet=self.words.alphabet, global_scores=scores, scorer=name)


def _check_languages(wordlist: Wordlist, options: Options) -> None:
    limit = MAX_LANGUAGES_WITH_PAIR_MODELS if options.has_pair_models else MAX_LANGUAGES
    if (found := len(np.unique(wordlist.language[wordlist.usable]))) > limit:
        raise InputError(
            f"The wordlist has {found:,} languages; the limit of the method {options.method} is "
            f"{limit:,}. Select some with --languages."
        )


def require_two_languages(wordlist: Wordlist, name: object) -> None:
    usable = np.unique(wordlist.language[wordlist.usable])
    if len(usable) < 2:
        found = f"only {wordlist.languages.names[usable[0]]}" if len(usable) else "none"
        reasons = "; ".join(dict.fromkeys(wordlist.unjudged.values()))
        raise InputError(
            f"{name}: at least two languages with usable forms are needed, but it has {found}."
            + (f" Forms were left out for: {reasons}." if reasons else "")
        )
