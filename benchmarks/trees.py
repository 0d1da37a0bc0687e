"""How close trees from our cognate sets come to Glottolog's, beside LexStat's and the experts'.

    python -m benchmarks.trees DATA [--reuse]

All three kinds of set go through `cldf_iwsa.tree` with its defaults,
and with the same bootstrap samples. Ours come from a model that saw no judgement of the family.
"""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cldf_iwsa import detect, tree
from cldf_iwsa.formats.source import open_source
from cldf_iwsa.judgements import Judgements
from cldf_iwsa.trees.options import ALGORITHMS
from cldf_iwsa.trees.subject import Subject

from .common import lexstat, parser_for, print_table
from .held_out import family_of, model_without

KINDS = ("LexStat", "Ours", "Experts")


@dataclass(frozen=True, eq=False)
class WithSets(Subject):
    """A dataset with another program's sets."""

    sets: Judgements

    def judgements(self) -> Judgements:
        return self.sets


def quartet_distances(reference: Path, reuse: bool, algorithm: str, samples: int) -> np.ndarray:
    """For each kind of set: the distance on all concepts, then in each bootstrap sample."""
    dataset = reference.parent
    data, source = dataset.parents[1], open_source(dataset)
    sets = lexstat(dataset, reuse)["sets"]
    forms = np.array([source.wordlist.form_index[id_] for id_ in sets])
    peer = Judgements.of_whole_forms(forms, list(map(str, sets.values())), "lexstat")
    ours = detect(source, model=model_without(data, family_of(data, f"standard/{dataset.name}")))
    trees = [
        tree(subject, algorithm, bootstrap=samples, reference=reference)
        for subject in (WithSets(source, source.wordlist, None, None, peer), ours, source)
    ]
    for each in trees:  # Only then does one seed draw the same concepts for all.
        assert np.array_equal(each.sample.concepts, trees[0].sample.concepts)
        assert each.languages == trees[0].languages
    return np.array([[each.quartet_distance, *each.bootstrap_quartet_distances] for each in trees])


def with_spread(values: np.ndarray) -> str:
    return f"{values[0]:.3f} ({values[1:].mean():.3f} ± {values[1:].std():.3f})"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--reuse", action="store_true", help="take LexStat's last sets")
    parser.add_argument("--algorithm", choices=ALGORITHMS, default=ALGORITHMS[0])
    parser.add_argument("--bootstrap", type=int, default=1000)
    args = parser.parse_args()
    logging.disable(logging.CRITICAL)
    found = {
        path.parent.name: quartet_distances(path, args.reuse, args.algorithm, args.bootstrap)
        for path in sorted(args.data.glob("standard/*/glottolog.nwk"))
    }
    found["Mean"] = peer, ours, experts = np.mean(list(found.values()), axis=0)
    print("Generalised quartet distance (in brackets: mean ± SD over the bootstrap samples)")
    print_table(("Dataset", *KINDS), ([name, *map(with_spread, f)] for name, f in found.items()))
    gain, gap = peer - ours, peer - experts
    low, high = np.percentile(gain[1:], [2.5, 97.5])
    print(
        f"\nShare of the gap closed: {gain[0] / gap[0]:.0%}; by the bootstrap means, "
        f"{gain[1:].mean() / gap[1:].mean():.0%}.\n"
        f"LexStat's mean minus ours: {gain[0]:.3f} (95 % of samples: {low:.3f} to {high:.3f}).\n"
        f"Samples that close at least half of the gap: {(gain[1:] >= gap[1:] / 2).mean():.0%}."
    )


if __name__ == "__main__":
    main()
