"""The pipeline: a wordlist and options in, cognate sets out."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .._compute.parallel import Workers
from ..data.judgements import Judgements
from ..data.wordlist import Wordlist
from ..errors import InputError
from ..formats.source import Source, open_source
from ..model import Model
from ..options import CALIBRATED, CLUSTERINGS, DEFAULT_METHOD, DEFAULT_PAIR_CANDIDATES, Options
from .comparison import Comparison
from .grouping import find_sets
from .result import Result


def detect(
    source: Any,
    method: str | None = None,
    *,
    cluster: str = CLUSTERINGS[0],
    threshold: float | None = None,
    languages: Iterable[str] | None = None,
    concepts: Iterable[str] | None = None,
    partial: bool = False,
    extend: bool = False,
    scorer: Any = None,
    model: Any = None,
    profile: Any = None,
    pair_candidates: float = DEFAULT_PAIR_CANDIDATES,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
) -> Result:
    """Find the cognate sets in a path, a pycldf Dataset or a LingPy Wordlist.

    The arguments are those of `cldfbench iwsa.cognates`. `model` is a `Model` or its file.
    """
    choices: dict[str, Any] = {
        name: [chosen] if isinstance(chosen, str) else list(chosen)
        for name, chosen in (("languages", languages), ("concepts", concepts))
        if chosen is not None
    }
    selection = dict(choices)
    if isinstance(model, Model):
        choices["model"] = "given in Python"
    elif model is not None:
        choices["model"], model = Path(model).name, Model.load(model)
    if model and method not in (None, model.method):
        raise InputError(f"The model is for the method {model.method}, not {method}.")
    method = model.method if model else method or DEFAULT_METHOD
    scorer = None if scorer is None else os.fspath(scorer)
    options = Options(method, cluster, threshold, seed, pair_candidates, partial, scorer)
    if threads is not None and threads < 1:
        raise InputError(f"At least one thread is needed, not {threads}.")
    opened = None if isinstance(source, Wordlist) else open_source(source, partial, profile)
    wordlist = (opened.wordlist if opened else source).select(**selection)
    _require_two_languages(
        wordlist, str(opened.path or "The wordlist") if opened else "The wordlist"
    )
    workers = Workers(threads, progress)
    experts = _experts_to_extend(opened, options) if extend else None
    if experts is not None:
        options = replace(options, partial=experts.is_by_morpheme)
    comparison = Comparison(wordlist, options, workers, model, experts)
    return Result(opened, comparison, *find_sets(comparison, options, workers), choices)


def _experts_to_extend(source: Source | None, options: Options) -> Judgements:
    if source is None:
        raise InputError("Only a dataset has judgements to extend.")
    if options.method != CALIBRATED:
        raise InputError(f"Only the method {CALIBRATED} learns from experts, and can --extend.")
    experts = source.judgements("expert")
    if options.partial and not experts.is_by_morpheme:
        raise InputError(
            f"{source.path}: the experts judged whole forms, so --partial cannot extend them."
        )
    return experts


def _require_two_languages(wordlist: Wordlist, name: str) -> None:
    usable = np.unique(wordlist.language[wordlist.usable])
    if len(usable) < 2:
        found = f"only {wordlist.languages.names[usable[0]]}" if len(usable) else "none"
        reasons = "; ".join(dict.fromkeys(wordlist.unjudged.values()))
        raise InputError(
            f"{name}: at least two languages with usable forms are needed, but it has {found}."
            + (f" Forms were left out for: {reasons}." if reasons else "")
        )
