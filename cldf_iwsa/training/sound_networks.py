"""The two neural networks whose embedding layers become sound vectors."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy

from .._compute.arrays import Array
from .._compute.parallel import Workers
from ..alignment.sequences import Sequences
from ..pairwise.pairs import Pairs
from .networks import repeatable
from .schedule import Schedule

EMBEDDING, HIDDEN, BATCH = 64, 128, 128
_NN_EPOCHS, _LEAST_NN_EXAMPLES = 10, 1_000_000
_RNN_EPOCHS, _LEAST_RNN_EXAMPLES = 5, 30_000
MOST_RNN_PAIRS = 120_000


def embed(sequences: Sequences, cognates: Pairs | None, schedule: Schedule) -> Array:
    with repeatable(schedule.seed):
        weights = _predict_neighbours(sequences, schedule)
    with repeatable(schedule.seed):
        return weights if cognates is None else _translate(sequences, cognates, weights, schedule)


def _predict_neighbours(sequences: Sequences, schedule: Schedule) -> Array:
    """Embeddings that tell a segment's previous and next one. Symbol 0 is a word's edge."""
    alphabet, spelt, _ = sequences.spelt
    symbols, places = torch.from_numpy(spelt).long(), torch.from_numpy(np.flatnonzero(spelt))
    embedding = nn.Embedding(len(alphabet), EMBEDDING)
    nn.init.uniform_(embedding.weight, -0.05, 0.05)
    network = nn.Sequential(
        embedding,
        _dense(EMBEDDING, HIDDEN),
        nn.ReLU(),
        nn.Dropout(0.25),
        _dense(HIDDEN, 2 * len(alphabet)),
    )

    def loss(batch: torch.Tensor) -> torch.Tensor:
        at = places[batch]
        neighbours = torch.stack([symbols[at - 1], symbols[at + 1]], dim=1)
        return 2 * cross_entropy(network(symbols[at]).view(-1, len(alphabet)), neighbours.ravel())

    optimiser = torch.optim.SGD(network.parameters(), lr=0.01)
    epochs = schedule.epochs_for(_NN_EPOCHS, len(places), _LEAST_NN_EXAMPLES)
    _fit(loss, optimiser, len(places), epochs, schedule, "Predicting neighbours")
    return embedding.weight.detach().numpy()


def _translate(sequences: Sequences, pairs: Pairs, start: Array, schedule: Schedule) -> Array:
    """The embeddings `start`, trained on in a network that turns a word into its cognate."""
    _, spelt, offsets = sequences.spelt
    random = np.random.default_rng(schedule.seed)
    both_ways = np.hstack([np.stack(pairs), np.stack(pairs[::-1])])
    sources, targets = random.permutation(both_ways, axis=1)[:, :MOST_RNN_PAIRS]
    embedding = nn.Embedding.from_pretrained(torch.tensor(start), freeze=False)
    encoder, decoder = (nn.RNN(EMBEDDING, HIDDEN, batch_first=True) for _ in range(2))
    output = _dense(HIDDEN, len(start))

    def padded(words: Array) -> tuple[torch.Tensor, torch.Tensor]:
        """Each word between two edges, and its length."""
        lengths = sequences.lengths[words]
        steps = np.minimum(np.arange(lengths.max() + 2), lengths[:, None] + 1)
        return torch.from_numpy(spelt[offsets[words, None] + steps]).long(), torch.tensor(lengths)

    def loss(batch: torch.Tensor) -> torch.Tensor:
        source, source_lengths = padded(sources[batch.numpy()])
        target, target_lengths = padded(targets[batch.numpy()])
        states = encoder(embedding(source[:, 1:-1]))[0]
        summary = states[torch.arange(len(batch)), source_lengths - 1]
        decoded = decoder(embedding(target[:, :-1]), summary[None])[0]
        inside = torch.arange(decoded.shape[1]) <= target_lengths[:, None]
        return cross_entropy(output(decoded[inside]), target[:, 1:][inside])

    layers = nn.ModuleList([embedding, encoder, decoder, output])
    optimiser = torch.optim.RMSprop(layers.parameters(), lr=0.001, alpha=0.9, eps=1e-7)
    epochs = schedule.epochs_for(_RNN_EPOCHS, len(sources), _LEAST_RNN_EXAMPLES)
    _fit(loss, optimiser, len(sources), epochs, schedule, "Translating cognates")
    return embedding.weight.detach().numpy()


def _dense(inputs: int, outputs: int) -> nn.Linear:
    """A layer that starts as in Keras, which the paper used."""
    layer = nn.Linear(inputs, outputs)
    nn.init.xavier_uniform_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


def _fit(
    loss: Callable[[torch.Tensor], torch.Tensor], optimiser: torch.optim.Optimizer, examples: int,
    epochs: int, schedule: Schedule, title: str,
) -> None:  # fmt: skip
    def run_epoch(_: int) -> None:
        for batch in torch.randperm(examples).split(BATCH):
            optimiser.zero_grad()
            loss(batch).backward()
            optimiser.step()

    Workers(1, schedule.progress).run(run_epoch, range(epochs), title)
