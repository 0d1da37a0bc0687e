"""What the calibrated method has learnt from experts' judgements."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..._compute.arrays import Array
from . import confidence, evidence, graph, positions
from .network import UNITS, Network

_NETWORKS = ("pair_network", "graph_network", "confidence_network")
LONGEST = 12.0
# Where later features go among the rows of a matrix of format 1, and how many go there.
_SINCE_FORMAT_1 = {
    "column_layer": [8] * 4 + [22],
    "pair_network.first": [15] * 7,
    "graph_network.first": [33] * 4,
}
_SETTINGS_OF_FORMAT_1 = (1e6, 0)


@dataclass(frozen=True, eq=False)
class Parameters:
    prior: Array  # log odds that two of `positions.CLASSES` face each other in cognates
    column_layer: Array
    pair_network: Network
    graph_network: Network
    confidence_network: Network
    provenance: Mapping[str, Any] = field(default_factory=dict)  # training data and credits
    longest: float = LONGEST  # columns; the networks see longer alignments shrunk to this
    # Variants within a language share a set even at odds so many times lower; with 0, none must.
    variant_odds: float = 25.0

    @classmethod
    def untrained(cls, prior: Array) -> Parameters:
        return cls(
            prior,
            np.zeros((len(evidence.COLUMN_FEATURES) + 1, UNITS), np.float32),
            Network.blank(len(evidence.PAIR_FEATURES) + UNITS),
            Network.blank(len(graph.FEATURES)),
            Network.blank(len(confidence.FEATURES)),
        )

    def arrays(self) -> dict[str, Array]:
        layers = {
            f"{name}.{layer}": matrix
            for name in _NETWORKS
            for layer, matrix in getattr(self, name)._asdict().items()
        }
        others = {"prior": self.prior, "settings": np.array([self.longest, self.variant_odds])}
        return {**others, "column_layer": self.column_layer, **layers}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], provenance: Mapping[str, Any]) -> Parameters:
        """The reverse of `arrays`. Kernels trust these shapes, so a wrong one raises ValueError."""
        if "settings" not in arrays:  # Format 1, whose networks give later features no weight.
            arrays = {**arrays, "settings": np.array(_SETTINGS_OF_FORMAT_1)} | {
                name: np.insert(arrays[name], rows, 0, axis=0)
                for name, rows in _SINCE_FORMAT_1.items()
            }
        prior, columns = (arrays[name].astype(np.float32) for name in ("prior", "column_layer"))
        pair, graph_, sure = (
            Network(*(arrays[f"{name}.{layer}"].astype(np.float32) for layer in Network._fields))
            for name in _NETWORKS
        )
        (rows, units), (longest, variant_odds) = columns.shape, map(float, arrays["settings"])
        if not (
            prior.shape == (len(positions.CLASSES),) * 2
            and np.abs(prior).max() < 100
            and longest >= 1
            and variant_odds >= 0
            and (rows, units % UNITS) == (len(evidence.COLUMN_FEATURES) + 1, 0)
            and pair.fits(len(evidence.PAIR_FEATURES) + units)
            and graph_.fits(len(graph.FEATURES))
            and sure.fits(len(confidence.FEATURES))
        ):
            raise ValueError("its arrays have the wrong shapes")
        return cls(prior, columns, pair, graph_, sure, provenance, longest, variant_odds)
