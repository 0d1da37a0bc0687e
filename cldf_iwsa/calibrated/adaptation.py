"""The calibrated method, adapted to the judgements that experts made in the same wordlist."""

from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..pairs import PairStore
from ..parallel import Workers
from ..wordlist import Wordlist
from ..words import Words
from .examples import Examples, Lesson, standardisation
from .network import Network
from .parameters import Parameters
from .scorer import CalibratedScorer, prior_scores, updated_scores

X = dict(lr=1e-3, ep=4, prior=3.0, pair=1, graph=1, most=400)
_PAIRS = 20_000
_BATCH = 256


class AdaptingScorer(CalibratedScorer):
    """Learns the family's sound changes, and how finely its experts split, before it scores."""

    def __init__(
        self, wordlist: Wordlist, words: Words, information: Array, parameters: Parameters,
        workers: Workers, global_scores: Array | None, labels: Array, seed: int,
    ) -> None:  # fmt: skip
        self._lesson = Lesson(words, labels, _PAIRS, seed)
        prior = (
            prior_scores(words.alphabet, parameters.prior)
            if global_scores is None
            else global_scores
        )
        counts = self._lesson.cognate_columns(words, prior)
        # A word that has many cognates is still one observation.
        links = (np.bincount(labels[labels >= 0]) - 1).sum()
        counts *= min(words.lengths.mean() * links / max(counts.sum(), 1), 1)
        scores = updated_scores(prior, counts, X["prior"]).astype(np.float32)
        scores[0] = scores[:, 0] = prior[0]
        super().__init__(wordlist, words, information, parameters, workers, scores, labels)

    def score(self) -> PairStore:
        lesson = self._lesson
        network = fine_tune(
            self.parameters.pair_network, lesson.pair_examples(self)[0], lesson.seed
        )
        self.parameters = replace(self.parameters, pair_network=network)
        logits = self.weigh_all()
        network = fine_tune(
            self.parameters.graph_network, lesson.graph_examples(self, logits), lesson.seed
        )
        self.parameters = replace(self.parameters, graph_network=network)
        return self.revise_all(logits)


def fine_tune(network: Network, examples: Examples, seed: int) -> Network:
    """A few passes of Adam. Few examples make few steps, and so leave the network much as it was."""
    steps = min(X["ep"] * len(examples.labels) // _BATCH, X["most"])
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
        rate = X["lr"] * (1 - step / (steps + 1)) * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        for layer, value, moment in zip(layers[::-1], values[::-1], moments[::-1], strict=True):
            gradient = np.vstack([value.T @ error, error.sum(axis=0)])
            error = error @ layer[:-1].T * (value > 0)
            moment[0] += 0.1 * (gradient - moment[0])
            moment[1] += 0.001 * (gradient**2 - moment[1])
            layer -= rate * moment[0] / (np.sqrt(moment[1]) + 1e-8)
    change = layers[0][:-1] / spread[:, None]
    first = network.first + np.vstack([change, layers[0][-1] - mean @ change])
    return Network(first, *layers[1:])
