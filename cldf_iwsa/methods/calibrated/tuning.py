"""The calibrated method, adapted to the judgements that experts made in the same wordlist."""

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

_PRIOR_WEIGHT = 3.0  # in observations
_LEARNING_RATE = 1e-3
_PASSES, _MOST_STEPS = 4, 400
_PAIRS = 20_000
_BATCH = 256
_NEARLY_ALL = 0.85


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


class AdaptingScorer(CalibratedScorer):
    """Learns the family's sound changes, and how finely its experts split, before it scores."""

    def __init__(
        self, wordlist: Wordlist, words: Words, information: Array, parameters: Parameters,
        workers: Workers, global_scores: Array | None, labels: Array, seed: int,
    ) -> None:  # fmt: skip
        self.is_surveyed = surveyed_concepts(words, labels)
        self._lesson = Lesson(
            words, np.where(self.is_surveyed[words.concept], labels, UNJUDGED), _PAIRS, seed
        )
        prior = global_scores
        if prior is None:
            prior = prior_scores(words.alphabet, parameters.prior)
        counts = Lesson(words, labels, _PAIRS, seed).cognate_columns(words, prior)
        # A word that has many cognates is still one observation.
        links = (np.bincount(labels[labels >= 0]) - 1).sum()
        counts *= min(words.lengths.mean() * links / max(counts.sum(), 1), 1)
        scores = updated_scores(prior, counts, _PRIOR_WEIGHT).astype(np.float32)
        scores[0] = scores[:, 0] = prior[0]
        # Counts from judgements look unlike counts from guesses. Networks tuned on the one would
        # misread the other, so judgements are counted only if all languages have their share.
        judged = np.bincount(words.language, labels != UNJUDGED) / np.bincount(words.language)
        counted = labels if judged.min() >= judged.max() / 2 else None
        super().__init__(wordlist, words, information, parameters, workers, scores, counted)

    def score(self) -> PairStore:
        lesson = self._lesson
        self._tune("pair_network", lesson.pair_examples(self)[0])
        logits = self.weigh_all()
        self._tune("graph_network", lesson.graph_examples(self, logits))
        return self.revise_all(logits)

    def _tune(self, name: str, examples: Examples) -> None:
        # Threads only get in each other's way on such small matrix products.
        with threadpool_limits(limits=1):
            tuned: Any = fine_tune(getattr(self.parameters, name), examples, self._lesson.seed)
        self.parameters = replace(self.parameters, **{name: tuned})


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
