"""How likely each word is to be in the right set."""

import numpy as np

from ..._compute.arrays import Array
from ..._compute.jit import kernel
from .network import ROWS, Network, logistic, predict, scratch_for

DOUBT_BELOW = 0.7
FEATURES = (
    "size", "mean inside", "best inside", "expected inside", "mean of the rival",
    "size of the rival", "expected in the rival", "best outside", "expected outside", "words",
    "set's mean inside", "set's expected in a rival", "larger rival", "share of the expected",
)  # fmt: skip


@kernel
def as_if_calibrated(distances: Array, best_threshold: float) -> Array:
    """Another method's distances, bent to resemble ours: its best threshold becomes 0.55."""
    bent = np.empty_like(distances)
    for i in range(len(distances)):
        for j in range(len(distances)):
            far, near = (
                distances[i, j] * (1 - best_threshold),
                (1 - distances[i, j]) * best_threshold,
            )
            bent[i, j] = 0.55 * far * far / (0.55 * far * far + 0.45 * near * near)
    return bent


@kernel
def confidence(distances: Array, labels: Array, network: Network) -> tuple[Array, Array]:
    """The confidence and `FEATURES` of a concept's words. A set's label is one of its words."""
    count = len(labels)
    features = np.zeros((count + ROWS, len(FEATURES)), np.float32)
    sizes, expected = np.zeros(count, np.float32), np.zeros(count, np.float32)
    set_inside, set_rival = np.zeros(count, np.float32), np.zeros(count, np.float32)
    for word in range(count):
        sizes[labels[word]] += 1
    for word in range(count):
        own, size = labels[word], sizes[labels[word]]
        best_inside = best_outside = np.float32(0)
        for other in range(count):
            probability = np.float32(1) - distances[word, other]
            expected[labels[other]] += probability
            if labels[other] != own:
                best_outside = max(best_outside, probability)
            elif other != word:
                best_inside = max(best_inside, probability)
        inside, outside = expected[own], np.float32(0)
        rival = rival_size = larger_rival = rival_mean = np.float32(0)
        for label in range(count):
            if sizes[label] and label != own:
                mean = expected[label] / sizes[label]
                outside += expected[label]
                rival_mean = max(rival_mean, mean)
                larger_rival = max(larger_rival, mean * (sizes[label] >= size))
                if expected[label] > rival:
                    rival, rival_size = expected[label], sizes[label]
            expected[label] = 0
        out = features[word]
        out[0], out[1], out[2], out[3] = np.log(size), inside / size, best_inside, np.log(inside)
        out[4], out[5], out[6] = rival_mean, np.log1p(rival_size), np.log1p(rival)
        out[7], out[8], out[9] = best_outside, np.log1p(outside), np.log(np.float32(count))
        out[12], out[13] = larger_rival, inside / (inside + outside)
        set_inside[own] += out[1] / size
        set_rival[own] += out[6] / size
    for word in range(count):
        features[word, 10], features[word, 11] = set_inside[labels[word]], set_rival[labels[word]]
    sureness = np.empty(count, np.float32)
    predict(network, features, count, scratch_for(network, count), sureness)
    for word in range(count):
        sureness[word] = logistic(sureness[word])
    return sureness, features[:count]
