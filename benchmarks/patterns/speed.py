"""Patterns beside LingRex's CoPaR, on the same alignments; whole commands; predictions a second."""

import logging
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cldf_iwsa import detect
from cldf_iwsa.cognates.study import Study
from cldf_iwsa.correspondences.api import Patterns
from cldf_iwsa.correspondences.sites import SILENT
from cldf_iwsa.training.ranker import read_sets, study_of

from ..common import CLDFBENCH, parser_for, print_table, process, seconds

BESIDE_COPAR = (
    "families/starostinpie", "families/hattorijaponic", "families/syrjaenenuralic",
    "families/houchinese", "families/mcelhanonhuon", "families/dunnielex",
)  # fmt: skip
# Inferred sets are aligned already, and the command aligns the experts'.
COMMANDS = ("families/saenkoromance", "large/northeuralex", "more/abvdoceanic")


def copar_table(found: Patterns) -> dict[int, list[object]]:
    """Our very sites: one row for a language, no loans, and boundaries as gaps."""
    from lingpy import tokens2class

    sites, blocks = found.sites, found.sites.blocks
    header = ["doculect", "concept", "ipa", "tokens", "cogid", "alignment", "structure"]
    table: dict[int, list[object]] = {0: list(header)}
    for row in np.flatnonzero(blocks.is_voice & sites.is_shared).tolist():
        own, set_ = slice(*blocks.cells[row : row + 2]), int(sites.set_of_row[row]) + 1
        sounds = blocks.sound[own][found.cover.of_slot[sites.slot_of_cell[own]] > 0]
        cells = [sites.sounds[sound] if sound > SILENT else "-" for sound in sounds]
        tokens = [cell for cell in cells if cell != "-"]
        structure = tokens2class([*tokens, "a"], "cv")[:-1]  # It refuses words of unknown sounds.
        language = f"l{sites.languages[blocks.language[row]]}"
        table[len(table)] = [language, f"c{set_}", "".join(tokens), tokens, set_, cells, structure]
    return table


def conflicts(found: Patterns) -> int:
    """Sounds that differ from those of their pattern."""
    sites, cover = found.sites, found.cover
    pattern, row = cover.of_slot[sites.slot_of_cell], sites.row_of_cell
    sound = np.where(sites.blocks.sound > SILENT, sites.blocks.sound, 0)
    differs = cover.sounds[pattern, sites.blocks.language[row]] != sound
    return int((differs & (pattern > 0) & sites.blocks.is_voice[row]).sum())


def beside_copar(dataset: Path) -> list[object]:
    from lingrex.copar import CoPaR

    study = detect(dataset)
    found = Patterns(study)
    ours = seconds(lambda: Patterns(study).cover)
    peer = CoPaR(copar_table(found), ref="cogid", minrefs=2)
    started = time.perf_counter()
    peer.get_sites()
    peer.cluster_sites()
    theirs = time.perf_counter() - started
    sites = int((found.cover.of_slot > 0).sum())
    assert len(peer.sites) == sites
    counts = [sites, len(found), len(peer.clusters), conflicts(found)]
    return [dataset.name, *counts, f"{ours:.4f}", f"{theirs:.1f}", f"{theirs / ours:.0f}"]


def commands(data: Path) -> Iterator[list[object]]:
    for name in COMMANDS:
        with tempfile.TemporaryDirectory() as folder:
            dataset = (data / name).resolve()
            versions = {"experts'": dataset}
            if name != COMMANDS[-1]:
                versions["inferred"] = detect(dataset).write(Path(folder) / "judged")
            for sets, path in versions.items():
                whole = process(CLDFBENCH, "iwsa.patterns", path, "--output", "out")
                forms = len(Study.open(path).judgements)
                yield [name, sets, forms, f"{whole.seconds:.2f}", f"{whole.peak_mb:.0f}"]


def predictions(folder: Path) -> list[object]:
    found = Patterns(study_of(read_sets(folder / "training-0.10.tsv").values()))
    asked = [
        ({name: word for name, word in row.items() if word != "?"}, language)
        for row in read_sets(folder / "test-0.10.tsv").values()
        for language, word in row.items()
        if word == "?"
    ]
    taken = seconds(lambda: [found.predict(*each) for each in asked])
    return [folder.name, len(found.languages), f"{len(asked) / taken:.0f}"]


def main() -> None:
    parser = parser_for(__doc__)
    parts = ("copar", "commands", "predictions")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    logging.disable(logging.CRITICAL)
    if "copar" in args.parts:
        header = (
            "Sites",
            "Patterns",
            "CoPaR's",
            "Conflicts",
            "Seconds",
            "CoPaR's",
            "Times as fast",
        )
        print_table(("Dataset", *header), (beside_copar(args.data / n) for n in BESIDE_COPAR))
    if "commands" in args.parts:
        print_table(("Dataset", "Sets", "Forms", "Seconds", "Peak MB"), commands(args.data))
    if "predictions" in args.parts:
        folders = sorted((args.data / "reflexes" / "training").iterdir())
        print_table(("Dataset", "Languages", "Predictions a second"), map(predictions, folders))


if __name__ == "__main__":
    main()
