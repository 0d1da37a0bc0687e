"""A drop-in for LingPy's LexStat, whose method `lexstat` runs our pipeline."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain
from statistics import fmean
from typing import Any

import numpy as np
from lingpy import util
from lingpy.algorithm.clustering import best_threshold
from lingpy.compare import lexstat as lingpy_lexstat
from lingpy.settings import rcParams

from .. import __version__, clustering
from .._compute.arrays import Array, factorise
from .._compute.parallel import Workers, paused_collector
from ..data.wordlist import Wordlist
from ..errors import InputError
from ..options import CLUSTERINGS, DEFAULT_METHOD, METHODS, Options
from ..pairwise.pairs import Pairs
from ..phonetics.asjp import from_asjp
from . import tokens
from .analysis import Analysis, lingpy_ids
from .columns import column, write_column
from .pairwise import TokenAligner
from .reading import placeholders, refuse_asjp
from .scorers import LazyScorer, Matrix, learnt_table, rounded_matrix
from .table import CONCEPT_IDS, TOKENISED, LazyLexStat, TableSource

_LINGPY_THRESHOLD = 0.3
_LINGPY_CLUSTERINGS = ("single", "complete", "ward", "mcl", "link_clustering")
_PAIRS_BEFORE_BATCH = 2
Aligned = dict[tuple[int, int], tuple[list[str], list[str]]]  # by the two rows


class LexStat(LazyLexStat):
    """A subclass of LingPy's LexStat that takes its arguments, and also `seed` and `threads`.

    filename: a LingPy wordlist's path, a dict of rows with the header under 0, or a Wordlist.
    `method="lexstat"` runs the default method of cldf_iwsa, not List's LexStat algorithm.
    """

    _lexstat_runs = DEFAULT_METHOD
    _default_method = "sca"

    def __init__(self, filename: TableSource, **keywords: Any) -> None:
        super().__init__(filename, **keywords)
        self._seed, self._workers = keywords.get("seed", 0), Workers(keywords.get("threads"))
        self._is_asjp = rcParams["basic_orthography"] == "asjp"
        self._analyses: dict[tuple[str, bool | None], Analysis] = {}
        self._aligners: dict[Analysis, TokenAligner] = {}
        self._batch: tuple[object, int, Aligned] = None, 0, {}
        # A stored scorer may be LingPy's, or learnt from other words. Ours is quick to learn again.
        if "cscorer" in self._meta["scorer"]:
            self._restore_cscorer()

    def get_scorer(self, **keywords: Any) -> Any:
        """Provide `cscorer`. The words are compared when it, or a cluster, is first needed."""
        return self._get_scorer(self._analysis, keywords)

    def cluster(
        self, method: str | None = None, cluster_method: str = "upgma",
        threshold: float | None = None, scale: float = 0.5, factor: float = 0.3,
        restricted_chars: str = "_T", mode: str = "overlap", gop: float = -2, restriction: str = "",
        ref: str = "", external_function: Callable[..., Any] | None = None, **keywords: Any,
    ) -> Any:  # fmt: skip
        """Write cognate sets to the column `ref`. The threshold defaults to the method's own."""
        method = method or self._default_method
        ours = self._our_method(method)
        if not ours or keywords.get("defaults"):
            threshold = _LINGPY_THRESHOLD if threshold is None else threshold
            return super().cluster(
                method, cluster_method, threshold, scale, factor, restricted_chars, mode, gop,
                restriction, ref, external_function, **keywords,
            )  # fmt: skip
        ref = ref or f"{method}id"
        settings = {**super().cluster(defaults=True), **keywords}
        cluster = external_function or self._flat_clustering(cluster_method, keywords)
        if not self._may_write(ref, keywords.get("override", False)):
            return None
        analysis, groups = self._analysis(ours), self._concept_rows.values()
        threshold = self._threshold(ours, cluster_method, threshold)
        guess = settings["guess_threshold"] and settings["gt_mode"]
        best = partial(best_threshold, trange=settings["gt_trange"])
        if guess in ("average", "nulld"):
            typical = (
                self.get_random_distances(ours)
                if guess == "nulld"
                else [best(analysis.matrix(rows).tolist()) for rows in groups]
            )
            if typical:
                threshold = self._meta["guessed_threshold"] = fmean(typical) / 2
        if guess == "item":
            labels = analysis.labels_by(lambda matrix: cluster(matrix, best(matrix)), groups)
        elif external_function or cluster_method not in CLUSTERINGS:
            labels = analysis.labels_by(lambda matrix: cluster(matrix, threshold), groups)
        else:
            labels = analysis.labels(cluster_method, min(threshold, 1))
        write_column(self, ref, lingpy_ids(labels, groups).tolist())
        name = "external_function" if external_function else cluster_method
        self._record("cluster", ref, ours, name, threshold)
        if not hasattr(self, "cscorer"):
            self._set_cscorer(self._analysis)
        self._current_threshold = threshold
        return None

    def align_pairs(self, idxA: Any, idxB: Any, concept: Any = None, **keywords: Any) -> Any:
        """Align two rows, or two languages. For one concept, the distance is that of `cluster`."""
        ours = self._our_method(keywords.get("method", "lexstat"))
        if not ours or keywords.get("defaults") or isinstance(idxA, str | tuple):
            return super().align_pairs(idxA, idxB, concept, **keywords)
        analysis, rows = self._analysis(ours), (self._row_of[idxA], self._row_of[idxB])
        as_distance, raw = keywords.get("distance", True), keywords.get("return_raw")
        shown = keywords.get("pprint", True) and not raw
        value_only = keywords.get("return_distance") and not raw
        value = analysis.distance(*rows) if as_distance else None
        if value_only and value is not None and not shown:
            return value
        is_plain = value is not None and not (shown or raw)
        if is_plain and (known := self._translations(analysis, *rows).get(rows)):
            return known[0].copy(), known[1].copy(), value
        aligner = self._aligner(analysis)
        traces, column_scores, score = aligner.align(*rows)
        if value is None:
            value = aligner.distance(*rows) if as_distance else score
        source = self._header[self._numbers if raw else self._segments]
        first, second = (
            ["-" if place < 0 else self._data[key][source][place] for place in places]
            for key, places in zip((idxA, idxB), traces, strict=True)
        )
        if shown:
            for line in (first, second, map("{:.2f}".format, column_scores)):
                print("\t".join(line))
            print(f"{'Distance' if as_distance else 'Similarity'}: {value:.2f}")
        return value if value_only else (first, second, value)

    def get_distances(
        self, method: str | None = None, mode: str = "overlap", gop: float = -2, scale: float = 0.5,
        factor: float = 0.3, restricted_chars: str = "T_", aggregate: bool = True,
    ) -> Any:  # fmt: skip
        """For each two languages the mean distance of their words, or all distances sorted."""
        method = method or self._default_method
        if not (ours := self._our_method(method)):
            return super().get_distances(
                method, mode, gop, scale, factor, restricted_chars, aggregate
            )
        analysis = self._analysis(ours)
        if not aggregate:
            return np.sort(np.concatenate([d for *_, d in analysis.across_languages()])).tolist()
        return analysis.language_distances(self.cols).tolist()

    def _get_matrices(
        self, concept: Any = False, method: str | None = None, *arguments: Any, **keywords: Any
    ) -> Iterator[Any]:
        method = method or self._default_method
        if not (ours := self._our_method(method)):
            yield from super()._get_matrices(concept, method, *arguments, **keywords)
            return
        for name in [concept] if concept else sorted(self.rows):
            keys = self.get_list(row=name, flat=True)
            matrix = self._analysis(ours).matrix([self._row_of[key] for key in keys]).tolist()
            yield matrix if concept else (name, keys, matrix)

    def _align_method(self, method: str, **keywords: Any) -> Callable[[int, int], float]:
        if not self._our_method(method):
            return super()._align_method(method, **keywords)
        return partial(self.align_pairs, method=method, pprint=False, return_distance=True)

    def _our_method(self, method: str) -> str | None:
        return self._lexstat_runs if method == "lexstat" else method if method in METHODS else None

    def _threshold(self, method: str, cluster_method: str, given: float | None) -> float:
        cluster = cluster_method if cluster_method in CLUSTERINGS else CLUSTERINGS[0]
        return Options(method, cluster).cutoff if given is None else given

    def _flat_clustering(self, name: str, keywords: Mapping[str, Any]) -> Callable[..., Any]:
        """A function of a matrix and a threshold, like `external_function`."""
        if name in _LINGPY_CLUSTERINGS:
            # LingPy's weights for MCL fall to 0 with the distance, and ours are often near 0.
            defaults = {**super().cluster(defaults=True), "mcl_logs": lambda distance: 1 - distance}
            return self._cluster_method(name, **{**defaults, **keywords})
        if name not in CLUSTERINGS:
            known = ", ".join((*CLUSTERINGS, *_LINGPY_CLUSTERINGS))
            raise InputError(f"There is no clustering {name!r}. Choose from {known}.")
        infomap = partial(clustering.infomap_labels, seed=self._seed)
        labels: Any = clustering.upgma_labels if name == "upgma" else infomap
        return lambda matrix, limit: dict(enumerate(labels(np.float32(matrix), float(limit))))

    @cached_property
    def _row_of(self) -> dict[int, int]:
        return {key: row for row, key in enumerate(self._data)}

    @cached_property
    def _concept_rows(self) -> dict[str, list[int]]:
        """Each concept's rows, in the order in which LingPy clusters them."""
        keys = self._array.tolist()
        return {
            concept: [self._row_of[k] for line in self._idx[concept] for k in keys[line] if k]
            for concept in sorted(self._idx, key=str)
        }

    def _our_segments(self) -> list[Sequence[str]]:
        forms = column(self, self._segments)
        if self._is_asjp:
            return list(map(from_asjp, forms))
        return list(map(tokens.recut, forms)) if TOKENISED in self._meta else forms

    def _wordlist(self, segments: Sequence[Sequence[str]]) -> Wordlist:
        concepts = column(self, self._row_name)
        if (ids := self._meta.get(CONCEPT_IDS, "")) in self._header:
            concepts = list(zip(concepts, column(self, ids), strict=True))
        languages = column(self, self._col_name)
        keys = list(map(str, self._data))
        left_out = placeholders(column(self, self._segments))
        wordlist = Wordlist.from_columns(
            keys, languages, map(str, concepts), segments, left_out=left_out
        )
        refuse_asjp(wordlist)
        return wordlist

    def _analysis(self, method: str) -> Analysis:
        if (method, None) not in self._analyses:
            with paused_collector():
                wordlist = self._wordlist(self._our_segments())
            options = Options(method, seed=self._seed)
            self._analyses[method, None] = Analysis(wordlist, options, self._workers)
        return self._analyses[method, None]

    def _aligner(self, analysis: Analysis) -> TokenAligner:
        if analysis not in self._aligners:
            wordlist, numbers = analysis.comparison.wordlist, column(self, self._numbers)
            differs = np.diff(wordlist.offsets) != list(map(len, numbers))
            for row in np.flatnonzero(differs).tolist():
                raise InputError(
                    f"Row {wordlist.form_ids[row]}: the column {self._numbers!r} does not match "
                    "the tokens. Remove the columns that LexStat added, and it makes them anew."
                )
            code_of = {char: code for code, char in enumerate(self.chars)}
            codes = np.array([code_of[char] for char in chain.from_iterable(numbers)])
            gap_of = {name: code_of[util.charstring(n)] for n, name in enumerate(self.cols, 1)}
            gaps: Array = np.array([gap_of[name] for name in wordlist.languages.ids])
            table = learnt_table(analysis, self.chars, codes, gaps, self.model)
            self._aligners[analysis] = TokenAligner(wordlist, table, codes, gaps)
        return self._aligners[analysis]

    def _translations(self, analysis: Analysis, first: int, second: int) -> Aligned:
        """Two rows' languages, aligned in all concepts, since scripts go through them pair by pair.

        One that jumps between languages would waste the work, so the first few pairs go alone.
        """
        key = analysis, self._language_of[first], self._language_of[second]
        if self._batch[0] != key:
            self._batch = key, 0, {}
        _, asked, aligned = self._batch
        if asked == _PAIRS_BEFORE_BATCH:
            wordlist = analysis.comparison.wordlist
            own = wordlist.language[[first, second]]
            a, b = (np.flatnonzero(wordlist.language == each).astype(np.int32) for each in own)
            places = np.nonzero(wordlist.concept[a, None] == wordlist.concept[b])
            pairs = Pairs(a[places[0]], b[places[1]])
            spelt = self._aligner(analysis).spelt(pairs, self._tokens)
            aligned.update(
                zip(zip(*(each.tolist() for each in pairs), strict=True), spelt, strict=True)
            )
        self._batch = key, asked + 1, aligned
        return aligned

    @cached_property
    def _language_of(self) -> list[int]:
        return factorise(column(self, self._col_name))[1].tolist()

    @cached_property
    def _tokens(self) -> Array:
        return np.array(
            [each for form in column(self, self._segments) for each in ("-", *form)], object
        )

    def _get_scorer(self, analysis: Callable[[str], Analysis], keywords: Mapping[str, Any]) -> Any:
        if keywords.get("defaults"):
            return super().get_scorer(**keywords)
        if keywords.get("force"):
            self._analyses.clear()
            self._aligners.clear()
        elif hasattr(self, "cscorer"):
            lingpy_lexstat.log.warning("There is a scorer already. Pass force=True to learn anew.")
            return None
        self._set_cscorer(analysis)
        return None

    def _set_cscorer(self, analysis: Callable[[str], Analysis]) -> None:
        def matrix() -> Matrix:
            return rounded_matrix(self._aligner(analysis(self._lexstat_runs)).table)

        self.cscorer = self._meta["scorer"]["cscorer"] = LazyScorer(self.chars, matrix)
        program = f"cldf_iwsa {__version__}"
        self._parameters["cscorer"] = {"program": program, "method": self._lexstat_runs}

    def _restore_cscorer(self) -> None:
        self._set_cscorer(self._analysis)

    @property
    def _parameters(self) -> dict[str, Any]:
        self.params = self._meta["params"] = getattr(self, "params", {})
        return self.params

    def _record(self, step: str, ref: str, method: str, cluster: str, threshold: float) -> None:
        """Say what made a column, since users will cite it."""
        self._parameters[step] = f"cldf_iwsa-{method}_{cluster}_{threshold:.2f}"
        note = (
            f"{ref.upper()} was inferred by the method {method} of cldf_iwsa {__version__}, not by "
            f"LingPy's LexStat algorithm, clustered by {cluster} at the threshold {threshold:g}."
        )
        self._stamp = self._stamp.rstrip("\n") + f"\n# {note}\n"
        lingpy_lexstat.log.info(note)


class IWDSC(LexStat):
    """As `LexStat`, with Dellert's IWDSC as the default method and behind `method="lexstat"`."""

    _lexstat_runs = _default_method = "iwdsc"
