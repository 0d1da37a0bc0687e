"""How close IQ-TREE's trees from our sets, and from LexStat's, come to that from the experts' sets.

    python -m benchmarks.trees DATA [--reuse]

Ours come from a model that saw no judgement of the family. All kinds of set are cut down to the
forms that the experts judged, and go through the export `phylip` and the command that it prints.
"""

import logging
import re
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
from cldf_iwsa.formats.trees import Node, read_tree
from cldf_iwsa.model import Model
from cldf_iwsa.phylogeny.topology import Topology

from .common import lexstat, parser_for, print_table, read_tsv
from .held_out import model_without

LEAST_LANGUAGES = 15
KINDS = ("LexStat", "Ours", "Ours, `--doubtful missing`", "Ours, `--threshold 0.45`")


def subjects(experts: Study, dataset: Path, model: Model, reuse: bool) -> list[tuple[Study, dict]]:
    """For each of `KINDS`, a study and the options of its export."""
    source, sets = experts.source, lexstat(dataset, reuse)["sets"]
    forms = np.array([source.wordlist.form_index[id_] for id_ in sets])
    peer = Judgements.of_whole_forms(forms, list(map(str, sets.values())), "lexstat")
    ours, finer = (
        detect(source, model=model, threshold=each, across_families=True).found
        for each in (None, 0.45)
    )

    def study(found: Judgements) -> Study:
        judged = found.take(np.flatnonzero(np.isin(found.form, experts.judgements.form)))
        return Study(source, Workers(), unwritten=judged)

    return [
        (study(peer), {}),
        (study(ours), {}),
        (study(ours), {"doubtful": "missing"}),
        (study(finer), {}),
    ]


def inferred(study: Study, path: Path, **options: str) -> tuple[Path, float]:
    """IQ-TREE's tree, with its fast search, and its total length."""
    command = shlex.split(export(study, "phylip", path, **options).commands[0])
    subprocess.run([*command, "-fast", "-seed", "1"], check=True, capture_output=True)
    file = Path(f"{path}.treefile")
    return file, sum(map(float, re.findall(r":([0-9.e-]+)", file.read_text())))


def topology(nodes: list[Node], taxa: list[str]) -> Topology:
    children: list[tuple[int, int]] = []
    below = defaultdict(list)
    for number, node in reversed(list(enumerate(nodes))):
        own, *others = [taxa.index(node.label)] if node.is_tip else below[number]
        for other in others:
            children.append((own, other))
            own = len(taxa) + len(children) - 1
        below[node.parent].append(own)
    assert len(children) == len(taxa) - 1
    return Topology(children, [])


def compared(dataset: Path, model: Model, reuse: bool) -> list[list[float]]:
    """For each kind of set: the quartet distance, and the length as a share of the experts'."""
    experts = Study.open(dataset, "expert")
    with tempfile.TemporaryDirectory() as folder:
        kinds = subjects(experts, dataset, model, reuse)
        jobs = list(enumerate([(experts, {}), *kinds]))
        (reference, length), *trees = Workers().map(
            lambda job: inferred(job[1][0], Path(folder, f"{job[0]}.phy"), **job[1][1]), jobs
        )
        found = []
        for (study, options), (file, own) in zip(kinds, trees, strict=True):
            quick = tree(study, bootstrap=0, reference=reference, **options)
            distance = quick.reference.distance(topology(read_tree(file), quick.taxa))
            found.append([distance, own / length])
    return found


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--reuse", action="store_true", help="take LexStat's last sets")
    args = parser.parse_args()
    logging.disable(logging.CRITICAL)
    results = []

    def rows():
        for name, row in read_tsv(args.data / "index.tsv").items():
            if name.startswith("families/") and int(row["languages"]) >= LEAST_LANGUAGES:
                model = model_without(args.data, row["family"])
                results.append(found := np.array(compared(args.data / name, model, args.reuse)))
                yield [Path(name).name, *found[:2, 0], *(f"{each:.2f}" for each in found[:2, 1])]

    print_table(["Dataset", "Distance, LexStat", "Ours", "Length, LexStat", "Ours"], rows())
    distance, length = np.transpose(results)
    figures = (
        distance.mean(axis=1),
        np.median(length, axis=1),
        *np.percentile(length, [10, 90], axis=1),
        (abs(length - 1) <= 0.1).sum(axis=1).tolist(),
    )
    header = "Mean distance", "Median length", "10th centile", "90th", "Lengths within a tenth"
    print_table(["Sets", *header], zip(KINDS, *figures, strict=True))


if __name__ == "__main__":
    main()
