"""From the distances in each concept to its sets, and how sure each word's place is."""

import numpy as np

from .. import clustering
from .._compute.arrays import Array
from .._compute.parallel import Workers
from ..data.judgements import UNJUDGED
from ..methods.calibrated import placement
from ..methods.calibrated.confidence import as_if_calibrated, confidence
from ..methods.calibrated.tuning import AdaptingScorer
from ..options import Options
from ..pairwise.pairs import concept_groups
from .comparison import Comparison
from .extension import constrained


def find_sets(comparison: Comparison, options: Options, workers: Workers) -> tuple[Array, Array]:
    """For each word: the first word of its set, and its confidence."""
    labels = np.full(len(comparison.words), UNJUDGED, np.int64)
    sureness = np.full(len(comparison.words), np.nan)
    network, threshold = comparison.parameters.confidence_network, float(options.cutoff)
    placer = _Placer(comparison, threshold) if comparison.given else None

    def cluster_concepts(concepts: range) -> None:
        for concept in concepts:
            members, matrix = comparison.matrix(concept)
            if placer and placer.has_judgements(members):
                found, sureness[members] = placer.place(concept, members, matrix)
                labels[members] = members[found]
                continue
            if options.cluster == "upgma":
                found = clustering.upgma_labels(matrix, threshold)
            else:
                found = clustering.infomap_labels(matrix, threshold, options.seed)
            labels[members] = members[found]
            if not comparison.method.gives_probabilities:
                matrix = as_if_calibrated(matrix, options.switches.thresholds[0])
            sureness[members] = confidence(matrix, found, network)[0]

    workers.run(cluster_concepts, concept_groups(comparison.words), "Clustering")
    return labels, sureness


class _Placer:
    """Completes the concepts in which experts have judged some words."""

    def __init__(self, comparison: Comparison, threshold: float) -> None:
        assert comparison.given and isinstance(comparison.scorer, AdaptingScorer)
        self._comparison, self._scorer, self._threshold = comparison, comparison.scorer, threshold
        self._labels = comparison.given.labels
        self._is_surveyed = self._scorer.is_surveyed[comparison.scorer_concepts]
        surveyed = map(comparison.matrix, np.flatnonzero(self._is_surveyed).tolist())
        self._weights = placement.learn_weights(
            self._concept(members, matrix)
            for members, matrix in surveyed
            if self.has_judgements(members)
        )

    def has_judgements(self, members: Array) -> bool:
        return bool((self._labels[members] != UNJUDGED).any())

    def place(self, concept: int, members: Array, matrix: Array) -> tuple[Array, Array]:
        labels, chance = self._labels[members], np.ones(len(members))
        is_surveyed = bool(self._is_surveyed[concept])
        if is_surveyed:
            labels, chance = placement.place(
                self._concept(members, matrix), self._weights, self._threshold
            )
        found = clustering.upgma_labels(
            constrained(matrix, labels, closed=is_surveyed), self._threshold
        )
        by_clustering = confidence(matrix, found, self._comparison.parameters.confidence_network)[0]
        was_placed = is_surveyed & (labels != UNJUDGED)
        return found, np.where(was_placed, chance, np.minimum(chance, by_clustering))

    def _concept(self, members: Array, matrix: Array) -> placement.Concept:
        language = self._comparison.words.language[members]
        likeness = self._scorer.likeness(language)
        return placement.Concept(matrix, self._labels[members], language, likeness)
