"""Our comparison of a LingPy table, addressed by its rows' places and not by our words."""

import logging
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from .._compute.arrays import Array, factorise
from .._compute.parallel import Workers
from ..cognates.comparison import Comparison
from ..cognates.grouping import find_sets
from ..data.wordlist import Wordlist
from ..errors import InputError
from ..options import Options

log = logging.getLogger("cldf_iwsa")

UNRELATED = 1.0

FlatClustering = Callable[[list[list[float]]], Mapping[Any, Hashable]]


class Analysis:
    """LingPy judges *items*: every row, or every morpheme, also those that we cannot read.

    `starts` says where each item begins in the wordlist's flat segments; by default, each form.
    """

    def __init__(
        self, wordlist: Wordlist, options: Options, workers: Workers, starts: Array | None = None
    ) -> None:
        report_unjudged(wordlist, "get sets of their own")
        self.comparison = Comparison(wordlist, options, workers)
        self.words, self._workers = self.comparison.words, workers
        starts = wordlist.offsets[:-1] if starts is None else starts
        item = np.searchsorted(starts, self.words.spans.start, side="right") - 1
        # Where we see several morphemes in an item, the longest is written last and stands for it.
        by_length = np.argsort(self.words.lengths, kind="stable")
        self.word_of = np.full(len(starts), -1)
        self.word_of[item[by_length]] = by_length
        self._matrices: dict[int, Array] = {}

    def labels(self, cluster: str, threshold: float) -> Array:
        """For each item a number for its set. An item that was not judged is alone."""
        options = replace(self.comparison.options, cluster=cluster, threshold=threshold)
        labels = find_sets(self.comparison, options, self._workers)[0]
        alone = len(self.words) + np.arange(len(self.word_of))
        return np.where(self.word_of < 0, alone, labels[self.word_of])

    def labels_by(self, cluster: FlatClustering, groups: Iterable[Sequence[int]]) -> Array:
        """As `labels`, from one of LingPy's clusterings or the user's, for each group of items."""
        labels: dict[int, tuple[int, Hashable]] = {}
        for group, items in enumerate(groups):
            found = cluster(self.matrix(items).tolist())
            # igraph's clusterings name their items by strings.
            for place, item in enumerate(items):
                labels[item] = group, found[str(place) if str(place) in found else place]
        return factorise([labels[item] for item in range(len(labels))])[1]

    def matrix(self, items: Sequence[int]) -> Array:
        """The distances between items; `UNRELATED` for those that were not compared."""
        words = self.word_of[items]
        concepts = np.where(words < 0, -1, self.words.concept[words])
        distances = UNRELATED - np.eye(len(words))
        for concept in set(concepts.tolist()) - {-1}:
            members, matrix = self.comparison.matrix(concept)
            inside = np.flatnonzero(concepts == concept)
            places = words[inside] - members[0]
            distances[np.ix_(inside, inside)] = matrix[np.ix_(places, places)]
        return distances

    def distance(self, first: int, second: int) -> float | None:
        """That of two items, or None if they belong to different concepts."""
        (concept, a), (other, b) = self._places[first], self._places[second]
        if min(concept, other) < 0:
            return UNRELATED
        if concept != other:
            return None
        if concept not in self._matrices:  # Scripts ask for pair after pair.
            self._matrices[concept] = self.comparison.matrix(concept)[1]
        return self._matrices[concept].item(a, b)

    def across_languages(self) -> Iterator[tuple[Array, Array, Array]]:
        """Concept by concept: the wordlist's two languages of each pair, and its distance."""
        language = self.words.languages[self.words.language]
        for concept in range(len(self.words.concepts)):
            members, matrix = self.comparison.matrix(concept)
            own = language[members]
            first, second = np.nonzero(own[:, None] < own)
            yield own[first], own[second], matrix[first, second]

    def language_distances(self, languages: Sequence[str]) -> Array:
        """The mean distance of each two languages' same-concept words."""
        size = len(languages)
        sums, counts = np.zeros(size * size), np.zeros(size * size)
        for first, second, distances in self.across_languages():
            np.add.at(sums, first * size + second, distances.astype(float))
            np.add.at(counts, first * size + second, 1.0)
        order = [self.comparison.wordlist.languages.index(name, "language") for name in languages]
        sums, counts = (each.reshape(size, size)[np.ix_(order, order)] for each in (sums, counts))
        counts = counts + counts.T + np.eye(size)
        for a, b in np.argwhere(counts == 0):
            raise InputError(
                f"{languages[a]} and {languages[b]} share no concept, so they have no distance."
            )
        return (sums + sums.T) / counts

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        """Each item's concept, or -1, and its row in that concept's matrix."""
        concept = np.where(self.word_of < 0, -1, self.words.concept[self.word_of])
        row = self.word_of - self.words.concept_starts[concept]
        return list(zip(concept.tolist(), row.tolist(), strict=True))


def lingpy_ids(labels: Array, groups: Iterable[Sequence[int]]) -> Array:
    """Number the sets from 1, as they appear in the groups of items."""
    order = list(chain.from_iterable(groups))
    ids = np.empty(len(labels), np.int64)
    ids[order] = factorise(labels[order].tolist())[1] + 1
    return ids


def report_unjudged(wordlist: Wordlist, outcome: str) -> None:
    if not wordlist.unjudged:
        return
    reasons = "; ".join(
        f"{n:,} with {why}" for why, n in Counter(wordlist.unjudged.values()).items()
    )
    first = next(iter(wordlist.unjudged))
    example = f"the first has the ID {wordlist.form_ids[first]}: {wordlist.segments_of(first)}"
    if not len(wordlist.usable):
        raise InputError(f"No form can be compared ({reasons}); {example}.")
    log.warning(f"Forms that cannot be compared {outcome} ({reasons}); {example}.")
