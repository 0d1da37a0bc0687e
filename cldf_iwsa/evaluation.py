"""Scores for inferred sets and distances, against experts' judgements."""

from typing import Any, NamedTuple

import numpy as np

from .arrays import Array
from .comparison import Comparison
from .detection import detect
from .errors import InputError
from .formats.source import Source, open_source
from .judgements import UNJUDGED, Judgements


class Curve(NamedTuple):
    """Precision and recall after each pair, from the nearest to the farthest."""

    precision: Array
    recall: Array

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall, prepend=0) @ self.precision)

    @property
    def f(self) -> Array:
        return 2 * self.precision * self.recall / np.maximum(self.precision + self.recall, 1e-12)


def evaluate(gold: Any, inferred: Any = None, **options: Any) -> dict[str, float]:
    """Score the sets of `inferred`, or else those that `detect(gold, **options)` finds."""
    source = open_source(gold)
    truth = expert_labels(source)
    if inferred is not None:
        return bcubed(truth, _labels_from(open_source(inferred), source))
    # A bare wordlist has no judgements for the method to see.
    result = detect(source.wordlist, **options)
    unselected = [form for form, why in result.wordlist.unjudged.items() if why == "not selected"]
    truth[unselected] = UNJUDGED
    curve = precision_recall(*judged_pairs(result.comparison, truth))
    return {
        **bcubed(truth, result.judgements.labels(source.wordlist)),
        "average_precision": curve.average_precision,
        "max_f": float(curve.f.max(initial=0)),
    }


def expert_labels(source: Source, as_written: bool = True) -> Array:
    """For each form with segments, a number for its first expert set within its concept."""
    labels = source.judgements("expert", as_written).labels(source.wordlist)
    labels[np.diff(source.wordlist.offsets) == 0] = UNJUDGED
    return labels


def _labels_from(inferred: Source, gold: Source) -> Array:
    found = inferred.judgements(as_written=True)
    index = gold.wordlist.form_index
    forms = np.array([index.get(inferred.wordlist.form_ids[f], -1) for f in found.form.tolist()])
    if (forms < 0).all():
        raise InputError(
            f"{inferred.path} and {gold.path} share no form ID, so they cannot be compared."
        )
    shared = found.take(np.flatnonzero(forms >= 0))
    return Judgements.of_whole_forms(forms[forms >= 0], shared.cognateset, "").labels(gold.wordlist)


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
    precision, recall = (
        float(np.mean(shared / _sizes(found))),
        float(np.mean(shared / _sizes(truth))),
    )
    return {
        "precision": precision,
        "recall": recall,
        "f": 2 * precision * recall / (precision + recall),
    }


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


def judged_pairs(comparison: Comparison, truth: Array) -> tuple[Array, Array]:
    """The distance of each same-concept pair that the experts judged, and whether it is cognate."""
    labels = truth[comparison.words.spans.form.clip(max=len(truth) - 1)]
    distances, cognate = [np.zeros(0, np.float32)], [np.zeros(0, bool)]
    for concept in np.unique(comparison.words.concept[labels != UNJUDGED]).tolist():
        members, matrix = comparison.matrix(concept, raw=True)
        sets = labels[members]
        counted = np.triu(np.outer(sets != UNJUDGED, sets != UNJUDGED), 1)
        distances.append(matrix[counted])
        cognate.append(np.equal.outer(sets, sets)[counted])
    return np.concatenate(distances), np.concatenate(cognate)


def precision_recall(distances: Array, cognate: Array) -> Curve:
    """Among equal distances the pairs that are not cognate come first, as in Dellert's paper."""
    hits = np.cumsum(cognate[np.lexsort((cognate, distances))])
    return Curve(hits / np.arange(1, len(hits) + 1), hits / max(cognate.sum(), 1))
