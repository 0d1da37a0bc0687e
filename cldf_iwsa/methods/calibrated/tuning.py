"""The calibrated method, adapted to the judgements that experts made in the same wordlist."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from ..._compute.arrays import Array
from ..._compute.parallel import Workers
from ...data.judgements import UNJUDGED
from ...data.wordlist import Wordlist
from ...pairwise.pairs import PairStore
from ...pairwise.words import Words
from .examples import Examples, Lesson, standardisation
from .network import Network
from .parameters import Parameters
from .scorer import CalibratedScorer, prior_scores, updated_scores

_PRIOR_WEIGHT = 1.5  # in observations
_LEARNING_RATE = 1e-3
_PASSES, _MOST_STEPS = 4, 400
_PAIRS = 20_000
_BATCH = 256
_NEARLY_ALL = 0.85
_TYPICAL_SHARE = 0.6  # So many of the words are like the rest, however they were chosen.
_FEWEST_CONCEPTS, _FEWEST_PAIRS = 4, 1_000  # With fewer, passing the trial is mostly luck.


def surveyed_concepts(words: Words, labels: Array) -> Array:
    """For each concept, whether the experts judged nearly all its words in the languages they know.

    Only those show how finely they split. Sets picked out here and there hold no word that was
    found not to be cognate, and would teach that everything is.
    """
    is_judged = labels != UNJUDGED
    judged = np.bincount(words.language, is_judged)
    is_known = (judged >= judged.max() / 4)[words.language]
    expected = np.bincount(words.concept, is_known)
    return (expected > 0) & (
        np.bincount(words.concept, is_judged & is_known) >= _NEARLY_ALL * expected
    )


class _TunedScorer(CalibratedScorer):
    """Learns the family's sound changes, and how finely its experts split, before it scores."""

    def __init__(
        self, wordlist: Wordlist, words: Words, information: Array, parameters: Parameters,
        workers: Workers, global_scores: Array | None, labels: Array | None, seed: int,
    ) -> None:  # fmt: skip
        self._lesson, counted = None, None
        if labels is not None:
            is_surveyed = surveyed_concepts(words, labels)[words.concept]
            self._lesson = Lesson(words, np.where(is_surveyed, labels, UNJUDGED), _PAIRS, seed)
            # A review begins with the hardest concepts, and what holds there holds less elsewhere.
            self._trust = min(float(is_surveyed.mean()) / _TYPICAL_SHARE, 1) ** 0.5
            if global_scores is None:
                global_scores = prior_scores(words.alphabet, parameters.prior)
            global_scores = _with_sound_changes(global_scores, Lesson(words, labels, _PAIRS, seed))
            # Counts from judgements look unlike counts from guesses. Networks tuned on the one
            # would misread the other, so judgements count only if all languages have their share.
            judged = np.bincount(words.language, labels != UNJUDGED) / np.bincount(words.language)
            counted = labels if judged.min() >= judged.max() / 2 else None
        super().__init__(wordlist, words, information, parameters, workers, global_scores, counted)

    def score(self) -> PairStore:
        if not (lesson := self._lesson):
            return super().score()
        self._tune("pair_network", lesson.pair_examples(self)[0], lesson.seed)
        logits = self.weigh_all()
        self._tune("graph_network", lesson.graph_examples(self, logits), lesson.seed)
        # The networks now know whether these experts join a language's near-identical words.
        if odds := self.parameters.variant_odds:
            self.parameters = replace(self.parameters, variant_odds=odds ** (1 - self._trust))
        return self.revise_all(logits)

    def _tune(self, name: str, examples: Examples, seed: int) -> None:
        before = getattr(self.parameters, name)
        # Threads only get in each other's way on such small matrix products.
        with threadpool_limits(limits=1):
            layers = zip(before, fine_tune(before, examples, seed), strict=True)
        tuned: Any = Network(*(old + self._trust * (new - old) for old, new in layers))
        self.parameters = replace(self.parameters, **{name: tuned})


