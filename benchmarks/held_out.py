"""Models that are trained as the shipped one is, but on no judgement of one family."""

import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from cldf_iwsa.cognates.evaluation import expert_labels
from cldf_iwsa.data.wordlist import Wordlist
from cldf_iwsa.formats.source import open_source
from cldf_iwsa.model import SHIPPED, Model

from .common import RESULTS, read_tsv

OTHER_TRAINING_SETS = (
    "large/bowernpny", "large/cals", "large/iecor", "more/abvdoutliers", "more/dhakaltibetic",
    "more/gaotb", "more/kahdarawan", "more/kahdharakmbut", "more/listsamplesize",
    "more/robbeetsjaponic", "more/robbeetsmongolic", "more/rutul", "more/tuled",
)  # fmt: skip
_source = cache(open_source)


def judged_wordlist(dataset: Path) -> tuple[Wordlist, np.ndarray]:
    """A dataset's words, and each form's expert set."""
    return _source(dataset).wordlist, expert_labels(_source(dataset))


def family_of(data: Path, dataset: str) -> str:
    return read_tsv(data / "index.tsv")[dataset]["family"]


def train_without(data: Path, families: Sequence[str], hidden: Sequence[str] = ()) -> Model:
    """Without the families' datasets, and without their languages in any other dataset."""
    from cldf_iwsa.training.corpus import language_families, train_model

    index = read_tsv(data / "index.tsv")
    names = [*sorted(name for name in index if name.startswith("families/")), *OTHER_TRAINING_SETS]
    sources = [_source(data / name) for name in names if index[name]["family"] not in families]
    left = {family for source in sources for family in language_families(source).values()}
    return train_model(sources, without_families=left.intersection(families), hidden=hidden)


def model_without(data: Path, *families: str) -> Model:
    # A new shipped model means new features or new training, and so new held-out models.
    name = f"without {', '.join(families)}.zip"
    path = RESULTS / f"models-{zlib.crc32(SHIPPED.read_bytes()):x}" / name
    if not path.exists():
        train_without(data, families).save(path, force=True)
    return Model.load(path)
