"""Models that are trained as the shipped one is, but on no judgement of one family."""

import zlib
from functools import cache
from pathlib import Path

import numpy as np

import cldf_iwsa
from cldf_iwsa.cognates.evaluation import expert_labels
from cldf_iwsa.data.wordlist import Wordlist
from cldf_iwsa.formats.source import Source, open_source
from cldf_iwsa.model import Model

from .common import RESULTS, read_tsv

LARGE_TRAINING_SETS = ("large/bowernpny", "large/cals", "large/iecor")
_source = cache(open_source)


def judged_wordlist(dataset: Path) -> tuple[Wordlist, np.ndarray]:
    """A dataset's words, and each form's expert set."""
    return _source(dataset).wordlist, expert_labels(_source(dataset))


def family_of(data: Path, dataset: str) -> str:
    return read_tsv(data / "index.tsv")[dataset]["family"]


def training_sources(data: Path, *without: str) -> list[Source]:
    index = read_tsv(data / "index.tsv")
    names = [*sorted(name for name in index if name.startswith("families/")), *LARGE_TRAINING_SETS]
    return [_source(data / name) for name in names if index[name]["family"] not in without]


def model_without(data: Path, family: str) -> Model:
    """Without the family's datasets, and without its languages in any other dataset."""
    # A new shipped model means new features or new training, and so new held-out models.
    shipped = Path(cldf_iwsa.__file__).with_name("models") / "calibrated.zip"
    path = RESULTS / f"models-{zlib.crc32(shipped.read_bytes()):x}" / f"without {family}.zip"
    if not path.exists():
        from cldf_iwsa.training.corpus import train_model

        model = train_model(training_sources(data, family), without_families=[family])
        model.save(path, force=True)
    return Model.load(path)
