"""What the benchmarks share: where the data is, how to time, how to print."""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

RESULTS = Path(__file__).parent / "results"
CLDFBENCH = str(Path(sys.executable).with_name("cldfbench"))
_ENOUGH_SECONDS = 8
# A child inherits its parent's peak memory, so a small process stands between the two.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
sys.exit(status)
"""


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "data", type=Path, help="the folder of public datasets; see docs/benchmarks.md"
    )
    return parser


def read_tsv(path: Path) -> dict[str, dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return {row["dataset"]: row for row in csv.DictReader(file, delimiter="\t")}


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A Markdown table, row by row as they arrive."""
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best of a few runs, or a single one if it is long."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < _ENOUGH_SECONDS:
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


class Process(NamedTuple):
    seconds: float
    peak_mb: float


def process(
    *command: object, repeats: int = 3, environment: dict[str, str] | None = None
) -> Process:
    """Time a whole command, each time in a new empty folder."""
    runs: list[Process] = []
    while len(runs) < repeats and sum(run.seconds for run in runs) < _ENOUGH_SECONDS:
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run(
                [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)],
                cwd=folder,
                capture_output=True,
                text=True,
                env={**os.environ, **(environment or {})},
            )
        if done.returncode:
            raise SystemExit(f"{command} failed:\n{done.stderr[-2000:]}")
        runs.append(Process(*map(float, done.stdout.split())))
    return Process(min(run.seconds for run in runs), max(run.peak_mb for run in runs))


@cache
def lexstat(dataset: Path, reuse: bool = False, distances: bool = False) -> dict[str, Any]:
    """What `benchmarks.lexstat` records for a dataset; with `reuse`, from its last run here."""
    RESULTS.mkdir(exist_ok=True)
    record = RESULTS / f"lexstat-{dataset.parent.name}-{dataset.name}.json"
    if not (reuse and record.exists() and (not distances or '"distances"' in record.read_text())):
        script = Path(__file__).with_name("lexstat.py")
        flags = ["--distances"] * distances
        process(
            sys.executable, "-P", script, dataset.resolve(), record.resolve(), *flags, repeats=1
        )
    return json.loads(record.read_text())
