"""How well one grouping of items matches another."""

import numpy as np

from .._compute.arrays import Array
from ..data.judgements import UNJUDGED
from ..errors import InputError


def _sizes(*labels: Array) -> Array:
    """For each item, how many items share all its labels."""
    keys = np.ravel_multi_index(labels, [each.max() + 1 for each in labels])
    _, group, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return sizes[group]


def _scored(truth: Array, found: Array) -> tuple[Array, Array]:
    """The items that the experts judged. One that was not found a set is a set of its own."""
    judged = truth != UNJUDGED
    if not judged.any():
        raise InputError("No form has both segments and an expert's judgement.")
    alone = found.max() + 1 + np.arange(len(found))
    return truth[judged], np.where(found == UNJUDGED, alone, found)[judged]


def bcubed(truth: Array, found: Array) -> dict[str, float]:
    truth, found = _scored(truth, found)
    shared = _sizes(truth, found)
    precision, recall = (float(np.mean(shared / _sizes(each))) for each in (found, truth))
    f = 2 * precision * recall / (precision + recall)
    return {"precision": precision, "recall": recall, "f": f}


def misplaced(truth: Array, found: Array) -> Array:
    """For each judged item: its set does not hold the most of its expert set, or the reverse."""
    truth, found = _scored(truth, found)
    shared = _sizes(truth, found)
    wrong = np.zeros(len(truth), bool)
    for labels, others in ((truth, found), (found, truth)):
        # Of two equally large parts only one can be the right one, so ties go to the first.
        order = np.lexsort((others, -shared, labels))
        names, first = np.unique(labels[order], return_index=True)
        wrong |= others != others[order[first]][np.searchsorted(names, labels)]
    return wrong
