"""A drop-in for LingPy's Partial, whose method `lexstat` runs our pipeline on morphemes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import combinations, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from lingpy.compare import partial as lingpy_partial

from .._compute.arrays import Array, factorise, offsets_of
from .._compute.parallel import paused_collector
from ..errors import InputError
from ..options import CLUSTERINGS, METHODS, Options
from .analysis import Analysis, lingpy_ids
from .columns import column, write_column
from .lexstat import LexStat
from .table import TableSource
from .tokens import Slices, cut_at, morpheme_slices

if TYPE_CHECKING:
    import networkx

_LINGPY_THRESHOLD = 0.45


class Partial(LexStat, lingpy_partial.Partial):
    """A subclass of LingPy's Partial that takes its arguments, and also `seed` and `threads`.

    `partial_cluster(method="lexstat")` runs the default method of cldf_iwsa on each morpheme.
    """

    def __init__(self, infile: TableSource, **keywords: Any) -> None:
        self._morphemes = keywords.get("morphemes", "morphemes")
        self._partials = keywords.get("partial_cognates", "partial_cognate_sets")
        self._split_on_tones = bool(keywords.get("split_on_tones"))
        self._cuts: dict[bool, list[Slices]] = {}
        super().__init__(infile, **keywords)

    def get_partial_scorer(self, **keywords: Any) -> Any:
        """As `get_scorer`, learning from morphemes."""
        return self._get_scorer(partial(self._morpheme_analysis, self._split_on_tones), keywords)

    def partial_cluster(
        self, method: str = "sca", threshold: float | None = None, scale: float = 0.5,
        factor: float = 0.3, restricted_chars: str = "_T", mode: str = "overlap",
        cluster_method: str = "infomap", gop: float = -1, restriction: str = "", ref: str = "",
        external_function: Callable[..., Any] | None = None, split_on_tones: bool = False,
        **keywords: Any,
    ) -> None:  # fmt: skip
        """Write a set for each morpheme to the column `ref`."""
        if method == "sca":
            threshold = _LINGPY_THRESHOLD if threshold is None else threshold
            super().partial_cluster(
                method, threshold, scale, factor, restricted_chars, mode, cluster_method, gop,
                restriction, ref, external_function, split_on_tones, **keywords,
            )  # fmt: skip
            return
        if not (ours := self._our_method(method)):
            known = ", ".join(("sca", "lexstat", *METHODS))
            raise InputError(f"There is no method {method!r} for morphemes. Choose from {known}.")
        ref, threshold = ref or self._partials, self._threshold(ours, cluster_method, threshold)
        cluster: Callable[..., Any]
        if external_function:
            cluster = partial(_call_as_lingpy, external_function)
        else:
            cluster = self._flat_clustering(cluster_method, keywords)
        if not self._may_write(ref, keywords.get("override", False)):
            return
        analysis = self._morpheme_analysis(split_on_tones, ours)
        offsets = offsets_of(list(map(len, self._cut(split_on_tones)))).tolist()
        groups = [_items(rows, offsets) for rows in self._concept_rows.values()]
        if external_function or cluster_method not in CLUSTERINGS:
            labels = analysis.labels_by(lambda matrix: cluster(matrix, threshold), groups)
        else:
            labels = analysis.labels(cluster_method, min(threshold, 1))
        if post_processing := keywords.get("post_processing", True):
            labels = _without_repeats(labels, offsets, analysis)
        ids = lingpy_ids(labels, groups).tolist()
        with paused_collector():
            sets = [ids[start:stop] for start, stop in pairwise(offsets)]
        write_column(self, ref, sets)
        name = "external_function" if external_function else cluster_method
        self._record("partial_cluster", ref, ours, name, threshold)
        if not hasattr(self, "cscorer"):
            self._set_cscorer(partial(self._morpheme_analysis, split_on_tones))
        self._graphed = sets if post_processing else []
        self.__dict__.pop("graphs", None)

    @cached_property
    def graphs(self) -> dict[str, "networkx.Graph"]:
        """For each concept, its morphemes with an edge between each two of one set."""
        import networkx

        sets, keys, graphs = self._graphed, list(self._data), {}
        for concept, rows in self._concept_rows.items() if sets else ():
            morphemes = [(row, place) for row in rows for place in range(len(sets[row]))]
            set_of = {(n, keys[r], place): sets[r][place] for n, (r, place) in enumerate(morphemes)}
            graphs[concept] = graph = networkx.empty_graph(set_of)
            graph.add_edges_from(
                (a, b) for a, b in combinations(set_of, 2) if set_of[a] == set_of[b]
            )
        return graphs

    @cached_property
    def _slices(self) -> dict[int, Slices]:
        return dict(zip(self._data, self._cut(self._split_on_tones), strict=True))

    def _get_partial_matrices(
        self, concept: Any = False, method: str = "sca", *arguments: Any, **keywords: Any
    ) -> Iterator[Any]:
        if not (ours := self._our_method(method)):
            yield from super()._get_partial_matrices(concept, method, *arguments, **keywords)
            return
        split_on_tones = keywords.get("split_on_tones", False)
        analysis, cut = self._morpheme_analysis(split_on_tones, ours), self._cut(split_on_tones)
        keys, offsets = list(self._data), offsets_of(list(map(len, cut))).tolist()
        for name in [concept] if concept else self._concept_rows:
            rows = self._concept_rows[name]
            matrix = analysis.matrix(_items(rows, offsets)).tolist()
            trace = [(keys[row], *morpheme) for row in rows for morpheme in enumerate(cut[row])]
            yield matrix if concept else (name, trace, matrix)

    def _cut(self, split_on_tones: bool) -> list[Slices]:
        if split_on_tones not in self._cuts:
            forms = column(self, self._segments)
            with paused_collector():
                self._cuts[split_on_tones] = [morpheme_slices(f, split_on_tones) for f in forms]
        return self._cuts[split_on_tones]

    def _morpheme_analysis(self, split_on_tones: bool, method: str) -> Analysis:
        cut = self._cut(split_on_tones)
        if all(len(slices) == 1 for slices in cut):  # Our pipeline would then cut at tones.
            return self._analysis(method)
        if (method, split_on_tones) not in self._analyses:
            with paused_collector():
                wordlist = self._wordlist(list(map(cut_at, self._our_segments(), cut, strict=True)))
            forms = zip(wordlist.offsets.tolist(), cut, strict=False)
            starts = np.array([offset + start for offset, slices in forms for start, _ in slices])
            options = Options(method, seed=self._seed, partial=True)
            analysis = Analysis(wordlist, options, self._workers, starts)
            self._analyses[method, split_on_tones] = analysis
        return self._analyses[method, split_on_tones]

    def _restore_cscorer(self) -> None:
        self._set_cscorer(partial(self._morpheme_analysis, self._split_on_tones))


def _call_as_lingpy(function: Callable[..., Any], matrix: Any, threshold: float) -> Any:
    return function(threshold, matrix, taxa=list(range(len(matrix))), revert=True)


def _items(rows: Sequence[int], offsets: Sequence[int]) -> list[int]:
    return [item for row in rows for item in range(offsets[row], offsets[row + 1])]


def _without_repeats(labels: Array, offsets: Sequence[int], analysis: Analysis) -> Array:
    """Of a form's morphemes in one set, only the closest stays: `Alignments` finds but one.

    The second ones of all its forms make a further set, and so on.
    """
    form = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    _, cell, sizes = np.unique(
        form * (labels.max() + 1) + labels, return_inverse=True, return_counts=True
    )
    ranks, words = np.zeros(len(labels), np.int64), analysis.words
    for label in np.unique(labels[sizes[cell] > 1]):
        members = np.flatnonzero(labels == label)
        bounds = (words.offsets[word : word + 2] for word in analysis.word_of[members])
        spelling = factorise(words.symbols[slice(*each)].tobytes() for each in bounds)[1]
        # Copies of one morpheme are equally close, so that the first stays in every form.
        sums = np.bincount(spelling, analysis.matrix(members.tolist()).sum(axis=1))
        distances = (sums / np.bincount(spelling))[spelling]
        seen = Counter[int]()
        for member in members[np.argsort(distances, kind="stable")].tolist():
            ranks[member] = seen[form[member]]
            seen[form[member]] += 1
    return labels + ranks * (labels.max() + 1)
