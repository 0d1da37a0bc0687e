"""Missing words (SIGTYP 2022) and proto-forms: edit distance, and whether probabilities hold.

Each dataset is scored with a ranker that saw no language of its family.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from lingpy import edit_dist, nw_align

from cldf_iwsa import InputError
from cldf_iwsa.correspondences.api import Patterns
from cldf_iwsa.correspondences.forecast import Prediction
from cldf_iwsa.methods.calibrated.network import Network
from cldf_iwsa.training.ranker import read_sets, study_of

from ..common import parser_for, print_table
from .rankers import FAMILY, ranker_without

SHARES = {"training": ("0.10", "0.30", "0.50"), "surprise": ("0.10", "0.30", "0.50")}
SHARES["proto"] = ("0.1", "0.8")
_BINS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)


class Trial(NamedTuple):
    group: object  # Distances are averaged within each, and then over them.
    answer: list[str]
    predictions: list[Prediction]


def _trial(
    found: Patterns, group: object, row: dict[str, str], language: str, answer: str
) -> Trial:
    words = {name: word.split() for name, word in row.items() if name != language}
    try:
        return Trial(group, answer.split(), found.predict(words, language))
    except InputError:  # A refusal counts as wholly wrong.
        return Trial(group, answer.split(), [])


def missing_words(folder: Path, share: str, ranker: Network) -> Iterator[Trial]:
    known = read_sets(folder / f"training-{share}.tsv").values()
    found = Patterns(study_of(known), ranker=ranker)
    solutions = read_sets(folder / f"solutions-{share}.tsv")
    for id_, row in read_sets(folder / f"test-{share}.tsv").items():
        ((language, answer),) = solutions[id_].items()
        yield _trial(found, language, row, language, answer)


def proto_forms(folder: Path, share: str, ranker: Network) -> Iterator[Trial]:
    sets, about = read_sets(folder / "sets.tsv"), json.loads((folder / "splits.json").read_text())
    proto = about["proto"]
    for number, split in enumerate(about["splits"][share]):
        found = Patterns(study_of(sets[str(id_)] for id_ in split["training"]), ranker=ranker)
        for row in (sets[str(id_)] for id_ in split["test"]):
            yield _trial(found, number, row, proto, row[proto])


def distance(trial: Trial, by_columns: bool) -> float:
    """The shared task divides by the columns of an alignment; else it is by the longer word."""
    word = trial.predictions[0].segments if trial.predictions else []
    if word == trial.answer or not word:
        return float(not word)
    if by_columns:
        first, second, _ = nw_align(word, trial.answer)
        return sum(a != b for a, b in zip(first, second, strict=True)) / len(first)
    return edit_dist(word, trial.answer, normalized=True)


def mean_distance(trials: list[Trial], by_columns: bool) -> float:
    groups = defaultdict(list)
    for trial in trials:
        groups[trial.group].append(distance(trial, by_columns))
    return float(np.mean([np.mean(each) for each in groups.values()]))


def calibration(datasets: list[list[Trial]], ranks: slice) -> Iterator[list[object]]:
    """Every list of trials weighs the same."""
    stated, is_right, weight = np.array(
        [
            (each.probability, each.segments == trial.answer, 1 / len(trials))
            for trials in datasets
            for trial in trials
            for each in trial.predictions[ranks]
        ]
    ).T
    bins, error = np.digitize(stated, _BINS[1:-1]), 0.0
    for number in np.unique(bins):
        own = bins == number
        said, found = (np.average(each[own], weights=weight[own]) for each in (stated, is_right))
        error += abs(said - found) * weight[own].sum() / weight.sum()
        yield [f"{_BINS[number]} to {_BINS[number + 1]}", int(own.sum()), said, found]
    yield ["Mean difference", len(stated), "", error]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--parts", nargs="+", choices=SHARES, default=["surprise", "proto"])
    args = parser.parse_args()
    for part in args.parts:
        trials_in = proto_forms if part == "proto" else missing_words
        rows, every = [], []
        for folder in sorted((args.data / "reflexes" / part).iterdir()):
            ranker = ranker_without(args.data, FAMILY[folder.name])
            trials = [list(trials_in(folder, share, ranker)) for share in SHARES[part]]
            rows.append([folder.name, *(mean_distance(each, part != "proto") for each in trials)])
            every += trials
        means = [f"{mean:.4f}" for mean in np.mean([row[1:] for row in rows], axis=0)]
        print_table((part, *SHARES[part]), [*rows, ["Mean", *means]])
        for title, ranks in (("First word", slice(1)), ("Next four", slice(1, 5))):
            print_table((title, "Words", "Mean probability", "Right"), calibration(every, ranks))
        among = [
            np.mean([trial.answer in [p.segments for p in trial.predictions[:n]] for trial in each])
            for n in (1, 5)
            for each in every
        ]
        first, five = np.reshape(among, (2, -1)).mean(axis=1)
        print(f"\nThe word is the first in {first:.1%}, and among the first five in {five:.1%}.")


if __name__ == "__main__":
    main()
