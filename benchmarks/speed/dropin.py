"""The drop-in classes, call by call beside LingPy's own."""

import tempfile
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

import lingpy

from cldf_iwsa import Alignments, LexStat, Partial

from ..common import lexstat, seconds
from ..lexstat import RUNS, THRESHOLD, lingpy_rows, open_dataset
from ..lingpy_partial import lingpy_partial
from . import Case, Row

PARTIAL_DATASET = "partial/liusinitic"
# LingPy's side of the single calls runs here, on the first languages of a dataset.
LANGUAGES_FOR_CALLS = 10
ALIGNED_PAIRS = 5_000


def rows(case: Case) -> Iterator[Row]:
    table = lingpy_rows(open_dataset(case.dataset))
    peer = lexstat(case.dataset, case.reuse)["process_seconds"]
    for cluster in ("infomap", "upgma"):
        taken = seconds(lambda cluster=cluster: _clustered(LexStat, table, cluster))
        yield Row(f"LexStat, get_scorer and cluster by {cluster}", "drop-in", taken, peer)

    morphemes = lingpy_rows(open_dataset(case.data / PARTIAL_DATASET))
    peer = lingpy_partial(case.data / PARTIAL_DATASET, case.reuse, grid=False)["seconds"]
    taken = seconds(lambda: _partially_clustered(morphemes))
    yield Row(f"Partial and partial_cluster on {PARTIAL_DATASET}", "drop-in", taken, peer)

    languages = sorted({row[1] for key, row in table.items() if key})[:LANGUAGES_FOR_CALLS]
    yield from _single_calls({k: row for k, row in table.items() if not k or row[1] in languages})


def _single_calls(table: dict[int, list]) -> Iterator[Row]:
    """Ours is timed on a new object each time, so that it pays for whatever it builds late."""
    theirs = _clustered(lingpy.LexStat, _copy(table), "upgma")
    theirs.add_entries("lexstatid", "cogid", int)
    pairs = list(islice(chain.from_iterable(theirs.pairs.values()), ALIGNED_PAIRS))
    with tempfile.TemporaryDirectory() as folder:
        calls: dict[str, Callable[[Any], object]] = {
            "align_pairs": lambda lex: [lex.align_pairs(*pair, pprint=False) for pair in pairs],
            "get_distances": lambda lex: lex.get_distances(method="lexstat"),
            "cluster at another threshold": lambda lex: lex.cluster(
                "lexstat", threshold=0.6, override=True
            ),
            "cluster by sca": lambda lex: lex.cluster("sca", threshold=0.45, override=True),
            "get_distances by sca": lambda lex: lex.get_distances(method="sca"),
            "output": lambda lex: lex.output("tsv", filename=f"{folder}/rows"),
            "output with scorers": lambda lex: lex.output(
                "tsv", filename=f"{folder}/all", ignore=[]
            ),
            "Alignments with cscorer": lambda lex: (
                Alignments if isinstance(lex, LexStat) else lingpy.Alignments
            )(lex, ref="cogid").align(scoredict=lex.cscorer),
        }
        for name, call in calls.items():
            # From LingPy's table, so that both sides have the same sets and columns to work on.
            fresh = [LexStat(theirs) for _ in range(3)]
            for lex in fresh:
                lex.cluster("lexstat", threshold=THRESHOLD, override=True)
            yield Row(
                f"{name}, {len(theirs):,} forms",
                "drop-in",
                seconds(lambda call=call, fresh=fresh: call(fresh.pop())),
                seconds(lambda call=call: call(theirs)),
            )


def _clustered(cls: type, table: dict[int, list], cluster: str) -> Any:
    lex = cls(table)
    lex.get_scorer(runs=RUNS)
    lex.cluster(method="lexstat", cluster_method=cluster, threshold=THRESHOLD, ref="cogid")
    return lex


def _partially_clustered(table: dict[int, list]) -> None:
    part = Partial(table)
    part.get_partial_scorer(runs=RUNS)
    part.partial_cluster(method="lexstat", threshold=THRESHOLD, ref="cogids")


def _copy(table: dict[int, list]) -> dict[int, list]:
    """LingPy adds its columns to the rows that it is given."""
    return {key: list(row) for key, row in table.items()}
