"""Whether the predictor's surprise at a word would improve the default method's sets.

A word leaves its set if it is surprising enough, and its place is unsure enough.
"""

import numpy as np

from cldf_iwsa import detect
from cldf_iwsa.cognates.measures import bcubed
from cldf_iwsa.correspondences.api import Patterns

from ..common import parser_for, print_table, read_tsv
from ..held_out import judged_wordlist, model_without
from .irregular import FAMILIES
from .rankers import ranker_without

SURPRISES, CONFIDENCES = (2, 4, 6), (0.5, 0.7, 1)


def main() -> None:
    data, gains = parser_for(__doc__).parse_args().data, []
    for name, row in read_tsv(data / "index.tsv").items():
        if name.startswith("families/") and row["family"] in FAMILIES:
            wordlist, truth = judged_wordlist(data / name)
            result = detect(
                wordlist, model=model_without(data, row["family"]), across_families=True
            )
            surprise = Patterns(result, ranker=ranker_without(data, row["family"])).surprise
            found, labels = result.found, result.found.labels(wordlist)
            scores = []
            for least, most in ((s, c) for s in SURPRISES for c in CONFIDENCES):
                apart, forms = (
                    labels.copy(),
                    found.form[(surprise > least) & (found.confidence <= most)],
                )
                apart[forms] = labels.max() + 1 + forms
                scores.append(bcubed(truth, apart)["f"])
            gains.append(np.subtract(scores, bcubed(truth, labels)["f"]))
    table = np.mean(gains, axis=0).reshape(len(SURPRISES), -1)
    rows = (
        [least, *(f"{gain:+.4f}" for gain in own)]
        for least, own in zip(SURPRISES, table, strict=True)
    )
    print(f"Mean change of F on {len(gains)} datasets")
    print_table(["Surprise above", *(f"Confidence up to {most}" for most in CONFIDENCES)], rows)


if __name__ == "__main__":
    main()
