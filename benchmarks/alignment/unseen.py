"""The shipped aligner beside LingPy, on published alignments that no setting was chosen on."""

import logging
from collections import defaultdict
from pathlib import Path

from cldf_iwsa._compute.parallel import Workers
from cldf_iwsa.alignment.sets import align_judgements
from cldf_iwsa.formats.source import open_source

from ..common import parser_for, print_table
from . import gold
from .held_out import lingpy_multiple

# Their families are not in the BDPA.
DATASETS = ("families/blumpanotacana", "families/savelyevturkic")
SCORERS = ("trained", "iwdsc", "pmi", "rnn")
PEERS = ("prog_align", "lib_align")


def scores_for(dataset: Path) -> list[list[tuple[bool, float]]]:
    source = open_source(dataset)
    given = source.judgements("expert")
    members = defaultdict(list)
    for row, set_ in enumerate(given.cognateset):
        members[set_].append(row)
    ours = [align_judgements(source.wordlist, given, Workers(), s).alignment for s in SCORERS]
    wanted, words, sets = [], [], []
    for rows in members.values():
        aligned = [[c for c in given.alignment[row].split() if c not in "()"] for row in rows]
        segments = [[c for c in ours[0][row].split() if c != "-"] for row in rows]
        is_valid = [[c for c in each if c != "-"] for each in aligned] == segments
        if is_valid and all(segments) and len(rows) > 1 == len(set(map(len, aligned))):
            wanted.append(aligned)
            words.append(segments)
            sets.append(rows)
    found = [[[each[row].split() for row in rows] for rows in sets] for each in ours]
    found += [list(lingpy_multiple(words, method)) for method in PEERS]
    return [list(map(gold.compare, wanted, each, strict=True)) for each in found]


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    logging.disable(logging.CRITICAL)
    scores = {name: scores_for(data / name) for name in DATASETS}
    for title, cell in gold.SUMMARIES.items():
        rows = ([name, len(each[0]), *map(cell, each)] for name, each in scores.items())
        print_table([title, "Sets", *SCORERS, *PEERS], rows)


if __name__ == "__main__":
    main()
