"""How close trees from our cognate sets come to Glottolog's, beside LexStat's and the experts'.

    python -m benchmarks.trees DATA [--reuse] [--iqtree]

All three kinds of set go through `cldf_iwsa.tree` with its defaults,
and with the same bootstrap samples. Ours come from a model that saw no judgement of the family.
"""

import logging
import shlex
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from cldf_iwsa import detect, export, tree
from cldf_iwsa._compute.parallel import Workers
from cldf_iwsa.cognates.study import Study
from cldf_iwsa.data.judgements import Judgements
from cldf_iwsa.formats.source import open_source
from cldf_iwsa.formats.trees import read_tree
from cldf_iwsa.phylogeny.topology import Topology

from .common import lexstat, parser_for, print_table
from .held_out import family_of, model_without

KINDS = ("LexStat", "Ours", "Experts")


def subjects(dataset: Path, reuse: bool) -> list[object]:
    """The dataset with each of `KINDS` of set."""
    data, source = dataset.parents[1], open_source(dataset)
    sets = lexstat(dataset, reuse)["sets"]
    forms = np.array([source.wordlist.form_index[id_] for id_ in sets])
    peer = Judgements.of_whole_forms(forms, list(map(str, sets.values())), "lexstat")
    ours = detect(source, model=model_without(data, family_of(data, f"standard/{dataset.name}")))
    return [Study(source, Workers(), unwritten=peer), ours, source]


def quartet_distances(kinds: list[object], reference: Path, samples: int) -> np.ndarray:
    """For each kind of set: the distance on all concepts, then in each bootstrap sample."""
    trees = [tree(subject, bootstrap=samples, reference=reference) for subject in kinds]
    for each in trees:  # Only then does one seed draw the same concepts for all.
        assert np.array_equal(each.sample.concepts, trees[0].sample.concepts)
        assert each.languages == trees[0].languages
    return np.array([[each.quartet_distance, *each.bootstrap_quartet_distances] for each in trees])


def iqtree_distance(subject: object, reference: Path) -> float:
    """Of IQ-TREE's tree, by the command that the export prints, with its fast search."""
    quick = tree(subject, bootstrap=0, reference=reference)
    with tempfile.TemporaryDirectory() as folder:
        done = export(subject, "phylip", Path(folder) / "sets.phy")
        command = [*shlex.split(done.commands[0]), "-fast", "-seed", "1"]
        subprocess.run(command, check=True, capture_output=True)
        nodes = read_tree(f"{done.path}.treefile")
    children: list[tuple[int, int]] = []
    below = defaultdict(list)
    for number, node in reversed(list(enumerate(nodes))):
        own, *others = [quick.taxa.index(node.label)] if node.is_tip else below[number]
        for other in others:
            children.append((own, other))
            own = len(quick.taxa) + len(children) - 1
        below[node.parent].append(own)
    assert quick.reference and len(children) == len(quick.taxa) - 1
    return quick.reference.distance(Topology(children, []))


def spread(distances: np.ndarray) -> list[float]:
    """For each kind of set, the mean and the standard deviation over the bootstrap samples."""
    return [figure for each in distances[:, 1:] for figure in (each.mean(), each.std())]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--reuse", action="store_true", help="take LexStat's last sets")
    parser.add_argument("--iqtree", action="store_true", help="add the mean of IQ-TREE's trees")
    parser.add_argument("--bootstrap", type=int, default=1000)
    args = parser.parse_args()
    logging.disable(logging.CRITICAL)
    found, by_iqtree = {}, []
    for reference in sorted(args.data.glob("standard/*/glottolog.nwk")):
        kinds = subjects(reference.parent, args.reuse)
        found[reference.parent.name] = quartet_distances(kinds, reference, args.bootstrap)
        if args.iqtree:
            by_iqtree.append([iqtree_distance(subject, reference) for subject in kinds])
    found["Mean"] = peer, ours, experts = np.mean(list(found.values()), axis=0)
    rows = [[name, *distances[:, 0]] for name, distances in found.items()]
    if by_iqtree:
        rows.append(["Mean with IQ-TREE", *np.mean(by_iqtree, axis=0)])
    print("Generalised quartet distance")
    print_table(("All concepts", *KINDS), rows)
    print_table(
        ("Bootstrap samples", *(f"{kind}, {what}" for kind in KINDS for what in ("mean", "SD"))),
        ([name, *spread(distances)] for name, distances in found.items()),
    )
    gain, gap = peer - ours, peer - experts
    print()
    for whose, values in (("the experts' (the gap)", gap), ("ours", gain)):
        low, high = np.percentile(values[1:], [2.5, 97.5])
        print(
            f"LexStat's mean minus {whose}: {values[0]:.4f}; 95% of samples {low:.3f} to {high:.3f}"
        )
    print(f"Samples that close at least half of the gap: {(gain[1:] >= gap[1:] / 2).mean():.0%}.")


if __name__ == "__main__":
    main()