class AdaptingScorer(_TunedScorer):
    """Is tuned to the experts' judgements, unless a trial on those same judgements fails."""

    def __init__(
        self, wordlist: Wordlist, words: Words, information: Array, parameters: Parameters,
        workers: Workers, global_scores: Array | None, labels: Array, seed: int,
    ) -> None:  # fmt: skip
        self.is_surveyed = surveyed_concepts(words, labels)
        task = wordlist, words, information, parameters, workers, global_scores
        concepts = np.flatnonzero(self.is_surveyed)
        sizes = np.bincount(words.concept, labels != UNJUDGED)[concepts]
        pairs = sizes @ (sizes - 1) / 2
        if not pairs or pairs >= _PAIRS:  # Then a trial is impossible, or not worth its time.
            helps = True
        elif len(concepts) < _FEWEST_CONCEPTS or pairs < _FEWEST_PAIRS:
            helps = False
        else:
            helps = _passes_trial(
                lambda shown: _TunedScorer(*task, shown, seed).score(), words, labels, concepts
            )
        super().__init__(*task, labels if helps else None, seed)


def _with_sound_changes(prior: Array, lesson: Lesson) -> Array:
    words, labels = lesson.words, lesson.labels
    counts = lesson.cognate_columns(words, prior)
    # A word that has many cognates is still one observation.
    links = (np.unique(labels[labels >= 0], return_counts=True)[1] - 1).sum()
    counts *= min(words.lengths.mean() * links / max(counts.sum(), 1), 1)
    scores = updated_scores(prior, counts, _PRIOR_WEIGHT).astype(np.float32)
    scores[0] = scores[:, 0] = prior[0]
    return scores


def _passes_trial(
    score: Callable[[Array | None], PairStore], words: Words, labels: Array, concepts: Array
) -> bool:
    """Whether what each half of the concepts teaches helps on the other, by a standard error."""

    def errors(shown: Array | None, tested: Array) -> list[float]:
        store = score(shown)
        return [_squared_error(store, words, labels, concept) for concept in tested.tolist()]

    halves = concepts[::2], concepts[1::2]
    tuned = [errors(np.where(np.isin(words.concept, e), UNJUDGED, labels), e) for e in halves]
    gains = np.array(errors(None, np.concatenate(halves))) - np.concatenate(tuned)
    return bool(gains.mean() > gains.std() / len(gains) ** 0.5)


def _squared_error(store: PairStore, words: Words, labels: Array, concept: int) -> float:
    """Of a concept's judged pairs, on a scale that grows with its words and not with its pairs."""
    own = labels[words.concept_starts[concept] : words.concept_starts[concept + 1]]
    first, second = (own[each] for each in np.triu_indices(len(own), 1))
    errors = store.read(range(concept, concept + 1)) - (first != second)
    return float(np.square(errors[(first != UNJUDGED) & (second != UNJUDGED)]).sum()) / len(own)


def fine_tune(network: Network, examples: Examples, seed: int) -> Network:
    """A few passes of Adam. Few examples make few steps, and so change little."""
    steps = min(_PASSES * len(examples.labels) // _BATCH, _MOST_STEPS)
    if not steps:
        return network
    mean, spread = standardisation(examples.features)
    inputs = (examples.features - mean) / spread
    # The change to the first layer is learnt on standardised inputs, and scaled back at the end.
    start = examples.features @ network.first[:-1] + network.first[-1]
    layers = [np.zeros_like(network.first), network.second.copy(), network.output.copy()]
    moments = [np.zeros((2, *layer.shape), np.float32) for layer in layers]
    random = np.random.default_rng(seed)
    for step in range(1, steps + 1):
        batch = random.integers(len(inputs), size=_BATCH)
        values = [inputs[batch]]
        values.append(np.maximum(start[batch] + values[0] @ layers[0][:-1] + layers[0][-1], 0))
        values.append(np.maximum(values[1] @ layers[1][:-1] + layers[1][-1], 0))
        logits = values[2] @ layers[2][:-1] + layers[2][-1]
        error = ((1 + np.tanh(logits / 2)) / 2 - examples.labels[batch, None]) / _BATCH
        rate = (
            _LEARNING_RATE * (1 - step / (steps + 1)) * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        )
        for layer, value, moment in zip(layers[::-1], values[::-1], moments[::-1], strict=True):
            gradient = np.vstack([value.T @ error, error.sum(axis=0)])
            error = error @ layer[:-1].T * (value > 0)
            moment[0] += 0.1 * (gradient - moment[0])
            moment[1] += 0.001 * (gradient**2 - moment[1])
            layer -= rate * moment[0] / (np.sqrt(moment[1]) + 1e-8)
    change = layers[0][:-1] / spread[:, None]
    first = network.first + np.vstack([change, layers[0][-1] - mean @ change])
    return Network(first, *layers[1:])
