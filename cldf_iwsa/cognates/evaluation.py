"""Scores for inferred sets and distances, against experts' judgements."""

from collections.abc import Iterable
from dataclasses import replace
from inspect import signature
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import numpy as np

from .._compute.arrays import Array
from .._compute.parallel import Workers
from ..data.judgements import UNJUDGED, Judgements
from ..data.wordlist import NOT_SELECTED, Wordlist
from ..errors import InputError, check_choice
from ..formats.files.destination import check_file
from ..formats.joining import open_sources
from ..formats.source import Readable, Source, open_source
from ..model import Model
from ..options import FilePath, Reading
from ..phonetics.sounds import is_boundary
from .comparison import Comparison
from .detection import detect
from .differences import write_differences
from .study import Studied, Study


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


class RunOptions(Reading, total=False):
    """The keywords of `detect` that `evaluate` passes on."""

    method: str | None
    cluster: str
    threshold: float | None
    scorer: FilePath | None
    model: Model | FilePath | None
    pair_candidates: float | None
    seed: int


def evaluate(
    gold: Readable, inferred: "Studied | None" = None, *, partial: bool = False,
    languages: Iterable[str] | None = None, concepts: Iterable[str] | None = None,
    threads: int | None = None, progress: bool = False, differences: FilePath | None = None,
    force: bool = False, **options: Unpack[RunOptions],
) -> dict[str, float]:  # fmt: skip
    """Score cognate sets against experts' judgements: B-cubed `precision`, `recall` and `f`.

    gold: a dataset with experts' sets. If they judged morphemes, each is scored; else each form.
    inferred: a dataset or a `Result` with the same form IDs. Without it, `detect` runs on the words
        of `gold` under `options`, and the scores gain `average_precision` and `max_f` over pairs.
    differences: a CSV file to write, with the words on which the two disagree. `force` replaces it.
    partial, languages, concepts, threads, progress, and the options for reading: as for `detect`.
    """
    workers, defaults = Workers(threads, progress), signature(detect).parameters
    run: dict[str, Any] = dict(options)
    reading = {name: run.pop(name) for name in Reading.__annotations__ if name in run}
    for name, value in run.items():
        check_choice(name, RunOptions.__annotations__, "option")
        if inferred is not None and value != defaults[name].default:
            raise InputError(f"The sets to score are given, so the option {name} does not apply.")
    source = open_sources(gold, partial, **reading)
    experts = source.judgements("expert", as_written=True)
    wordlist = source.wordlist.select(languages, concepts)
    if inferred is not None and not isinstance(inferred, Study):
        inferred = Study(open_source(inferred, experts.is_by_morpheme, **reading), workers)
    if table := None if differences is None else Path(differences):
        check_file(table, force, [*source.files, *(inferred.source.files if inferred else ())])
    if inferred is not None:
        return score_sets(wordlist, experts, _carried_over(inferred, source), table, force)
    # A bare wordlist has no judgements for the method to see.
    partial = partial or experts.is_by_morpheme
    result = detect(wordlist, partial=partial, threads=threads, progress=progress, **run)
    of_words = experts.segment_labels(wordlist)[result.comparison.words.spans.start]
    curve = precision_recall(*judged_pairs(result.comparison, of_words))
    return {
        **score_sets(wordlist, experts, result.judgements, table, force),
        "average_precision": curve.average_precision,
        "max_f": float(curve.f.max(initial=0)),
    }


def score_sets(
    wordlist: Wordlist, experts: Judgements, found: Judgements, differences: Path | None = None,
    force: bool = False,
) -> dict[str, float]:  # fmt: skip
    items = _items(wordlist, experts)
    if experts.is_by_morpheme:
        labels = [each.segment_labels(wordlist)[items] for each in (experts, found)]
    else:
        forms = np.searchsorted(wordlist.offsets, items, side="right") - 1
        labels = [each.labels(wordlist)[forms] for each in (experts, found)]
    if differences:
        judged = items[labels[0] != UNJUDGED]
        write_differences(differences, force, wordlist, experts, found, judged, misplaced(*labels))
    return bcubed(*labels)


def expert_labels(source: Source, as_written: bool = True) -> Array:
    """For each form with segments, a number for its first expert set within its concept."""
    labels = source.judgements("expert", as_written).labels(source.wordlist)
    labels[np.diff(source.wordlist.offsets) == 0] = UNJUDGED
    return labels


def _items(wordlist: Wordlist, experts: Judgements) -> Array:
    """Where each selected form, or each of its morphemes, begins in the wordlist's `segments`."""
    form = wordlist.form_of_segments()
    begins = np.diff(form, prepend=-1) > 0
    if experts.is_by_morpheme:
        marks = np.array([is_boundary(each) for each in wordlist.segment_types])[wordlist.segments]
        changes = np.diff(experts.row_of_segments(wordlist), prepend=UNJUDGED) != 0
        begins = (begins | changes | np.roll(marks, 1)) & ~marks
    unselected = [each for each, why in wordlist.left_out.items() if why == NOT_SELECTED]
    return np.flatnonzero(begins & ~np.isin(form, unselected))


def _carried_over(inferred: Study, gold: Source) -> Judgements:
    """Another dataset's judgements, for the gold dataset's forms with the same IDs."""
    found = inferred.find(None, as_written=True) or inferred.judgements
    index = gold.wordlist.form_index
    forms = np.array([index.get(inferred.wordlist.form_ids[f], -1) for f in found.form.tolist()])
    if (forms < 0).all():
        raise InputError(
            f"{inferred.source} and {gold} share no form ID, so they cannot be compared."
        )
    shared = replace(found, form=forms).take(np.flatnonzero(forms >= 0))
    lengths = np.diff(gold.wordlist.offsets)[shared.form].tolist()
    for form, part, length in zip(shared.form, shared.slice, lengths, strict=True):
        if part and max(part) >= length:
            raise InputError(
                f"The form {gold.wordlist.form_ids[form]!r} has other segments in "
                f"{inferred.source} than in {gold}, so its morphemes cannot be compared."
            )
    return shared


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


def judged_pairs(comparison: Comparison, labels: Array) -> tuple[Array, Array]:
    """The distance of each same-concept pair of words with `labels`, and whether it is cognate."""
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
