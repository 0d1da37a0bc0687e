"""Small neural networks, run inside kernels."""

from typing import NamedTuple

import numpy as np

from ..._compute.arrays import Array
from ..._compute.jit import helper, inner_loop
from ..._compute.lanes import HAS_MANY_REGISTERS, LANES, floats, load, maximum, store, total

# `layer` works on blocks of this many rows and units; arrays are padded to match.
ROWS, UNITS = 4, 2 * LANES


class Network(NamedTuple):
    """Two hidden layers and one output. Each matrix has its bias as its last row."""

    first: Array
    second: Array
    output: Array

    @classmethod
    def blank(cls, inputs: int) -> Network:
        shapes = ((inputs + 1, UNITS), (UNITS + 1, UNITS), (UNITS + 1, 1))
        return cls(*(np.zeros(shape, np.float32) for shape in shapes))

    def fits(self, inputs: int) -> bool:
        for matrix in self[:2]:
            if matrix.ndim != 2 or len(matrix) != inputs + 1 or matrix.shape[1] % UNITS:
                return False
            inputs = matrix.shape[1]
        return self.output.shape == (inputs + 1, 1)


@inner_loop
def layer(inputs: Array, rows: int, weights: Array, outputs: Array) -> None:
    """`outputs = relu(inputs @ weights + bias)` for the first rows."""
    width, units = weights.shape[0] - 1, weights.shape[1]
    stride = outputs.shape[1]
    for row in range(0, rows, ROWS):
        for unit in range(0, units, UNITS if HAS_MANY_REGISTERS else LANES):
            # The sums stay in registers, so each weight that is loaded is used four times.
            # Where eight would not fit, the second four are not stored, and so never computed.
            a0 = b0 = c0 = d0 = load(weights, width * units + unit)
            a1 = b1 = c1 = d1 = load(weights, width * units + unit + LANES)
            for feature in range(width):
                low = load(weights, feature * units + unit)
                high = load(weights, feature * units + unit + LANES)
                a, b = inputs[np.uint64(row), feature], inputs[np.uint64(row + 1), feature]
                c, d = inputs[np.uint64(row + 2), feature], inputs[np.uint64(row + 3), feature]
                a0, a1, b0, b1 = a0 + low * a, a1 + high * a, b0 + low * b, b1 + high * b
                c0, c1, d0, d1 = c0 + low * c, c1 + high * c, d0 + low * d, d1 + high * d
            place = row * stride + unit
            for low, high in ((a0, a1), (b0, b1), (c0, c1), (d0, d1)):
                store(outputs, place, maximum(low, 0))
                if HAS_MANY_REGISTERS:
                    store(outputs, place + LANES, maximum(high, 0))
                place += stride


@helper
def scratch_for(network: Network, rows: int) -> tuple[Array, Array]:
    hidden = np.empty((rows + ROWS, network.first.shape[1]), np.float32)
    return hidden, np.empty((rows + ROWS, network.second.shape[1]), np.float32)


@inner_loop
def predict(
    network: Network, inputs: Array, rows: int, scratch: tuple[Array, Array], logits: Array
) -> None:
    """The log odds for the first rows of `inputs`."""
    layer(inputs, rows, network.first, scratch[0])
    layer(scratch[0], rows, network.second, scratch[1])
    units = network.second.shape[1]
    for row in range(rows):
        sums = floats(0)
        for unit in range(0, units, LANES):
            sums += load(scratch[1], row * units + unit) * load(network.output, unit)
        logits[row] = total(sums) + network.output[units, 0]


@helper
def logistic(logit: float) -> np.float32:
    return np.float32(1) / (np.float32(1) + np.exp(-np.float32(logit)))


@inner_loop
def copy_rows(target: Array, row: int, source: Array, rows: int) -> None:
    for offset in range(rows):
        for feature in range(source.shape[1]):
            target[row + offset, feature] = source[offset, feature]
