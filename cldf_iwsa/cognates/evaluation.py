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
from .loan_scores import has_loans, score_loans
from .measures import bcubed, misplaced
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
    donors: Iterable[str] | None
    across_families: bool
    seed: int


def evaluate(
    gold: Readable, inferred: Studied | None = None, *, partial: bool = False,
    languages: Iterable[str] | None = None, concepts: Iterable[str] | None = None,
    threads: int | None = None, progress: bool = False, differences: FilePath | None = None,
    force: bool = False, **options: Unpack[RunOptions],
) -> dict[str, float]:  # fmt: skip
    """Score cognate sets against experts' judgements: B-cubed `precision`, `recall` and `f`.

    gold: a dataset with experts' sets. If they judged morphemes, each is scored; else each form.
    inferred: a dataset or a `Result` with the same form IDs. Without it, `detect` runs on the words
        of `gold` under `options`, and the scores gain `average_precision` and `max_f` over pairs.
        Where loans were sought and `gold` marks some, they gain `loan_f` and its like.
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
    experts = source.find_judgements("expert", as_written=True)
    partial = partial or bool(experts and experts.is_by_morpheme)
    marked = Study(source, workers, "expert")
    if experts is None and (differences or not has_loans(marked)):
        raise source.no_sets("expert")
    wordlist = source.wordlist.select(languages, concepts)
    if inferred is not None and not isinstance(inferred, Study):
        inferred = Study(open_source(inferred, partial, **reading), workers)
    if table := None if differences is None else Path(differences):
        check_file(table, force, [*source.files, *(inferred.source.files if inferred else ())])
    # A bare wordlist has no judgements for the method to see.
    study = inferred or detect(wordlist, partial=partial, threads=threads, progress=progress, **run)
    scores = {}
    if experts is not None:
        found = study.judgements if inferred is None else _carried_over(study, source)
        scores = score_sets(wordlist, experts, found, table, force)
        if inferred is None:
            of_words = experts.segment_labels(wordlist)[study.comparison.words.spans.start]
            curve = precision_recall(*judged_pairs(study.comparison, of_words))
            scores["average_precision"] = curve.average_precision
            scores["max_f"] = float(curve.f.max(initial=0))
    if not (scores := scores | score_loans(wordlist, marked, study)):
        raise InputError(f"{source} marks only loans, and none were sought. Name the --donors.")
    return scores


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
