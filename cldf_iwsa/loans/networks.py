"""The trained networks that turn the evidence for a loan into its probability."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .._compute.arrays import Array
from .._compute.jit import kernel
from ..formats.files.archive import read_archive, write_archive
from ..methods.calibrated.network import ROWS, Network, copy_rows, predict, scratch_for
from ..methods.sound_scores import MODELS
from .evidence import Features

SHIPPED, _KIND = MODELS / "loans.zip", "loan model"
_BLOCK = 64


class LoanNetworks(NamedTuple):
    links: Network
    first_look: Network  # at a donor's suspects
    second_look: Network  # once the first has shown which of their sounds are foreign

    def save(self, path: Path, about: dict[str, Any]) -> None:
        arrays = {
            f"{name}.{layer}": matrix
            for name, network in self._asdict().items()
            for layer, matrix in network._asdict().items()
        }
        write_archive(path, _KIND, about, arrays, force=True)


@cache
def shipped_networks() -> LoanNetworks:
    arrays = read_archive(SHIPPED, _KIND)[1]
    layers = ([arrays[f"{name}.{n}"] for n in Network._fields] for name in LoanNetworks._fields)
    return LoanNetworks(*(Network(*each) for each in layers))


def as_inputs(features: Features) -> Array:
    return np.stack([features[name] for name in sorted(features)], axis=1, dtype=np.float32)


def probabilities(network: Network, features: Features) -> Array:
    assert network.fits(len(features)), "The features have changed. Train the networks again."
    return (1 + np.tanh(_log_odds(network, as_inputs(features)).astype(float) / 2)) / 2


@kernel
def _log_odds(network: Network, inputs: Array) -> Array:
    logits, scratch = np.empty(len(inputs), np.float32), scratch_for(network, _BLOCK)
    block = np.zeros((_BLOCK + ROWS, inputs.shape[1]), np.float32)
    for start in range(0, len(inputs), _BLOCK):
        rows = min(_BLOCK, len(inputs) - start)
        copy_rows(block, 0, inputs[start:], rows)
        predict(network, block, rows, scratch, logits[start:])
    return logits
