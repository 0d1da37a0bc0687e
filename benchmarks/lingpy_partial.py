"""Run LingPy's own Partial over a grid of its settings, and record each setting's sets.

    python -m benchmarks.lingpy_partial DATASET...

The record has `seconds`, `cpu_seconds` and `forms` for one whole LexStat run; `slices`, the start
and stop of each form's morphemes in its segments; and `sets`, for each setting each form's set IDs.
"""

import json
import logging
import random
import sys
import time
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from lingpy.compare.partial import Partial

from .common import RESULTS
from .lexstat import RUNS, THRESHOLD, lingpy_rows, open_dataset

THRESHOLDS = {
    "lexstat": (0.5, 0.55, 0.6, 0.7, 0.8),
    "sca": (0.35, 0.4, 0.45, 0.55),
}
CLUSTERINGS = ("infomap", "upgma")


class _KeepsMatrices(Partial):
    """Aligns once for each method, since no setting of the grid changes the distances."""

    kept: dict[str, list]

    def _get_partial_matrices(self, **keywords: Any) -> Iterator:
        if keywords["method"] not in self.kept:
            self.kept = {keywords["method"]: list(super()._get_partial_matrices(**keywords))}
        return iter(self.kept[keywords["method"]])


@cache
def lingpy_partial(dataset: Path, reuse: bool = True, grid: bool = True) -> dict[str, Any]:
    """The record for a dataset; with `reuse`, from its last run here.

    Without `grid`, a new run stops early and is not kept: it serves for the time alone.
    """
    path = RESULTS / f"partial-{dataset.name}.json"
    if reuse and path.exists() and (record := json.loads(path.read_text()))["complete"]:
        return record
    if not grid:
        return next(_growing_record(dataset))
    RESULTS.mkdir(exist_ok=True)
    for record in _growing_record(dataset):
        # The largest dataset takes long, so what there is can be read meanwhile.
        path.with_suffix(".part").write_text(json.dumps(record))
        path.with_suffix(".part").replace(path)
    return record


def _growing_record(dataset: Path) -> Iterator[dict[str, Any]]:
    random.seed(0)
    rows = lingpy_rows(open_dataset(dataset))
    started, cpu_started = time.perf_counter(), time.process_time()
    part = _KeepsMatrices(rows)
    part.kept = {}
    part.get_partial_scorer(runs=RUNS)
    part.partial_cluster(method="lexstat", threshold=THRESHOLD, ref="timed")
    record: dict[str, Any] = {
        "seconds": time.perf_counter() - started,
        "cpu_seconds": time.process_time() - cpu_started,
        "forms": len(part),
        "slices": {part[i, "form_id"]: part._slices[i] for i in part},
        "sets": {},
        "complete": False,
    }
    for method, thresholds in THRESHOLDS.items():
        for clustering, threshold in product(CLUSTERINGS, thresholds):
            ref = f"setting{len(record['sets'])}"
            part.partial_cluster(
                method, threshold, cluster_method=clustering, post_processing=True, ref=ref
            )
            setting = f"{method} {clustering} {threshold}"
            record["sets"][setting] = {part[i, "form_id"]: part[i, ref] for i in part}
            yield record
    yield {**record, "complete": True}


if __name__ == "__main__":
    logging.disable(logging.CRITICAL)
    for folder in sys.argv[1:]:
        lingpy_partial(Path(folder), reuse=False)
