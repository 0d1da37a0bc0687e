"""`--extend` against a plain run, on judgements that are hidden from both."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from cldf_iwsa._compute.parallel import Workers
from cldf_iwsa.cognates.comparison import Comparison
from cldf_iwsa.cognates.measures import bcubed
from cldf_iwsa.cognates.result import Result
from cldf_iwsa.data.judgements import UNJUDGED, Judgements
from cldf_iwsa.data.wordlist import Wordlist
from cldf_iwsa.formats.source import open_source
from cldf_iwsa.model import Model
from cldf_iwsa.options import Options

from .common import parser_for, print_table, read_tsv
from .held_out import judged_wordlist, model_without


def sets_given(wordlist: Wordlist, model: Model, shown: np.ndarray | None) -> np.ndarray:
    """Each form's set, where the run may see the expert sets `shown`."""
    experts = None
    if shown is not None:
        forms = np.flatnonzero(shown != UNJUDGED)
        experts = Judgements.of_whole_forms(forms, list(map(str, shown[forms])), "expert")
    comparison = Comparison(wordlist, Options(across_families=True), Workers(), model, experts)
    return Result(open_source(wordlist), comparison).judgements.labels(wordlist)


def count_misplaced(truth: np.ndarray, found: np.ndarray, hidden: np.ndarray) -> int:
    """Hidden forms whose set's shown forms are mostly of another expert set, or wrongly of none."""
    shown = ~hidden & (truth != UNJUDGED)
    company: dict[int, Counter] = defaultdict(Counter)
    for label, true in zip(found[shown], truth[shown], strict=True):
        company[label][true] += 1
    existing, wrong = set(truth[shown]), 0
    for form in np.flatnonzero(hidden & (truth != UNJUDGED)):
        if others := company[found[form]]:
            wrong += others[truth[form]] < max(others.values())  # A tie is not held against it.
        else:
            wrong += truth[form] in existing
    return wrong


def scores(wordlist: Wordlist, truth: np.ndarray, model: Model) -> tuple[float, float, int, int]:
    random = np.random.default_rng(0)
    plain = sets_given(wordlist, model, None)

    def hide(column: np.ndarray, share: float) -> tuple[np.ndarray, np.ndarray]:
        values = np.unique(column)
        hidden = np.isin(column, random.permutation(values)[: max(round(len(values) * share), 1)])
        return hidden, sets_given(wordlist, model, np.where(hidden, UNJUDGED, truth))

    hidden, extended = hide(wordlist.concept, 1 / 2)
    f = [bcubed(truth[hidden], found[hidden])["f"] for found in (plain, extended)]
    hidden, extended = hide(wordlist.language, 1 / 4)
    return (
        f[0],
        f[1],
        count_misplaced(truth, plain, hidden),
        count_misplaced(truth, extended, hidden),
    )


def main() -> None:
    data = parser_for(__doc__).parse_args().data

    def rows() -> Iterator[list]:
        table = []
        for name, row in read_tsv(data / "index.tsv").items():
            if name.startswith("standard/"):
                table.append(
                    scores(*judged_wordlist(data / name), model_without(data, row["family"]))
                )
                yield [name, *table[-1], f"{1 - table[-1][3] / table[-1][2]:.0%}"]
        plain, extended, before, after = np.array(table).T
        yield [
            "mean or sum",
            plain.mean(),
            extended.mean(),
            int(before.sum()),
            int(after.sum()),
            f"{1 - after.sum() / before.sum():.0%}",
        ]

    header = (
        "Dataset",
        "F, plain",
        "F, half the concepts given",
        "Misplaced, plain",
        "Misplaced, extended",
        "Fewer",
    )
    print_table(header, rows())


if __name__ == "__main__":
    main()
