"""Each module here has `rows(case)`, which times one area's features on one dataset."""

from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    data: Path  # the folder of all datasets
    dataset: Path
    judged: Path  # the dataset after `iwsa.cognates`
    reuse: bool  # whether LexStat's last run on this machine may stand


class Row(NamedTuple):
    feature: str
    interface: str  # "command", "Python" or "drop-in"
    seconds: float
    lingpy_seconds: float | None = None  # None where LingPy has no counterpart
    peak_mb: float | None = None
