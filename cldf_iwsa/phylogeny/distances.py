"""Distances between languages: over their common concepts, the mean of their closest words."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from .._compute.arrays import Array
from .sample import Sample

if TYPE_CHECKING:
    from ..cognates.comparison import Comparison

# For a concept of the sample: the language of each of its forms, sorted, and the forms' distances.
FormDistances = Callable[[int], tuple[Array, Array]]

_CELLS_AT_ONCE = 1 << 23


def by_cognates(sample: Sample) -> FormDistances:
    """0 within a set and 1 outside it; for partial sets, the share of morphemes not in common."""
    first_rows = np.diff(sample.form, prepend=-1) != 0
    has_one_set_each = first_rows.all()

    def of_concept(concept: int) -> tuple[Array, Array]:
        rows = sample.rows_of(concept)
        opens_form = first_rows[rows]
        if has_one_set_each:
            own = sample.cognateset[rows]
            return sample.language[rows], (own != own[:, None]).astype(np.float32)
        sets, set_ = np.unique(sample.cognateset[rows], return_inverse=True)
        member = np.zeros((opens_form.sum(), len(sets)), np.float32)
        member[opens_form.cumsum() - 1, set_] = 1
        common = member @ member.T
        sizes = common.diagonal()
        alike = 2 * common / (sizes + sizes[:, None]) if sample.is_partial else common.clip(max=1)
        return sample.language[rows][opens_form], 1 - alike

    return of_concept


def by_words(sample: Sample, comparison: "Comparison") -> FormDistances:
    """A method's own distances. The sample has one row for each form, and all were compared."""
    words = comparison.words
    place_of = {concept: place for place, concept in enumerate(words.concepts.tolist())}

    def of_concept(concept: int) -> tuple[Array, Array]:
        rows = sample.rows_of(concept)
        members, matrix = comparison.matrix(place_of[int(sample.concepts[concept])])
        forms = words.spans.form[members]
        order = np.argsort(forms)
        places = order[np.searchsorted(forms, sample.form[rows], sorter=order)]
        return sample.language[rows], matrix[np.ix_(places, places)]

    return of_concept


def mean_distances(sample: Sample, forms: FormDistances) -> Array:
    """The square matrix, with NaN for two languages that have no concept in common."""
    return next(weighted_distances(sample, forms, np.ones((1, len(sample.concepts)))))[0]


def weighted_distances(sample: Sample, forms: FormDistances, weights: Array) -> Iterator[Array]:
    """One matrix for each row of concept weights, in stacks that bound the memory."""
    size, concepts = sample.known.shape
    step = max(1, _CELLS_AT_ONCE // max(1, size**2))
    known = sample.known.astype(np.float32)
    for start in range(0, len(weights), step):
        batch = weights[start : start + step].astype(np.float32)
        totals = np.zeros((len(batch), size * size), np.float32)
        for first in range(0, concepts, step):
            chunk = range(first, min(first + step, concepts))
            stack = np.zeros((len(chunk), size, size), np.float32)
            for layer, concept in zip(stack, chunk, strict=True):
                languages, closest = _closest_words(*forms(concept))
                layer[languages[:, None], languages] = closest
            totals += batch[:, chunk] @ stack.reshape(len(chunk), -1)
        matrices = totals.reshape(len(batch), size, size)
        for matrix, weight in zip(matrices, batch, strict=True):
            with np.errstate(invalid="ignore"):
                matrix /= (known * weight) @ known.T
            np.fill_diagonal(matrix, 0)
        yield matrices


def _closest_words(language: Array, matrix: Array) -> tuple[Array, Array]:
    """From distances between forms to those between languages, by their closest synonyms."""
    synonyms = np.flatnonzero(language[1:] == language[:-1]) + 1
    if not len(synonyms):
        return language, matrix
    first = np.ones(len(language), bool)
    first[synonyms] = False
    places = (synonyms - np.arange(1, len(synonyms) + 1)).tolist()
    for _ in range(2):
        reduced = matrix[first]
        for form, place in zip(synonyms.tolist(), places, strict=True):
            np.minimum(reduced[place], matrix[form], out=reduced[place])
        matrix = reduced.T
    return language[first], matrix


def completed(matrix: Array) -> Array:
    """Estimate each NaN through the best third language, as if change were clock-like.

    Where no third language connects the two, it is the largest distance, 1.
    """
    unknown = np.isnan(matrix)
    filled = np.where(unknown, np.float32(1), matrix)
    result = filled.copy()
    for row in np.flatnonzero(unknown.any(axis=1)):
        result[row, unknown[row]] = np.maximum(filled[unknown[row]], filled[row]).min(axis=1)
    return result
