"""From the distances in each concept to its sets, and how sure each word's place is."""

from collections.abc import Callable

import numpy as np

from .. import clustering
from .._compute.arrays import Array
from .._compute.parallel import Workers
from ..data.judgements import UNJUDGED
from ..data.wordlist import Wordlist
from ..formats.names import distinct_identifiers
from ..methods.calibrated import placement
from ..methods.calibrated.confidence import as_if_calibrated, confidence
from ..methods.calibrated.tuning import AdaptingScorer
from ..options import Options
from ..pairwise.pairs import concept_groups
from ..pairwise.words import Words
from .comparison import Comparison
from .extension import constrained
from .families import Descent
from .variants import Spelling, first_variants


def find_sets(
    comparison: Comparison, options: Options, workers: Workers, descent: Descent | None = None
) -> tuple[Array, Array]:
    """For each word: the first word of its set, and its confidence."""
    labels = np.full(len(comparison.words), UNJUDGED, np.int64)
    sureness = np.full(len(comparison.words), np.nan)
    network, threshold = comparison.parameters.confidence_network, float(options.cutoff)
    placer = _Placer(comparison, threshold) if comparison.given else None
    variants = _variant_finder(comparison, threshold)
    is_given = (comparison.given.labels if comparison.given else labels) != UNJUDGED
    # Otherwise a distance of 1 is enough to keep words apart.
    may_cross = bool(placer) or threshold >= 1 or descent and descent.has_bridges

    def cluster_concepts(concepts: range) -> None:
        for concept in concepts:
            members, matrix = comparison.matrix(concept)
            if descent:
                matrix[descent.of(members).apart()] = 1
            first = variants(members, matrix)
            is_placed = placer and placer.has_judgements(members)
            if placer and is_placed:
                found, sureness[members] = placer.place(concept, members, matrix, first)
            elif options.cluster == "upgma":
                found = clustering.upgma_labels(_tied(matrix, first), threshold)
            else:
                found = clustering.infomap_labels(_tied(matrix, first), threshold, options.seed)
                found = _by_first_word(found[first])
            if descent and may_cross:
                found = _by_first_word(descent.of(members).parted(found, matrix, is_given[members]))
            labels[members] = members[found]
            if not comparison.method.gives_probabilities:
                matrix = as_if_calibrated(matrix, options.switches.thresholds[0])
            if not is_placed:
                sureness[members] = confidence(matrix, found, network)[0]

    workers.run(cluster_concepts, concept_groups(comparison.words), "Clustering")
    return labels, sureness


def group_ids(wordlist: Wordlist, words: Words, labels: Array, joint: str = "-") -> list[str]:
    """`hand-1`, `hand-2` and so on, from the largest group of a concept to the smallest."""
    sets, set_of_row, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    concept = wordlist.concept[words.spans.form[sets]]
    order = np.lexsort((-sizes, concept))
    number = np.empty(len(sets), np.int64)
    number[order] = np.arange(len(sets)) - np.searchsorted(concept[order], concept[order]) + 1
    stems = distinct_identifiers(wordlist.concepts.ids, "concept")
    ids = [f"{stems[c]}{joint}{n}" for c, n in zip(concept.tolist(), number.tolist(), strict=True)]
    return list(map(ids.__getitem__, set_of_row.tolist()))


def _variant_finder(comparison: Comparison, threshold: float) -> Callable[[Array, Array], Array]:
    """From a concept's words and distances to the first word whose set each must share."""
    words, trained = comparison.words, comparison.scorer.parameters
    if not (trained and trained.variant_odds):
        return lambda members, _: np.arange(len(members))
    odds, spelling = threshold * trained.variant_odds, Spelling.of(comparison.wordlist)
    # Morphemes are too short to be told from others by one sound.
    limit = 0.0 if comparison.options.partial else odds / (odds + 1 - threshold)

    def find(members: Array, matrix: Array) -> Array:
        spans = words.spans.start[members], words.spans.stop[members]
        return first_variants(matrix, limit, words.language[members], spelling, *spans)

    return find


def _tied(matrix: Array, first: Array) -> Array:
    """Distances under which variants are nearer than any other words."""
    if (first == np.arange(len(first))).all():
        return matrix
    return np.where(np.equal.outer(first, first), np.float32(-1), matrix)


def _by_first_word(labels: Array) -> Array:
    _, first, number = np.unique(labels, return_index=True, return_inverse=True)
    return first[number].astype(np.int32)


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

    def place(
        self, concept: int, members: Array, matrix: Array, first: Array
    ) -> tuple[Array, Array]:
        given = self._labels[members]
        labels, chance = given, np.ones(len(members))
        is_surveyed = bool(self._is_surveyed[concept])
        if is_surveyed:
            labels, chance = placement.place(
                self._concept(members, matrix), self._weights, self._threshold
            )
        # A new word follows its nearest judged variant, or else the first that was placed.
        rank = np.where(given == UNJUDGED, 2 + np.arange(len(given)), matrix)
        is_guide = np.equal.outer(first, first) & (labels != UNJUDGED)
        guide = np.where(is_guide, rank, np.inf).argmin(axis=1)
        labels = np.where((given == UNJUDGED) & is_guide.any(axis=1), labels[guide], labels)
        found = clustering.upgma_labels(
            constrained(_tied(matrix, first), labels, closed=is_surveyed), self._threshold
        )
        by_clustering = confidence(matrix, found, self._comparison.parameters.confidence_network)[0]
        was_placed = is_surveyed & (labels != UNJUDGED)
        return found, np.where(was_placed, chance, np.minimum(chance, by_clustering))

    def _concept(self, members: Array, matrix: Array) -> placement.Concept:
        language = self._comparison.words.language[members]
        likeness = self._scorer.likeness(language)
        return placement.Concept(matrix, self._labels[members], language, likeness)
