"""Fitting the small networks, with PyTorch."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from .._compute.arrays import Array, offsets_of, ranges
from ..methods.calibrated.examples import Examples, standardisation
from ..methods.calibrated.network import UNITS, Network
from ..methods.calibrated.parameters import LONGEST

EPOCHS = 4
BATCH = 2048
LEARNING_RATE = 1.2e-2
# Larger networks and weaker decay learn the training families, and do worse on new ones.
WEIGHT_DECAY = 0.25
# On the squares of the datasets' own shifts of the log odds, and their speed of learning.
HABIT_PENALTY, _HABIT_STEP = 0.01, 3
COLUMN_UNITS, PAIR_UNITS = UNITS, 2 * UNITS
_LEAST_STEPS = 600
RANKER_UNITS, RANKER_EPOCHS, RANKER_BATCH = 4 * UNITS, 6, 512
RANKER_RATE, RANKER_DECAY = 6e-3, 0.05
_TYPICAL_COLUMNS = 3.0  # brings sums over columns to the size of the other inputs


class _Scaled:
    def __init__(self, features: Array, unseen: Sequence[int]) -> None:
        self.mean, self.spread = standardisation(features)
        self.spread[list(unseen)] = np.inf
        self.values = torch.from_numpy((features - self.mean) / self.spread)


def _matrix(layer: nn.Module, mean: Array | float = 0, spread: Array | float = 1) -> Array:
    """A layer as `Network` holds it, with the scaling of its inputs folded in."""
    weight, bias = (each.detach().numpy() for each in layer.parameters())
    weight = weight / spread
    return np.ascontiguousarray(
        np.vstack([weight.T, bias - (weight * mean).sum(axis=1)]), np.float32
    )


def _perceptron(inputs: int, units: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, units), nn.ReLU(), nn.Linear(units, UNITS), nn.ReLU(), nn.Linear(UNITS, 1)
    )


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # More are no faster at this size, and change the sums.
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)


def _descend(
    module: nn.Module, logits_of: Callable[[int, int], torch.Tensor], labels: Array,
    weights: Array, datasets: Array,
) -> None:  # fmt: skip
    """Minimise cross-entropy, on batches that are runs of the (already shuffled) examples.

    Each dataset has a shift of its own, which is then thrown away. It takes up how readily its
    authors join words, which the network would otherwise tie to whatever marks that dataset out.
    """
    dataset, habits = (
        torch.from_numpy(datasets),
        torch.zeros(datasets.max() + 1, requires_grad=True),
    )
    targets = torch.from_numpy(labels.astype(np.float32))
    importance = torch.from_numpy((weights / weights.mean()).astype(np.float32))
    batches = max(len(labels) // BATCH, 1)
    epochs = max(EPOCHS, -(-_LEAST_STEPS // batches))
    optimiser = torch.optim.AdamW(module.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    optimiser.add_param_group({"params": [habits], "weight_decay": 0})
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, epochs * batches, pct_start=0.15
    )
    for _ in range(epochs):
        for batch in torch.randperm(batches).tolist():
            start, stop = (each * len(labels) // batches for each in (batch, batch + 1))
            shifts = _HABIT_STEP * (habits - habits.mean())
            logits = logits_of(start, stop)[:, 0] + shifts[dataset[start:stop]]
            loss = HABIT_PENALTY * shifts.square().mean() + binary_cross_entropy_with_logits(
                logits, targets[start:stop], importance[start:stop]
            )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()


def fit_network(
    examples: Examples, datasets: Array, seed: int, unseen: Sequence[int] = ()
) -> Network:
    """`datasets` numbers the one that each example comes from."""
    order = np.random.default_rng(seed).permutation(len(examples.labels))
    inputs = _Scaled(examples.features[order], unseen)
    with repeatable(seed):
        net = _perceptron(inputs.values.shape[1], UNITS)
        labels, weights = examples.labels[order], examples.weights[order]
        _descend(net, lambda a, b: net(inputs.values[a:b]), labels, weights, datasets[order])
    return Network(_matrix(net[0], inputs.mean, inputs.spread), _matrix(net[2]), _matrix(net[4]))


def fit_pair_network(
    examples: Examples, datasets: Array, columns: Array, lengths: Array, seed: int,
    unseen: Sequence[int], unseen_in_columns: Sequence[int],
) -> tuple[Array, Network]:  # fmt: skip
    """The column layer and the pair network together. Each example has `lengths` of `columns`."""
    order = np.random.default_rng(seed).permutation(len(lengths))
    pair_inputs = _Scaled(examples.features[order], unseen)
    column_inputs = _Scaled(
        columns[ranges(offsets_of(lengths)[order], lengths[order])], unseen_in_columns
    )
    offsets = offsets_of(lengths[order]).tolist()
    owner = torch.from_numpy(np.repeat(np.arange(len(order)), lengths[order]))
    units = COLUMN_UNITS
    shrunk = np.minimum(1, LONGEST / lengths[order, None]) / _TYPICAL_COLUMNS
    scales = torch.from_numpy(shrunk.astype(np.float32))
    with repeatable(seed):
        column_layer = nn.Linear(columns.shape[1], units)
        net = _perceptron(pair_inputs.values.shape[1] + units, PAIR_UNITS)

        def logits_of(start: int, stop: int) -> torch.Tensor:
            rows = slice(offsets[start], offsets[stop])
            hidden = column_layer(column_inputs.values[rows]).relu()
            sums = torch.zeros(stop - start, units).index_add_(0, owner[rows] - start, hidden)
            inputs = pair_inputs.values[start:stop], sums * scales[start:stop]
            return net(torch.cat(inputs, dim=1))

        both = nn.ModuleList([column_layer, net])
        _descend(both, logits_of, examples.labels[order], examples.weights[order], datasets[order])
    mean = np.pad(pair_inputs.mean, (0, units))
    spread = np.pad(pair_inputs.spread, (0, units), constant_values=_TYPICAL_COLUMNS)
    network = Network(_matrix(net[0], mean, spread), _matrix(net[2]), _matrix(net[4]))
    return _matrix(column_layer, column_inputs.mean, column_inputs.spread), network


def fit_ranker(features: Array, counts: Array, right: Array, seed: int) -> Network:
    """A network whose outputs are a softmax's logits. Each example has `counts` of the rows."""
    order = np.random.default_rng(seed).permutation(len(counts))
    rows = ranges(offsets_of(counts)[order], counts[order])
    inputs = _Scaled(features[rows].astype(np.float32), ())
    offsets, targets = offsets_of(counts[order]).tolist(), torch.from_numpy(right[order])
    is_choice = torch.from_numpy(np.arange(counts.max()) < counts[order, None])
    batches = max(len(counts) // RANKER_BATCH, 1)
    with repeatable(seed):
        net = _perceptron(features.shape[1], RANKER_UNITS)
        optimiser = torch.optim.AdamW(net.parameters(), weight_decay=RANKER_DECAY, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, RANKER_RATE, RANKER_EPOCHS * batches, pct_start=0.15
        )
        for _ in range(RANKER_EPOCHS):
            for batch in torch.randperm(batches).tolist():
                start, stop = (each * len(counts) // batches for each in (batch, batch + 1))
                logits = torch.full(is_choice[start:stop].shape, -torch.inf).masked_scatter(
                    is_choice[start:stop], net(inputs.values[offsets[start] : offsets[stop]])
                )
                optimiser.zero_grad()
                cross_entropy(logits, targets[start:stop]).backward()
                optimiser.step()
                schedule.step()
    return Network(_matrix(net[0], inputs.mean, inputs.spread), _matrix(net[2]), _matrix(net[4]))
