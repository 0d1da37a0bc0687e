"""Tables 1 and 2 and Figure 1 of Dellert (2018), on NorthEuraLex, beside the published figures."""

import logging
from collections.abc import Iterator

import matplotlib.pyplot as plt
import numpy as np

from cldf_iwsa import clustering, detect
from cldf_iwsa.cognates.evaluation import (
    Curve,
    bcubed,
    expert_labels,
    judged_pairs,
    precision_recall,
)
from cldf_iwsa.data.judgements import UNJUDGED
from cldf_iwsa.formats.source import open_source

from .common import RESULTS, lexstat, parser_for, print_table

# Average precision, maximum F, and precision and recall at that F.
TABLE_1 = {
    "NED": (0.604, 0.599, 0.639, 0.564),
    "LexStat": (0.727, 0.631, 0.652, 0.611),
    "NWD": (0.741, 0.652, 0.666, 0.639),
    "NWDSC": (0.747, 0.654, 0.660, 0.648),
    "IWD": (0.764, 0.673, 0.696, 0.652),
    "IWDSC": (0.771, 0.679, 0.706, 0.654),
    "IWDSC, candidates at 1.2": None,
}
# The best threshold, and B-cubed precision, recall and F.
TABLE_2 = {
    ("LexStat", "infomap"): (0.70, 0.757, 0.612, 0.677),
    ("LexStat", "upgma"): (0.80, 0.763, 0.616, 0.681),
    ("IWDSC", "upgma"): (0.75, 0.790, 0.613, 0.690),
    ("IWDSC, candidates at 1.2", "upgma"): None,
}
Matrices = list[tuple[np.ndarray, np.ndarray]]  # for each concept, its forms and their distances


def beside(
    labels: tuple[str, ...], ours: tuple[float, ...], published: tuple[float, ...] | None
) -> Iterator[list[object]]:
    yield [*labels, *map(float, ours)]
    if published:
        yield [f"{labels[0]}, published", *labels[1:], *published]


def pairwise_scores(curve: Curve) -> tuple[float, ...]:
    best = curve.f.argmax()
    return curve.average_precision, curve.f[best], curve.precision[best], curve.recall[best]


def best_clustering(matrices: Matrices, truth: np.ndarray, cluster: str) -> tuple[float, ...]:
    def scores() -> Iterator[tuple[float, ...]]:
        for threshold in np.arange(0.2, 1, 0.05):
            found = np.full(len(truth), UNJUDGED)
            for forms, matrix in matrices:
                if cluster == "upgma":
                    found[forms] = forms[clustering.upgma_labels(matrix, threshold)]
                else:
                    found[forms] = forms[clustering.infomap_labels(matrix, threshold, 0)]
            yield threshold, *bcubed(truth, found).values()

    return max(scores(), key=lambda row: row[-1])


def lexstat_distances(record: dict, wordlist, truth: np.ndarray) -> tuple[Curve, Matrices]:
    first, second, distance = zip(*record["distances"], strict=True)
    a, b = (np.array([wordlist.form_index[id_] for id_ in ids]) for ids in (first, second))
    distances, matrices = np.array(distance, np.float32), []
    for concept in np.unique(wordlist.concept[a]):
        inside = wordlist.concept[a] == concept
        forms, (i, j) = np.unique(np.stack([a[inside], b[inside]]), return_inverse=True)
        matrix = np.zeros((len(forms),) * 2, np.float32)
        matrix[i, j] = matrix[j, i] = distances[inside]
        matrices.append((forms, matrix))
    return precision_recall(distances, truth[a] == truth[b]), matrices


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument(
        "--lexstat",
        action="store_true",
        help="include LexStat; its first run takes most of an hour",
    )
    args = parser.parse_args()
    logging.disable(logging.CRITICAL)
    dataset = args.data / "large/northeuralex"
    source = open_source(dataset)
    wordlist, truth = source.wordlist, expert_labels(source)
    curves, matrices = {}, {}
    for name in TABLE_1:
        if name != "LexStat":
            method, _, variant = name.lower().partition(",")
            options = {"pair_candidates": 1.2} if variant else {}
            comparison = detect(wordlist, method, across_families=True, **options).comparison
            curves[name] = precision_recall(
                *judged_pairs(comparison, truth[comparison.words.spans.form])
            )
            words = comparison.words
            judged = map(
                comparison.matrix, np.unique(words.concept[truth[words.spans.form] != UNJUDGED])
            )
            matrices[name] = [(words.spans.form[members], matrix) for members, matrix in judged]
        elif args.lexstat:
            record = lexstat(dataset, reuse=True, distances=True)
            curves[name], matrices[name] = lexstat_distances(record, wordlist, truth)
    print_table(
        ("Table 1", "Average precision", "Maximum F", "Precision there", "Recall there"),
        (
            row
            for name, curve in curves.items()
            for row in beside((name,), pairwise_scores(curve), TABLE_1[name])
        ),
    )
    print_table(
        ("Table 2", "Clustering", "Best threshold", "Precision", "Recall", "F"),
        (
            row
            for (name, cluster), published in TABLE_2.items()
            if name in matrices
            for row in beside(
                (name, cluster), best_clustering(matrices[name], truth, cluster), published
            )
        ),
    )
    figure, axes = plt.subplots(figsize=(6, 4.5), layout="constrained")
    for name, style in (("NED", ":"), ("LexStat", "--"), ("IWDSC", "-")):
        if name in curves:
            axes.plot(curves[name].recall, curves[name].precision, style, label=name)
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1))
    axes.legend()
    RESULTS.mkdir(exist_ok=True)
    figure.savefig(RESULTS / "precision-recall.png", dpi=110)
    print(f"\nWrote {RESULTS / 'precision-recall.png'}")


if __name__ == "__main__":
    main()
