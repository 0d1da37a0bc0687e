"""Run LingPy's LexStat-Infomap on one CLDF dataset and record what it took and found.

    python -m benchmarks.lexstat DATASET RESULT.json

It runs in a process of its own, so that its peak memory is its own.
"""

import json
import logging
import random
import resource
import sys
import time
from itertools import combinations
from pathlib import Path

import lingpy
import pycldf

RUNS = 1000
THRESHOLD = 0.55


def open_dataset(folder: Path) -> pycldf.Dataset:
    return next(d for d in pycldf.iter_datasets(folder) if d.module == "Wordlist")


def lingpy_rows(dataset: pycldf.Dataset) -> dict[int, list]:
    """The forms that LexStat can read, as the dict that its constructor takes."""
    rows: dict[int, list] = {0: ["form_id", "doculect", "concept", "tokens"]}
    properties = ("id", "languageReference", "parameterReference", "segments")
    for form in dataset.iter_rows("FormTable", *properties):
        tokens = [token for token in form["segments"] or [] if token]
        try:
            lingpy.prosodic_string(lingpy.tokens2class(tokens, "art", cldf=True) and tokens)
        except ValueError, IndexError:
            continue
        rows[len(rows)] = [*(form[name] for name in properties[:3]), tokens]
    return rows


def judged_pair_distances(lex: lingpy.LexStat, dataset: pycldf.Dataset) -> list[tuple]:
    """LexStat's distance for each pair of same-concept forms that the experts judged."""
    judged = {row["formReference"] for row in dataset.iter_rows("CognateTable", "formReference")}
    pairs = []
    for concept in lex.rows:
        words = [i for i in lex.get_list(row=concept, flat=True) if lex[i, "form_id"] in judged]
        for a, b in combinations(words, 2):
            distance = lex.align_pairs(a, b, method="lexstat", pprint=False, return_distance=True)
            pairs.append((lex[a, "form_id"], lex[b, "form_id"], distance))
    return pairs


def main(folder: Path, result: Path, with_distances: bool) -> None:
    logging.disable(logging.CRITICAL)
    random.seed(0)
    started = time.perf_counter()
    dataset = open_dataset(folder)
    rows = lingpy_rows(dataset)
    loaded = time.perf_counter()
    lex = lingpy.LexStat(rows)
    lex.get_scorer(runs=RUNS)
    lex.cluster(method="lexstat", cluster_method="infomap", threshold=THRESHOLD, ref="cogid")
    clustered = time.perf_counter()
    lex.output("tsv", filename=str(result.with_suffix("")), ignore="all", prettify=False)
    record = {
        "forms": len(lex),
        "whole_seconds": time.perf_counter() - started,
        "process_seconds": clustered - loaded,
        "cpu_seconds": time.process_time(),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        "sets": {lex[i, "form_id"]: lex[i, "cogid"] for i in lex},
    }
    result.write_text(json.dumps(record))
    if with_distances:
        record["distances"] = judged_pair_distances(lex, dataset)
        result.write_text(json.dumps(record))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), with_distances="--distances" in sys.argv)
