"""The network that ranks the sounds which a missing word may have.

python -m cldf_iwsa.training.ranker OUTPUT DATASET ...

A dataset has experts' sets, or is a table of the SIGTYP 2022 shared task. Each is made into many
small ones, of some languages and some sets, and each word is foretold from the other sets.
"""

import argparse
import csv
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .. import __version__
from .._compute.arrays import Array, factorise
from .._compute.parallel import Workers
from ..alignment.sets import align_judgements, traces_of
from ..cognates.study import Study
from ..correspondences.candidates import CHOICES
from ..correspondences.inputs import INPUT
from ..correspondences.precedents import index_of
from ..correspondences.predictor import RANKER_KIND, Judged, Predictor
from ..correspondences.sites import find_sites
from ..data.judgements import EXPERT, Judgements
from ..data.wordlist import Wordlist
from ..errors import InputError
from ..formats.cldf.derived import credit_in
from ..formats.cldf.schema import Json
from ..formats.files.archive import write_archive
from ..formats.source import open_source
from ..methods.calibrated.network import Network

DRAWS, TARGETS, WORDS = 32, 3, 36
_LANGUAGES = (2, 3, 4, 5, 6, 8, 10, 13, 16, 24)
_SHARES_OF_SETS = (0.15, 0.3, 0.5, 0.75, 1, 1, 1)
_LEAST_WORDS = 8
_TABLE_CREDIT = {
    "dc:bibliographicCitation": "List, Vylomova, Forkel, Hill and Cotterell. 2022. The SIGTYP 2022 "
    "shared task on the prediction of cognate reflexes; and the authors of this dataset"
}


class Choices(NamedTuple):
    inputs: Array  # for each choice of each place
    counts: Array  # of each place's choices
    right: Array  # the choice that the word made


def read_sets(path: Path) -> dict[str, dict[str, str]]:
    """A table with a row for each set and a column for each language."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {row.pop("COGID"): {k: v for k, v in row.items() if v} for row in rows}


def study_of(sets: Iterable[Mapping[str, str]]) -> Study:
    words = [(str(n), *word) for n, row in enumerate(sets, 1) for word in row.items()]
    names, languages, texts = zip(*words, strict=True)
    ids = list(map(str, range(len(words))))
    wordlist = Wordlist.from_columns(ids, languages, names, [text.split() for text in texts])
    judgements = Judgements.of_whole_forms(np.arange(len(words)), names, EXPERT)
    return Study(open_source(wordlist), Workers(1), unwritten=judgements)


def open_study(path: Path) -> Study:
    return study_of(read_sets(path).values()) if path.is_file() else Study.open(path, EXPERT)


def _drawn(study: Study, usable: Array, rng: np.random.Generator) -> Iterator[Judged]:
    wordlist, judgements = study.wordlist, study.judgements
    language, set_ = wordlist.language[judgements.form], factorise(judgements.cognateset)[1]
    languages = rng.permutation(np.unique(language[usable]))[: rng.choice(_LANGUAGES)]
    is_drawn = rng.random(set_.max() + 1) < rng.choice(_SHARES_OF_SETS)
    rows = np.flatnonzero(usable & np.isin(language, languages) & is_drawn[set_])
    aligned = align_judgements(wordlist, judgements.take(rows), Workers(1))
    sites = find_sites(wordlist, aligned, traces_of(wordlist, aligned), ~study.is_loan)
    index = index_of(sites)
    for target in np.argsort(sites.languages)[languages[:TARGETS]].tolist():
        if ((sites.blocks.language == target) & sites.is_shared).sum() >= _LEAST_WORDS:
            predictor = Predictor(sites, index, target, Network.blank(len(INPUT)))
            yield from predictor.judged(rng.permutation(len(predictor.lessons.rows))[:WORDS])


def choices_in(study: Study, seed: int, without: Collection[str] = ()) -> Iterator[Choices]:
    """`without` names languages that are not to be learnt from."""
    wordlist, rng = study.wordlist, np.random.default_rng(seed)
    is_usable = ~wordlist.languages.chosen(without, "language")[wordlist.language]
    for _ in range(DRAWS):
        for judged in _drawn(study, is_usable[study.judgements.form], rng):
            count, answer, inputs, *_ = judged.candidates
            right = (answer == judged.given[:, None]).argmax(axis=1)
            rows = inputs[np.arange(CHOICES) < count[:, None]]
            yield Choices(rows.astype(np.float16), count, right)


def name_of(path: Path) -> str:
    return (path.parent if path.is_file() else path).name


def train_ranker(datasets: Mapping[Path, Collection[str]], seed: int = 0) -> Network:
    """For each dataset, the languages to leave out."""
    from .networks import fit_ranker

    parts = [
        part
        for path, without in datasets.items()
        for part in choices_in(open_study(path), seed + zlib.crc32(name_of(path).encode()), without)
    ]
    if not parts:
        raise InputError(f"No language shares {_LEAST_WORDS} sets with others.")
    inputs, counts, right = map(np.concatenate, zip(*parts, strict=True))
    del parts
    return fit_ranker(inputs, counts, right, seed)


def _credit(path: Path) -> Json:
    return _TABLE_CREDIT if path.is_file() else credit_in(open_source(path).package.properties)


def save_ranker(ranker: Network, datasets: Sequence[Path], output: Path) -> None:
    credits = [{"name": name_of(path), **_credit(path)} for path in datasets]
    about = {"trained by": f"cldf_iwsa {__version__}", "inputs": INPUT._fields, "datasets": credits}
    write_archive(output, RANKER_KIND, about, ranker._asdict(), force=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("datasets", type=Path, nargs="+")
    args = parser.parse_args()
    save_ranker(train_ranker(dict.fromkeys(args.datasets, ())), args.datasets, args.output)
