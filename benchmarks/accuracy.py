"""The default method's accuracy, each dataset scored by a model that never saw its family."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cldf_iwsa import detect
from cldf_iwsa.cognates.evaluation import judged_pairs, precision_recall
from cldf_iwsa.cognates.measures import bcubed, misplaced
from cldf_iwsa.data.judgements import UNJUDGED
from cldf_iwsa.model import Model

from .common import parser_for, print_table, read_tsv
from .held_out import judged_wordlist, model_without

BINS = 10


class Scores(NamedTuple):
    upgma: float
    infomap: float
    iwdsc: float
    average_precision: float
    calibration_error: float
    misplaced_in_least_confident_tenth: float


def calibration_error(probability: np.ndarray, cognate: np.ndarray) -> float:
    bins = np.minimum((probability * BINS).astype(int), BINS - 1)
    return np.abs(np.bincount(bins, probability - cognate)).sum() / len(probability)


def score(dataset: Path, model: Model) -> tuple[Scores, np.ndarray, np.ndarray, np.ndarray]:
    """Also, for each judged form, its confidence, its doubt, and whether it is misplaced."""
    wordlist, truth = judged_wordlist(dataset)
    settings = ({"model": model}, {"model": model, "cluster": "infomap"}, {"method": "iwdsc"})
    # LexStat knows no families, and both must see the same input.
    runs = [detect(wordlist, across_families=True, **each) for each in settings]
    f = [bcubed(truth, run.judgements.labels(wordlist))["f"] for run in runs]
    found, comparison = runs[0].judgements, runs[0].comparison
    distances, cognate = judged_pairs(comparison, truth[comparison.words.spans.form])
    confidence, doubt = np.zeros(len(wordlist)), np.ones(len(wordlist), bool)
    confidence[found.form], doubt[found.form] = found.confidence, found.doubt
    confidence, doubt = confidence[truth != UNJUDGED], doubt[truth != UNJUDGED]
    wrong = misplaced(truth, found.labels(wordlist))
    scores = Scores(
        *f,
        precision_recall(distances, cognate).average_precision,
        calibration_error(1 - distances, cognate),
        share_in_least_confident_tenth(confidence, wrong),
    )
    return scores, confidence, doubt, wrong


def share_in_least_confident_tenth(confidence: np.ndarray, wrong: np.ndarray) -> float:
    return wrong[np.argsort(confidence, kind="stable")[: len(wrong) // 10]].sum() / max(
        wrong.sum(), 1
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument(
        "--only", default="", help="only datasets whose name begins so, such as families/"
    )
    args = parser.parse_args()
    logging.disable(logging.CRITICAL)
    index, baselines = (
        read_tsv(args.data / "index.tsv"),
        read_tsv(args.data.parent / "baselines.tsv"),
    )
    lexstat = {
        name: max(float(row["f"]), float(row["published_f"] or 0))
        for name, row in baselines.items()
        if name.startswith(args.only)
    }
    results = {}

    def rows() -> Iterator[list]:
        for name in lexstat:
            results[name] = score(args.data / name, model_without(args.data, index[name]["family"]))
            yield [name, lexstat[name], *results[name][0]]
        for group in ("families/", "standard/"):
            if names := [name for name in lexstat if name.startswith(group)]:
                means = np.mean([[lexstat[name], *results[name][0]] for name in names], axis=0)
                yield [f"**mean of {group}**", *(f"{mean:.4f}" for mean in means)]

    header = (
        "Dataset",
        "LexStat",
        "Ours",
        "With Infomap",
        "IWDSC",
        "AP",
        "ECE",
        "Misplaced in last tenth",
    )
    print_table(header, rows())
    names = [name for name in lexstat if not name.startswith("large/")]
    if names:
        confidence, doubt, wrong = (
            np.concatenate([results[name][part] for name in names]) for part in (1, 2, 3)
        )
        not_below = sum(results[name][0].upgma >= lexstat[name] for name in names)
        means = Scores(*np.mean([results[name][0] for name in names], axis=0))
        print(f"\nNot below LexStat's better figure: {not_below} of {len(names)}")
        print(f"Mean calibration error: {means.calibration_error:.3f}")
        pooled = share_in_least_confident_tenth(confidence, wrong)
        by_dataset = means.misplaced_in_least_confident_tenth
        print(f"Misplaced in the least confident tenth: {pooled:.1%} pooled, {by_dataset:.1%} mean")
        print(f"Doubt marks {doubt.mean():.1%} of forms")
        print(
            f"Misplaced: {wrong[doubt].mean():.1%} of those, {wrong[~doubt].mean():.1%} of the rest"
        )


if __name__ == "__main__":
    main()
