"""The pipeline: a wordlist and options in, cognate sets out."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from .._compute.jit import helped_by
from .._compute.parallel import Workers
from ..data.wordlist import Wordlist
from ..errors import InputError
from ..formats.joining import open_sources
from ..formats.source import Readable
from ..model import Model
from ..options import CALIBRATED, CLUSTERINGS, DEFAULT_METHOD, FilePath, Options, Reading, as_names
from .comparison import Comparison, require_two_languages
from .result import Result
from .study import UNNAMED_MODEL, Study


def detect(
    source: Readable | Sequence[Readable],
    method: str | None = None,
    *,
    cluster: str = CLUSTERINGS[0],
    threshold: float | None = None,
    languages: Iterable[str] | None = None,
    concepts: Iterable[str] | None = None,
    partial: bool = False,
    extend: bool = False,
    donors: Iterable[str] | None = None,
    across_families: bool = False,
    scorer: FilePath | None = None,
    model: Model | FilePath | None = None,
    pair_candidates: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
    **reading: Unpack[Reading],
) -> Result:
    """Find the cognate sets in a wordlist. Input that cannot be used raises `InputError`.

    source: the path of a dataset or a table, a pycldf Dataset, or a LingPy Wordlist; or a list of
        these, which are joined.
    method: `calibrated` (the default), or `ned`, `nwd`, `nwdsc`, `iwd` or `iwdsc` from Dellert
        (2018), Combining information-weighted sequence alignment and sound correspondence models.
    cluster, threshold: `upgma` or `infomap`, up to a distance from 0 to 1; by default the method's.
    languages, concepts: IDs or names. The other forms stay unjudged.
    partial: judge each morpheme on its own.
    extend: keep the experts' judgements, learn from them, and place the other forms.
    donors: languages that lent words. Their loans get a source, and sets of their own.
    across_families: let sets hold words of several families, and seek no loans between them.
    scorer: another sound model than the method's or the model's own; see `align`.
    model: a trained or fitted `Model`, or its file.
    pair_candidates: `nwdsc` and `iwdsc` learn from words closer than this; 0.7, or the model's.
    seed: for random draws. threads: by default all cores; the result is the same for any number.
    progress: show progress on standard error.
    reading: `profile`, an orthography profile or a folder with one for each language; `asjp`, for
        words in ASJP's code; a workbook's `sheet`; a table's `layout`; cldfbench's `entry_point`.
    """
    name = None if model is None else UNNAMED_MODEL
    if not isinstance(model, Model | None):
        name, model = Path(model).name, Model.load(model)
    own = model or Model(DEFAULT_METHOD if method is None else method)
    if method not in (None, own.method):
        raise InputError(f"The model is for the method {own.method}, not {method}.")
    if model and scorer is not None:
        model = replace(model, alphabet=(), scorer=None)
    options = Options(
        own.method, cluster, threshold, seed,
        own.pair_candidates if pair_candidates is None else pair_candidates, partial,
        own.scorer if scorer is None else os.fspath(scorer), extend, as_names(languages),
        as_names(concepts), name, across_families, as_names(donors) or None,
    )  # fmt: skip
    if pair_candidates not in (None, own.pair_candidates) and not options.has_pair_models:
        raise InputError(f"--pair-candidates does not apply to the method {options.method}.")
    workers, opened = Workers(threads, progress), open_sources(source, partial, **reading)
    wordlist = opened.wordlist.select(options.languages, options.concepts)
    require_two_languages(wordlist, opened)
    _check_donors(wordlist, options.donors or [])
    has_only_marks = (
        extend and not opened.has_experts and Study(opened, workers, "expert").is_loan.any()
    )
    experts = opened.judgements("expert") if extend and not has_only_marks else None
    if experts is not None:
        if partial and not experts.is_by_morpheme:
            raise InputError(
                f"{opened}: the experts judged whole forms, so --partial cannot extend them."
            )
        options = replace(options, partial=experts.is_by_morpheme)
    has_spare_core = min(threads or 2, os.process_cpu_count() or 1) > 1
    with helped_by("cldf_iwsa.warm_up" * (has_spare_core and options.method == CALIBRATED)):
        return Result(opened, Comparison(wordlist, options, workers, model, experts))


def _check_donors(wordlist: Wordlist, donors: Sequence[str]) -> None:
    languages, compared = wordlist.languages, wordlist.language[wordlist.compared]
    for name in donors:
        if not languages.chosen([name], "language")[compared].any():
            raise InputError(
                f"The donor {name!r} has no word to compare with another language's. "
                "Is it among --languages, and does it share their concepts?"
            )
    if donors and languages.chosen(donors, "language")[compared].all():
        raise InputError("All languages are donors, so none is left to have borrowed.")


def with_sets(study: Study) -> Study:
    """The study itself or, if it has no sets, those that the default method finds."""
    if study.found is not None:
        return study
    threads, progress = study.workers.threads, study.workers.progress
    return detect(study.source, partial=study.options.partial, threads=threads, progress=progress)
