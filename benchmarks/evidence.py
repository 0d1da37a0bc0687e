"""What each kind of evidence adds, and whether a sound scorer helps, on the development data."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cldf_iwsa import evaluate
from cldf_iwsa.model import Model

from .common import parser_for, print_table, read_tsv
from .held_out import train_without

# Three models stand in for one for each family.
FOLDS = (
    ("Sino-Tibetan", "Tupian", "Turkic", "Pano-Tacanan"),
    ("Indo-European", "Uto-Aztecan", "Japonic", "Ainu"),
    ("Austroasiatic", "Austronesian", "Uralic", "Quechua"),
)
TWINS = ("sidwellbahnaric", "mcelhanonhuon", "saenkoromance", "starostintujia", "syrjaenenuralic")
# Parts of the names of the features that the networks are kept from seeing.
HIDDEN = {
    "the two languages' correspondences": ("sounds_", "contexts_"),
    "the concept's other words": (
        "neighbours", "relatives", "degree", "nearest", "merge", "best_path", "overlap", "rival",
        "concept_", "usual", "by_variant",
    ),
}  # fmt: skip
SCORERS = ("iwdsc", "pmi", "sca", "rnn", "nn", "phon2vec", "one-hot")


def models(data: Path, hidden: tuple[str, ...] = ()) -> list[Model]:
    return [train_without(data, f, hidden) for f in FOLDS]


def mean_scores(data: Path, of_folds: list[Model], scorer: str | None = None) -> list[str]:
    scores = [
        evaluate(data / name, model=model, scorer=scorer, across_families=True)
        for name, row in read_tsv(data / "index.tsv").items()
        for fold, model in zip(FOLDS, of_folds, strict=True)
        if name.startswith("families/") and not name.endswith(TWINS) and row["family"] in fold
    ]
    return [f"{np.mean([each[key] for each in scores]):.4f}" for key in ("f", "average_precision")]


def main() -> None:
    data = parser_for(__doc__).parse_args().data

    def rows() -> Iterator[list[str]]:
        whole = models(data)
        yield ["All evidence", *mean_scores(data, whole)]
        for name, hidden in HIDDEN.items():
            yield [f"Without {name}", *mean_scores(data, models(data, hidden))]
        for scorer in SCORERS:
            yield [f"`--scorer {scorer}`", *mean_scores(data, whole, scorer)]

    print_table(("Model", "F", "Average precision"), rows())


if __name__ == "__main__":
    main()
