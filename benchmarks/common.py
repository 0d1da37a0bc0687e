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
from pathlib import Path
from typing import Any, NamedTuple

RESULTS = Path(__file__).parent / "results"
CLDFBENCH = str(Path(sys.executable).with_name("cldfbench"))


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
    while len(times) < repeats and sum(times) < 8:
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
    peaks = []

    def run() -> None:
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
            child = subprocess.Popen(
                list(map(str, command)),
                cwd=folder,
                stdout=log,
                stderr=log,
                env={**os.environ, **(environment or {})},
            )
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = status
            if status:
                log.seek(0)
                raise SystemExit(f"{command} failed:\n{log.read().decode()[-2000:]}")
            peaks.append(usage.ru_maxrss / 1024)

    return Process(seconds(run, repeats), max(peaks))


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
