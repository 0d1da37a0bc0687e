"""How likely each word is to be in the right set."""

import numpy as np

from ..._compute.arrays import Array
from ..._compute.jit import kernel, slots
from .network import ROWS, Network, logistic, predict, scratch_for

DOUBT_BELOW = 0.7
FEATURES = slots(
    "size", "mean_inside", "best_inside", "expected_inside", "rival_mean", "rival_size",
    "expected_in_rival", "best_outside", "expected_outside", "words", "set_mean_inside",
    "set_expected_in_rival", "larger_rival", "expected_share",
)  # fmt: skip


@kernel
def as_if_calibrated(distances: Array, best_threshold: float) -> Array:
    """Another method's distances, bent to resemble ours: its best threshold becomes 0.55."""
    bent = np.empty_like(distances)
    for i in range(len(distances)):
        for j in range(len(distances)):
            far = distances[i, j] * (1 - best_threshold)
            near = (1 - distances[i, j]) * best_threshold
            bent[i, j] = 0.55 * far * far / (0.55 * far * far + 0.45 * near * near)
    return bent


@kernel
def confidence(distances: Array, labels: Array, network: Network) -> tuple[Array, Array]:
    """The confidence and `FEATURES` of a concept's words. A set's label is one of its words."""
    count, at = len(labels), FEATURES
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
        out[at.size], out[at.mean_inside] = np.log(size), inside / size
        out[at.best_inside], out[at.best_outside] = best_inside, best_outside
        out[at.expected_inside], out[at.expected_outside] = np.log(inside), np.log1p(outside)
        out[at.rival_mean], out[at.rival_size] = rival_mean, np.log1p(rival_size)
        out[at.expected_in_rival], out[at.words] = np.log1p(rival), np.log(np.float32(count))
        out[at.larger_rival], out[at.expected_share] = larger_rival, inside / (inside + outside)
        set_inside[own] += out[at.mean_inside] / size
        set_rival[own] += out[at.expected_in_rival] / size
    for word in range(count):
        features[word, at.set_mean_inside] = set_inside[labels[word]]
        features[word, at.set_expected_in_rival] = set_rival[labels[word]]
    sureness = np.empty(count, np.float32)
    predict(network, features, count, scratch_for(network, count), sureness)
    for word in range(count):
        sureness[word] = logistic(sureness[word])
    return sureness, features[:count]
