"""Which of the experts' sets an unjudged word belongs to, if any.

An expert's set can hold words that no longer resemble each other, so the mean distance to it
says too little. A conditional logit weighs that with the nearest member and with what the
language's relatives have. It learns by placing each judged word as if its language were new.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..._compute.arrays import Array
from ...clustering import upgma_labels
from ...data.judgements import UNJUDGED

# For each feature of a word and a set, its weight before anything is learnt.
_FEATURES = {
    "constant": 0.0,
    "log odds of the nearest member": 1.0,
    "log odds of the mean member": 0.0,
    "log odds of the members in related languages": 0.0,
    "log size": 0.0,
    "share of related languages that have it": 0.0,
    "likeness of its closest language": 0.0,
    "likeness of the closest language of all": 0.0,
    "sets for each judged word": 0.0,
    "probability of the nearest member": 0.0,
    "its share of the judged words that clustering puts with the word": 0.0,
    "clustering puts no judged word with the word": 0.0,
}
_CLUSTER_THRESHOLD = 0.55
_RIDGE = 3.0
_KINSHIP_POWER = 8  # leaves weight only on the closest languages
_NEWTON_STEPS, _MOST_HALVINGS = 10, 8
_MOST_CANDIDATES = 8


class Concept(NamedTuple):
    distances: Array
    labels: Array  # each word's expert set, or `UNJUDGED`
    language: Array
    likeness: Array  # of each two words' languages


def _log_odds(probability: Array) -> Array:
    return np.log((probability + 1e-3) / (1.001 - probability))


def _candidates(concept: Concept, placed: Array, hide_language: bool) -> tuple[Array, Array]:
    """For each placed word its nearest sets, or `UNJUDGED` for none, and the features of each."""
    judged = np.flatnonzero(concept.labels != UNJUDGED)
    judged = judged[np.argsort(concept.labels[judged], kind="stable")]
    sets, starts = np.unique(concept.labels[judged], return_index=True)
    cells = np.ix_(placed, judged)
    is_foreign = np.not_equal.outer(concept.language[placed], concept.language[judged])
    visible = is_foreign | (not hide_language)
    probability = (1 - concept.distances[cells]) * visible
    likeness = concept.likeness[cells] * is_foreign
    closest = likeness.max(axis=1, keepdims=True)
    kinship = (likeness / np.maximum(closest, 1e-6)) ** _KINSHIP_POWER + 1e-6 * visible

    def sums(values: Array) -> Array:
        return np.add.reduceat(values, starts, axis=1, dtype=np.float64)

    sizes, kin = sums(visible), sums(kinship)
    nearest = np.maximum.reduceat(probability, starts, axis=1)
    # Clustering also hears the other new words, which may lead to a set or away from all.
    symmetric = np.maximum(concept.distances, concept.distances.T, dtype=np.float32)
    cluster = upgma_labels(np.ascontiguousarray(symmetric), _CLUSTER_THRESHOLD)
    mates = sums(np.equal.outer(cluster[placed], cluster[judged]) & visible)
    all_mates = mates.sum(axis=1, keepdims=True)
    features = np.stack(
        np.broadcast_arrays(
            1,
            _log_odds(nearest),
            _log_odds(sums(probability) / np.maximum(sizes, 1)),
            _log_odds(sums(probability * kinship) / np.maximum(kin, 1e-9)),
            np.log(np.maximum(sizes, 1)),
            kin / np.maximum(kin.sum(axis=1, keepdims=True), 1e-9),
            np.maximum.reduceat(likeness, starts, axis=1),
            closest,
            (sizes > 0).sum(axis=1, keepdims=True)
            / np.maximum(sizes.sum(axis=1, keepdims=True), 1),
            nearest,
            mates / np.maximum(all_mates, 1),
            all_mates == 0,
        ),
        axis=2,
    )
    best = np.argsort(-nearest, axis=1, kind="stable")[:, :_MOST_CANDIDATES]
    spare = (0, _MOST_CANDIDATES - best.shape[1])
    names = np.take_along_axis(np.where(sizes > 0, sets, UNJUDGED), best, axis=1)
    features = np.take_along_axis(features, best[:, :, None], axis=1)
    names = np.pad(names, ((0, 0), spare), constant_values=UNJUDGED)
    return names, np.pad(features, ((0, 0), spare, (0, 0)))


def _odds(sets: Array, features: Array, weights: Array) -> Array:
    """The odds of each candidate against a new set."""
    return np.exp(np.minimum(features @ weights, 600)) * (sets != UNJUDGED)


def learn_weights(concepts: Iterable[Concept]) -> Array:
    start = np.array(list(_FEATURES.values()))
    cases = []
    for concept in concepts:
        placed = np.flatnonzero(concept.labels != UNJUDGED)
        sets, features = _candidates(concept, placed, hide_language=True)
        cases.append((sets, features, sets == concept.labels[placed, None]))
    if not cases:
        return start
    sets, features, is_own = map(np.concatenate, zip(*cases, strict=True))
    flat, weights = features.reshape(-1, len(start)), start
    ridge = _RIDGE * np.eye(len(start))

    def fit(weights: Array) -> float:
        odds, moved = _odds(sets, features, weights), weights - start
        own = (features[is_own] @ weights).sum()
        return float(own - np.log1p(odds.sum(axis=1)).sum() - moved @ ridge @ moved / 2)

    for _ in range(_NEWTON_STEPS):
        odds = _odds(sets, features, weights)
        chance = odds / (1 + odds.sum(axis=1, keepdims=True))
        expected = np.einsum("wc,wcf->wf", chance, features)
        gradient = np.einsum("c,cf->f", (is_own - chance).ravel(), flat) - ridge @ (weights - start)
        curvature = np.einsum("cf,cg->fg", flat * chance.reshape(-1, 1), flat)
        curvature += ridge - np.einsum("wf,wg->fg", expected, expected)
        step, reached = np.linalg.solve(curvature, gradient), fit(weights)
        # A full step can overshoot by far where the experts often disagree with the sounds.
        steps = (weights + step / 2**halvings for halvings in range(_MOST_HALVINGS))
        weights = next((each for each in steps if fit(each) > reached), weights)
    return weights


def place(concept: Concept, weights: Array, threshold: float) -> tuple[Array, Array]:
    """Each word's expert set, or `UNJUDGED` if it needs a new one; and how likely that is."""
    placed = np.flatnonzero(concept.labels == UNJUDGED)
    sets, features = _candidates(concept, placed, hide_language=False)
    odds = _odds(sets, features, weights)
    best = odds.argmax(axis=1)[:, None]
    best_odds = np.take_along_axis(odds, best, axis=1)[:, 0]
    joins = 1 / (1 + best_odds) <= threshold
    labels, chance = concept.labels.copy(), np.ones(len(concept.labels))
    labels[placed] = np.where(joins, np.take_along_axis(sets, best, axis=1)[:, 0], UNJUDGED)
    chance[placed] = np.where(joins, best_odds, 1) / (1 + odds.sum(axis=1))
    return labels, chance
