"""The pipeline: a wordlist and options in, cognate sets out."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from . import clustering
from .arrays import Array
from .calibrated.confidence import confidence
from .comparison import Comparison
from .errors import InputError
from .formats.source import open_source
from .model import Model
from .options import CLUSTERINGS, DEFAULT_METHOD, DEFAULT_PAIR_CANDIDATES, Options
from .pairs import concept_groups
from .parallel import Workers
from .result import Result
from .wordlist import Wordlist


def detect(
    source: Any,
    method: str | None = None,
    *,
    cluster: str = CLUSTERINGS[0],
    threshold: float | None = None,
    languages: Iterable[str] | None = None,
    concepts: Iterable[str] | None = None,
    partial: bool = False,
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
    if model is not None and not isinstance(model, Model):
        model = Model.load(model)
    if model and method not in (None, model.method):
        raise InputError(f"The model is for the method {model.method}, not {method}.")
    method = model.method if model else method or DEFAULT_METHOD
    options = Options(method, cluster, threshold, seed, pair_candidates, partial)
    if threads is not None and threads < 1:
        raise InputError(f"At least one thread is needed, not {threads}.")
    opened = None if isinstance(source, Wordlist) else open_source(source, partial, profile)
    wordlist = (opened.wordlist if opened else source).select(languages, concepts)
    _require_two_languages(
        wordlist, str(opened.path or "The wordlist") if opened else "The wordlist"
    )
    workers = Workers(threads, progress)
    comparison = Comparison(wordlist, options, workers, model)
    return Result(opened, comparison, *find_sets(comparison, options, workers))


def _require_two_languages(wordlist: Wordlist, name: str) -> None:
    usable = np.unique(wordlist.language[wordlist.usable])
    if len(usable) < 2:
        found = f"only {wordlist.languages.names[usable[0]]}" if len(usable) else "none"
        reasons = "; ".join(dict.fromkeys(wordlist.unjudged.values()))
        raise InputError(
            f"{name}: at least two languages with usable forms are needed, but it has {found}."
            + (f" Forms were left out for: {reasons}." if reasons else "")
        )


def find_sets(comparison: Comparison, options: Options, workers: Workers) -> tuple[Array, Array]:
    """For each word: the first word of its set, or -1 if it is not judged; and its confidence."""
    labels = np.full(len(comparison.words), -1, np.int64)
    sureness = np.full(len(comparison.words), np.nan)

    network = comparison.parameters.confidence_network

    def cluster_concepts(concepts: range) -> None:
        for concept in concepts:
            members, matrix = comparison.matrix(concept)
            if options.cluster == "upgma":
                found = clustering.upgma_labels(matrix, float(options.cutoff))
            else:
                found = clustering.infomap_labels(matrix, options.cutoff, options.seed)
            labels[members] = members[found]
            sureness[members] = confidence(matrix, found, network)[0]

    workers.run(cluster_concepts, concept_groups(comparison.words), "Clustering")
    return labels, sureness
